#include "engine/display/wake.h"

void hw__wake_renderer(void *wake) {
    hw__wake *signals = wake;
    hw__semaphore_post_up_to(&signals->semaphore, 1);
    hw__window *window = atomic_load(&signals->asleep_in);
    if (window) {
        window->ops->wake(window);
    }
}

void hw__wake_for_frame(hw__wake *wake) {
    if (!atomic_exchange(&wake->frame_asked, true)) { /* a write, even if it is set: to publish */
        hw__wake_renderer(wake);
    }
}

/* A window's queue of events cannot be woken from a signal handler, so that sleep runs its course.
 */
void hw__wake_to_quit(hw__wake *wake) {
    atomic_store(&wake->quit_asked, true);
    hw__semaphore_post_up_to(&wake->semaphore, 1);
}
