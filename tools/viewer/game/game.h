/* All that changes as the viewer runs. The updater owns it, and the drawers only read it. */
#pragma once

#include "sim/common/weather.h"
#include "tools/viewer/game/director.h"
#include "tools/viewer/game/flight.h"

#define GAME_MIN_SPEED 0.01
#define GAME_MAX_SPEED 1000.0

enum { READOUT_MAX_HANDLERS = 5 };

/** Where a ride ends. Zero is nowhere. */
typedef struct vw_goal {
    double distance_m;
    const sim_station *station; /* at that distance, if the train is to be seen stopping there */
} vw_goal;

typedef struct vw_game_desc {
    double start_km;
    bool rolling; /* at line speed, from the start */
    vw_goal end;
    vw_camera_kind camera;
    double hour;
    sim_weather_kind weather;
    double speed; /* of simulation time */
    bool hud, fullscreen;
} vw_game_desc;

/** The figures on the info display, refreshed slowly enough to be read. */
typedef struct vw_readout {
    double speed_kmh, limit_kmh, throttle, brake, grade_percent, height_m, km;
    double fps;
    hw_event_info handlers[READOUT_MAX_HANDLERS]; /* only their names and handles stay valid */
    uint32_t handler_count;                       /* may exceed what the array holds */
} vw_readout;

/** A mouse button that is down. */
typedef struct vw_drag {
    bool held;
    double pointer[2];
    double travel_px; /* since it went down: a drag is not a click */
} vw_drag;

typedef struct vw_game {
    const vw_world *world;
    vw_service service;
    vw_rig rig;
    vw_director director;
    vw_flight flight;
    vw_goal end;
    bool has_ended;
    sim_weather weather;
    double hour;  /* local solar time, 0 to 24 */
    double drift; /* of the clouds, 0 to 1 */
    vw_readout readout;

    bool hud, help, pacing_overlay, fullscreen;
    vw_drag drag;
    char title[64];
} vw_game;

/** Sets up the tasks and events. False, with the cause logged, if the engine refuses one. */
bool game_start(vw_game *game, hw_engine *engine, const vw_world *world, const vw_game_desc *desc);

/** Advances the train, the weather and the sun by one fixed step. */
void game_step(vw_game *self, hw_frame *frame);

/** Acts on the frame's input. */
void game_update(vw_game *self, hw_frame *frame);
