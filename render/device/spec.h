/* Resources as plain data: what a back end needs to make one, and how its bytes are laid out. */
#pragma once

#include <headway/resource.h>

#include "base/report.h"

#include <float.h>

typedef enum hw__resource_kind {
    HW__MESH,
    HW__TEXTURE,
    HW__SHADER,
    HW__MATERIAL,
    HW__RESOURCE_KINDS,
} hw__resource_kind;

/** A mesh's bytes are its vertices and then its indices. */
typedef struct hw__mesh_spec {
    hw_vertex_layout layout;
    uint32_t vertex_count;
    uint32_t index_count; /* zero if the vertices are drawn in order */
    hw_index_type index_type;
    bool changes; /* it is transient or has been updated, so is likely to be replaced again */
} hw__mesh_spec;

typedef struct hw__box {
    float low[3], high[3];
} hw__box;

/** The wrong way round, so that any point widens it. */
static inline hw__box hw__empty_box(void) {
    return (hw__box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

typedef enum hw__texture_kind {
    HW__TEXTURE_PLAIN,
    HW__TEXTURE_ARRAY,
    HW__TEXTURE_CUBE,
    HW__TEXTURE_KINDS,
} hw__texture_kind;

enum { HW__PIXEL_FORMATS = HW_PIXEL_BC7_SRGB + 1 };

/** A texture's bytes are its levels from the largest, each layer after layer, in packed rows. */
typedef struct hw__texture_spec {
    int32_t width, height;
    uint32_t layers; /* at least one */
    uint32_t levels; /* at least one */
    hw__texture_kind kind;
    hw_pixel_format format;
    hw_filter filter;
    hw_wrap wrap;
    bool compare;
    bool builds_levels;  /* from the largest; otherwise the host gives each */
    uint32_t anisotropy; /* zero for none, as is `samples` */
    uint32_t samples;
} hw__texture_spec;

typedef struct hw__texture_region {
    uint32_t level, layer;
    hw_rect rect; /* y counts rows from v = 0 */
} hw__texture_region;

/** The part of a material that the back end keeps. Its textures come with each call. */
typedef struct hw__material_state {
    uint32_t shader; /* a slot */
    hw_blend blend;
    hw_depth depth; /* never AUTO */
    float depth_bias;
    hw_cull cull;
    hw_topology topology;
    bool screen_space;
} hw__material_state;

/** Checks a descriptor and finds its spec. `where` begins the message of an error. */
hw_result hw__mesh_spec_of(const hw_mesh_desc *desc, hw__mesh_spec *spec, hw__reporter *reporter,
                           const char *where);
hw_result hw__texture_spec_of(const hw_texture_desc *desc, hw__texture_spec *spec,
                              hw__reporter *reporter, const char *where);

size_t hw__mesh_vertex_bytes(const hw__mesh_spec *spec);
size_t hw__mesh_bytes(const hw__mesh_spec *spec);

/** Pixels are stored in square blocks, which are single pixels unless the format is compressed. */
typedef struct hw__format_facts {
    const char *name;
    uint8_t block_bytes;
    uint8_t block_px;
    bool depth;
} hw__format_facts;

const hw__format_facts *hw__format_of(hw_pixel_format format);

static inline bool hw__format_is_compressed(hw_pixel_format format) {
    return hw__format_of(format)->block_px > 1;
}

hw_rect hw__texture_level_rect(const hw__texture_spec *spec, uint32_t level);
size_t hw__texture_rect_bytes(const hw__texture_spec *spec, hw_rect rect);
size_t hw__texture_bytes(const hw__texture_spec *spec);

/** Finds the box around a checked descriptor's location 0. False if that is not a position in
 *  floats, or not a finite one. */
bool hw__mesh_measure(const hw_mesh_desc *desc, const hw__mesh_spec *spec, hw__box *bounds);

/** Lays out a checked descriptor's data in `bytes`, which has room for hw__mesh_bytes. */
void hw__mesh_pack(const hw_mesh_desc *desc, const hw__mesh_spec *spec, unsigned char *bytes);
