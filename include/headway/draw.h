/* Filling a frame: drawers, passes, primitives, text, GL hooks and read-back. */
#pragma once

#include <headway/camera.h>
#include <headway/core.h>
#include <headway/resource.h>

/** A colour for a descriptor, alive until the end of the enclosing block. In C++ it lives for ever,
 *  and compiles only for constants: keep any other colour in a float[4] of your own. */
#ifdef __cplusplus
#define HW_RGBA(red, green, blue, alpha)                                                           \
    ([]() -> const float * {                                                                       \
        static constexpr float hw_rgba_takes_constants[4] = {float(red), float(green),             \
                                                             float(blue), float(alpha)};           \
        return hw_rgba_takes_constants;                                                            \
    }())
#else
#define HW_RGBA(red, green, blue, alpha) ((const float[4]){red, green, blue, alpha})
#endif
#define HW_RGB(red, green, blue) HW_RGBA(red, green, blue, 1)

/* ---- Drawers ---- */

/* clang-format off */
typedef struct hw_drawer { uint64_t id; } hw_drawer;
/* clang-format on */

/** A drawer wants content and queues primitives. It must only read the world: in a hold it is
 *  called again with time standing still, and what anything else queued is not repeated. */
typedef struct hw_drawer_desc {
    const char *name; /* for the overlay, the trace and the watchdog. Default: "drawer" */
    void (*draw)(hw_frame *frame, void *user);
    void *user;
    int32_t order; /* drawers are called by rising order, then as they were added */
} hw_drawer_desc;

/** Adds a drawer. One that a drawer adds is first called in the next frame.
 *
 *  Thread: updater. `user` must live until the drawer is removed. Zero on HW_ERROR_ARGUMENT or
 *  HW_ERROR_LIMIT (`limits.max_drawers`). */
HW_API hw_drawer hw_drawer_add(hw_engine *engine, const hw_drawer_desc *desc);

/** Stops or resumes calling a drawer, at once.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_drawer_set_enabled(hw_engine *engine, hw_drawer drawer, bool enabled);

/** Removes a drawer, at once; it may remove itself.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_drawer_remove(hw_engine *engine, hw_drawer drawer);

/* ---- Passes ---- */

/** Stale when its frame ends. */
/* clang-format off */
typedef struct hw_pass { uint64_t id; } hw_pass;
/* clang-format on */

enum { HW_MAX_TARGETS = 4 }; /* colour targets of one pass */

typedef enum hw_clear { HW_CLEAR_ALL, HW_CLEAR_DEPTH, HW_CLEAR_NONE } hw_clear;

/** What the lit shader, and `hw_shade` in any other, lights with. */
typedef struct hw_light {
    float direction[3]; /* towards the light */
    float color[3];
    float ambient[3];
    float fog_m; /* the distance at which all has faded to the clear colour. Default: no fog */
} hw_light;

typedef struct hw_pass_desc {
    hw_camera camera;
    hw_rect viewport; /* Default: the whole target */
    /* With neither target, the window. A colour target alone gets a depth buffer of the engine's;
     * a depth target alone makes a depth-only pass. The picture's bottom row lands at v = 0. */
    hw_texture target, depth_target;
    uint32_t target_layer; /* of targets that are arrays or cubes */
    hw_clear clear;        /* within the viewport */
    float clear_color[4];
    const hw_light *light; /* Default: white daylight from above */
    hw_bytes uniforms;     /* the block `hw_pass_uniforms` */
    /* For the fragment outputs at locations 1 to 3, beside `target`. They are cleared to zero and
     * never blended, and are undefined where a shader that lacks their output draws. */
    hw_texture extra_targets[HW_MAX_TARGETS - 1];
} hw_pass_desc;

/** Adds a pass and makes it current. Passes are drawn in the order they were begun. Drawing before
 *  any has begun makes a default one, which clears unless the context is the host's.
 *
 *  Thread: updater. `desc` is copied. Zero on HW_ERROR_ARGUMENT, HW_ERROR_STALE or HW_ERROR_LIMIT
 *  (`limits.max_passes`); draws are then skipped until another pass is current. */
HW_API hw_pass hw_pass_begin(hw_frame *frame, const hw_pass_desc *desc);

/** Makes an earlier pass of this frame current, so that one drawer can fill several.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_pass_select(hw_frame *frame, hw_pass pass);

/** The view of the current pass, or that of the default camera if there is none.
 *
 *  Thread: updater. Never NULL. The pointer lives until the frame ends. */
HW_API const hw_view *hw_frame_view(hw_frame *frame);

/* ---- Primitives ---- */

typedef struct hw_draw_desc {
    hw_mesh mesh;
    hw_material material;   /* Default: the ready-made lit material */
    double position[3];     /* also what the primitive is sorted by */
    const float *transform; /* an affine float[16], applied before `position`. Default: identity */
    const float *color;     /* float[4], the shader's hw_color. Default: opaque white */
    float params[4];        /* the shader's hw_params */

    hw_texture textures[HW_MAX_TEXTURES]; /* each one that is set replaces the material's */
    uint32_t first_index;                 /* counts vertices if the mesh has no indices */
    uint32_t index_count;                 /* Default: all the rest */
    hw_rect scissor;                      /* pixels of the target. All zero: none */

    /* Draws `mesh` once for each vertex of this one, whose attributes, at locations that `mesh`
     * leaves free, then change once a copy. A forest is one primitive this way. Optional. */
    hw_mesh instances;
    uint32_t instance_count; /* the first so many. Default: all */

    hw_bytes uniforms; /* the block `hw_draw_uniforms`, such as bones. It takes a call to itself */
} hw_draw_desc;

/** Queues one primitive in the current pass. Those that differ only in position, transform, colour
 *  and params become one instanced call. Since a count of zero means all, skip the call where you
 *  have culled everything.
 *
 *  Thread: updater, or a chunk. `draw` is copied. One with a stale handle, a range outside its mesh
 * or a transform that is not finite is skipped, as are those beyond `limits.max_primitives`; each
 * cause is logged once and every skip is counted. A colour or params that are not finite are logged
 *  once, and drawn. */
HW_API void hw_draw(hw_frame *frame, const hw_draw_desc *draw);

/** An array that may lie within larger structs. Its items are aligned as their numbers are. */
typedef struct hw_strided {
    const void *data;
    size_t stride; /* bytes from one item to the next. Default: the size of one */
} hw_strided;

typedef struct hw_draw_many_desc {
    hw_draw_desc draw; /* all that they share */
    uint32_t count;    /* may be zero, for none */
    /* Each that is set replaces a field of `draw`, with an item for each primitive. */
    hw_strided positions;  /* double[3] */
    hw_strided transforms; /* float[16] */
    hw_strided colors;     /* float[4] */
    hw_strided params;     /* float[4] */
} hw_draw_many_desc;

/** Queues `count` primitives as hw_draw would, but checks what they share only once.
 *
 *  Thread and errors: as hw_draw. The items are copied. */
HW_API void hw_draw_many(hw_frame *frame, const hw_draw_many_desc *many);

/* ---- Text and panels, in the overlay layer, in pixels from the viewport's top left ---- */

typedef enum hw_align { HW_ALIGN_LEFT, HW_ALIGN_CENTER, HW_ALIGN_RIGHT } hw_align;

/* clang-format off */
typedef struct hw_font { uint64_t id; } hw_font;
/* clang-format on */

typedef struct hw_font_desc {
    hw_bytes file; /* TrueType or OpenType, or a collection's first. Only its table of contents is
                      checked */
    /* A character that a text's own font lacks comes from the first fallback that has it, or else
     * from the built-in font. */
    bool fallback;
} hw_font_desc;

/** Adds a font, which lives as long as the engine.
 *
 *  Thread: updater. The file is copied. Zero on HW_ERROR_ARGUMENT. */
HW_API hw_font hw_font_add(hw_engine *engine, const hw_font_desc *desc);

typedef struct hw_text_desc {
    const char *text;   /* UTF-8, where '\n' starts a line. Broken bytes show as U+FFFD */
    float x, y;         /* the top of the first line, at the side that `align` names */
    float size_px;      /* from one line to the next, 4 to 256. Default: 18 */
    const float *color; /* float[4]. Default: opaque white */
    hw_align align;
    bool shadow;  /* a dark copy behind it, to be read against any picture */
    hw_font font; /* Default: the built-in one, DejaVu Sans */
} hw_text_desc;

typedef struct hw_extent {
    float width, height;
    uint32_t missing; /* characters that no font has, which show as boxes */
} hw_extent;

typedef struct hw_panel_desc {
    float x, y, width, height;
    const float *color; /* float[4]. Default: opaque white */
} hw_panel_desc;

/** Queues text in the current pass.
 *
 *  Thread: updater. Nothing is kept of `desc`. A size out of range, or an unknown font, is logged
 *  once and skipped. */
HW_API void hw_draw_text(hw_frame *frame, const hw_text_desc *desc);

/** The size that hw_draw_text would cover.
 *
 *  Thread: updater. Zero for text that hw_draw_text would skip. */
HW_API hw_extent hw_measure_text(hw_frame *frame, const hw_text_desc *desc);

/** Queues a filled rectangle in the current pass. Panels and text share their draw call.
 *
 *  Thread: updater. Errors are those of hw_draw. */
HW_API void hw_draw_panel(hw_frame *frame, const hw_panel_desc *desc);

/* ---- The host's own GL ---- */

typedef enum hw_hook_point {
    HW_HOOK_PASS_END,
    HW_HOOK_PASS_START, /* after clearing */
    HW_HOOK_AFTER_OPAQUE,
    HW_HOOK_AFTER_BLENDED,
} hw_hook_point;

typedef struct hw_hook_desc {
    /* Runs on the render thread, with the pass's target and viewport bound, each time the frame is
     * drawn (which may be never, or more than once). It may leave any GL state behind. */
    void (*run)(const hw_view *view, const void *data, void *user);
    hw_hook_point point;
    hw_bytes data; /* copied into the frame: the way to pass what the updater goes on changing */
    void *user;    /* must live until two more frames have begun */
} hw_hook_desc;

/** Queues a hook in the current pass. The null back end runs hooks too.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT; HW_ERROR_LIMIT (`limits.max_primitives`). */
HW_API hw_result hw_draw_hook(hw_frame *frame, const hw_hook_desc *desc);

/* ---- Read-back ---- */

typedef struct hw_image {
    int32_t width, height;  /* zero if there was nothing to read */
    const uint8_t *rgba;    /* packed rows from the picture's top; lives until `done` returns */
    uint64_t frame;         /* the hw_time.frame that it shows */
    hw_pixel_format format; /* HW_PIXEL_RGBA8, unless the request has `own_format` */
    /* The same rows in `format`, where depth is a float from 0 to 1. `rgba` is NULL unless they are
     * HW_PIXEL_RGBA8 or HW_PIXEL_SRGBA8. */
    hw_bytes pixels;
} hw_image;

typedef struct hw_read_back_desc {
    /* Called exactly once, on the updater, in the order of asking: a few frames later (two in
     * deterministic mode), or when the run ends or the engine is destroyed. */
    void (*done)(const hw_image *image, void *user);
    void *user;
    hw_texture texture; /* not a compressed one. Default: the window */
    hw_rect rect;       /* cut to what exists. Default: everything */
    uint32_t layer;
    bool own_format; /* the texture's values as they are, not as RGBA8. Depth needs this */
} hw_read_back_desc;

/** Asks for pixels as they stand when this frame has been drawn, without stalling the GPU. Between
 *  runs, it means the next frame that counts; in deterministic mode, this frame once it counts. The
 *  window's alpha reads as 255, and the null back end reads zeros. Rows and `rect.y` count from the
 *  top of a picture, which is v = 1, so a texture that you uploaded comes back upside down.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT, HW_ERROR_STALE; HW_ERROR_STATE while the engine closes. */
HW_API hw_result hw_read_back(hw_engine *engine, const hw_read_back_desc *desc);
