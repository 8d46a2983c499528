/* A thread cannot have an EGL context current beside a GLX one, such as that of another engine's
 * window or of the host's. This puts the GLX one aside, without linking to GLX. */
#pragma once

#include <stdbool.h>

/** All zero is none. */
typedef struct hw__glx_current {
    void *library, *display, *context;
    unsigned long draw, read;
} hw__glx_current;

/** Releases the thread's GLX context. False if it has none. */
bool hw__glx_put_aside(hw__glx_current *current);

/** Makes current again whatever was put aside. */
void hw__glx_put_back(hw__glx_current *current);
