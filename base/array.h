/* A typed array that grows to its peak and never shrinks. All zero is empty.
 * The macros take a pointer to the array, and evaluate it more than once. */
#pragma once

#include "base/memory.h"

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression): they take any item type */
#define HW__ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

/** Makes room for `needed` items in all, the new ones zeroed. False if there is no memory. */
#define HW__ARRAY_RESERVE(allocator, array, needed)                                                \
    ((needed) <= (array)->capacity ||                                                              \
     ((array)->items = hw__array_grow(allocator, (array)->items, &(array)->capacity, needed,       \
                                      sizeof *(array)->items),                                     \
      (needed) <= (array)->capacity))

/** Likewise, but all of its items are then undefined, so that growing touches no memory. */
#define HW__ARRAY_RENEW(allocator, array, needed)                                                  \
    ((needed) <= (array)->capacity ||                                                              \
     ((array)->items = hw__array_renew(allocator, (array)->items, &(array)->capacity, needed,      \
                                       sizeof *(array)->items)))
/* NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression) */

/** Adds an item, which holds whatever was last in its place, and returns it; or NULL. */
#define HW__ARRAY_PUSH(allocator, array)                                                           \
    (HW__ARRAY_RESERVE(allocator, array, (array)->count + 1) ? &(array)->items[(array)->count++]   \
                                                             : NULL)

#define HW__ARRAY_FREE(allocator, array)                                                           \
    (hw__free(allocator, (array)->items), (array)->items = NULL,                                   \
     (array)->count = (array)->capacity = 0)

/** Moves all `*capacity` items to a larger block. On failure, returns `items` and changes nothing.
 */
void *hw__array_grow(const hw_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size);

/** Frees `items` for a block with room to spare. On failure that is NULL, and `*capacity` zero. */
void *hw__array_renew(const hw_allocator *allocator, void *items, uint32_t *capacity, size_t needed,
                      size_t item_size);
