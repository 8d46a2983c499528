/* Compressed textures, mipmaps that the host gives, cubes, and anisotropic filtering. */
#include "tests/render/gl/studio.h"
#include "tests/support/os.h"

#include <stdlib.h>
#include <string.h>

static hw_texture texture;
static hw_material material;

static void fill(hw_frame *frame) {
    begin_flat_pass(frame);
    draw_square(frame, 64, (hw_draw_desc){.material = material, .textures = {texture}});
}

static void use(const char *fragment) {
    material = fragment_material(fragment, (hw_material_desc){0});
}

static void replace_texture(hw_texture_desc desc) {
    hw_texture_destroy(studio.engine, texture);
    texture = hw_texture_create(studio.engine, &desc);
}

/* A BC1 block of one colour, which has 5, 6 and 5 bits. */
typedef struct block {
    uint16_t color, unused[3];
} block;

enum { BC1_RED = 0xf800, BC1_GREEN = 0x07e0, BC1_BLUE = 0x001f, BC1_YELLOW = 0xffe0 };

START_TEST(every_compressed_format_is_sampled_at_its_value) {
    /* Red is about a half and green is full; alpha, where there is any, is a fifth. */
    static const uint8_t BC1[8] = {0xe0, 0x87};
    static const uint8_t BC1_HOLE[8] = {0, 0, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
    static const uint8_t BC2[16] = {0x33, 0x33, 0x33, 0x33, 0x33, 0x33, 0x33, 0x33, 0xe0, 0x87};
    static const uint8_t BC3[16] = {0x33, [8] = 0xe0, 0x87};
    static const uint8_t BC5[16] = {0x84, [8] = 0xff};
    /* Mode 6: its marker, then seven bits for each end of each channel. */
    const uint64_t bc7[2] = {1 << 6 | 0x42 << 7 | 0x7f << 21 | UINT64_C(0x19) << 49 |
                             UINT64_C(1) << 63};
    const struct {
        hw_pixel_format format;
        hw_bytes block;
        uint32_t color; /* with alpha for blue */
    } cases[] = {
        {HW_PIXEL_BC1, HW_BYTES(BC1), 0x84ffff},      {HW_PIXEL_BC1_SRGB, HW_BYTES(BC1), 0x3bffff},
        {HW_PIXEL_BC1, HW_BYTES(BC1_HOLE), 0x000000}, {HW_PIXEL_BC1_SRGB, HW_BYTES(BC1_HOLE), 0},
        {HW_PIXEL_BC2, HW_BYTES(BC2), 0x84ff33},      {HW_PIXEL_BC2_SRGB, HW_BYTES(BC2), 0x3bff33},
        {HW_PIXEL_BC3, HW_BYTES(BC3), 0x84ff33},      {HW_PIXEL_BC3_SRGB, HW_BYTES(BC3), 0x3bff33},
        {HW_PIXEL_BC4, {BC5, 8}, 0x8400ff},           {HW_PIXEL_BC5, HW_BYTES(BC5), 0x84ffff},
        {HW_PIXEL_BC7, HW_BYTES(bc7), 0x85ff33},      {HW_PIXEL_BC7_SRGB, HW_BYTES(bc7), 0x3cff33},
    };
    studio_open_headless();
    use("uniform sampler2D hw_texture0; void main() { color = texture(hw_texture0, uv).rgaa; }");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        replace_texture(
            (hw_texture_desc){4, 4, .format = cases[i].format, .pixels = cases[i].block});
        shoot(fill);
        ck_assert_msg(colors_match(pixel(32, 32), cases[i].color), "case %zu is %06x", i,
                      pixel(32, 32));
    }
    studio_close();
}
END_TEST

START_TEST(given_levels_come_layer_by_layer_and_can_be_patched) {
    /* Levels of 6 by 3, 3 by 1 and 1 by 1 pixels take two blocks, one and one. */
    static const block BLOCKS[2][4] = {
        {{BC1_RED, {0}}, {BC1_RED, {0}}, {BC1_GREEN, {0}}, {BC1_BLUE, {0}}},
        {{BC1_YELLOW, {0}}, {BC1_YELLOW, {0}}, {0xffff, {0}}, {BC1_RED, {0}}}};
    studio_open_headless();
    use("uniform sampler2DArray hw_texture0; void main() {"
        "color = textureLod(hw_texture0, vec3(fract(uv.x * 3), 0, floor(uv.y * 2)), floor(uv.x * "
        "3)); }");
    replace_texture((hw_texture_desc){6, 3, 2, HW_PIXEL_BC1, HW_BYTES(BLOCKS),
                                      .filter = HW_FILTER_NEAREST, .levels = 3});
    shoot(fill);
    static const uint32_t COLORS[2][3] = {{RED, GREEN, BLUE}, {YELLOW, WHITE, RED}};
    for (int32_t i = 0; i < 6; i++) {
        ASSERT_PIXEL(18 + 21 * (i % 3), 48 - 32 * (i / 3), COLORS[i / 3][i % 3]);
    }
    const hw_bytes blue = HW_BYTES(BLOCKS[0][3]);
    hw_texture_update(studio.engine, texture,
                      &(hw_texture_patch){.layer = 1, .pixels = blue, .level = 1});
    hw_texture_update(studio.engine, texture, &(hw_texture_patch){{4, 0, 2, 3}, .pixels = blue});
    shoot(fill);
    ASSERT_PIXEL(39, 16, BLUE);
    ASSERT_PIXEL(18, 48, BLUE);
    ASSERT_PIXEL(4, 48, RED);
    studio_close();
}
END_TEST

/* Its rows of blocks do not divide a slice evenly, and its last row is not whole. */
enum { WIDE = 1500, TALL = 1022, ACROSS = WIDE / 4, DOWN = (TALL + 3) / 4, SMALLER = 188 * 128 };

static hw_content_type big_type;

static hw_result load_big(hw_load *load, const hw_load_request *request, void *is_in_place) {
    static uint8_t blocks[ACROSS * DOWN + SMALLER][8];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i][0] = (uint8_t)(i % 251);
    }
    hw_texture_desc desc = {WIDE, TALL, .format = HW_PIXEL_BC4, .pixels = HW_BYTES(blocks),
                            .levels = 2};
    hw_texture *made = request->data;
    if (*(const bool *)is_in_place) {
        void *pixels;
        desc.pixels.data = NULL;
        *made = hw_load_texture_in_place(load, &desc, &pixels);
        memcpy(pixels, blocks, sizeof blocks);
    } else {
        *made = hw_load_texture(load, &desc);
    }
    return HW_OK;
}

static void draw_big(hw_frame *frame) {
    const hw_texture *big = hw_want(frame, big_type, HW_KEY(0), 0).data;
    texture = big ? *big : texture;
    fill(frame);
}

START_TEST(a_compressed_upload_that_is_sliced_arrives_whole) {
    studio_open_headless();
    use("uniform sampler2D hw_texture0;"
        "bool right(int level, int first, int across, int i) {"
        "  float value = texelFetch(hw_texture0, 4 * ivec2(i % across, i / across), level).r;"
        "  return int(value * 255 + 0.5) == (first + i) % 251; }"
        "void main() { bool ok = true;"
        "  for (int i = int(gl_FragCoord.y) * 64 + int(gl_FragCoord.x); i < 96000; i += 4096)"
        "    ok = ok && right(0, 0, 375, i) && right(1, 96000, 188, i % 24064);"
        "  color = vec4(!ok, ok, 0, 1); }");
    bool is_in_place = _i;
    big_type = hw_content_type_add(
        studio.engine, &(hw_content_type_desc){
                           .data_size = sizeof texture, .load = load_big, .user = &is_in_place});
    shoot(draw_big);
    ck_assert_uint_eq(count_pixels(GREEN), 64 * 64);
    studio_close();
}
END_TEST

START_TEST(what_the_driver_lacks_is_known_and_is_refused_by_name) {
    static const uint8_t BLOCK[16];
    if (!test_os_hide_gl_extensions(
            "-GL_ARB_texture_compression_bptc -GL_ARB_texture_filter_anisotropic "
            "-GL_EXT_texture_filter_anisotropic")) {
        return;
    }
    studio_open_headless();
    const hw_gpu_info *gpu = &hw_engine_get_info(studio.engine)->gpu;
    ck_assert(!(gpu->pixel_formats >> HW_PIXEL_BC7 & 1) && gpu->pixel_formats >> HW_PIXEL_BC3 & 1);
    ck_assert_uint_eq(gpu->max_anisotropy, 1);
    replace_texture((hw_texture_desc){4, 4, .format = HW_PIXEL_BC3, .pixels = HW_BYTES(BLOCK),
                                      .anisotropy = 16});
    replace_texture((hw_texture_desc){4, 4, .format = HW_PIXEL_BC7, .pixels = HW_BYTES(BLOCK)});
    shoot(fill);
    studio_expect_message("does not have HW_PIXEL_BC7");
    studio_close();
}
END_TEST

static void paint_a_face(hw_frame *frame) {
    hw_pass_begin(
        frame, &(hw_pass_desc){.target = texture, .target_layer = 3, .clear_color = {1, 0, 1, 1}});
    fill(frame);
}

START_TEST(a_cube_has_six_faces_and_no_seams) {
    static const uint32_t COLORS[6] = {RED, GREEN, BLUE, YELLOW, WHITE, 0x00ffff};
    static const uint8_t FACES[6][4] = {{255, 0, 0},   {0, 255, 0},     {0, 0, 255},
                                        {255, 255, 0}, {255, 255, 255}, {0, 255, 255}};
    studio_open_headless();
    use("uniform samplerCube hw_texture0; void main() { int face = int(uv.x * 6);"
        "vec3 way = vec3(equal(ivec3(face / 2), ivec3(0, 1, 2))) * (face % 2 == 0 ? 1 : -1);"
        "color = textureLod(hw_texture0, uv.y < 0.5 ? way : vec3(1, 1, 0), 0); }");
    replace_texture((hw_texture_desc){1, 1, .pixels = HW_BYTES(FACES), .cube = true});
    shoot(fill);
    for (int32_t face = 0; face < 6; face++) {
        ASSERT_PIXEL(5 + 11 * face, 48, COLORS[face]);
    }
    ASSERT_PIXEL(32, 16, 0x800080);
    shoot(paint_a_face);
    ASSERT_PIXEL(38, 48, 0xff00ff);
    ASSERT_PIXEL(27, 48, BLUE);
    studio_close();
}
END_TEST

START_TEST(anisotropy_keeps_stripes_that_run_along_a_slant) {
    static uint8_t stripes[64][64];
    for (size_t i = 0; i < sizeof stripes; i++) {
        stripes[i / 64][i % 64] = i % 8 < 4 ? 255 : 0;
    }
    studio_open_headless();
    use("uniform sampler2D hw_texture0; void main() { color = texture(hw_texture0, uv * vec2(1, "
        "8)); }");
    int contrast[2];
    for (uint32_t i = 0; i < 2; i++) {
        replace_texture((hw_texture_desc){64, 64, 0, HW_PIXEL_R8, HW_BYTES(stripes), true,
                                          .anisotropy = 100 * i});
        shoot(fill);
        contrast[i] = (int)(pixel(33, 32) >> 16) - (int)(pixel(37, 32) >> 16);
    }
    ck_assert_int_lt(abs(contrast[0]), 10);
    ck_assert_int_gt(contrast[1], 150);
    studio_close();
}
END_TEST

SUITE(TEST(every_compressed_format_is_sampled_at_its_value),
      TEST(given_levels_come_layer_by_layer_and_can_be_patched),
      TEST_EACH(a_compressed_upload_that_is_sliced_arrives_whole, 2),
      TEST(what_the_driver_lacks_is_known_and_is_refused_by_name),
      TEST(a_cube_has_six_faces_and_no_seams),
      TEST(anisotropy_keeps_stripes_that_run_along_a_slant))
