#include "tools/viewer/shell/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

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
                    const char *credit, sim_error *error) {
    *self = (vw_recorder){.path = output->path};
    const char *container = container_for(output->path);
    if (!container) {
        return SIM_FAIL(error, "--record '%s': expected a name ending in .mp4, .mov, .mkv or .webm",
                        output->path);
    }
    char size[32];
    char rate[16];
    char copyright[96];
    snprintf(copyright, sizeof copyright, "copyright=%s", credit);
    char target[SYSTEM_PATH_SIZE + 32];
    snprintf(size, sizeof size, "%" PRId32 "x%" PRId32, options->width, options->height);
    snprintf(rate, sizeof rate, "%d", OPTIONS_RECORD_FPS);
    snprintf(target, sizeof target, "file:%s",
             *output->file.draft ? output->file.draft : output->path);
    /* What every player takes: even sides, 4:2:0, and the colours of HD. */
    const char *filters =
        "pad=ceil(iw/2)*2:ceil(ih/"
        "2)*2,scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd,"
        "format=yuv420p,setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
    /* clang-format off */
    const char *const arguments[] = {
        "ffmpeg", "-loglevel", "error", "-y",
        "-f", "rawvideo", "-pixel_format", "rgba", "-video_size", size, "-framerate", rate,
        "-i", "pipe:0",
        "-vf", filters, "-crf", "20", "-metadata", copyright,
        "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv",
        "-f", container, target, NULL};
    /* clang-format on */

    return system_child_start(&self->ffmpeg, arguments) ||
           SIM_FAIL(error, "--record cannot run ffmpeg: %s; install it on the PATH",
                    strerror(errno));
}

bool recorder_write(vw_recorder *self, vw_capture *capture, double done) {
    if (capture->size > 0) {
        const size_t frame_size = (size_t)capture->width * (size_t)capture->height * 4;
        self->frames +=
            fwrite(capture->pixels, frame_size, capture->size / frame_size, self->ffmpeg.input);
        capture->size = 0;
        progress_show(&self->progress, "Recording", done);
    }
    return !ferror(self->ffmpeg.input);
}

bool recorder_finish(vw_recorder *self, sim_error *error) {
    progress_end(&self->progress);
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
