/* What lives on the GPU: meshes, textures, shaders and materials.
 *
 * A change made on the updater holds for the whole of the current frame, including draws already
 * queued. A destroyed handle is stale at once, but its object stays until the last frame that could
 * name it has been drawn. hw_engine_destroy destroys whatever is left. Large meshes and textures
 * belong in a content type (see content.h), whose uploads are spread over frames. */
#pragma once

#include <headway/core.h>

/* clang-format off */
typedef struct hw_mesh { uint64_t id; } hw_mesh;
typedef struct hw_texture { uint64_t id; } hw_texture;
typedef struct hw_shader { uint64_t id; } hw_shader;
typedef struct hw_material { uint64_t id; } hw_material;
/* clang-format on */

enum {
    HW_MAX_ATTRIBUTES = 11, /* shader locations 0 to 10; the engine uses the five above them */
    HW_MAX_TEXTURES = 4,    /* bound to the samplers hw_texture0 to hw_texture3 */
    HW_MAX_UNIFORM_BYTES = 16384,
    HW_MAX_TEXTURE_SIZE = 16384,
    HW_MAX_TEXTURE_LAYERS = 2048,
};

/* ---- Meshes ---- */

/** The default vertex, and what the ready-made shaders read at locations 0 to 3. */
typedef struct hw_vertex {
    float position[3];
    float normal[3];
    float uv[2];
    uint8_t color[4]; /* multiplies the draw's colour, so 255s leave that alone */
} hw_vertex;

typedef enum hw_attribute_format {
    HW_ATTRIBUTE_NONE, /* the shader reads zeros; at location 3, the colour, ones */
    HW_ATTRIBUTE_FLOAT,
    HW_ATTRIBUTE_FLOAT2,
    HW_ATTRIBUTE_FLOAT3,
    HW_ATTRIBUTE_FLOAT4,
    HW_ATTRIBUTE_UNORM8X4,  /* uint8_t[4], read as 0 to 1 */
    HW_ATTRIBUTE_SNORM8X4,  /* int8_t[4], read as -1 to 1 */
    HW_ATTRIBUTE_UNORM16X2, /* uint16_t[2], read as 0 to 1 */
    HW_ATTRIBUTE_SNORM16X4, /* int16_t[4], read as -1 to 1 */
    HW_ATTRIBUTE_UINT,      /* uint32_t, read as a uint */
} hw_attribute_format;

typedef struct hw_attribute {
    hw_attribute_format format;
    uint32_t offset; /* bytes into the vertex, a multiple of 4 */
} hw_attribute;

typedef struct hw_vertex_layout {
    uint32_t stride;                            /* bytes a vertex, a multiple of 4 up to 2048 */
    hw_attribute attributes[HW_MAX_ATTRIBUTES]; /* by shader location */
} hw_vertex_layout;

typedef enum hw_index_type { HW_INDEX_UINT32, HW_INDEX_UINT16 } hw_index_type;

/** A mesh may be empty, and then draws nothing. It holds less than 2 GB. */
typedef struct hw_mesh_desc {
    const void *vertices;
    uint32_t vertex_count;
    const void *indices; /* Default: the vertices are drawn in order */
    uint32_t index_count;
    hw_index_type index_type;
    const hw_vertex_layout *layout; /* Default: that of hw_vertex */
} hw_mesh_desc;

/** Creates a mesh.
 *
 *  Thread: updater. The data is copied. Zero on HW_ERROR_ARGUMENT (such as an index past the last
 *  vertex) or HW_ERROR_LIMIT (`limits.max_meshes`). */
HW_API hw_mesh hw_mesh_create(hw_engine *engine, const hw_mesh_desc *desc);

/** Creates a mesh that is stale when this frame ends, for geometry that changes every frame.
 *
 *  Thread: updater. Otherwise as hw_mesh_create. */
HW_API hw_mesh hw_mesh_transient(hw_frame *frame, const hw_mesh_desc *desc);

/** Replaces all of a mesh; its size and layout may change.
 *
 *  Thread: updater. The data is copied. HW_ERROR_STALE, HW_ERROR_ARGUMENT. */
HW_API hw_result hw_mesh_update(hw_engine *engine, hw_mesh mesh, const hw_mesh_desc *desc);

/** Destroys a mesh. Destroying none does nothing.
 *
 *  Thread: updater. HW_ERROR_STALE; HW_ERROR_ARGUMENT if content or the engine owns it. */
HW_API hw_result hw_mesh_destroy(hw_engine *engine, hw_mesh mesh);

/* ---- Textures ---- */

typedef enum hw_pixel_format {
    HW_PIXEL_RGBA8,
    HW_PIXEL_SRGBA8, /* decoded to linear when sampled */
    HW_PIXEL_R8,
    HW_PIXEL_RG8,
    HW_PIXEL_R32F,
    HW_PIXEL_RGBA32F,
    HW_PIXEL_RGBA16F,  /* half floats; mipmaps are given, not built */
    HW_PIXEL_DEPTH,    /* a pass's `depth_target`; no pixels, no mipmaps */
    HW_PIXEL_DEPTH32F, /* likewise, in floats: the one for a camera with `reversed_depth` */

    /* Compressed, in rows of blocks of 4 by 4 pixels. They cannot be targets or be read back, and
     * their mipmaps are given, not built. hw_gpu_info says which the driver has. */
    HW_PIXEL_BC1, /* DXT1: 8 bytes a block, with one bit of alpha */
    HW_PIXEL_BC1_SRGB,
    HW_PIXEL_BC2, /* DXT3: 16 bytes */
    HW_PIXEL_BC2_SRGB,
    HW_PIXEL_BC3, /* DXT5: 16 bytes */
    HW_PIXEL_BC3_SRGB,
    HW_PIXEL_BC4, /* red: 8 bytes */
    HW_PIXEL_BC5, /* red and green: 16 bytes */
    HW_PIXEL_BC7, /* 16 bytes */
    HW_PIXEL_BC7_SRGB,
} hw_pixel_format;

typedef enum hw_filter {
    HW_FILTER_LINEAR,
    HW_FILTER_NEAREST,
    HW_FILTER_BILINEAR, /* linear within the nearest mipmap: half the work for a software renderer
                         */
} hw_filter;

typedef enum hw_wrap { HW_WRAP_REPEAT, HW_WRAP_CLAMP, HW_WRAP_MIRROR } hw_wrap;

typedef struct hw_texture_desc {
    int32_t width, height;
    uint32_t layers; /* above zero: a sampler2DArray. Default: a sampler2D */
    hw_pixel_format format;
    hw_bytes pixels; /* packed rows from v = 0, layer after layer. Default: undefined until drawn */
    bool mipmaps;    /* built from `pixels`, on the calling thread */
    hw_filter filter;
    hw_wrap wrap;
    bool compare; /* a depth texture that is read through a shadow sampler */

    /* Instead of `mipmaps`: how many levels `pixels` holds. Each is half the size of the one
     * before, rounded down, and a layer's levels come before the next layer, as in a DDS file.
     * Default: 1 */
    uint32_t levels;
    bool cube;           /* a samplerCube: squares for +x, -x, +y, -y, +z and -z; no `layers` */
    uint32_t anisotropy; /* the most samples along a slanted surface, such as 16. Default: 1 */
    /* A pixel, for a target with no pixels or layers. Each pass leaves their mean in the texture
     * (of depth, one of them). Like `anisotropy`, it is cut to what the driver has. Default: 1 */
    uint32_t samples;
} hw_texture_desc;

typedef struct hw_texture_patch {
    /* y counts rows from v = 0. If compressed, it covers whole blocks. Default: the whole level,
     * which `mipmaps` requires */
    hw_rect rect;
    uint32_t layer;
    hw_bytes pixels; /* packed rows of `rect` */
    uint32_t level;  /* of a texture with `levels` */
} hw_texture_patch;

/** Creates a texture. An uncompressed one with a single level can also be a pass's target.
 *
 *  Thread: updater. The pixels are copied. Zero on HW_ERROR_ARGUMENT or HW_ERROR_LIMIT
 *  (`limits.max_textures`). If the driver refuses it, that is logged and its draws are skipped. */
HW_API hw_texture hw_texture_create(hw_engine *engine, const hw_texture_desc *desc);

/** Replaces pixels of a texture.
 *
 *  Thread: updater. The pixels are copied. HW_ERROR_STALE, HW_ERROR_ARGUMENT. */
HW_API hw_result hw_texture_update(hw_engine *engine, hw_texture texture,
                                   const hw_texture_patch *patch);

/** Destroys a texture. Destroying none does nothing.
 *
 *  Thread: updater. HW_ERROR_STALE; HW_ERROR_ARGUMENT if content or the engine owns it. */
HW_API hw_result hw_texture_destroy(hw_engine *engine, hw_texture texture);

/* ---- Shaders ---- */

/** GLSL 330, without the #version line. The engine puts these before the host's text:
 *
 *      mat4 hw_view, hw_projection, hw_view_projection;   as in the pass's hw_view
 *      vec4 hw_viewport;                                  width, height and their reciprocals
 *      vec3 hw_shade(vec3 color, vec3 normal, vec3 world) lit and fogged by the pass's hw_light
 *
 *  and in the vertex stage, for the primitive being drawn:
 *
 *      vec3 hw_world(vec3 position)    transformed, and relative to the camera's position
 *      vec3 hw_normal(vec3 normal)     transformed, of length one
 *      vec4 hw_clip(vec3 world)        for gl_Position
 *      vec4 hw_color, hw_params
 *
 *  A shader may declare the blocks `hw_pass_uniforms`, `hw_material_uniforms` and
 *  `hw_draw_uniforms`, which are std140, and samplers named `hw_texture0` to `hw_texture3`. An
 *  unset sampler2D reads white. A sampler that does not suit its texture, or reads the pass's own
 *  target, is logged once. */
typedef struct hw_shader_desc {
    const char *name;   /* for messages. Default: "unnamed" */
    const char *common; /* put before both stages. Optional */
    const char *vertex;
    const char *fragment;
} hw_shader_desc;

/** Creates a shader, which the render thread compiles before it draws this frame. If that fails,
 *  the compiler's message is logged, hw_shader_failed says so, and its draws are skipped.
 *
 *  Thread: updater. The text is copied. Zero on HW_ERROR_ARGUMENT or HW_ERROR_LIMIT
 *  (`limits.max_shaders`). */
HW_API hw_shader hw_shader_create(hw_engine *engine, const hw_shader_desc *desc);

/** Compiles new text for a shader, which its materials use from this frame on. If that fails, the
 *  message is logged, and they go on with the last text that worked.
 *
 *  Thread: updater. The text is copied. HW_ERROR_STALE; HW_ERROR_ARGUMENT, as for a shader that
 *  the engine owns. */
HW_API hw_result hw_shader_update(hw_engine *engine, hw_shader shader, const hw_shader_desc *desc);

/** How a shader's latest text has fared: HW_OK, or HW_ERROR_GPU with the compiler's message. Until
 *  that is known, two frames later at the latest, it is HW_ERROR_STATE.
 *
 *  Thread: updater. HW_ERROR_STALE. It logs nothing. */
HW_API hw_error hw_shader_error(hw_engine *engine, hw_shader shader);

/** Whether hw_shader_error is HW_ERROR_GPU, which is known two frames after creation at the latest.
 *  After a failed update it is true although the older text still draws.
 *
 *  Thread: updater. A stale handle counts as failed. */
HW_API bool hw_shader_failed(hw_engine *engine, hw_shader shader);

/** Destroys a shader; draws whose material uses it are then skipped. Destroying none does nothing.
 *
 *  Thread: updater. HW_ERROR_STALE; HW_ERROR_ARGUMENT if the engine owns it. */
HW_API hw_result hw_shader_destroy(hw_engine *engine, hw_shader shader);

/* ---- Materials ---- */

typedef enum hw_blend {
    HW_BLEND_NONE,
    HW_BLEND_ALPHA,
    HW_BLEND_PREMULTIPLIED,
    HW_BLEND_ADD, /* adds colour times alpha */
} hw_blend;

typedef enum hw_depth {
    HW_DEPTH_AUTO, /* by layer: opaque tests and writes, blended tests, overlay does neither */
    HW_DEPTH_TEST_AND_WRITE, /* the test is "less or equal" */
    HW_DEPTH_TEST,
    HW_DEPTH_OFF,
} hw_depth;

/** Front faces wind anticlockwise. */
typedef enum hw_cull { HW_CULL_BACK, HW_CULL_FRONT, HW_CULL_NONE } hw_cull;

typedef enum hw_topology {
    HW_TRIANGLES,
    HW_TRIANGLE_STRIP,
    HW_LINES,
    HW_LINE_STRIP,
    HW_POINTS, /* the shader sets gl_PointSize */
} hw_topology;

/** A pass draws its layers in this order. Ties within a layer keep the order of queueing. */
typedef enum hw_layer {
    HW_LAYER_AUTO,    /* opaque without blending, otherwise blended */
    HW_LAYER_OPAQUE,  /* by material, then by mesh, then near to far */
    HW_LAYER_BLENDED, /* far to near */
    HW_LAYER_OVERLAY, /* as queued */
} hw_layer;

typedef struct hw_material_desc {
    hw_shader shader; /* Default: the ready-made lit shader */
    hw_blend blend;
    hw_depth depth;
    float depth_bias; /* pushes fragments away by this many depth steps and slopes */
    hw_cull cull;
    hw_topology topology;
    hw_layer layer;
    int8_t order;      /* opaque materials are drawn by rising order, then as they were created */
    bool screen_space; /* positions are pixels from the viewport's top left, not in the world */
    hw_texture textures[HW_MAX_TEXTURES];
    hw_bytes uniforms; /* the block `hw_material_uniforms` */
} hw_material_desc;

/** Creates a material. On a GPU, its shader is warmed up before the frame is drawn.
 *
 *  Thread: updater. The uniforms are copied. Zero on HW_ERROR_ARGUMENT, HW_ERROR_STALE or
 *  HW_ERROR_LIMIT (`limits.max_materials`). */
HW_API hw_material hw_material_create(hw_engine *engine, const hw_material_desc *desc);

/** Replaces a material's uniforms.
 *
 *  Thread: updater. The bytes are copied. HW_ERROR_STALE; HW_ERROR_ARGUMENT beyond
 *  HW_MAX_UNIFORM_BYTES. */
HW_API hw_result hw_material_set_uniforms(hw_engine *engine, hw_material material,
                                          hw_bytes uniforms);

/** Destroys a material. Destroying none does nothing.
 *
 *  Thread: updater. HW_ERROR_STALE; HW_ERROR_ARGUMENT if the engine or content owns it. */
HW_API hw_result hw_material_destroy(hw_engine *engine, hw_material material);

/* ---- Ready-made ---- */

/** Both shaders multiply the draw's colour, the vertex's colour and texture 0. */
typedef struct hw_builtins {
    hw_shader lit_shader, unlit_shader;
    hw_material lit, unlit; /* opaque */
    hw_material overlay;    /* unlit, blended, two-sided, in screen space */
    hw_mesh cube;           /* of side 1, about the origin */
    hw_mesh sphere;         /* of diameter 1, about the origin */
    hw_mesh quad;           /* from 0 to 1 in x and y, facing +z */
} hw_builtins;

/** The ready-made resources.
 *
 *  Thread: any. Cannot fail. They live as long as the engine. */
HW_API const hw_builtins *hw_engine_builtins(const hw_engine *engine);
