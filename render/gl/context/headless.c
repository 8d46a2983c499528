/* A context with no display, through EGL. It is current only between `enter` and `leave`. */
#include "render/gl/context/context.h"
#include "render/gl/context/glx.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <string.h>

enum { MOST_DEVICES = 32 };

typedef struct headless {
    hw__surface surface;
    EGLDisplay display;
    EGLContext context;
    struct {
        EGLenum api;
        EGLDisplay display;
        EGLContext context;
        EGLSurface draw, read;
        hw__glx_current glx;
    } displaced;
    HW__ARRAY(char) clipboard; /* private to the engine */
} headless;

/* EGL gives the whole process one display for each device, and does not count its users. */
static struct {
    pthread_mutex_t lock;
    uint32_t users;
    EGLDisplay display;
    bool started_by_host; /* and so not ours to end */
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool has_extension(const char *extensions, const char *name) {
    return extensions && strstr(extensions, name);
}

static EGLContext create_context(EGLDisplay display) {
    static const EGLint WANTED_CONFIG[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                           EGL_NONE};
    /* clang-format off */
    static const EGLint WANTED_CONTEXT[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    /* clang-format on */
    EGLConfig config = NULL;
    EGLint count = 0;
    EGLContext context = EGL_NO_CONTEXT;
    const EGLenum hosts_api = eglQueryAPI();
    if (eglBindAPI(EGL_OPENGL_API) && eglChooseConfig(display, WANTED_CONFIG, &config, 1, &count) &&
        count > 0) {
        context = eglCreateContext(display, config, EGL_NO_CONTEXT, WANTED_CONTEXT);
    }
    eglBindAPI(hosts_api);
    return context;
}

static void end_display(void) {
    if (!shared.started_by_host) {
        eglTerminate(shared.display);
    }
}

/* Makes `display` the shared one if it gives a context, and returns that. */
static EGLContext try_display(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY) {
        return EGL_NO_CONTEXT;
    }
    shared.display = display;
    shared.started_by_host = eglQueryString(display, EGL_VERSION) != NULL;
    EGLContext context = eglInitialize(display, NULL, NULL) ? create_context(display) : NULL;
    if (!context) {
        end_display();
    }
    return context;
}

/* Tries each device that is a GPU, or each that is not. */
static EGLContext try_devices(bool software) {
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MOST_DEVICES];
    EGLint count = 0;
    if (!query_devices || !query_string || !query_devices(MOST_DEVICES, devices, &count)) {
        return EGL_NO_CONTEXT;
    }
    EGLContext context = EGL_NO_CONTEXT;
    for (EGLint i = 0; i < count && !context; i++) {
        const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
        if (has_extension(extensions, "EGL_MESA_device_software") == software) {
            context = try_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL));
        }
    }
    return context;
}

static EGLContext start_best_display(void) {
    EGLContext context = try_devices(false);
    if (!context) {
        context = try_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
    }
    return context ? context : try_devices(true);
}

static bool open_context(headless *self) {
    pthread_mutex_lock(&shared.lock);
    self->context = shared.users > 0 ? create_context(shared.display) : start_best_display();
    self->display = shared.display;
    shared.users += self->context != EGL_NO_CONTEXT;
    pthread_mutex_unlock(&shared.lock);
    return self->context != EGL_NO_CONTEXT;
}

static void close_context(const headless *self) {
    pthread_mutex_lock(&shared.lock);
    eglDestroyContext(self->display, self->context);
    if (--shared.users == 0) {
        end_display();
    }
    pthread_mutex_unlock(&shared.lock);
}

static headless *headless_of(hw__surface *surface) {
    return HW__CONTAINER(surface, headless, surface);
}

static void destroy(hw__surface *surface) {
    const hw_allocator *allocator = &surface->desc.engine->allocator;
    headless *self = headless_of(surface);
    close_context(self);
    HW__ARRAY_FREE(allocator, &self->clipboard);
    hw__free(allocator, self);
}

static hw_gl_function find_function(hw__surface *surface, const char *name) {
    (void)surface;
    return eglGetProcAddress(name);
}

static bool make_current(const headless *self, EGLContext context) {
    return eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static void enter(hw__surface *surface) {
    headless *self = headless_of(surface);
    self->displaced.api = eglQueryAPI();
    self->displaced.display = eglGetCurrentDisplay();
    self->displaced.context = eglGetCurrentContext();
    self->displaced.draw = eglGetCurrentSurface(EGL_DRAW);
    self->displaced.read = eglGetCurrentSurface(EGL_READ);
    eglBindAPI(EGL_OPENGL_API);
    if (!make_current(self, self->context) &&
        !(hw__glx_put_aside(&self->displaced.glx) && make_current(self, self->context))) {
        hw__fail_once(surface->desc.reporter, HW_ERROR_SYSTEM,
                      "headless: EGL cannot make the context current (error 0x%x)", eglGetError());
    }
}

static void leave(hw__surface *surface) {
    headless *self = headless_of(surface);
    make_current(self, EGL_NO_CONTEXT);
    eglBindAPI(self->displaced.api);
    if (self->displaced.context) {
        eglMakeCurrent(self->displaced.display, self->displaced.draw, self->displaced.read,
                       self->displaced.context);
    }
    hw__glx_put_back(&self->displaced.glx);
}

static void set_clipboard(headless *self, const char *text) {
    const hw__backend_desc *desc = &self->surface.desc;
    const size_t size = strlen(text) + 1;
    if (HW__ARRAY_RESERVE(&desc->engine->allocator, &self->clipboard, size)) {
        memcpy(self->clipboard.items, text, size);
    } else {
        hw__fail_memory(desc->reporter, "clipboard");
    }
}

static void carry_out(hw__surface *surface, const hw_window_request *request) {
    headless *self = headless_of(surface);
    if (request->type == HW_WINDOW_SET_SIZE) {
        hw__surface_push_size(surface, request->width, request->height);
    } else if (request->type == HW_WINDOW_SET_CLIPBOARD) {
        set_clipboard(self, request->text);
    } else if (request->type == HW_WINDOW_READ_CLIPBOARD) {
        const char *text = self->clipboard.items ? self->clipboard.items : "";
        hw__surface_push(surface, (hw_input_event){.type = HW_INPUT_CLIPBOARD, .text = text});
    }
}

hw__surface *hw__headless_surface_create(const hw__backend_desc *desc) {
    static const hw__surface_ops OPS = {.destroy = destroy,
                                        .find_function = find_function,
                                        .enter = enter,
                                        .leave = leave,
                                        .request = carry_out};
    headless *self = HW__NEW(&desc->engine->allocator, headless);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    self->surface = (hw__surface){&OPS, *desc};
    if (!open_context(self)) {
        hw__fail(desc->reporter, HW_ERROR_SYSTEM,
                 "hw_engine_create: no EGL device offers OpenGL 3.3; install the GPU's EGL driver, "
                 "or Mesa's (libegl-mesa0 and libgl1-mesa-dri)");
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    hw__surface_push_size(&self->surface, desc->engine->window.width, desc->engine->window.height);
    hw__surface_push_scale(&self->surface, 1);
    return &self->surface;
}
