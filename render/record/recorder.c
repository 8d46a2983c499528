/* The recorder's primitives and their groups: the hottest path of a frame. */
#include "render/record/recorder.h"

#include "render/device/rect.h"

#include <math.h>

enum { FEWEST_CELLS = 64 };

void hw__recorder_free(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    HW__ARRAY_FREE(allocator, &recorder->depths);
    HW__ARRAY_FREE(allocator, &recorder->primitives);
    HW__ARRAY_FREE(allocator, &recorder->details);
    HW__ARRAY_FREE(allocator, &recorder->group_of);
    HW__ARRAY_FREE(allocator, &recorder->groups);
    HW__ARRAY_FREE(allocator, &recorder->cells);
}

/* Logs why a primitive is refused, the first time. Returns false. */
HW__COLD static bool refuse(hw__recorder *recorder, hw_result code, const char *why) {
    hw__fail_once_text(recorder->resources->reporter, code, why);
    return false;
}

HW__COLD static bool grow_primitives(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    const uint32_t needed = recorder->depths.count + 1;
    if (needed > recorder->limits->max_primitives) {
        return refuse(recorder, HW_ERROR_LIMIT,
                      "hw_draw: the frame is full; raise limits.max_primitives");
    }
    if (!HW__ARRAY_RESERVE(allocator, &recorder->depths, needed) ||
        !HW__ARRAY_RESERVE(allocator, &recorder->primitives, recorder->depths.capacity) ||
        !HW__ARRAY_RESERVE(allocator, &recorder->details, recorder->depths.capacity) ||
        !HW__ARRAY_RESERVE(allocator, &recorder->group_of, recorder->depths.capacity)) {
        return refuse(recorder, HW_ERROR_MEMORY, "hw_draw: out of memory");
    }
    recorder->room = HW__MIN(recorder->depths.capacity, recorder->limits->max_primitives);
    return true;
}

static bool has_room(hw__recorder *recorder) {
    return (recorder->pass || hw__recorder_find_pass(recorder)) &&
           (recorder->depths.count < recorder->room || grow_primitives(recorder));
}

/* ---- Groups ---- */

static bool has_extras(const hw_draw_desc *draw) {
    uint64_t any = draw->first_index | draw->index_count | draw->instances.id | draw->uniforms.size;
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        any |= draw->textures[i].id;
    }
    return any != 0 || !hw__rect_is_unset(draw->scissor);
}

static bool resolve_textures(hw__recorder *recorder, const hw_draw_desc *draw,
                             hw__draw_state *state) {
    const hw__material_facts *material = &recorder->resources->materials[state->material];
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        const uint64_t id = HW__OR(draw->textures[i].id, material->textures[i].id);
        if (id != 0 && !hw__resource_is_live(recorder->resources, HW__TEXTURE, id)) {
            return refuse(recorder, HW_ERROR_STALE,
                          "hw_draw: a texture of the draw or of its material is stale");
        }
        state->textures[i] = hw__id_index(id);
    }
    return true;
}

static bool copy_uniforms(hw__recorder *recorder, hw_bytes uniforms, hw__draw_state *state) {
    if (!uniforms.data || uniforms.size > HW_MAX_UNIFORM_BYTES) {
        return refuse(recorder, HW_ERROR_ARGUMENT,
                      "hw_draw: uniforms has no data, or more than HW_MAX_UNIFORM_BYTES");
    }
    uniforms.data =
        hw__arena_copy(&recorder->list->arena, recorder->resources->allocator, uniforms);
    state->uniforms = uniforms;
    return uniforms.data || refuse(recorder, HW_ERROR_MEMORY, "hw_draw: out of memory");
}

/* Checks all of a draw's state but its mesh and material, which are live. */
static bool resolve_state(hw__recorder *recorder, const hw_draw_desc *draw, uint32_t material,
                          hw__draw_state *state) {
    const hw__resources *resources = recorder->resources;
    *state = (hw__draw_state){
        .material = material,
        .mesh = hw__id_index(draw->mesh.id),
        .first_index = draw->first_index,
        .index_count = draw->index_count,
        .instances = hw__id_index(draw->instances.id),
        .instance_count = draw->instances.id ? draw->instance_count : 0,
        .scissor = draw->scissor,
    };
    if (!hw__resource_is_live(resources, HW__SHADER, resources->materials[material].shader.id)) {
        return refuse(recorder, HW_ERROR_STALE, "hw_draw: the material's shader is stale");
    }
    if (draw->instances.id && !hw__resource_is_live(resources, HW__MESH, draw->instances.id)) {
        return refuse(recorder, HW_ERROR_STALE, "hw_draw: instances is stale");
    }
    if ((uint64_t)state->first_index + state->index_count >
            resources->meshes[state->mesh].element_count ||
        state->instance_count > resources->meshes[state->instances].vertex_count) {
        return refuse(recorder, HW_ERROR_ARGUMENT,
                      "hw_draw: first_index, index_count or instance_count is beyond the mesh");
    }
    if (state->scissor.width < 0 || state->scissor.height < 0) {
        return refuse(recorder, HW_ERROR_ARGUMENT, "hw_draw: scissor has a negative size");
    }
    return resolve_textures(recorder, draw, state) &&
           (draw->uniforms.size == 0 || copy_uniforms(recorder, draw->uniforms, state));
}

/* Finds the cell of the group with this key, or the free cell where it belongs. `state` is NULL for
 * a draw with no extras, which its key alone tells apart. */
static inline hw__group_cell *find_cell(const hw__recorder *recorder, hw__group_cell key,
                                        const hw__draw_state *state) {
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it misses the cast */
    uint64_t hash = hw__hash_mix((uint64_t)key.pass_and_extras << 48, key.mesh_and_material);
    for (size_t at = 0; state && at < sizeof *state; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)state + at, sizeof word);
        hash = hw__hash_mix(hash, word);
    }
    /* The top bits of a product spread neighbouring slots more evenly than chance would. */
    for (uint64_t at = (hash >> 32) * recorder->cells.capacity >> 32;; at++) {
        hw__group_cell *cell = &recorder->cells.items[at & (recorder->cells.capacity - 1)];
        if (cell->mesh_and_material == key.mesh_and_material &&
            cell->pass_and_extras == key.pass_and_extras &&
            (!state ||
             memcmp(state, &recorder->groups.items[cell->group].state, sizeof *state) == 0)) {
            return cell;
        }
        if (cell->mesh_and_material == 0) {
            return cell;
        }
    }
}

static hw__group_cell *place_cell(hw__recorder *recorder, hw__group_cell key) {
    hw__group *group = &recorder->groups.items[key.group];
    hw__group_cell *cell = find_cell(recorder, key, key.pass_and_extras & 1 ? &group->state : NULL);
    *cell = key;
    group->cell = (uint32_t)(cell - recorder->cells.items);
    return cell;
}

/* Keeps the table under a quarter full: a second probe is a mispredicted branch. */
static bool make_room_for_cell(hw__recorder *recorder) {
    const uint32_t old_capacity = recorder->cells.capacity;
    if (recorder->groups.count < old_capacity / 4) {
        return true;
    }
    const hw_allocator *allocator = recorder->resources->allocator;
    const uint32_t capacity = HW__MAX(old_capacity * 2, FEWEST_CELLS);
    hw__group_cell *cells = HW__NEW_ARRAY(allocator, hw__group_cell, capacity);
    if (!cells) {
        return false;
    }
    HW__SWAP(hw__group_cell *, cells, recorder->cells.items);
    recorder->cells.capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (cells[i].mesh_and_material != 0) {
            place_cell(recorder, cells[i]);
        }
    }
    hw__free(allocator, cells);
    return true;
}

/* The path of a draw that has extras, or is the first of its group. NULL if it is refused. */
HW__NOINLINE static const hw__group_cell *
check_and_group(hw__recorder *recorder, const hw_draw_desc *draw, hw__group_cell key) {
    static const hw__stage stage_of_layer[] = {[HW_LAYER_OPAQUE] = HW__STAGE_OPAQUE,
                                               [HW_LAYER_BLENDED] = HW__STAGE_BLENDED,
                                               [HW_LAYER_OVERLAY] = HW__STAGE_OVERLAY};
    hw__draw_state state;
    if (!resolve_state(recorder, draw, (uint32_t)key.mesh_and_material, &state)) {
        return NULL;
    }
    if (key.pass_and_extras & 1 && recorder->cells.capacity > 0) {
        const hw__group_cell *cell = find_cell(recorder, key, &state);
        if (cell->mesh_and_material != 0) {
            return cell;
        }
    }
    hw__group *group = make_room_for_cell(recorder)
                           ? HW__ARRAY_PUSH(recorder->resources->allocator, &recorder->groups)
                           : NULL;
    if (!group) {
        refuse(recorder, HW_ERROR_MEMORY, "hw_draw: out of memory");
        return NULL;
    }
    const hw__material_facts *material = &recorder->resources->materials[state.material];
    *group = (hw__group){
        .state = state, .pass = recorder->pass_index, .stage = stage_of_layer[material->layer]};
    key.group = recorder->groups.count - 1;
    key.screen_space = material->screen_space;
    key.layer = material->layer & 0x7f;
    return place_cell(recorder, key);
}

static const hw__group_cell *group_of(hw__recorder *recorder, const hw_draw_desc *draw) {
    const hw__resources *resources = recorder->resources;
    const uint64_t material = HW__OR(draw->material.id, resources->builtins.lit.id);
    if (!hw__resource_is_live(resources, HW__MESH, draw->mesh.id)) {
        refuse(recorder, HW_ERROR_STALE, "hw_draw: mesh is not set, or is stale");
        return NULL;
    }
    if (!hw__resource_is_live(resources, HW__MATERIAL, material)) {
        refuse(recorder, HW_ERROR_STALE, "hw_draw: material is stale");
        return NULL;
    }
    const bool extras = has_extras(draw);
    const hw__group_cell key = {
        .mesh_and_material = draw->mesh.id << 32 | hw__id_index(material),
        .pass_and_extras = (recorder->pass_index << 1 | extras) & 0xffffff,
    };
    if (!extras && recorder->cells.capacity > 0) {
        const hw__group_cell *cell = find_cell(recorder, key, NULL);
        if (cell->mesh_and_material != 0) {
            return cell;
        }
    }
    return check_and_group(recorder, draw, key);
}

/* ---- Primitives ---- */

static bool has_details(const hw_draw_desc *draw) {
    uint64_t params[2];
    memcpy(params, draw->params, sizeof params);
    return ((uintptr_t)draw->transform | params[0] | params[1]) != 0;
}

/* Adds the transform's own translation to `position`. Returns the sum of its other numbers. */
static float write_details(hw__details *details, const hw_draw_desc *draw, double position[3]) {
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const float *matrix = HW__OR(draw->transform, identity);
    float sum = 0;
    for (size_t row = 0; row < 3; row++) {
        const float values[3] = {matrix[row], matrix[4 + row], matrix[8 + row]};
        memcpy(details->rows[row], values, sizeof values);
        position[row] += matrix[12 + row];
        sum += values[0] + values[1] + values[2];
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
            hw__fail_once(recorder->resources->reporter, HW_ERROR_ARGUMENT,
                          "hw_draw: color or params is not finite");
        }
    }
    return isfinite(sum);
}

/* Writes the next primitive, unless its position or transform is not finite. */
static const hw__primitive *write_primitive(hw__recorder *recorder, const hw_draw_desc *draw,
                                            const double origin[3]) {
    static const float white[4] = {1, 1, 1, 1};
    hw__primitive *primitive = &recorder->primitives.items[recorder->depths.count];
    double position[3] = {draw->position[0] - origin[0], draw->position[1] - origin[1],
                          draw->position[2] - origin[2]};
    const bool detailed = has_details(draw);
    float sum =
        detailed ? write_details(&recorder->details.items[recorder->details.count], draw, position)
                 : 0;
    for (size_t axis = 0; axis < 3; axis++) {
        primitive->position[axis] = (float)position[axis];
        sum += primitive->position[axis];
    }
    const float *color = HW__OR(draw->color, white);
    const float others = sum_of_four(color) + (detailed ? sum_of_four(draw->params) : 0);
    if (!isfinite(sum + others) && !is_drawable(recorder, draw, sum)) {
        return NULL;
    }
    primitive->details = detailed ? ++recorder->details.count : 0;
    memcpy(primitive->color, color, sizeof primitive->color);
    return primitive;
}

static uint32_t depth_key(const float position[3], const float forward[3], hw_layer layer) {
    const float depth =
        position[0] * forward[0] + position[1] * forward[1] + position[2] * forward[2];
    const uint32_t near_first = hw__sort_key_of_float(depth);
    if (layer == HW_LAYER_OPAQUE) {
        /* This order only saves shading, so depths within one part in 8,192 may tie. */
        return near_first | HW__SORT_FINE_BITS;
    }
    return layer == HW_LAYER_BLENDED ? ~near_first : HW__SORT_FINE_BITS;
}

static void add_primitive(hw__recorder *recorder, uint32_t group, uint32_t depth) {
    const uint32_t index = recorder->depths.count++;
    recorder->depths.items[index] = (hw__sort_item){depth, index};
    recorder->group_of.items[index] = group;
}

static bool record(hw__recorder *recorder, const hw_draw_desc *draw) {
    static const hw_camera screen = {.forward = {0, 0, -1}};
    const hw__group_cell *cell = has_room(recorder) ? group_of(recorder, draw) : NULL;
    if (!cell) {
        return false;
    }
    const hw_camera *camera = cell->screen_space ? &screen : &recorder->pass->view.camera;
    const hw__primitive *primitive = write_primitive(recorder, draw, camera->position);
    if (!primitive) {
        return refuse(recorder, HW_ERROR_ARGUMENT, "hw_draw: position or transform is not finite");
    }
    add_primitive(recorder, cell->group,
                  depth_key(primitive->position, camera->forward, cell->layer));
    return true;
}

void hw__recorder_draw(hw__recorder *recorder, const hw_draw_desc *draw) {
    if (!record(recorder, draw)) {
        recorder->skipped++;
    }
}

/* A hook is a primitive in a group of its own, so that the one sort puts it in its place. */
hw_result hw__recorder_hook(hw__recorder *recorder, const hw_hook_desc *desc) {
    static const hw__stage stage_of_point[] = {[HW_HOOK_PASS_END] = HW__STAGE_END_HOOKS,
                                               [HW_HOOK_PASS_START] = HW__STAGE_START_HOOKS,
                                               [HW_HOOK_AFTER_OPAQUE] = HW__STAGE_OPAQUE_HOOKS,
                                               [HW_HOOK_AFTER_BLENDED] = HW__STAGE_BLENDED_HOOKS};
    const hw_allocator *allocator = recorder->resources->allocator;
    hw__reporter *reporter = recorder->resources->reporter;
    if (!desc->run || (size_t)desc->point >= HW__COUNT(stage_of_point) ||
        (desc->data.size > 0 && !desc->data.data)) {
        return hw__fail_once(reporter, HW_ERROR_ARGUMENT,
                             "hw_draw_hook: run or data.data is NULL, or point is not an "
                             "hw_hook_point");
    }
    if (!has_room(recorder)) {
        return reporter->error.code;
    }
    hw__arena *arena = &recorder->list->arena;
    hw_hook_desc *hook = hw__arena_copy(arena, allocator, HW_BYTES(*desc));
    const void *data = hw__arena_copy(arena, allocator, desc->data);
    hw__group *group = hook && data ? HW__ARRAY_PUSH(allocator, &recorder->groups) : NULL;
    if (!group) {
        return hw__fail_memory(reporter, "hw_draw_hook");
    }
    hook->data.data = data;
    *group = (hw__group){
        .hook = hook, .pass = recorder->pass_index, .stage = stage_of_point[desc->point]};
    recorder->primitives.items[recorder->depths.count] = (hw__primitive){0};
    add_primitive(recorder, recorder->groups.count - 1, 0);
    return HW_OK;
}
