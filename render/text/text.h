/* Lays out text and panels as primitives. These are draw.h's functions, without the check of the
 * thread. */
#pragma once

#include "render/record/recorder.h"
#include "render/text/glyphs.h"

void hw__text_draw(hw__glyphs *glyphs, hw__recorder *recorder, const hw_text_desc *desc);
hw_extent hw__text_measure(hw__glyphs *glyphs, const hw_text_desc *desc);
void hw__text_draw_panel(hw__glyphs *glyphs, hw__recorder *recorder, const hw_panel_desc *desc);
