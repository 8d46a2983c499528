/* Text and shapes for the info display, in units that grow with the window. */
#pragma once

#include <headway/draw.h>

typedef struct vw_canvas {
    hw_frame *frame;
    double unit_px;
    double width, height; /* in units */
} vw_canvas;

typedef struct vw_area {
    double x, y, width, height;
} vw_area;

/** Where and how a line of text is set; `y` is its top. */
typedef struct vw_pen {
    double x, y, size;
    const float *color; /* Default: white */
    hw_align align;
    double max_width; /* longer text is cut short. Default: any */
} vw_pen;

extern const float canvas_glass[4], canvas_dim[4], canvas_faint[4], canvas_red[4], canvas_green[4],
    canvas_amber[4];

/** The canvas that covers the current pass. */
vw_canvas canvas_begin(hw_frame *frame);

void canvas_text(const vw_canvas *self, vw_pen pen, const char *format, ...) HW_PRINTF(3, 4);

void canvas_fill(const vw_canvas *self, vw_area area, const float color[4]);

/** A gauge, filled from the left by `fraction`. */
void canvas_bar(const vw_canvas *self, vw_area area, double fraction, const float color[4]);

/** Fills the area under a graph of `count` heights from 0 to 1, up to CANVAS_MAX_GRAPH of them.
 * The colour fades to nothing at its foot. */
void canvas_graph(const vw_canvas *self, vw_area area, const double *heights, size_t count,
                  const float color[4]);

enum { CANVAS_MAX_GRAPH = 160 };
