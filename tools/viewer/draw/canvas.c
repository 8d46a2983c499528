#include "tools/viewer/draw/canvas.h"

#include "sim/common/vec.h"

#include <headway/engine.h>
#include <stdarg.h>
#include <string.h>

const float canvas_glass[4] = {0.03f, 0.05f, 0.08f, 0.58f};
const float canvas_dim[4] = {0.74f, 0.79f, 0.85f, 1};
const float canvas_faint[4] = {1, 1, 1, 0.2f};
const float canvas_red[4] = {0.95f, 0.27f, 0.22f, 1};
const float canvas_green[4] = {0.42f, 0.82f, 0.48f, 1};
const float canvas_amber[4] = {1, 0.76f, 0.25f, 1};

vw_canvas canvas_begin(hw_frame *frame) {
    const hw_rect viewport = hw_frame_view(frame)->viewport;
    /* Small windows give text more than its share, to keep it legible. */
    const double fit = fmin(viewport.width / 1280.0, viewport.height / 720.0);
    const double unit_px = sim_clamp(fit < 1 ? fmin(sqrt(fit), 1.5 * fit) : fit, 0.35, 4);
    return (vw_canvas){frame, unit_px, viewport.width / unit_px, viewport.height / unit_px};
}

/* Drops the last character, which in UTF-8 may be several bytes, and ends with an ellipsis. */
static size_t shorten(char *text, size_t length) {
    do {
        length--;
    } while (length > 0 && (text[length] & 0xc0) == 0x80);
    memcpy(text + length, "…", sizeof "…");
    return length;
}

void canvas_text(const vw_canvas *self, vw_pen pen, const char *format, ...) {
    char text[200];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text - sizeof "…", format, arguments);
    va_end(arguments);
    const hw_text_desc desc = {.text = text,
                               .x = (float)round(pen.x * self->unit_px),
                               .y = (float)round(pen.y * self->unit_px),
                               .size_px = (float)round(pen.size * self->unit_px),
                               .color = pen.color,
                               .align = pen.align,
                               .shadow = true};
    size_t length = strlen(text);
    while (pen.max_width > 0 && length > 0 &&
           hw_measure_text(self->frame, &desc).width > pen.max_width * self->unit_px) {
        length = shorten(text, length);
    }
    hw_draw_text(self->frame, &desc);
}

void canvas_fill(const vw_canvas *self, vw_area area, const float color[4]) {
    const double unit_px = self->unit_px;
    hw_draw_panel(self->frame, &(hw_panel_desc){.x = (float)round(area.x * unit_px),
                                                .y = (float)round(area.y * unit_px),
                                                .width = (float)ceil(area.width * unit_px),
                                                .height = (float)ceil(area.height * unit_px),
                                                .color = color});
}

void canvas_bar(const vw_canvas *self, vw_area area, double fraction, const float color[4]) {
    canvas_fill(self, area, canvas_faint);
    area.width *= sim_clamp(fraction, 0, 1);
    canvas_fill(self, area, color);
}

void canvas_graph(const vw_canvas *self, vw_area area, const double *heights, size_t count,
                  const float color[4]) {
    hw_vertex vertices[2 * CANVAS_MAX_GRAPH];
    uint16_t indices[6 * CANVAS_MAX_GRAPH];
    for (size_t i = 0; i < 2 * count; i++) {
        const size_t column = i / 2;
        const double x = area.x + area.width * (double)column / (double)(count - 1);
        const double y = area.y + area.height * (i % 2 ? 1 : 1 - heights[column]);
        vertices[i] =
            (hw_vertex){.position = {(float)(x * self->unit_px), (float)(y * self->unit_px)},
                        .color = {255, 255, 255, i % 2 ? 0 : 255}};
        for (size_t corner = 0; corner < 3; corner++) {
            indices[3 * i + corner] = (uint16_t)(i + corner);
        }
    }
    const hw_mesh_desc mesh = {.vertices = vertices,
                               .vertex_count = (uint32_t)(2 * count),
                               .indices = indices,
                               .index_count = (uint32_t)(6 * (count - 1)),
                               .index_type = HW_INDEX_UINT16};
    hw_draw(self->frame,
            &(hw_draw_desc){.mesh = hw_mesh_transient(self->frame, &mesh),
                            .material = hw_engine_builtins(hw_frame_engine(self->frame))->overlay,
                            .color = color});
}
