/* Where frames go, and what the updater can ask of the window. */
#pragma once

#include <headway/core.h>
#include <headway/time.h>

typedef enum hw_backend {
    HW_BACKEND_WINDOW,   /* OpenGL 3.3 core in a window of the engine's own */
    HW_BACKEND_HEADLESS, /* the same through EGL, with no display */
    HW_BACKEND_HOSTED,   /* the same in the host's context; the host presents and sets the pace */
    HW_BACKEND_NULL,     /* draws nothing, and can simulate a display */
} hw_backend;

typedef enum hw_cursor {
    HW_CURSOR_NORMAL,
    HW_CURSOR_HIDDEN,
    HW_CURSOR_CAPTURED, /* hidden and held in the window, for mouse look */
} hw_cursor;

/** Each kind of request, and the fields of hw_window_request that it uses. */
typedef enum hw_window_request_type {
    HW_WINDOW_SET_CURSOR,     /* cursor */
    HW_WINDOW_SET_FULLSCREEN, /* on */
    HW_WINDOW_SET_SIZE,       /* width, height; an HW_INPUT_RESIZE follows if it is granted */
    HW_WINDOW_SET_TITLE,      /* text */
    HW_WINDOW_SET_CLIPBOARD,  /* text */
    HW_WINDOW_READ_CLIPBOARD, /* an HW_INPUT_CLIPBOARD follows */
} hw_window_request_type;

typedef struct hw_window_request {
    hw_window_request_type type;
    hw_cursor cursor;
    bool on;
    int32_t width, height;
    const char *text; /* UTF-8 */
} hw_window_request;

typedef struct hw_window_desc {
    const char *title;     /* Default: "Headway" */
    int32_t width, height; /* up to 16,384. Default: 1280 by 720 */
    uint32_t samples; /* a pixel, for multisampling; a host's context has its own. Default: 1 */
    uint32_t software_samples; /* instead, on a software renderer. Default: `samples` */
    bool fullscreen;
    bool confirm_close; /* HW_INPUT_CLOSE does not quit; `update` decides */
} hw_window_desc;

typedef void (*hw_gl_function)(void);

/** For a host that owns the window, or has GL of its own. */
typedef struct hw_host_desc {
    /* Finds a GL function, as SDL_GL_GetProcAddress does. Required by HW_BACKEND_HOSTED, whose
     * context must be current in hw_engine_create, _step, _close and _destroy. */
    hw_gl_function (*find_gl_function)(const char *name, void *user);
    /* Sees each request to the window, on the render thread, with any back end. Optional. */
    void (*on_request)(const hw_window_request *request, void *user);
    void *user;

    /* For the objects of the host's hooks (see hw_draw_hook), with any back end. Each runs once on
     * the render thread with the context current, and may leave any GL state behind: the first as
     * hw_engine_create succeeds, the second as the engine closes, after the last hook. Optional. */
    void (*set_up_gl)(hw_engine *engine, void *user);
    void (*tear_down_gl)(hw_engine *engine, void *user);
} hw_host_desc;

/** Where a driver with vsync makes its caller wait. */
typedef enum hw_driver {
    HW_DRIVER_WAITS_FOR_REFRESH,  /* in swap, until that frame is on screen */
    HW_DRIVER_WAITS_FOR_PREVIOUS, /* in swap, until the frame before is */
    HW_DRIVER_WAITS_AT_NEXT_DRAW, /* likewise, but at the first draw after the swap, as Mesa on X11
                                   */
} hw_driver;

/** What HW_BACKEND_NULL pretends to be. Costs burn CPU time, or advance a replaced clock. */
typedef struct hw_simulated_display {
    double refresh_hz;         /* refreshes fall on multiples of its period. Default: no display */
    bool ignores_vsync;        /* present returns at once, as with some drivers */
    hw_ns draw_ns;             /* the cost of drawing a frame */
    double upload_bytes_per_s; /* Default: uploads are free */
    hw_clock clock;            /* the display's own time. Default: the engine's clock */
    hw_driver driver;
    hw_ns gpu_ns; /* that the GPU takes over a frame once it is drawn, at no cost to the CPU */
} hw_simulated_display;

/** Sends a request with this frame; the render thread carries it out before drawing the frame.
 *
 *  Thread: updater. `request` and its text are copied. HW_ERROR_ARGUMENT for a field out of
 *  range. */
HW_API hw_result hw_window_send(hw_engine *engine, const hw_window_request *request);

/** Finds a GL function of the engine's context, for a hook (see hw_draw_hook).
 *
 *  Thread: render. NULL if there is none, and always with the null back end. The function lives as
 *  long as the engine. */
HW_API hw_gl_function hw_window_gl_function(hw_engine *engine, const char *name);
