/* One small GL engine for a test, and pictures of what it draws. */
#pragma once

#include <headway/headway.h>

#include "tests/support/suite.h"

enum { STUDIO_SIZE = 64 };

/* Colours are 0xRRGGBB. */
enum {
    BLACK = 0x000000,
    WHITE = 0xffffff,
    RED = 0xff0000,
    GREEN = 0x00ff00,
    BLUE = 0x0000ff,
    YELLOW = 0xffff00,
};

typedef struct studio_state {
    hw_engine *engine;
    const hw_builtins *builtins;
    void (*scene)(hw_frame *frame);
    char log[4096]; /* every message since it was last emptied */

    int32_t width, height; /* of the latest picture */
    uint8_t rgba[4 * 256 * 256];
} studio_state;

extern studio_state studio;

/** Makes an engine inline, deterministic, logged here, and STUDIO_SIZE square unless it has a size.
 */
hw_engine_desc studio_desc(hw_engine_desc desc);

/** Opens such an engine, which draws `studio.scene`. */
void studio_open(hw_engine_desc desc);
void studio_open_headless(void);

/** Destroys it, and fails if the log is not empty. */
void studio_close(void);

/** Checks that the log holds one message, with this text in it, and empties it. */
void studio_expect_message(const char *part);

/** Draws a frame of `scene`, and reads it back. If the environment names a folder in
 *  HEADWAY_TEST_PICTURES, the picture is also saved there, under the test's name. */
void shoot(void (*scene)(hw_frame *frame));
void shoot_part(void (*scene)(hw_frame *frame), hw_texture texture, hw_rect rect);

/** The colour of a pixel of the picture, from its top left. */
uint32_t pixel(int32_t x, int32_t y);
uint32_t count_pixels(uint32_t color);
bool colors_match(uint32_t a, uint32_t b);

#define ASSERT_PIXEL(x, y, color)                                                                  \
    ck_assert_msg(colors_match(pixel(x, y), color), "pixel (%d, %d) is %06x, not %06x", x, y,      \
                  pixel(x, y), (uint32_t)(color))

/** Looks down -z from z = 10, so that x and y from 0 to STUDIO_SIZE fill a square target. */
hw_camera flat_camera(void);
void begin_flat_pass(hw_frame *frame);

/** Draws the ready-made quad, unlit unless `draw` has a material, with sides of this length. */
void draw_square(hw_frame *frame, float side, hw_draw_desc draw);

/** A material whose vertex stage passes on `uv`, and whose fragment stage has `out vec4 color`. */
hw_material fragment_material(const char *fragment, hw_material_desc desc);
