/* How much is loaded and drawn at each setting of --quality. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum vw_quality_level {
    QUALITY_LOW,
    QUALITY_HIGH,
    QUALITY_AUTO,
    QUALITY_COUNT
} vw_quality_level;

enum { QUALITY_MAX_TILE_CELLS = 32 };

typedef struct vw_quality {
    vw_quality_level level;
    uint64_t content_bytes;

    uint32_t tile_cells;  /* along a side of a terrain tile's mesh; even */
    uint32_t tile_texels; /* along a side of its textures; a multiple of `tile_cells` */
    uint32_t map_scale, imagery_scale; /* how many times finer its colours are, with those */
    double split_ratio; /* a tile splits when it is nearer than this many times its size */
    double horizon_m;

    double tree_spacing_m;
    double forest_range_m; /* farther forests are only a colour of the ground */
    double track_range_m;
    double detail_range_m; /* for sleepers and the branches of trees */
    double map_range_m;    /* for the largest mapped buildings */
    double street_range_m; /* for their true outlines, and for roads that are more than paint */

    int32_t shadow_map_px; /* zero: only mountains cast shadows */
    uint32_t drops;        /* of rain or snow, at its heaviest */
} vw_quality;

extern const char *const quality_names[QUALITY_COUNT];

/** Resolves QUALITY_AUTO by the kind of renderer. The result is static. */
const vw_quality *quality_choose(vw_quality_level level, bool software);
