#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static void *system_allocate(size_t size, void *user) {
    (void)user;
    return malloc(size);
}

static void system_release(void *block, void *user) {
    (void)user;
    free(block);
}

hw_allocator hw__allocator_or_default(hw_allocator allocator) {
    return allocator.allocate ? allocator : (hw_allocator){system_allocate, system_release, NULL};
}

void *hw__allocate(const hw_allocator *allocator, size_t size) {
    return allocator->allocate(size > 0 ? size : 1, allocator->user);
}

void *hw__allocate_zeroed(const hw_allocator *allocator, size_t count, size_t size) {
    if (size > 0 && count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = hw__allocate(allocator, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

void hw__free(const hw_allocator *allocator, void *block) {
    if (block) {
        allocator->release(block, allocator->user);
    }
}
