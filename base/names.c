#include "base/names.h"

#include <string.h>

typedef struct hw__name {
    struct hw__name *older;
    char text[];
} name;

const char *hw__names_keep(hw__names *names, const hw_allocator *allocator, const char *text) {
    for (const name *each = names->newest; each; each = each->older) {
        if (strcmp(each->text, text) == 0) {
            return each->text;
        }
    }
    const size_t size = strlen(text) + 1;
    name *added = hw__arena_take(&names->arena, allocator, sizeof(name) + size);
    if (!added) {
        return NULL;
    }
    added->older = names->newest;
    names->newest = added;
    return memcpy(added->text, text, size);
}

void hw__names_free(hw__names *names, const hw_allocator *allocator) {
    hw__arena_free(&names->arena, allocator);
    names->newest = NULL;
}
