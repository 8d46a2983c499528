/* A texture file as content, and how a surface that shows one is drawn. */
#pragma once

#include "sim/msts/formats/texture.h"
#include "tools/viewer/shapes/library.h"

typedef struct vw_image {
    hw_texture texture; /* zero if the file is damaged */
    msts_opacity opacity;
    bool premultiplied; /* its holes are black, as in BC1 */
} vw_image;

hw_content_type image_add_type(vw_library *library);

/** An opaque square of ours. Its texture is zero on failure. Thread: updater. */
vw_image image_create(const vw_library *library, int32_t side, const void *rgba);

/** NO_NEED if `file` is NULL. */
uint32_t image_need(const vw_library *library, hw_load *load, const msts_file *file,
                    msts_wrap wrap);

/** The vertex of textured.vert.glsl. */
typedef struct vw_textured_vertex {
    float position[3];
    int8_t normal[4];
    float uv[2];
} vw_textured_vertex;

vw_textured_vertex textured_vertex(sim_vec3 position, sim_vec3 normal, double u, double v);

hw_mesh textured_mesh(hw_load *load, const vw_textured_vertex *vertices, size_t vertex_count,
                      const uint32_t *indices, size_t index_count);

/** One drawing of a surface. The shader describes `color` and `params`. */
typedef struct vw_coat {
    hw_material material;
    hw_texture textures[2];
    float color[4], params[4];
    bool casts_shadow;
} vw_coat;

typedef struct vw_coats {
    vw_coat items[2];
    size_t count;
} vw_coats;

/** A blended surface takes two coats: what is nearly opaque hides what is behind it, and the rest
 * is blended. Without an image (NULL), a surface is grey. */
vw_coats image_coats(const vw_library *library, const vw_image *image, msts_surface surface);

/** A primitive with that coat, which must outlive it. */
hw_draw_desc coat_draw(const vw_coat *coat);
