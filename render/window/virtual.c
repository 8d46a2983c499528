#include "render/window/virtual.h"

#include "base/common.h"

#include <string.h>

typedef struct virtual_window {
    hw__window base;
    hw__virtual_window_kind kind;
    HW__ARRAY(char) clipboard;
} virtual_window;

static virtual_window *virtual_of(hw__window *window) {
    return HW__CONTAINER(window, virtual_window, base);
}

static void destroy(hw__window *window) {
    const hw_allocator *allocator = &window->desc.engine->allocator;
    HW__ARRAY_FREE(allocator, &virtual_of(window)->clipboard);
    hw__free(allocator, virtual_of(window));
}

static void poll_nothing(hw__window *window, hw_ns timeout_ns) {
    (void)window;
    (void)timeout_ns;
}

static void set_clipboard(virtual_window *self, const char *text) {
    const hw__backend_desc *desc = &self->base.desc;
    const size_t size = strlen(text) + 1;
    if (HW__ARRAY_RESERVE(&desc->engine->allocator, &self->clipboard, size)) {
        memcpy(self->clipboard.items, text, size);
    } else {
        hw__fail_memory(desc->reporter, "clipboard");
    }
}

static void carry_out(hw__window *window, const hw_window_request *request) {
    virtual_window *self = virtual_of(window);
    if (self->kind == HW__WINDOW_OF_HOST) {
        return;
    }
    if (request->type == HW_WINDOW_SET_SIZE) {
        hw__window_push_size(window, request->width, request->height);
    } else if (request->type == HW_WINDOW_SET_CLIPBOARD && self->kind != HW__WINDOW_BARE) {
        set_clipboard(self, request->text);
    } else if (request->type == HW_WINDOW_READ_CLIPBOARD) {
        const char *text = self->clipboard.items ? self->clipboard.items : "";
        hw__window_push(window, (hw_input_event){.type = HW_INPUT_CLIPBOARD, .text = text});
    }
}

hw__window *hw__virtual_window_create(const hw__backend_desc *desc, hw__virtual_window_kind kind) {
    static const hw__window_ops OPS = {destroy, poll_nothing, .request = carry_out};
    virtual_window *self = HW__NEW(&desc->engine->allocator, virtual_window);
    if (!self) {
        hw__fail_memory(desc->reporter, "hw_engine_create");
        return NULL;
    }
    *self = (virtual_window){.base = {.ops = &OPS, .desc = *desc}, .kind = kind};
    hw__window_push_size(&self->base, desc->engine->window.width, desc->engine->window.height);
    hw__window_push_scale(&self->base, 1);
    return &self->base;
}
