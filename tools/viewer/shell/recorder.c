#include "tools/viewer/shell/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* ffmpeg cannot tell the container from the name of a draft. */
static const char *container_for(const char *path) {
    static const char *const containers[][2] = {
        {".mp4", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".webm", "webm"}};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < LENGTH_OF(containers); i++) {
        if (strcasecmp(extension, containers[i][0]) == 0) {
            return containers[i][1];
        }
    }
    return NULL;
}

bool recorder_start(vw_recorder *self, const vw_output *output, const vw_options *options,
                    sim_error *error) {
    *self =
        (vw_recorder){.path = output->path, .total_frames = options->frames, .shown_percent = -1};
    const char *container = container_for(output->path);
    if (!container) {
        return SIM_FAIL(error, "--record '%s': expected a name ending in .mp4, .mov, .mkv or .webm",
                        output->path);
    }
    char size[32];
    char rate[16];
    char target[SYSTEM_PATH_SIZE + 32];
    snprintf(size, sizeof size, "%" PRId32 "x%" PRId32, options->width, options->height);
    snprintf(rate, sizeof rate, "%d", OPTIONS_RECORD_FPS);
    snprintf(target, sizeof target, "file:%s",
             *output->file.draft ? output->file.draft : output->path);
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        /* What every player takes: even sides, and 4:2:0. */
        "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,format=yuv420p", "-crf", "20",
        "-f", container, target, NULL};
    /* clang-format on */

    return system_child_start(&self->ffmpeg, arguments) ||
           SIM_FAIL(error, "--record cannot run ffmpeg: %s; install it on the PATH",
                    strerror(errno));
}

/* A terminal gets a bar that redraws itself, and a log a line for each tenth. */
static void show_progress(vw_recorder *self) {
    static const char bar[] = "##############################";
    const bool terminal = isatty(STDERR_FILENO);
    const int percent = (int)(100 * self->frames / self->total_frames);
    const int shown = terminal ? percent : percent / 10 * 10;
    if (shown != self->shown_percent) {
        const int width = (int)sizeof bar - 1;
        fprintf(stderr, "%sRecording [%-*.*s] %3d%%  %" PRIu64 "/%" PRIu64 " frames%s",
                terminal ? "\r" : "", width, width * percent / 100, bar, percent, self->frames,
                self->total_frames, terminal ? "" : "\n");
        self->shown_percent = shown;
    }
}

bool recorder_write(vw_recorder *self, vw_capture *capture) {
    if (capture->size > 0) {
        const size_t frame_size = (size_t)capture->width * (size_t)capture->height * 4;
        self->frames +=
            fwrite(capture->pixels, frame_size, capture->size / frame_size, self->ffmpeg.input);
        capture->size = 0;
        show_progress(self);
    }
    return !ferror(self->ffmpeg.input);
}

bool recorder_finish(vw_recorder *self, sim_error *error) {
    if (self->frames > 0 && isatty(STDERR_FILENO)) {
        fputc('\n', stderr);
    }
    if (!system_child_finish(&self->ffmpeg)) {
        return SIM_FAIL(error, "cannot write %s: ffmpeg failed", self->path);
    }
    return self->frames > 0 || SIM_FAIL(error, "%s not written: no frame was drawn", self->path);
}

void recorder_abandon(vw_recorder *self) {
    if (self->ffmpeg.input) {
        sim_error ignored;
        system_child_kill(&self->ffmpeg);
        recorder_finish(self, &ignored);
    }
}
