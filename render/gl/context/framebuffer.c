#include "render/gl/context/framebuffer.h"

#include "render/gl/context/context.h"

bool hw__gl_is_complete(const GladGLContext *gl, GLenum binding) {
    return gl->CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
}

void hw__gl_store_renderbuffer(const GladGLContext *gl, GLuint *renderbuffer, GLenum format,
                               GLsizei samples, int32_t width, int32_t height) {
    if (!*renderbuffer) {
        gl->GenRenderbuffers(1, renderbuffer);
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
}

void hw__gl_attach_renderbuffer(const GladGLContext *gl, GLenum point, GLuint renderbuffer) {
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

bool hw__gl_offscreen_fit(const GladGLContext *gl, hw__gl_offscreen *offscreen, GLsizei samples,
                          GLenum depth_format, int32_t width, int32_t height) {
    if (!offscreen->framebuffer) {
        gl->GenFramebuffers(1, &offscreen->framebuffer);
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, offscreen->framebuffer);
    if (offscreen->width == width && offscreen->height == height && offscreen->samples == samples) {
        return true;
    }
    offscreen->width = width;
    offscreen->height = height;
    offscreen->samples = samples;
    hw__gl_take_error(gl);
    hw__gl_store_renderbuffer(gl, &offscreen->color, GL_RGBA8, samples, width, height);
    hw__gl_attach_renderbuffer(gl, GL_COLOR_ATTACHMENT0, offscreen->color);
    if (depth_format != GL_NONE) {
        const bool stencil = depth_format == GL_DEPTH24_STENCIL8;
        hw__gl_store_renderbuffer(gl, &offscreen->depth, depth_format, samples, width, height);
        hw__gl_attach_renderbuffer(gl, stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
                                   offscreen->depth);
    }
    if (hw__gl_take_error(gl) != GL_NO_ERROR || !hw__gl_is_complete(gl, GL_DRAW_FRAMEBUFFER)) {
        hw__gl_offscreen_release(gl, offscreen);
    }
    return offscreen->framebuffer != 0;
}

void hw__gl_offscreen_release(const GladGLContext *gl, hw__gl_offscreen *offscreen) {
    gl->DeleteFramebuffers(1, &offscreen->framebuffer);
    gl->DeleteRenderbuffers(1, &offscreen->color);
    gl->DeleteRenderbuffers(1, &offscreen->depth);
    *offscreen = (hw__gl_offscreen){0};
}
