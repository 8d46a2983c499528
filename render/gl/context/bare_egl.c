#include "base/common.h"
#include "render/gl/context/bare.h"
#include "render/gl/context/glx.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_DEVICES = 32 };

struct hw__gl_bare {
    EGLDisplay display;
    EGLContext context;
    struct {
        EGLenum api;
        EGLDisplay display;
        EGLContext context;
        EGLSurface draw, read;
        hw__glx_current glx;
    } displaced;
};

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
        EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE, HW__FORWARD_COMPATIBLE,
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

/* Mesa heeds this variable only where it chooses the device itself. These are its words for yes. */
static bool software_is_asked_for(void) {
    static const char *const YES[] = {"1", "true", "t", "yes", "y"};
    const char *value = getenv("LIBGL_ALWAYS_SOFTWARE");
    for (size_t i = 0; value && i < HW__COUNT(YES); i++) {
        if (strcasecmp(value, YES[i]) == 0) {
            return true;
        }
    }
    return false;
}

static EGLContext start_best_display(void) {
    EGLContext context = try_devices(software_is_asked_for());
    if (!context) {
        context = try_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
    }
    return context ? context : try_devices(true);
}

hw__gl_bare *hw__gl_bare_create(const hw__backend_desc *desc) {
    hw__gl_bare *self = HW__NEW(&desc->engine->allocator, hw__gl_bare);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    pthread_mutex_lock(&shared.lock);
    self->context = shared.users > 0 ? create_context(shared.display) : start_best_display();
    self->display = shared.display;
    shared.users += self->context != EGL_NO_CONTEXT;
    pthread_mutex_unlock(&shared.lock);
    if (self->context == EGL_NO_CONTEXT) {
        hw__fail(desc->reporter, HW_ERROR_SYSTEM,
                 "hw_engine_create: no EGL device offers OpenGL 3.3; install the GPU's EGL driver, "
                 "or Mesa's (libegl-mesa0 and libgl1-mesa-dri)");
        hw__free(&desc->engine->allocator, self);
        return NULL;
    }
    return self;
}

void hw__gl_bare_destroy(hw__gl_bare *self, const hw_allocator *allocator) {
    pthread_mutex_lock(&shared.lock);
    eglDestroyContext(self->display, self->context);
    if (--shared.users == 0) {
        end_display();
    }
    pthread_mutex_unlock(&shared.lock);
    hw__free(allocator, self);
}

hw_gl_function hw__gl_bare_find_function(hw__gl_bare *self, const char *name) {
    (void)self;
    return eglGetProcAddress(name);
}

static bool make_current(const hw__gl_bare *self, EGLContext context) {
    return eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

void hw__gl_bare_enter(hw__gl_bare *self, hw__reporter *reporter) {
    self->displaced.api = eglQueryAPI();
    self->displaced.display = eglGetCurrentDisplay();
    self->displaced.context = eglGetCurrentContext();
    self->displaced.draw = eglGetCurrentSurface(EGL_DRAW);
    self->displaced.read = eglGetCurrentSurface(EGL_READ);
    eglBindAPI(EGL_OPENGL_API);
    if (!make_current(self, self->context) &&
        !(hw__glx_put_aside(&self->displaced.glx) && make_current(self, self->context))) {
        hw__fail_once(reporter, HW_ERROR_SYSTEM,
                      "headless: EGL cannot make the context current (error 0x%x)", eglGetError());
    }
}

void hw__gl_bare_leave(hw__gl_bare *self) {
    make_current(self, EGL_NO_CONTEXT);
    eglBindAPI(self->displaced.api);
    if (self->displaced.context) {
        eglMakeCurrent(self->displaced.display, self->displaced.draw, self->displaced.read,
                       self->displaced.context);
    }
    hw__glx_put_back(&self->displaced.glx);
}
