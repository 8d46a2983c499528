/* The host's own context, which it keeps current, presents and feeds with input. */
#include "render/gl/context/context.h"

static void destroy(hw__surface *surface) {
    hw__free(&surface->desc.engine->allocator, surface);
}

static hw_gl_function find_function(hw__surface *surface, const char *name) {
    const hw_host_desc *host = &surface->desc.engine->host;
    return host->find_gl_function(name, host->user);
}

hw__surface *hw__hosted_surface_create(const hw__backend_desc *desc) {
    static const hw__surface_ops OPS = {.destroy = destroy, .find_function = find_function};
    hw__surface *surface = HW__NEW(&desc->engine->allocator, hw__surface);
    if (!surface) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    *surface = (hw__surface){&OPS, *desc};
    hw__surface_push_size(surface, desc->engine->window.width, desc->engine->window.height);
    hw__surface_push_scale(surface, 1);
    return surface;
}
