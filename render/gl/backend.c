/* The GL back end's life, and the table of its operations. */
#include "base/common.h"
#include "render/gl/bindings.h"
#include "render/gl/draw.h"
#include "render/gl/materials.h"
#include "render/gl/meshes.h"
#include "render/gl/present.h"
#include "render/gl/programs.h"
#include "render/gl/read_back.h"
#include "render/gl/targets.h"
#include "render/gl/textures.h"
#include "render/gl/timers.h"

#include <stdio.h>

static hw_gl_function find_gl_function(hw__backend *backend, const char *name) {
    hw__gl_context *context = hw__gl_device_of(backend)->context;
    return context->ops->find_function(context, name);
}

static void enter(hw__backend *backend) {
    hw__gl_device *device = hw__gl_device_of(backend);
    device->context->ops->enter(device->context);
    device->window_framebuffer = device->context->framebuffer;
    if (device->context->shared) {
        hw__gl_reset(device);
    }
}

static void leave(hw__backend *backend) {
    hw__gl_context *context = hw__gl_device_of(backend)->context;
    context->ops->leave(context);
}

static void reset(hw__backend *backend) {
    hw__gl_reset(hw__gl_device_of(backend));
}

static hw_result define_shader(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter) {
    const hw_result result = hw__gl_define_shader(backend, slot, desc, reporter);
    if (result == HW_OK) {
        hw__gl_refit_materials(hw__gl_device_of(backend), slot);
    }
    return result;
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
    hw__gl_release_frames(device);
    hw__gl_release_timers(device);
    hw__gl_release_reads(device);
    hw__gl_release_targets(device);
    device->gl->DeleteBuffers(1, &device->instances.buffer);
    device->gl->DeleteBuffers(1, &device->uniforms.buffer);
    device->gl->DeleteBuffers(1, &device->draw_uniforms);
}

static void destroy(hw__backend *backend) {
    hw__gl_device *device = hw__gl_device_of(backend);
    enter(backend);
    release_objects(device);
    leave(backend);
    device->context->ops->destroy(device->context);
    HW__ARRAY_FREE(device->allocator, &device->meshes);
    HW__ARRAY_FREE(device->allocator, &device->textures);
    HW__ARRAY_FREE(device->allocator, &device->programs);
    HW__ARRAY_FREE(device->allocator, &device->materials);
    hw__free(device->allocator, device);
}

static const hw__backend_ops OPS = {
    .destroy = destroy,
    .find_gl_function = find_gl_function,
    .enter = enter,
    .leave = leave,
    .define_mesh = hw__gl_define_mesh,
    .define_texture = hw__gl_define_texture,
    .define_shader = define_shader,
    .define_material = hw__gl_define_material,
    .write_mesh = hw__gl_write_mesh,
    .write_texture = hw__gl_write_texture,
    .write_uniforms = hw__gl_write_uniforms,
    .release = release,
    .reset = reset,
    .draw = hw__gl_draw,
    .take_times = hw__gl_take_times,
    .begin_read = hw__gl_begin_read,
    .end_read = hw__gl_end_read,
    .throttle = hw__gl_throttle,
    .swap = hw__gl_swap,
    .acquire = hw__gl_acquire,
};

static void identify(hw__gl_device *device) {
    hw__backend *backend = &device->backend;
    const GLubyte *name = device->gl->GetString(GL_RENDERER);
    snprintf(backend->renderer, sizeof backend->renderer, "%s",
             name ? (const char *)name : "unknown");
    backend->software = hw__gl_is_software(name);
    backend->gpu = hw__gl_find_abilities(device->gl);
    GLint alignment = 0;
    device->gl->GetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    device->block_alignment = (size_t)HW__MAX(alignment, 16);
}

/* Fills slot 0 of the meshes and of the textures. */
static bool define_stand_ins(hw__backend *backend, hw__reporter *reporter) {
    static const hw_vertex CORNERS[3];
    static const uint16_t INDICES[3] = {0, 1, 2};
    static const uint8_t WHITE[4] = {255, 255, 255, 255};
    const hw_mesh_desc triangle = {CORNERS, 3, INDICES, 3, HW_INDEX_UINT16, NULL};
    const hw__texture_spec pixel = {.width = 1, .height = 1, .layers = 1, .levels = 1};
    hw__mesh_spec spec;
    if (hw__mesh_spec_of(&triangle, &spec, reporter, "hw_engine_create") != HW_OK ||
        hw__gl_define_mesh(backend, 0, &spec, reporter) != HW_OK ||
        hw__gl_define_texture(backend, 0, &pixel, reporter) != HW_OK) {
        return false;
    }
    hw__gl_write_mesh(backend, 0, 0, HW_BYTES(CORNERS));
    hw__gl_write_mesh(backend, 0, sizeof CORNERS, HW_BYTES(INDICES));
    hw__gl_write_texture(backend, 0, &(hw__texture_region){.rect = {0, 0, 1, 1}}, HW_BYTES(WHITE));
    return true;
}

static bool create_objects(hw__gl_device *device) {
    hw__gl_reset(device);
    identify(device);
    device->gl->GenBuffers(1, &device->instances.buffer);
    device->gl->GenBuffers(1, &device->uniforms.buffer);
    device->gl->GenBuffers(1, &device->draw_uniforms);
    device->gl->GenFramebuffers(1, &device->texture_framebuffer);
    device->gl->GenFramebuffers(1, &device->single_framebuffer);
    return define_stand_ins(&device->backend, device->reporter);
}

static hw__gl_context *create_context(const hw__backend_desc *desc) {
    switch (desc->engine->backend) {
    case HW_BACKEND_HEADLESS:
        return hw__gl_headless_context_create(desc);
    case HW_BACKEND_HOSTED:
        return hw__gl_hosted_context_create(desc);
    default:
        return hw__gl_window_context_create(desc);
    }
}

hw__backend *hw__gl_backend_create(const hw__backend_desc *desc) {
    const hw_allocator *allocator = &desc->engine->allocator;
    hw__gl_device *device = HW__NEW(allocator, hw__gl_device);
    if (!device) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    device->context = create_context(desc);
    if (!device->context) {
        hw__free(allocator, device);
        return NULL;
    }
    hw__backend *backend = &device->backend;
    backend->ops = &OPS;
    backend->window = device->context->window;
    device->allocator = allocator;
    device->reporter = desc->reporter;
    device->gl = &device->context->gl;

    enter(backend);
    const bool created = create_objects(device);
    leave(backend);
    if (!created) {
        destroy(backend);
        return NULL;
    }
    return backend;
}
