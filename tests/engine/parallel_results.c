/* A parallel-for gives the pixels, state and wants of a plain loop, with any number of workers. */
#include "tests/engine/meeting.h"

#include <stdio.h>
#include <string.h>

enum { SIDE_PX = 96, THINGS = 20000, KEYS = 50, FRAMES = 3, LABEL_EVERY = 2000 };

typedef struct outcome {
    uint8_t pixels[SIDE_PX * SIDE_PX * 4];
    float x[THINGS];
    uint32_t first_to_want[KEYS];
    uint32_t hooked[THINGS / LABEL_EVERY], hooks;
    uint32_t primitives, draw_calls;
} outcome;

typedef struct scene {
    bool plain_loop;
    meeting place;
    hw_content_type type;
    hw_mesh quad;
    hw_material materials[2];
    hw_pass passes[2];
    outcome *result;
} scene;

static void for_each_thing(hw_frame *frame, scene *world,
                           void (*run)(hw_frame *, hw_chunk, void *)) {
    if (world->plain_loop) {
        run(frame, (hw_chunk){.end = THINGS}, world);
    } else {
        hw_parallel_for(frame, &(hw_parallel_desc){.run = run, .user = world, .count = THINGS});
    }
}

static void move_things(hw_frame *frame, hw_chunk chunk, void *user) {
    scene *world = user;
    meet(&world->place, chunk);
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        world->result->x[i] += (float)hw_frame_time(frame)->step_s * (float)(i * 37 % 101) - 0.8f;
    }
}

static void step(hw_frame *frame, void *user) {
    for_each_thing(frame, user, move_things);
}

static hw_result keep_params(hw_load *load, const hw_load_request *request, void *user) {
    (void)load;
    memcpy(&((outcome *)user)->first_to_want[request->key.x], request->params.data,
           sizeof(uint32_t));
    return HW_OK;
}

static void note_hook(const hw_view *view, const void *data, void *user) {
    (void)view;
    outcome *result = user;
    result->hooked[result->hooks++ % COUNT_OF(result->hooked)] = *(const uint32_t *)data;
}

static void draw_label(hw_frame *frame, const scene *world, uint32_t thing, const float color[4]) {
    const hw_draw_desc mark = {
        .mesh = world->quad, .material = world->materials[1], .color = color};
    const double positions[2][3] = {{0, 0, -20}, {thing / 5000.0, 1, -20}};
    hw_draw_many(frame, &(hw_draw_many_desc){mark, 2, .positions = {positions, 0}});
    char text[16];
    snprintf(text, sizeof text, "%u", thing);
    hw_draw_panel(frame, &(hw_panel_desc){(float)thing / 1000, 0, 9, 9, color});
    hw_draw_text(frame, &(hw_text_desc){text, (float)thing / 1000, .color = color});
    hw_draw_hook(frame, &(hw_hook_desc){note_hook, .data = HW_BYTES(thing), .user = world->result});
}

/* Things overlap at only three depths, so the picture shows the order in which they were queued. */
static void draw_things(hw_frame *frame, hw_chunk chunk, void *user) {
    scene *world = user;
    meet(&world->place, chunk);
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        const hw_want_desc want = {HW_KEY(i / 331 % KEYS), .params = HW_BYTES(i)};
        if (hw_want_with(frame, world->type, &want).state != HW_CONTENT_READY) {
            continue;
        }
        const float color[4] = {(float)i / THINGS, (float)(i % 7) / 7, (float)(i % 11) / 11, 0.5f};
        hw_pass_select(frame, world->passes[i / 3 % 2]);
        hw_draw(frame, &(hw_draw_desc){.mesh = world->quad,
                                       .material = world->materials[i % 16 == 0],
                                       .position = {4 * world->result->x[i], (i % 53) * 0.4 - 10,
                                                    -20.0 - i % 3},
                                       .color = color});
        if (i % LABEL_EVERY == 0) {
            draw_label(frame, world, i, color);
        }
    }
}

static void draw(hw_frame *frame, void *user) {
    scene *world = user;
    for (int32_t i = 0; i < 2; i++) {
        const hw_rect half = {0, i * SIDE_PX / 2, SIDE_PX, SIDE_PX / 2};
        world->passes[i] = hw_pass_begin(frame, &(hw_pass_desc){.viewport = half});
    }
    for_each_thing(frame, world, draw_things);
}

static void keep_pixels(const hw_image *image, void *user) {
    memcpy(((outcome *)user)->pixels, image->rgba, SIDE_PX * SIDE_PX * 4);
}

static void keep_counts(const hw_frame_stats *stats, void *user) {
    ((outcome *)user)->primitives = stats->primitives;
    ((outcome *)user)->draw_calls = stats->draw_calls;
}

static void play(outcome *result, uint32_t workers, bool plain_loop) {
    scene world = {.plain_loop = plain_loop, .result = result};
    hw_engine *engine =
        hw_engine_create(&(hw_engine_desc){.step = step,
                                           .draw = draw,
                                           .user = &world,
                                           .backend = HW_BACKEND_HEADLESS,
                                           .window = {.width = SIDE_PX, .height = SIDE_PX},
                                           .time.deterministic = true,
                                           .profile = {.on_frame = keep_counts, .user = result},
                                           .logger = test_logger(),
                                           .workers = workers},
                         NULL);
    ck_assert_ptr_nonnull(engine);
    world.place = meeting_of(engine);
    world.type =
        hw_content_type_add(engine, &(hw_content_type_desc){.load = keep_params, .user = result});
    world.quad = hw_engine_builtins(engine)->quad;
    world.materials[0] = hw_material_create(engine, &(hw_material_desc){0});
    world.materials[1] = hw_material_create(
        engine, &(hw_material_desc){.layer = HW_LAYER_BLENDED, .blend = HW_BLEND_ALPHA});
    hw_engine_run_frames(engine, FRAMES - 1);
    hw_read_back(engine, &(hw_read_back_desc){.done = keep_pixels, .user = result});
    result->hooks = 0;
    hw_engine_run_frames(engine, 1);
    hw_engine_destroy(engine);
    expect_no_message();
}

START_TEST(any_number_of_workers_gives_the_result_of_a_plain_loop) {
    static outcome plain, shared;
    play(&plain, HW_NO_WORKERS, true);
    play(&shared, worker_counts[_i], false);
    uint32_t edges = 0;
    for (size_t i = 4; i < sizeof plain.pixels; i += 4) {
        edges += memcmp(&plain.pixels[i], &plain.pixels[i - 4], 4) != 0;
    }
    ck_assert(edges > 500 && plain.primitives > THINGS && plain.first_to_want[3] == 3 * 331);
    ck_assert(shared.primitives == plain.primitives && shared.draw_calls == plain.draw_calls);
    ck_assert_mem_eq(shared.x, plain.x, sizeof plain.x);
    ck_assert_mem_eq(shared.first_to_want, plain.first_to_want, sizeof plain.first_to_want);
    ck_assert_mem_eq(shared.hooked, plain.hooked, sizeof plain.hooked);
    ck_assert_mem_eq(shared.pixels, plain.pixels, sizeof plain.pixels);
}
END_TEST

SUITE(TEST_EACH(any_number_of_workers_gives_the_result_of_a_plain_loop, COUNT_OF(worker_counts)))
