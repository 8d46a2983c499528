#include "base/common.h"
#include "render/gl/context/bare.h"
#include "render/window/glfw.h"

struct hw__gl_bare {
    GLFWwindow *window;
    GLFWwindow *displaced;
};

hw__gl_bare *hw__gl_bare_create(const hw__backend_desc *desc) {
    hw__gl_bare *self = HW__NEW(&desc->engine->allocator, hw__gl_bare);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    self->window = hw__glfw_open_hidden(desc->reporter);
    if (!self->window) {
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    return self;
}

void hw__gl_bare_destroy(hw__gl_bare *self, const hw_allocator *allocator) {
    hw__glfw_close_hidden(self->window);
    hw__free(allocator, self);
}

hw_gl_function hw__gl_bare_find_function(hw__gl_bare *self, const char *name) {
    return hw__glfw_find_function(self->window, name);
}

void hw__gl_bare_enter(hw__gl_bare *self, hw__reporter *reporter) {
    self->displaced = glfwGetCurrentContext();
    glfwMakeContextCurrent(self->window);
    if (glfwGetCurrentContext() != self->window) {
        hw__fail_once(reporter, HW_ERROR_SYSTEM, "headless: GLFW cannot make the context current");
    }
}

void hw__gl_bare_leave(hw__gl_bare *self) {
    glfwMakeContextCurrent(self->displaced);
}
