/* Holds, and deterministic mode, which is a hold before every frame. */
#include "tests/loader/tiles.h"

#include "base/common.h"

static struct {
    int updates;
    uint32_t events;
    hw_time time;
    hw_progress progress;
} seen;

static void count_update(hw_frame *frame, void *user) {
    (void)user;
    seen.updates++;
    seen.events += hw_frame_input(frame)->event_count;
}

static void watch(hw_frame *frame, void *user) {
    (void)user;
    seen.time = *hw_frame_time(frame);
    seen.progress = hw_frame_progress(frame);
}

static void step_and_sync(void) {
    ck_assert(hw_engine_step(world.engine));
    hw_engine_sync(world.engine);
}

START_TEST(a_hold_keeps_time_still_shows_progress_and_saves_input_for_update) {
    tiles_create(_i, (hw_engine_desc){.update = count_update});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = watch});
    tiles_block_a_loader(0);
    const hw_time before = seen.time;
    seen.updates = 0;
    seen.events = 0;

    hw_time_hold(world.engine);
    for (int i = 0; i < 3; i++) {
        hw_input_push(world.engine, &(hw_input_event){HW_INPUT_TEXT, .text = "x"});
        rig_pass_time(HW_SECONDS(1));
        step_and_sync();
        ck_assert(seen.time.holding && seen.time.real_delta_ns == 0);
        ck_assert(seen.time.real_ns == before.real_ns && seen.time.sim_ns == before.sim_ns);
    }
    ck_assert_int_eq(seen.updates, 0);
    ck_assert(seen.progress.pending == 1 && seen.progress.fraction == 0.5f);

    gate_open(&tiles[0].may_finish);
    rig_frame(world.engine);
    ck_assert(!seen.time.holding && seen.time.frame == before.frame + 1);
    ck_assert_int_eq(tiles[0].seen.state, HW_CONTENT_READY);
    ck_assert(seen.updates == 1 && seen.events == 3);
    ck_assert_int_le(seen.time.real_delta_ns, HW_MS(34));
    tiles_destroy();
}
END_TEST

static hw_content_type starting_type;

static void want_starting_content(hw_frame *frame, void *user) {
    *(hw_content *)user = hw_want(frame, starting_type, HW_KEY(7), 0);
}

static void expect_starting_content(hw_frame *frame, void *user) {
    ck_assert_int_eq(((hw_content *)user)->state, HW_CONTENT_READY);
    ck_assert_int_eq(hw_frame_time(frame)->real_ns, 0);
    seen.updates++;
}

static void create_with_starting_content(int mode) {
    static hw_content content;
    const hw_content_type_desc type = tiles_type();
    world.engine = rig_create(mode, (hw_engine_desc){.update = expect_starting_content,
                                                     .draw = want_starting_content,
                                                     .user = &content});
    starting_type = hw_content_type_add(world.engine, &type);
}

START_TEST(the_simulation_starts_only_when_the_starting_content_is_there) {
    create_with_starting_content(_i);
    rig_frame(world.engine);
    ck_assert_int_eq(seen.updates, 1);
    tiles_destroy();
}
END_TEST

/* A walk that wants more than fits, where one tile fails and others are wanted only once their
 * neighbour has arrived. All that the host can see goes into a hash. */
static uint64_t history;

static void walk(hw_frame *frame, void *user) {
    (void)user;
    const int first = (int)(hw_frame_time(frame)->frame * 3 % 40);
    tiles_want_only(first, first + 7);
    for (int i = 0; i < TILES; i++) {
        tiles[i].priority = (float)(i % 3); /* with ties, for the key to settle */
        history = hw__hash_mix(history, hw_peek(frame, world.type, HW_KEY(i)).state);
    }
    history = hw__hash_mix(history, (uint64_t)hw_frame_time(frame)->sim_ns);
    history = hw__hash_mix(history, hw_frame_time(frame)->steps);
}

static void want_neighbours(hw_frame *frame, void *user) {
    (void)user;
    for (int i = 0; i < 40; i++) {
        if (tiles[i].wanted && i % 4 == 0 && tiles[i].seen.state == HW_CONTENT_READY) {
            hw_want(frame, world.type, HW_KEY(48 + i / 4), -1);
        }
    }
}

static uint64_t walk_deterministically(int mode, uint32_t loaders) {
    history = 0;
    tiles_create(mode, (hw_engine_desc){.update = walk,
                                        .loaders = loaders,
                                        .time.deterministic = true,
                                        .limits.content_bytes = 7 * TILE_BYTES});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = want_neighbours});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = watch});
    tiles[9].fails = true;
    hw_engine_run_frames(world.engine, 30);

    ck_assert(seen.time.frame == 29 && seen.time.steps == 30 && !seen.time.holding);
    ck_assert_int_eq(seen.time.real_ns, 30 * HW_HZ(60));
    for (int i = 0; i < TILES; i++) {
        ck_assert_int_ne(tiles[i].seen.state, HW_CONTENT_PENDING);
    }
    const hw_content_stats stats = hw_engine_stats(world.engine).content;
    ck_assert(stats.evicted > 0 && stats.deferred > 0);
    expect_message("tile 9 is corrupt");
    tiles_destroy();
    return hw__hash_mix(hw__hash_mix(history, stats.loaded), stats.evicted);
}

START_TEST(a_deterministic_run_is_the_same_in_every_mode_and_with_any_number_of_loaders) {
    const uint64_t expected = walk_deterministically(RIG_INLINE, 1);
    ck_assert_uint_eq(walk_deterministically(RIG_INLINE, 4), expected);
    ck_assert_uint_eq(walk_deterministically(RIG_THREADED, 1), expected);
    ck_assert_uint_eq(walk_deterministically(RIG_THREADED, 4), expected);
}
END_TEST

static void note_image(const hw_image *image, void *frame) {
    const uint64_t now = hw_frame_time(frame)->frame;
    ck_assert_uint_eq(now, HW__MIN(image->frame + 2, 6));
    ck_assert_uint_eq(image->frame, seen.events++);
}

static void read_every_frame(hw_frame *frame, void *user) {
    walk(frame, user);
    hw_read_back(world.engine, &(hw_read_back_desc){note_image, frame, .rect = {0, 0, 2, 2}});
    if (hw_frame_time(frame)->frame == 5) {
        hw_frame_quit(frame);
    }
}

START_TEST(a_deterministic_read_back_arrives_two_frames_later_or_when_the_run_ends) {
    tiles_create(_i, (hw_engine_desc){.update = read_every_frame, .time.deterministic = true});
    hw_engine_run(world.engine);
    ck_assert_uint_eq(seen.events, 6);
    ck_assert_int_eq(tiles[22].seen.state, HW_CONTENT_READY); /* the last frame still waited */
    tiles_destroy();
}
END_TEST

static void expect_updated(const hw_image *image, void *user) {
    (void)image, (void)user;
    ck_assert_int_eq(seen.updates, 1);
    seen.events++;
}

START_TEST(a_read_back_asked_before_a_run_skips_the_loading_screen) {
    create_with_starting_content(_i);
    hw_read_back(world.engine, &(hw_read_back_desc){.done = expect_updated});
    rig_frame(world.engine);
    ck_assert_int_eq(seen.events, 1);
    tiles_destroy();
}
END_TEST

static int waiting_frames;

/* A loading screen in place of the scene. The load ends only after it has been shown thrice. */
static void want_unless_holding(hw_frame *frame, void *user) {
    if (!hw_frame_time(frame)->holding) {
        want_starting_content(frame, user);
    } else if (++waiting_frames == 3) {
        gate_open(&tiles[7].may_finish);
    }
}

START_TEST(a_deterministic_frames_wants_stand_while_a_loading_screen_replaces_them) {
    hw_content content = {0};
    const hw_content_type_desc type = tiles_type();
    world.engine =
        rig_create(_i, (hw_engine_desc){.draw = want_unless_holding,
                                        .user = &content,
                                        .time = {.deterministic = true, .skip_start_hold = true}});
    starting_type = hw_content_type_add(world.engine, &type);
    tiles[7].blocks = true;
    rig_frame(world.engine);
    ck_assert_int_eq(content.state, HW_CONTENT_READY);
    ck_assert(tiles[7].loads == 1 && hw_engine_stats(world.engine).content.cancelled == 0);
    tiles_destroy();
}
END_TEST

START_TEST(a_host_that_steps_a_deterministic_engine_acts_between_the_same_frames) {
    tiles_create(_i, (hw_engine_desc){.update = count_update, .time.deterministic = true});
    for (int steps = 1; steps <= 5; steps++) {
        hw_engine_step(world.engine);
        hw_engine_sync(world.engine);
        ck_assert_int_eq(seen.updates, steps);
    }
    tiles_destroy();
}
END_TEST

SUITE(TEST_EACH(a_read_back_asked_before_a_run_skips_the_loading_screen, BOTH_MODES),
      TEST_EACH(a_deterministic_frames_wants_stand_while_a_loading_screen_replaces_them,
                BOTH_MODES),
      TEST_EACH(a_host_that_steps_a_deterministic_engine_acts_between_the_same_frames, BOTH_MODES),
      TEST_EACH(a_hold_keeps_time_still_shows_progress_and_saves_input_for_update, BOTH_MODES),
      TEST_EACH(the_simulation_starts_only_when_the_starting_content_is_there, BOTH_MODES),
      TEST(a_deterministic_run_is_the_same_in_every_mode_and_with_any_number_of_loaders),
      TEST_EACH(a_deterministic_read_back_arrives_two_frames_later_or_when_the_run_ends,
                BOTH_MODES))
