/* How any thread ends the render thread's sleep. */
#pragma once

#include "render/window/window.h"
#include "threads/semaphore.h"

/** The atomics are sequentially consistent: the render thread sets `asleep_in` and then looks for a
 *  reason to wake, and others give a reason and then look at `asleep_in`. All zero is ready. */
typedef struct hw__wake {
    _Atomic bool quit_asked;
    _Atomic bool frame_asked;
    _Atomic(hw__window *) asleep_in; /* whose queue of events `semaphore` does not reach */
    hw__semaphore semaphore;
} hw__wake;

/** Makes the render thread look for work. `wake` is an hw__wake. Never blocks. */
void hw__wake_renderer(void *wake);

void hw__wake_for_frame(hw__wake *wake);

/** Safe in a signal handler. */
void hw__wake_to_quit(hw__wake *wake);

/** Render thread: clears `quit_asked` or `frame_asked`, and returns what it was. */
static inline bool hw__wake_take(_Atomic bool *asked) {
    return atomic_load_explicit(asked, memory_order_relaxed) && atomic_exchange(asked, false);
}
