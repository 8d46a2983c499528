/* An OpenGL context with nothing to show, for drawing headless. A build has one of the two files
 * that make it: bare_egl.c, which needs no display, or bare_glfw.c, which hides a window. */
#pragma once

#include "render/device/backend.h"

typedef struct hw__gl_bare hw__gl_bare;

/** NULL, with the cause reported, if it fails. */
hw__gl_bare *hw__gl_bare_create(const hw__backend_desc *desc);
void hw__gl_bare_destroy(hw__gl_bare *self, const hw_allocator *allocator);

hw_gl_function hw__gl_bare_find_function(hw__gl_bare *self, const char *name);

/** Makes it current, until hw__gl_bare_leave puts back the context that was. */
void hw__gl_bare_enter(hw__gl_bare *self, hw__reporter *reporter);
void hw__gl_bare_leave(hw__gl_bare *self);
