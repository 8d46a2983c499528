/* A window that the system knows nothing of. It has a size, and no input but what is pushed. */
#pragma once

#include "render/window/window.h"

/** What it does with requests. */
typedef enum hw__virtual_window_kind {
    HW__WINDOW_OF_HOST,        /* nothing: the host carries them out */
    HW__WINDOW_BARE,           /* it changes size, and its clipboard is always empty */
    HW__WINDOW_WITH_CLIPBOARD, /* it changes size, and has a clipboard to itself */
} hw__virtual_window_kind;

/** Pushes its size and scale; or returns NULL, with the cause reported. */
hw__window *hw__virtual_window_create(const hw__backend_desc *desc, hw__virtual_window_kind kind);
