#include "sim/map/canvas.h"

#include "sim/common/memory.h"

enum { SCANS = 4 /* of each row */ };

/* In samples from the first. */
static sim_vec3 locate(const map_canvas *canvas, map_point point) {
    const sim_vec3 place = map_place(point);
    return (sim_vec3){(place.x - canvas->x) / canvas->spacing_m, 0,
                      (place.z - canvas->z) / canvas->spacing_m};
}

/* The first whole number from `value` on, kept between 0 and `limit`. */
static size_t first_from(double value, size_t limit) {
    const double kept = sim_clamp(value, 0, (double)limit);
    return (size_t)kept + ((double)(size_t)kept < kept);
}

/* A part of the canvas, holding the change in cover from each sample to the next. */
typedef struct window {
    size_t left, top, width, height;
    float *steps; /* with a spare column */
} window;

/* The ends are from the window's corner. */
static void scan_edge(const window *w, sim_vec3 a, sim_vec3 b) {
    const float step = (a.z < b.z ? 1.0f : -1.0f) / SCANS;
    const size_t end = first_from((a.z < b.z ? b.z : a.z) * SCANS - 0.5, w->height * SCANS);
    for (size_t scan = first_from((a.z < b.z ? a.z : b.z) * SCANS - 0.5, end); scan < end; scan++) {
        const double x = sim_lerp(a.x, b.x, (((double)scan + 0.5) / SCANS - a.z) / (b.z - a.z));
        if (x < (double)w->width) {
            const size_t column = x > 0 ? (size_t)x : 0;
            const float late = x > 0 ? (float)(x - (double)column) : 0;
            float *at = &w->steps[scan / SCANS * (w->width + 1) + column];
            at[0] += step * (1 - late);
            at[1] += step * late;
        }
    }
}

void map_fill(const map_canvas *canvas, const map_feature *area, map_fill_fn *visit, void *user) {
    const sim_box box = sim_box_grow(area->box, canvas->spacing_m / 2);
    window w = {first_from((box.min_x - canvas->x) / canvas->spacing_m, canvas->size),
                first_from((box.min_z - canvas->z) / canvas->spacing_m, canvas->size), 0, 0, NULL};
    w.width = first_from((box.max_x - canvas->x) / canvas->spacing_m, canvas->size) - w.left;
    w.height = first_from((box.max_z - canvas->z) / canvas->spacing_m, canvas->size) - w.top;
    if (w.width == 0 || w.height == 0) {
        return;
    }
    w.steps = SIM_NEW(float, (w.width + 1) * w.height);
    const sim_vec3 corner = {(double)w.left - 0.5, 0, (double)w.top - 0.5};
    for (uint32_t part = 0; part < area->part_count; part++) {
        const map_line ring = map_part_of(canvas->map, area, part);
        sim_vec3 a = sim_sub(locate(canvas, ring.points[0]), corner);
        for (uint32_t i = 1; i < ring.count; i++) {
            const sim_vec3 b = sim_sub(locate(canvas, ring.points[i]), corner);
            scan_edge(&w, a, b);
            a = b;
        }
    }
    for (size_t row = 0; row < w.height; row++) {
        float windings = 0;
        for (size_t column = 0; column < w.width; column++) {
            windings += w.steps[row * (w.width + 1) + column];
            /* Inside is an odd number of them, so a ring may run either way, or cross itself. */
            const float part = fabsf(windings) - 2 * (float)(int)(fabsf(windings) / 2);
            const float share = 1 - fabsf(1 - part);
            if (share > 1e-3f) {
                visit(user, (w.top + row) * canvas->size + w.left + column, share);
            }
        }
    }
    free(w.steps);
}

static void trace_segment(const map_canvas *canvas, map_point from, map_point to, double reach,
                          map_trace_fn *visit, void *user) {
    const sim_vec3 a = locate(canvas, from), b = locate(canvas, to);
    if ((a.x < -reach && b.x < -reach) ||
        (a.x > canvas->size + reach && b.x > canvas->size + reach)) {
        return;
    }
    const size_t end_row = first_from((a.z > b.z ? a.z : b.z) + reach, canvas->size);
    for (size_t row = first_from((a.z < b.z ? a.z : b.z) - reach, end_row); row < end_row; row++) {
        /* Only this much of the segment comes near the row. */
        double x[2] = {a.x, b.x};
        for (int i = 0; i < 2 && a.z != b.z; i++) {
            const double t = ((double)row + (i ? reach : -reach) - a.z) / (b.z - a.z);
            x[i] = sim_lerp(a.x, b.x, sim_clamp(t, 0, 1));
        }
        const size_t end = first_from(x[x[1] > x[0]] + reach, canvas->size);
        for (size_t column = first_from(x[x[1] < x[0]] - reach, end); column < end; column++) {
            const sim_vec3 point = {(double)column, 0, (double)row};
            const double t = sim_nearest_on_segment(a, b, point);
            const double distance = sim_distance(sim_mix(a, b, t), point);
            if (distance < reach) {
                visit(user, row * canvas->size + column, distance * canvas->spacing_m,
                      sim_lerp(from.height_m, to.height_m, t));
            }
        }
    }
}

void map_trace(const map_canvas *canvas, const map_feature *feature, double reach_m,
               map_trace_fn *visit, void *user) {
    for (uint32_t part = 0; part < feature->part_count; part++) {
        const map_line line = map_part_of(canvas->map, feature, part);
        for (uint32_t i = line.count > 1; i < line.count; i++) {
            trace_segment(canvas, line.points[i - (i > 0)], line.points[i],
                          reach_m / canvas->spacing_m, visit, user);
        }
    }
}
