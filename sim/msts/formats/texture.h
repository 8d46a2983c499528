/* ACE and DDS textures. Compressed ones stay compressed. */
#pragma once

#include "sim/msts/files/tree.h"

typedef enum msts_pixels { MSTS_RGBA8, MSTS_BC1, MSTS_BC2, MSTS_BC3 } msts_pixels;

typedef enum msts_opacity {
    MSTS_OPAQUE,
    MSTS_MASKED,  /* each pixel is wholly there or wholly absent */
    MSTS_FRINGED, /* most are, as in foliage with soft edges */
    MSTS_TRANSLUCENT,
} msts_opacity;

typedef struct msts_texture {
    msts_pixels format;
    msts_opacity opacity;
    uint32_t width, height;
    uint32_t level_count; /* one or more; the smallest levels may be absent */
    uint8_t *data;        /* the levels back to back, the largest first, each from its top row */
    size_t size;
} msts_texture;

/** Goes by the content, not the extension. Free `data` if it succeeds. */
bool msts_read_texture(const msts_file *file, msts_texture *texture, sim_error *error);

size_t msts_level_size(const msts_texture *texture, uint32_t level);

/** The largest level as RGBA8. Free the result. */
uint8_t *msts_decompress(const msts_texture *texture);
