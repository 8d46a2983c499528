#include "tools/viewer/game/controls.h"

#include <headway/engine.h>
#include <headway/input.h>

const vw_control_help controls_help[CONTROLS_HELP_COUNT] = {
    {"1 to 6", "Cab, chase, trackside, overview, free, director"},
    {"Drag, wheel", "Look around, zoom"},
    {"Click", "Fly there; with Shift, add a waypoint"},
    {"W A S D Q E", "Move the free camera; Shift is faster"},
    {"Up, Down", "Take over: more power, more brake"},
    {"R", "Change ends, when at rest"},
    {"Enter", "Hand the train back to its driver"},
    {"Space, P", "Pause"},
    {"-  +", "Slower, faster time"},
    {"[  ]", "Earlier, later in the day"},
    {"V", "Next weather"},
    {"F2, F3", "Info display, pacing overlay"},
    {"F11", "Full screen"},
    {"H, F1; Esc", "This page; quit"},
};

static const double max_click_px = 5;
static const double lever_notch = 0.125;
static const double hours_per_s = 2;

static void scale_time(hw_frame *frame, double factor) {
    hw_time_set_scale(hw_frame_engine(frame), sim_clamp(hw_frame_time(frame)->scale * factor,
                                                        GAME_MIN_SPEED, GAME_MAX_SPEED));
}

/* These keys repeat while they are held. */
static void on_lever_key(vw_game *self, hw_engine *engine, hw_button key) {
    if (self->service.track && (key == HW_KEY_UP || key == HW_KEY_DOWN)) {
        service_move_lever(&self->service, engine, key == HW_KEY_UP ? lever_notch : -lever_notch);
    }
}

static void on_display_key(vw_game *self, hw_frame *frame, hw_button key) {
    switch (key) {
    case HW_KEY_H:
    case HW_KEY_F1:
        self->help = !self->help;
        break;
    case HW_KEY_F2:
        self->hud = !self->hud;
        break;
    case HW_KEY_F3:
        self->pacing_overlay = !self->pacing_overlay;
        break;
    case HW_KEY_F11:
        self->fullscreen = !self->fullscreen;
        hw_window_send(
            hw_frame_engine(frame),
            &(hw_window_request){.type = HW_WINDOW_SET_FULLSCREEN, .on = self->fullscreen});
        break;
    case HW_KEY_ESCAPE:
        if (!self->help) {
            hw_frame_quit(frame);
        }
        self->help = false;
        break;
    default:
        break;
    }
}

static void on_world_key(vw_game *self, hw_frame *frame, hw_button key) {
    hw_engine *engine = hw_frame_engine(frame);
    switch (key) {
    case HW_KEY_SPACE:
    case HW_KEY_P:
        hw_time_set_paused(engine, !hw_frame_time(frame)->paused);
        break;
    case HW_KEY_EQUAL:
    case HW_KEY_PAD_PLUS:
        scale_time(frame, 2);
        break;
    case HW_KEY_MINUS:
    case HW_KEY_PAD_MINUS:
        scale_time(frame, 0.5);
        break;
    case HW_KEY_V:
        self->weather.kind = (self->weather.kind + 1) % SIM_WEATHER_KIND_COUNT;
        break;
    case HW_KEY_R:
        service_reverse(&self->service);
        break;
    case HW_KEY_ENTER:
        service_resume(&self->service, engine);
        break;
    default:
        if (key >= HW_KEY_1 && key <= HW_KEY_6) {
            flight_cancel(&self->flight, engine);
            rig_request(&self->rig, engine, (vw_camera_kind)(key - HW_KEY_1));
        }
    }
}

static void on_click(vw_game *self, hw_frame *frame, const hw_input_event *click) {
    const hw_input *input = hw_frame_input(frame);
    const vw_shot seen = rig_shot(&self->rig, frame);
    const hw_camera camera = rig_camera(&self->rig, &seen);
    const hw_view view = hw_camera_view(&camera, (hw_rect){0, 0, input->width, input->height});
    sim_vec3 target;
    if (world_pick(self->world, frame, hw_view_ray(&view, click->pointer), &target)) {
        flight_request(&self->flight, frame, target, click->modifiers & HW_MOD_SHIFT);
    }
}

static void on_button(vw_game *self, hw_frame *frame, const hw_input_event *event) {
    if (event->button == HW_MOUSE_LEFT || event->button == HW_MOUSE_RIGHT) {
        if (event->button == HW_MOUSE_LEFT && self->drag.held &&
            self->drag.travel_px <= max_click_px) {
            on_click(self, frame, event);
        }
        self->drag = (vw_drag){event->on, {event->pointer[0], event->pointer[1]}, 0};
    } else if (event->on) {
        on_lever_key(self, hw_frame_engine(frame), event->button);
        if (!event->repeat) {
            on_display_key(self, frame, event->button);
            on_world_key(self, frame, event->button);
        }
    }
}

static void on_drag(vw_game *self, hw_frame *frame, const double pointer[2]) {
    const double right_px = pointer[0] - self->drag.pointer[0];
    const double down_px = pointer[1] - self->drag.pointer[1];
    self->drag =
        (vw_drag){true, {pointer[0], pointer[1]}, self->drag.travel_px + hypot(right_px, down_px)};
    const double rad_per_px =
        2 * rig_shot(&self->rig, frame).fov_rad / fmax(hw_frame_input(frame)->height, 1);
    rig_turn(&self->rig, -right_px * rad_per_px, -down_px * rad_per_px);
}

/* A tap too short to be down in any frame still counts for one. */
static double axis(const hw_input *input, hw_button less, hw_button more) {
    return (input->down[more] || input->pressed[more]) -
           (input->down[less] || input->pressed[less]);
}

static void move_free_camera(vw_game *self, hw_frame *frame) {
    const hw_input *input = hw_frame_input(frame);
    const sim_vec3 wish = {axis(input, HW_KEY_A, HW_KEY_D), axis(input, HW_KEY_Q, HW_KEY_E),
                           axis(input, HW_KEY_W, HW_KEY_S)};
    vw_rig *rig = &self->rig;
    if (rig->kind != CAMERA_FREE || sim_length(wish) == 0) {
        return;
    }
    flight_cancel(&self->flight, hw_frame_engine(frame));
    const vw_aim aim = rig->takes[CAMERA_FREE].aim;
    vw_basis eye = basis_facing(rig->free_eye, direction_of(aim.yaw_rad, aim.pitch_rad));
    eye.up = VEC(0, 1, 0);
    const double above_m =
        eye.origin.y - world_ground(self->world, frame, eye.origin.x, eye.origin.z).height_m;
    const double speed_mps =
        sim_clamp(20 + above_m, 20, 1500) * (input->modifiers & HW_MOD_SHIFT ? 4 : 1);
    rig->free_eye =
        basis_point(&eye, sim_scale(wish, speed_mps * hw_frame_time(frame)->real_delta_s));
    rig->free_eye.y = fmin(rig->free_eye.y, self->world->quality->horizon_m / 2);
}

void controls_apply(vw_game *self, hw_frame *frame) {
    const hw_input *input = hw_frame_input(frame);
    for (uint32_t i = 0; i < input->event_count; i++) {
        const hw_input_event *event = &input->events[i];
        if (event->type == HW_INPUT_BUTTON) {
            on_button(self, frame, event);
        } else if (event->type == HW_INPUT_POINTER && self->drag.held) {
            on_drag(self, frame, event->pointer);
        }
    }
    rig_zoom(&self->rig, 0.2 * input->wheel[1]);
    move_free_camera(self, frame);
    const double hours = axis(input, HW_KEY_LEFT_BRACKET, HW_KEY_RIGHT_BRACKET) * hours_per_s *
                         hw_frame_time(frame)->real_delta_s;
    self->hour = hours != 0 ? fmod(self->hour + hours + 24, 24) : self->hour;
}
