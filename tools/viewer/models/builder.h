/* Builds meshes in code, from quads, boxes, beams and swept profiles. */
#pragma once

#include "tools/viewer/common/basis.h"
#include "tools/viewer/common/daylight.h"

#include <headway/content.h>

typedef struct vw_exposure {
    vw_daylight daylight;
    uint8_t openness; /* to the sky: 0 deep in a tunnel */
    uint8_t grain;    /* of the surface; see vw_paint */
} vw_exposure;

typedef struct vw_paint {
    uint32_t rgb;  /* sRGB, as 0xRRGGBB */
    uint8_t gloss; /* up to 127 */
    uint8_t glow;  /* how brightly it shines after dark */
    uint8_t grain; /* how mottled it is, as stone and gravel are */
} vw_paint;

typedef struct vw_model_vertex {
    float position[3];
    int8_t normal[3], gloss;
    uint8_t color[3], glow;
    vw_exposure light;
    uint16_t pattern[2]; /* see builder_set_pattern */
} vw_model_vertex;

typedef struct vw_builder {
    vw_basis place;    /* of what is added next, within the mesh */
    vw_exposure light; /* of what is added next */

    vw_model_vertex *vertices;
    uint32_t *indices;
    uint32_t vertex_count, index_count;
} vw_builder;

/** A point of a cross-section. */
typedef struct vw_profile_point {
    double x, y;
} vw_profile_point;

static inline uint8_t unorm8(double value) {
    return (uint8_t)(sim_clamp(value, 0, 1) * UINT8_MAX + 0.5);
}

/** An empty mesh, in the open, with `place` at its origin. */
vw_builder builder_begin(void);

/** Returns `place` to the mesh's own origin and axes. */
void builder_reset_place(vw_builder *self);

/** Adds a vertex, and returns its index for builder_triangle. */
uint32_t builder_vertex(vw_builder *self, sim_vec3 position, sim_vec3 normal, vw_paint paint);

/** Corners go anticlockwise, as seen from outside, here and below. */
void builder_triangle(vw_builder *self, uint32_t a, uint32_t b, uint32_t c);

/** A flat, convex face of three or more corners. */
void builder_face(vw_builder *self, const sim_vec3 *corners, size_t count, vw_paint paint);

void builder_quad(vw_builder *self, sim_vec3 a, sim_vec3 b, sim_vec3 c, sim_vec3 d, vw_paint paint);

/** Places the last quad in a pattern of windows or road markings: it runs across from u[0] to u[1],
 *  and from its first side to its third from v[0] to v[1]. All are from 0 to 1,023. */
void builder_set_pattern(vw_builder *self, const double u[2], const double v[2]);

/** A box between two opposite corners, in either order. */
void builder_box(vw_builder *self, sim_vec3 from, sim_vec3 to, vw_paint paint);

/** A prism of `sides` sides, with its ends closed: a beam, a pole or a wheel. */
void builder_rod(vw_builder *self, sim_vec3 from, sim_vec3 to, double radius_m, uint32_t sides,
                 vw_paint paint);

/** Joins a profile in the xy plane of `near` to the same in `far`, which lies ahead. A profile that
 *  runs clockwise, looking ahead, faces outwards. */
void builder_sweep(vw_builder *self, const vw_basis *near, const vw_basis *far,
                   const vw_profile_point *profile, size_t count, vw_paint paint);

/** A dark line: two indices, for a range of the mesh that is drawn with HW_LINES. */
void builder_line(vw_builder *self, sim_vec3 from, sim_vec3 to);

/** Makes the mesh and frees the builder. Zero on failure. Thread: updater. */
hw_mesh builder_create(vw_builder *self, hw_engine *engine);

/** Makes the mesh and frees the builder. On failure the load fails. Thread: loader. */
hw_mesh builder_load(vw_builder *self, hw_load *load);
