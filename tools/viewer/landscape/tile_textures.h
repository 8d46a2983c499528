/* Paints a tile of terrain. */
#pragma once

#include "tools/viewer/landscape/tile.h"

/** Sets the tile's `color` and `relief`. */
void tile_textures_load(hw_load *load, const vw_land *land, vw_ground_sampler *sampler, hw_key key,
                        vw_tile *tile);
