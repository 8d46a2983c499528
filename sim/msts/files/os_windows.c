#include "sim/msts/files/os.h"

#include "sim/common/memory.h"

#include <string.h>
#include <windows.h>

msts_bytes msts_decode(msts_encoding encoding, const void *text, size_t size) {
    int count = (int)(encoding == MSTS_UTF8 ? size : size / 2);
    wchar_t *wide = SIM_NEW(wchar_t, (size_t)count);
    if (encoding == MSTS_UTF8) {
        count = MultiByteToWideChar(CP_UTF8, 0, text, count, wide, count);
    } else if (encoding == MSTS_UTF16BE) {
        _swab((char *)text, (char *)wide, 2 * count);
    } else {
        memcpy(wide, text, 2 * (size_t)count);
    }
    char *out = SIM_NEW(char, 3 * (size_t)count + 1);
    count = WideCharToMultiByte(CP_UTF8, 0, wide, count, out, 3 * count, NULL, NULL);
    free(wide);
    return (msts_bytes){(uint8_t *)out, (size_t)count};
}

char *msts_os_absolute(const char *path) {
    char here[4096] = "";
    char *whole = sim_copy_text(_fullpath(here, path, sizeof here) != NULL ? here : path);
    for (char *c = whole; (c = strchr(c, '\\')) != NULL;) {
        *c = '/';
    }
    size_t length = strlen(whole);
    length -= length > 0 && whole[length - 1] == '/';
    whole[length] = '\0';
    return whole;
}
