/* Takes the place of render/gl/ in a build that has only the null back end. */
#include "render/device/backend.h"

hw__backend *hw__gl_backend_create(const hw__backend_desc *desc) {
    hw__fail(desc->reporter, HW_ERROR_SYSTEM,
             "hw_engine_create: this library was built with HEADWAY_GL off, so backend must be "
             "HW_BACKEND_NULL");
    return NULL;
}
