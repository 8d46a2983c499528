/* A context that draws to a picture in place of a window. It is current only between `enter` and
 * `leave`. */
#include "base/common.h"
#include "render/gl/context/bare.h"
#include "render/gl/context/context.h"
#include "render/gl/context/framebuffer.h"
#include "render/window/virtual.h"

typedef struct headless {
    hw__gl_context base;
    hw__gl_bare *bare;
    hw__gl_offscreen picture;
} headless;

static headless *headless_of(hw__gl_context *context) {
    return HW__CONTAINER(context, headless, base);
}

/* The picture goes with the context. */
static void destroy(hw__gl_context *context) {
    hw__window *window = context->window;
    const hw_allocator *allocator = &window->desc.engine->allocator;
    if (headless_of(context)->bare) {
        hw__gl_bare_destroy(headless_of(context)->bare, allocator);
    }
    hw__free(allocator, headless_of(context));
    window->ops->destroy(window);
}

static hw_gl_function find_function(hw__gl_context *context, const char *name) {
    return hw__gl_bare_find_function(headless_of(context)->bare, name);
}

static void enter(hw__gl_context *context) {
    hw__gl_bare_enter(headless_of(context)->bare, context->window->desc.reporter);
}

static void leave(hw__gl_context *context) {
    hw__gl_bare_leave(headless_of(context)->bare);
}

static void resize(hw__gl_context *context, int32_t width, int32_t height) {
    const GladGLContext *gl = &context->gl;
    const hw__backend_desc *desc = &context->window->desc;
    hw__gl_offscreen *picture = &headless_of(context)->picture;
    if (picture->width == width && picture->height == height) {
        return;
    }
    const bool software = hw__gl_is_software(gl->GetString(GL_RENDERER));
    GLint most = 0;
    gl->GetIntegerv(GL_MAX_SAMPLES, &most);
    const GLsizei samples = HW__MIN(hw__window_samples(&desc->engine->window, software), most);
    if (!hw__gl_offscreen_fit(gl, picture, samples, GL_DEPTH24_STENCIL8, width, height)) {
        hw__fail_once(desc->reporter, HW_ERROR_GPU,
                      "window: the driver has no room for %d by %d pixels; lower window.width, "
                      "window.height or window.samples",
                      width, height);
    }
    context->framebuffer = picture->framebuffer;
}

static bool make_first_picture(hw__gl_context *context, const hw_window_desc *window) {
    enter(context);
    if (hw__gl_context_load(context, "the new OpenGL context could not be made current")) {
        resize(context, window->width, window->height);
    }
    leave(context);
    return context->framebuffer != 0;
}

hw__gl_context *hw__gl_headless_context_create(const hw__backend_desc *desc) {
    static const hw__gl_context_ops OPS = {destroy, find_function, enter, leave, .resize = resize};
    headless *self = HW__NEW(&desc->engine->allocator, headless);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    hw__gl_context *context = &self->base;
    context->ops = &OPS;
    context->window = hw__virtual_window_create(desc, HW__WINDOW_WITH_CLIPBOARD);
    if (!context->window) {
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    self->bare = hw__gl_bare_create(desc);
    if (!self->bare || !make_first_picture(context, &desc->engine->window)) {
        destroy(context);
        return NULL;
    }
    return context;
}
