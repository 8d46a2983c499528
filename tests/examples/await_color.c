/* await_color WINDOW_ID RRGGBB LEAST MOST: waits until from LEAST to MOST percent of an X11 window
 * shows a colour, however brightly it is lit. */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GIVE_UP_S = 90, SAMPLE_PX = 4, TOO_DARK = 24 };

static double channel(unsigned long color, int index) {
    return (double)(color >> 8 * index & 0xff);
}

static double brightness(unsigned long color) {
    return fmax(channel(color, 0), fmax(channel(color, 1), channel(color, 2)));
}

static bool is_shade_of(unsigned long color, unsigned long wanted) {
    bool alike = brightness(color) > TOO_DARK;
    for (int i = 0; i < 3 && alike; i++) {
        alike = fabs(channel(color, i) / brightness(color) -
                     channel(wanted, i) / brightness(wanted)) < 0.12;
    }
    return alike;
}

static double percent_showing(Display *display, Window window, unsigned long color) {
    XWindowAttributes size;
    XGetWindowAttributes(display, window, &size);
    XImage *image = XGetImage(display, window, 0, 0, (unsigned)size.width, (unsigned)size.height,
                              AllPlanes, ZPixmap);
    double samples = 0, matches = 0;
    for (int y = 0; y < size.height; y += SAMPLE_PX) {
        for (int x = 0; x < size.width; x += SAMPLE_PX) {
            samples++;
            matches += is_shade_of(XGetPixel(image, x, y), color);
        }
    }
    XDestroyImage(image);
    return 100 * matches / samples;
}

int main(int argc, char **argv) {
    Display *display = argc == 5 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        fprintf(stderr, "usage: await_color WINDOW_ID RRGGBB LEAST MOST, with DISPLAY set\n");
        return EXIT_FAILURE;
    }
    const time_t give_up = time(NULL) + GIVE_UP_S;
    double percent;
    bool shown;
    do {
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); /* leaves the cores to it */
        percent = percent_showing(display, strtoul(argv[1], NULL, 0), strtoul(argv[2], NULL, 16));
        shown = percent >= strtod(argv[3], NULL) && percent <= strtod(argv[4], NULL);
    } while (!shown && time(NULL) < give_up);
    if (!shown) {
        fprintf(stderr, "%s covers %.2f%%, not %s to %s\n", argv[2], percent, argv[3], argv[4]);
    }
    XCloseDisplay(display);
    return shown ? EXIT_SUCCESS : EXIT_FAILURE;
}
