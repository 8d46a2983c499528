/* Keeps frames that the updater reads back until the render thread, which may do I/O, writes them.
 * The render thread touches it only while it counts as the updater. */
#pragma once

#include <headway/draw.h>

#include <stdio.h>

typedef struct vw_capture {
    int32_t width, height;
    uint8_t *pixels; /* RGBA frames, one after another */
    size_t size, capacity;
} vw_capture;

/** Asks for the picture of the current frame; between runs, of the next. */
void capture_request(vw_capture *self, hw_engine *engine);

/** Writes the first frame held. Whether the bytes arrived is for the stream to tell. */
bool capture_write_png(const vw_capture *capture, FILE *file);

void capture_free(vw_capture *self);
