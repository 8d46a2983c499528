#include "tests/support/rig.h"

#include "engine/engine.h"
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
    ck_assert_uint_eq(hw_measure_text(frame, &(hw_text_desc){.text = "ü東\n村"}).missing, 2);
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

static struct {
    int sizes, first_px;
    uint32_t characters, first_character;
} labels;

static void draw_labels(hw_frame *frame, void *user) {
    (void)user;
    for (int size = labels.first_px; size < labels.first_px + labels.sizes; size++) {
        for (uint32_t i = 0; i < labels.characters; i++) {
            const uint32_t code = 0x100 + labels.first_character + i;
            const char text[3] = {(char)(0xc0 | code >> 6), (char)(0x80 | (code & 0x3f))};
            hw_draw_text(frame, &(hw_text_desc){text, .size_px = (float)size});
        }
    }
}

/* Uploads are the only thing that moves the clock. */
static hw_engine *open_for_labels(void) {
    return rig_create(RIG_INLINE, (hw_engine_desc){.draw = draw_labels,
                                                   .pacing.mode = HW_PACING_UNLIMITED,
                                                   .simulated.upload_bytes_per_s = 1e9,
                                                   .profile.on_frame = note_frame});
}

START_TEST(a_warm_frame_rasterises_nothing_however_large_or_many_its_glyphs) {
    labels.sizes = _i ? 20 : 240;
    labels.first_px = 4;
    labels.characters = _i ? 300 : 3;
    hw_engine *engine = open_for_labels();
    hw_engine_run_frames(engine, 4);
    const hw_ns warm_ns = rig.now_ns;
    hw_engine_run_frames(engine, 3);
    ck_assert_int_eq(rig.now_ns, warm_ns);
    ck_assert(last.primitives == (uint32_t)labels.sizes * labels.characters &&
              last.draw_calls == 1);
    ck_assert_uint_eq(hw_engine_stats(engine).textures, 1);
    rig_destroy(engine);
}
END_TEST

START_TEST(glyphs_that_are_no_longer_drawn_do_not_grow_the_atlas) {
    labels.sizes = 1;
    labels.characters = 1;
    hw_engine *engine = open_for_labels();
    for (uint32_t i = 0; i < 1000; i++) {
        labels.first_px = 100 + (int)i / 100;
        labels.first_character = i % 100;
        rig_frame(engine);
        ck_assert_uint_eq(engine->updater.canvas.glyphs.doublings, 0);
    }
    ck_assert_uint_gt(engine->updater.canvas.glyphs.first_frame, 0);
    rig_destroy(engine);
}
END_TEST

START_TEST(more_glyphs_than_the_largest_atlas_holds_are_drawn_and_reported) {
    labels.sizes = 50;
    labels.first_px = 206;
    labels.characters = 110;
    hw_engine *engine = open_for_labels();
    rig_frame(engine);
    ck_assert_uint_eq(last.primitives, 50 * 110);
    expect_message("fewer values of size_px");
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
      TEST_EACH(a_warm_frame_rasterises_nothing_however_large_or_many_its_glyphs, 2),
      TEST(glyphs_that_are_no_longer_drawn_do_not_grow_the_atlas),
      TEST(more_glyphs_than_the_largest_atlas_holds_are_drawn_and_reported),
      TEST(the_most_intricate_glyphs_rasterise_at_the_largest_size))
