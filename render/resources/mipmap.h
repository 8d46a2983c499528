/* Mipmaps, built on the CPU so that a loader pays for them and not a frame. */
#pragma once

#include "render/device/spec.h"

/** Lays out a descriptor's `pixels` in `bytes`, which has room for hw__texture_bytes, and builds
 * the smaller levels if they are not among them. */
void hw__texture_pack(const void *pixels, const hw__texture_spec *spec, unsigned char *bytes);

/** Builds the smaller levels from the largest, which `bytes` starts with. */
void hw__texture_build_levels(const hw__texture_spec *spec, unsigned char *bytes);
