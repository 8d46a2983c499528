/* Framebuffers that draw to renderbuffers. */
#pragma once

#include <glad/gl.h>
#include <stdbool.h>
#include <stdint.h>

/** All zero is none. */
typedef struct hw__gl_offscreen {
    GLuint framebuffer, color, depth;
    int32_t width, height;
    GLsizei samples;
} hw__gl_offscreen;

bool hw__gl_is_complete(const GladGLContext *gl, GLenum binding);

/** Makes the renderbuffer if there is none, and sets its storage. */
void hw__gl_store_renderbuffer(const GladGLContext *gl, GLuint *renderbuffer, GLenum format,
                               GLsizei samples, int32_t width, int32_t height);
/** To the framebuffer that is bound to draw to. */
void hw__gl_attach_renderbuffer(const GladGLContext *gl, GLenum point, GLuint renderbuffer);

/** Gives it this size, and binds it to draw to. `depth_format` is the same each time, and may be
 *  GL_NONE. False, with it released, if the driver refuses. */
bool hw__gl_offscreen_fit(const GladGLContext *gl, hw__gl_offscreen *offscreen, GLsizei samples,
                          GLenum depth_format, int32_t width, int32_t height);
void hw__gl_offscreen_release(const GladGLContext *gl, hw__gl_offscreen *offscreen);
