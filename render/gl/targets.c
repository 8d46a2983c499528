#include "render/gl/targets.h"

#include "base/common.h"
#include "render/gl/bindings.h"
#include "render/gl/textures.h"

bool hw__gl_bind_window(hw__gl_device *device) {
    device->gl->BindFramebuffer(GL_FRAMEBUFFER, device->context->framebuffer);
    device->gl->Disable(GL_FRAMEBUFFER_SRGB);
    return hw__gl_is_complete(device->gl, GL_DRAW_FRAMEBUFFER);
}

static void attach_texture(const GladGLContext *gl, GLenum point, const hw__gl_texture *texture,
                           uint32_t layer) {
    if (texture && texture->spec.array) {
        gl->FramebufferTextureLayer(GL_FRAMEBUFFER, point, texture->name, 0, (GLint)layer);
    } else {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture ? texture->name : 0,
                                 0);
    }
}

static void bind_textures(const hw__gl_device *device, const hw__gl_texture *color,
                          const hw__gl_texture *depth, uint32_t layer) {
    const GladGLContext *gl = device->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, device->texture_framebuffer);
    attach_texture(gl, GL_COLOR_ATTACHMENT0, color, layer);
    attach_texture(gl, GL_DEPTH_ATTACHMENT, depth, layer);
    gl->DrawBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
    gl->ReadBuffer(color ? GL_COLOR_ATTACHMENT0 : GL_NONE);
}

/* Each colour target has a depth buffer to itself, so that a later pass finds it as it was left. */
static void attach_own_depth(hw__gl_device *device, hw__gl_texture *color) {
    const GladGLContext *gl = device->gl;
    const bool is_new = !color->depth_buffer;
    if (is_new) {
        hw__gl_store_renderbuffer(gl, &color->depth_buffer, GL_DEPTH_COMPONENT24, 0,
                                  color->spec.width, color->spec.height);
    }
    hw__gl_attach_renderbuffer(gl, GL_DEPTH_ATTACHMENT, color->depth_buffer);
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
    device->gl->Enable(GL_FRAMEBUFFER_SRGB); /* an sRGB target encodes what sampling decodes */
    if (!hw__gl_is_complete(device->gl, GL_DRAW_FRAMEBUFFER)) {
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
    const GladGLContext *gl = device->gl;
    hw__gl_offscreen *resolved = &device->resolved;
    const int32_t right = rect.x + rect.width;
    const int32_t top = rect.y + rect.height;
    hw__gl_offscreen_size(gl, resolved, 0, HW__MAX(resolved->width, right),
                          HW__MAX(resolved->height, top));
    hw__gl_set_scissor(device, NULL);
    gl->BlitFramebuffer(rect.x, rect.y, right, top, rect.x, rect.y, right, top, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, resolved->framebuffer);
}

static bool read_window(hw__gl_device *device, hw_rect rect) {
    const GladGLContext *gl = device->gl;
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
    if (multisampled && (device->context->framebuffer || device->backend.software)) {
        resolve(device, rect);
    }
    read_pixels(gl, rect);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, device->context->framebuffer);
    gl->ReadBuffer((GLenum)hosts_choice);
    return true;
}

bool hw__gl_read_target(hw__gl_device *device, uint32_t texture, hw_rect rect) {
    if (!texture) {
        return read_window(device, rect);
    }
    bind_textures(device, hw__gl_find_texture(device, texture), NULL, 0);
    const bool readable = hw__gl_is_complete(device->gl, GL_READ_FRAMEBUFFER);
    if (readable) {
        device->gl->Disable(GL_FRAMEBUFFER_SRGB);
        read_pixels(device->gl, rect);
    }
    hw__gl_detach_textures(device);
    return readable;
}

void hw__gl_release_targets(hw__gl_device *device) {
    device->gl->DeleteFramebuffers(1, &device->texture_framebuffer);
    hw__gl_offscreen_release(device->gl, &device->resolved);
}
