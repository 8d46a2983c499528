#include "tests/support/rig.h"

#include "render/text/font.h"

static hw_frame_stats last;

static void note_frame(const hw_frame_stats *stats, void *user) {
    (void)user;
    last = *stats;
}

static hw_engine *run(void (*draw)(hw_frame *, void *), uint64_t frames) {
    hw_engine *engine =
        rig_create(RIG_THREADED, (hw_engine_desc){.draw = draw, .profile.on_frame = note_frame});
    hw_engine_run_frames(engine, frames);
    return engine;
}

static float width_of(hw_frame *frame, const char *text) {
    return hw_measure_text(frame, &(hw_text_desc){.text = text}).width;
}

static void measure(hw_frame *frame, void *user) {
    (void)user;
    const hw_extent lines = hw_measure_text(frame, &(hw_text_desc){"i\r\nWWW\n", .size_px = 18});
    ck_assert(lines.width == 3 * width_of(frame, "W") && lines.height == 3 * 18);
    ck_assert(width_of(frame, "ü") == width_of(frame, "u"));
    ck_assert(width_of(frame, "a\xff\xc3z") == width_of(frame, "a\ufffd\ufffdz"));
    ck_assert(hw_measure_text(frame, &(hw_text_desc){"x", .size_px = 300}).width == 0);
}

START_TEST(text_is_measured_by_character_and_by_line) {
    hw_engine *engine = run(measure, 1);
    expect_message("size_px");
    rig_destroy(engine);
}
END_TEST

static void label(hw_frame *frame, void *user) {
    (void)user;
    hw_draw_panel(frame, &(hw_panel_desc){0, 0, 100, 20, NULL});
    hw_draw_text(frame, &(hw_text_desc){"a b", .shadow = true});
    hw_draw_text(frame, &(hw_text_desc){"ä", .size_px = 40});
}

START_TEST(panels_and_text_of_any_size_share_one_call) {
    hw_engine *engine = run(label, 1);
    ck_assert(last.primitives == 1 + 4 + 1 && last.draw_calls == 1);
    rig_destroy(engine);
}
END_TEST

static void huge_letters(hw_frame *frame, void *user) {
    (void)user;
    for (int size = 250; size <= 256; size++) {
        hw_draw_text(frame, &(hw_text_desc){"ABCDEFGHMW", .size_px = (float)size});
    }
}

START_TEST(more_glyphs_than_an_atlas_holds_are_all_drawn) {
    hw_engine *engine = run(huge_letters, 4);
    ck_assert(last.primitives == 70 && last.draw_calls > 1);
    ck_assert_uint_le(hw_engine_stats(engine).textures, 3);
    rig_destroy(engine);
}
END_TEST

/* The scratch memory is fixed, and a glyph that did not fit it would come out blank. */
START_TEST(the_most_intricate_glyphs_rasterise_at_the_largest_size) {
    const hw_allocator allocator = test_heap_allocator(&rig.heap);
    hw__fonts *fonts = hw__fonts_create(&allocator);
    const uint64_t calls = rig.heap.calls;
    for (uint32_t codepoint = 0x2580; codepoint < 0x2768;
         codepoint++) { /* shades, symbols, dingbats */
        const hw__glyph_picture picture =
            hw__fonts_rasterise(fonts, 0, codepoint, HW__LARGEST_TEXT_PX);
        int ink = 0;
        for (int i = 0; i < picture.box.width * picture.box.height; i++) {
            ink |= picture.coverage[i];
        }
        ck_assert_msg(ink != 0, "U+%04X is blank", codepoint);
    }
    ck_assert_uint_eq(rig.heap.calls, calls);
    hw__fonts_destroy(fonts, &allocator);
}
END_TEST

SUITE(TEST(text_is_measured_by_character_and_by_line),
      TEST(panels_and_text_of_any_size_share_one_call),
      TEST(more_glyphs_than_an_atlas_holds_are_all_drawn),
      TEST(the_most_intricate_glyphs_rasterise_at_the_largest_size))
