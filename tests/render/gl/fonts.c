/* The host's fonts, and text across a change of atlas. */
#include "tests/render/gl/studio.h"

#include <stdio.h>
#include <string.h>

#define ONLY_IN_MONO "\U0001D670"
#define ONLY_BUILT_IN "\u05d0"
#define IN_NONE "\U000F0000"

static hw_text_desc text = {.size_px = 40};

static hw_bytes mono_file(void) {
    static unsigned char bytes[1 << 20];
    FILE *file = fopen(MONO_FONT, "rb");
    ck_assert_ptr_nonnull(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return (hw_bytes){bytes, size};
}

static hw_font add_mono(bool fallback) {
    return hw_font_add(studio.engine, &(hw_font_desc){mono_file(), fallback});
}

static float width;

static void draw_text(hw_frame *frame) {
    hw_draw_text(frame, &text);
    width = hw_measure_text(frame, &text).width;
}

static uint64_t hash_of_picture(void) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < STUDIO_SIZE * STUDIO_SIZE; i++) {
        hash = hash * 31 + pixel(i, 0);
    }
    ck_assert_uint_gt(count_pixels(WHITE), 10);
    return hash;
}

static uint64_t picture_of(const char *words, hw_font font) {
    text.text = words;
    text.font = font;
    shoot(draw_text);
    return hash_of_picture();
}

START_TEST(a_text_is_drawn_and_measured_in_its_own_font) {
    studio_open_headless();
    const hw_font mono = add_mono(false), built_in = {0};
    const uint64_t in_mono = picture_of("ii", mono);
    const float narrow = width;
    picture_of("WW", mono);
    ck_assert(width == narrow);
    ck_assert(picture_of("ii", built_in) != in_mono && width < narrow / 1.5f);
    ck_assert(picture_of(ONLY_BUILT_IN, mono) == picture_of(ONLY_BUILT_IN, built_in));
    ck_assert(picture_of(ONLY_BUILT_IN, mono) != picture_of(IN_NONE, mono));
    studio_close();
}
END_TEST

START_TEST(a_fallback_fills_in_only_what_a_font_lacks) {
    studio_open_headless();
    const hw_font mono = add_mono(false), built_in = {0};
    const uint64_t letter = picture_of("i", built_in);
    ck_assert(picture_of(ONLY_IN_MONO, built_in) == picture_of(IN_NONE, built_in));
    add_mono(true);
    ck_assert(picture_of(ONLY_IN_MONO, built_in) == picture_of(ONLY_IN_MONO, mono));
    ck_assert(picture_of("i", built_in) == letter);
    studio_close();
}
END_TEST

START_TEST(what_is_not_a_whole_font_is_refused) {
    static const char NO_TABLES[32] = {0, 1};
    const hw_bytes file = mono_file();
    const struct {
        hw_bytes file;
        const char *clue;
    } cases[] = {{{0}, "not a TrueType"},
                 {HW_BYTES("wOF2 is a wrapper that browsers take"), "not a TrueType"},
                 {{file.data, 100}, "cut short"},
                 {{file.data, file.size / 2}, "cut short"},
                 {HW_BYTES(NO_TABLES), "outlines"}};
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_uint_eq(hw_font_add(studio.engine, &(hw_font_desc){.file = cases[i].file}).id, 0);
        studio_expect_message(cases[i].clue);
    }
    text = (hw_text_desc){"a", .font = {1}};
    shoot(draw_text);
    studio_expect_message("font is not");
    studio_close();
}
END_TEST

static void letters_around_a_new_atlas(hw_frame *frame) {
    hw_draw_text(frame, &(hw_text_desc){"a", .size_px = 40});
    for (int size = 240; size <= 256; size++) {
        hw_draw_text(frame, &(hw_text_desc){"ABCDEFGHMW", .y = 100, .size_px = (float)size});
    }
    hw_draw_text(frame, &(hw_text_desc){" b", .size_px = 40});
}

static void letters_alone(hw_frame *frame) {
    hw_draw_text(frame, &(hw_text_desc){"a", .size_px = 40});
    hw_draw_text(frame, &(hw_text_desc){" b", .size_px = 40});
}

START_TEST(text_looks_the_same_while_and_after_the_atlas_grows) {
    studio_open_headless();
    shoot(letters_alone);
    const uint64_t expected = hash_of_picture();
    for (int i = 0; i < 3; i++) {
        shoot(letters_around_a_new_atlas);
        ck_assert(hash_of_picture() == expected);
    }
    studio_close();
}
END_TEST

SUITE(TEST(a_text_is_drawn_and_measured_in_its_own_font),
      TEST(a_fallback_fills_in_only_what_a_font_lacks), TEST(what_is_not_a_whole_font_is_refused),
      TEST(text_looks_the_same_while_and_after_the_atlas_grows))
