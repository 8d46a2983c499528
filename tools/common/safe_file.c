#include "tools/common/safe_file.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool safe_file_check(const char *path) {
    if (system_is_device_or_pipe(path)) {
        return access(path, W_OK) == 0; /* opening and closing a pipe would end its reader */
    }
    safe_file file;
    const bool opened = safe_file_open(&file, path);
    safe_file_discard(&file);
    return opened;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

bool safe_file_open(safe_file *file, const char *path) {
    *file = (safe_file){0};
    if (system_is_device_or_pipe(path) || !*path) {
        file->stream = fopen(path, "wb");
        return file->stream != NULL;
    }
    struct stat old;
    const bool exists = system_real_path(path, file->path) && stat(file->path, &old) == 0;
    if (!exists) {
        snprintf(file->path, sizeof file->path, "%s", path);
    } else if (S_ISDIR(old.st_mode)) {
        return fail_with(EISDIR);
    } else if (access(file->path, W_OK) != 0) {
        return false;
    }
    if (snprintf(file->draft, sizeof file->draft, "%s.%d.part", file->path, (int)getpid()) >=
        (int)sizeof file->draft) {
        return fail_with(ENAMETOOLONG);
    }
    file->stream = system_create_draft(file->draft, file->path);
    return file->stream != NULL;
}

bool safe_file_commit(safe_file *file) {
    errno = EIO; /* stands if an earlier write failed, and nothing below says why */
    bool written = !ferror(file->stream);
    written &= fclose(file->stream) == 0;
    file->stream = NULL;
    if (!*file->draft || (written && system_replace_file(file->draft, file->path))) {
        return written;
    }
    const int cause = errno;
    unlink(file->draft);
    return fail_with(cause);
}

void safe_file_discard(safe_file *file) {
    if (file->stream) {
        fclose(file->stream);
        file->stream = NULL;
        if (*file->draft) {
            unlink(file->draft);
        }
    }
}
