/* The register of GPU resources: which handles are live, who owns each, and the little that the
 * updater must know of them to check a draw. It never touches the GPU; it writes commands. */
#pragma once

#include "base/pool.h"
#include "render/resources/commands.h"

typedef enum hw__owner {
    HW__OWNED_BY_HOST,
    HW__OWNED_BY_ENGINE,
    HW__OWNED_BY_CONTENT,
    HW__OWNED_BY_FRAME,
} hw__owner;

typedef struct hw__resource {
    hw__owner owner;
    uint32_t next_deletion; /* belongs to whoever holds the chain */
} hw__resource;

typedef struct hw__material_facts {
    hw_shader shader;
    hw_texture textures[HW_MAX_TEXTURES];
    hw_layer layer; /* never AUTO */
    int8_t order;
    bool screen_space;
    uint32_t serial; /* the order of creation: unlike the slot, the same in every run */
} hw__material_facts;

typedef struct hw__mesh_facts {
    uint32_t vertex_count;
    uint32_t element_count; /* its indices, or else its vertices */
    bool is_measured;       /* it has `bounds` */
    bool is_batched;        /* so batches must be measured again if it grows */
    hw__box bounds;
} hw__mesh_facts;

typedef struct hw__resources {
    /* Any thread, as pool.h and hw__resource allow. */
    const hw_allocator *allocator;
    hw__pool pools[HW__RESOURCE_KINDS];
    hw__resource *slots[HW__RESOURCE_KINDS];
    hw__shader_outcome *shader_outcomes; /* by slot */
    struct hw__batch **batches;          /* by the slot of a mesh; belongs to whoever holds that */
    _Atomic uint8_t *layers; /* by the slot of a material, from when it has an id; orders nothing */

    /* The updater's. */
    hw__reporter *reporter;
    hw__mesh_facts *meshes; /* these three by slot */
    hw__texture_spec *textures;
    hw__material_facts *materials;
    uint32_t materials_created;
    uint32_t frames_ended;
    HW__ARRAY(uint64_t) transients; /* this frame's ids; beyond `count`, slots to use again */
    uint32_t transient_slots;       /* the most that a frame has had */
    hw__commands pending;
    hw_builtins builtins;
} hw__resources;

/** False if there is no memory; free them either way. */
bool hw__resources_init(hw__resources *resources, const hw_allocator *allocator,
                        const hw_limits *limits, hw__reporter *reporter);
void hw__resources_free(hw__resources *resources);

static inline bool hw__resource_is_live(const hw__resources *resources, hw__resource_kind kind,
                                        uint64_t id) {
    return hw__pool_is_live(&resources->pools[kind], id);
}

/** Any thread: a new id that is not yet live, or zero with the limit reported. */
uint64_t hw__resource_reserve(hw__resources *resources, hw__resource_kind kind,
                              hw__reporter *reporter, const char *where);

/** Any thread: says which layer a material is drawn in, before its id is given out. */
static inline void hw__material_set_layer(hw__resources *resources, uint64_t id, hw_layer layer) {
    atomic_store_explicit(&resources->layers[hw__id_index(id)], (uint8_t)layer,
                          memory_order_relaxed);
}

/** Any thread. That of a stale material means nothing. */
static inline hw_layer hw__material_layer(const hw__resources *resources, hw_material material) {
    const uint32_t slot = hw__id_index(material.id);
    return slot <= resources->pools[HW__MATERIAL].capacity
               ? atomic_load_explicit(&resources->layers[slot], memory_order_relaxed)
               : HW_LAYER_AUTO;
}

/** Any thread: reports that a kind has no slot left. */
void hw__resources_report_limit(const hw__resources *resources, hw__resource_kind kind,
                                hw__reporter *reporter, const char *where);

/* The rest is for the updater. */

/** Whether a state's ranges lie within its meshes, which are live. */
static inline bool hw__ranges_fit(const hw__resources *resources, const hw__draw_state *state) {
    return (uint64_t)state->first_index + state->index_count <=
               resources->meshes[state->mesh].element_count &&
           state->instance_count <= resources->meshes[state->instances].vertex_count;
}

/** HW_OK if the id is live, and otherwise a reported HW_ERROR_STALE. */
hw_result hw__resource_check(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                             const char *where);

/** Makes a reserved id live. */
void hw__resource_adopt(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                        hw__owner owner);

/** Adopts a mesh, a batch or a texture, or notes its new spec. */
void hw__resource_adopt_transfer(hw__resources *resources, const hw__transfer *transfer,
                                 hw__owner owner);

/** Ends an id that is live or reserved, whoever owns it. */
void hw__resource_doom(hw__resources *resources, hw__resource_kind kind, uint64_t id);

/** As hw__resource_check, and a reported HW_ERROR_ARGUMENT if it is not the host's to change. */
hw_result hw__resource_check_is_hosts(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                                      const char *where);

/** Dooms an id on the host's behalf, if the host may. */
hw_result hw__resource_destroy(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                               const char *where);

/** The slots of a kind that are live, or kept for transient meshes. Unlike the pool's own count, it
 *  does not depend on how far other threads have come. */
uint32_t hw__resources_held(const hw__resources *resources, hw__resource_kind kind);

/** Ends the frame's transient meshes, and exchanges its commands for the spent ones given. */
void hw__resources_end_frame(hw__resources *resources, hw__commands *commands);
