#include "tools/viewer/common/quality.h"

const char *const quality_names[QUALITY_COUNT] = {"low", "high", "auto"};

static const vw_quality low = {
    .level = QUALITY_LOW,
    .content_bytes = UINT64_C(40) << 20,
    .tile_cells = 12,
    .tile_texels = 60,
    .map_scale = 2,
    .imagery_scale = 3,
    .split_ratio = 1.15,
    .horizon_m = 32000,
    .tree_spacing_m = 12,
    .forest_range_m = 900,
    .track_range_m = 1600,
    .detail_range_m = 110,
    .map_range_m = 3000,
    .street_range_m = 380,
    .drops = 2500,
};

static const vw_quality high = {
    .level = QUALITY_HIGH,
    .content_bytes = UINT64_C(320) << 20,
    .tile_cells = QUALITY_MAX_TILE_CELLS,
    .tile_texels = 128,
    .map_scale = 2,
    .imagery_scale = 2,
    .split_ratio = 2,
    .horizon_m = 60000,
    .tree_spacing_m = 8,
    .forest_range_m = 3000,
    .track_range_m = 4000,
    .detail_range_m = 380,
    .map_range_m = 6000,
    .street_range_m = 1100,
    .shadow_map_px = 2048,
    .drops = 12000,
};

const vw_quality *quality_choose(vw_quality_level level, bool software) {
    return level == QUALITY_LOW || (level == QUALITY_AUTO && software) ? &low : &high;
}
