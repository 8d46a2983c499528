/* Textures as sources and as targets, and large uploads. */
#include "tests/render/gl/studio.h"

#include <string.h>

static hw_texture texture, depth;
static hw_material material;

static void fill(hw_frame *frame) {
    begin_flat_pass(frame);
    draw_square(frame, 64, (hw_draw_desc){.material = material, .textures = {texture, depth}});
}

START_TEST(rows_start_at_v_0_and_a_patch_changes_only_its_own) {
    static const uint8_t ROWS[3][3] = {{255, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    static const uint8_t HALF = 128;
    studio_open_headless();
    material = fragment_material(
        "uniform sampler2D hw_texture0, hw_texture3;"
        "void main() { color = texture(hw_texture0, uv) * texture(hw_texture3, uv); }",
        (hw_material_desc){0});
    const hw_texture_desc desc = {3, 3, .format = HW_PIXEL_R8, .pixels = HW_BYTES(ROWS),
                                  .filter = HW_FILTER_NEAREST};
    texture = hw_texture_create(studio.engine, &desc);
    hw_texture_update(studio.engine, texture,
                      &(hw_texture_patch){{1, 2, 1, 1}, .pixels = HW_BYTES(HALF)});
    shoot(fill);
    ASSERT_PIXEL(8, 56, RED);
    ASSERT_PIXEL(32, 8, 0x800000);
    ASSERT_PIXEL(8, 8, BLACK);
    ASSERT_PIXEL(56, 56, BLACK);
    studio_close();
}
END_TEST

START_TEST(every_colour_format_is_sampled_at_its_value) {
    static const uint8_t BYTES[] = {128, 255, 0, 255};
    static const float FLOATS[] = {0.5f, 1, 0, 1};
    static const uint16_t HALVES[] = {0x3800, 0x3c00, 0, 0x3c00};
    static const struct {
        hw_pixel_format format;
        hw_bytes pixel;
        uint32_t color;
    } CASES[] = {
        {HW_PIXEL_RGBA8, {BYTES, 4}, 0x80ff00},     {HW_PIXEL_SRGBA8, {BYTES, 4}, 0x37ff00},
        {HW_PIXEL_RG8, {BYTES, 2}, 0x80ff00},       {HW_PIXEL_R32F, {FLOATS, 4}, 0x800000},
        {HW_PIXEL_RGBA32F, {FLOATS, 16}, 0x80ff00}, {HW_PIXEL_RGBA16F, {HALVES, 8}, 0x80ff00},
    };
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const hw_texture_desc desc = {1, 1, .format = CASES[i].format, .pixels = CASES[i].pixel};
        hw_texture_destroy(studio.engine, texture);
        texture = hw_texture_create(studio.engine, &desc);
        shoot(fill);
        ASSERT_PIXEL(32, 32, CASES[i].color);
    }
    studio_close();
}
END_TEST

START_TEST(each_layer_of_an_array_has_its_own_mipmaps) {
    static const uint8_t LAYERS[2][4][2] = {{{255, 0}, {0, 0}, {255, 0}, {0, 0}},
                                            {{0, 255}, {0, 255}, {0, 255}, {0, 255}}};
    studio_open_headless();
    material = fragment_material(
        "uniform sampler2DArray hw_texture0;"
        "void main() { color = textureLod(hw_texture0, vec3(uv, uv.x < 0.5 ? 0 : 1), 1); }",
        (hw_material_desc){0});
    const hw_texture_desc desc = {2, 2, 2, HW_PIXEL_RG8, HW_BYTES(LAYERS), .mipmaps = true};
    texture = hw_texture_create(studio.engine, &desc);
    shoot(fill);
    ck_assert_uint_eq(count_pixels(0x800000), 32 * 64);
    ASSERT_PIXEL(56, 32, GREEN);
    studio_close();
}
END_TEST

/* The second pass is hidden in part by the depth that the first left. */
static void draw_to_texture(hw_frame *frame) {
    hw_pass_desc pass = {flat_camera(), .target = texture, .clear_color = {0, 0, 1, 1}};
    hw_pass_begin(frame, &pass);
    draw_square(frame, 16, (hw_draw_desc){.position = {0, 48, 1}, .color = HW_RGB(1, 0, 0)});
    begin_flat_pass(frame);
    pass.clear = HW_CLEAR_NONE;
    hw_pass_begin(frame, &pass);
    draw_square(frame, 32, (hw_draw_desc){.position = {0, 32}, .color = HW_RGB(0, 0.5f, 0)});
    fill(frame);
}

START_TEST(a_colour_target_keeps_its_depth_and_can_be_sampled_and_read) {
    studio_open_headless();
    const hw_pixel_format format = _i ? HW_PIXEL_SRGBA8 : HW_PIXEL_RGBA8;
    texture = hw_texture_create(
        studio.engine, &(hw_texture_desc){32, 32, .format = format, .filter = HW_FILTER_NEAREST});
    shoot(draw_to_texture);
    ASSERT_PIXEL(4, 4, RED);
    ASSERT_PIXEL(24, 24, 0x008000);
    ASSERT_PIXEL(56, 56, BLUE);
    shoot_part(draw_to_texture, texture, (hw_rect){0});
    ck_assert_int_eq(studio.width, 32);
    ASSERT_PIXEL(0, 0, RED);
    ASSERT_PIXEL(12, 12, _i ? 0x00bc00 : 0x008000);
    studio_close();
}
END_TEST

static void cast_shadows(hw_frame *frame) {
    for (uint32_t layer = 0; layer < 2; layer++) {
        hw_pass_begin(frame,
                      &(hw_pass_desc){flat_camera(), .depth_target = depth, .target_layer = layer});
        draw_square(frame, 16, (hw_draw_desc){.position = {48.0 * layer, 0, 5}});
    }
    fill(frame);
}

START_TEST(layers_of_a_depth_target_cast_shadows) {
    studio_open_headless();
    material = fragment_material("uniform sampler2DArrayShadow hw_texture1; void main() {"
                                 "color = vec4(texture(hw_texture1, vec4(uv, 0, 0.5)),"
                                 "texture(hw_texture1, vec4(uv, 1, 0.5)), 0, 1); }",
                                 (hw_material_desc){0});
    depth = hw_texture_create(studio.engine,
                              &(hw_texture_desc){64, 64, 2, HW_PIXEL_DEPTH, .compare = true});
    shoot(cast_shadows);
    ASSERT_PIXEL(8, 56, GREEN);
    ASSERT_PIXEL(56, 56, RED);
    ck_assert_uint_eq(count_pixels(YELLOW), 64 * 64 - 2 * 16 * 16);
    studio_close();
}
END_TEST

/* Megabytes each, where a slice is a small part of one. */
enum { BIG = 1024, POINTS = BIG * BIG / 4 };

typedef struct big_content {
    hw_texture texture;
    hw_mesh points;
} big_content;

static hw_content_type big_type;

/* Texel i holds i, and point i names texel 4i, so that a slice out of place shows. */
static hw_result load_big(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    static float texels[BIG * BIG];
    static uint32_t numbers[POINTS], indices[POINTS];
    for (uint32_t i = 0; i < BIG * BIG; i++) {
        texels[i] = (float)i;
    }
    for (uint32_t i = 0; i < POINTS; i++) {
        numbers[i] = 4 * i;
        indices[i] = POINTS - 1 - i;
    }
    const hw_vertex_layout layout = {sizeof numbers[0], {{HW_ATTRIBUTE_UINT, 0}}};
    big_content *big = request->data;
    big->texture = hw_load_texture(
        load, &(hw_texture_desc){BIG, BIG, .format = HW_PIXEL_R32F, .pixels = HW_BYTES(texels)});
    big->points =
        hw_load_mesh(load, &(hw_mesh_desc){numbers, POINTS, indices, POINTS, .layout = &layout});
    return HW_OK;
}

static void draw_big(hw_frame *frame) {
    const big_content *big = hw_want(frame, big_type, HW_KEY(0), 0).data;
    begin_flat_pass(frame);
    if (big) {
        hw_draw(frame, &(hw_draw_desc){big->points, material, .textures = {big->texture}});
    }
}

START_TEST(an_upload_that_is_sliced_arrives_whole) {
    studio_open_headless();
    /* Every 64th point lights a pixel of its own; any that is wrong paints them all red. */
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in uint number; uniform sampler2D hw_texture0;"
                  "out vec4 tint; void main() { int i = int(number), cell = i / 256;"
                  "float texel = texelFetch(hw_texture0, ivec2(i % 1024, i / 1024), 0).r;"
                  "bool right = i == 4 * gl_VertexID && texel == float(i);"
                  "tint = vec4(!right, right, 0, 1); gl_PointSize = right ? 1 : 64;"
                  "vec2 at = (vec2(cell % 64, cell / 64) + 0.5) / 32 - 1;"
                  "gl_Position = vec4(right && i % 256 != 0 ? vec2(9) : at, right ? 0 : -0.5, 1);}",
        .fragment = "in vec4 tint; out vec4 color; void main() { color = tint; }"};
    const hw_material_desc desc = {hw_shader_create(studio.engine, &shader), .topology = HW_POINTS};
    material = hw_material_create(studio.engine, &desc);
    big_type = hw_content_type_add(
        studio.engine, &(hw_content_type_desc){.data_size = sizeof(big_content), .load = load_big});
    shoot(draw_big);
    ck_assert_uint_eq(count_pixels(GREEN), 64 * 64);
    studio_close();
}
END_TEST

static hw_content_type stripes_type;

/* Red and green columns in the first layer, and blue and black ones in the second. */
static hw_result load_stripes(hw_load *load, const hw_load_request *request, void *user) {
    static const uint8_t LAYERS[2][2][4] = {{{254, 0, 0}, {0, 254, 0}}, {{0, 0, 254}, {0, 0, 0}}};
    (void)user;
    void *pixels;
    *(hw_texture *)request->data = hw_load_texture_in_place(
        load, &(hw_texture_desc){2, 1, 2, .pixels.size = sizeof LAYERS, .mipmaps = true}, &pixels);
    memcpy(pixels, LAYERS, sizeof LAYERS);
    return HW_OK;
}

static void draw_stripes(hw_frame *frame) {
    const hw_texture *stripes = hw_want(frame, stripes_type, HW_KEY(0), 0).data;
    begin_flat_pass(frame);
    if (stripes) {
        draw_square(frame, STUDIO_SIZE,
                    (hw_draw_desc){.material = material, .textures = {*stripes}});
    }
}

START_TEST(mipmaps_are_built_from_what_a_load_writes_in_place) {
    studio_open_headless();
    material = fragment_material("uniform sampler2DArray hw_texture0; void main() {"
                                 "color = texelFetch(hw_texture0, ivec3(0, 0, uv.x * 2), 1); }",
                                 (hw_material_desc){0});
    stripes_type =
        hw_content_type_add(studio.engine, &(hw_content_type_desc){.data_size = sizeof(hw_texture),
                                                                   .load = load_stripes});
    shoot(draw_stripes);
    ASSERT_PIXEL(16, 32, 0x7f7f00);
    ASSERT_PIXEL(48, 32, 0x00007f);
    studio_close();
}
END_TEST

SUITE(TEST(rows_start_at_v_0_and_a_patch_changes_only_its_own),
      TEST(every_colour_format_is_sampled_at_its_value),
      TEST(each_layer_of_an_array_has_its_own_mipmaps),
      TEST_EACH(a_colour_target_keeps_its_depth_and_can_be_sampled_and_read, 2),
      TEST(layers_of_a_depth_target_cast_shadows), TEST(an_upload_that_is_sliced_arrives_whole),
      TEST(mipmaps_are_built_from_what_a_load_writes_in_place))
