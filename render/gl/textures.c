#include "render/gl/textures.h"

#include "base/common.h"
#include "render/gl/bindings.h"

static const hw__gl_format FORMATS[HW__PIXEL_FORMATS] = {
    [HW_PIXEL_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_SRGBA8] = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
    [HW_PIXEL_RG8] = {GL_RG8, GL_RG, GL_UNSIGNED_BYTE},
    [HW_PIXEL_R32F] = {GL_R32F, GL_RED, GL_FLOAT},
    [HW_PIXEL_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [HW_PIXEL_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
    [HW_PIXEL_DEPTH] = {GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_FLOAT},
    [HW_PIXEL_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    [HW_PIXEL_BC1] = {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC1_SRGB] = {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC2] = {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC2_SRGB] = {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC3] = {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC3_SRGB] = {GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC4] = {GL_COMPRESSED_RED_RGTC1, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC5] = {GL_COMPRESSED_RG_RGTC2, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC7] = {GL_COMPRESSED_RGBA_BPTC_UNORM_ARB, GL_RGBA, GL_UNSIGNED_BYTE},
    [HW_PIXEL_BC7_SRGB] = {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM_ARB, GL_RGBA, GL_UNSIGNED_BYTE},
};

static const GLint WRAPS[] = {
    [HW_WRAP_REPEAT] = GL_REPEAT,
    [HW_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
    [HW_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
};

const hw__gl_format *hw__gl_format_of(hw_pixel_format format) {
    return &FORMATS[format];
}

static bool has_format(const GladGLContext *gl, hw_pixel_format format) {
    switch (format) {
    case HW_PIXEL_BC1:
    case HW_PIXEL_BC2:
    case HW_PIXEL_BC3:
        return gl->EXT_texture_compression_s3tc;
    case HW_PIXEL_BC1_SRGB:
    case HW_PIXEL_BC2_SRGB:
    case HW_PIXEL_BC3_SRGB:
        return gl->EXT_texture_compression_s3tc && gl->EXT_texture_sRGB;
    case HW_PIXEL_BC7:
    case HW_PIXEL_BC7_SRGB:
        return gl->ARB_texture_compression_bptc;
    default:
        return true;
    }
}

hw_gpu_info hw__gl_find_abilities(const GladGLContext *gl) {
    GLint size = 0, samples = 0, anisotropy = 1;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &size);
    gl->GetIntegerv(GL_MAX_SAMPLES, &samples);
    if (gl->EXT_texture_filter_anisotropic || gl->ARB_texture_filter_anisotropic) {
        gl->GetIntegerv(GL_MAX_TEXTURE_MAX_ANISOTROPY, &anisotropy);
    }
    hw_gpu_info gpu = {
        .max_texture_size = HW__MIN(size, HW_MAX_TEXTURE_SIZE),
        .max_samples = (uint32_t)HW__MAX(samples, 1),
        .max_anisotropy = (uint32_t)anisotropy,
        .precise_depth = gl->ARB_clip_control,
    };
    for (int format = 0; format < HW__PIXEL_FORMATS; format++) {
        gpu.pixel_formats |= (uint64_t)has_format(gl, (hw_pixel_format)format) << format;
    }
    return gpu;
}

GLenum hw__gl_image_of(const hw__texture_spec *spec, uint32_t layer) {
    return spec->kind == HW__TEXTURE_CUBE ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : GL_TEXTURE_2D;
}

static void set_sampling(const GladGLContext *gl, const hw__texture_spec *spec) {
    const GLenum target = hw__gl_texture_binding(spec->kind);
    static const GLint MIPMAP_FILTERS[] = {[HW_FILTER_LINEAR] = GL_LINEAR_MIPMAP_LINEAR,
                                           [HW_FILTER_NEAREST] = GL_NEAREST_MIPMAP_LINEAR,
                                           [HW_FILTER_BILINEAR] = GL_LINEAR_MIPMAP_NEAREST};
    const GLint filter = spec->filter == HW_FILTER_NEAREST ? GL_NEAREST : GL_LINEAR;
    const GLint mipmap_filter = MIPMAP_FILTERS[spec->filter];
    gl->TexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, spec->levels > 1 ? mipmap_filter : filter);
    gl->TexParameteri(target, GL_TEXTURE_MAX_LEVEL, (GLint)spec->levels - 1);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_S, WRAPS[spec->wrap]);
    gl->TexParameteri(target, GL_TEXTURE_WRAP_T, WRAPS[spec->wrap]);
    if (spec->anisotropy > 1) {
        gl->TexParameterf(target, GL_TEXTURE_MAX_ANISOTROPY, (GLfloat)spec->anisotropy);
    }
    if (spec->compare) {
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
        gl->TexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
    }
}

static void allocate_levels(const GladGLContext *gl, const hw__texture_spec *spec) {
    const hw__gl_format format = FORMATS[spec->format];
    for (uint32_t level = 0; level < spec->levels; level++) {
        const hw_rect rect = hw__texture_level_rect(spec, level);
        if (spec->kind == HW__TEXTURE_ARRAY) {
            gl->TexImage3D(GL_TEXTURE_2D_ARRAY, (GLint)level, format.internal, rect.width,
                           rect.height, (GLsizei)spec->layers, 0, format.channels, format.type,
                           NULL);
            continue;
        }
        for (uint32_t layer = 0; layer < spec->layers; layer++) {
            gl->TexImage2D(hw__gl_image_of(spec, layer), (GLint)level, format.internal, rect.width,
                           rect.height, 0, format.channels, format.type, NULL);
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
    if (!(backend->gpu.pixel_formats >> spec->format & 1)) {
        return hw__fail(reporter, HW_ERROR_GPU,
                        "texture: the driver does not have %s; see hw_gpu_info.pixel_formats",
                        hw__format_of(spec->format)->name);
    }
    hw__gl_texture *texture = &device->textures.items[slot];
    texture->spec = *spec;
    texture->spec.anisotropy = HW__MIN(spec->anisotropy, backend->gpu.max_anisotropy);
    texture->spec.samples = HW__MIN(spec->samples, backend->gpu.max_samples);
    hw__gl_take_error(device->gl);
    device->gl->GenTextures(1, &texture->name);
    hw__gl_bind_texture(device, 0, texture, true);
    set_sampling(device->gl, &texture->spec);
    allocate_levels(device->gl, spec);
    if (spec->samples > 0) {
        hw__gl_store_renderbuffer(device->gl, &texture->samples_buffer,
                                  (GLenum)FORMATS[spec->format].internal,
                                  (GLsizei)texture->spec.samples, spec->width, spec->height);
    }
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

static void write_blocks(const GladGLContext *gl, const hw__texture_spec *spec,
                         const hw__texture_region *region, hw_bytes blocks) {
    const GLenum format = (GLenum)FORMATS[spec->format].internal;
    const hw_rect rect = region->rect;
    if (spec->kind == HW__TEXTURE_ARRAY) {
        gl->CompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, (GLint)region->level, rect.x, rect.y,
                                    (GLint)region->layer, rect.width, rect.height, 1, format,
                                    (GLsizei)blocks.size, blocks.data);
    } else {
        gl->CompressedTexSubImage2D(hw__gl_image_of(spec, region->layer), (GLint)region->level,
                                    rect.x, rect.y, rect.width, rect.height, format,
                                    (GLsizei)blocks.size, blocks.data);
    }
}

static void write_pixels(const GladGLContext *gl, const hw__texture_spec *spec,
                         const hw__texture_region *region, hw_bytes pixels) {
    const hw__gl_format format = FORMATS[spec->format];
    const hw_rect rect = region->rect;
    if (spec->kind == HW__TEXTURE_ARRAY) {
        gl->TexSubImage3D(GL_TEXTURE_2D_ARRAY, (GLint)region->level, rect.x, rect.y,
                          (GLint)region->layer, rect.width, rect.height, 1, format.channels,
                          format.type, pixels.data);
    } else {
        gl->TexSubImage2D(hw__gl_image_of(spec, region->layer), (GLint)region->level, rect.x,
                          rect.y, rect.width, rect.height, format.channels, format.type,
                          pixels.data);
    }
}

void hw__gl_write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const hw__gl_texture *texture = hw__gl_find_texture(device, slot);
    if (texture) {
        const bool compressed = hw__format_is_compressed(texture->spec.format);
        hw__gl_bind_texture(device, 0, texture, true);
        (compressed ? write_blocks : write_pixels)(device->gl, &texture->spec, region, pixels);
    }
}

void hw__gl_release_texture(hw__gl_device *device, uint32_t slot) {
    hw__gl_texture *texture = hw__gl_find_texture(device, slot);
    if (!texture) {
        return;
    }
    for (uint32_t unit = 0; unit < HW_MAX_TEXTURES; unit++) {
        GLuint *bound = &device->bound.textures[unit][texture->spec.kind];
        if (*bound == texture->name) {
            *bound = 0; /* deleting unbinds it, and its name will be used again */
        }
    }
    device->gl->DeleteTextures(1, &texture->name);
    device->gl->DeleteRenderbuffers(1, &texture->samples_buffer);
    device->gl->DeleteRenderbuffers(1, &texture->depth_buffer);
    *texture = (hw__gl_texture){0};
}
