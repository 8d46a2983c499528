/* Passes: samples, several targets, reading them back, reversed depth and projections. */
#include "tests/render/gl/studio.h"
#include "tests/support/os.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static hw_pass_desc pass;
static hw_material material;

static hw_texture create_target(hw_pixel_format format, uint32_t samples) {
    return hw_texture_create(studio.engine,
                             &(hw_texture_desc){64, 64, .format = format,
                                                .filter = HW_FILTER_NEAREST, .samples = samples});
}

/* The white square ends in the middle of column 32, and hides a red one of a later pass. */
static void half_covered_pixels(hw_frame *frame) {
    hw_pass_desc desc = pass;
    desc.camera = flat_camera();
    hw_pass_begin(frame, &desc);
    draw_square(frame, 64, (hw_draw_desc){.position = {-31.5, 0, 5}});
    desc.clear = HW_CLEAR_NONE;
    hw_pass_begin(frame, &desc);
    draw_square(frame, 16, (hw_draw_desc){.color = HW_RGB(1, 0, 0)});
    draw_square(frame, 16, (hw_draw_desc){.position = {48}, .color = HW_RGB(0, 1, 0)});
    begin_flat_pass(frame);
    draw_square(frame, 64, (hw_draw_desc){.textures = {pass.target}});
}

START_TEST(a_target_with_samples_is_antialiased_when_sampled) {
    static const hw_pixel_format FORMATS[] = {HW_PIXEL_RGBA8, HW_PIXEL_SRGBA8, HW_PIXEL_RGBA16F};
    studio_open_headless();
    pass.target = create_target(FORMATS[_i], 64);
    pass.depth_target = _i == 2 ? create_target(HW_PIXEL_DEPTH, 64) : (hw_texture){0};
    shoot(half_covered_pixels);
    ASSERT_PIXEL(32, 32, 0x808080);
    ck_assert_uint_eq(count_pixels(WHITE), 32 * 64);
    ck_assert_uint_eq(count_pixels(GREEN), 16 * 16);
    studio_close();
}
END_TEST

static float values[64][64];
static hw_image image;

static void keep_values(const hw_image *read, void *user) {
    (void)user;
    image = *read;
    ck_assert_uint_le(read->pixels.size, sizeof values);
    memcpy(values, read->pixels.data, read->pixels.size);
}

static void read_values(hw_read_back_desc desc) {
    desc.done = keep_values;
    desc.own_format = true;
    ck_assert_int_eq(hw_read_back(studio.engine, &desc), HW_OK);
    hw_engine_run_frames(studio.engine, 1);
}

static void square_with_an_id(hw_frame *frame) {
    pass.camera = flat_camera();
    hw_pass_begin(frame, &pass);
    draw_square(frame, 16, (hw_draw_desc){.material = material, .position = {0, 48, 4}});
}

START_TEST(each_target_takes_its_own_output_and_reads_back_exactly) {
    const uint32_t samples = _i ? 4 : 1;
    studio_open_headless();
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in vec3 position;"
                  "void main() { gl_Position = hw_clip(hw_world(position)); }",
        .fragment =
            "layout(location = 0) out vec4 color; layout(location = 1) out float id;"
            "layout(location = 3) out vec4 pair;"
            "void main() { color = vec4(1, 0, 0, 0.5); id = 1234567; pair = vec4(0.2, 1, 0, 0); }"};
    material = hw_material_create(
        studio.engine, &(hw_material_desc){hw_shader_create(studio.engine, &shader), HW_BLEND_ALPHA,
                                           .depth = HW_DEPTH_TEST_AND_WRITE});
    pass = (hw_pass_desc){
        .target = create_target(HW_PIXEL_RGBA8, samples),
        .depth_target = create_target(HW_PIXEL_DEPTH, samples),
        .clear_color = {0, 0, 1, 1},
        .extra_targets = {
            create_target(HW_PIXEL_R32F, samples), [2] = create_target(HW_PIXEL_RG8, samples)}};
    shoot_part(square_with_an_id, pass.target, (hw_rect){0});
    ASSERT_PIXEL(8, 8, 0x800080);
    ASSERT_PIXEL(32, 32, BLUE);

    read_values((hw_read_back_desc){.texture = pass.extra_targets[0]});
    ck_assert(image.format == HW_PIXEL_R32F && !image.rgba && image.pixels.size == sizeof values);
    ck_assert(values[8][8] == 1234567 && values[56][8] == 0);
    read_values((hw_read_back_desc){.texture = pass.extra_targets[2], .rect = {15, 15, 3, 1}});
    ck_assert_uint_eq(image.pixels.size, 6);
    ck_assert_mem_eq(values, ((uint8_t[]){51, 255, 0, 0, 0, 0}), 6);
    read_values((hw_read_back_desc){.texture = pass.depth_target});
    ck_assert_float_eq_tol(values[8][8], 0.25f, 1e-5f);
    ck_assert(values[56][8] == 1);

    shoot_part(square_with_an_id, pass.extra_targets[0], (hw_rect){0});
    ASSERT_PIXEL(8, 8, RED);
    studio_close();
}
END_TEST

START_TEST(any_layer_reads_back) {
    static const float LAYERS[3] = {-1.5f, 2e9f, 3};
    studio_open_headless();
    const hw_texture texture = hw_texture_create(
        studio.engine, &(hw_texture_desc){1, 1, 3, HW_PIXEL_R32F, .pixels = HW_BYTES(LAYERS)});
    read_values((hw_read_back_desc){.texture = texture, .layer = 1});
    ck_assert(image.width == 1 && values[0][0] == LAYERS[1]);
    studio_close();
}
END_TEST

/* ---- Depth ---- */

static hw_material biased;

/* In each of 16 columns, a green wall stands 20 m before a red one, some 50 km away. The red ones
 * are drawn last, and so win wherever depth cannot tell the two apart. */
static void distant_walls(hw_frame *frame) {
    hw_pass_begin(frame, &pass);
    for (int32_t i = 0; i < 32; i++) {
        const bool red = i % 2;
        const int32_t column = i / 2;
        draw_square(frame, 2e5f,
                    (hw_draw_desc){.material = red ? material : (hw_material){0},
                                   .position = {-1e5, -1e5, -50000 - 37 * column - 20 * red},
                                   .color = HW_RGB(red, !red, 0),
                                   .scissor = {4 * column, 0, 4, 64}});
    }
    if (pass.target.id) {
        begin_flat_pass(frame);
        draw_square(frame, 64, (hw_draw_desc){.textures = {pass.target}});
    }
}

START_TEST(reversed_depth_sorts_walls_20_m_apart_at_50_km) {
    studio_open((hw_engine_desc){.backend = _i == 4 ? HW_BACKEND_WINDOW : HW_BACKEND_HEADLESS,
                                 .window.samples = _i >= 3 ? 4 : 1});
    material = hw_material_create(studio.engine,
                                  &(hw_material_desc){.shader = studio.builtins->unlit_shader});
    pass.camera = (hw_camera){.near_m = 1, .far_m = 1e7f};
    pass.target = _i == 1 || _i == 2 ? create_target(HW_PIXEL_RGBA8, 1) : (hw_texture){0};
    shoot(distant_walls);
    ck_assert_uint_gt(count_pixels(RED), 64 * 64 / 2);

    pass.camera.reversed_depth = true;
    pass.camera.far_m = _i % 2 ? INFINITY : 1e7f;
    pass.depth_target = _i == 2 ? create_target(HW_PIXEL_DEPTH32F, 1) : (hw_texture){0};
    shoot(distant_walls);
    ck_assert_uint_eq(count_pixels(GREEN), 64 * 64);
    studio_close();
}
END_TEST

static void mixed_passes(hw_frame *frame) {
    hw_pass_desc desc = {flat_camera(), .clear = HW_CLEAR_NONE};
    desc.camera.reversed_depth = true;
    hw_pass_begin(frame, &desc);
    draw_square(frame, 32, (hw_draw_desc){.position = {0, 0, 1}, .color = HW_RGB(0, 1, 0)});
    draw_square(frame, 32, (hw_draw_desc){.material = material, .color = HW_RGB(1, 0, 0)});
    draw_square(
        frame, 32,
        (hw_draw_desc){.material = biased, .position = {0, 0, 1}, .color = HW_RGB(1, 0, 0)});
    draw_square(frame, 64, (hw_draw_desc){.position = {0, 0, 9.5}, .color = HW_RGB(1, 0, 0)});
    hw_draw(frame, &(hw_draw_desc){studio.builtins->quad,
                                   studio.builtins->overlay,
                                   {60, 0, 5},
                                   .color = HW_RGB(1, 1, 0)});

    hw_pass_begin(frame, &(hw_pass_desc){flat_camera(), .clear = HW_CLEAR_DEPTH});
    draw_square(frame, 8, (hw_draw_desc){.position = {48, 0, 1}, .color = HW_RGB(0, 0, 1)});
    draw_square(frame, 8,
                (hw_draw_desc){.material = material, .position = {48}, .color = HW_RGB(1, 0, 0)});
}

START_TEST(bias_clipping_overlays_and_later_passes_work_with_reversed_depth) {
    if (_i && !test_os_hide_gl_extensions("-GL_ARB_clip_control")) {
        return;
    }
    studio_open_headless();
    ck_assert(hw_engine_get_info(studio.engine)->gpu.precise_depth == !_i);
    hw_material_desc desc = {.shader = studio.builtins->unlit_shader};
    material = hw_material_create(studio.engine, &desc);
    desc.depth_bias = 4;
    biased = hw_material_create(studio.engine, &desc);
    shoot(mixed_passes);
    ck_assert_uint_eq(count_pixels(GREEN), 32 * 32);
    ck_assert_uint_eq(count_pixels(BLUE), 8 * 8);
    ck_assert_uint_eq(count_pixels(BLACK), 64 * 64 - 32 * 32 - 8 * 8 - 1);
    ASSERT_PIXEL(60, 0, YELLOW);
    if (_i) {
        studio_expect_message("ARB_clip_control");
    }
    studio_close();
}
END_TEST

static void unit_square(hw_frame *frame) {
    hw_pass_begin(frame, &pass);
    draw_square(frame, 1, (hw_draw_desc){.position = {0, 0, -2}});
}

START_TEST(a_projection_of_the_hosts_is_drawn_with) {
    /* The axis meets the picture a quarter of the way from its left, and there is no far plane. */
    studio_open_headless();
    pass.camera =
        (hw_camera){.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0.5f, 0, -1, -1, 0, 0, -0.2f, 0}};
    shoot(unit_square);
    ck_assert_uint_eq(count_pixels(WHITE), 16 * 16);
    ASSERT_PIXEL(16, 16, WHITE);
    ASSERT_PIXEL(31, 31, WHITE);
    studio_close();
}
END_TEST

SUITE(TEST_EACH(a_target_with_samples_is_antialiased_when_sampled, 3),
      TEST_EACH(each_target_takes_its_own_output_and_reads_back_exactly, 2),
      TEST(any_layer_reads_back), TEST_EACH(reversed_depth_sorts_walls_20_m_apart_at_50_km, 5),
      TEST_EACH(bias_clipping_overlays_and_later_passes_work_with_reversed_depth, 2),
      TEST(a_projection_of_the_hosts_is_drawn_with))
