/* The GL back end's objects, and what its files offer each other. A function that takes an
 * hw__backend is the operation of that name in render/backend.h. */
#pragma once

#include "render/gl/context/context.h"
#include "render/gl/context/state.h"

enum { HW__GL_MOST_FRAMES = 8 };

/* Slot 0 of the meshes is a triangle of no size, for warming shaders; that of the textures is
 * white. In every table, all zero is a slot that is not defined. */

typedef struct hw__gl_mesh {
    bool defined;
    hw__mesh_shape shape;
    GLuint buffer, vertex_array; /* outlast a mesh that `changes`, for the next in its slot */
    uint32_t first_instance;     /* where `vertex_array` points in the stream of instances */
} hw__gl_mesh;

typedef struct hw__gl_texture {
    hw__texture_shape shape;
    GLuint name;
    GLuint depth_buffer; /* made when it is first a target with no depth target beside it */
} hw__gl_texture;

typedef struct hw__gl_program {
    GLuint name;
    uint32_t samplers;       /* a bit for each of hw_texture0 to 3 that it reads */
    uint32_t material_bytes; /* of its block hw_material_uniforms */
} hw__gl_program;

typedef struct hw__gl_material {
    hw__material_state state;
    GLuint uniforms; /* a buffer of exactly the size that its shader reads, if it reads any */
    uint32_t uniform_bytes;
} hw__gl_material;

/** A buffer that is filled anew for each frame. */
typedef struct hw__gl_stream {
    GLuint buffer;
    size_t capacity;
} hw__gl_stream;

typedef struct hw__gl_offscreen {
    GLuint framebuffer, color, depth;
    int32_t width, height;
} hw__gl_offscreen;

typedef struct hw__gl_read {
    GLuint buffer;
    GLsync fence; /* NULL if nothing could be read */
    int32_t width, height;
    bool opaque;
} hw__gl_read;

/** What is set in the context, so that it is not set again. All zero is the baseline. */
typedef struct hw__gl_bindings {
    GLuint program, vertex_array;
    uint32_t active_unit;
    GLuint textures[HW_MAX_TEXTURES][2]; /* by unit, and by whether it is an array */
    hw_blend blend;
    hw_depth depth;
    float depth_bias;
    hw_cull cull;
    bool scissored;
    hw_rect scissor;
} hw__gl_bindings;

typedef struct hw__gl_device {
    hw__backend backend;
    hw__backend_ops ops;
    const hw_engine_desc *engine;
    const hw_allocator *allocator;
    hw__reporter *reporter;
    hw__surface *surface;
    GladGLContext gl;
    hw__gl_bindings bound;
    hw__gl_context_state host; /* as it was found by `enter`, in the host's context */

    HW__ARRAY(hw__gl_mesh) meshes;
    HW__ARRAY(hw__gl_texture) textures;
    HW__ARRAY(hw__gl_program) programs;
    HW__ARRAY(hw__gl_material) materials;

    hw__gl_stream instances;
    GLuint copies_array;     /* the vertex array of every draw that has `instances` */
    hw__gl_stream uniforms;  /* each pass's blocks */
    size_t block_alignment;  /* of offsets in `uniforms` */
    size_t pass_block_bytes; /* the most of hw_pass_uniforms that any shader reads */

    GLuint texture_framebuffer; /* has textures attached only while they are drawn to or read */
    hw__gl_offscreen headless;  /* stands in for the window */
    hw__gl_offscreen resolved;  /* a multisampled picture on its way to being read */
    hw__gl_read reads[HW__READ_SLOTS];

    GLsync frames[HW__GL_MOST_FRAMES]; /* presented and perhaps unfinished, oldest first */
    uint32_t frame_count;
} hw__gl_device;

static inline hw__gl_device *hw__gl_device_of(hw__backend *backend) {
    return HW__CONTAINER(backend, hw__gl_device, backend);
}

/** The item of a table in `slot`, or NULL if the table never grew that far. */
#define HW__GL_SLOT(table, slot) ((slot) < (table).capacity ? &(table).items[slot] : NULL)

/** GL takes an offset into a bound buffer as a pointer. */
static inline const void *hw__gl_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/** Turns a rectangle that counts from the top of `height` rows into one of GL's. */
static inline hw_rect hw__gl_flip(hw_rect rect, int32_t height) {
    rect.y = (int32_t)((int64_t)height - rect.y - rect.height);
    return rect;
}

/* ---- backend.c ---- */

/** Clears GL's error flags, and returns one that was set or GL_NO_ERROR. */
GLenum hw__gl_take_error(const hw__gl_device *device);
/** Whether the GPU has passed a fence. With `wait`, that is always so. */
bool hw__gl_fence_passed(const hw__gl_device *device, GLsync fence, bool wait);

/* ---- bindings.c ---- */

/** Sets the baseline, whatever was there. */
void hw__gl_reset(hw__gl_device *device);
void hw__gl_use_program(hw__gl_device *device, GLuint program);
void hw__gl_bind_vertex_array(hw__gl_device *device, GLuint vertex_array);
/** Makes `texture` the only one of its unit. With `edit`, that is also the active unit. */
void hw__gl_bind_texture(hw__gl_device *device, uint32_t unit, const hw__gl_texture *texture,
                         bool edit);
void hw__gl_set_depth(hw__gl_device *device, hw_depth depth);
/** Blending, depth and culling. */
void hw__gl_set_pipeline(hw__gl_device *device, const hw__material_state *state);
/** `rect` counts from the bottom. NULL: none. */
void hw__gl_set_scissor(hw__gl_device *device, const hw_rect *rect);

/* ---- meshes.c ---- */

hw_result hw__gl_define_mesh(hw__backend *backend, uint32_t slot, const hw__mesh_shape *shape,
                             hw__reporter *reporter);
void hw__gl_write_mesh(hw__backend *backend, uint32_t slot, size_t offset, hw_bytes bytes);
/** With `recycle`, a mesh that changes gives up its storage and keeps its objects. */
void hw__gl_release_mesh(hw__gl_device *device, uint32_t slot, bool recycle);
/** Binds a stream to `target` with fresh storage, so that writing never waits for the GPU. */
void hw__gl_stream_renew(hw__gl_device *device, hw__gl_stream *stream, GLenum target, size_t size);
/** Binds a mesh, with the stream of instances from `first_instance` on. */
void hw__gl_bind_mesh(hw__gl_device *device, hw__gl_mesh *mesh, uint32_t first_instance);
/** Binds a mesh to be drawn once for each vertex of `copies`, all as the one `instance`. */
void hw__gl_bind_copies(hw__gl_device *device, const hw__gl_mesh *mesh, const hw__gl_mesh *copies,
                        const hw__instance *instance);

/* ---- textures.c ---- */

hw_result hw__gl_define_texture(hw__backend *backend, uint32_t slot, const hw__texture_shape *shape,
                                hw__reporter *reporter);
void hw__gl_write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels);
void hw__gl_release_texture(hw__gl_device *device, uint32_t slot);
/** NULL if the slot is not defined. */
hw__gl_texture *hw__gl_find_texture(hw__gl_device *device, uint32_t slot);

/* ---- programs.c ---- */

hw_result hw__gl_define_shader(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter);
void hw__gl_release_shader(hw__gl_device *device, uint32_t slot);
/** NULL if the slot is not defined. */
const hw__gl_program *hw__gl_find_program(const hw__gl_device *device, uint32_t slot);

/* ---- uniforms.c ---- */

hw_result hw__gl_define_material(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter);
void hw__gl_write_uniforms(hw__backend *backend, uint32_t slot, hw_bytes uniforms);
void hw__gl_release_material(hw__gl_device *device, uint32_t slot);
/** Sends the blocks of every pass to the GPU. */
void hw__gl_stream_passes(hw__gl_device *device, const hw__pass *passes, uint32_t count);
/** Binds those of one of the passes, with its matrices for the world or for pixels. */
void hw__gl_bind_pass(hw__gl_device *device, uint32_t index, bool screen_space);

/* ---- targets.c ---- */

/** Gives the headless window this size. False if the driver refuses. */
bool hw__gl_size_headless(hw__gl_device *device, int32_t width, int32_t height);
/** Each binds a framebuffer to draw to, and returns false if it cannot be used. */
bool hw__gl_bind_window(hw__gl_device *device);
bool hw__gl_bind_target(hw__gl_device *device, const hw__pass *pass);
/** Lets go of the textures that were drawn to or read. */
void hw__gl_detach_textures(hw__gl_device *device);
/** Copies `rect` of a texture or the window (slot 0) to the bound pack buffer, as RGBA8. */
bool hw__gl_read_target(hw__gl_device *device, uint32_t texture, hw_rect rect);
void hw__gl_release_targets(hw__gl_device *device);

/* ---- draw.c ---- */

void hw__gl_draw(hw__backend *backend, const hw__draw_list *list);
/** Draws no pixel with a material, which makes the driver finish compiling its shader. */
void hw__gl_warm(hw__gl_device *device, uint32_t material);

/* ---- read_back.c ---- */

void hw__gl_begin_read(hw__backend *backend, uint32_t read_slot, uint32_t texture, hw_rect rect,
                       int32_t source_height);
bool hw__gl_end_read(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *rgba);
void hw__gl_release_reads(hw__gl_device *device);
