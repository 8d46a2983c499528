#include "render/gl/context/glx.h"

#include <headway/window.h>

#include <dlfcn.h>

typedef void *(*get_pointer)(void);
typedef unsigned long (*get_drawable)(void);
typedef int (*make_current)(void *display, unsigned long draw, unsigned long read, void *context);

static hw_gl_function find(void *library, const char *name) {
    const union {
        void *object;
        hw_gl_function function;
    } symbol = {dlsym(library, name)};
    return symbol.function;
}

bool hw__glx_put_aside(hw__glx_current *current) {
    void *library = dlopen("libGLX.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (!library) {
        return false;
    }
    void *context = ((get_pointer)find(library, "glXGetCurrentContext"))();
    if (!context) {
        dlclose(library);
        return false;
    }
    *current = (hw__glx_current){
        .library = library,
        .display = ((get_pointer)find(library, "glXGetCurrentDisplay"))(),
        .context = context,
        .draw = ((get_drawable)find(library, "glXGetCurrentDrawable"))(),
        .read = ((get_drawable)find(library, "glXGetCurrentReadDrawable"))(),
    };
    ((make_current)find(library, "glXMakeContextCurrent"))(current->display, 0, 0, NULL);
    return true;
}

void hw__glx_put_back(hw__glx_current *current) {
    if (current->library) {
        ((make_current)find(current->library, "glXMakeContextCurrent"))(
            current->display, current->draw, current->read, current->context);
        dlclose(current->library);
        *current = (hw__glx_current){0};
    }
}
