/* drop_file WINDOW_ID URI: drops a file on an X11 window by XDND, as a file manager does. */
#include <X11/Xlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XDND_VERSION 5L

/* `detail` is the type on offer in XdndEnter, and a time in XdndDrop. */
static void tell(Display *display, Window from, Window to, const char *what, long flags,
                 long detail) {
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = to,
                                .message_type = XInternAtom(display, what, False),
                                .format = 32,
                                .data.l = {(long)from, flags, detail}}};
    XSendEvent(display, to, False, NoEventMask, &event);
}

static void hand_over(Display *display, const char *uri) {
    XEvent event;
    do {
        XNextEvent(display, &event);
    } while (event.type != SelectionRequest);
    const XSelectionRequestEvent asked = event.xselectionrequest;
    XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                    (const unsigned char *)uri, (int)strlen(uri));
    event.xselection = (XSelectionEvent){.type = SelectionNotify,
                                         .requestor = asked.requestor,
                                         .selection = asked.selection,
                                         .target = asked.target,
                                         .property = asked.property,
                                         .time = asked.time};
    XSendEvent(display, asked.requestor, False, NoEventMask, &event);
}

int main(int argc, char **argv) {
    const Window target = argc == 3 ? strtoul(argv[1], NULL, 0) : 0;
    Display *display = target ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        fprintf(stderr, "usage: drop_file WINDOW_ID URI, with DISPLAY set\n");
        return EXIT_FAILURE;
    }
    const Window source =
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "XdndSelection", False), source, CurrentTime);
    tell(display, source, target, "XdndEnter", XDND_VERSION << 24,
         (long)XInternAtom(display, "text/uri-list", False));
    tell(display, source, target, "XdndDrop", 0, CurrentTime);
    hand_over(display, argv[2]);

    XEvent finished; /* which the target could not send to a window that had gone */
    do {
        XNextEvent(display, &finished);
    } while (finished.type != ClientMessage);
    XCloseDisplay(display);
    return EXIT_SUCCESS;
}
