#include "tools/viewer/shell/output.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const vw_output *self, sim_error *error) {
    return SIM_FAIL(error, "cannot write %s: %s", self->path,
                    errno == EEXIST ? "it is named for two outputs" : strerror(errno));
}

static bool is_at(const char *path, const struct stat *file) {
    struct stat found;
    return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}

static bool open_stream(vw_output *self) {
    /* Even when /dev/stdout leads to an ordinary file, that file is the shell's to keep. */
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat standard;
        if (fstat(stream, &standard) == 0 && is_at(self->path, &standard)) {
            self->file.stream = fdopen(dup(stream), "w");
            return self->file.stream;
        }
    }
    return safe_file_open(&self->file, self->path);
}

/* A full disk refuses one byte, and a full device even none. */
static bool has_room(const safe_file *file) {
    const int descriptor = fileno(file->stream);
    return *file->draft ? pwrite(descriptor, "", 1, 0) == 1 && ftruncate(descriptor, 0) == 0
                        : write(descriptor, "", 0) == 0;
}

bool output_open(vw_output *self, const char *path, sim_error *error) {
    *self = (vw_output){.path = path};
    return (open_stream(self) && has_room(&self->file)) || fail(self, error);
}

bool output_replaces(const vw_output *self, const char *path) {
    struct stat old;
    return path && *self->file.draft && stat(self->file.path, &old) == 0 && is_at(path, &old);
}

bool output_finish(vw_output *self, sim_error *error) {
    return safe_file_commit(&self->file) || fail(self, error);
}

void output_discard(vw_output *self) {
    safe_file_discard(&self->file);
}
