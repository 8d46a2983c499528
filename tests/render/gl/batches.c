/* Batches by their pixels, beside the same primitives from hw_draw. */
#include "tests/render/gl/studio.h"

#include "tests/support/random.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

enum { SIZE = 256, MOST_DRAWS = 400 };

static hw_draw_desc draws[MOST_DRAWS];
static uint32_t draw_count;
static hw_draw_batch_desc placed;
static hw_pass_desc pass;

static void open_studio(void) {
    studio_open((hw_engine_desc){.backend = HW_BACKEND_HEADLESS,
                                 .window = {.width = SIZE, .height = SIZE}});
    draw_count = 0;
    placed = (hw_draw_batch_desc){0};
    pass = (hw_pass_desc){0};
}

static void make_batch(void) {
    placed.batch = hw_batch_create(
        studio.engine, &(hw_batch_desc){.parts = &(hw_batch_part){.draws = draws, draw_count}, 1});
}

static void as_a_batch(hw_frame *frame) {
    hw_pass_begin(frame, &pass);
    hw_draw_batch(frame, &placed);
}

static void one_by_one(hw_frame *frame) {
    hw_pass_begin(frame, &pass);
    for (uint32_t i = 0; i < draw_count; i++) {
        hw_draw_desc draw = draws[i];
        mat4 outer = GLM_MAT4_IDENTITY_INIT, inner = GLM_MAT4_IDENTITY_INIT, both;
        if (placed.transform) {
            memcpy(outer, placed.transform, sizeof outer);
        }
        if (draw.transform) {
            memcpy(inner, draw.transform, sizeof inner);
        }
        glm_mat4_mul(outer, inner, both);
        draw.transform = (const float *)both;
        for (size_t axis = 0; axis < 3; axis++) {
            const double *at = draws[i].position;
            draw.position[axis] = placed.position[axis] + outer[0][axis] * at[0] +
                                  outer[1][axis] * at[1] + outer[2][axis] * at[2];
        }
        draw.material = placed.material.id ? placed.material : draw.material;
        hw_draw(frame, &draw);
    }
}

/* Both ways must cover a good part of the picture, and differ in under 0.1% of it. */
static void expect_the_same_picture(void) {
    static uint32_t expected[SIZE * SIZE];
    shoot(one_by_one);
    for (int32_t i = 0; i < SIZE * SIZE; i++) {
        expected[i] = pixel(i, 0);
    }
    shoot(as_a_batch);
    ck_assert_uint_lt(count_pixels(BLACK), SIZE * SIZE * 9 / 10);
    uint32_t different = 0;
    for (int32_t i = 0; i < SIZE * SIZE; i++) {
        different += !colors_match(pixel(i, 0), expected[i]);
    }
    ck_assert_uint_lt(different, SIZE * SIZE / 1000);
}

static hw_texture texture_of(const uint8_t rgba[4]) {
    return hw_texture_create(studio.engine, &(hw_texture_desc){1, 1, .pixels = {rgba, 4}});
}

static float between(uint64_t *seed, float low, float high) {
    return low + (high - low) * (float)random_below(seed, 1000) / 1000;
}

/* A shader written for hw_draw, which reads all that a draw can give it. */
static hw_material material_of_everything(void) {
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal;"
                  "layout(location = 5) in vec3 offset; out vec3 shade;"
                  "uniform hw_draw_uniforms { vec4 glow; };"
                  "void main() { vec3 world = hw_world(position + offset);"
                  " shade = hw_shade(hw_color.rgb, hw_normal(normal), world) + hw_params.rgb +"
                  " glow.rgb; gl_Position = hw_clip(world); }",
        .fragment = "in vec3 shade; out vec4 color; void main() { color = vec4(shade, 1); }"};
    return hw_material_create(
        studio.engine, &(hw_material_desc){.shader = hw_shader_create(studio.engine, &shader)});
}

/* Turned, stretched and coloured things within 12 m of a point, with every kind of state. */
static void scatter_things(const double centre[3]) {
    static float transforms[MOST_DRAWS][16], colors[MOST_DRAWS][4];
    static const float offsets[3][3] = {{0, 0, 0}, {0, 1.5f, 0}, {0, 3, 0}}, glow[4] = {0, 0, 0.6f};
    const hw_vertex_layout layout = {sizeof offsets[0], {[5] = {HW_ATTRIBUTE_FLOAT3, 0}}};
    const hw_mesh stack =
        hw_mesh_create(studio.engine, &(hw_mesh_desc){offsets, 3, .layout = &layout});
    const hw_material custom = material_of_everything();
    const hw_texture yellow = texture_of((const uint8_t[]){255, 255, 0, 255});
    const hw_draw_desc kinds[] = {
        {.mesh = studio.builtins->cube},
        {.mesh = studio.builtins->sphere},
        {.mesh = studio.builtins->cube, studio.builtins->unlit},
        {.mesh = studio.builtins->cube, .textures = {yellow}},
        {.mesh = studio.builtins->sphere, .first_index = 60, .index_count = 300},
        {.mesh = studio.builtins->cube, .scissor = {0, 0, SIZE / 2, SIZE}},
        {.mesh = studio.builtins->sphere, custom, .params = {0.5f}},
        {.mesh = studio.builtins->cube, custom, .instances = stack, .instance_count = 2},
        {.mesh = studio.builtins->cube, custom, .uniforms = HW_BYTES(glow)},
    };
    uint64_t seed = 3;
    for (draw_count = 0; draw_count < MOST_DRAWS; draw_count++) {
        hw_draw_desc *draw = &draws[draw_count];
        *draw = kinds[draw_count % COUNT_OF(kinds)];
        hw_pose pose = {.yaw_rad = between(&seed, 0, 6), between(&seed, 0, 6)};
        for (size_t i = 0; i < 3; i++) {
            pose.scale[i] = between(&seed, 0.5f, 2);
            colors[draw_count][i] = between(&seed, 0.2f, 1);
            draw->position[i] = centre[i] + between(&seed, -12, 12);
        }
        hw_pose_matrix(&pose, transforms[draw_count]);
        transforms[draw_count][13] = 0.5f;
        draw->transform = transforms[draw_count];
        draw->color = colors[draw_count];
    }
    make_batch();
}

START_TEST(an_opaque_batch_matches_its_draws_near_and_far_from_the_origin) {
    const double away_m = _i ? 1e7 + 0.123 : 0;
    open_studio();
    scatter_things((const double[3]){away_m, -away_m, away_m});
    pass.camera = (hw_camera){.position = {away_m + 1.01, -away_m, away_m + 30}};
    expect_the_same_picture();
    studio_close();
}
END_TEST

START_TEST(a_position_and_transform_of_its_own_move_its_primitives_and_their_normals) {
    const hw_pose poses[] = {{1, 0.4f, 2, {1.5f, 0.6f, 1}}, {0.5f, .scale = {-1, 1, 1}}};
    float transform[16];
    hw_pose_matrix(&poses[_i], transform);
    open_studio();
    scatter_things((const double[3]){3, 0, -2});
    placed.transform = transform;
    placed.position[0] = pass.camera.position[0] = 1e7;
    placed.position[2] = -30;
    expect_the_same_picture();
    expect_the_same_picture(); /* hw_draw after a batch */
    studio_close();
}
END_TEST

static hw_texture shadow_map;

static void into_a_shadow_map(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = flat_camera(), .depth_target = shadow_map});
    hw_draw_batch(frame, &placed);
    begin_flat_pass(frame);
    draw_square(frame, STUDIO_SIZE, (hw_draw_desc){.textures = {shadow_map}});
}

START_TEST(another_material_casts_its_shadow_and_keeps_the_textures_that_cut_it_out) {
    studio_open_headless();
    static const float side[16] = {20, [5] = 20, [10] = 1, [15] = 1};
    const hw_texture solid = texture_of((const uint8_t[]){0, 0, 0, 255});
    const hw_texture clear = texture_of((const uint8_t[]){0, 0, 0, 0});
    const hw_material leaves =
        hw_material_create(studio.engine, &(hw_material_desc){.textures = {clear}});
    const hw_material glass =
        hw_material_create(studio.engine, &(hw_material_desc){.blend = HW_BLEND_ALPHA});
    draws[0] = (hw_draw_desc){.mesh = studio.builtins->quad, glass, {0, 0, 0}, side};
    draws[1] = (hw_draw_desc){.mesh = studio.builtins->quad, leaves, {20, 0, 0}, side};
    draws[2] = (hw_draw_desc){
        .mesh = studio.builtins->quad, leaves, {40, 0, 0}, side, .textures = {solid}};
    draw_count = 3;
    placed = (hw_draw_batch_desc){0};
    placed.material = fragment_material("uniform sampler2D hw_texture0; void main() {"
                                        " if (texture(hw_texture0, uv).a < 0.5) discard; }",
                                        (hw_material_desc){0});
    make_batch();
    shadow_map = hw_texture_create(
        studio.engine, &(hw_texture_desc){STUDIO_SIZE, STUDIO_SIZE, .format = HW_PIXEL_DEPTH});
    shoot(into_a_shadow_map);
    const uint32_t halfway = 0x730000; /* 9 m into the camera's 20 */
    ASSERT_PIXEL(10, 54, halfway);
    ASSERT_PIXEL(30, 54, RED);
    ASSERT_PIXEL(50, 54, halfway);
    studio_close();
}
END_TEST

static hw_material glass_material(void) {
    return hw_material_create(
        studio.engine,
        &(hw_material_desc){.shader = studio.builtins->unlit_shader, .blend = HW_BLEND_ALPHA});
}

START_TEST(blended_primitives_are_drawn_far_to_near_from_every_side) {
    static const float colors[3][4] = {{1, 0, 0, 0.6f}, {0, 1, 0, 0.6f}, {0, 0, 1, 0.6f}};
    static const float quarter_turn[16] = {[2] = -1, [5] = 1, [8] = 1, [15] = 1};
    static const double steps[3] = {0, 1.5, -1.5};
    open_studio();
    const hw_material glass = glass_material();
    for (draw_count = 0; draw_count < 9; draw_count++) {
        draws[draw_count] =
            (hw_draw_desc){.mesh = studio.builtins->cube, glass, .color = colors[draw_count % 3]};
        draws[draw_count].position[draw_count / 3] = steps[draw_count % 3];
    }
    make_batch();
    for (int side = 0; side < 12; side++) {
        double eye[3] = {0, 0, 0};
        eye[side % 6 / 2] = side % 2 ? 5 : -5;
        pass.camera = hw_camera_look_at(eye, (const double[3]){0, 0, 0});
        placed.transform = side < 6 ? NULL : quarter_turn;
        expect_the_same_picture();
    }
    studio_close();
}
END_TEST

static void between_two_panes(hw_frame *frame) {
    begin_flat_pass(frame);
    draw_square(frame, 64,
                (hw_draw_desc){.material = draws[0].material, .color = HW_RGBA(0, 1, 0, 0.5f)});
    hw_draw_batch(frame, &placed);
}

START_TEST(blended_calls_are_sorted_among_the_other_primitives_of_the_pass) {
    static const float side[16] = {64, [5] = 64, [10] = 1, [15] = 1};
    studio_open_headless();
    draws[0] = (hw_draw_desc){
        .mesh = studio.builtins->quad, glass_material(), {0, 0, 1}, side, HW_RGBA(1, 0, 0, 0.5f)};
    draws[1] = (hw_draw_desc){
        .mesh = studio.builtins->quad, glass_material(), {0, 0, -1}, side, HW_RGBA(0, 0, 1, 0.5f)};
    draw_count = 2;
    placed = (hw_draw_batch_desc){0};
    make_batch();
    shoot(between_two_panes);
    ASSERT_PIXEL(32, 32, 0x804020);
    studio_close();
}
END_TEST

START_TEST(a_new_batch_in_an_old_ones_slot_shows_its_own_primitives) {
    open_studio();
    placed.position[2] = -2;
    for (int i = 0; i < 6; i++) {
        draws[0] = (hw_draw_desc){.mesh = studio.builtins->cube,
                                  studio.builtins->unlit,
                                  .color = i % 2 ? HW_RGB(1, 0, 0) : HW_RGB(0, 0, 1)};
        draw_count = 1;
        make_batch();
        shoot(as_a_batch);
        ASSERT_PIXEL(SIZE / 2, SIZE / 2, i % 2 ? RED : BLUE);
        hw_batch_destroy(studio.engine, placed.batch);
        shoot(NULL);
        shoot(NULL);
    }
    studio_close();
}
END_TEST

SUITE(TEST_EACH(an_opaque_batch_matches_its_draws_near_and_far_from_the_origin, 2),
      TEST_EACH(a_position_and_transform_of_its_own_move_its_primitives_and_their_normals, 2),
      TEST(another_material_casts_its_shadow_and_keeps_the_textures_that_cut_it_out),
      TEST(blended_primitives_are_drawn_far_to_near_from_every_side),
      TEST(blended_calls_are_sorted_among_the_other_primitives_of_the_pass),
      TEST(a_new_batch_in_an_old_ones_slot_shows_its_own_primitives))
