#include "tools/viewer/shell/report.h"

#include "tools/common/progress.h"
#include "tools/common/system.h"
#include "tools/viewer/shell/options.h"

#include <inttypes.h>

vw_milestones milestones_begin(void) {
    return (vw_milestones){.began_s = progress_now_s()};
}

void milestones_on_frame(const hw_frame_stats *stats, void *user) {
    vw_milestones *self = user;
    if (self->first_picture_s == 0) {
        self->first_picture_s = progress_now_s() - self->began_s;
    }
    if (self->settled_s == 0 && !stats->held) {
        self->settled_s = progress_now_s() - self->began_s;
    }
}

static void write_text(FILE *file, const char *key, const char *text) {
    fprintf(file, "  \"%s\": \"", key);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        fprintf(file, *at < ' ' || *at == '"' || *at == '\\' ? "\\u%04x" : "%c", *at);
    }
    fputs("\",\n", file);
}

static void write_times(FILE *file, const char *key, hw_percentiles times) {
    fprintf(file, "  \"%s\": {\"mean\": %.3f, \"p50\": %.3f, \"p99\": %.3f, \"max\": %.3f},\n", key,
            (double)times.mean_ns / 1e6, (double)times.p50_ns / 1e6, (double)times.p99_ns / 1e6,
            (double)times.max_ns / 1e6);
}

static void write_ride(FILE *file, const vw_game *game) {
    write_text(file, "name", game->world->info->name);
    write_text(file, "quality", quality_names[game->world->quality->level]);
    write_text(file, "camera", camera_names[game->rig.kind]);
    write_text(file, "weather", sim_weather_name(game->weather.kind));
    const size_t *kept =
        game->world->info->map ? game->world->info->map->counts : (size_t[MAP_LAYER_COUNT]){0};
    fprintf(file,
            "  \"scenery\": {\"buildings\": %zu, \"roads\": %zu, \"water\": %zu, \"land\": %zu, "
            "\"tracks\": %zu},\n",
            kept[MAP_BUILDINGS], kept[MAP_ROADS], kept[MAP_WATER], kept[MAP_LAND],
            kept[MAP_TRACKS]);
    const vw_service *service = &game->service;
    if (service->track) {
        fprintf(file, "  \"train\": {\"km\": %.6f, \"speed_mps\": %.6f, \"manual\": %s},\n",
                service->train.distance_m / 1000, service->train.speed_mps,
                service->mode == SERVICE_MANUAL ? "true" : "false");
    }
}

void report_write(FILE *file, hw_engine *engine, const vw_game *game,
                  const vw_milestones *milestones) {
    const hw_engine_info *info = hw_engine_get_info(engine);
    const hw_stats stats = hw_engine_stats(engine);

    fputs("{\n", file);
    write_text(file, "version", hw_version());
    write_text(file, "threading", threading_names[info->threading]);
    write_text(file, "renderer", info->renderer);
    write_ride(file, game);
    fprintf(file, "  \"frames\": %" PRIu64 ",\n  \"held_frames\": %" PRIu64 ",\n  \"fps\": %.2f,\n",
            stats.frames, stats.held_frames, stats.fps);
    write_times(file, "frame_ms", stats.interval);
    write_times(file, "updater_ms", stats.updater_busy);
    write_times(file, "updater_cpu_ms", stats.updater_cpu);
    write_times(file, "render_ms", stats.render_busy);
    write_times(file, "gpu_ms", stats.gpu);
    fprintf(file,
            "  \"content\": {\"loaded\": %" PRIu64 ", \"failed\": %" PRIu64
            ", \"cancelled\": %" PRIu64 ", \"evicted\": %" PRIu64 ", \"deferred\": %" PRIu64
            ", \"peak_bytes\": %" PRIu64 "},\n",
            stats.content.loaded, stats.content.failed, stats.content.cancelled,
            stats.content.evicted, stats.content.deferred, stats.content.peak_bytes);
    fprintf(
        file,
        "  \"first_picture_s\": %.3f,\n  \"settled_s\": %.3f,\n  \"peak_memory_bytes\": %" PRIu64
        "\n}\n",
        milestones->first_picture_s, milestones->settled_s, system_peak_memory_bytes());
}
