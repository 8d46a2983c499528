/* The context of a window of the engine's own. */
#include "base/common.h"
#include "render/gl/context/context.h"
#include "render/window/glfw.h"

typedef struct window_context {
    hw__gl_context base;
    hw__glfw_window *window;
    GLFWwindow *displaced; /* whose context was current before `enter` */
} window_context;

static window_context *window_context_of(hw__gl_context *context) {
    return HW__CONTAINER(context, window_context, base);
}

static void destroy(hw__gl_context *context) {
    hw__window *window = context->window;
    hw__free(&window->desc.engine->allocator, window_context_of(context));
    window->ops->destroy(window);
}

static hw_gl_function find_function(hw__gl_context *context, const char *name) {
    return hw__glfw_find_function(window_context_of(context)->window->handle, name);
}

static void enter(hw__gl_context *context) {
    window_context *self = window_context_of(context);
    self->displaced = glfwGetCurrentContext();
    glfwMakeContextCurrent(self->window->handle);
}

/* With nothing to put back the context stays current, which makes the next `enter` cheap. */
static void leave(hw__gl_context *context) {
    const window_context *self = window_context_of(context);
    if (self->displaced && self->displaced != self->window->handle) {
        glfwMakeContextCurrent(self->displaced);
    }
}

static void swap(hw__gl_context *context, bool vsync) {
    hw__glfw_swap(window_context_of(context)->window, vsync);
}

static bool current_is_software(void) {
    const PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)glfwGetProcAddress("glGetString");
    return hw__gl_is_software(get_string(GL_RENDERER));
}

hw__gl_context *hw__gl_window_context_create(const hw__backend_desc *desc) {
    static const hw__gl_context_ops OPS = {destroy, find_function, enter, leave, .swap = swap};
    window_context *self = HW__NEW(&desc->engine->allocator, window_context);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    self->window = hw__glfw_window_create(desc, current_is_software);
    if (!self->window) {
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    hw__gl_context *context = &self->base;
    context->ops = &OPS;
    context->window = &self->window->base;
    enter(context);
    const bool loaded =
        hw__gl_context_load(context, "the new OpenGL context could not be made current");
    leave(context);
    if (!loaded) {
        destroy(context);
        return NULL;
    }
    return context;
}
