/* The picture of the frame being prepared: who draws it, and what they have queued. */
#pragma once

#include "engine/update/drawers.h"
#include "engine/update/frame.h"
#include "engine/update/packet.h"
#include "render/record/sorter.h"
#include "render/text/glyphs.h"
#include "threads/workers.h"

typedef struct hw__canvas {
    const hw_clock *clock;
    hw__activity *activity;
    hw__workers *workers;

    hw__drawers drawers;
    hw__recorder recorder;
    hw__sorter sorter;
    hw__glyphs glyphs;
} hw__canvas;

/** Calls each drawer in order, and leaves their figures in the packet. */
void hw__canvas_run_drawers(hw__canvas *canvas, hw_frame *frame, hw__packet *packet);

/** Ends the recording, and makes the draw list, unless the packet's frame is discarded. */
void hw__canvas_finish(hw__canvas *canvas, const hw__packet *packet);

void hw__canvas_free(hw__canvas *canvas);
