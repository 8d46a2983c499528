/* What workers gain on a million objects that all move in every frame. */
#include "tools/bench/loops.h"

#include <stdlib.h>

enum { OBJECTS = 1000000, MESHES = 16, MATERIALS = 4, FRAMES = 10, BRIEF_OBJECTS = 20000 };

static const double half_side_m = 500;

typedef struct object {
    double position[3];
    float velocity_mps[3];
    uint16_t mesh, material;
    float color[4];
} object;

typedef struct crowd {
    object *objects;
    uint32_t count;
    bool plain_loop;
    hw_mesh meshes[MESHES];
    hw_material materials[MATERIALS];
    uint32_t seen[HW_MAX_CHUNKS]; /* in the last frame */
    uint32_t drawn;
} crowd;

static object *make_objects(uint32_t count) {
    object *objects = allocate(count, sizeof *objects);
    uint64_t seed = 0;
    for (object *each = objects; each < objects + count; each++) {
        for (int axis = 0; axis < 3; axis++) {
            each->position[axis] = half_side_m * (2 * random_unit(seed++) - 1);
            each->velocity_mps[axis] = (float)(20 * random_unit(seed++) - 10);
            each->color[axis] = (float)random_unit(seed++);
        }
        each->color[3] = 1;
        each->mesh = (uint16_t)(MESHES * random_unit(seed++));
        each->material = (uint16_t)(MATERIALS * random_unit(seed++));
    }
    return objects;
}

static void move_and_draw(hw_frame *frame, hw_chunk chunk, void *user) {
    crowd *world = user;
    const hw_view *view = hw_frame_view(frame);
    hw_draw_desc draw = {0};
    uint32_t seen = 0;
    for (object *each = &world->objects[chunk.first]; each < &world->objects[chunk.end]; each++) {
        for (int axis = 0; axis < 3; axis++) {
            draw.position[axis] = each->position[axis] += each->velocity_mps[axis] / 60;
        }
        if (hw_view_sees_sphere(view, each->position, 1)) {
            draw.mesh = world->meshes[each->mesh];
            draw.material = world->materials[each->material];
            draw.color = each->color;
            hw_draw(frame, &draw);
            seen++;
        }
    }
    world->seen[chunk.index] = seen;
}

static void draw_crowd(hw_frame *frame, void *user) {
    crowd *world = user;
    hw_pass_begin(frame, &(hw_pass_desc){.camera.position = {0, 0, 1.5 * half_side_m}});
    if (world->plain_loop) {
        move_and_draw(frame, (hw_chunk){.end = world->count}, world);
    } else {
        hw_parallel_for(
            frame, &(hw_parallel_desc){.run = move_and_draw, .user = world, .count = world->count});
    }
}

static void note_drawn(const hw_frame_stats *stats, void *user) {
    ((crowd *)user)->drawn = stats->primitives;
}

static void check_drawn(const crowd *world) {
    uint32_t seen = 0;
    for (size_t i = 0; i < HW_MAX_CHUNKS; i++) {
        seen += world->seen[i];
    }
    if (seen != world->drawn || seen < world->count / 2 || seen == world->count) {
        die("parallel: %u of %u objects were in view, and %u drawn", seen, world->count,
            world->drawn);
    }
}

static void run_crowd(trial *run, uint32_t workers, bool plain_loop) {
    crowd world = {.count = run->settings->brief ? BRIEF_OBJECTS : OBJECTS,
                   .plain_loop = plain_loop};
    world.objects = make_objects(world.count);
    /* The null back end leaves a render thread nothing to do, so its core is the workers'. */
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .draw = draw_crowd,
        .user = &world,
        .backend = HW_BACKEND_NULL,
        .threading = HW_THREADING_INLINE,
        .pacing.mode = HW_PACING_UNLIMITED,
        .profile = {.on_frame = note_drawn, .user = &world},
        .workers = workers,
    });
    const hw_vertex triangle[3] = {{.position = {1}}, {.position = {0, 1}}, {.position = {0}}};
    for (int i = 0; i < MESHES; i++) {
        world.meshes[i] =
            hw_mesh_create(engine, &(hw_mesh_desc){.vertices = triangle, .vertex_count = 3});
    }
    for (int i = 0; i < MATERIALS; i++) {
        world.materials[i] = hw_material_create(engine, &(hw_material_desc){0});
    }
    run->cost = time_frames_ns(engine, repeats(run, FRAMES)) / 1e6;
    hw_engine_destroy(engine);
    check_drawn(&world);
    free(world.objects);
}

static void with_workers(trial *run) {
    run_crowd(run, run->workers, false);
}

static void with_no_workers(trial *run) {
    run_crowd(run, HW_NO_WORKERS, false);
}

static void with_a_plain_loop(trial *run) {
    run_crowd(run, HW_NO_WORKERS, true);
}

/* clang-format off */
#define WITH(n) {"workers_" #n, "Headway, " #n " workers", with_workers, .once = true, .workers = (n)}
#define WITH_TEN(n) WITH(n##0), WITH(n##1), WITH(n##2), WITH(n##3), WITH(n##4), \
                    WITH(n##5), WITH(n##6), WITH(n##7), WITH(n##8), WITH(n##9)
/* clang-format on */

const scenario parallel_scenario = {
    .name = "parallel",
    .work = "1,000,000 objects of 16 meshes and 4 materials: move each, cull it, queue the three "
            "quarters in view, and sort them. Nothing is drawn.",
    .measure = "time a frame",
    .unit = "ms",
    .rounds = 5,
    .entrants = {{"ours", "Headway, 1 worker", with_workers, .workers = 1},
                 {"baseline", "Headway, a plain loop", with_a_plain_loop, .side = SIDE_RIVAL},
                 {"workers_0", "Headway, no workers", with_no_workers, .side = SIDE_RIVAL},
                 /* clang-format off */
                 WITH(2), WITH(3), WITH(4), WITH(5), WITH(6), WITH(7), WITH(8), WITH(9),
                 WITH_TEN(1), WITH_TEN(2), WITH_TEN(3), WITH_TEN(4), WITH_TEN(5),
                 WITH(60), WITH(61), WITH(62), WITH(63)},
    /* clang-format on */
    .target_ratio = 1.6,
    .strongest_target = 1.6,
};
