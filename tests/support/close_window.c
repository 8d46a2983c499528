/* close_window WINDOW_ID: asks an X11 window to close, as a window manager's button does. */
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    const Window window = argc == 2 ? strtoul(argv[1], NULL, 0) : 0;
    Display *display = window ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        fprintf(stderr, "usage: close_window WINDOW_ID, with DISPLAY set\n");
        return EXIT_FAILURE;
    }
    XEvent event = {.xclient = {
                        .type = ClientMessage,
                        .window = window,
                        .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                        .format = 32,
                        .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)},
                    }};
    const Status sent = XSendEvent(display, window, False, NoEventMask, &event);
    XCloseDisplay(display);
    return sent ? EXIT_SUCCESS : EXIT_FAILURE;
}
