#include "render/resources/read_back.h"

#include "render/device/rect.h"

typedef struct hw__read_back {
    hw__node node;
    hw_read_back_desc desc;
    bool postponed;
    hw_rect rect; /* cut to the source; empty if there is nothing to read */
    int32_t source_height;
    uint64_t frame;
    HW__ARRAY(uint32_t) pixels;
} read_back;

static read_back *read_of(hw__node *node) {
    return HW__CONTAINER(node, read_back, node);
}

/* ---- The updater ---- */

hw_result hw__read_backs_ask(hw__read_backs *reads, const hw_read_back_desc *desc) {
    hw__resources *resources = reads->resources;
    const uint64_t texture = desc->texture.id;
    if (reads->closed) {
        return hw__fail(resources->reporter, HW_ERROR_STATE, "hw_read_back: the engine is closing");
    }
    if (texture && hw__resource_check(resources, HW__TEXTURE, texture, "hw_read_back") != HW_OK) {
        return HW_ERROR_STALE;
    }
    if (!desc->done || resources->textures[hw__id_index(texture)].format == HW_PIXEL_DEPTH) {
        return hw__fail(resources->reporter, HW_ERROR_ARGUMENT,
                        "hw_read_back: done is NULL, or texture is a depth texture");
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
    read->source_height = texture ? spec->height : list->height;
    const hw_rect rect =
        hw__rect_within(read->desc.rect, texture ? spec->width : list->width, read->source_height);
    if (!HW__ARRAY_RESERVE(resources->allocator, &read->pixels,
                           (size_t)rect.width * (size_t)rect.height)) {
        hw__fail_memory(resources->reporter, "hw_read_back");
    } else if (!hw__rect_is_empty(rect)) {
        read->rect = rect;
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

void hw__read_backs_deliver(hw__read_backs *reads, uint64_t before_frame) {
    for (;;) {
        if (!reads->returned) {
            reads->returned = hw__queue_take_all(&reads->finished);
        }
        if (!reads->returned || read_of(reads->returned)->frame >= before_frame) {
            return;
        }
        read_back *read = read_of(hw__chain_pop(&reads->returned));
        const uint8_t *rgba = read->rect.width > 0 ? (const uint8_t *)read->pixels.items : NULL;
        read->desc.done(&(hw_image){read->rect.width, read->rect.height, rgba, read->frame},
                        read->desc.user);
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
    if (!hw__rect_is_empty(read->rect) &&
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
        if (!hw__rect_is_empty(read->rect)) {
            backend->ops->begin_read(backend, slot, hw__id_index(read->desc.texture.id), read->rect,
                                     read->source_height);
        }
    }
}

void hw__read_backs_poll(hw__read_backs *reads, hw__backend *backend, bool wait) {
    while (reads->count > 0 && finish_oldest(reads, backend, wait)) {
    }
}
