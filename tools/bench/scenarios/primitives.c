/* What it costs to queue, sort, batch and hand over a primitive. */
#include "tools/bench/loops.h"

#include <stdlib.h>
#include <string.h>

enum { OBJECTS = 60000, MESHES = 64, MATERIALS = 16, FRAMES = 60 };

typedef struct object {
    double position[3];
    float color[4];
    uint32_t mesh, material;
} object;

typedef struct scene {
    object *objects;
    uint32_t count;
    const float *transform; /* of every object, or NULL */
    uint32_t batches;       /* pairs of a material and a mesh that occur */
    hw_mesh meshes[MESHES];
    hw_material materials[MATERIALS];
    uint32_t drawn_primitives, drawn_batches; /* in the last frame */
} scene;

static const hw_camera camera = {.position = {0, 20, 600}};

static scene make_scene(uint32_t count) {
    scene made = {.objects = allocate(count, sizeof(object)), .count = count};
    bool occurs[MATERIALS][MESHES] = {{false}};
    uint64_t seed = 0;
    for (object *each = made.objects; each < made.objects + count; each++) {
        for (int axis = 0; axis < 3; axis++) {
            each->position[axis] = 1000 * random_unit(seed++) - 500;
            each->color[axis] = (float)random_unit(seed++);
        }
        each->color[3] = 1;
        each->mesh = (uint32_t)(MESHES * random_unit(seed++));
        each->material = (uint32_t)(MATERIALS * random_unit(seed++));
        made.batches += !occurs[each->material][each->mesh];
        occurs[each->material][each->mesh] = true;
    }
    return made;
}

static void check_and_free(scene *drawn) {
    if (drawn->drawn_primitives != drawn->count || drawn->drawn_batches != drawn->batches) {
        die("primitives: %u were drawn in %u calls, not %u in %u", drawn->drawn_primitives,
            drawn->drawn_batches, drawn->count, drawn->batches);
    }
    free(drawn->objects);
}

/* ---- Headway ---- */

static void draw_scene(hw_frame *frame, void *user) {
    const scene *world = user;
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera});
    hw_draw_desc draw = {.transform = world->transform};
    for (const object *each = world->objects; each < world->objects + world->count; each++) {
        draw.mesh = world->meshes[each->mesh];
        draw.material = world->materials[each->material];
        draw.color = each->color;
        memcpy(draw.position, each->position, sizeof draw.position);
        hw_draw(frame, &draw);
    }
}

static void note_drawn(const hw_frame_stats *stats, void *user) {
    scene *world = user;
    world->drawn_primitives = stats->primitives;
    world->drawn_batches = stats->draw_calls;
}

static void draw_with_headway(trial *run, uint32_t count, const float *transform) {
    scene world = make_scene(count);
    world.transform = transform;
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .draw = draw_scene,
        .user = &world,
        .backend = HW_BACKEND_NULL,
        .pacing.mode = HW_PACING_UNLIMITED,
        .profile = {.on_frame = note_drawn, .user = &world},
    });
    const hw_vertex triangle[3] = {{.position = {1}}, {.position = {0, 1}}, {.position = {0}}};
    for (int i = 0; i < MESHES; i++) {
        world.meshes[i] =
            hw_mesh_create(engine, &(hw_mesh_desc){.vertices = triangle, .vertex_count = 3});
    }
    for (int i = 0; i < MATERIALS; i++) {
        world.materials[i] = hw_material_create(engine, &(hw_material_desc){0});
    }
    run->cost = time_frames_ns(engine, repeats(run, FRAMES * OBJECTS / count)) / count;
    hw_engine_destroy(engine);
    check_and_free(&world);
}

static void ours(trial *run) {
    draw_with_headway(run, OBJECTS, NULL);
}

static void ours_transformed(trial *run) {
    float turned[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = 1}, turned);
    draw_with_headway(run, OBJECTS, turned);
}

static void ours_at_a_tenth(trial *run) {
    draw_with_headway(run, OBJECTS / 10, NULL);
}

/* ---- An array and qsort, making the same instance data in the same order ---- */

typedef struct instance {
    float rows[3][4], color[4], params[4];
} instance;

typedef struct keyed {
    uint64_t key; /* material, mesh, distance */
    uint32_t index;
} keyed;

typedef struct batch {
    uint32_t state, first;
} batch;

typedef struct queue {
    instance *queued, *sorted;
    keyed *keys;
    batch *batches;
} queue;

static int compare_keys(const void *left, const void *right) {
    const keyed *a = left;
    const keyed *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)(a->index - b->index);
}

static void queue_object(const queue *into, uint32_t index, const object *each) {
    const float x = (float)(each->position[0] - camera.position[0]);
    const float y = (float)(each->position[1] - camera.position[1]);
    const float z = (float)(each->position[2] - camera.position[2]);
    instance *queued = &into->queued[index];
    *queued = (instance){.rows = {{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}}};
    memcpy(queued->color, each->color, sizeof queued->color);

    const float distance_squared = x * x + y * y + z * z;
    uint32_t distance_bits;
    memcpy(&distance_bits, &distance_squared, sizeof distance_bits);
    const uint64_t state = each->material << 16 | each->mesh;
    into->keys[index] = (keyed){state << 32 | distance_bits, index};
}

static void sort_frame(const queue *with, scene *world) {
    for (uint32_t i = 0; i < world->count; i++) {
        queue_object(with, i, &world->objects[i]);
    }
    qsort(with->keys, world->count, sizeof(keyed), compare_keys);
    uint32_t batches = 0;
    for (uint32_t i = 0; i < world->count; i++) {
        const uint32_t state = (uint32_t)(with->keys[i].key >> 32);
        if (batches == 0 || with->batches[batches - 1].state != state) {
            with->batches[batches++] = (batch){state, i};
        }
        with->sorted[i] = with->queued[with->keys[i].index];
    }
    world->drawn_primitives = world->count;
    world->drawn_batches = batches;
}

static void with_qsort(trial *run) {
    /* Called through a pointer, so that the compiler cannot drop the results that nothing draws. */
    void (*volatile const frame)(const queue *, scene *) = sort_frame;
    scene world = make_scene(OBJECTS);
    const queue with = {allocate(OBJECTS, sizeof(instance)), allocate(OBJECTS, sizeof(instance)),
                        allocate(OBJECTS, sizeof(keyed)), allocate(OBJECTS, sizeof(batch))};
    const uint32_t frames = repeats(run, FRAMES / 2);
    frame(&with, &world);
    const hw_ns start_ns = now_ns();
    for (uint32_t i = 0; i < frames; i++) {
        frame(&with, &world);
    }
    run->cost = (double)(now_ns() - start_ns) / frames / OBJECTS;
    free(with.queued);
    free(with.sorted);
    free(with.keys);
    free(with.batches);
    check_and_free(&world);
}

const scenario primitives_scenario = {
    .name = "primitives",
    .work = "60,000 draws of 64 meshes and 16 materials in random order: queue, sort, batch and "
            "hand over. Nothing is drawn.",
    .measure = "time a primitive",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "array and qsort", .run = with_qsort},
                 {"transformed", "Headway, with transforms", .run = ours_transformed}},
    .target_ratio = 4,
};

const scenario scale_primitives_scenario = {
    .name = "scale-primitives",
    .work = "The work of primitives, at full size and at a tenth of it.",
    .measure = "time a primitive",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway, 60,000", .run = ours},
                 {"baseline", "Headway, 6,000", .run = ours_at_a_tenth}},
    .target_ratio = SCALING_TARGET_RATIO,
};
