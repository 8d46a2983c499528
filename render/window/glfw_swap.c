/* Swapping the window's buffers.
 *
 * On Wayland a swap with an interval waits for the compositor to ask for a frame, which it never
 * does of a window that cannot be seen, and GLFW is not told of that. So there the interval stays
 * zero, we do the waiting, and a long silence is what says that the window is hidden. */
#include "render/window/glfw.h"

#include "base/common.h"
#include "threads/os.h"

#define LONGEST_WAIT_NS HW_MS(100) /* for one frame */
#define HIDDEN_AFTER_NS HW_SECONDS(1)

void hw__glfw_swap(hw__glfw_window *window, bool vsync) {
    const bool on_wayland = window->base.ops->await_frame != NULL;
    const int interval = vsync && !on_wayland;
    if (window->swap_interval != interval) {
        window->swap_interval = interval;
        glfwSwapInterval(interval);
    }
    if (on_wayland && !window->frame.request) {
        hw__wayland_ask(window->handle, &window->frame.request);
        window->frame.asked_ns = hw__os_now();
    }
    glfwSwapBuffers(window->handle);
}

void hw__glfw_await_frame(hw__window *base) {
    const hw__glfw_window *window = HW__CONTAINER(base, hw__glfw_window, base);
    const hw_ns until_ns = hw__os_now() + LONGEST_WAIT_NS;
    glfwPollEvents(); /* the swap may have read the answer already, and a wait would not end for it
                       */
    for (hw_ns left_ns = LONGEST_WAIT_NS; window->frame.request && left_ns > 0;
         left_ns = until_ns - hw__os_now()) {
        glfwWaitEventsTimeout(hw__seconds(left_ns));
    }
}

void hw__glfw_notice_silence(hw__glfw_window *window) {
    const bool hidden =
        window->frame.request && hw__os_now() - window->frame.asked_ns > HIDDEN_AFTER_NS;
    if (hidden != window->frame.hidden) {
        window->frame.hidden = hidden;
        hw__window_push(&window->base, (hw_input_event){.type = HW_INPUT_VISIBLE, .on = !hidden});
    }
}
