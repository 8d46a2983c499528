#include "engine/config.h"

#include "base/common.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MANY = 1 << 24, MIB = 1 << 20 };

/* The counts of the descriptor. Tasks and events apply their own defaults. */
#define COUNT(field, fallback, least, most)                                                        \
    { #field, offsetof(hw_engine_desc, field), fallback, least, most }
static const struct count {
    const char *name;
    size_t offset;
    uint32_t fallback, least, most;
} counts[] = {
    COUNT(window.width, 1280, 1, HW__MAX_WINDOW_PX),
    COUNT(window.height, 720, 1, HW__MAX_WINDOW_PX),
    COUNT(window.samples, 1, 1, 32),
    COUNT(window.software_samples, 0, 1, 32),
    COUNT(loaders, 1, 1, HW__MAX_LOADERS),
    COUNT(limits.max_content, 262144, 1, MANY),
    COUNT(limits.max_content_types, 64, 1, MANY),
    COUNT(limits.max_meshes, 65536, 4, MANY), /* the ready-made ones count towards these */
    COUNT(limits.max_textures, 16384, 1, MANY),
    COUNT(limits.max_shaders, 256, 3, MANY),
    COUNT(limits.max_materials, 4096, 4, MANY),
    COUNT(limits.max_drawers, 256, 1, MANY),
    COUNT(limits.max_passes, 256, 1, 65535),
    COUNT(limits.max_primitives, 4194304, 1, 4 * MANY),
    COUNT(limits.max_input_events, 65536, 8, MANY),
    COUNT(limits.max_gpu_frames, 2, 1, 8),
};

static hw_result resolve_counts(hw_engine_desc *desc, hw__reporter *reporter) {
    for (const struct count *count = counts; count < counts + HW__COUNT(counts); count++) {
        uint32_t *value = (uint32_t *)(void *)((char *)desc + count->offset);
        *value = HW__OR(*value, count->fallback);
        if (*value < count->least || *value > count->most) {
            return hw__fail(reporter, HW_ERROR_ARGUMENT,
                            "hw_engine_create: %s is %d, but must be from %u to %u", count->name,
                            (int32_t)*value, count->least, count->most);
        }
    }
    return HW_OK;
}

static void fill_in_amounts(hw_engine_desc *desc) {
    hw_limits *limits = &desc->limits;
    hw_time_desc *time = &desc->time;
    desc->window.title = HW__OR(desc->window.title, "Headway");
    desc->window.software_samples =
        HW__OR(desc->window.software_samples, HW__OR(desc->window.samples, 1));
    limits->content_bytes = HW__OR(limits->content_bytes, 512 * MIB);
    limits->upload_queue_bytes = HW__OR(limits->upload_queue_bytes, 64 * MIB);
    limits->upload_ns = HW__OR(limits->upload_ns, HW_MS(2));
    time->step_ns = HW__OR(time->step_ns, HW_HZ(60));
    time->max_frame_ns = HW__OR(time->max_frame_ns, HW_MS(250));
    time->deterministic_frame_ns = HW__OR(time->deterministic_frame_ns, time->step_ns);
}

static bool is_duration(hw_ns time_ns) {
    return time_ns >= HW_US(1) && time_ns <= HW_SECONDS(3600);
}

static const char *fault_of(const hw_engine_desc *desc) {
    const hw_simulated_display *simulated = &desc->simulated;
    if ((uint32_t)desc->backend > HW_BACKEND_NULL) {
        return "backend is not an hw_backend";
    }
    if ((uint32_t)desc->threading > HW_THREADING_INLINE) {
        return "threading is not an hw_threading";
    }
    if ((uint32_t)desc->loader_priority > HW_LOADER_PRIORITY_NORMAL) {
        return "loader_priority is not an hw_loader_priority";
    }
    if (desc->backend == HW_BACKEND_HOSTED && !desc->host.find_gl_function) {
        return "HW_BACKEND_HOSTED needs host.find_gl_function";
    }
    if (!desc->allocator.allocate != !desc->allocator.release) {
        return "allocator needs both allocate and release, or neither";
    }
    if (!is_duration(desc->time.step_ns) || !is_duration(desc->time.max_frame_ns) ||
        !is_duration(desc->time.deterministic_frame_ns)) {
        return "time.step_ns, time.max_frame_ns and time.deterministic_frame_ns must be from a "
               "microsecond to an hour; HW_MS and HW_HZ convert";
    }
    if (!is_duration(desc->limits.upload_ns)) {
        return "limits.upload_ns must be from a microsecond to an hour; HW_MS converts";
    }
    if (desc->time.clock.sleep_until && !desc->time.clock.now) {
        return "time.clock.sleep_until needs time.clock.now";
    }
    if (!(simulated->refresh_hz == 0 ||
          (simulated->refresh_hz >= 1 && simulated->refresh_hz <= 1e4))) {
        return "simulated.refresh_hz must be from 1 to 10,000";
    }
    if (!(simulated->upload_bytes_per_s == 0 || simulated->upload_bytes_per_s >= 1) ||
        simulated->draw_ns < 0) {
        return "simulated.upload_bytes_per_s is below 1, or simulated.draw_ns is negative";
    }
    if ((uint32_t)simulated->driver > HW_DRIVER_WAITS_AT_NEXT_DRAW) {
        return "simulated.driver is not an hw_driver";
    }
    if (simulated->gpu_ns != 0 && !is_duration(simulated->gpu_ns)) {
        return "simulated.gpu_ns must be from a microsecond to an hour; HW_MS converts";
    }
    return NULL;
}

static hw_result resolve_threading(hw_threading *threading, uint32_t cores,
                                   hw__reporter *reporter) {
    const char *asked = *threading == HW_THREADING_AUTO ? getenv("HEADWAY_THREADING") : NULL;
    if (!asked || *asked == '\0' || strcmp(asked, "auto") == 0) {
        *threading = HW__OR(*threading, cores > 1 ? HW_THREADING_THREADED : HW_THREADING_INLINE);
    } else if (strcmp(asked, "threaded") == 0) {
        *threading = HW_THREADING_THREADED;
    } else if (strcmp(asked, "inline") == 0) {
        *threading = HW_THREADING_INLINE;
    } else {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "HEADWAY_THREADING is \"%s\", but must be auto, threaded or inline", asked);
    }
    return HW_OK;
}

static hw_result resolve_workers(hw_engine_desc *desc, uint32_t cores, hw__reporter *reporter) {
    const uint32_t frame_threads = desc->threading == HW_THREADING_INLINE ? 1 : 2;
    if (desc->workers == HW_NO_WORKERS) {
        desc->workers = 0;
    } else if (desc->workers == 0 && cores > frame_threads) {
        desc->workers = HW__MIN(cores - frame_threads, HW__MAX_WORKERS);
    } else if (desc->workers > HW__MAX_WORKERS) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "hw_engine_create: workers is %u, but must be up to %d, or HW_NO_WORKERS",
                        desc->workers, HW__MAX_WORKERS);
    }
    return HW_OK;
}

hw_result hw__pacing_resolve(hw_pacing *pacing, hw__reporter *reporter, const char *where) {
    pacing->rate_hz = pacing->rate_hz != 0 ? pacing->rate_hz : 60;
    if ((uint32_t)pacing->mode > HW_PACING_ON_DEMAND ||
        !(pacing->rate_hz >= 1 && pacing->rate_hz <= 1e4)) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: pacing.mode is not an hw_pacing_mode, or pacing.rate_hz is not from 1 "
                        "to 10,000",
                        where);
    }
    return HW_OK;
}

hw_result hw__config_resolve(hw_engine_desc *desc, uint32_t cores, hw__reporter *reporter) {
    fill_in_amounts(desc);
    const char *fault = fault_of(desc);
    if (fault) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT, "hw_engine_create: %s", fault);
    }
    desc->allocator = hw__allocator_or_default(desc->allocator);
    desc->logger = hw__logger_or_default(desc->logger);
    if (desc->loaders == HW_LOADERS_PER_CORE) {
        desc->loaders = HW__MIN(cores, HW__MAX_LOADERS);
    }
    if (resolve_counts(desc, reporter) != HW_OK ||
        hw__pacing_resolve(&desc->pacing, reporter, "hw_engine_create") != HW_OK ||
        resolve_threading(&desc->threading, cores, reporter) != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    return resolve_workers(desc, cores, reporter);
}
