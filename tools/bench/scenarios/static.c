/* What a world that does not change costs a frame: as batches, and queued object by object. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OBJECTS = 1000000, SIDE = 32, CELLS = SIDE * SIDE, CELL_M = 100, MESHES = 4, MATERIALS = 2 };

#define MOST_MS 0.5

typedef struct object {
    double position[3];
    uint32_t mesh, material;
} object;

typedef struct world {
    object *objects; /* cell after cell */
    uint32_t count;
    hw_mesh meshes[MESHES];
    hw_material materials[MATERIALS];
    hw_batch batches[CELLS]; /* all zero where the objects are queued one by one */
    hw_frame_stats last;
} world;

static uint32_t first_of_cell(const world *self, uint32_t cell) {
    return (uint32_t)((uint64_t)self->count * cell / CELLS);
}

static void place_objects(world *self) {
    uint64_t seed = 0;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        const uint32_t column = cell % SIDE, row = cell / SIDE;
        for (uint32_t i = first_of_cell(self, cell); i < first_of_cell(self, cell + 1); i++) {
            object *each = &self->objects[i];
            each->position[0] = CELL_M * (column + random_unit(seed++) - SIDE / 2.0);
            each->position[2] = CELL_M * (row + random_unit(seed++) - SIDE / 2.0);
            each->mesh = (uint32_t)(MESHES * random_unit(seed++));
            each->material = (uint32_t)(MATERIALS * random_unit(seed++));
        }
    }
}

static void describe(const world *self, const object *each, hw_draw_desc *draw) {
    draw->mesh = self->meshes[each->mesh];
    draw->material = self->materials[each->material];
    memcpy(draw->position, each->position, sizeof draw->position);
}

static void make_batches(hw_engine *engine, world *self) {
    hw_draw_desc *draws = allocate(self->count / CELLS + 1, sizeof *draws);
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        hw_batch_part part = {.draws = draws};
        for (uint32_t i = first_of_cell(self, cell); i < first_of_cell(self, cell + 1); i++) {
            describe(self, &self->objects[i], &draws[part.draw_count++]);
        }
        self->batches[cell] =
            hw_batch_create(engine, &(hw_batch_desc){.parts = &part, .part_count = 1});
    }
    free(draws);
}

static void draw_world(hw_frame *frame, void *user) {
    const world *self = user;
    const double angle_rad = 0.01 * (double)hw_frame_time(frame)->frame;
    const double eye[3] = {3000 * sin(angle_rad), 4000, 3000 * cos(angle_rad)};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = hw_camera_look_at(eye, (const double[3]){0})});
    if (self->batches[0].id) {
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            hw_draw_batch(frame, &(hw_draw_batch_desc){.batch = self->batches[cell]});
        }
        return;
    }
    hw_draw_desc draw = {0};
    for (const object *each = self->objects; each < self->objects + self->count; each++) {
        describe(self, each, &draw);
        hw_draw(frame, &draw);
    }
}

static void check_frame(const hw_frame_stats *stats, void *user) {
    world *self = user;
    if (stats->primitives != self->count) {
        die("static: %u objects were drawn, not %u", stats->primitives, self->count);
    }
    self->last = *stats;
}

static void measure(trial *run, bool batched, uint32_t frames) {
    world self = {.count = run->settings->brief ? OBJECTS / 20 : OBJECTS};
    self.objects = allocate(self.count, sizeof *self.objects);
    place_objects(&self);
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .draw = draw_world,
        .user = &self,
        .backend = HW_BACKEND_NULL,
        .threading = HW_THREADING_INLINE, /* so that no waiting is counted as work */
        .pacing.mode = HW_PACING_UNLIMITED,
        .profile = {.on_frame = check_frame, .user = &self},
    });
    const hw_vertex triangle[3] = {{.position = {1}}, {.position = {0, 1}}, {.position = {0}}};
    for (int i = 0; i < MESHES; i++) {
        self.meshes[i] =
            hw_mesh_create(engine, &(hw_mesh_desc){.vertices = triangle, .vertex_count = 3});
    }
    for (int i = 0; i < MATERIALS; i++) {
        self.materials[i] = hw_material_create(engine, &(hw_material_desc){0});
    }
    if (batched) {
        make_batches(engine, &self);
    }
    hw_engine_run_frames(engine, WARM_UP_FRAMES);
    frames = repeats(run, frames);
    const hw_ns start_ns = process_cpu_ns();
    hw_engine_run_frames(engine, frames);
    run->cost = milliseconds(process_cpu_ns() - start_ns) / frames;
    hw_engine_destroy(engine);
    free(self.objects);
    const uint64_t sent_bytes = self.last.instance_bytes + self.last.upload_bytes;
    if (batched && sent_bytes > 80 * CELLS * MATERIALS) {
        die("static: a frame of batches sent the GPU bytes for each object");
    }
}

static void as_batches(trial *run) {
    measure(run, true, 1000);
}

static void one_by_one(trial *run) {
    measure(run, false, 8);
}

static bool is_cheap(const result *found) {
    return found->standings[OURS].median < MOST_MS;
}

const scenario static_scenario = {
    .name = "static",
    .work = "1,000,000 objects of 4 meshes and 2 materials in 1,024 batches, all in view of a "
            "moving camera. Nothing is drawn.",
    .measure = "CPU time a frame",
    .unit = "ms",
    .rounds = 3,
    .entrants = {{"ours", "Headway, batches", .run = as_batches},
                 {"baseline", "Headway, hw_draw", .run = one_by_one}},
    .target_ratio = 100,
    .condition = "under 0.5 ms a frame, and no bytes sent for each object",
    .holds = is_cheap,
};
