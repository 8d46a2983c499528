/* The viewer's tasks, events and cameras, on the null back end and a virtual clock. */
#include "tests/sim/fixtures.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"
#include "tools/viewer/landscape/landscape.h"

enum { COMPARED_STEP = 60 * 200 };

static int frames_per_s = 20;
static sim_train compared_train;

static hw_engine *engine;
static vw_world *world;
static vw_game game;
static vw_scene scene;

static void step(hw_frame *frame, void *user) {
    game_step(user, frame);
    if (hw_frame_time(frame)->steps == COMPARED_STEP) {
        compared_train = game.service.train;
    }
}

static void update(hw_frame *frame, void *user) {
    game_update(user, frame);
}

static void run_s(double seconds) {
    ck_assert_int_eq(hw_engine_run_frames(engine, (uint64_t)(seconds * frames_per_s)), HW_OK);
}

static void begin(sim_world_desc place, vw_game_desc desc) {
    sim_error error = {""};
    world = landscape_kind.open(&(vw_options){.world = place}, &error);
    ck_assert_msg(world != NULL, "%s", error.message);
    world->quality = quality_choose(QUALITY_LOW, true);
    engine =
        hw_engine_create(&(hw_engine_desc){.step = step,
                                           .update = update,
                                           .user = &game,
                                           .backend = HW_BACKEND_NULL,
                                           .threading = HW_THREADING_INLINE,
                                           .loaders = 2,
                                           .time = {.deterministic = true,
                                                    .deterministic_frame_ns = HW_HZ(frames_per_s)},
                                           .pacing.mode = HW_PACING_UNLIMITED,
                                           .logger = test_logger()},
                         NULL);
    ck_assert_ptr_nonnull(engine);
    ck_assert_int_eq(hw_content_set_budget(engine, world->quality->content_bytes), HW_OK);
    ck_assert(game_start(&game, engine, world, &desc));
}

static vw_ground at_sea_level(void *user, hw_frame *frame, double x, double z) {
    (void)user, (void)frame, (void)x, (void)z;
    return (vw_ground){0};
}

/* Without drawers, so that nothing is loaded. */
static void begin_on_the_flat(void) {
    WRITE_GEOJSON("line.geojson", LINE("0 0 1200 0"), STATION("600 10", "Midway"));
    begin((sim_world_desc){TRACK("line.geojson")},
          (vw_game_desc){.camera = CAMERA_CHASE, .speed = 1});
    world->ground = at_sea_level;
    run_s(0.1);
}

static void end(void) {
    hw_engine_destroy(engine);
    landscape_kind.close(world);
    expect_no_message();
}

static void set_button(hw_button button, bool down) {
    hw_input_push(engine, &(hw_input_event){.type = HW_INPUT_BUTTON, .button = button, .on = down});
}

static void tap(hw_button button) {
    set_button(button, true);
    set_button(button, false);
}

static void point_at(double x, double y) {
    hw_input_push(engine, &(hw_input_event){.type = HW_INPUT_POINTER, .x = x, .y = y});
}

static void click(double x, double y) {
    point_at(x, y);
    tap(HW_MOUSE_LEFT);
}

static void run_until(vw_service_mode mode) {
    for (int second = 0; game.service.mode != mode; second++) {
        ck_assert_int_lt(second, 300);
        run_s(1);
    }
}

START_TEST(the_driver_calls_at_stations_waits_and_returns) {
    begin_on_the_flat();
    run_until(SERVICE_WAITING);
    ck_assert_pstr_eq(game.service.stop.station->name, "Midway");
    ASSERT_NEAR(game.service.train.distance_m, 600, 2);
    run_s(18);
    ck_assert_double_eq(game.service.train.speed_mps, 0);
    run_until(SERVICE_RUNNING);
    run_until(SERVICE_WAITING);
    ck_assert_double_gt(game.service.train.distance_m, 1100);
    run_until(SERVICE_RUNNING);
    run_s(5);
    ck_assert_double_lt(game.service.train.speed_mps, -1);
    ASSERT_NEAR(game.readout.speed_kmh, -3.6 * game.service.train.speed_mps, 1);
    end();
}

START_TEST(the_journey_goes_on_through_a_reversal_with_the_other_end_leading) {
    WRITE_GEOJSON("line.geojson", LINE("0 0 800 0 500 0 0 200"));
    begin((sim_world_desc){TRACK("line.geojson")},
          (vw_game_desc){.camera = CAMERA_CHASE, .speed = 1});
    world->ground = at_sea_level;
    run_s(0.1);
    run_until(SERVICE_WAITING);
    ck_assert(game.service.stop.reverses && service_leading_car(&game.service) == 0);
    run_until(SERVICE_RUNNING);
    run_s(5);
    ck_assert(game.service.train.speed_mps > 1 && game.service.train.distance_m > 850);
    ck_assert_uint_eq(service_leading_car(&game.service), game.service.spec.car_count - 1);
    end();
}

/* By then it has called at the station and at the end, and is on its way back. */
START_TEST(the_train_is_in_the_same_state_at_every_frame_rate) {
    static const int rates[] = {60, 7, 15, 144, 240};
    sim_train expected = {0};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        frames_per_s = rates[i];
        compared_train = (sim_train){0};
        begin_on_the_flat();
        run_s(201);
        end();
        expected = i == 0 ? compared_train : expected;
        ck_assert_double_lt(compared_train.speed_mps, -1);
        ck_assert_double_eq(compared_train.speed_mps, expected.speed_mps);
        ck_assert_double_eq(compared_train.distance_m, expected.distance_m);
    }
}
END_TEST

START_TEST(the_keyboard_takes_over_and_hands_back) {
    begin_on_the_flat();
    run_s(5);
    for (int notch = 0; notch < 16; notch++) {
        tap(HW_KEY_DOWN);
    }
    run_s(20);
    ck_assert_int_eq(game.service.mode, SERVICE_MANUAL);
    ck_assert_double_eq(game.service.train.speed_mps, 0);
    tap(HW_KEY_ENTER);
    run_s(5);
    ck_assert_double_gt(game.service.train.speed_mps, 1);
    end();
}

START_TEST(a_camera_change_ignores_others_until_it_ends) {
    begin_on_the_flat();
    tap(HW_KEY_4);
    run_s(0.5);
    ck_assert_uint_eq(game.readout.handler_count, 1);
    tap(HW_KEY_1);
    run_s(3);
    ck_assert_int_eq(game.rig.kind, CAMERA_OVERVIEW);
    tap(HW_KEY_1);
    run_s(0.1);
    ck_assert_int_eq(game.rig.kind, CAMERA_CAB);
    end();
}

START_TEST(shift_clicks_queue_and_are_flown_in_order) {
    begin_on_the_flat();
    set_button(HW_KEY_LEFT_SHIFT, true);
    click(200, 420);
    click(1100, 400);
    run_s(0.5);
    sim_vec3 waypoints[FLIGHT_MAX_EVENTS];
    ck_assert_uint_eq(flight_waypoints(&game.flight, engine, waypoints), 2);
    ck_assert_uint_eq(hw_event_type_stats(engine, game.flight.type).waiting, 1);
    run_s(15);
    ck_assert_uint_eq(hw_event_type_stats(engine, game.flight.type).completed, 2);
    ck_assert_double_lt(sim_distance(game.rig.free_eye, waypoints[1]), 200);
    end();
}

START_TEST(a_click_slows_the_flight_to_a_stop_and_replaces_it) {
    begin_on_the_flat();
    click(640, 350);
    run_s(1);
    click(300, 600);
    run_s(0.1);
    const sim_vec3 slowing = game.rig.free_eye;
    run_s(0.1);
    ck_assert_uint_eq(hw_event_type_stats(engine, game.flight.type).waiting, 1);
    ck_assert_double_gt(sim_distance(game.rig.free_eye, slowing), 1);
    run_s(10);
    const hw_event_stats stats = hw_event_type_stats(engine, game.flight.type);
    ck_assert_uint_eq(stats.stopped, 1);
    ck_assert_uint_eq(stats.completed, 1);
    end();
}

START_TEST(a_drag_turns_the_camera_and_is_no_click) {
    begin_on_the_flat();
    point_at(600, 600);
    set_button(HW_MOUSE_LEFT, true);
    point_at(700, 600);
    set_button(HW_MOUSE_LEFT, false);
    run_s(0.1);
    ck_assert_int_eq(game.rig.kind, CAMERA_CHASE);
    ck_assert_double_lt(game.rig.takes[CAMERA_CHASE].aim.yaw_rad, -0.1);
    end();
}

/* The line runs along a ravine with steep walls, and through the ridge that closes it. */
static double ravine(double east_m, double north_m) {
    return 500 + fmin(fabs(north_m), 600) + fmax(0, 150 - fabs(east_m) / 2);
}

START_TEST(no_camera_is_ever_inside_a_hill) {
    sim_ground *ground = sim_ground_open(open_line_over(ravine, 7));
    begin((sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson"), .max_grade_percent = 7},
          (vw_game_desc){.camera = CAMERA_CHASE, .start_km = 1.6, .speed = 8});
    ck_assert(scene_start(&scene, engine, &game, true));
    ck_assert(drawers_add(&scene, landscape_kind.start));
    const hw_button keys[] = {HW_KEY_2, HW_KEY_3, HW_KEY_4, HW_KEY_2, HW_KEY_5};
    set_button(HW_KEY_Q, true); /* the free camera dives */
    for (size_t i = 0; i < 30 * COUNT_OF(keys); i++) {
        if (i % 30 == 0) {
            tap(keys[i / 30]);
        }
        run_s(1.0 / frames_per_s);
        const sim_vec3 eye = scene.current.shot.eye;
        ck_assert_double_gt(eye.y, ground_at(ground, eye.x, eye.z) + 1);
    }
    ck_assert_int_eq(game.rig.kind, CAMERA_FREE);
    ck_assert_uint_eq(hw_engine_stats(engine).content.deferred, 0);
    sim_ground_close(ground);
    end();
}

/* The line runs along x, with a tunnel from 200 to 500 m east of its middle. */
static double wall_side;

static vw_ground beside_a_wall(void *user, hw_frame *frame, double x, double z) {
    (void)user, (void)frame, (void)x;
    return (vw_ground){.height_m = fmax(0, 1.5 * (wall_side * z - 6))};
}

static bool behind_the_wall(void *user, hw_frame *frame, double distance_m, sim_direction heading,
                            sim_vec3 *eye) {
    (void)user, (void)frame, (void)heading;
    *eye = (sim_vec3){distance_m - 1500, 10, wall_side * 60};
    return true;
}

static void note_shot(hw_frame *frame, void *user) {
    *(vw_shot *)user = rig_shot(&game.rig, frame);
}

static void begin_beside_a_wall(vw_camera_kind camera, vw_shot *shot) {
    WRITE_GEOJSON("line.geojson", LINE("-1500 0 200 0"),
                  TAGGED("200 0 500 0", "\"tunnel\": \"yes\""), LINE("500 0 1500 0"));
    begin((sim_world_desc){TRACK("line.geojson")},
          (vw_game_desc){.camera = camera, .start_km = 0.2, .rolling = true, .speed = 1});
    world->ground = beside_a_wall;
    world->viewpoint = behind_the_wall;
    hw_drawer_add(engine, &(hw_drawer_desc){.draw = note_shot, .user = shot});
}

START_TEST(the_chase_camera_keeps_to_the_open_side_of_a_slope) {
    wall_side = _i ? 1 : -1;
    vw_shot shot;
    begin_beside_a_wall(CAMERA_CHASE, &shot);
    for (int frame = 0; frame < 40; frame++) {
        run_s(1.0 / frames_per_s);
        ck_assert(shot.eye.z * wall_side < -20 && shot.eye.y < 25);
    }
    end();
}

START_TEST(the_director_cuts_between_clear_views_and_rides_tunnels_in_the_cab) {
    wall_side = _i ? 1 : -1;
    vw_shot shot;
    begin_beside_a_wall(CAMERA_DIRECTOR, &shot);
    size_t cuts = 0;
    while (game.service.train.distance_m < 2300) {
        const size_t view = game.director.view;
        run_s(1.0 / frames_per_s);
        cuts += game.director.view != view;
        ck_assert_double_lt(shot.eye.z * wall_side, 6);
        ck_assert(shot.in_cab ||
                  sim_track_structure(world->track, game.service.train.distance_m) != SIM_TUNNEL);
    }
    ck_assert(cuts >= 7 && cuts <= 12);
    end();
}

SUITE(TEST_EACH(the_chase_camera_keeps_to_the_open_side_of_a_slope, 2),
      TEST_EACH(the_director_cuts_between_clear_views_and_rides_tunnels_in_the_cab, 2),
      TEST(the_journey_goes_on_through_a_reversal_with_the_other_end_leading),
      TEST(the_train_is_in_the_same_state_at_every_frame_rate),
      TEST(the_driver_calls_at_stations_waits_and_returns),
      TEST(the_keyboard_takes_over_and_hands_back),
      TEST(a_camera_change_ignores_others_until_it_ends),
      TEST(shift_clicks_queue_and_are_flown_in_order),
      TEST(a_click_slows_the_flight_to_a_stop_and_replaces_it),
      TEST(a_drag_turns_the_camera_and_is_no_click), TEST(no_camera_is_ever_inside_a_hill))
