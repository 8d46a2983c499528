/* The updater's half of making and changing resources: each call checks its descriptor, updates the
 * register and writes a command. They are resource.h's functions without the check of the thread.
 */
#pragma once

#include <headway/batch.h>

#include "render/resources/resources.h"

hw_mesh hw__mesh_create(hw__resources *resources, const hw_mesh_desc *desc, hw__owner owner);
hw_mesh hw__mesh_transient(hw__resources *resources, const hw_mesh_desc *desc);
hw_result hw__mesh_update(hw__resources *resources, hw_mesh mesh, const hw_mesh_desc *desc);

hw_batch hw__batch_create(hw__resources *resources, const hw_batch_desc *desc);

hw_texture hw__texture_create(hw__resources *resources, const hw_texture_desc *desc,
                              hw__owner owner);
hw_result hw__texture_update(hw__resources *resources, hw_texture texture,
                             const hw_texture_patch *patch);

hw_shader hw__shader_create(hw__resources *resources, const hw_shader_desc *desc, hw__owner owner);
hw_result hw__shader_update(hw__resources *resources, hw_shader shader, const hw_shader_desc *desc);
hw_error hw__shader_error(const hw__resources *resources, hw_shader shader);

hw_material hw__material_create(hw__resources *resources, const hw_material_desc *desc,
                                hw__owner owner);

static inline hw_layer hw__material_layer_of(const hw_material_desc *desc) {
    return desc->layer ? desc->layer : desc->blend ? HW_LAYER_BLENDED : HW_LAYER_OPAQUE;
}

/** Any thread: checks all of a descriptor but its handles. */
hw_result hw__material_check(const hw_material_desc *desc, hw__reporter *reporter,
                             const char *where);

/** Creates a material under an id that is reserved, or with zero under a new one. */
hw_material hw__material_define(hw__resources *resources, uint64_t id, const hw_material_desc *desc,
                                hw__owner owner, const char *where);

hw_result hw__material_set_uniforms(hw__resources *resources, hw_material material,
                                    hw_bytes uniforms);
