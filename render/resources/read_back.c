#include "render/resources/read_back.h"

#include "render/device/rect.h"

typedef struct hw__read_back {
    hw__node node;
    hw_read_back_desc desc;
    bool postponed;
    hw__read_source source; /* its rect is empty if there is nothing to read */
    uint64_t frame;
    HW__ARRAY(uint32_t) pixels;
} read_back;

static read_back *read_of(hw__node *node) {
    return HW__CONTAINER(node, read_back, node);
}

/* ---- The updater ---- */

/* The window's spec, in slot 0, is all zero. */
static const char *read_fault(const hw_read_back_desc *desc, const hw__texture_spec *spec) {
    if (!desc->done) {
        return "done is NULL";
    }
    if (hw__format_is_compressed(spec->format)) {
        return "texture is compressed";
    }
    if (hw__format_of(spec->format)->depth && !desc->own_format) {
        return "texture is a depth texture, which needs own_format";
    }
    return desc->layer >= HW__OR(spec->layers, 1) ? "layer is beyond the texture's last" : NULL;
}

hw_result hw__read_backs_ask(hw__read_backs *reads, const hw_read_back_desc *desc) {
    hw__resources *resources = reads->resources;
    const uint64_t texture = desc->texture.id;
    if (reads->closed) {
        return hw__fail(resources->reporter, HW_ERROR_STATE, "hw_read_back: the engine is closing");
    }
    if (texture && hw__resource_check(resources, HW__TEXTURE, texture, "hw_read_back") != HW_OK) {
        return HW_ERROR_STALE;
    }
    const char *fault = read_fault(desc, &resources->textures[hw__id_index(texture)]);
    if (fault) {
        return hw__fail(resources->reporter, HW_ERROR_ARGUMENT, "hw_read_back: %s", fault);
    }
    read_back *read = reads->spare ? read_of(hw__chain_pop(&reads->spare))
                                   : HW__NEW(resources->allocator, read_back);
    if (!read) {
        return hw__fail_memory(resources->reporter, "hw_read_back");
    }
    *read = (read_back){.desc = *desc, .pixels = read->pixels};
    hw__chain_push(&reads->asked, &read->node);
    return HW_OK;
}

static void size_up(const hw__resources *resources, read_back *read, const hw__draw_list *list) {
    const uint64_t texture = read->desc.texture.id;
    /* A texture destroyed in the frame of the request is still there to read; not so in a later. */
    if (texture && read->postponed && !hw__resource_is_live(resources, HW__TEXTURE, texture)) {
        return;
    }
    const hw__texture_spec *spec = &resources->textures[hw__id_index(texture)];
    const int32_t height = texture ? spec->height : list->height;
    const hw__read_source source = {
        .texture = hw__id_index(texture),
        .layer = read->desc.layer,
        .rect = hw__rect_within(read->desc.rect, texture ? spec->width : list->width, height),
        .height = height,
        .format = read->desc.own_format ? spec->format : HW_PIXEL_RGBA8,
    };
    const size_t words = (hw__read_bytes(&source) + 3) / 4;
    if (!HW__ARRAY_RESERVE(resources->allocator, &read->pixels, words)) {
        hw__fail_memory(resources->reporter, "hw_read_back");
    } else if (words > 0) {
        read->source = source;
    }
}

hw__node *hw__read_backs_attach(hw__read_backs *reads, const hw__draw_list *list, uint64_t frame) {
    hw__node *oldest_first = NULL;
    while (reads->asked) {
        read_back *read = read_of(hw__chain_pop(&reads->asked));
        read->frame = frame;
        size_up(reads->resources, read, list);
        hw__chain_push(&oldest_first, &read->node);
    }
    return oldest_first;
}

void hw__read_backs_postpone(hw__read_backs *reads) {
    for (hw__node *node = reads->asked; node; node = node->next) {
        read_of(node)->postponed = true;
    }
}

static hw_image image_of(const read_back *read) {
    const hw__read_source *source = &read->source;
    const size_t size = hw__read_bytes(source);
    const void *pixels = size > 0 ? read->pixels.items : NULL;
    const bool is_rgba = source->format == HW_PIXEL_RGBA8 || source->format == HW_PIXEL_SRGBA8;
    return (hw_image){
        .width = source->rect.width,
        .height = source->rect.height,
        .rgba = is_rgba ? pixels : NULL,
        .frame = read->frame,
        .format = source->format,
        .pixels = {pixels, size},
    };
}

void hw__read_backs_deliver(hw__read_backs *reads, uint64_t before_frame) {
    for (;;) {
        if (!reads->returned) {
            reads->returned = hw__queue_take_all(&reads->finished);
        }
        if (!reads->returned || read_of(reads->returned)->frame >= before_frame) {
            return;
        }
        read_back *read = read_of(hw__chain_pop(&reads->returned));
        const hw_image image = image_of(read);
        read->desc.done(&image, read->desc.user);
        hw__chain_push(&reads->spare, &read->node);
    }
}

void hw__read_backs_close(hw__read_backs *reads) {
    reads->closed = true;
    hw__node *unread = NULL;
    while (reads->asked) {
        hw__chain_push(&unread, hw__chain_pop(&reads->asked));
    }
    while (unread) {
        hw__queue_push(&reads->finished, hw__chain_pop(&unread));
    }
    hw__read_backs_deliver(reads, UINT64_MAX);
}

void hw__read_backs_free(hw__read_backs *reads) {
    while (reads->spare) {
        read_back *read = read_of(hw__chain_pop(&reads->spare));
        HW__ARRAY_FREE(reads->resources->allocator, &read->pixels);
        hw__free(reads->resources->allocator, read);
    }
}

/* ---- The render thread ---- */

static bool finish_oldest(hw__read_backs *reads, hw__backend *backend, bool wait) {
    read_back *read = reads->reading[reads->first];
    if (!hw__rect_is_empty(read->source.rect) &&
        !backend->ops->end_read(backend, reads->first, wait, (uint8_t *)read->pixels.items)) {
        return false;
    }
    reads->first = (reads->first + 1) % HW__READ_SLOTS;
    reads->count--;
    hw__queue_push(&reads->finished, &read->node);
    return true;
}

void hw__read_backs_start(hw__read_backs *reads, hw__backend *backend, hw__node *chain) {
    while (chain) {
        read_back *read = read_of(hw__chain_pop(&chain));
        if (reads->count == HW__READ_SLOTS) {
            finish_oldest(reads, backend, true);
        }
        const uint32_t slot = (reads->first + reads->count++) % HW__READ_SLOTS;
        reads->reading[slot] = read;
        if (!hw__rect_is_empty(read->source.rect)) {
            backend->ops->begin_read(backend, slot, &read->source);
        }
    }
}

void hw__read_backs_poll(hw__read_backs *reads, hw__backend *backend, bool wait) {
    while (reads->count > 0 && finish_oldest(reads, backend, wait)) {
    }
}
