/* The GL back end's objects. In the files beside this one, a function that takes an hw__backend is
 * the operation of that name in render/device/backend.h. */
#pragma once

#include "render/gl/context/context.h"
#include "render/gl/context/framebuffer.h"
#include "render/gl/context/state.h"

enum { HW__GL_MOST_FRAMES = 8 };

/* Slot 0 of the meshes is a triangle of no size, for warming shaders; that of the textures is
 * white. In every table, all zero is a slot that is not defined. */

/** A vertex array, and what it is set up for. GL's names are used again; editions are not. */
typedef struct hw__gl_vertex_array {
    GLuint name;
    uint32_t first_instance;
    uint64_t mesh_edition, instances_edition;
} hw__gl_vertex_array;

enum { HW__GL_COPY_ARRAYS = 3 };

typedef struct hw__gl_mesh {
    bool defined;
    hw__mesh_spec spec;
    /* These outlast a mesh that `changes`, for the next in its slot. */
    GLuint buffer;
    uint64_t edition; /* new with each buffer or layout */
    hw__gl_vertex_array own_array;
    /* For the last few meshes that were drawn with this one as their `instances`. */
    hw__gl_vertex_array copy_arrays[HW__GL_COPY_ARRAYS];
} hw__gl_mesh;

typedef struct hw__gl_texture {
    hw__texture_spec spec;
    GLuint name;
    GLuint samples_buffer; /* what passes draw to, if it has samples */
    GLuint depth_buffer;   /* made when it is first a target with no depth target beside it */
    bool has_float_depth;
} hw__gl_texture;

typedef struct hw__gl_program {
    GLuint name;
    char label[48];                   /* the shader's name, for messages */
    GLenum samplers[HW_MAX_TEXTURES]; /* the type of each that it reads, or else zero */
    uint32_t block_bytes[HW__GL_BLOCKS];
    GLint placement_location;
    hw__placement placement;  /* what is there */
    uint32_t logged_mistakes; /* a bit for each sampler and mistake */
} hw__gl_program;

typedef struct hw__gl_material {
    hw__material_state state;
    GLuint uniforms; /* a buffer, with all that the host gave and all that its shader reads */
    uint32_t uniform_bytes;
} hw__gl_material;

/** A buffer that is filled anew for each frame. */
typedef struct hw__gl_stream {
    GLuint buffer;
    size_t capacity;
} hw__gl_stream;

typedef struct hw__gl_read {
    GLuint buffer;
    GLsync fence; /* NULL if nothing could be read */
    int32_t width, height;
    hw_pixel_format format;
    bool opaque;
} hw__gl_read;

/** The timestamps of a frame: one at its start, and one after each pass. */
typedef struct hw__gl_timer {
    uint64_t frame;
    uint32_t pass_count;
    GLuint stamps[HW_TIMED_PASSES + 1];
} hw__gl_timer;

typedef struct hw__gl_timers {
    hw__gl_timer ring[HW__GL_MOST_FRAMES + 1];
    uint64_t begun, taken;
    hw__gl_timer *running; /* NULL unless passes are being timed */
} hw__gl_timers;

/** What is set in the context, so that it is not set again. All zero is the baseline. */
typedef struct hw__gl_bindings {
    GLuint program, vertex_array;
    uint32_t active_unit;
    GLuint textures[HW_MAX_TEXTURES][HW__TEXTURE_KINDS];
    bool seamless; /* cube maps are filtered across their edges */
    hw_blend blend;
    hw_depth depth;
    bool reversed_depth;
    float depth_bias; /* as given to GL */
    hw_cull cull;
    bool scissored;
    hw_rect scissor;
} hw__gl_bindings;

typedef struct hw__gl_device {
    hw__backend backend;
    const hw_allocator *allocator;
    hw__reporter *reporter;
    hw__gl_context *context;
    const GladGLContext *gl; /* the context's */
    hw__gl_bindings bound;

    HW__ARRAY(hw__gl_mesh) meshes;
    HW__ARRAY(hw__gl_texture) textures;
    HW__ARRAY(hw__gl_program) programs;
    HW__ARRAY(hw__gl_material) materials;

    uint64_t mesh_editions;
    hw__gl_stream instances;
    hw__gl_stream uniforms;  /* each pass's blocks */
    GLuint draw_uniforms;    /* a buffer, filled anew for each draw that reads it */
    size_t block_alignment;  /* of offsets in `uniforms` */
    size_t pass_block_bytes; /* the most of hw_pass_uniforms that any shader reads */

    GLuint texture_framebuffer; /* has textures attached only while they are drawn to */
    GLuint single_framebuffer;  /* likewise one, while it is resolved or read */
    /* Stands in for the window in frames that need depth in floats, which no window has. */
    hw__gl_offscreen float_window;
    GLuint window_framebuffer; /* that one or the context's: what passes to the window draw to */
    hw__gl_offscreen resolved; /* a multisampled picture on its way to being read */
    hw__gl_read reads[HW__READ_SLOTS];

    GLsync frames[HW__GL_MOST_FRAMES]; /* presented and perhaps unfinished, oldest first */
    uint32_t frame_count;
    hw__gl_timers timers;
} hw__gl_device;

static inline hw__gl_device *hw__gl_device_of(hw__backend *backend) {
    return HW__CONTAINER(backend, hw__gl_device, backend);
}

/** The item of a table in `slot`, or NULL if the table never grew that far. */
#define HW__GL_SLOT(table, slot) ((slot) < (table).capacity ? &(table).items[slot] : NULL)

static inline GLenum hw__gl_texture_binding(hw__texture_kind kind) {
    static const GLenum BINDINGS[] = {[HW__TEXTURE_PLAIN] = GL_TEXTURE_2D,
                                      [HW__TEXTURE_ARRAY] = GL_TEXTURE_2D_ARRAY,
                                      [HW__TEXTURE_CUBE] = GL_TEXTURE_CUBE_MAP};
    return BINDINGS[kind];
}

/** GL takes an offset into a bound buffer as a pointer. */
static inline const void *hw__gl_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

/** Turns a rectangle that counts from the top of `height` rows into one of GL's. */
static inline hw_rect hw__gl_flip(hw_rect rect, int32_t height) {
    rect.y = (int32_t)((int64_t)height - rect.y - rect.height);
    return rect;
}
