/* A host's shaders: the prelude, uniform blocks, and what happens when one is wrong. */
#include "tests/render/gl/studio.h"

#include <string.h>

static const char VERTEX[] = "layout(location = 0) in vec3 position;"
                             "void main() { gl_Position = hw_clip(hw_world(position)); }";
static const char FRAGMENT[] = "out vec4 color; void main() { color = vec4(0, 1, 0, 1); }";

static hw_material material;
static hw_pass_desc pass;

static void fill(hw_frame *frame) {
    pass.camera = flat_camera();
    hw_pass_begin(frame, &pass);
    draw_square(frame, 64, (hw_draw_desc){.material = material});
    hw_draw_panel(frame, &(hw_panel_desc){0, 0, 1, 1, HW_RGB(1, 1, 0)});
}

static hw_shader fill_with(hw_shader_desc desc) {
    const hw_shader shader = hw_shader_create(studio.engine, &desc);
    material = hw_material_create(studio.engine, &(hw_material_desc){.shader = shader});
    shoot(fill);
    return shader;
}

START_TEST(a_shader_works_as_editors_save_it) {
    static const char *const HEADS[] = {
        "\xef\xbb\xbf",
        "#version 330 core\r\n",
        "\xef\xbb\xbf// A licence\n/* on two\n lines */\n  #  version 330 // why\n",
        "#version 330\n#extension GL_ARB_explicit_attrib_location : enable\n",
    };
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(HEADS); i++) {
        char common[256], fragment[256];
        snprintf(common, sizeof common, "%s// no final newline", HEADS[i]);
        snprintf(fragment, sizeof fragment, "%s%s // nor here", HEADS[i], FRAGMENT);
        fill_with((hw_shader_desc){.common = common, .vertex = VERTEX, .fragment = fragment});
        ck_assert_msg(pixel(32, 32) == GREEN, "case %zu: %s", i, studio.log);
    }
    studio_close();
}
END_TEST

START_TEST(a_failed_shader_is_explained_once_and_its_draws_are_skipped) {
    static const struct {
        hw_shader_desc desc;
        const char *clues[2];
    } CASES[] = {
        {{"sea", "// one\n// two\n", VERTEX, "#version 330\n\n\n\n\n\nvoid main() { mistake; }"},
         {"`fragment`", "0:7("}},
        {{"sea", "\n\n\n\nfloat f() { return mistake; }", VERTEX, FRAGMENT}, {"mistake", ":5("}},
        {{"sea", NULL, VERTEX, "void not_main() {}"}, {"link", "main"}},
        {{"sea", NULL, VERTEX,
          "uniform mine { vec4 tint; }; out vec4 color; void main() { color = tint; }"},
         {"`mine`", "hw_material_uniforms"}},
        {{"sea", NULL, VERTEX, "uniform vec4 tint; out vec4 color; void main() { color = tint; }"},
         {"`tint`", "hw_material_uniforms"}},
        {{"sea", NULL, VERTEX,
          "uniform sampler2D hw_texture4; out vec4 color;"
          "void main() { color = texture(hw_texture4, vec2(0)); }"},
         {"`hw_texture4`", "hw_texture0 to hw_texture3"}},
    };
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const hw_shader shader = fill_with(CASES[i].desc);
        const uint64_t skipped = hw_engine_stats(studio.engine).skipped_primitives;
        hw_engine_run_frames(studio.engine, 2);
        ck_assert_uint_eq(hw_engine_stats(studio.engine).skipped_primitives, skipped + 2);
        ck_assert(hw_shader_failed(studio.engine, shader));
        ASSERT_PIXEL(32, 32, BLACK);
        ASSERT_PIXEL(0, 0, YELLOW);
        const char *message = strstr(studio.log, "\"sea\"");
        ck_assert_msg(message && strstr(message, CASES[i].clues[0]) &&
                          strstr(message, CASES[i].clues[1]) && !strstr(message + 1, "\"sea\":"),
                      "case %zu: %s", i, studio.log);
        studio.log[0] = '\0';
    }
    studio_close();
}
END_TEST

START_TEST(a_uniform_block_reads_zeros_beyond_what_it_was_given) {
    static float ones[1024];
    for (size_t i = 0; i < COUNT_OF(ones); i++) {
        ones[i] = 1;
    }
    studio_open_headless();
    material =
        fragment_material("layout(std140) uniform hw_pass_uniforms { vec4 p[200]; };"
                          "layout(std140) uniform hw_material_uniforms { vec4 m[200]; };"
                          "void main() { color = uv.x < 0.5 ? vec4(p[0].x, p[199].w, 0, 1)"
                          "                                 : vec4(m[0].x, m[199].w, 0, 1); }",
                          (hw_material_desc){.uniforms = HW_BYTES(ones)});
    pass.uniforms = HW_BYTES(ones);
    shoot(fill);
    ck_assert_uint_eq(count_pixels(YELLOW), 64 * 64);

    hw_material_set_uniforms(studio.engine, material, HW_BYTES(ones[0]));
    pass.uniforms = (hw_bytes){0};
    shoot(fill);
    ASSERT_PIXEL(8, 32, BLACK);
    ASSERT_PIXEL(56, 32, RED);
    studio_close();
}
END_TEST

static void stretched_and_mirrored(hw_frame *frame) {
    static const float STRETCH[16] = {[0] = 24, [5] = 32, [10] = 1, [15] = 1};
    static const float MIRROR[16] = {[0] = -24, [5] = 32, [10] = 1, [15] = 1};
    begin_flat_pass(frame);
    hw_draw(frame, &(hw_draw_desc){studio.builtins->quad, material, {0, 0}, .transform = STRETCH});
    hw_draw(frame, &(hw_draw_desc){studio.builtins->quad, material, {64, 0}, .transform = MIRROR});
}

START_TEST(normals_stay_normal_under_uneven_and_mirroring_scales) {
    studio_open_headless();
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in vec3 position; out vec3 normal;"
                  "void main() { normal = hw_normal(vec3(1, 1, 0));"
                  "gl_Position = hw_clip(hw_world(position)); }",
        .fragment = "in vec3 normal; out vec4 color;"
                    "void main() { color = vec4(normal.xy, -normal.x, 1); }"};
    const hw_material_desc desc = {hw_shader_create(studio.engine, &shader), .cull = HW_CULL_NONE};
    material = hw_material_create(studio.engine, &desc);
    shoot(stretched_and_mirrored);
    ASSERT_PIXEL(8, 56, 0xcc9900); /* (1/24, 1/32) points along (0.8, 0.6) */
    ASSERT_PIXEL(56, 56, 0x0099cc);
    studio_close();
}
END_TEST

START_TEST(hw_shade_uses_the_light_and_fades_to_the_clear_colour) {
    studio_open_headless();
    material = fragment_material("void main() { color = vec4(hw_shade(vec3(1),"
                                 "vec3(0, uv.y - 0.5, 0), vec3(uv.x < 0.5 ? 0 : 100)), 1); }",
                                 (hw_material_desc){0});
    const hw_light light = {{0, 3, 0}, .color = {1, 0, 0}, .ambient = {0, 0.5f, 0}, .fog_m = 100};
    pass = (hw_pass_desc){.light = &light, .clear_color = {0, 0, 1, 1}};
    shoot(fill);
    ASSERT_PIXEL(8, 8, 0xff8000);
    ASSERT_PIXEL(8, 56, 0x008000);
    ASSERT_PIXEL(56, 8, BLUE);
    studio_close();
}
END_TEST

static void packed_point(hw_frame *frame) {
    static const struct {
        uint32_t number;
        uint16_t fraction[2];
        int8_t signed_bytes[4];
        int16_t signed_shorts[4];
    } POINT = {0x80000001, {0, 0x8000}, {-127}, {0, 0, 0, -32767}};
    const hw_vertex_layout layout = {
        sizeof POINT,
        {{HW_ATTRIBUTE_UINT, 0},
         {HW_ATTRIBUTE_UNORM16X2, 4},
         {HW_ATTRIBUTE_SNORM8X4, 8},
         [10] = {HW_ATTRIBUTE_SNORM16X4, 12}},
    };
    const hw_mesh mesh = hw_mesh_transient(frame, &(hw_mesh_desc){&POINT, 1, .layout = &layout});
    begin_flat_pass(frame);
    hw_draw(frame, &(hw_draw_desc){mesh, material, {32, 32}, .params = {6}});
}

START_TEST(packed_and_missing_attributes_read_as_documented) {
    studio_open_headless();
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in uint number; layout(location = 1) in vec2 fraction;"
                  "layout(location = 2) in vec4 bytes; layout(location = 3) in vec4 ones;"
                  "layout(location = 5) in vec4 zeros; layout(location = 10) in vec4 shorts;"
                  "out vec4 tint; void main() {"
                  "tint = vec4(number == 0x80000001u, fraction.y, bytes.x * shorts.w, 1);"
                  "tint = tint * ones - zeros.w; gl_PointSize = hw_params.x;"
                  "gl_Position = hw_clip(hw_world(vec3(0))); }",
        .fragment = "in vec4 tint; out vec4 color; void main() { color = tint; }"};
    const hw_material_desc desc = {hw_shader_create(studio.engine, &shader), .topology = HW_POINTS};
    material = hw_material_create(studio.engine, &desc);
    shoot(packed_point);
    ck_assert_uint_eq(count_pixels(0xff80ff), 6 * 6);
    studio_close();
}
END_TEST

/* Slivers half a pixel high, whose grey runs from the background's to a lighter one. */
static void slivers(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = flat_camera(),
                                         .light = &(hw_light){.ambient = {1, 1, 1}},
                                         .clear_color = {0.5f, 0.5f, 0.5f, 1}});
    const hw_vertex corners[] = {{.position = {0, 0}, .color = {0x80, 0x80, 0x80, 0xff}},
                                 {.position = {64, 3}, .color = {0x80, 0x80, 0x80, 0xff}},
                                 {.position = {0, 0.5f}, .color = {0xc0, 0xc0, 0xc0, 0xff}}};
    const hw_mesh mesh =
        hw_mesh_create(studio.engine, &(hw_mesh_desc){.vertices = corners, .vertex_count = 3});
    for (int row = 0; row < 60; row++) {
        hw_draw(frame,
                &(hw_draw_desc){.mesh = mesh, .material = material, .position = {0, row * 1.01}});
    }
}

START_TEST(ready_made_shaders_keep_within_the_corners_colours_when_multisampled) {
    studio_open((hw_engine_desc){.backend = HW_BACKEND_HEADLESS,
                                 .window = {.samples = 4, .software_samples = 4}});
    for (int lit = 0; lit < 2; lit++) {
        material = lit ? studio.builtins->lit : studio.builtins->unlit;
        shoot(slivers);
        int shaded = 0;
        for (int32_t i = 0; i < STUDIO_SIZE * STUDIO_SIZE; i++) {
            const int grey = (int)(pixel(i % STUDIO_SIZE, i / STUDIO_SIZE) & 0xff);
            ck_assert_msg(grey >= 0x7f && grey <= 0xc0, "pixel %d is %x", i, grey);
            shaded += grey > 0x84;
        }
        ck_assert_int_gt(shaded, 100);
    }
    studio_close();
}
END_TEST

/* Mesa packs an array of floats tightly in a block of any other layout. */
START_TEST(a_block_is_std140_unless_it_says_otherwise) {
    const float values[2][4] = {{0}, {1}};
    studio_open_headless();
    pass.uniforms = HW_BYTES(values);
    fill_with((hw_shader_desc){.vertex = VERTEX,
                               .fragment =
                                   "uniform hw_pass_uniforms { float values[2]; }; out vec4 color;"
                                   "void main() { color = vec4(values[0], values[1], 0, 1); }"});
    ASSERT_PIXEL(32, 32, GREEN);
    studio_close();
}
END_TEST

static void update(hw_shader shader, const char *fragment) {
    const hw_shader_desc desc = {"sea", .vertex = VERTEX, .fragment = fragment};
    ck_assert_int_eq(hw_shader_update(studio.engine, shader, &desc), HW_OK);
    ck_assert_int_eq(hw_shader_error(studio.engine, shader).code, HW_ERROR_STATE);
    shoot(fill);
}

START_TEST(an_update_takes_over_only_if_it_links) {
    static const float PAINTS[2][4] = {{1, 0, 0, 1}, {0, 0, 1, 1}};
    studio_open_headless();
    const hw_shader shader =
        fill_with((hw_shader_desc){.vertex = VERTEX, .fragment = _i ? "wrong" : FRAGMENT});
    ASSERT_PIXEL(32, 32, _i ? BLACK : GREEN);
    studio.log[0] = '\0';
    hw_material_set_uniforms(studio.engine, material, HW_BYTES(PAINTS));

    /* It reads what the material was given before, and zeros beyond. */
    update(shader, "layout(std140) uniform hw_material_uniforms { vec4 paints[300]; };"
                   "out vec4 color; void main() { color = paints[1] + paints[299]; }");
    ASSERT_PIXEL(32, 32, BLUE);
    ck_assert(!hw_shader_failed(studio.engine, shader));

    update(shader, "void main() { mistake; }");
    ASSERT_PIXEL(32, 32, BLUE);
    const hw_error error = hw_shader_error(studio.engine, shader);
    ck_assert(error.code == HW_ERROR_GPU && strstr(error.message, "mistake"));
    studio_expect_message("mistake");

    update(shader, FRAGMENT);
    ASSERT_PIXEL(32, 32, GREEN);
    ck_assert_int_eq(hw_shader_error(studio.engine, shader).code, HW_OK);

    const hw_shader_desc desc = {.vertex = VERTEX, .fragment = FRAGMENT};
    ck_assert_int_eq(hw_shader_update(studio.engine, studio.builtins->lit_shader, &desc),
                     HW_ERROR_ARGUMENT);
    studio_expect_message("belongs to the engine");
    studio_close();
}
END_TEST

static void squares_with_uniforms(hw_frame *frame) {
    float bones[100][4] = {0};
    begin_flat_pass(frame);
    for (size_t i = 0; i < 4; i++) {
        const size_t sizes[] = {sizeof bones, sizeof bones, sizeof bones[0], 0};
        bones[0][0] = i == 2;
        bones[99][1] = i != 1;
        bones[99][2] = i == 1;
        draw_square(frame, 16,
                    (hw_draw_desc){.material = material,
                                   .position = {16.0 * (double)i},
                                   .uniforms = {bones, sizes[i]}});
    }
}

START_TEST(each_draw_has_its_own_uniforms_and_zeros_beyond_them) {
    studio_open_headless();
    material =
        fragment_material("layout(std140) uniform hw_draw_uniforms { vec4 bones[100]; };"
                          "void main() { color = bones[0] + bones[99] + vec4(0.25, 0, 0, 0); }",
                          (hw_material_desc){0});
    shoot(squares_with_uniforms);
    ASSERT_PIXEL(8, 56, 0x40ff00);
    ASSERT_PIXEL(24, 56, 0x4000ff);
    ASSERT_PIXEL(40, 56, RED);
    ASSERT_PIXEL(56, 56, 0x400000);
    studio_close();
}
END_TEST

START_TEST(a_sampler_that_does_not_suit_its_texture_is_explained_once) {
    static const struct {
        const char *type, *read;
        hw_texture_desc texture;
        const char *clue;
    } CASES[] = {
        {"sampler2D", "vec2(0)", {1, 1, .layers = 2}, "a sampler2DArray"},
        {"sampler2DArray", "vec3(0)", {1, 1, .cube = true}, "a samplerCube"},
        {"usampler2D", "vec2(0)", {1, 1, .format = HW_PIXEL_R8}, "a sampler2D"},
        {"sampler2D",
         "vec2(0)",
         {1, 1, .format = HW_PIXEL_DEPTH, .compare = true},
         "a sampler2DShadow"},
        {"sampler2DShadow", "vec3(0)", {1, 1, .format = HW_PIXEL_DEPTH}, "with `compare`"},
    };
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char fragment[256];
        snprintf(fragment, sizeof fragment,
                 "uniform %s hw_texture2; void main() { color = vec4(texture(hw_texture2, %s)); }",
                 CASES[i].type, CASES[i].read);
        const hw_texture texture = hw_texture_create(studio.engine, &CASES[i].texture);
        material = fragment_material(fragment, (hw_material_desc){.textures[2] = texture});
        shoot(fill);
        shoot(fill);
        ck_assert_ptr_nonnull(strstr(studio.log, "hw_texture2"));
        studio_expect_message(CASES[i].clue);
    }
    studio_close();
}
END_TEST

START_TEST(reading_a_target_of_the_same_pass_is_explained_once) {
    studio_open_headless();
    const hw_texture texture = hw_texture_create(
        studio.engine, &(hw_texture_desc){4, 4, .format = _i ? HW_PIXEL_DEPTH : HW_PIXEL_RGBA8});
    *(_i ? &pass.depth_target : &pass.target) = texture;
    material = hw_material_create(studio.engine, &(hw_material_desc){.textures[1] = texture});
    shoot(fill); /* its shader does not read that one */
    ck_assert_str_eq(studio.log, "");
    material = hw_material_create(studio.engine, &(hw_material_desc){.textures = {texture}});
    shoot(fill);
    shoot(fill);
    studio_expect_message("hw_texture0 reads a target of its own pass");
    studio_close();
}
END_TEST

SUITE(TEST(a_shader_works_as_editors_save_it),
      TEST(a_failed_shader_is_explained_once_and_its_draws_are_skipped),
      TEST(a_uniform_block_reads_zeros_beyond_what_it_was_given),
      TEST(normals_stay_normal_under_uneven_and_mirroring_scales),
      TEST(hw_shade_uses_the_light_and_fades_to_the_clear_colour),
      TEST(packed_and_missing_attributes_read_as_documented),
      TEST_EACH(an_update_takes_over_only_if_it_links, 2),
      TEST(each_draw_has_its_own_uniforms_and_zeros_beyond_them),
      TEST(a_sampler_that_does_not_suit_its_texture_is_explained_once),
      TEST_EACH(reading_a_target_of_the_same_pass_is_explained_once, 2),
      TEST(ready_made_shaders_keep_within_the_corners_colours_when_multisampled),
      TEST(a_block_is_std140_unless_it_says_otherwise))
