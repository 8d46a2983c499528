#include "render/device/spec.h"

#include "base/common.h"

#include <string.h>

enum { MAX_STRIDE = 2048 };

static const hw_vertex_layout default_layout = {
    .stride = sizeof(hw_vertex),
    .attributes = {{HW_ATTRIBUTE_FLOAT3, offsetof(hw_vertex, position)},
                   {HW_ATTRIBUTE_FLOAT3, offsetof(hw_vertex, normal)},
                   {HW_ATTRIBUTE_FLOAT2, offsetof(hw_vertex, uv)},
                   {HW_ATTRIBUTE_UNORM8X4, offsetof(hw_vertex, color)}},
};

static const uint8_t attribute_bytes[] = {
    [HW_ATTRIBUTE_NONE] = 0,     [HW_ATTRIBUTE_FLOAT] = 4,     [HW_ATTRIBUTE_FLOAT2] = 8,
    [HW_ATTRIBUTE_FLOAT3] = 12,  [HW_ATTRIBUTE_FLOAT4] = 16,   [HW_ATTRIBUTE_UNORM8X4] = 4,
    [HW_ATTRIBUTE_SNORM8X4] = 4, [HW_ATTRIBUTE_UNORM16X2] = 4, [HW_ATTRIBUTE_SNORM16X4] = 8,
    [HW_ATTRIBUTE_UINT] = 4,
};

static const uint8_t pixel_bytes[] = {
    [HW_PIXEL_RGBA8] = 4, [HW_PIXEL_SRGBA8] = 4,   [HW_PIXEL_R8] = 1,      [HW_PIXEL_RG8] = 2,
    [HW_PIXEL_R32F] = 4,  [HW_PIXEL_RGBA32F] = 16, [HW_PIXEL_RGBA16F] = 8, [HW_PIXEL_DEPTH] = 4,
};

/* ---- Meshes ---- */

static const char *layout_fault(const hw_vertex_layout *layout) {
    if (layout->stride == 0 || layout->stride > MAX_STRIDE || layout->stride % 4 != 0) {
        return "layout->stride must be a multiple of 4 from 4 to 2048";
    }
    for (size_t i = 0; i < HW_MAX_ATTRIBUTES; i++) {
        const hw_attribute attribute = layout->attributes[i];
        if ((size_t)attribute.format >= HW__COUNT(attribute_bytes)) {
            return "a format in layout->attributes is not an hw_attribute_format";
        }
        if (attribute.offset % 4 != 0 ||
            (size_t)attribute.offset + attribute_bytes[attribute.format] > layout->stride) {
            return "an offset in layout->attributes is not a multiple of 4, or its attribute ends "
                   "beyond layout->stride";
        }
    }
    return NULL;
}

static const char *mesh_fault(const hw_mesh_desc *desc, const hw__mesh_spec *spec) {
    if (desc->vertex_count > 0 && !desc->vertices) {
        return "vertices is NULL, but vertex_count is not zero";
    }
    if (desc->index_count > 0 && !desc->indices) {
        return "indices is NULL, but index_count is not zero";
    }
    if (desc->index_type != HW_INDEX_UINT32 && desc->index_type != HW_INDEX_UINT16) {
        return "index_type is not an hw_index_type";
    }
    if (hw__mesh_bytes(spec) > INT32_MAX) {
        return "the mesh is 2 GB or more; lower vertex_count or index_count";
    }
    return layout_fault(&spec->layout);
}

static uint32_t largest_index(const hw_mesh_desc *desc) {
    const uint32_t *wide = desc->indices;
    const uint16_t *narrow = desc->indices;
    uint32_t largest = 0;
    for (uint32_t i = 0; i < desc->index_count; i++) {
        const uint32_t index = desc->index_type == HW_INDEX_UINT32 ? wide[i] : narrow[i];
        largest = HW__MAX(largest, index);
    }
    return largest;
}

hw_result hw__mesh_spec_of(const hw_mesh_desc *desc, hw__mesh_spec *spec, hw__reporter *reporter,
                           const char *where) {
    const bool indexes_nothing = desc->indices && desc->index_count == 0;
    *spec = (hw__mesh_spec){
        .layout = desc->layout ? *desc->layout : default_layout,
        .vertex_count = indexes_nothing ? 0 : desc->vertex_count,
        .index_count = desc->index_count,
        .index_type = desc->index_type,
    };
    const char *fault = mesh_fault(desc, spec);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: %s", where, fault);
    }
    if (desc->index_count > 0 && largest_index(desc) >= desc->vertex_count) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: indices holds %u, but vertex_count is %u",
                        where, largest_index(desc), desc->vertex_count);
    }
    return HW_OK;
}

size_t hw__mesh_vertex_bytes(const hw__mesh_spec *spec) {
    return (size_t)spec->vertex_count * spec->layout.stride;
}

size_t hw__mesh_bytes(const hw__mesh_spec *spec) {
    const size_t index_bytes = spec->index_type == HW_INDEX_UINT16 ? 2 : 4;
    return hw__mesh_vertex_bytes(spec) + spec->index_count * index_bytes;
}

void hw__mesh_pack(const hw_mesh_desc *desc, const hw__mesh_spec *spec, unsigned char *bytes) {
    const size_t vertex_bytes = hw__mesh_vertex_bytes(spec);
    if (vertex_bytes > 0) {
        memcpy(bytes, desc->vertices, vertex_bytes);
    }
    if (spec->index_count > 0) {
        memcpy(bytes + vertex_bytes, desc->indices, hw__mesh_bytes(spec) - vertex_bytes);
    }
}

/* ---- Textures ---- */

static const char *texture_fault(const hw_texture_desc *desc) {
    if (desc->width < 1 || desc->width > HW_MAX_TEXTURE_SIZE || desc->height < 1 ||
        desc->height > HW_MAX_TEXTURE_SIZE) {
        return "width and height must be from 1 to HW_MAX_TEXTURE_SIZE";
    }
    if (desc->layers > HW_MAX_TEXTURE_LAYERS) {
        return "layers is above HW_MAX_TEXTURE_LAYERS";
    }
    if ((size_t)desc->format >= HW__COUNT(pixel_bytes) ||
        (uint32_t)desc->filter > HW_FILTER_NEAREST || (uint32_t)desc->wrap > HW_WRAP_MIRROR) {
        return "format, filter or wrap is not a value of its enum";
    }
    if (desc->format == HW_PIXEL_DEPTH ? desc->pixels.data != NULL : desc->compare) {
        return "a depth texture takes no pixels, and only a depth texture takes compare";
    }
    if (desc->mipmaps && (!desc->pixels.data || desc->format == HW_PIXEL_RGBA16F)) {
        return "mipmaps needs pixels, in a format other than HW_PIXEL_RGBA16F";
    }
    return NULL;
}

hw_result hw__texture_spec_of(const hw_texture_desc *desc, hw__texture_spec *spec,
                              hw__reporter *reporter, const char *where) {
    const char *fault = texture_fault(desc);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: %s", where, fault);
    }
    *spec = (hw__texture_spec){
        .width = desc->width,
        .height = desc->height,
        .layers = HW__OR(desc->layers, 1),
        .levels = 1,
        .array = desc->layers > 0,
        .format = desc->format,
        .filter = desc->filter,
        .wrap = desc->wrap,
        .compare = desc->compare,
    };
    const size_t needed = hw__texture_bytes(spec);
    if (desc->pixels.data && desc->pixels.size != needed) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: pixels.size is %zu, but width, height, layers and format make %zu",
                        where, desc->pixels.size, needed);
    }
    while (desc->mipmaps && HW__MAX(desc->width, desc->height) >> spec->levels > 0) {
        spec->levels++;
    }
    return HW_OK;
}

size_t hw__pixel_bytes(hw_pixel_format format) {
    return pixel_bytes[format];
}

hw_rect hw__texture_level_rect(const hw__texture_spec *spec, uint32_t level) {
    return (hw_rect){0, 0, HW__MAX(spec->width >> level, 1), HW__MAX(spec->height >> level, 1)};
}

size_t hw__texture_rect_bytes(const hw__texture_spec *spec, hw_rect rect) {
    return (size_t)rect.width * (size_t)rect.height * pixel_bytes[spec->format];
}

size_t hw__texture_bytes(const hw__texture_spec *spec) {
    size_t bytes = 0;
    for (uint32_t level = 0; level < spec->levels; level++) {
        bytes += hw__texture_rect_bytes(spec, hw__texture_level_rect(spec, level)) * spec->layers;
    }
    return bytes;
}
