/* The recorder's primitives: the hottest path of a frame. */
#include "render/record/groups.h"

#include <math.h>

/* ---- A draw's group ---- */

static bool resolve_textures(hw__recorder *recorder, const hw_draw_desc *draw,
                             hw__draw_state *state) {
    const hw__material_facts *material = &recorder->resources->materials[state->material];
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        const uint64_t id = HW__OR(draw->textures[i].id, material->textures[i].id);
        if (id != 0 && !hw__resource_is_live(recorder->resources, HW__TEXTURE, id)) {
            return hw__recorder_refuse(
                recorder, HW_ERROR_STALE,
                "hw_draw: a texture of the draw or of its material is stale");
        }
        state->textures[i] = hw__id_index(id);
    }
    return true;
}

static bool copy_uniforms(hw__recorder *recorder, hw_bytes uniforms, hw__draw_state *state) {
    if (!uniforms.data || uniforms.size > HW_MAX_UNIFORM_BYTES) {
        return hw__recorder_refuse(
            recorder, HW_ERROR_ARGUMENT,
            "hw_draw: uniforms has no data, or more than HW_MAX_UNIFORM_BYTES");
    }
    uniforms.data = hw__arena_copy(recorder->kept, recorder->resources->allocator, uniforms);
    state->uniforms = uniforms;
    return uniforms.data ||
           hw__recorder_refuse(recorder, HW_ERROR_MEMORY, "hw_draw: out of memory");
}

/* Checks all of a draw's state but its mesh and material, which are live. */
static bool resolve_state(hw__recorder *recorder, const hw_draw_desc *draw, uint32_t material,
                          hw__draw_state *state) {
    const hw__resources *resources = recorder->resources;
    *state = hw__draw_state_of(draw);
    state->material = material;
    if (!hw__resource_is_live(resources, HW__SHADER, resources->materials[material].shader.id)) {
        return hw__recorder_refuse(recorder, HW_ERROR_STALE,
                                   "hw_draw: the material's shader is stale");
    }
    if (draw->instances.id && !hw__resource_is_live(resources, HW__MESH, draw->instances.id)) {
        return hw__recorder_refuse(recorder, HW_ERROR_STALE, "hw_draw: instances is stale");
    }
    if (!hw__ranges_fit(resources, state)) {
        return hw__recorder_refuse(
            recorder, HW_ERROR_ARGUMENT,
            "hw_draw: first_index, index_count or instance_count is beyond the mesh");
    }
    if (state->scissor.width < 0 || state->scissor.height < 0) {
        return hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                   "hw_draw: scissor has a negative size");
    }
    return resolve_textures(recorder, draw, state) &&
           (draw->uniforms.size == 0 || copy_uniforms(recorder, draw->uniforms, state));
}

/* The path of a draw that has extras, or is the first of its group. NULL if it is refused. */
HW__NOINLINE static const hw__cell *check_and_group(hw__recorder *recorder,
                                                    const hw_draw_desc *draw, uint32_t material) {
    const hw__likeness likeness =
        hw__draw_has_extras(draw) ? HW__SAME_STATE : HW__SAME_MESH_AND_MATERIAL;
    hw__draw_state state;
    return resolve_state(recorder, draw, material, &state)
               ? hw__group_of(recorder, recorder->pass_index, likeness, &state)
               : NULL;
}

static const hw__cell *group_of(hw__recorder *recorder, const hw_draw_desc *draw) {
    const hw__resources *resources = recorder->resources;
    const uint64_t material = HW__OR(draw->material.id, resources->builtins.lit.id);
    if (!hw__resource_is_live(resources, HW__MESH, draw->mesh.id)) {
        hw__recorder_refuse(recorder, HW_ERROR_STALE, "hw_draw: mesh is not set, or is stale");
        return NULL;
    }
    if (!hw__resource_is_live(resources, HW__MATERIAL, material)) {
        hw__recorder_refuse(recorder, HW_ERROR_STALE, "hw_draw: material is stale");
        return NULL;
    }
    if (!hw__draw_has_extras(draw) && recorder->cells.capacity > 0) {
        const hw__cell key = hw__cell_key(recorder->pass_index, HW__SAME_MESH_AND_MATERIAL,
                                          hw__id_index(draw->mesh.id), hw__id_index(material));
        const hw__cell *cell = hw__find_cell(recorder, key, NULL);
        if (cell->mesh_and_material != 0) {
            return cell;
        }
    }
    return check_and_group(recorder, draw, hw__id_index(material));
}

/* ---- Primitives ---- */

static bool has_details(const hw_draw_desc *draw) {
    uint64_t params[2];
    memcpy(params, draw->params, sizeof params);
    return ((uintptr_t)draw->transform | params[0] | params[1]) != 0;
}

/* Adds the transform's own translation to `position`. Returns the sum of its other numbers. */
static float write_details(hw__details *details, const hw_draw_desc *draw, double position[3]) {
    const float *matrix = HW__OR(draw->transform, hw__identity);
    float sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        memcpy(details->columns[axis], &matrix[4 * axis], sizeof details->columns[axis]);
        position[axis] += matrix[12 + axis];
        sum += matrix[4 * axis] + matrix[4 * axis + 1] + matrix[4 * axis + 2];
    }
    memcpy(details->params, draw->params, sizeof details->params);
    return sum;
}

static float sum_of_four(const float numbers[4]) {
    return (numbers[0] + numbers[2]) + (numbers[1] + numbers[3]);
}

/* For a draw whose numbers do not add up to a finite one. `sum` is that of its place. */
HW__COLD static bool is_drawable(hw__recorder *recorder, const hw_draw_desc *draw, float sum) {
    for (size_t i = 0; i < 4; i++) {
        if (!isfinite(draw->params[i]) || (draw->color && !isfinite(draw->color[i]))) {
            hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                "hw_draw: color or params is not finite");
        }
    }
    return isfinite(sum) || hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                                "hw_draw: position or transform is not finite");
}

static bool append(hw__recorder *recorder, const hw__cell *cell, const hw_draw_desc *draw) {
    static const float white[4] = {1, 1, 1, 1};
    static const double screen[3];
    const bool detailed = has_details(draw);
    const size_t bytes = sizeof(hw__primitive) + (detailed ? sizeof(hw__details) : 0);
    hw__bucket *bucket = &recorder->buckets.items[cell->bucket];
    hw__primitive *primitive = hw__bucket_next(recorder, bucket, bytes);
    if (!primitive) {
        return false;
    }
    const double *origin = cell->screen_space ? screen : recorder->pass->view.camera.position;
    double position[3] = {draw->position[0] - origin[0], draw->position[1] - origin[1],
                          draw->position[2] - origin[2]};
    float sum = detailed ? write_details((hw__details *)(primitive + 1), draw, position) : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        primitive->position[axis] = (float)position[axis];
        sum += (float)position[axis];
    }
    const float *color = HW__OR(draw->color, white);
    const float others = sum_of_four(color) + (detailed ? sum_of_four(draw->params) : 0);
    if (!isfinite(sum + others) && !is_drawable(recorder, draw, sum)) {
        return false;
    }
    primitive->tag = cell->group << 1 | detailed;
    memcpy(primitive->color, color, sizeof primitive->color);
    hw__bucket_advance(recorder, bucket, bytes);
    return true;
}

HW__FLATTEN void hw__recorder_draw(hw__recorder *recorder, const hw_draw_desc *draw) {
    const hw__cell *cell = hw__recorder_has_room(recorder) ? group_of(recorder, draw) : NULL;
    if (!cell || !append(recorder, cell, draw)) {
        recorder->skipped++;
    }
}

hw_result hw__recorder_hook(hw__recorder *recorder, const hw_hook_desc *desc) {
    static const hw__stage stage_of_point[] = {[HW_HOOK_PASS_END] = HW__STAGE_END_HOOKS,
                                               [HW_HOOK_PASS_START] = HW__STAGE_START_HOOKS,
                                               [HW_HOOK_AFTER_OPAQUE] = HW__STAGE_OPAQUE_HOOKS,
                                               [HW_HOOK_AFTER_BLENDED] = HW__STAGE_BLENDED_HOOKS};
    static const float nowhere[3];
    const hw_allocator *allocator = recorder->resources->allocator;
    hw__reporter *reporter = recorder->reporter;
    if (!desc->run || (size_t)desc->point >= HW__COUNT(stage_of_point) ||
        (desc->data.size > 0 && !desc->data.data)) {
        return hw__fail_once(reporter, HW_ERROR_ARGUMENT,
                             "hw_draw_hook: run or data.data is NULL, or point is not an "
                             "hw_hook_point");
    }
    if (!hw__recorder_has_room(recorder)) {
        return reporter->error.code;
    }
    hw_hook_desc *hook = hw__arena_copy(recorder->kept, allocator, HW_BYTES(*desc));
    const void *data = hw__arena_copy(recorder->kept, allocator, desc->data);
    if (!hook || !data) {
        return hw__fail_memory(reporter, "hw_draw_hook");
    }
    hook->data.data = data;
    return hw__queue_call(recorder, &(hw__call){.hook = hook}, stage_of_point[desc->point], nowhere)
               ? HW_OK
               : HW_ERROR_MEMORY;
}
