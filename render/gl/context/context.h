/* An OpenGL context and the framebuffer that stands for the window. It comes from a window of the
 * engine's own, from one with no window to show, or from the host; the device never asks which. */
#pragma once

#include "render/window/window.h"

#include <glad/gl.h>

typedef struct hw__gl_context hw__gl_context;

typedef struct hw__gl_context_ops {
    void (*destroy)(hw__gl_context *context); /* with its window */
    hw_gl_function (*find_function)(hw__gl_context *context, const char *name);
    /* Makes it current; `leave` puts back the context, or the state, that was displaced. */
    void (*enter)(hw__gl_context *context);
    void (*leave)(hw__gl_context *context);
    /* Gives `framebuffer` the size of the next picture. NULL if it follows the window by itself. */
    void (*resize)(hw__gl_context *context, int32_t width, int32_t height);
    /* NULL if there is nothing to swap. */
    void (*swap)(hw__gl_context *context, bool vsync);
} hw__gl_context_ops;

/** The first member of each kind of context's own struct. */
struct hw__gl_context {
    const hw__gl_context_ops *ops;
    hw__window *window;
    GladGLContext gl;
    GLuint framebuffer; /* the window's; `enter` and `resize` may change it */
    /* Others draw with it between `leave` and `enter`. Its state is then unknown, and what no pass
     * clears, which includes the stencil, is theirs. */
    bool shared;
};

/** Each returns NULL, with the cause reported, if it fails. */
hw__gl_context *hw__gl_window_context_create(const hw__backend_desc *desc);
hw__gl_context *hw__gl_headless_context_create(const hw__backend_desc *desc);
hw__gl_context *hw__gl_hosted_context_create(const hw__backend_desc *desc);

/** Fills in `gl` from the current context. False, with the cause reported, if that is too old or
 *  there is none; `if_none` then explains. */
bool hw__gl_context_load(hw__gl_context *context, const char *if_none);

/** Clears GL's error flags, and returns one that was set or GL_NO_ERROR. */
GLenum hw__gl_take_error(const GladGLContext *gl);

/** Whether a GL_RENDERER string names one that runs on the CPU. */
bool hw__gl_is_software(const GLubyte *renderer);
