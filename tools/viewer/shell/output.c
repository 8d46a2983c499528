#include "tools/viewer/shell/output.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool fail(const vw_output *self, sim_error *error) {
    return SIM_FAIL(error, "cannot write %s: %s", self->path,
                    errno == EEXIST ? "it is named for two outputs" : strerror(errno));
}

static bool open_stream(vw_output *self) {
    /* Even when /dev/stdout leads to an ordinary file, that file is the shell's to keep. */
    self->file.stream = system_open_if_standard(self->path);
    return self->file.stream || safe_file_open(&self->file, self->path);
}

/* A full disk refuses one byte, and a full device even none. */
static bool has_room(const safe_file *file) {
    const int descriptor = fileno(file->stream);
    if (!*file->draft) {
        return write(descriptor, "", 0) == 0;
    }
    return write(descriptor, "", 1) == 1 && lseek(descriptor, 0, SEEK_SET) == 0 &&
           ftruncate(descriptor, 0) == 0;
}

bool output_open(vw_output *self, const char *path, sim_error *error) {
    *self = (vw_output){.path = path};
    return (open_stream(self) && has_room(&self->file)) || fail(self, error);
}

bool output_replaces(const vw_output *self, const char *path) {
    return path && *self->file.draft && system_is_same_file(self->file.path, path);
}

bool output_finish(vw_output *self, sim_error *error) {
    return safe_file_commit(&self->file) || fail(self, error);
}

void output_discard(vw_output *self) {
    safe_file_discard(&self->file);
}
