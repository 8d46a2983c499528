/* What a world file describes without a shape: forests, transfers and the lamps of signals. */
#pragma once

#include "tools/viewer/route/site.h"

/** The tiles that a forest or a transfer may touch: bit 3 * row + column. */
uint32_t generated_reach(msts_tile tile, const msts_object *object);

void generate_forest(vw_site_builder *site, const msts_object *forest, const vw_image *image);
void generate_transfer(vw_site_builder *site, const msts_object *transfer, const vw_image *image);

/** Lights the lamps that a head shows when the line is clear. */
void generate_lamps(vw_site_builder *site, const msts_transform *place,
                    const msts_signal_head *head);
