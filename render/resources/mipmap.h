/* Mipmaps, built on the CPU so that a loader pays for them and not a frame. */
#pragma once

#include "render/device/spec.h"

/** Copies the largest level from `pixels` to `bytes`, which has room for hw__texture_bytes, and
 *  builds the other levels after it. */
void hw__texture_pack(const void *pixels, const hw__texture_spec *spec, unsigned char *bytes);
