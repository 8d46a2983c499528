#include "render/gl/textures.h"

#include "render/gl/bindings.h"

typedef struct pixel_format {
    GLint internal;
    GLenum channels, type;
} pixel_format;

static const pixel_format FORMATS[] = {
    [HW_PIXEL_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_SRGBA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [HW_PIXEL_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    [HW_PIXEL_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [HW_PIXEL_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [HW_PIXEL_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [HW_PIXEL_DEPTH] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT},
};

static const GLint WRAPS[] = {
    [HW_WRAP_REPEAT] = GL_REPEAT,
    [HW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
    [HW_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
};

static void set_sampling(const GladGLContext *gl, const hw__texture_spec *spec) {
    const GLenum target = spec->array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
    const bool linear = spec->filter == HW_FILTER_LINEAR;
    const GLint filter = linear ? GL_LINEAR : GL_NEAREST;
    const GLint mipmap_filter = linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_LINEAR;
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, spec->levels > 1 ? mipmap_filter : filter);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, (GLint)spec->levels - 1);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, WRAPS[spec->wrap]);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, WRAPS[spec->wrap]);
    if (spec->compare) {
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
    }
}

static void allocate_levels(const GladGLContext *gl, const hw__texture_spec *spec) {
    const pixel_format format = FORMATS[spec->format];
    for (uint32_t level = 0; level < spec->levels; level++) {
        const hw_rect rect = hw__texture_level_rect(spec, level);
        if (spec->array) {
            gl->TexImage3D(GL_TEXTURE_2D_ARRAY, (GLint)level, format.internal, rect.width,
                           rect.height, (GLsizei)spec->layers, 0, format.channels, format.type,
                           NULL);
        } else {
            gl->TexImage2D(GL_TEXTURE_2D, (GLint)level, format.internal, rect.width, rect.height, 0,
                           format.channels, format.type, NULL);
        }
    }
}

hw_result hw__gl_define_texture(hw__backend *backend, uint32_t slot, const hw__texture_spec *spec,
                                hw__reporter *reporter) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (!HW__ARRAY_RESERVE(device->allocator, &device->textures, slot + 1)) {
        return hw__fail_memory(reporter, "texture");
    }
    hw__gl_release_texture(device, slot);
    hw__gl_texture *texture = &device->textures.items[slot];
    texture->spec = *spec;
    hw__gl_take_error(device->gl);
    device->gl->GenTextures(1, &texture->name);
    hw__gl_bind_texture(device, 0, texture, true);
    set_sampling(device->gl, spec);
    allocate_levels(device->gl, spec);
    if (hw__gl_take_error(device->gl) != GL_NO_ERROR) {
        hw__gl_release_texture(device, slot);
        return hw__fail(reporter, HW_ERROR_GPU,
                        "texture: the driver refuses %d by %d pixels in %u layers; make it smaller",
                        spec->width, spec->height, spec->layers);
    }
    return HW_OK;
}

hw__gl_texture *hw__gl_find_texture(hw__gl_device *device, uint32_t slot) {
    hw__gl_texture *texture = HW__GL_SLOT(device->textures, slot);
    return texture && texture->name ? texture : NULL;
}

void hw__gl_write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const hw__gl_texture *texture = hw__gl_find_texture(device, slot);
    if (!texture) {
        return;
    }
    const pixel_format format = FORMATS[texture->spec.format];
    const hw_rect rect = region->rect;
    hw__gl_bind_texture(device, 0, texture, true);
    if (texture->spec.array) {
        device->gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, (GLint)region->level, rect.x, rect.y,
                                  (GLint)region->layer, rect.width, rect.height, 1, format.channels,
                                  format.type, pixels.data);
    } else {
        device->gl->TexSubImage2D(GL_TEXTURE_2D, (GLint)region->level, rect.x, rect.y, rect.width,
                                  rect.height, format.channels, format.type, pixels.data);
    }
}

void hw__gl_release_texture(hw__gl_device *device, uint32_t slot) {
    hw__gl_texture *texture = hw__gl_find_texture(device, slot);
    if (!texture) {
        return;
    }
    for (uint32_t unit = 0; unit < HW_MAX_TEXTURES; unit++) {
        GLuint *bound = &device->bound.textures[unit][texture->spec.array];
        if (*bound == texture->name) {
            *bound = 0; /* deleting unbinds it, and its name will be used again */
        }
    }
    device->gl->DeleteTextures(1, &texture->name);
    device->gl->DeleteRenderbuffers(1, &texture->depth_buffer);
    *texture = (hw__gl_texture){0};
}
