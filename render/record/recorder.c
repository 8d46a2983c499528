/* The recorder's primitives: the hottest path of a frame. */
#include "render/record/groups.h"

#include "base/vector.h"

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

/* The cell of a draw's group, if that has begun and the draw has no extras. A `glance` looks in one
 * place only, and so may miss it. */
static hw__cell *known_group(const hw__recorder *recorder, const hw_draw_desc *draw, bool glance) {
    const hw__resources *resources = recorder->resources;
    const uint64_t material = HW__OR(draw->material.id, resources->builtins.lit.id);
    if (recorder->queued - 1 >= recorder->room - 1 || /* empty, or full */
        !hw__resource_is_live(resources, HW__MESH, draw->mesh.id) ||
        !hw__resource_is_live(resources, HW__MATERIAL, material) || hw__draw_has_extras(draw)) {
        return NULL;
    }
    const hw__cell key = hw__cell_key(recorder->pass_index, HW__SAME_MESH_AND_MATERIAL,
                                      hw__id_index(draw->mesh.id), hw__id_index(material));
    hw__cell *cell = glance ? hw__first_cell(recorder, key, 0) : hw__find_cell(recorder, key, NULL);
    return hw__same_key(cell, key) ? cell : NULL;
}

/* Checks a draw in full, and finds or starts its group. NULL if it is refused. */
static const hw__cell *group_of(hw__recorder *recorder, const hw_draw_desc *draw) {
    const hw__resources *resources = recorder->resources;
    const uint64_t material = HW__OR(draw->material.id, resources->builtins.lit.id);
    if (!hw__recorder_has_room(recorder)) {
        return NULL;
    }
    if (!hw__resource_is_live(resources, HW__MESH, draw->mesh.id)) {
        hw__recorder_refuse(recorder, HW_ERROR_STALE, "hw_draw: mesh is not set, or is stale");
        return NULL;
    }
    if (!hw__resource_is_live(resources, HW__MATERIAL, material)) {
        hw__recorder_refuse(recorder, HW_ERROR_STALE, "hw_draw: material is stale");
        return NULL;
    }
    const hw__likeness likeness =
        hw__draw_has_extras(draw) ? HW__SAME_STATE : HW__SAME_MESH_AND_MATERIAL;
    hw__draw_state state;
    return resolve_state(recorder, draw, hw__id_index(material), &state)
               ? hw__group_of(recorder, recorder->pass_index, likeness, &state)
               : NULL;
}

/* ---- Primitives ---- */

/* What differs between the primitives of a group, as in hw_draw_desc. */
typedef struct values {
    const double *position;
    const float *transform, *color, *params;
} values;

/* For a primitive whose numbers do not add up to finite ones. */
HW__COLD static bool is_drawable(hw__recorder *recorder, const hw__primitive *primitive) {
    const hw__details *details =
        primitive->tag & HW__TAG_DETAILED ? (const void *)(primitive + 1) : NULL;
    bool is_placed = true, is_colored = true;
    for (size_t i = 0; i < 12; i++) {
        is_placed &= isfinite(primitive->position[i % 3]) &&
                     (!details || isfinite(details->columns[i / 4][i % 3]));
        is_colored &=
            isfinite(primitive->color[i % 4]) && (!details || isfinite(details->params[i % 4]));
    }
    if (!is_colored) {
        hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT, "hw_draw: color or params is not finite");
    }
    return is_placed || hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                            "hw_draw: position or transform is not finite");
}

/* Returns the sum of their numbers. */
static hw__float4 write_details(hw__details *details, values from) {
    const float *matrix = HW__OR(from.transform, hw__identity);
    const hw__float4 params = hw__load4(from.params);
    hw__float4 sum = params;
    for (size_t axis = 0; axis < 3; axis++) {
        /* Four at a time: the last is replaced by the next column, or by the params. */
        const hw__float4 column = hw__load4(&matrix[4 * axis]);
        hw__store4((char *)details + axis * sizeof details->columns[0], column);
        sum += column;
    }
    hw__store4(details->params, params);
    return sum;
}

enum { PLAIN_BYTES = sizeof(hw__primitive), DETAILED_BYTES = PLAIN_BYTES + sizeof(hw__details) };

static size_t bytes_for(values from) {
    return from.transform || hw__any_bit4(hw__load4(from.params)) ? DETAILED_BYTES : PLAIN_BYTES;
}

/* Returns whether its numbers add up to finite ones. */
static bool write_primitive(const hw__recorder *recorder, uint32_t tag, values from,
                            hw__primitive *primitive, size_t bytes) {
    static const float white[4] = {1, 1, 1, 1};
    static const double screen[3];
    const double *origin =
        tag & HW__TAG_SCREEN_SPACE ? screen : recorder->pass->view.camera.position;
    hw__double2 xy = hw__load2(from.position) - hw__load2(origin);
    double z = from.position[2] - origin[2];
    const hw__float4 color = hw__load4(HW__OR(from.color, white));
    hw__float4 sum = color;
    if (bytes == DETAILED_BYTES) {
        const float *moved = &HW__OR(from.transform, hw__identity)[12];
        xy += (hw__double2){moved[0], moved[1]};
        z += moved[2];
        sum += write_details((hw__details *)(primitive + 1), from);
        tag |= HW__TAG_DETAILED;
    }
    const hw__float4 place = hw__narrow(xy, (hw__double2){z, 0});
    hw__store4(primitive, place);
    primitive->tag = tag;
    hw__store4(primitive->color, color);
    return hw__all_finite4(sum + place);
}

/* The cell that has the room for a group's primitives. */
static hw__cell *cell_of_bucket(const hw__recorder *recorder, const hw__cell *group) {
    return &recorder->cells.items[recorder->buckets.items[group->bucket].cell];
}

static bool append(hw__recorder *recorder, hw__cell *cell, uint32_t tag, values from) {
    const size_t bytes = bytes_for(from);
    hw__primitive *primitive = hw__cell_next(recorder, cell, bytes);
    if (!primitive || (!write_primitive(recorder, tag, from, primitive, bytes) &&
                       !is_drawable(recorder, primitive))) {
        return false;
    }
    hw__cell_advance(recorder, cell);
    return true;
}

/* For all that is out of the ordinary. `group` is NULL if it is not known. */
HW__NOINLINE HW__FLATTEN static void
draw_with_care(hw__recorder *recorder, const hw_draw_desc *draw, const hw__cell *group) {
    const values from = {draw->position, draw->transform, draw->color, draw->params};
    group = group ? group : known_group(recorder, draw, false);
    group = group ? group : group_of(recorder, draw);
    if (!group || !append(recorder, cell_of_bucket(recorder, group), group->tag, from)) {
        recorder->skipped++;
    }
}

static bool append_at_once(hw__recorder *recorder, hw__cell *cell, values from, size_t bytes) {
    if (!hw__cell_has_room(cell, bytes) ||
        !write_primitive(recorder, cell->tag, from, (void *)cell->next, bytes)) {
        return false;
    }
    hw__cell_advance(recorder, cell);
    return true;
}

/* The ordinary draw calls nothing, and so saves no registers. Each size gets code of its own. */
HW__FLATTEN void hw__recorder_draw(hw__recorder *recorder, const hw_draw_desc *draw) {
    hw__cell *cell = known_group(recorder, draw, true);
    const values from = {draw->position, draw->transform, draw->color, draw->params};
    const bool is_queued = cell && (bytes_for(from) == PLAIN_BYTES
                                        ? append_at_once(recorder, cell, from, PLAIN_BYTES)
                                        : append_at_once(recorder, cell, from, DETAILED_BYTES));
    if (!is_queued) {
        draw_with_care(recorder, draw, cell);
    }
}

/* The array, or else `all` for every item. */
static hw_strided or_shared(hw_strided array, const void *all, size_t item_bytes) {
    return array.data ? (hw_strided){array.data, HW__OR(array.stride, item_bytes)}
                      : (hw_strided){all, 0};
}

static bool strides_fit(const hw_draw_many_desc *many) {
    const struct {
        size_t stride, count, bytes;
    } arrays[] = {{many->positions.stride, 3, sizeof(double)},
                  {many->transforms.stride, 16, sizeof(float)},
                  {many->colors.stride, 4, sizeof(float)},
                  {many->params.stride, 4, sizeof(float)}};
    for (size_t i = 0; i < HW__COUNT(arrays); i++) {
        const size_t stride = arrays[i].stride, bytes = arrays[i].bytes;
        if (stride % bytes != 0 || (stride != 0 && stride < arrays[i].count * bytes)) {
            return false;
        }
    }
    return true;
}

static const void *item_of(hw_strided array, size_t index) {
    return array.data ? (const char *)array.data + index * array.stride : NULL;
}

HW__FLATTEN void hw__recorder_draw_many(hw__recorder *recorder, const hw_draw_many_desc *many) {
    const hw_draw_desc *draw = &many->draw;
    const hw_strided positions = or_shared(many->positions, draw->position, sizeof(double[3]));
    const hw_strided transforms = or_shared(many->transforms, draw->transform, sizeof(float[16]));
    const hw_strided colors = or_shared(many->colors, draw->color, sizeof(float[4]));
    const hw_strided params = or_shared(many->params, draw->params, sizeof(float[4]));
    const uint32_t count = many->count, queued_before = recorder->queued;
    const bool is_sound =
        strides_fit(many) || hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                                 "hw_draw_many: a stride is shorter than its item, "
                                                 "or misaligned; positions are double[3]");
    const hw__cell *group = is_sound && count > 0 ? group_of(recorder, draw) : NULL;
    hw__cell *cell = group ? cell_of_bucket(recorder, group) : NULL;
    for (uint32_t i = 0; group && i < count && hw__recorder_has_room(recorder); i++) {
        append(recorder, cell, group->tag,
               (values){item_of(positions, i), item_of(transforms, i), item_of(colors, i),
                        item_of(params, i)});
    }
    recorder->skipped += count - (recorder->queued - queued_before);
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
