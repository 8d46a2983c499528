/* Streaming: say each frame what you want, and get what is there. */
#pragma once

#include <headway/core.h>
#include <headway/resource.h>

/* clang-format off */
typedef struct hw_content_type { uint64_t id; } hw_content_type;
/* clang-format on */

/** Names one piece of content within its type. */
typedef struct hw_key {
    int64_t x, y, z, w;
} hw_key;

/** A key of one to four integers, such as HW_KEY(id) or HW_KEY(column, row, level). */
#define HW_KEY(...) HW__SPREAD(HW__KEY(__VA_ARGS__, 0, 0, 0, 0))
#define HW__SPREAD(call) call /* MSVC would pass on all the arguments as one */
#ifdef __cplusplus
#define HW__KEY(x, y, z, w, ...) (hw_key{(int64_t)(x), (int64_t)(y), (int64_t)(z), (int64_t)(w)})
#else
#define HW__KEY(x, y, z, w, ...) ((hw_key){(int64_t)(x), (int64_t)(y), (int64_t)(z), (int64_t)(w)})
#endif

typedef enum hw_content_state {
    HW_CONTENT_ABSENT,   /* nobody wants it, or the want was refused */
    HW_CONTENT_PENDING,  /* queued, loading, uploading or waiting for its needs */
    HW_CONTENT_READY,    /* all of it is on the GPU */
    HW_CONTENT_FAILED,   /* not tried again until it is invalidated or its version changes */
    HW_CONTENT_DEFERRED, /* there is no room for it, or its type is disabled */
} hw_content_state;

/** The pointers are the updater's until the frame ends, and never across a task's yield. */
typedef struct hw_content {
    hw_content_state state; /* changes only between frames */
    bool outdated;          /* READY or FAILED, but a new load has been asked for */
    void *data;             /* when READY: what `load` made, to read and write */
    uint64_t version;       /* when READY: the version of `data` */
    const char *error;      /* when FAILED: why */
} hw_content;

/* ---- On a loader ---- */

/** One load under way. A stage may use it until that stage returns. */
typedef struct hw_load hw_load;

typedef struct hw_load_request {
    hw_key key;
    uint64_t version;
    hw_bytes params; /* aligned for any type */
    uint32_t loader; /* which loader this is, from 0: an index for state of its own */
    void *data;      /* `data_size` zeroed bytes to fill in; they become hw_content.data */
    /* For `finish`: what became of each need, by the index that hw_load_need gave. Their `data` is
     * only to be read, so the updater must not write to those parts. It lasts, with its handles,
     * for as long as this content is READY and until its `unload` has returned. */
    const hw_content *needs;
    uint32_t need_count;
} hw_load_request;

/** A stage of a load: `load`, `finish`, or what follows a suspension. Each runs on any loader, and
 *  gets the same `data` and `params`. */
typedef hw_result hw_load_stage(hw_load *load, const hw_load_request *request, void *user);

typedef struct hw_content_type_desc {
    const char *name; /* for messages. Default: "content" */
    size_t data_size; /* the engine allocates and frees this much for each load */
    /* Runs on a loader: reads, decodes, and creates meshes and textures. It never waits for other
     * content, but names it with hw_load_need. To fail, it returns hw_load_fail(...). */
    hw_result (*load)(hw_load *load, const hw_load_request *request, void *user);
    /* Frees what `data` points to. Runs on a loader, exactly once for each `load` that returned
     * HW_OK, even if a later stage failed or never ran, or the result was never shown. Optional. */
    void (*unload)(void *data, void *user);
    /* Runs on the updater after the type's last `unload`, once it is removed or the engine is
     * destroyed: the moment to free `user`. Optional. */
    void (*cleanup)(void *user);
    void *user;
    uint32_t max_loaders; /* how many may be in its stages and `unload` at once. Default: all */
    /* The second stage: runs once the needs have settled, and builds what depends on them. If it
     * names more needs, it runs again when those have. When a need reloads, this content is loaded
     * again, and the old result stays READY meanwhile. Optional. */
    hw_load_stage *finish;
    uint32_t max_suspended; /* no load starts while this many are suspended. Default: 256 */
} hw_content_type_desc;

/** Creates a mesh that the content owns, and that counts towards its size.
 *
 *  Thread: the loader of `load`. The data is copied. The handle works while the content is READY.
 *  Zero on the errors of hw_mesh_create, and the load then fails whatever it returns. A shortage of
 *  slots is no error: the load is run again when there is room. */
HW_API hw_mesh hw_load_mesh(hw_load *load, const hw_mesh_desc *desc);

/** Creates a texture that the content owns, and that counts towards its size.
 *
 *  Thread, errors and lifetime: as hw_load_mesh. */
HW_API hw_texture hw_load_texture(hw_load *load, const hw_texture_desc *desc);

/** As hw_load_texture, without the copy: sets `*pixels` to the memory that will be uploaded, to be
 *  read or decoded into. In `desc`, `pixels.data` must be NULL and `pixels.size` exact. `mipmaps`
 *  are built when this stage returns. There can be no `levels` with several layers or a cube.
 *
 *  Thread, errors and lifetime: as hw_load_mesh. `pixels` is required, and gets NULL on an error.
 *  The memory is aligned as by malloc, and not cleared. Any thread may fill it, but only until this
 *  stage returns: never while the load is suspended. */
HW_API hw_texture hw_load_texture_in_place(hw_load *load, const hw_texture_desc *desc,
                                           void **pixels);

/** Creates a material that the content owns. Its textures may be this load's, a need's or the
 *  host's. In the order of opaque materials it counts as created when the content becomes READY.
 *
 *  Thread, errors and lifetime: as hw_load_mesh. If its shader or a texture is stale by then, the
 *  content is FAILED. */
HW_API hw_material hw_load_material(hw_load *load, const hw_material_desc *desc);

typedef struct hw_need_desc {
    hw_content_type type;
    hw_key key;
    hw_bytes params;   /* as in hw_want_desc */
    const char *label; /* likewise */
    bool optional;     /* if it fails, or its type is disabled, the load goes on without it */
} hw_need_desc;

/** Names other content that this one needs, and returns its index in `needs`, counted from 0. It is
 *  wanted whenever this content is, as urgently, and stays resident for as long. This content is
 *  READY only once all its needs have settled, and holds no loader meanwhile.
 *
 *  Thread: the loader of `load`. Everything is copied. The load fails if a need that is not
 *  optional does, if the type is stale, or if the needs form a cycle. */
HW_API uint32_t hw_load_need(hw_load *load, const hw_need_desc *need);

/** A load that waits to be resumed. It may be copied, and used until the type's `cleanup`. */
typedef struct hw_suspension {
    hw_load *load;
    uint64_t id;
} hw_suspension;

/** Frees the loader while storage or a network works. Call this, start the read, and return HW_OK;
 *  `then` runs once hw_load_resume has been called. If the load is cancelled first, `unload` runs
 *  instead, and must see to it that the read no longer touches `data`.
 *
 *  Thread: the loader of `load`. Zero, and the load fails, if `then` is NULL or this stage has
 *  already suspended. */
HW_API hw_suspension hw_load_suspend(hw_load *load, hw_load_stage *then);

/** Lets a suspended load go on, even before its stage has returned. What the caller has written is
 *  visible to the next stage.
 *
 *  Thread: any. It never waits. False if the load has been cancelled, or resumed already. */
HW_API bool hw_load_resume(hw_suspension suspension);

/** Adds memory that the host allocated for this content to its size.
 *
 *  Thread: the loader of `load`. Cannot fail. */
HW_API void hw_load_add_bytes(hw_load *load, uint64_t bytes);

/** True once the result is no longer wanted; the load may then return anything, as soon as it
 *  likes. Asking also tells the watchdog that a long load is making progress.
 *
 *  Thread: the loader of `load`. Cannot fail. */
HW_API bool hw_load_should_stop(hw_load *load);

/** Says how much of the load is done, from 0 to 1, for hw_frame_progress and the watchdog.
 *
 *  Thread: the loader of `load`. Cannot fail: other values are clamped. */
HW_API void hw_load_progress(hw_load *load, float fraction);

/** Records why the load fails, and returns HW_ERROR_LOAD. The first reason is kept.
 *
 *  Thread: the loader of `load`. The text is copied. */
HW_API hw_result hw_load_fail(hw_load *load, const char *format, ...) HW_PRINTF(2, 3);

/* ---- On the updater ---- */

/** Adds a type of content.
 *
 *  Thread: updater. `user` must live until `cleanup`. Zero on HW_ERROR_ARGUMENT or HW_ERROR_LIMIT
 *  (`limits.max_content_types`). */
HW_API hw_content_type hw_content_type_add(hw_engine *engine, const hw_content_type_desc *desc);

/** From the end of this frame, a disabled type loads nothing: what is resident stays READY, and
 *  other wants are DEFERRED.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_content_type_set_enabled(hw_engine *engine, hw_content_type type, bool enabled);

/** Removes a type. Its handle is stale at once, and its content goes when the frame ends.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_content_type_remove(hw_engine *engine, hw_content_type type);

/** For how many frames a load that has begun outlives its want, unless something at least as urgent
 *  needs its loader. In deterministic mode, for none. */
#define HW_WANT_GAP_FRAMES 8

/** Wants a piece of content, and returns what is there. Higher priorities load first and are
 *  evicted last; minus the distance is a good one, and in a tree, minus the distance to the nearest
 *  point of a node's bounds, so that no child outranks its parent. The highest of a frame counts.
 *
 *  A want stands until its maker (the drawers, `step`, `update` or a task) next runs. What is then
 *  no longer wanted soon stops loading, or stays cached until its room is needed.
 *
 *  Thread: updater. ABSENT, logged once, for a stale type, a priority that is not finite, or a
 *  new key when `limits.max_content` are already wanted. */
HW_API hw_content hw_want(hw_frame *frame, hw_content_type type, hw_key key, float priority);

typedef struct hw_want_desc {
    hw_key key;
    float priority;
    /* A version other than the last one wanted starts a new load and stops any older one, while
     * the old content stays READY. Count from 1. Default: whichever version there is */
    uint64_t version;
    hw_bytes params; /* for `load`; copied when the key or version is new, or after invalidating */
    const char
        *label; /* for messages and the trace: a file's name, say. Copied. Default: the key */
} hw_want_desc;

/** hw_want, with parameters and a version.
 *
 *  Thread and errors: as hw_want. */
HW_API hw_content hw_want_with(hw_frame *frame, hw_content_type type, const hw_want_desc *want);

/** Returns what is there, without wanting it.
 *
 *  Thread: updater. ABSENT, logged once, for a stale type. */
HW_API hw_content hw_peek(hw_frame *frame, hw_content_type type, hw_key key);

/** Has a piece of content loaded again when it is next wanted, even if it FAILED. The old content
 *  stays READY until the new load has succeeded or failed. An unknown key is no error.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_content_invalidate(hw_engine *engine, hw_content_type type, hw_key key);

/** hw_content_invalidate, for every key of a type.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_content_invalidate_all(hw_engine *engine, hw_content_type type);

/** Changes `limits.content_bytes`, from the end of this frame.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT for zero. */
HW_API hw_result hw_content_set_budget(hw_engine *engine, uint64_t bytes);

typedef struct hw_progress {
    uint32_t pending; /* wants that had not settled when the last frame ended */
    uint32_t settled; /* loads that have ended since none was last pending */
    float fraction;   /* 0 to 1; it can fall, when what arrives leads to new wants */
} hw_progress;

/** How far loading has come.
 *
 *  Thread: updater. Cannot fail. */
HW_API hw_progress hw_frame_progress(const hw_frame *frame);

/** A key for a name, such as a path: a 128-bit hash. Pass the name itself in `params`.
 *
 *  Thread: any. Cannot fail. Nothing is kept of `text`. */
HW_API hw_key hw_key_from_text(const char *text);
