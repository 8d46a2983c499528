#include "render/gl/context/context.h"

#include "base/common.h"

#include <string.h>

static hw_gl_function find(hw__gl_context *context, const char *name) {
    return context->ops->find_function(context, name);
}

/* Given glGetStringi, glad would copy the names of all extensions with malloc. Without it, glad
 * loads the core functions and stops. */
static GLADapiproc find_for_glad(void *context, const char *name) {
    return strcmp(name, "glGetStringi") == 0 ? NULL : find(context, name);
}

static void load_extensions(hw__gl_context *context) {
    GladGLContext *gl = &context->gl;
    gl->GetStringi = (PFNGLGETSTRINGIPROC)find(context, "glGetStringi");
    gl->ClipControl = (PFNGLCLIPCONTROLPROC)find(context, "glClipControl");
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        gl->ARB_clip_control |= strcmp(name, "GL_ARB_clip_control") == 0;
        gl->ARB_query_buffer_object |= strcmp(name, "GL_ARB_query_buffer_object") == 0;
        gl->ARB_texture_compression_bptc |= strcmp(name, "GL_ARB_texture_compression_bptc") == 0;
        gl->ARB_texture_filter_anisotropic |=
            strcmp(name, "GL_ARB_texture_filter_anisotropic") == 0;
        gl->EXT_texture_compression_s3tc |= strcmp(name, "GL_EXT_texture_compression_s3tc") == 0;
        gl->EXT_texture_filter_anisotropic |=
            strcmp(name, "GL_EXT_texture_filter_anisotropic") == 0;
        gl->EXT_texture_sRGB |= strcmp(name, "GL_EXT_texture_sRGB") == 0;
    }
}

bool hw__gl_context_load(hw__gl_context *context, const char *if_none) {
    GladGLContext *gl = &context->gl;
    hw__reporter *reporter = context->window->desc.reporter;
    gladLoadGLContextUserPtr(gl, find_for_glad, context);
    if (gl->VERSION_3_3) {
        load_extensions(context);
    } else if (gl->VERSION_1_0) {
        hw__fail(reporter, HW_ERROR_SYSTEM,
                 "hw_engine_create: the context is \"%s\", and OpenGL 3.3 or later is needed",
                 (const char *)gl->GetString(GL_VERSION));
    } else {
        hw__fail(reporter, HW_ERROR_SYSTEM, "hw_engine_create: %s", if_none);
    }
    return gl->VERSION_3_3;
}

GLenum hw__gl_take_error(const GladGLContext *gl) {
    enum { MOST_FLAGS = 8 }; /* a lost context never runs out of errors */
    const GLenum first = gl->GetError();
    GLenum next = first;
    for (int i = 0; i < MOST_FLAGS && next != GL_NO_ERROR; i++) {
        next = gl->GetError();
    }
    return first;
}

bool hw__gl_is_software(const GLubyte *renderer) {
    static const char *const NAMES[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    for (size_t i = 0; i < HW__COUNT(NAMES); i++) {
        if (renderer && strstr((const char *)renderer, NAMES[i])) {
            return true;
        }
    }
    return false;
}
