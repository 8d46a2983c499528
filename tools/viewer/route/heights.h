/* Terrain files as content, and each tile's heights, which need them. */
#pragma once

#include "tools/viewer/route/stream.h"

/** Sets the stream's `terrain_files` and `heights`. The data of the second begins with an
 *  msts_ground. */
bool heights_add_types(vw_stream *stream);

/** NO_NEED if `file` is NULL. */
uint32_t terrain_file_need(const vw_stream *stream, hw_load *load, const msts_tile_file *file);

/** All zero if it was missing or damaged. */
msts_ground_source terrain_file_of(const hw_load_request *request, uint32_t need);

uint32_t heights_need(const vw_stream *stream, hw_load *load, msts_tile tile, bool coarse);

/** From the heights that are loaded. Thread: updater. */
bool heights_at(const vw_stream *stream, hw_frame *frame, double x, double z, double *height_m);
