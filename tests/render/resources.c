/* Making, changing and destroying resources. The null back end reports any frame that names one
 * which it does not have, and rig_destroy fails on that. */
#include "tests/support/rig.h"

#include "render/resources/mipmap.h"

#include <string.h>

static void draw_and_destroy(hw_frame *frame, void *user) {
    (void)user;
    hw_engine *engine = hw_frame_engine(frame);
    const hw_mesh_desc triangle = rig_triangle();
    const hw_mesh mesh = hw_mesh_create(engine, &triangle);
    const hw_texture texture =
        hw_texture_create(engine, &(hw_texture_desc){.width = 2, .height = 2});
    const hw_material material =
        hw_material_create(engine, &(hw_material_desc){.textures = {texture}});
    hw_draw(frame, &(hw_draw_desc){.mesh = mesh, .material = material});
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_mesh_transient(frame, &triangle)});
    hw_mesh_destroy(engine, mesh);
    hw_texture_destroy(engine, texture);
    hw_material_destroy(engine, material);
}

START_TEST(nothing_is_freed_while_a_frame_names_it_and_nothing_piles_up) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){.draw = draw_and_destroy});
    hw_engine_run_frames(engine, 5);
    const hw_stats early = hw_engine_stats(engine);
    hw_engine_run_frames(engine, 500);
    const hw_stats late = hw_engine_stats(engine);
    ck_assert(late.meshes == early.meshes && late.materials == early.materials);
    ck_assert_uint_eq(late.textures, 1); /* the front frame's, which may be drawn again */
    ck_assert_uint_eq(late.skipped_primitives, 0);
    rig_destroy(engine);
}
END_TEST

/* Unlimited frames on a clock that stands still leave no time for deleting. */
START_TEST(nothing_piles_up_when_frames_leave_no_time) {
    hw_engine *engine = rig_create(
        _i, (hw_engine_desc){.draw = draw_and_destroy, .pacing.mode = HW_PACING_UNLIMITED});
    hw_engine_run_frames(engine, 500);
    ck_assert_uint_lt(hw_engine_stats(engine).textures, 50);
    rig_destroy(engine);
}
END_TEST

static void keep_a_transient(hw_frame *frame, void *kept) {
    const hw_mesh_desc triangle = rig_triangle();
    const hw_mesh fresh = hw_mesh_transient(frame, &triangle);
    if (((hw_mesh *)kept)->id) {
        hw_draw(frame, &(hw_draw_desc){.mesh = *(hw_mesh *)kept});
    }
    *(hw_mesh *)kept = fresh;
}

START_TEST(a_transient_mesh_is_stale_in_the_next_frame) {
    hw_mesh kept = {0};
    hw_engine *engine =
        rig_create(RIG_INLINE, (hw_engine_desc){.update = keep_a_transient, .user = &kept});
    hw_engine_run_frames(engine, 2);
    expect_message("stale");
    rig_destroy(engine);
}
END_TEST

static void expect_error(hw_engine *engine, hw_result code, const char *field) {
    ck_assert_int_eq(hw_engine_last_error(engine).code, code);
    ck_assert_ptr_nonnull(strstr(hw_engine_last_error(engine).message, field));
    expect_message(field);
}

START_TEST(a_bad_mesh_is_refused_with_the_field_to_change) {
    const hw_vertex vertices[3] = {0};
    const struct {
        hw_mesh_desc desc;
        const char *field;
    } cases[] = {
        {{.vertex_count = 3}, "vertices is NULL"},
        {{vertices, 3, .index_count = 3}, "indices is NULL"},
        {{vertices, 3, (uint32_t[]){0, 1, 3}, .index_count = 3}, "indices holds 3"},
        {{vertices, 3, (uint16_t[]){0, 9, 1}, 3, .index_type = HW_INDEX_UINT16}, "indices holds 9"},
        {{vertices, .vertex_count = UINT32_MAX}, "2 GB"},
        {{vertices, 3, .layout = &(hw_vertex_layout){.stride = 6}}, "stride"},
        {{vertices, 3, .layout = &(hw_vertex_layout){8, {{HW_ATTRIBUTE_FLOAT3, 0}}}}, "offset"},
    };
    hw_engine *engine = rig_create(RIG_INLINE, (hw_engine_desc){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_uint_eq(hw_mesh_create(engine, &cases[i].desc).id, 0);
        expect_error(engine, HW_ERROR_ARGUMENT, cases[i].field);
    }
    ck_assert_uint_ne(hw_mesh_create(engine, &(hw_mesh_desc){0}).id, 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(a_bad_texture_or_patch_is_refused_with_the_field_to_change) {
    const uint8_t pixels[2 * 2 * 4] = {0};
    const struct {
        hw_texture_desc desc;
        const char *field;
    } cases[] = {
        {{.width = 2}, "width and height"},
        {{2, 3, .pixels = HW_BYTES(pixels)}, "pixels.size is 16"},
        {{2, 2, .mipmaps = true}, "mipmaps needs pixels"},
        {{2, 2, .compare = true}, "compare"},
    };
    const struct {
        hw_texture_patch patch;
        const char *field;
    } patches[] = {
        {{.layer = 1, .pixels = HW_BYTES(pixels)}, "layer"},
        {{{1, 0, 2, 2}, .pixels = HW_BYTES(pixels)}, "outside"},
        {{{0, 0, 1, 1}, .pixels = {pixels, 4}}, "whole layer"},
        {{.pixels = {pixels, 4}}, "pixels must hold"},
    };
    hw_engine *engine = rig_create(RIG_INLINE, (hw_engine_desc){0});
    const hw_texture texture = hw_texture_create(
        engine, &(hw_texture_desc){2, 2, .pixels = HW_BYTES(pixels), .mipmaps = true});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_uint_eq(hw_texture_create(engine, &cases[i].desc).id, 0);
        expect_error(engine, HW_ERROR_ARGUMENT, cases[i].field);
        ck_assert_int_eq(hw_texture_update(engine, texture, &patches[i].patch), HW_ERROR_ARGUMENT);
        expect_error(engine, HW_ERROR_ARGUMENT, patches[i].field);
    }
    ck_assert_int_eq(
        hw_texture_update(engine, texture, &(hw_texture_patch){.pixels = HW_BYTES(pixels)}), HW_OK);
    rig_frame(engine);
    rig_destroy(engine);
}
END_TEST

START_TEST(the_host_destroys_only_what_is_its_own_and_only_once) {
    hw_engine *engine = rig_create(RIG_INLINE, (hw_engine_desc){.limits.max_textures = 1});
    const hw_texture_desc desc = {.width = 1, .height = 1};
    const hw_texture texture = hw_texture_create(engine, &desc);
    ck_assert_uint_eq(hw_texture_create(engine, &desc).id, 0);
    expect_error(engine, HW_ERROR_LIMIT, "limits.max_textures");

    ck_assert_int_eq(hw_texture_destroy(engine, (hw_texture){0}), HW_OK);
    ck_assert_int_eq(hw_texture_destroy(engine, texture), HW_OK);
    ck_assert_int_eq(hw_texture_destroy(engine, texture), HW_ERROR_STALE);
    expect_error(engine, HW_ERROR_STALE, "hw_texture_destroy");
    ck_assert_int_eq(hw_mesh_destroy(engine, hw_engine_builtins(engine)->cube), HW_ERROR_ARGUMENT);
    expect_error(engine, HW_ERROR_ARGUMENT, "belongs to the engine");

    rig_frame(engine);
    ck_assert_uint_ne(hw_texture_create(engine, &desc).id, 0);
    rig_destroy(engine);
}
END_TEST

static size_t pack(hw_texture_desc desc, void *bytes) {
    hw__reporter reporter = {0};
    hw__texture_spec spec;
    desc.mipmaps = true;
    ck_assert_int_eq(hw__texture_spec_of(&desc, &spec, &reporter, "test"), HW_OK);
    hw__texture_pack(desc.pixels.data, &spec, bytes);
    return hw__texture_bytes(&spec);
}

START_TEST(mipmaps_average_each_layer_down_to_one_pixel) {
    const uint8_t layers[] = {0, 40, 80, 120, /* */ 200, 200, 100, 100};
    const uint8_t smaller[] = {20, 100, 200, 100, /* */ 60, 150};
    uint8_t bytes[32];
    ck_assert_uint_eq(
        pack((hw_texture_desc){4, 1, 2, HW_PIXEL_R8, .pixels = HW_BYTES(layers)}, bytes), 14);
    ck_assert_mem_eq(bytes + sizeof layers, smaller, sizeof smaller);

    const uint8_t black_and_white[] = {0, 0, 0, 0, 255, 255, 255, 255};
    pack((hw_texture_desc){1, 2, 0, HW_PIXEL_SRGBA8, .pixels = HW_BYTES(black_and_white)}, bytes);
    ck_assert(bytes[8] >= 180 && bytes[8] <= 188 && bytes[11] == 128); /* half the light is 188 */

    float heights[5] = {1, 2, 3, 1000};
    float levels[5];
    pack((hw_texture_desc){2, 2, 0, HW_PIXEL_R32F, .pixels = {heights, 16}}, levels);
    ck_assert(levels[4] == 251.5f);
}
END_TEST

START_TEST(each_channel_of_a_colour_mipmap_is_what_it_would_be_alone) {
    enum { PIXELS = 21 * 6 };
    const int32_t width = _i ? 21 : 6, height = PIXELS / width;
    uint8_t colors[PIXELS][4], color_levels[2 * PIXELS][4], alone[PIXELS], levels[2 * PIXELS];
    for (size_t i = 0; i < sizeof colors; i++) {
        colors[i / 4][i % 4] = (uint8_t)(i * i * 31 / 7);
    }
    pack((hw_texture_desc){width, height, .pixels = HW_BYTES(colors)}, color_levels);
    for (size_t channel = 0; channel < 4; channel++) {
        for (size_t i = 0; i < PIXELS; i++) {
            alone[i] = colors[i][channel];
        }
        const size_t count = pack(
            (hw_texture_desc){width, height, 0, HW_PIXEL_R8, .pixels = HW_BYTES(alone)}, levels);
        for (size_t i = 0; i < count; i++) {
            ck_assert_uint_eq(color_levels[i][channel], levels[i]);
        }
    }
}
END_TEST

static int32_t widths[8];
static size_t images;

static void note_image(const hw_image *image, void *user) {
    (void)user;
    ck_assert((image->rgba != NULL) == (image->width > 0));
    widths[images++] = image->width;
}

START_TEST(every_read_back_is_delivered_once_in_order_even_at_the_end) {
    const hw_rect rects[] = {{0}, {1275, 0, 10, 10}, {-5, -5, 2, 2}, {0, 0, 3, 3}, {0, 0, 4, 4}};
    const int32_t expected[] = {1280, 5, 0, 3, 4, 1280, 0};
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    for (size_t i = 0; i < COUNT_OF(rects); i++) {
        hw_read_back(engine, &(hw_read_back_desc){note_image, .rect = rects[i]});
    }
    rig_frame(engine);
    ck_assert_uint_eq(images, COUNT_OF(rects));

    hw_read_back(engine, &(hw_read_back_desc){.done = note_image});
    hw_engine_step(engine);
    hw_engine_sync(engine);
    hw_read_back(engine, &(hw_read_back_desc){.done = note_image}); /* no frame will take it */
    rig_destroy(engine);
    ck_assert_uint_eq(images, COUNT_OF(expected));
    ck_assert_mem_eq(widths, expected, sizeof expected);
}
END_TEST

static int outstanding;

static void ask_again(const hw_image *image, void *engine) {
    outstanding -= image != NULL;
    outstanding += hw_read_back(engine, &(hw_read_back_desc){ask_again, .user = engine}) == HW_OK;
}

START_TEST(a_chain_of_read_backs_is_refused_when_the_engine_closes) {
    hw_engine *engine = rig_create(_i, (hw_engine_desc){0});
    ask_again(NULL, engine);
    hw_engine_run_frames(engine, 10);
    ck_assert_int_eq(outstanding, 1);
    hw_engine_close(engine);
    ck_assert_int_eq(outstanding, 0);
    expect_message("closing");
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(a_chain_of_read_backs_is_refused_when_the_engine_closes, BOTH_MODES),
      TEST_EACH(nothing_is_freed_while_a_frame_names_it_and_nothing_piles_up, BOTH_MODES),
      TEST_EACH(nothing_piles_up_when_frames_leave_no_time, BOTH_MODES),
      TEST(a_transient_mesh_is_stale_in_the_next_frame),
      TEST(a_bad_mesh_is_refused_with_the_field_to_change),
      TEST(a_bad_texture_or_patch_is_refused_with_the_field_to_change),
      TEST(the_host_destroys_only_what_is_its_own_and_only_once),
      TEST(mipmaps_average_each_layer_down_to_one_pixel),
      TEST_EACH(each_channel_of_a_colour_mipmap_is_what_it_would_be_alone, 2),
      TEST_EACH(every_read_back_is_delivered_once_in_order_even_at_the_end, BOTH_MODES))
