#include "render/device/spec.h"

#include "base/common.h"

#include <math.h>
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

static const hw__format_facts formats[HW__PIXEL_FORMATS] = {
    [HW_PIXEL_RGBA8] = {"HW_PIXEL_RGBA8", 4, 1, false},
    [HW_PIXEL_SRGBA8] = {"HW_PIXEL_SRGBA8", 4, 1, false},
    [HW_PIXEL_R8] = {"HW_PIXEL_R8", 1, 1, false},
    [HW_PIXEL_RG8] = {"HW_PIXEL_RG8", 2, 1, false},
    [HW_PIXEL_R32F] = {"HW_PIXEL_R32F", 4, 1, false},
    [HW_PIXEL_RGBA32F] = {"HW_PIXEL_RGBA32F", 16, 1, false},
    [HW_PIXEL_RGBA16F] = {"HW_PIXEL_RGBA16F", 8, 1, false},
    [HW_PIXEL_DEPTH] = {"HW_PIXEL_DEPTH", 4, 1, true},
    [HW_PIXEL_DEPTH32F] = {"HW_PIXEL_DEPTH32F", 4, 1, true},
    [HW_PIXEL_BC1] = {"HW_PIXEL_BC1", 8, 4, false},
    [HW_PIXEL_BC1_SRGB] = {"HW_PIXEL_BC1_SRGB", 8, 4, false},
    [HW_PIXEL_BC2] = {"HW_PIXEL_BC2", 16, 4, false},
    [HW_PIXEL_BC2_SRGB] = {"HW_PIXEL_BC2_SRGB", 16, 4, false},
    [HW_PIXEL_BC3] = {"HW_PIXEL_BC3", 16, 4, false},
    [HW_PIXEL_BC3_SRGB] = {"HW_PIXEL_BC3_SRGB", 16, 4, false},
    [HW_PIXEL_BC4] = {"HW_PIXEL_BC4", 8, 4, false},
    [HW_PIXEL_BC5] = {"HW_PIXEL_BC5", 16, 4, false},
    [HW_PIXEL_BC7] = {"HW_PIXEL_BC7", 16, 4, false},
    [HW_PIXEL_BC7_SRGB] = {"HW_PIXEL_BC7_SRGB", 16, 4, false},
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

bool hw__mesh_measure(const hw_mesh_desc *desc, const hw__mesh_spec *spec, hw__box *bounds) {
    const hw_attribute position = spec->layout.attributes[0];
    if (position.format != HW_ATTRIBUTE_FLOAT3 && position.format != HW_ATTRIBUTE_FLOAT4) {
        return false;
    }
    hw__box box = spec->vertex_count > 0 ? hw__empty_box() : (hw__box){0};
    const unsigned char *vertices = desc->vertices;
    for (size_t i = 0; i < spec->vertex_count; i++) {
        float at[3];
        memcpy(at, vertices + i * spec->layout.stride + position.offset, sizeof at);
        box = (hw__box){
            {HW__MIN(at[0], box.low[0]), HW__MIN(at[1], box.low[1]), HW__MIN(at[2], box.low[2])},
            {HW__MAX(at[0], box.high[0]), HW__MAX(at[1], box.high[1]),
             HW__MAX(at[2], box.high[2])}};
    }
    *bounds = box;
    return isfinite(box.high[0] - box.low[0] + box.high[1] - box.low[1] + box.high[2] - box.low[2]);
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

static uint32_t most_levels(const hw_texture_desc *desc) {
    uint32_t levels = 1;
    while (HW__MAX(desc->width, desc->height) >> levels > 0) {
        levels++;
    }
    return levels;
}

static const char *texture_fault(const hw_texture_desc *desc) {
    if (desc->width < 1 || desc->width > HW_MAX_TEXTURE_SIZE || desc->height < 1 ||
        desc->height > HW_MAX_TEXTURE_SIZE) {
        return "width and height must be from 1 to HW_MAX_TEXTURE_SIZE";
    }
    if (desc->layers > HW_MAX_TEXTURE_LAYERS) {
        return "layers is above HW_MAX_TEXTURE_LAYERS";
    }
    if ((uint32_t)desc->format >= HW__PIXEL_FORMATS ||
        (uint32_t)desc->filter > HW_FILTER_BILINEAR || (uint32_t)desc->wrap > HW_WRAP_MIRROR) {
        return "format, filter or wrap is not a value of its enum";
    }
    if (formats[desc->format].depth ? desc->pixels.data || desc->levels > 1 : desc->compare) {
        return "a depth texture takes no pixels or levels, and only a depth texture takes compare";
    }
    const bool compressed = hw__format_is_compressed(desc->format);
    if (desc->mipmaps && (!desc->pixels.data || desc->levels > 1 || compressed ||
                          desc->format == HW_PIXEL_RGBA16F)) {
        return "mipmaps needs pixels of one level, neither compressed nor HW_PIXEL_RGBA16F; for "
               "mipmaps of your own, set levels instead";
    }
    if (desc->levels > most_levels(desc)) {
        return "levels goes on beyond a level of one pixel";
    }
    if (desc->cube && (desc->width != desc->height || desc->layers > 0)) {
        return "a cube's width and height must be equal, and its layers zero";
    }
    if (desc->samples > 1 &&
        (desc->pixels.data || desc->layers > 0 || desc->cube || desc->levels > 1 || compressed)) {
        return "samples is for a target, which has no pixels, layers, cube, levels or compression";
    }
    return NULL;
}

hw_result hw__texture_spec_of(const hw_texture_desc *desc, hw__texture_spec *spec,
                              hw__reporter *reporter, const char *where) {
    enum { CUBE_FACES = 6 };
    const char *fault = texture_fault(desc);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "%s: %s", where, fault);
    }
    const hw__texture_kind flat_kind = desc->layers > 0 ? HW__TEXTURE_ARRAY : HW__TEXTURE_PLAIN;
    *spec = (hw__texture_spec){
        .width = desc->width,
        .height = desc->height,
        .layers = desc->cube ? CUBE_FACES : HW__OR(desc->layers, 1),
        .levels = HW__OR(desc->levels, 1),
        .kind = desc->cube ? HW__TEXTURE_CUBE : flat_kind,
        .format = desc->format,
        .filter = desc->filter,
        .wrap = desc->wrap,
        .compare = desc->compare,
        .anisotropy = desc->anisotropy > 1 ? desc->anisotropy : 0,
        .samples = desc->samples > 1 ? desc->samples : 0,
    };
    const size_t needed = hw__texture_bytes(spec);
    if (desc->pixels.data && desc->pixels.size != needed) {
        return hw__fail(
            reporter, HW_ERROR_ARGUMENT,
            "%s: pixels.size is %zu, but width, height, layers, levels and format make %zu", where,
            desc->pixels.size, needed);
    }
    if (desc->mipmaps) {
        spec->levels = most_levels(desc);
        spec->builds_levels = spec->levels > 1;
    }
    return HW_OK;
}

const hw__format_facts *hw__format_of(hw_pixel_format format) {
    return &formats[format];
}

hw_rect hw__texture_level_rect(const hw__texture_spec *spec, uint32_t level) {
    return (hw_rect){0, 0, HW__MAX(spec->width >> level, 1), HW__MAX(spec->height >> level, 1)};
}

size_t hw__texture_rect_bytes(const hw__texture_spec *spec, hw_rect rect) {
    const hw__format_facts *format = &formats[spec->format];
    const size_t across = ((size_t)rect.width + format->block_px - 1) / format->block_px;
    const size_t down = ((size_t)rect.height + format->block_px - 1) / format->block_px;
    return across * down * format->block_bytes;
}

size_t hw__texture_bytes(const hw__texture_spec *spec) {
    size_t bytes = 0;
    for (uint32_t level = 0; level < spec->levels; level++) {
        bytes += hw__texture_rect_bytes(spec, hw__texture_level_rect(spec, level)) * spec->layers;
    }
    return bytes;
}
