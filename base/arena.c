#include "base/arena.h"

#include "base/common.h"

#include <string.h>

enum { SMALLEST_BLOCK_BYTES = 4096 };

typedef struct hw__arena_block {
    struct hw__arena_block *next;
    size_t size, used;
    _Alignas(max_align_t) unsigned char bytes[];
} block;

/* Each block is as large as all before it, so that an arena of any size is a short chain. */
static block *append_block(hw__arena *arena, const hw_allocator *allocator, size_t needed) {
    size_t total = 0;
    block **link = &arena->first;
    for (; *link; link = &(*link)->next) {
        total += (*link)->size;
    }
    const size_t size = HW__MAX(HW__MAX(needed, total), SMALLEST_BLOCK_BYTES);
    block *added = hw__allocate(allocator, sizeof(block) + size);
    if (added) {
        *added = (block){.size = size};
        *link = added;
    }
    return added;
}

void *hw__arena_take(hw__arena *arena, const hw_allocator *allocator, size_t size) {
    if (size > SIZE_MAX / 2) {
        return NULL;
    }
    size = hw__aligned_size(size);
    block *found = arena->current;
    while (found && found->size - found->used < size) {
        found = found->next;
    }
    if (!found) {
        found = append_block(arena, allocator, size);
    }
    if (!found) {
        return NULL;
    }
    arena->current = found;
    found->used += size;
    return found->bytes + found->used - size;
}

void *hw__arena_copy(hw__arena *arena, const hw_allocator *allocator, hw_bytes bytes) {
    void *copy = hw__arena_take(arena, allocator, bytes.size);
    return copy && bytes.size > 0 ? memcpy(copy, bytes.data, bytes.size) : copy;
}

const char *hw__arena_copy_text(hw__arena *arena, const hw_allocator *allocator, const char *text) {
    return hw__arena_copy(arena, allocator, (hw_bytes){text, strlen(text) + 1});
}

void hw__arena_reset(hw__arena *arena) {
    for (block *each = arena->first; each; each = each->next) {
        each->used = 0;
    }
    arena->current = arena->first;
}

void hw__arena_free(hw__arena *arena, const hw_allocator *allocator) {
    while (arena->first) {
        block *next = arena->first->next;
        hw__free(allocator, arena->first);
        arena->first = next;
    }
    arena->current = NULL;
}
