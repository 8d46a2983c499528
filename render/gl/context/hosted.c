/* The host's own context, which it keeps current, presents and feeds with input. */
#include "base/common.h"
#include "render/gl/context/context.h"
#include "render/gl/context/state.h"
#include "render/window/virtual.h"

typedef struct hosted {
    hw__gl_context base;
    hw__gl_context_state hosts_state; /* as `enter` found it */
} hosted;

static hosted *hosted_of(hw__gl_context *context) {
    return HW__CONTAINER(context, hosted, base);
}

static void destroy(hw__gl_context *context) {
    hw__window *window = context->window;
    hw__free(&window->desc.engine->allocator, hosted_of(context));
    window->ops->destroy(window);
}

static hw_gl_function find_function(hw__gl_context *context, const char *name) {
    const hw_host_desc *host = &context->window->desc.engine->host;
    return host->find_gl_function(name, host->user);
}

static void enter(hw__gl_context *context) {
    hw__gl_context_state *state = &hosted_of(context)->hosts_state;
    hw__gl_context_state_get(&context->gl, state);
    context->framebuffer = (GLuint)state->draw_framebuffer;
}

static void leave(hw__gl_context *context) {
    hw__gl_context_state_set(&context->gl, &hosted_of(context)->hosts_state);
}

hw__gl_context *hw__gl_hosted_context_create(const hw__backend_desc *desc) {
    static const hw__gl_context_ops OPS = {
        .destroy = destroy, .find_function = find_function, .enter = enter, .leave = leave};
    hosted *self = HW__NEW(&desc->engine->allocator, hosted);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    hw__gl_context *context = &self->base;
    context->ops = &OPS;
    context->shared = true;
    context->window = hw__virtual_window_create(desc, HW__WINDOW_OF_HOST);
    if (!context->window) {
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    if (!hw__gl_context_load(context, "host.find_gl_function finds no current OpenGL context; make "
                                      "the host's context current first")) {
        destroy(context);
        return NULL;
    }
    return context;
}
