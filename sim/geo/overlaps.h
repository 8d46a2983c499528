/* Checks that elevation rasters which cover the same ground agree about it. */
#pragma once

#include "sim/geo/catalog.h"

/** Where two disagree, it finds zeros to be padding, drops one that already looked like something
 *  else, or gives a notice. */
void geo_compare_overlaps(geo_catalog *terrain, bool zero_is_real, sim_notices *notices);
