/* The GL back end's life, its surface and its frames in flight. */
#include "base/common.h"
#include "render/gl/device.h"

#include <stdio.h>
#include <string.h>

GLenum hw__gl_take_error(const hw__gl_device *device) {
    enum { MOST_FLAGS = 8 }; /* a lost context never runs out of errors */
    const GLenum first = device->gl.GetError();
    GLenum next = first;
    for (int i = 0; i < MOST_FLAGS && next != GL_NO_ERROR; i++) {
        next = device->gl.GetError();
    }
    return first;
}

bool hw__gl_fence_passed(const hw__gl_device *device, GLsync fence, bool wait) {
    const GLuint64 timeout_ns = wait ? HW_SECONDS(1) : 0;
    while (device->gl.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns) ==
           GL_TIMEOUT_EXPIRED) {
        if (!wait) {
            return false;
        }
    }
    return true;
}

static bool is_hosted(const hw__gl_device *device) {
    return device->engine->backend == HW_BACKEND_HOSTED;
}

static void poll_surface(hw__backend *backend, hw_ns timeout_ns) {
    hw__surface *surface = hw__gl_device_of(backend)->surface;
    if (surface->ops->poll) {
        surface->ops->poll(surface, timeout_ns);
    }
}

static void wake_surface(hw__backend *backend) {
    hw__surface *surface = hw__gl_device_of(backend)->surface;
    surface->ops->wake(surface);
}

static void ask_surface(hw__backend *backend, const hw_window_request *request) {
    hw__surface *surface = hw__gl_device_of(backend)->surface;
    if (surface->ops->request) {
        surface->ops->request(surface, request);
    }
}

static hw_gl_function find_gl_function(hw__backend *backend, const char *name) {
    hw__surface *surface = hw__gl_device_of(backend)->surface;
    return surface->ops->find_function(surface, name);
}

static void enter(hw__backend *backend) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (is_hosted(device)) {
        hw__gl_context_state_get(&device->gl, &device->host);
        hw__gl_reset(device);
    } else {
        device->surface->ops->enter(device->surface);
    }
}

static void leave(hw__backend *backend) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (is_hosted(device)) {
        hw__gl_context_state_set(&device->gl, &device->host);
    } else {
        device->surface->ops->leave(device->surface);
    }
}

static void release(hw__backend *backend, hw__resource_kind kind, uint32_t slot) {
    hw__gl_device *device = hw__gl_device_of(backend);
    switch (kind) {
    case HW__MESH:
        hw__gl_release_mesh(device, slot, true);
        break;
    case HW__TEXTURE:
        hw__gl_release_texture(device, slot);
        break;
    case HW__SHADER:
        hw__gl_release_shader(device, slot);
        break;
    default:
        hw__gl_release_material(device, slot);
        break;
    }
}

static void forget_oldest_frame(hw__gl_device *device) {
    device->gl.DeleteSync(device->frames[0]);
    device->frame_count--;
    memmove(device->frames, device->frames + 1, device->frame_count * sizeof(GLsync));
}

static void present(hw__backend *backend, bool vsync, uint32_t max_gpu_frames) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (is_hosted(device)) {
        return;
    }
    if (device->surface->ops->swap) {
        device->surface->ops->swap(device->surface, vsync);
    }
    GLsync fence = device->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) {
        device->frames[device->frame_count++] = fence;
    }
    while (device->frame_count >= HW__CLAMP(max_gpu_frames, 1, HW__GL_MOST_FRAMES)) {
        hw__gl_fence_passed(device, device->frames[0], true);
        forget_oldest_frame(device);
    }
}

static void release_objects(hw__gl_device *device) {
    hw__gl_reset(device);
    for (uint32_t slot = 0; slot < device->meshes.capacity; slot++) {
        hw__gl_release_mesh(device, slot, false);
    }
    for (uint32_t slot = 0; slot < device->textures.capacity; slot++) {
        hw__gl_release_texture(device, slot);
    }
    for (uint32_t slot = 0; slot < device->programs.capacity; slot++) {
        hw__gl_release_shader(device, slot);
    }
    for (uint32_t slot = 0; slot < device->materials.capacity; slot++) {
        hw__gl_release_material(device, slot);
    }
    while (device->frame_count > 0) {
        forget_oldest_frame(device);
    }
    hw__gl_release_reads(device);
    hw__gl_release_targets(device);
    device->gl.DeleteVertexArrays(1, &device->copies_array);
    device->gl.DeleteBuffers(1, &device->instances.buffer);
    device->gl.DeleteBuffers(1, &device->uniforms.buffer);
}

static void free_device(hw__gl_device *device) {
    if (device->surface) {
        device->surface->ops->destroy(device->surface);
    }
    HW__ARRAY_FREE(device->allocator, &device->meshes);
    HW__ARRAY_FREE(device->allocator, &device->textures);
    HW__ARRAY_FREE(device->allocator, &device->programs);
    HW__ARRAY_FREE(device->allocator, &device->materials);
    hw__free(device->allocator, device);
}

static void destroy(hw__backend *backend) {
    enter(backend);
    release_objects(hw__gl_device_of(backend));
    leave(backend);
    free_device(hw__gl_device_of(backend));
}

static const hw__backend_ops OPS = {
    .destroy = destroy,
    .poll = poll_surface,
    .request = ask_surface,
    .find_gl_function = find_gl_function,
    .enter = enter,
    .leave = leave,
    .define_mesh = hw__gl_define_mesh,
    .define_texture = hw__gl_define_texture,
    .define_shader = hw__gl_define_shader,
    .define_material = hw__gl_define_material,
    .write_mesh = hw__gl_write_mesh,
    .write_texture = hw__gl_write_texture,
    .write_uniforms = hw__gl_write_uniforms,
    .release = release,
    .draw = hw__gl_draw,
    .begin_read = hw__gl_begin_read,
    .end_read = hw__gl_end_read,
    .present = present,
};

/* Given glGetStringi, glad would copy the names of all extensions with malloc. Without it, glad
 * loads the core functions and stops. */
static GLADapiproc find_for_glad(void *backend, const char *name) {
    return strcmp(name, "glGetStringi") == 0 ? NULL : find_gl_function(backend, name);
}

static void load_extensions(hw__gl_device *device) {
    GladGLContext *gl = &device->gl;
    gl->GetStringi = (PFNGLGETSTRINGIPROC)find_gl_function(&device->backend, "glGetStringi");
    gl->ClipControl = (PFNGLCLIPCONTROLPROC)find_gl_function(&device->backend, "glClipControl");
    GLint count = 0;
    gl->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)gl->GetStringi(GL_EXTENSIONS, (GLuint)i);
        gl->ARB_clip_control |= strcmp(name, "GL_ARB_clip_control") == 0;
    }
}

static bool load_functions(hw__gl_device *device) {
    GladGLContext *gl = &device->gl;
    if (!is_hosted(device)) {
        enter(&device->backend);
    }
    gladLoadGLContextUserPtr(gl, find_for_glad, &device->backend);
    if (gl->VERSION_3_3) {
        load_extensions(device);
    } else if (gl->VERSION_1_0) {
        hw__fail(device->reporter, HW_ERROR_SYSTEM,
                 "hw_engine_create: the context is \"%s\", and OpenGL 3.3 or later is needed",
                 (const char *)gl->GetString(GL_VERSION));
    } else {
        hw__fail(device->reporter, HW_ERROR_SYSTEM, "hw_engine_create: %s",
                 is_hosted(device) ? "host.find_gl_function finds no current OpenGL context; make "
                                     "the host's context current first"
                                   : "the new OpenGL context could not be made current");
    }
    if (!is_hosted(device)) {
        leave(&device->backend);
    }
    return gl->VERSION_3_3;
}

bool hw__gl_is_software(const char *renderer) {
    static const char *const NAMES[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    for (size_t i = 0; i < HW__COUNT(NAMES); i++) {
        if (renderer && strstr(renderer, NAMES[i])) {
            return true;
        }
    }
    return false;
}

static void identify(hw__gl_device *device) {
    hw__backend *backend = &device->backend;
    const char *name = (const char *)device->gl.GetString(GL_RENDERER);
    snprintf(backend->renderer, sizeof backend->renderer, "%s", HW__OR(name, "unknown"));
    backend->software = hw__gl_is_software(name);
    GLint alignment = 0;
    device->gl.GetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    device->block_alignment = (size_t)HW__MAX(alignment, 16);
}

/* Fills slot 0 of the meshes and of the textures. */
static bool define_stand_ins(hw__backend *backend, hw__reporter *reporter) {
    static const hw_vertex CORNERS[3];
    static const uint16_t INDICES[3] = {0, 1, 2};
    static const uint8_t WHITE[4] = {255, 255, 255, 255};
    const hw_mesh_desc triangle = {CORNERS, 3, INDICES, 3, HW_INDEX_UINT16, NULL};
    const hw__texture_shape pixel = {.width = 1, .height = 1, .layers = 1, .levels = 1};
    hw__mesh_shape shape;
    if (hw__mesh_shape_of(&triangle, &shape, reporter, "hw_engine_create") != HW_OK ||
        hw__gl_define_mesh(backend, 0, &shape, reporter) != HW_OK ||
        hw__gl_define_texture(backend, 0, &pixel, reporter) != HW_OK) {
        return false;
    }
    hw__gl_write_mesh(backend, 0, 0, HW_BYTES(CORNERS));
    hw__gl_write_mesh(backend, 0, sizeof CORNERS, HW_BYTES(INDICES));
    hw__gl_write_texture(backend, 0, &(hw__texture_region){.rect = {0, 0, 1, 1}}, HW_BYTES(WHITE));
    return true;
}

static bool create_objects(hw__gl_device *device) {
    const hw_window_desc *window = &device->engine->window;
    hw__gl_reset(device);
    identify(device);
    device->gl.GenBuffers(1, &device->instances.buffer);
    device->gl.GenBuffers(1, &device->uniforms.buffer);
    device->gl.GenVertexArrays(1, &device->copies_array);
    device->gl.GenFramebuffers(1, &device->texture_framebuffer);
    return define_stand_ins(&device->backend, device->reporter) &&
           (device->engine->backend != HW_BACKEND_HEADLESS ||
            hw__gl_size_headless(device, window->width, window->height));
}

static hw__surface *create_surface(const hw__backend_desc *desc, hw__backend *backend) {
    switch (desc->engine->backend) {
    case HW_BACKEND_HEADLESS:
        return hw__headless_surface_create(desc);
    case HW_BACKEND_HOSTED:
        return hw__hosted_surface_create(desc);
    default:
        return hw__window_surface_create(desc, backend);
    }
}

hw__backend *hw__gl_backend_create(const hw__backend_desc *desc) {
    hw__gl_device *device = HW__NEW(&desc->engine->allocator, hw__gl_device);
    if (!device) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    hw__backend *backend = &device->backend;
    backend->ops = &device->ops;
    device->ops = OPS;
    device->engine = desc->engine;
    device->allocator = &desc->engine->allocator;
    device->reporter = desc->reporter;
    device->surface = create_surface(desc, backend);
    if (!device->surface || !load_functions(device)) {
        free_device(device);
        return NULL;
    }
    device->ops.wake = device->surface->ops->wake ? wake_surface : NULL;

    enter(backend);
    const bool created = create_objects(device);
    leave(backend);
    if (!created) {
        destroy(backend);
        return NULL;
    }
    return backend;
}
