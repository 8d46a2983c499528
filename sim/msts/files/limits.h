/* What the readers refuse. Each is far above real content, and docs/routes.md lists them. */
#pragma once

enum {
    MSTS_MAX_FILE_BYTES = 256 << 20, /* once inflated, with all that it includes */
    MSTS_MAX_NESTING = 64,
    MSTS_MAX_INCLUDE_DEPTH = 8,
    MSTS_MAX_INCLUDES = 1024,
    MSTS_MAX_LIST = 4000000,   /* the children of one block; a shape's vertices or triangles */
    MSTS_MAX_OBJECTS = 200000, /* in a world file */
    MSTS_MAX_TREES = 200000,   /* in a world file's forests */
    MSTS_MAX_MATRICES = 4096,  /* in a shape */
    MSTS_MAX_PARTS = 16384,    /* in a shape, over all its levels */
    MSTS_MAX_TEXTURE_SIDE = 16384,
    MSTS_MAX_TERRAIN_SIDE = 1024, /* samples */
    MSTS_MAX_SECTION_M = 100000,
    MSTS_MAX_TRACK_KM = 50000, /* in the database */
    MSTS_MAX_PATH_POINTS = 20000,
    MSTS_MAX_PATH_KM = 5000,
    MSTS_MAX_VEHICLES = 1024,
};
