#include "sim/msts/files/os.h"

#include "sim/common/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

void msts_os_list(const char *path, void (*visit)(void *user, const char *name), void *user) {
    DIR *folder = opendir(path[0] != '\0' ? path : "/");
    if (folder == NULL) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            visit(user, entry->d_name);
        }
    }
    closedir(folder);
}

bool msts_os_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool msts_os_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *msts_os_read(const char *path, size_t limit, msts_bytes *bytes) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return strerror(errno);
    }
    if (!S_ISREG(status.st_mode)) {
        return "it is not a regular file";
    }
    if ((uint64_t)status.st_size > limit) {
        return "it is larger than the limit of 256 MB";
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return strerror(errno);
    }
    const size_t size = (size_t)status.st_size;
    uint8_t *data = SIM_NEW(uint8_t, size + 1);
    const bool whole = fread(data, 1, size, file) == size;
    fclose(file);
    if (!whole) {
        free(data);
        return "it could not be read to its end";
    }
    *bytes = (msts_bytes){data, size};
    return NULL;
}
