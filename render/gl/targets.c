/* Framebuffers: the window or what stands in for it, and textures that are drawn to or read. */
#include "base/common.h"
#include "render/gl/device.h"

static bool is_complete(const hw__gl_device *device, GLenum binding) {
    return device->gl.CheckFramebufferStatus(binding) == GL_FRAMEBUFFER_COMPLETE;
}

/* Makes the renderbuffer if there is none, and sets its storage. */
static void store(const GladGLContext *gl, GLuint *renderbuffer, GLenum format, GLsizei samples,
                  int32_t width, int32_t height) {
    if (!*renderbuffer) {
        gl->GenRenderbuffers(1, renderbuffer);
    }
    gl->BindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
}

static void attach_renderbuffer(const GladGLContext *gl, GLenum point, GLuint renderbuffer) {
    gl->FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

/* Gives an offscreen framebuffer a colour buffer of this size, and binds it to draw to. */
static void size_offscreen(const GladGLContext *gl, hw__gl_offscreen *offscreen, GLsizei samples,
                           int32_t width, int32_t height) {
    if (!offscreen->framebuffer) {
        gl->GenFramebuffers(1, &offscreen->framebuffer);
    }
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, offscreen->framebuffer);
    if (offscreen->width != width || offscreen->height != height) {
        offscreen->width = width;
        offscreen->height = height;
        store(gl, &offscreen->color, GL_RGBA8, samples, width, height);
        attach_renderbuffer(gl, GL_COLOR_ATTACHMENT0, offscreen->color);
    }
}

static void release_offscreen(const GladGLContext *gl, hw__gl_offscreen *offscreen) {
    gl->DeleteFramebuffers(1, &offscreen->framebuffer);
    gl->DeleteRenderbuffers(1, &offscreen->color);
    gl->DeleteRenderbuffers(1, &offscreen->depth);
    *offscreen = (hw__gl_offscreen){0};
}

bool hw__gl_size_headless(hw__gl_device *device, int32_t width, int32_t height) {
    const GladGLContext *gl = &device->gl;
    hw__gl_offscreen *headless = &device->headless;
    if (headless->width == width && headless->height == height) {
        return true;
    }
    const GLsizei wanted = hw__gl_samples(&device->engine->window, device->backend.software);
    GLint most = 0;
    gl->GetIntegerv(GL_MAX_SAMPLES, &most);
    const GLsizei samples = HW__MIN(wanted, most);
    hw__gl_take_error(device);
    size_offscreen(gl, headless, samples, width, height);
    store(gl, &headless->depth, GL_DEPTH24_STENCIL8, samples, width, height);
    attach_renderbuffer(gl, GL_DEPTH_STENCIL_ATTACHMENT, headless->depth);
    if (hw__gl_take_error(device) == GL_NO_ERROR && is_complete(device, GL_DRAW_FRAMEBUFFER)) {
        return true;
    }
    release_offscreen(gl, headless);
    hw__fail_once(device->reporter, HW_ERROR_GPU,
                  "window: the driver has no room for %d by %d pixels; lower window.width, "
                  "window.height or window.samples",
                  width, height);
    return false;
}

static GLuint window_framebuffer(const hw__gl_device *device) {
    const bool hosted = device->engine->backend == HW_BACKEND_HOSTED;
    return hosted ? (GLuint)device->host.draw_framebuffer : device->headless.framebuffer;
}

bool hw__gl_bind_window(hw__gl_device *device) {
    device->gl.BindFramebuffer(GL_FRAMEBUFFER, window_framebuffer(device));
    device->gl.Disable(GL_FRAMEBUFFER_SRGB);
    return is_complete(device, GL_DRAW_FRAMEBUFFER);
}

static void attach_texture(const GladGLContext *gl, GLenum point, const hw__gl_texture *texture,
                           uint32_t layer) {
    if (texture && texture->shape.array) {
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, point, texture->name, 0, (GLint)layer);
    } else {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture ? texture->name : 0,
                                 0);
    }
}

static void bind_textures(const hw__gl_device *device, const hw__gl_texture *color,
                          const hw__gl_texture *depth, uint32_t layer) {
    const GladGLContext *gl = &device->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, device->texture_framebuffer);
    attach_texture(gl, GL_COLOR_ATTACHMENT0, color, layer);
    attach_texture(gl, GL_DEPTH_ATTACHMENT, depth, layer);
    gl->DrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    gl->ReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
}

/* Each colour target has a depth buffer to itself, so that a later pass finds it as it was left. */
static void attach_own_depth(hw__gl_device *device, hw__gl_texture *color) {
    const GladGLContext *gl = &device->gl;
    const bool is_new = !color->depth_buffer;
    if (is_new) {
        store(gl, &color->depth_buffer, GL_DEPTH_COMPONENT24, 0, color->shape.width,
              color->shape.height);
    }
    attach_renderbuffer(gl, GL_DEPTH_ATTACHMENT, color->depth_buffer);
    if (is_new) {
        hw__gl_set_scissor(device, NULL);
        hw__gl_set_depth(device, HW_DEPTH_TEST_AND_WRITE);
        gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    }
}

bool hw__gl_bind_target(hw__gl_device *device, const hw__pass *pass) {
    if (!pass->target && !pass->depth_target) {
        return hw__gl_bind_window(device);
    }
    hw__gl_texture *color = pass->target ? hw__gl_find_texture(device, pass->target) : NULL;
    const hw__gl_texture *depth =
        pass->depth_target ? hw__gl_find_texture(device, pass->depth_target) : NULL;
    if ((pass->target && !color) || (pass->depth_target && !depth)) {
        return false;
    }
    bind_textures(device, color, depth, pass->target_layer);
    if (color && !depth) {
        attach_own_depth(device, color);
    }
    device->gl.Enable(GL_FRAMEBUFFER_SRGB); /* an sRGB target encodes what sampling decodes */
    if (!is_complete(device, GL_DRAW_FRAMEBUFFER)) {
        hw__fail_once(device->reporter, HW_ERROR_GPU,
                      "pass: the driver cannot draw to its targets; try another format or size");
        return false;
    }
    return true;
}

void hw__gl_detach_textures(hw__gl_device *device) {
    bind_textures(device, NULL, NULL, 0);
}

static void read_pixels(const GladGLContext *gl, hw_rect rect) {
    gl->ReadPixels(rect.x, rect.y, rect.width, rect.height, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
}

/* A resolve cannot move pixels, so its target reaches from the origin to the far corner. */
static void resolve(hw__gl_device *device, hw_rect rect) {
    const GladGLContext *gl = &device->gl;
    hw__gl_offscreen *resolved = &device->resolved;
    const int32_t right = rect.x + rect.width;
    const int32_t top = rect.y + rect.height;
    size_offscreen(gl, resolved, 0, HW__MAX(resolved->width, right),
                   HW__MAX(resolved->height, top));
    hw__gl_set_scissor(device, NULL);
    gl->BlitFramebuffer(rect.x, rect.y, right, top, rect.x, rect.y, right, top, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, resolved->framebuffer);
}

static bool read_window(hw__gl_device *device, hw_rect rect) {
    const GladGLContext *gl = &device->gl;
    if (!hw__gl_bind_window(device)) {
        return false;
    }
    /* A host's framebuffer may be set to read another buffer than the one that it draws to. */
    GLint drawn = 0, hosts_choice = 0, multisampled = 0;
    gl->GetIntegerv(GL_DRAW_BUFFER0, &drawn);
    gl->GetIntegerv(GL_READ_BUFFER, &hosts_choice);
    gl->GetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    gl->ReadBuffer((GLenum)drawn);
    /* Reading a real window resolves it, except in Mesa's software renderers. */
    if (multisampled && (window_framebuffer(device) || device->backend.software)) {
        resolve(device, rect);
    }
    read_pixels(gl, rect);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, window_framebuffer(device));
    gl->ReadBuffer((GLenum)hosts_choice);
    return true;
}

bool hw__gl_read_target(hw__gl_device *device, uint32_t texture, hw_rect rect) {
    if (!texture) {
        return read_window(device, rect);
    }
    bind_textures(device, hw__gl_find_texture(device, texture), NULL, 0);
    const bool readable = is_complete(device, GL_READ_FRAMEBUFFER);
    if (readable) {
        device->gl.Disable(GL_FRAMEBUFFER_SRGB);
        read_pixels(&device->gl, rect);
    }
    hw__gl_detach_textures(device);
    return readable;
}

void hw__gl_release_targets(hw__gl_device *device) {
    device->gl.DeleteFramebuffers(1, &device->texture_framebuffer);
    release_offscreen(&device->gl, &device->headless);
    release_offscreen(&device->gl, &device->resolved);
}
