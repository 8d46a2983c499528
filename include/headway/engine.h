/* The engine: creating, running and ending it.
 *
 * There are four kinds of thread. *Render* is the one that creates and runs the engine; with a
 * window it must be the main thread. The *updater* runs every callback that is given an hw_frame
 * or an hw_task. *Loaders* run those given an hw_load, and *workers* help the updater with an
 * hw_parallel_for. While no frame is being prepared (before the first step, after a run, after
 * hw_engine_sync) the render thread counts as the updater too. */
#pragma once

#include <headway/core.h>
#include <headway/stats.h>
#include <headway/time.h>
#include <headway/window.h>

typedef enum hw_threading {
    /* As HEADWAY_THREADING in the environment says ("auto", "threaded" or "inline"); failing that,
     * inline if only one core is usable. */
    HW_THREADING_AUTO,
    HW_THREADING_THREADED, /* the updater prepares a frame while the one before is drawn */
    HW_THREADING_INLINE,   /* the updater's work runs on the render thread; loaders stay threads */
} hw_threading;

/** For hw_engine_desc.loaders: one for each usable core. hw_engine_info says how many that is. */
#define HW_LOADERS_PER_CORE UINT32_MAX

typedef enum hw_loader_priority {
    /* The lowest, so that loading costs no frame. Normal in a hold, in deterministic mode, and
     * while other programs keep the cores busy. A loader changes threads for that, between loads.
     */
    HW_LOADER_PRIORITY_AUTO,
    HW_LOADER_PRIORITY_LOWEST, /* always: other programs come first too */
    HW_LOADER_PRIORITY_NORMAL, /* always that of the thread which creates the engine */
} hw_loader_priority;

/** Passing a limit is an HW_ERROR_LIMIT that names the field. */
typedef struct hw_limits {
    uint64_t content_bytes;      /* the budget for resident content. Default: 512 MiB */
    uint64_t upload_queue_bytes; /* loaders pause while this much awaits the GPU. Default: 64 MiB */
    hw_ns upload_ns;             /* for uploading and deleting, a frame. Default: 2 ms */
    uint32_t max_content;        /* keys wanted, or remembered. Default: 262,144 */
    uint32_t max_content_types;  /* Default: 64 */
    uint32_t max_meshes;         /* Default: 65,536 */
    uint32_t max_textures;       /* Default: 16,384 */
    uint32_t max_shaders;        /* Default: 256 */
    uint32_t max_materials;      /* Default: 4,096 */
    uint32_t max_drawers;        /* Default: 256 */
    uint32_t max_passes;         /* a frame, up to 65,535. Default: 256 */
    uint32_t max_primitives;     /* a frame. Default: 4,194,304 */
    uint32_t max_input_events;   /* waiting for `update`. Default: 65,536 */
    uint32_t max_tasks;          /* alive at once, handlers included. Default: 4,194,304 */
    uint32_t max_task_depth;     /* tasks starting tasks, one inside another. Default: 64 */
    uint32_t max_event_types;    /* Default: 256 */
    uint32_t max_events;         /* of one type, fired and not yet ended. Default: 4,096 */
    uint32_t max_gpu_frames;     /* presented but not finished by the GPU, up to 8. Default: 2 */
    /* For content that is no longer wanted, checked as more arrives. Default: what `content_bytes`
     * leaves */
    uint64_t cache_bytes;
} hw_limits;

typedef struct hw_engine_desc {
    /* Each frame, on the updater, in this order. All are optional. */
    void (*step)(hw_frame *frame, void *user);   /* for each fixed step that is due */
    void (*update)(hw_frame *frame, void *user); /* once, before events and tasks */
    void (*draw)(hw_frame *frame, void *user);   /* the first drawer; see hw_drawer_desc */
    void *user;

    hw_backend backend;
    hw_window_desc window;
    hw_host_desc host;
    hw_simulated_display simulated;

    hw_threading threading;
    uint32_t loaders; /* up to 64, or HW_LOADERS_PER_CORE. Default: 1 */
    hw_time_desc time;
    hw_pacing pacing;
    hw_limits limits;
    hw_profile_desc profile;
    hw_allocator allocator;
    hw_logger logger;
    hw_loader_priority loader_priority;
    /* For hw_parallel_for, which starts them: up to 63, or HW_NO_WORKERS. Default: one for each
     * usable core that the render thread and the updater leave */
    uint32_t workers;
} hw_engine_desc;

/** What the driver can do. The null back end accepts everything. */
typedef struct hw_gpu_info {
    uint64_t pixel_formats;   /* bit n is set if it has hw_pixel_format n */
    int32_t max_texture_size; /* at most HW_MAX_TEXTURE_SIZE */
    uint32_t max_samples;
    uint32_t max_anisotropy;
    bool precise_depth; /* a camera's `reversed_depth` gains precision: it has ARB_clip_control */
} hw_gpu_info;

/** What an engine chose and found when it was created. */
typedef struct hw_engine_info {
    hw_threading threading; /* never AUTO */
    uint32_t cores;         /* the smaller of the affinity mask and the cgroup's quota */
    uint32_t loaders;
    const char *renderer; /* the driver's name for the GPU, or "null" */
    bool software;        /* the renderer runs on the CPU */
    hw_gpu_info gpu;
    uint32_t workers; /* that the first hw_parallel_for starts */
} hw_engine_info;

/** Creates an engine, with its window or context and its threads. Several may exist at once.
 *
 *  Thread: becomes the render thread. NULL on failure, with the cause in `error`, or in the log if
 *  `error` is NULL: HW_ERROR_ARGUMENT, HW_ERROR_SYSTEM, HW_ERROR_GPU. */
HW_API hw_engine *hw_engine_create(const hw_engine_desc *desc, hw_error *error);

/** Ends an engine in any state: waits for the frame being prepared, refuses further events, kills
 *  tasks, stops loads, unloads content and joins every thread. Calls that may come from any thread
 *  stay safe, so a host closes, joins threads of its own, and then destroys. Other calls fail with
 *  HW_ERROR_STATE, except hw_engine_stats. Closing twice does nothing.
 *
 *  Thread: render. HW_ERROR_STATE from inside a callback. */
HW_API hw_result hw_engine_close(hw_engine *engine);

/** Closes an engine and frees everything, its window or context too. NULL does nothing.
 *
 *  Thread: render. Where hw_engine_close would fail, it logs that and frees nothing. */
HW_API void hw_engine_destroy(hw_engine *engine);

/** Runs frames until one of the quit functions is called or the window is closed. Every frame that
 *  was prepared has then been drawn, and every read-back delivered. It may be run again.
 *
 *  Thread: render. HW_ERROR_STATE from inside a callback. */
HW_API hw_result hw_engine_run(hw_engine *engine);

/** hw_engine_run, but it also ends when `count` more frames have counted. On demand, only the first
 *  of them comes unasked.
 *
 *  Thread and errors: as hw_engine_run. */
HW_API hw_result hw_engine_run_frames(hw_engine *engine, uint64_t count);

/** One turn of hw_engine_run, for a host with a loop of its own: draws one frame, and leaves the
 *  updater preparing the next, except in deterministic mode. With nothing to do on demand, it
 *  sleeps for at most 100 ms instead.
 *  In the host's context it draws into the framebuffer that is bound, never paces or presents, and
 *  leaves the GL state as it found it.
 *
 *  Thread: render. False when the run has ended, or on the errors of hw_engine_run. */
HW_API bool hw_engine_step(hw_engine *engine);

/** Waits for the frame being prepared. Until the next step the caller counts as the updater, and
 *  may touch whatever the callbacks do.
 *
 *  Thread: render. HW_ERROR_STATE from inside a callback. */
HW_API hw_result hw_engine_sync(hw_engine *engine);

/** Ends the run as soon as the frame being prepared has been drawn, even in a hold.
 *
 *  Thread: any, and signal handlers. Cannot fail. */
HW_API void hw_engine_quit(hw_engine *engine);

/** Makes this frame the last of the run. In deterministic mode it still waits for its content.
 *
 *  Thread: updater. */
HW_API void hw_frame_quit(hw_frame *frame);

/** Asks for a frame under HW_PACING_ON_DEMAND. Called during a frame, it asks for another.
 *
 *  Thread: any. Cannot fail, and never blocks. */
HW_API void hw_engine_wake(hw_engine *engine);

/** Thread: any. Cannot fail. The pointer and its text live as long as the engine. */
HW_API const hw_engine_info *hw_engine_get_info(const hw_engine *engine);

/** The latest error of the caller's role: the updater's, or else the render thread's.
 *
 *  Thread: updater or render. HW_OK if there has been none, and on any other thread. */
HW_API hw_error hw_engine_last_error(hw_engine *engine);

/** The engine that a frame belongs to.
 *
 *  Thread: any. Cannot fail. */
HW_API hw_engine *hw_frame_engine(const hw_frame *frame);
