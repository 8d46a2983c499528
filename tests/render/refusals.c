/* Descriptors of textures, passes and read-backs that are wrong, and numbers that are not finite.
 */
#include "tests/support/rig.h"

#include <math.h>

static const uint8_t ZEROS[1024];

static hw_engine *engine;

static void open_engine(void (*draw)(hw_frame *, void *)) {
    engine = rig_create(RIG_INLINE, (hw_engine_desc){.draw = draw, .time.skip_start_hold = true});
}

static hw_texture create(hw_texture_desc desc) {
    return hw_texture_create(engine, &desc);
}

START_TEST(a_wrong_texture_is_refused_by_the_name_of_its_field) {
    static const struct {
        hw_texture_desc desc;
        const char *clue;
    } CASES[] = {
        {{5, 5, .format = HW_PIXEL_BC1, .pixels = {ZEROS, 25}}, "make 32"},
        {{8, 8, .format = HW_PIXEL_BC7, .pixels = {ZEROS, 64}, .levels = 4}, "make 112"},
        {{4, 4, .format = HW_PIXEL_BC1, .pixels = {ZEROS, 8}, .mipmaps = true}, "set levels"},
        {{2, 2, .pixels = {ZEROS, 20}, .mipmaps = true, .levels = 2}, "set levels"},
        {{4, 4, .levels = 4}, "levels"},
        {{4, 4, .levels = UINT32_MAX}, "levels"},
        {{4, 4, .format = HW_PIXEL_DEPTH32F, .levels = 2}, "depth"},
        {{4, 2, .cube = true}, "cube"},
        {{4, 4, 6, .cube = true}, "cube"},
        {{1, 1, .pixels = {ZEROS, 4}, .cube = true}, "make 24"},
        {{1, 1, .pixels = {ZEROS, 4}, .samples = 4}, "samples"},
        {{1, 1, 2, .samples = 4}, "samples"},
        {{4, 4, .format = (hw_pixel_format)(HW_PIXEL_BC7_SRGB + 1)}, "format"},
    };
    open_engine(NULL);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ck_assert_msg(create(CASES[i].desc).id == 0, "case %zu", i);
        expect_message(CASES[i].clue);
    }
    rig_destroy(engine);
}
END_TEST

static void ignore_image(const hw_image *image, void *user) {
    (void)image, (void)user;
}

static void expect_refusal(hw_result result, const char *clue) {
    ck_assert_int_eq(result, HW_ERROR_ARGUMENT);
    expect_message(clue);
}

START_TEST(a_wrong_patch_or_read_back_is_refused) {
    open_engine(NULL);
    const hw_texture blocks = create((hw_texture_desc){8, 8, .format = HW_PIXEL_BC1, .levels = 2});
    const hw_texture samples = create((hw_texture_desc){1, 1, .samples = 4});
    const hw_texture depth = create((hw_texture_desc){1, 1, .format = HW_PIXEL_DEPTH32F});
    const hw_bytes block = {ZEROS, 8};
    expect_refusal(
        hw_texture_update(engine, blocks, &(hw_texture_patch){{2, 0, 4, 4}, .pixels = block}),
        "whole blocks");
    expect_refusal(
        hw_texture_update(engine, blocks, &(hw_texture_patch){.pixels = block, .level = 2}),
        "level");
    expect_refusal(hw_texture_update(engine, samples, &(hw_texture_patch){.pixels = {ZEROS, 4}}),
                   "samples");
    expect_refusal(hw_read_back(engine, &(hw_read_back_desc){ignore_image, .texture = blocks}),
                   "compressed");
    expect_refusal(hw_read_back(engine, &(hw_read_back_desc){ignore_image, .texture = depth}),
                   "own_format");
    expect_refusal(
        hw_read_back(engine, &(hw_read_back_desc){ignore_image, .texture = samples, .layer = 1}),
        "layer");
    rig_destroy(engine);
}
END_TEST

static void begin_wrong_passes(hw_frame *frame, void *user) {
    (void)user;
    const hw_texture color = create((hw_texture_desc){.width = 4, .height = 4});
    const hw_texture depth = create((hw_texture_desc){4, 4, .format = HW_PIXEL_DEPTH});
    const struct {
        hw_pass_desc desc;
        const char *clue;
    } cases[] = {
        {{.target = color, .extra_targets = {depth}}, "colour textures"},
        {{.target = color, .extra_targets = {color}}, "no two"},
        {{.target = create((hw_texture_desc){4, 4, .samples = 4}), .depth_target = depth},
         "same samples"},
        {{.target = create((hw_texture_desc){4, 4, .format = HW_PIXEL_BC1})}, "compressed"},
        {{.target = create((hw_texture_desc){4, 4, .cube = true}), .target_layer = 6},
         "target_layer"},
        {{.camera.reversed_depth = true, .depth_target = depth}, "HW_PIXEL_DEPTH32F"},
        {{.camera.projection = {NAN}}, "not finite"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_msg(hw_pass_begin(frame, &cases[i].desc).id == 0, "case %zu", i);
        expect_message(cases[i].clue);
    }
    ck_assert_uint_eq(hw_pass_begin(frame, &(hw_pass_desc){.extra_targets = {color}}).id, 0);
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_draw(frame, &(hw_draw_desc){hw_engine_builtins(engine)->cube,
                                   .uniforms = {ZEROS, HW_MAX_UNIFORM_BYTES + 1}});
    expect_message("hw_draw: uniforms");
}

START_TEST(a_wrong_pass_is_refused_by_the_name_of_its_field) {
    open_engine(begin_wrong_passes);
    rig_frame(engine);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, 1);
    rig_destroy(engine);
}
END_TEST

static struct {
    hw_pass_desc pass;
    hw_light light;
    hw_draw_desc draw;
    hw_text_desc text;
    hw_panel_desc panel;
    float transform[16], colors[3][4];
} scene;

static void draw_scene(hw_frame *frame, void *user) {
    (void)user;
    scene.pass.light = &scene.light;
    scene.draw.mesh = hw_engine_builtins(engine)->cube;
    scene.draw.transform = scene.transform;
    scene.draw.color = scene.colors[0];
    scene.text.text = "a";
    scene.text.color = scene.colors[1];
    scene.panel.color = scene.colors[2];
    hw_pass_begin(frame, &scene.pass);
    hw_draw(frame, &scene.draw);
    hw_draw_text(frame, &scene.text);
    hw_draw_panel(frame, &scene.panel);
}

START_TEST(any_number_of_a_frame_that_is_nan_gets_one_message) {
    hw_camera *camera = &scene.pass.camera;
    float *const numbers[] = {&camera->forward[1],
                              &camera->up[0],
                              &camera->fov_y_rad,
                              &camera->ortho_height_m,
                              &camera->near_m,
                              &camera->far_m,
                              &scene.pass.clear_color[3],
                              &scene.light.direction[0],
                              &scene.light.color[1],
                              &scene.light.ambient[2],
                              &scene.light.fog_m,
                              &scene.draw.params[3],
                              &scene.transform[13],
                              &scene.colors[0][3],
                              &scene.colors[1][0],
                              &scene.colors[2][1],
                              &scene.text.x,
                              &scene.text.y,
                              &scene.text.size_px,
                              &scene.panel.x,
                              &scene.panel.height};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        *numbers[i] = NAN;
        open_engine(draw_scene);
        hw_engine_run_frames(engine, 3);
        ck_assert_msg(count_messages("") == 1, "number %zu", i);
        forget_messages();
        *numbers[i] = 0;
        rig_destroy(engine);
    }
}
END_TEST

START_TEST(endless_fog_and_huge_params_are_no_mistake) {
    scene.light.fog_m = INFINITY;
    scene.draw.params[0] = scene.draw.params[1] = 3e38f;
    open_engine(draw_scene);
    rig_frame(engine);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, 0);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST(a_wrong_texture_is_refused_by_the_name_of_its_field),
      TEST(a_wrong_patch_or_read_back_is_refused),
      TEST(a_wrong_pass_is_refused_by_the_name_of_its_field),
      TEST(any_number_of_a_frame_that_is_nan_gets_one_message),
      TEST(endless_fog_and_huge_params_are_no_mistake))
