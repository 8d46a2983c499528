/* Wants the tiles around the camera, and draws those that are there. */
#pragma once

#include "tools/viewer/route/stream.h"

/** Fills in the rest of a stream that has its route, track, cover and ranges, and adds its drawers.
 */
bool stream_start(vw_stream *stream, const vw_scene *scene, msts_season season);
