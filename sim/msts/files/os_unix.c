#include "sim/msts/files/os.h"

#include "sim/common/memory.h"

#include <iconv.h>
#include <string.h>
#include <unistd.h>

msts_bytes msts_decode(msts_encoding encoding, const void *text, size_t size) {
    static const char *const NAMES[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    const size_t unit = encoding == MSTS_UTF8 ? 1 : 2;
    size_t room = (size / unit + 1) * 3;
    char *const start = SIM_NEW(char, room + 1);
    char *in = (char *)text, *out = start;
    iconv_t decoder = iconv_open("UTF-8", NAMES[encoding]);
    if ((intptr_t)decoder != -1) {
        while (iconv(decoder, &in, &size, &out, &room) == (size_t)-1 && size >= unit) {
            memcpy(out, "\xef\xbf\xbd", 4);
            out += 3;
            room -= 3;
            in += unit;
            size -= unit;
        }
        iconv_close(decoder);
    }
    return (msts_bytes){(uint8_t *)start, (size_t)(out - start)};
}

char *msts_os_absolute(const char *path) {
    char here[4096] = "";
    if (path[0] != '/' && getcwd(here, sizeof here) == NULL) {
        return sim_copy_text(path);
    }
    size_t length = strcmp(here, "/") == 0 ? 0 : strlen(here);
    char *whole = SIM_NEW(char, length + strlen(path) + 2);
    memcpy(whole, here, length);
    for (size_t size; *path != '\0'; path += size + (path[size] == '/')) {
        size = strcspn(path, "/");
        if (size == 2 && strncmp(path, "..", 2) == 0) {
            while (length > 0 && whole[--length] != '/') {
            }
        } else if (size > 1 || (size == 1 && path[0] != '.')) {
            whole[length++] = '/';
            memcpy(whole + length, path, size);
            length += size;
        }
    }
    whole[length] = '\0';
    return whole;
}
