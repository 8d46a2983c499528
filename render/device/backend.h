/* What the renderer needs of a GPU. Everything here runs on the render thread. Resources are named
 * by slot, from 1; a back end grows its own tables to hold them. */
#pragma once

#include <headway/engine.h>
#include <headway/input.h>

#include "render/device/draw_list.h"
#include "render/device/spec.h"

#include <stdatomic.h>

enum { HW__READ_SLOTS = 3 };

typedef struct hw__backend hw__backend;

typedef struct hw__backend_desc {
    const hw_engine_desc *engine; /* checked, with its defaults filled in; outlives the back end */
    hw__reporter *reporter;       /* the render thread's; outlives the back end */
    /* Takes the window's input. A new window pushes its size and scale before it returns. */
    void (*push_input)(void *context, const hw_input_event *event);
    void *context;
} hw__backend_desc;

typedef struct hw__read_source {
    uint32_t texture, layer; /* slot 0 is the window */
    hw_rect rect;            /* not empty; within the source, and counted from its top */
    int32_t height;          /* of the whole source */
    hw_pixel_format format;  /* to read it as: HW_PIXEL_RGBA8, or the texture's own */
} hw__read_source;

static inline size_t hw__read_bytes(const hw__read_source *source) {
    return hw__texture_rect_bytes(&(hw__texture_spec){.format = source->format}, source->rect);
}

typedef struct hw__backend_ops {
    void (*destroy)(hw__backend *backend); /* with its window, and whatever resources are left */
    hw_gl_function (*find_gl_function)(hw__backend *backend, const char *name);

    /* ---- Every call below comes between `enter` and `leave` ---- */

    /* Makes the context current; if it is the host's, saves the host's state. */
    void (*enter)(hw__backend *backend);
    void (*leave)(hw__backend *backend);

    /* Each `define` makes a slot's object, or makes it anew; storage is then undefined until it is
     * written. On failure it reports to `reporter`, and draws that name the slot are skipped.
     * A shader that fails keeps what it was, and one that links serves its materials at once.
     * Defining a material warms its shader with its state. */
    hw_result (*define_mesh)(hw__backend *backend, uint32_t slot, const hw__mesh_spec *spec,
                             hw__reporter *reporter);
    hw_result (*define_texture)(hw__backend *backend, uint32_t slot, const hw__texture_spec *spec,
                                hw__reporter *reporter);
    hw_result (*define_shader)(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter);
    hw_result (*define_material)(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter);
    /* These four do nothing to a slot that is not defined. */
    void (*write_mesh)(hw__backend *backend, uint32_t slot, size_t offset, hw_bytes bytes);
    void (*write_texture)(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels);
    void (*write_uniforms)(hw__backend *backend, uint32_t slot, hw_bytes uniforms);
    void (*release)(hw__backend *backend, hw__resource_kind kind, uint32_t slot);

    /* Puts the context in the state that the host's own GL starts from, whatever it was in. */
    void (*reset)(hw__backend *backend);

    /* Draws and sets the GPU going. A window of the engine's that no pass covers is black. */
    void (*draw)(hw__backend *backend, const hw__draw_list *list, hw__passes which);
    /* Takes the times of the oldest draw of all passes that the GPU has finished. Never waits. */
    bool (*take_times)(hw__backend *backend, hw_gpu_times *times);

    /* Starts to copy pixels as they were just drawn. */
    void (*begin_read)(hw__backend *backend, uint32_t read_slot, const hw__read_source *source);
    /* Finishes that copy into packed rows from the top. False if it would have to wait. */
    bool (*end_read)(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *pixels);

    /* Ends a frame's work, and waits until the GPU has fewer than `frames` unfinished. */
    void (*throttle)(hw__backend *backend, uint32_t frames);
    /* Hands the picture to the display. The driver may wait for a refresh, or may not. */
    void (*swap)(hw__backend *backend, bool vsync);
    /* Waits for a buffer to draw the next picture in, as that draw otherwise would. */
    void (*acquire)(hw__backend *backend);
} hw__backend_ops;

/** The first member of each back end's own struct. */
struct hw__backend {
    const hw__backend_ops *ops;
    struct hw__window *window; /* where it draws: see render/window/window.h */
    char renderer[128];
    bool software;
    hw_gpu_info gpu;
    /* For want of a shader, mesh or texture that the driver refused. Any thread; orders nothing. */
    _Atomic uint64_t skipped_primitives;
};

/** Each returns NULL, with the cause reported, if it fails. */
hw__backend *hw__gl_backend_create(const hw__backend_desc *desc);
hw__backend *hw__null_backend_create(const hw__backend_desc *desc);
