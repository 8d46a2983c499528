/* What it costs to queue, sort, batch and hand over a primitive. */
#include "tools/bench/loops.h"

#include <math.h>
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

static int compare_kinds(const void *left, const void *right) {
    const object *a = left;
    const object *b = right;
    return (int)(a->material * MESHES + a->mesh) - (int)(b->material * MESHES + b->mesh);
}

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

static void draw_scene_by_arrays(hw_frame *frame, void *user) {
    const scene *world = user;
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera});
    for (const object *first = world->objects, *end = first; first < world->objects + world->count;
         first = end) {
        while (end < world->objects + world->count && compare_kinds(first, end) == 0) {
            end++;
        }
        hw_draw_many(frame, &(hw_draw_many_desc){.draw.mesh = world->meshes[first->mesh],
                                                 .draw.material = world->materials[first->material],
                                                 .count = (uint32_t)(end - first),
                                                 .positions = {first->position, sizeof *first},
                                                 .colors = {first->color, sizeof *first}});
    }
}

static void note_drawn(const hw_frame_stats *stats, void *user) {
    scene *world = user;
    world->drawn_primitives = stats->primitives;
    world->drawn_batches = stats->draw_calls;
}

static void draw_with_headway(trial *run, uint32_t count, const float *transform,
                              void (*draw)(hw_frame *frame, void *user)) {
    scene world = make_scene(count);
    if (draw == draw_scene_by_arrays) {
        qsort(world.objects, count, sizeof(object), compare_kinds);
    }
    world.transform = transform;
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .draw = draw,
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
    draw_with_headway(run, OBJECTS, NULL, draw_scene);
}

static void ours_transformed(trial *run) {
    float turned[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = 1}, turned);
    draw_with_headway(run, OBJECTS, turned, draw_scene);
}

/* Shown for scale only: its objects come already grouped. */
static void ours_by_arrays(trial *run) {
    draw_with_headway(run, OBJECTS, NULL, draw_scene_by_arrays);
}

static void ours_at_a_tenth(trial *run) {
    draw_with_headway(run, OBJECTS / 10, NULL, draw_scene);
}

/* ---- The rivals, which make the same instance data in the same order ---- */

typedef struct instance {
    float rows[3][4], color[4], params[4];
} instance;

typedef struct batch {
    uint32_t state, first;
} batch;

/* Writes the position relative to the camera's, and returns bits that rise with the distance. */
static uint32_t place_object(const object *each, float position[3]) {
    float distance_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)(each->position[axis] - camera.position[axis]);
        distance_squared += position[axis] * position[axis];
    }
    uint32_t bits;
    memcpy(&bits, &distance_squared, sizeof bits);
    return bits;
}

static void write_instance(instance *into, const float at[3], const float color[4]) {
    *into = (instance){.rows = {{1, 0, 0, at[0]}, {0, 1, 0, at[1]}, {0, 0, 1, at[2]}},
                       .color = {color[0], color[1], color[2], color[3]}};
}

/* Near to far within each batch means that the distance falls only where a new batch begins. */
static void check_order(const instance *sorted, uint32_t batches) {
    uint32_t falls = 0;
    float last = 0;
    for (const instance *each = sorted; each < sorted + OBJECTS; each++) {
        const float distance = hypotf(hypotf(each->rows[0][3], each->rows[1][3]), each->rows[2][3]);
        falls += distance < 0.999f * last;
        last = distance;
    }
    if (falls >= batches) {
        die("primitives: a rival's instances are not in order");
    }
}

/* `frame` fills `sorted`, and returns the number of batches. It is volatile, so that the compiler
 * cannot drop the results that nothing draws. */
static void time_rival(trial *run, uint32_t frames,
                       uint32_t (*volatile frame)(void *memory, const object *objects),
                       void *memory, const instance *sorted) {
    scene world = make_scene(OBJECTS);
    frames = repeats(run, frames);
    world.drawn_primitives = OBJECTS;
    world.drawn_batches = frame(memory, world.objects);
    const hw_ns start_ns = now_ns();
    for (uint32_t i = 0; i < frames; i++) {
        frame(memory, world.objects);
    }
    run->cost = (double)(now_ns() - start_ns) / frames / OBJECTS;
    check_order(sorted, world.batches);
    check_and_free(&world);
}

/* ---- An array and qsort ---- */

typedef struct keyed {
    uint64_t key; /* material, mesh, distance */
    uint32_t index;
} keyed;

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

static uint32_t qsort_frame(void *memory, const object *objects) {
    const queue *with = memory;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        float position[3];
        const uint32_t distance = place_object(&objects[i], position);
        write_instance(&with->queued[i], position, objects[i].color);
        const uint64_t state = objects[i].material << 16 | objects[i].mesh;
        with->keys[i] = (keyed){state << 32 | distance, i};
    }
    qsort(with->keys, OBJECTS, sizeof(keyed), compare_keys);
    uint32_t batches = 0;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const uint32_t state = (uint32_t)(with->keys[i].key >> 32);
        if (batches == 0 || with->batches[batches - 1].state != state) {
            with->batches[batches++] = (batch){state, i};
        }
        with->sorted[i] = with->queued[with->keys[i].index];
    }
    return batches;
}

static void with_qsort(trial *run) {
    queue with = {allocate(OBJECTS, sizeof(instance)), allocate(OBJECTS, sizeof(instance)),
                  allocate(OBJECTS, sizeof(keyed)), allocate(OBJECTS, sizeof(batch))};
    time_rival(run, FRAMES / 2, qsort_frame, &with, with.sorted);
    free(with.queued);
    free(with.sorted);
    free(with.keys);
    free(with.batches);
}

/* ---- A radix sort that checks nothing, and knows that the state fits in ten bits ---- */

enum { DISTANCE_BITS = 22, DIGITS = 3, DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

typedef struct radix_item {
    uint32_t key, index;
} radix_item;

typedef struct radix_queue {
    struct {
        float position[4], color[4];
    } queued[OBJECTS];
    radix_item items[2][OBJECTS];
    instance sorted[OBJECTS];
    batch batches[MATERIALS * MESHES];
} radix_queue;

static uint32_t digit_of(uint32_t key, uint32_t digit) {
    return key >> digit * DIGIT_BITS & (DIGIT_VALUES - 1);
}

/* Returns the sorted items. `places` comes with the count of each value of each digit. */
static const radix_item *radix_sort(radix_queue *with, uint32_t places[DIGITS][DIGIT_VALUES]) {
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        uint32_t *place = places[digit];
        for (uint32_t value = 0, next = 0; value < DIGIT_VALUES; value++) {
            next += place[value];
            place[value] = next - place[value];
        }
        const radix_item *from = with->items[digit % 2];
        radix_item *to = with->items[1 - digit % 2];
        for (uint32_t i = 0; i < OBJECTS; i++) {
            to[place[digit_of(from[i].key, digit)]++] = from[i];
        }
    }
    return with->items[DIGITS % 2];
}

static uint32_t radix_frame(void *memory, const object *objects) {
    radix_queue *with = memory;
    uint32_t counts[DIGITS][DIGIT_VALUES] = {{0}};
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const uint32_t distance = place_object(&objects[i], with->queued[i].position);
        memcpy(with->queued[i].color, objects[i].color, sizeof objects[i].color);
        const uint32_t state = objects[i].material * MESHES + objects[i].mesh;
        const uint32_t key = state << DISTANCE_BITS | distance >> (31 - DISTANCE_BITS);
        with->items[0][i] = (radix_item){key, i};
        for (uint32_t digit = 0; digit < DIGITS; digit++) {
            counts[digit][digit_of(key, digit)]++;
        }
    }
    const radix_item *items = radix_sort(with, counts);
    uint32_t batches = 0;
    for (uint32_t i = 0, last = UINT32_MAX; i < OBJECTS; i++) {
        if (items[i].key >> DISTANCE_BITS != last) {
            last = items[i].key >> DISTANCE_BITS;
            with->batches[batches++] = (batch){last, i};
        }
        const uint32_t index = items[i].index;
        write_instance(&with->sorted[i], with->queued[index].position, with->queued[index].color);
    }
    return batches;
}

static void with_radix_sort(trial *run) {
    radix_queue *with = allocate(1, sizeof *with);
    time_rival(run, FRAMES, radix_frame, with, with->sorted);
    free(with);
}

const scenario primitives_scenario = {
    .name = "primitives",
    .work = "60,000 draws of 64 meshes and 16 materials in random order: queue, sort, batch and "
            "hand over. Nothing is drawn.",
    .measure = "time a primitive",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "array and qsort", with_qsort, .side = SIDE_RIVAL},
                 {"transformed", "Headway, with transforms", .run = ours_transformed},
                 {"radix", "a bare radix sort", with_radix_sort, .side = SIDE_RIVAL},
                 {"arrays", "Headway, an array a kind", .run = ours_by_arrays}},
    .target_ratio = 4,
    .strongest_target = 0.9,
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
