/* The info display: the train's figures, the line's profile, labels, help, the loading screen. */
#include "tools/viewer/draw/drawers.h"

#include "tools/viewer/draw/canvas.h"
#include "tools/viewer/game/controls.h"

static const double margin = 16;
static const double panel_height = 92;
static const double dashboard_width = 392;
static const double label_range_m = 2500;

static void draw_loading(const vw_scene *self, const vw_canvas *canvas) {
    const sim_world_info *world = self->world->info;
    const hw_progress progress = hw_frame_progress(canvas->frame);
    const double x = canvas->width / 2;
    const double y = canvas->height / 2;
    canvas_text(canvas, (vw_pen){x, y - 84, 16, canvas_dim, HW_ALIGN_CENTER, 0}, "H E A D W A Y");
    canvas_text(canvas, (vw_pen){x, y - 56, 38, NULL, HW_ALIGN_CENTER, canvas->width - 2 * margin},
                "%s", labels_shown(&self->labels, world->name));
    canvas_bar(canvas, (vw_area){x - 180, y + 8, 360, 4}, progress.fraction, canvas_red);
    canvas_text(canvas, (vw_pen){x, y + 24, 16, canvas_dim, HW_ALIGN_CENTER, 0},
                "Loading: %u ready, %u to come", progress.settled, progress.pending);
}

static void draw_heading(const vw_scene *self, const vw_canvas *canvas) {
    const vw_service *service = &self->game->service;
    const double width = canvas->width / 2 - margin;
    canvas_text(canvas, (vw_pen){margin, margin - 4, 26, .max_width = width}, "%s",
                labels_shown(&self->labels, self->world->info->name));
    const vw_pen below = {margin, margin + 26, 17, .max_width = width};
    const char *end = service->stop.reverses ? "the reversal" : "the end of the line";
    const char *stop =
        service->stop.station ? labels_shown(&self->labels, service->stop.station->name) : end;
    if (!service->track) {
        canvas_text(canvas, below, "%.0f m up. Click to fly there", self->current.shot.eye.y);
    } else if (service->mode == SERVICE_MANUAL) {
        canvas_text(canvas, below, "You are driving. Enter hands back");
    } else if (service->mode == SERVICE_WAITING) {
        canvas_text(canvas, below, "%s at %s", service->stop.reverses ? "Changing ends" : "Waiting",
                    stop);
    } else {
        canvas_text(canvas, below, "%.1f km to %s",
                    fabs(service->stop.distance_m / 1000 - self->game->readout.km), stop);
    }
}

static void draw_status(const vw_scene *self, const vw_canvas *canvas) {
    const vw_game *game = self->game;
    const hw_time *time = hw_frame_time(canvas->frame);
    const int minutes = (int)(game->hour * 60 + 1e-6);
    vw_pen line = {canvas->width - margin, margin, 17, .align = HW_ALIGN_RIGHT};
    canvas_text(canvas, line, "%s  ·  %s  ·  %02d:%02d", camera_names[game->rig.kind],
                sim_weather_name(game->weather.kind), minutes / 60, minutes % 60);
    line.y += 22;
    line.size = 15;
    if (game->readout.fps > 0) {
        canvas_text(canvas, line, "%.0f fps  ·  H for help", game->readout.fps);
    } else {
        canvas_text(canvas, line, "H for help");
    }
    line.color = canvas_amber;
    if (time->paused || time->scale != 1) {
        line.y += 20;
        canvas_text(canvas, line, "%stime × %g", time->paused ? "paused  ·  " : "", time->scale);
    }
    const vw_readout *figures = &game->readout;
    for (uint32_t i = 0; i < figures->handler_count && i < READOUT_MAX_HANDLERS; i++) {
        line.y += 20;
        canvas_text(canvas, line, "%s: %s", figures->handlers[i].name,
                    figures->handlers[i].handler.id ? "running" : "waiting");
    }
    if (figures->handler_count > READOUT_MAX_HANDLERS) {
        line.y += 20;
        canvas_text(canvas, line, "and %u more", figures->handler_count - READOUT_MAX_HANDLERS);
    }
}

static void draw_dashboard(const vw_readout *figures, const vw_canvas *canvas) {
    const double x = margin;
    const double y = canvas->height - margin - panel_height;
    const bool speeding = figures->speed_kmh > figures->limit_kmh + 1;
    canvas_fill(canvas, (vw_area){x, y, dashboard_width, panel_height}, canvas_glass);
    canvas_text(canvas,
                (vw_pen){x + 94, y + 6, 54, speeding ? canvas_red : NULL, HW_ALIGN_RIGHT, 0},
                "%.0f", figures->speed_kmh);
    canvas_text(canvas, (vw_pen){x + 94, y + 62, 16, canvas_dim, HW_ALIGN_RIGHT, 0}, "km/h");

    const struct {
        const char *label, *unit;
        double value;
        int decimals;
    } cells[] = {{"limit", "", figures->limit_kmh, 0},
                 {"grade", "%", round(figures->grade_percent * 10) / 10 + 0.0, 1},
                 {"height", " m", figures->height_m, 0},
                 {"km", "", figures->km, 1}};
    static const double columns[] = {114, 162, 232, 320};
    for (size_t i = 0; i < LENGTH_OF(cells); i++) {
        canvas_text(canvas, (vw_pen){x + columns[i], y + 9, 14, .color = canvas_dim}, "%s",
                    cells[i].label);
        canvas_text(canvas, (vw_pen){x + columns[i], y + 25, 20, .color = NULL}, "%.*f%s",
                    cells[i].decimals, cells[i].value, cells[i].unit);
    }
    canvas_text(canvas, (vw_pen){x + 114, y + 55, 14, .color = canvas_dim}, "throttle");
    canvas_bar(canvas, (vw_area){x + 114, y + 74, 124, 6}, figures->throttle, canvas_green);
    canvas_text(canvas, (vw_pen){x + 252, y + 55, 14, .color = canvas_dim}, "brake");
    canvas_bar(canvas, (vw_area){x + 252, y + 74, 124, 6}, figures->brake, canvas_amber);
}

static void draw_profile(const vw_scene *self, const vw_canvas *canvas) {
    const sim_track *track = self->world->track;
    const double length_m = sim_track_length_m(track);
    double heights[CANVAS_MAX_GRAPH];
    double low_m = INFINITY;
    double high_m = -INFINITY;
    for (int i = 0; i < CANVAS_MAX_GRAPH; i++) {
        heights[i] = sim_track_pose(track, length_m * i / (CANVAS_MAX_GRAPH - 1)).position.y;
        low_m = fmin(low_m, heights[i]);
        high_m = fmax(high_m, heights[i]);
    }
    const double range_m = 1.1 * fmax(high_m - low_m, 100);
    const double floor_m = low_m - range_m / 11;
    for (int i = 0; i < CANVAS_MAX_GRAPH; i++) {
        heights[i] = (heights[i] - floor_m) / range_m;
    }

    const double width = fmin(420, canvas->width - dashboard_width - 3 * margin);
    const vw_area panel = {canvas->width - margin - width, canvas->height - margin - panel_height,
                           width, panel_height};
    const vw_area graph = {panel.x + 12, panel.y + 14, width - 24, panel_height - 38};
    const double base = graph.y + graph.height;
    canvas_fill(canvas, panel, canvas_glass);
    canvas_graph(canvas, graph, heights, CANVAS_MAX_GRAPH, HW_RGBA(0.62f, 0.76f, 0.9f, 0.9f));
    size_t count;
    const sim_station *stations = sim_track_stations(track, &count);
    for (size_t i = 0; i < count && count <= CANVAS_MAX_GRAPH / 2; i++) {
        const double x = graph.x + graph.width * stations[i].distance_m / length_m;
        canvas_fill(canvas, (vw_area){x, base - 5, 1, 5}, canvas_dim);
    }
    canvas_text(canvas, (vw_pen){graph.x, base + 4, 14, .color = canvas_dim}, "%.0f to %.0f m",
                low_m, high_m);
    canvas_text(canvas,
                (vw_pen){graph.x + graph.width, base + 4, 14, canvas_dim, HW_ALIGN_RIGHT, 0},
                "%.1f km", length_m / 1000);

    const vw_readout *figures = &self->game->readout;
    const double x = graph.x + graph.width * figures->km * 1000 / length_m;
    const double y = base - graph.height * fmin((figures->height_m - floor_m) / range_m, 1);
    canvas_fill(canvas, (vw_area){x - 0.5, y, 1, base - y}, canvas_red);
    canvas_fill(canvas, (vw_area){x - 3.5, y - 3.5, 7, 7}, canvas_red);
}

/* A pin in the world, with its text above it. */
static void draw_pin(const vw_scene *self, const vw_canvas *canvas, sim_vec3 position,
                     const float color[4], const char *text) {
    double pixel[2];
    if (hw_view_project(self->current.view, (const double[]){XYZ(position)}, pixel)) {
        const double x = pixel[0] / canvas->unit_px;
        const double y = pixel[1] / canvas->unit_px;
        canvas_fill(canvas, (vw_area){x - 0.5, y - 26, 1, 26}, color);
        canvas_fill(canvas, (vw_area){x - 3, y - 30, 6, 6}, color);
        canvas_text(canvas, (vw_pen){x, y - 51, 16, NULL, HW_ALIGN_CENTER, 260}, "%s", text);
    }
}

static void draw_line_pins(const vw_scene *self, const vw_canvas *canvas) {
    const vw_service *service = &self->game->service;
    const sim_vec3 eye = self->current.shot.eye;
    const sim_vec3 stop = sim_track_pose(service->track, service->stop.distance_m).position;
    if (service->stop.station && service->mode != SERVICE_MANUAL && !self->current.underground &&
        sim_distance(stop, eye) < label_range_m) {
        draw_pin(self, canvas, sim_add(stop, VEC(0, 9, 0)), canvas_dim,
                 labels_shown(&self->labels, service->stop.station->name));
    }
    const double middle_m = service_distance_m(service, canvas->frame);
    const sim_vec3 train = sim_track_pose(service->track, middle_m).position;
    const bool hidden = sim_track_structure(service->track, middle_m) == SIM_TUNNEL;
    if (!self->current.shot.in_cab && (hidden || sim_distance(train, eye) > 450)) {
        draw_pin(self, canvas, sim_add(train, VEC(0, 5, 0)), canvas_red,
                 hidden ? "in a tunnel" : "");
    }
}

static void draw_waypoints(const vw_scene *self, const vw_canvas *canvas) {
    sim_vec3 waypoints[FLIGHT_MAX_EVENTS];
    const size_t count = flight_waypoints(&self->game->flight, self->engine, waypoints);
    for (size_t i = 0; i < count; i++) {
        char number[24];
        snprintf(number, sizeof number, "%zu", i + 1);
        draw_pin(self, canvas, waypoints[i], canvas_amber, number);
    }
}

static void draw_help(const vw_canvas *canvas) {
    const double row = 23;
    const double height = CONTROLS_HELP_COUNT * row + 36;
    const vw_area page = {canvas->width / 2 - 270, (canvas->height - height) / 2, 540, height};
    canvas_fill(canvas, page, HW_RGBA(0.03f, 0.05f, 0.08f, 0.88f));
    for (int i = 0; i < CONTROLS_HELP_COUNT; i++) {
        const double y = page.y + 20 + i * row;
        canvas_text(canvas, (vw_pen){page.x + 150, y, 18, canvas_amber, HW_ALIGN_RIGHT, 0}, "%s",
                    controls_help[i].keys);
        canvas_text(canvas, (vw_pen){page.x + 172, y, 18, .color = NULL}, "%s",
                    controls_help[i].effect);
    }
}

/* Its licence asks for this, so it stays when the display is hidden. */
static void draw_credit(const vw_canvas *canvas) {
    const double size = fmax(13, 10 / canvas->unit_px);
    const vw_area strip = {canvas->width - 14.6 * size, canvas->height - 1.25 * size, 14.6 * size,
                           1.25 * size};
    canvas_fill(canvas, strip, canvas_glass);
    canvas_text(
        canvas,
        (vw_pen){strip.x + strip.width / 2, strip.y + 0.1 * size, size, .align = HW_ALIGN_CENTER},
        MAP_CREDIT);
}

static void draw_info(hw_frame *frame, void *user) {
    vw_scene *self = user;
    const vw_game *game = self->game;
    labels_choose(&self->labels, frame, self->world);
    const vw_canvas canvas = canvas_begin(frame);
    if (self->current.loading) {
        draw_loading(self, &canvas);
        return;
    }
    draw_waypoints(self, &canvas);
    if (map_needs_credit(self->world->info->map)) {
        draw_credit(&canvas);
    }
    if (game->hud && self->world->track) {
        draw_line_pins(self, &canvas);
        draw_dashboard(&game->readout, &canvas);
        if (canvas.width > 2 * dashboard_width) {
            draw_profile(self, &canvas);
        }
    }
    if (game->hud) {
        canvas_graph(&canvas, (vw_area){0, 0, canvas.width, 72}, (const double[]){1, 1}, 2,
                     HW_RGBA(0.03f, 0.05f, 0.08f, 0.45f));
        draw_heading(self, &canvas);
        draw_status(self, &canvas);
    }
    if (game->pacing_overlay) {
        hw_draw_stats(frame, (float)(margin * canvas.unit_px), (float)(72 * canvas.unit_px));
    }
    if (game->help) {
        draw_help(&canvas);
    }
}

bool info_add_drawer(vw_scene *scene) {
    return scene_add_drawer(scene, "info display", draw_info, scene);
}
