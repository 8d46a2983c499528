#include "sim/geo/names.h"

#include "sim/common/error.h"
#include "sim/common/memory.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <string.h>

enum { MAX_NAME_BYTES = 200 };

char *geo_printable_name(const char *raw) {
    char *text = CPLIsUTF8(raw, -1) ? CPLStrdup(raw) : CPLForceToASCII(raw, -1, '?');
    sim_blank_controls(text);
    char *start = text + strspn(text, " ");
    size_t length = strnlen(start, MAX_NAME_BYTES);
    while (length > 0 && ((start[length] & 0xc0) == 0x80 || start[length - 1] == ' ')) {
        length--;
    }
    start[length] = '\0';
    char *name = length > 0 ? sim_copy_text(start) : NULL;
    CPLFree(text);
    return name;
}

char *geo_name_of_path(const char *path) {
    char *name = geo_printable_name(CPLGetFilename(CPLCleanTrailingSlash(path)));
    return name != NULL ? name : sim_copy_text("Unnamed");
}
