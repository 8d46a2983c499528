/* A host with a GL context of its own, and a scene that shows whether the two get in each other's
 * way. */
#pragma once

#include "tests/render/gl/studio.h"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

extern const hw_engine_desc HOSTED;

/** Leaves a blue framebuffer bound to draw to, which is set to read nothing. */
void open_host(GLsizei samples);
void close_host(void);
void attach_buffer(GLenum point, GLenum format, GLsizei samples);

/** Each of these settings would spoil the engine's picture if it were left in force. */
void set_hostile_state(void);

extern hw_texture target;
extern bool reversed_depth;

/** Makes what the scene needs, `target` among it. */
void make_textures(void);
void draw_squares(hw_frame *frame);
void busy_scene(hw_frame *frame);
void assert_busy_scene(uint32_t background);
