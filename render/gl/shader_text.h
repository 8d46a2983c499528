/* Takes a host's GLSL apart, so that the engine's prelude can go in the middle. */
#pragma once

#include <headway/core.h>

/** A byte-order mark and a leading #version line are in neither part. */
typedef struct hw__shader_text {
    hw_bytes extensions; /* the leading #extension lines, which GLSL wants before any code */
    const char *body;
    uint32_t body_line; /* the line of the host's text on which `body` starts, from 1 */
} hw__shader_text;

/** The parts point into `text`. NULL counts as empty. */
hw__shader_text hw__shader_text_split(const char *text);
