#include "render/gl/targets.h"

#include "base/common.h"
#include "render/device/rect.h"
#include "render/gl/bindings.h"
#include "render/gl/textures.h"

/* ---- Textures ---- */

/* A pass's colour targets and then its depth target; NULL where it has none. */
enum { DEPTH = HW_MAX_TARGETS, ATTACHMENTS };

typedef struct attachments {
    hw__gl_texture *at[ATTACHMENTS];
} attachments;

static GLenum point_of(uint32_t index) {
    return index == DEPTH ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0 + index;
}

/* False if the driver has refused one of them. */
static bool find_attachments(hw__gl_device *device, const hw__pass *pass, attachments *found) {
    for (uint32_t i = 0; i < ATTACHMENTS; i++) {
        const uint32_t slot = i == DEPTH ? pass->depth_target : pass->targets[i];
        found->at[i] = slot ? hw__gl_find_texture(device, slot) : NULL;
        if (slot && !found->at[i]) {
            return false;
        }
    }
    return true;
}

static void attach_texture(const GladGLContext *gl, GLenum point, const hw__gl_texture *texture,
                           uint32_t layer) {
    if (!texture) {
        hw__gl_attach_renderbuffer(gl, point, 0);
    } else if (texture->spec.kind == HW__TEXTURE_ARRAY) {
        gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, point, texture->name, 0, (GLint)layer);
    } else {
        gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, point, hw__gl_image_of(&texture->spec, layer),
                                 texture->name, 0);
    }
}

static void bind_attachments(const hw__gl_device *device, const attachments *textures,
                             uint32_t layer) {
    const GladGLContext *gl = device->gl;
    GLenum points[ATTACHMENTS];
    gl->BindFramebuffer(GL_FRAMEBUFFER, device->texture_framebuffer);
    for (uint32_t i = 0; i < ATTACHMENTS; i++) {
        const hw__gl_texture *texture = textures->at[i];
        points[i] = texture ? point_of(i) : GL_NONE;
        if (texture && texture->samples_buffer) {
            hw__gl_attach_renderbuffer(gl, point_of(i), texture->samples_buffer);
        } else {
            attach_texture(gl, point_of(i), texture, layer);
        }
    }
    gl->DrawBuffers(HW_MAX_TARGETS, points);
    gl->ReadBuffer(points[0]);
}

static GLfloat far_depth(const hw__pass *pass) {
    return pass->view.camera.reversed_depth ? 0 : 1;
}

/* Each colour target has a depth buffer to itself, so that a later pass finds it as it was left. */
static void attach_own_depth(hw__gl_device *device, hw__gl_texture *color, const hw__pass *pass) {
    const GladGLContext *gl = device->gl;
    const bool reversed = pass->view.camera.reversed_depth;
    const bool is_new = !color->depth_buffer || (reversed && !color->has_float_depth);
    if (is_new) {
        color->has_float_depth = reversed;
        hw__gl_store_renderbuffer(
            gl, &color->depth_buffer, reversed ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT24,
            (GLsizei)color->spec.samples, color->spec.width, color->spec.height);
    }
    hw__gl_attach_renderbuffer(gl, GL_DEPTH_ATTACHMENT, color->depth_buffer);
    if (is_new) {
        hw__gl_set_scissor(device, NULL);
        hw__gl_set_depth(device, HW_DEPTH_TEST_AND_WRITE);
        gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){far_depth(pass)});
    }
}

static bool bind_textures(hw__gl_device *device, const hw__pass *pass) {
    attachments textures;
    if (!find_attachments(device, pass, &textures)) {
        return false;
    }
    bind_attachments(device, &textures, pass->target_layer);
    if (textures.at[0] && !textures.at[DEPTH]) {
        attach_own_depth(device, textures.at[0], pass);
    }
    device->gl->Enable(GL_FRAMEBUFFER_SRGB); /* an sRGB target encodes what sampling decodes */
    if (!hw__gl_is_complete(device->gl, GL_DRAW_FRAMEBUFFER)) {
        hw__fail_once(device->reporter, HW_ERROR_GPU,
                      "pass: the driver cannot draw to its targets; try another format or size");
        return false;
    }
    return true;
}

/* Copies the same place from the framebuffer that is bound to read to the one bound to draw. */
static void blit(hw__gl_device *device, hw_rect rect, GLbitfield buffers) {
    const int32_t right = rect.x + rect.width;
    const int32_t top = rect.y + rect.height;
    hw__gl_set_scissor(device, NULL);
    device->gl->BlitFramebuffer(rect.x, rect.y, right, top, rect.x, rect.y, right, top, buffers,
                                GL_NEAREST);
}

/* Binds a framebuffer with a layer of this texture and nothing else. */
static void bind_alone(const hw__gl_device *device, const hw__gl_texture *texture, uint32_t layer) {
    const GladGLContext *gl = device->gl;
    const bool depth = texture && hw__format_of(texture->spec.format)->depth;
    const GLenum buffer = texture && !depth ? GL_COLOR_ATTACHMENT0 : GL_NONE;
    gl->BindFramebuffer(GL_FRAMEBUFFER, device->single_framebuffer);
    attach_texture(gl, GL_COLOR_ATTACHMENT0, depth ? NULL : texture, layer);
    attach_texture(gl, GL_DEPTH_ATTACHMENT, depth ? texture : NULL, layer);
    gl->DrawBuffer(buffer);
    gl->ReadBuffer(buffer);
}

void hw__gl_resolve_target(hw__gl_device *device, const hw__pass *pass) {
    attachments textures;
    if (!find_attachments(device, pass, &textures)) {
        return;
    }
    for (uint32_t i = 0; i < ATTACHMENTS; i++) {
        if (textures.at[i] && textures.at[i]->samples_buffer) {
            bind_alone(device, textures.at[i], 0);
            device->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, device->texture_framebuffer);
            device->gl->ReadBuffer(i == DEPTH ? GL_NONE : point_of(i));
            blit(device, (hw_rect){0, 0, pass->target_width, pass->target_height},
                 i == DEPTH ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT);
            bind_alone(device, NULL, 0);
        }
    }
}

/* ---- The window ---- */

static bool bind_window(hw__gl_device *device) {
    device->gl->BindFramebuffer(GL_FRAMEBUFFER, device->window_framebuffer);
    device->gl->Disable(GL_FRAMEBUFFER_SRGB);
    return hw__gl_is_complete(device->gl, GL_DRAW_FRAMEBUFFER);
}

/* A host's framebuffer may be set to read another buffer than the one that it draws to. This makes
 * the bound one read that, and returns what to put back. */
static GLenum read_what_is_drawn(const GladGLContext *gl) {
    GLint drawn = 0, hosts_choice = 0;
    gl->GetIntegerv(GL_DRAW_BUFFER0, &drawn);
    gl->GetIntegerv(GL_READ_BUFFER, &hosts_choice);
    gl->ReadBuffer((GLenum)drawn);
    return (GLenum)hosts_choice;
}

static GLint ask_bound_depth(const GladGLContext *gl, GLenum name) {
    GLint value = GL_NONE;
    gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, name, &value);
    return value;
}

static bool bound_window_has_float_depth(const hw__gl_device *device) {
    return device->window_framebuffer != 0 &&
           ask_bound_depth(device->gl, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE &&
           ask_bound_depth(device->gl, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
}

/* Makes `float_window` stand in for the bound window, with as many samples. */
static bool use_float_window(hw__gl_device *device, hw_rect size) {
    const GladGLContext *gl = device->gl;
    hw__gl_offscreen *picture = &device->float_window;
    GLint samples = 0;
    gl->GetIntegerv(GL_SAMPLES, &samples);
    if (!hw__gl_offscreen_fit(gl, picture, samples, GL_DEPTH_COMPONENT32F, size.width,
                              size.height)) {
        hw__fail_once(device->reporter, HW_ERROR_GPU,
                      "pass: the driver has no room for the depth buffer of camera.reversed_depth");
        return false;
    }
    if (device->context->shared) {
        bind_window(device);
        const GLenum hosts_choice = read_what_is_drawn(gl);
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, picture->framebuffer);
        blit(device, size, GL_COLOR_BUFFER_BIT);
        gl->ReadBuffer(hosts_choice);
    }
    device->window_framebuffer = picture->framebuffer;
    return true;
}

/* ---- Passes ---- */

static bool covers_target(const hw__pass *pass) {
    const hw_rect *viewport = &pass->view.viewport;
    return viewport->x <= 0 && (int64_t)viewport->x + viewport->width >= pass->target_width &&
           viewport->y <= 0 && (int64_t)viewport->y + viewport->height >= pass->target_height;
}

static hw_rect viewport_of(const hw__pass *pass) {
    return hw__gl_flip(pass->view.viewport, pass->target_height);
}

bool hw__gl_bind_target(hw__gl_device *device, const hw__pass *pass) {
    const hw_rect viewport = viewport_of(pass);
    if (viewport.width <= 0 || viewport.height <= 0 ||
        !(hw__is_window_pass(pass) ? bind_window(device) : bind_textures(device, pass))) {
        return false;
    }
    device->gl->Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
    hw__gl_set_reversed_depth(device, pass->view.camera.reversed_depth);
    return true;
}

/* Clears the bound target within `rect` (NULL: everywhere). Without a colour, only its depth. */
static void clear(hw__gl_device *device, const hw_rect *rect, const float *color, GLfloat depth) {
    hw__gl_set_scissor(device, rect);
    hw__gl_set_depth(device, HW_DEPTH_TEST_AND_WRITE);
    if (color) {
        device->gl->ClearBufferfv(GL_COLOR, 0, color);
    }
    /* Clearing depth without the stencil that shares its words would mean reading them all. */
    if (device->context->shared) {
        device->gl->ClearBufferfv(GL_DEPTH, 0, &depth);
    } else {
        device->gl->ClearBufferfi(GL_DEPTH_STENCIL, 0, depth, 0);
    }
}

void hw__gl_clear_target(hw__gl_device *device, const hw__pass *pass) {
    if (pass->clear == HW_CLEAR_NONE) {
        return;
    }
    const hw_rect viewport = viewport_of(pass);
    const bool all = pass->clear == HW_CLEAR_ALL;
    clear(device, covers_target(pass) ? NULL : &viewport, all ? pass->clear_color : NULL,
          far_depth(pass));
    for (GLint i = 1; all && i < HW_MAX_TARGETS; i++) {
        if (pass->targets[i]) {
            device->gl->ClearBufferfv(GL_COLOR, i, HW_RGBA(0, 0, 0, 0));
        }
    }
}

/* ---- Frames ---- */

static const hw__pass *first_window_pass(const hw__draw_list *list, bool reversed_only) {
    for (uint32_t i = 0; i < list->passes.count; i++) {
        const hw__pass *pass = &list->passes.items[i];
        if (hw__is_window_pass(pass) && (!reversed_only || pass->view.camera.reversed_depth)) {
            return pass;
        }
    }
    return NULL;
}

void hw__gl_begin_picture(hw__gl_device *device, const hw__draw_list *list) {
    hw__gl_context *context = device->context;
    const hw_rect size = {0, 0, list->width, list->height};
    if (context->ops->resize && !hw__rect_is_empty(size)) {
        context->ops->resize(context, size.width, size.height);
    }
    device->window_framebuffer = context->framebuffer;
    const bool stands_in = first_window_pass(list, true) && !hw__rect_is_empty(size) &&
                           bind_window(device) && !bound_window_has_float_depth(device) &&
                           use_float_window(device, size);

    const hw__pass *first = first_window_pass(list, false);
    const bool covered = first && first->clear == HW_CLEAR_ALL && covers_target(first);
    if (!covered && (stands_in || !context->shared) && bind_window(device)) {
        clear(device, NULL, context->shared ? NULL : HW_RGB(0, 0, 0), first ? far_depth(first) : 1);
    }
}

void hw__gl_end_picture(hw__gl_device *device, const hw__draw_list *list) {
    const GLuint drawn = device->window_framebuffer;
    device->window_framebuffer = device->context->framebuffer;
    for (uint32_t i = 0; i < list->passes.count; i++) {
        if (!hw__is_window_pass(&list->passes.items[i])) {
            bind_attachments(device, &(attachments){0}, 0);
            bind_window(device);
            break;
        }
    }
    if (drawn != device->window_framebuffer && bind_window(device)) {
        device->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, drawn);
        blit(device, (hw_rect){0, 0, list->width, list->height}, GL_COLOR_BUFFER_BIT);
    }
}

void hw__gl_touch_window(hw__gl_device *device) {
    if (bind_window(device)) {
        clear(device, &(hw_rect){0, 0, 1, 1}, HW_RGB(0, 0, 0), 1);
    }
}

/* ---- Reading ---- */

static void read_pixels(const GladGLContext *gl, hw_rect rect, hw_pixel_format as) {
    const hw__gl_format *format = hw__gl_format_of(as);
    gl->ReadPixels(rect.x, rect.y, rect.width, rect.height, format->channels, format->type, NULL);
}

/* A resolve cannot move pixels, so its target reaches from the origin to the far corner. */
static bool resolve_window(hw__gl_device *device, hw_rect rect) {
    hw__gl_offscreen *resolved = &device->resolved;
    if (!hw__gl_offscreen_fit(device->gl, resolved, 0, GL_NONE,
                              HW__MAX(resolved->width, rect.x + rect.width),
                              HW__MAX(resolved->height, rect.y + rect.height))) {
        return false;
    }
    blit(device, rect, GL_COLOR_BUFFER_BIT);
    device->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, resolved->framebuffer);
    return true;
}

static bool read_window(hw__gl_device *device, hw_rect rect) {
    const GladGLContext *gl = device->gl;
    if (!bind_window(device)) {
        return false;
    }
    const GLenum hosts_choice = read_what_is_drawn(gl);
    GLint multisampled = 0;
    gl->GetIntegerv(GL_SAMPLE_BUFFERS, &multisampled);
    /* Reading a real window resolves it, except in Mesa's software renderers. */
    const bool needs_resolving =
        multisampled && (device->window_framebuffer || device->backend.software);
    const bool readable = !needs_resolving || resolve_window(device, rect);
    if (readable) {
        read_pixels(gl, rect, HW_PIXEL_RGBA8);
    }
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, device->window_framebuffer);
    gl->ReadBuffer(hosts_choice);
    return readable;
}

bool hw__gl_read_target(hw__gl_device *device, const hw__read_source *source) {
    const hw_rect rect = hw__gl_flip(source->rect, source->height);
    if (!source->texture) {
        return read_window(device, rect);
    }
    bind_alone(device, hw__gl_find_texture(device, source->texture), source->layer);
    const bool readable = hw__gl_is_complete(device->gl, GL_READ_FRAMEBUFFER);
    if (readable) {
        device->gl->Disable(GL_FRAMEBUFFER_SRGB);
        read_pixels(device->gl, rect, source->format);
    }
    bind_alone(device, NULL, 0);
    return readable;
}

void hw__gl_release_targets(hw__gl_device *device) {
    device->gl->DeleteFramebuffers(1, &device->texture_framebuffer);
    device->gl->DeleteFramebuffers(1, &device->single_framebuffer);
    hw__gl_offscreen_release(device->gl, &device->float_window);
    hw__gl_offscreen_release(device->gl, &device->resolved);
}
