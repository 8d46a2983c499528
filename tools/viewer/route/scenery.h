/* All that stands on a tile as content: its world file's objects, and the track that none of them
 * shows. Its params are a vw_look, and its data begins with a vw_cells. */
#pragma once

#include "tools/viewer/route/stream.h"

hw_content_type scenery_add_type(vw_stream *stream);
