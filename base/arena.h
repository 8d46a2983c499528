/* Memory that is taken piece by piece and given back all at once. All zero is empty. */
#pragma once

#include "base/memory.h"

typedef struct hw__arena {
    struct hw__arena_block *first;
    struct hw__arena_block *current;
} hw__arena;

/** Memory aligned for any type, which stays where it is until the next reset; or NULL. */
void *hw__arena_take(hw__arena *arena, const hw_allocator *allocator, size_t size);

/** A copy of the bytes, or NULL if there is no memory. */
void *hw__arena_copy(hw__arena *arena, const hw_allocator *allocator, hw_bytes bytes);

/** A copy of the text, or NULL if there is no memory. */
const char *hw__arena_copy_text(hw__arena *arena, const hw_allocator *allocator, const char *text);

/** Takes everything back and keeps the blocks, so that the same use again allocates nothing. */
void hw__arena_reset(hw__arena *arena);

void hw__arena_free(hw__arena *arena, const hw_allocator *allocator);
