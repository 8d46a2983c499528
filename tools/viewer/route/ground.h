/* A tile's ground and water as content, in cells with three levels of detail. Its params are an
 * msts_climate, and its data begins with a vw_cells. */
#pragma once

#include "tools/viewer/route/stream.h"

hw_content_type ground_add_type(vw_stream *stream);
