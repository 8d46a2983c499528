/* Batches on the null back end: what is queued, what is refused, and who owns them. */
#include "tests/support/rig.h"

#include <math.h>

static hw_engine *engine;
static const hw_builtins *ready;
static hw_draw_batch_desc shown;
static hw_frame_stats last;
static hw_content_type cells;

static void draw_shown(hw_frame *frame, void *user) {
    (void)user;
    if (cells.id) {
        const hw_content cell = hw_want(frame, cells, HW_KEY(0), 0);
        shown.batch = cell.data ? *(const hw_batch *)cell.data : (hw_batch){0};
    }
    if (shown.batch.id) {
        hw_draw_batch(frame, &shown);
    }
}

static void keep_stats(const hw_frame_stats *stats, void *user) {
    (void)user;
    last = *stats;
}

static void start(int mode) {
    shown = (hw_draw_batch_desc){0};
    cells = (hw_content_type){0};
    engine = rig_create(mode, (hw_engine_desc){.draw = draw_shown, .profile.on_frame = keep_stats});
    ready = hw_engine_builtins(engine);
}

static hw_batch batch_of(const hw_draw_desc *draws, uint32_t count) {
    return hw_batch_create(engine,
                           &(hw_batch_desc){.parts = &(hw_batch_part){.draws = draws, count}, 1});
}

/* The default camera is at the origin, and looks down -z. */
static uint32_t primitives_at(double x, double z) {
    shown.position[0] = x;
    shown.position[2] = z;
    rig_frame(engine);
    return last.primitives;
}

enum { MANY = 10000 };

static const hw_draw_desc *cubes_and_spheres(void) {
    static hw_draw_desc draws[MANY];
    for (int i = 0; i < MANY; i++) {
        draws[i] = (hw_draw_desc){.mesh = i % 2 ? ready->cube : ready->sphere,
                                  i % 3 ? ready->lit : ready->unlit,
                                  {i % 10, 0, -20}};
    }
    return draws;
}

START_TEST(drawing_a_batch_costs_the_same_whatever_its_size) {
    start(_i);
    shown.batch = batch_of(cubes_and_spheres(), 6);
    ck_assert_uint_eq(primitives_at(0, 0), 6);
    const hw_frame_stats few = last;
    shown.batch = batch_of(cubes_and_spheres(), MANY);
    ck_assert_uint_eq(primitives_at(0, 0), MANY);
    ck_assert(few.draw_calls == 4 && last.draw_calls == 4);
    ck_assert_uint_eq(last.instance_bytes, few.instance_bytes);
    ck_assert_uint_eq(last.drawers[0].primitives, MANY);
    rig_destroy(engine);
}
END_TEST

/* A sliver that reaches `length_m` along x. */
static hw_mesh_desc sliver(float length_m) {
    static hw_vertex corners[3];
    corners[1].position[0] = length_m;
    return (hw_mesh_desc){.vertices = corners, 3};
}

START_TEST(it_is_culled_by_bounds_that_follow_its_meshes_and_its_transform) {
    start(RIG_INLINE);
    hw_mesh_desc shape = sliver(100);
    const hw_mesh mesh = hw_mesh_create(engine, &shape);
    shown.batch = batch_of(&(hw_draw_desc){.mesh = mesh, .position = {0, 0, -1}}, 1);
    ck_assert(primitives_at(-99, 0) == 1 && primitives_at(-103, 0) == 0);
    ck_assert(primitives_at(3, 0) == 0 && primitives_at(0, 2) == 0);

    shape = sliver(200);
    hw_mesh_update(engine, mesh, &shape);
    ck_assert(primitives_at(-199, 0) == 1 && primitives_at(-203, 0) == 0);

    const float mirrored[16] = {-2, [5] = 1, [10] = 1, [15] = 1};
    shown.transform = mirrored;
    ck_assert(primitives_at(399, 0) == 1 && primitives_at(403, 0) == 0);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(given_bounds_count_and_unknown_ones_cull_nothing) {
    start(RIG_INLINE);
    const hw_batch_part copies = {
        .draws = &(hw_draw_desc){.mesh = ready->cube, .instances = ready->quad}, 1};
    shown.batch = hw_batch_create(engine, &(hw_batch_desc){.parts = &copies, 1});
    ck_assert_uint_eq(primitives_at(0, 100), 1);
    shown.batch =
        hw_batch_create(engine, &(hw_batch_desc){.parts = &copies, 1, .low = {0, 0, -50}});
    ck_assert(primitives_at(0, 49) == 1 && primitives_at(0, 51) == 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(parts_are_chosen_by_one_distance_and_by_their_tags) {
    start(RIG_INLINE);
    const hw_draw_desc cubes[4] = {
        {.mesh = ready->cube}, {.mesh = ready->cube}, {.mesh = ready->cube}, {.mesh = ready->cube}};
    const hw_batch_part parts[] = {
        {cubes, 1, .far_m = 10}, {cubes, 2, 10, 100, .tags = 4}, {cubes, 4, .near_m = 50}};
    shown.batch = hw_batch_create(engine, &(hw_batch_desc){.parts = parts, COUNT_OF(parts)});
    ck_assert(primitives_at(0, 0) == 1 && primitives_at(0, -10.4) == 1);
    ck_assert(primitives_at(0, -10.5) == 2 && primitives_at(0, -60) == 6);
    ck_assert_uint_eq(primitives_at(0, -5000), 4);
    shown.skip_tags = 6;
    ck_assert_uint_eq(primitives_at(0, -60), 4);
    shown.distance_scale = 0.1f;
    ck_assert_uint_eq(primitives_at(0, -60), 1);
    shown.eye = (const double[3]){2000, 0, 0};
    ck_assert_uint_eq(primitives_at(0, -60), 4);
    rig_destroy(engine);
}
END_TEST

START_TEST(what_is_stale_inside_is_reported_once_and_the_rest_is_drawn) {
    start(RIG_THREADED);
    const hw_mesh_desc triangle = rig_triangle();
    const hw_mesh mesh = hw_mesh_create(engine, &triangle);
    const hw_texture texture =
        hw_texture_create(engine, &(hw_texture_desc){.width = 1, .height = 1});
    const hw_material material = hw_material_create(engine, &(hw_material_desc){0});
    const hw_material textured =
        hw_material_create(engine, &(hw_material_desc){.textures = {texture}});
    const struct {
        hw_draw_desc draw;
        const char *message;
    } cases[] = {
        {{.mesh = mesh}, "mesh of a primitive is stale"},
        {{.mesh = ready->cube, material}, "material"},
        {{.mesh = ready->cube, .textures = {texture}}, "texture"},
        {{.mesh = ready->cube, textured}, "texture"},
        {{.mesh = ready->cube, .instances = mesh}, "instances"},
        {{.mesh = ready->cube, .first_index = 35, .index_count = 2}, "beyond its mesh"},
        {{.mesh = ready->cube, ready->overlay}, "screen_space"},
    };
    const hw_draw_desc draws[] = {
        {.mesh = ready->cube}, cases[_i].draw, cases[_i].draw, {.mesh = ready->sphere}};
    shown.batch = batch_of(draws, COUNT_OF(draws));
    hw_mesh_destroy(engine, mesh);
    hw_texture_destroy(engine, texture);
    hw_material_destroy(engine, material);
    ck_assert_uint_eq(primitives_at(0, -5), 2);
    const uint64_t skipped = hw_engine_stats(engine).skipped_primitives;

    hw_mesh_create(engine, &triangle); /* in the same slots, perhaps */
    hw_material_create(engine, &(hw_material_desc){0});
    ck_assert_uint_eq(primitives_at(0, -5), 2);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, skipped + 2);
    expect_message(cases[_i].message);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_bad_descriptor_is_refused_with_the_place_of_the_mistake) {
    start(RIG_INLINE);
    const hw_draw_desc good = {.mesh = ready->cube};
    const struct {
        hw_draw_desc draw;
        float near_m;
        const char *message;
    } cases[] = {
        {{.params = {1}}, 0, "parts[1].draws[1]: mesh is not set"},
        {{.mesh = ready->cube, .position = {0, INFINITY}}, 0, "parts[1].draws[1]: position"},
        {{.mesh = ready->cube, .color = HW_RGB(NAN, 0, 0)}, 0, "not finite"},
        {{.mesh = ready->cube, .uniforms.size = 4}, 0, "uniforms has no data"},
        {good, 11, "parts[1]: draws is NULL, or near_m"},
    };
    const hw_draw_desc draws[] = {good, cases[_i].draw};
    const hw_batch_part parts[] = {{.draws = draws, 1}, {.draws = draws, 2, cases[_i].near_m, 10}};
    ck_assert_uint_eq(hw_batch_create(engine, &(hw_batch_desc){.parts = parts, 2}).id, 0);
    expect_message(cases[_i].message);
    rig_destroy(engine);
}
END_TEST

START_TEST(an_empty_batch_draws_nothing_and_a_destroyed_one_is_stale) {
    start(RIG_THREADED);
    shown.batch = hw_batch_create(engine, &(hw_batch_desc){0});
    ck_assert(shown.batch.id != 0 && primitives_at(0, 0) == 0);
    ck_assert_uint_eq(primitives_at(NAN, 0), 0);
    expect_message("not finite");
    ck_assert_int_eq(hw_batch_destroy(engine, shown.batch), HW_OK);
    ck_assert_uint_eq(primitives_at(0, 0), 0);
    expect_message("batch is not set, or is stale");
    rig_destroy(engine);
}
END_TEST

static hw_result load_cell(hw_load *load, const hw_load_request *request, void *user) {
    const hw_mesh_desc shape = sliver(100);
    const hw_draw_desc own = {hw_load_mesh(load, &shape), .position = {0, 0, -20}};
    const hw_batch_part parts[] = {{.draws = user, MANY}, {.draws = &own, 1}};
    *(hw_batch *)request->data = hw_load_batch(load, &(hw_batch_desc){.parts = parts, 2});
    return HW_OK;
}

static void add_cells(void) {
    cells =
        hw_content_type_add(engine, &(hw_content_type_desc){.data_size = sizeof(hw_batch),
                                                            .load = load_cell,
                                                            .user = (void *)cubes_and_spheres()});
}

START_TEST(content_owns_the_batch_of_its_load_and_counts_its_bytes) {
    start(_i);
    const uint32_t meshes = hw_engine_stats(engine).meshes;
    add_cells();
    rig_settle(engine);
    ck_assert(primitives_at(-110, 0) == MANY + 1 && primitives_at(-130, 0) == 0);
    const uint64_t bytes = hw_engine_stats(engine).content.resident_bytes;
    ck_assert(bytes > 80 * MANY && bytes < 81 * MANY);
    ck_assert_int_eq(hw_batch_destroy(engine, shown.batch), HW_ERROR_ARGUMENT);
    expect_message("belongs to content");

    const hw_batch first = shown.batch;
    hw_content_invalidate(engine, cells, HW_KEY(0));
    while (shown.batch.id == first.id) {
        ck_assert_uint_eq(primitives_at(0, 0), MANY + 1);
        rig_frame_and_yield(engine);
    }
    hw_content_type_remove(engine, cells);
    cells = (hw_content_type){0};
    shown.batch = (hw_batch){0};
    RIG_RUN_UNTIL(engine, hw_engine_stats(engine).meshes == meshes);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(drawing_a_batch_costs_the_same_whatever_its_size, BOTH_MODES),
      TEST(it_is_culled_by_bounds_that_follow_its_meshes_and_its_transform),
      TEST(given_bounds_count_and_unknown_ones_cull_nothing),
      TEST(parts_are_chosen_by_one_distance_and_by_their_tags),
      TEST_EACH(what_is_stale_inside_is_reported_once_and_the_rest_is_drawn, 7),
      TEST_EACH(a_bad_descriptor_is_refused_with_the_place_of_the_mistake, 5),
      TEST(an_empty_batch_draws_nothing_and_a_destroyed_one_is_stale),
      TEST_EACH(content_owns_the_batch_of_its_load_and_counts_its_bytes, BOTH_MODES))
