/* Grouping a batch's draws into calls and runs, on any thread. Nothing in the result depends on a
 * resource's slot, which varies with the timing of the loaders. */
#include "render/resources/batch.h"

#include "base/common.h"
#include "base/sort.h"

#include <math.h>

/* With all its orders, a batch stays within the size of a mesh. */
enum { MAX_DRAWS = 1 << 22 };

/* Draws that become one call. */
typedef struct draw_group {
    const hw_draw_desc *draw; /* the first */
    const hw_batch_part *part;
    hw_material material;
    hw_layer layer;
    uint32_t count;
    uint32_t leader; /* the first group of its run */
    uint32_t next_instance;
} draw_group;

typedef struct planner {
    const hw_batch_desc *desc;
    const hw__resources *resources;
    hw__reporter *reporter;
    const char *where;
    hw__arena scratch;

    uint32_t draw_count;
    double low[3], high[3]; /* of the draws' positions */
    uint32_t *group_of;     /* by draw */
    uint32_t *cells;        /* a hash table of groups, counted from 1 */
    uint32_t cell_count;    /* a power of two */
    HW__ARRAY(draw_group) groups;
    hw__sort_item *order; /* of the groups, and as much again for scratch */
    uint32_t run_count, instance_count;
    size_t uniform_bytes;
} planner;

static void *take(planner *self, size_t count, size_t size) {
    return hw__arena_take(&self->scratch, self->resources->allocator, count * size);
}

static double position_of(const hw_draw_desc *draw, size_t axis) {
    return draw->position[axis] + (draw->transform ? draw->transform[12 + axis] : 0);
}

/* ---- Checking ---- */

static const char *draw_fault(const hw_draw_desc *draw) {
    float sum = 0;
    for (size_t i = 0; i < 4; i++) {
        sum += 0 * draw->params[i] + (draw->color ? 0 * draw->color[i] : 0);
    }
    for (size_t i = 0; i < 3; i++) {
        sum += 0 * (float)position_of(draw, i);
        for (size_t row = 0; draw->transform && row < 3; row++) {
            sum += 0 * draw->transform[4 * i + row];
        }
    }
    if (isnan(sum)) {
        return "position, transform, color or params is not finite";
    }
    if (draw->mesh.id == 0) {
        return "mesh is not set";
    }
    if (draw->scissor.width < 0 || draw->scissor.height < 0) {
        return "scissor has a negative size";
    }
    if (draw->uniforms.size > (draw->uniforms.data ? HW_MAX_UNIFORM_BYTES : 0)) {
        return "uniforms has no data, or more than HW_MAX_UNIFORM_BYTES";
    }
    return NULL;
}

static hw_result check_part(planner *self, uint32_t index) {
    const hw_batch_part *part = &self->desc->parts[index];
    if ((part->draw_count > 0 && !part->draws) || !(part->near_m >= 0) ||
        !((part->far_m != 0 ? part->far_m : INFINITY) >= part->near_m)) {
        return hw__fail(self->reporter, HW_ERROR_ARGUMENT,
                        "%s: parts[%u]: draws is NULL, or near_m is not from 0 to far_m",
                        self->where, index);
    }
    if (part->draw_count > MAX_DRAWS - self->draw_count) {
        return hw__fail(self->reporter, HW_ERROR_ARGUMENT,
                        "%s: the parts have more than %d draws; make several batches", self->where,
                        MAX_DRAWS);
    }
    for (uint32_t i = 0; i < part->draw_count; i++) {
        const char *fault = draw_fault(&part->draws[i]);
        if (fault) {
            return hw__fail(self->reporter, HW_ERROR_ARGUMENT, "%s: parts[%u].draws[%u]: %s",
                            self->where, index, i, fault);
        }
        for (size_t axis = 0; axis < 3; axis++) {
            const double at = position_of(&part->draws[i], axis);
            const bool is_first = self->draw_count + i == 0;
            self->low[axis] = is_first ? at : HW__MIN(self->low[axis], at);
            self->high[axis] = is_first ? at : HW__MAX(self->high[axis], at);
        }
    }
    self->draw_count += part->draw_count;
    return HW_OK;
}

static hw_result check(planner *self) {
    const hw_batch_desc *desc = self->desc;
    bool right = desc->parts || desc->part_count == 0;
    for (size_t axis = 0; axis < 3; axis++) {
        right &=
            desc->low[axis] <= desc->high[axis] && isfinite(desc->high[axis] - desc->low[axis]);
    }
    if (!right) {
        return hw__fail(self->reporter, HW_ERROR_ARGUMENT,
                        "%s: parts is NULL, or low and high are not finite and in order",
                        self->where);
    }
    hw_result result = HW_OK;
    for (uint32_t i = 0; i < desc->part_count && result == HW_OK; i++) {
        result = check_part(self, i);
    }
    return result;
}

/* ---- Grouping ---- */

static bool shares_call(const draw_group *group, const hw_draw_desc *draw) {
    const hw_draw_desc *first = group->draw;
    return first->mesh.id == draw->mesh.id && first->first_index == draw->first_index &&
           first->index_count == draw->index_count &&
           memcmp(first->textures, draw->textures, sizeof draw->textures) == 0 &&
           memcmp(&first->scissor, &draw->scissor, sizeof draw->scissor) == 0;
}

/* Finds the cell of the draw's group, or the free one where that belongs. */
static uint32_t *find_cell(const planner *self, const draw_group *wanted) {
    const hw_draw_desc *draw = wanted->draw;
    uint64_t hash = hw__hash_mix((uintptr_t)wanted->part, draw->mesh.id);
    hash = hw__hash_mix(hash, wanted->material.id);
    hash = hw__hash_mix(hash, (uint64_t)draw->first_index << 32 | draw->index_count);
    hash = hw__hash_mix(hash, (uint64_t)draw->scissor.x << 32 | (uint32_t)draw->scissor.y);
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        hash = hw__hash_mix(hash, draw->textures[i].id);
    }
    for (;; hash++) {
        uint32_t *cell = &self->cells[hash & (self->cell_count - 1)];
        const draw_group *group = *cell ? &self->groups.items[*cell - 1] : NULL;
        if (!group || (group->part == wanted->part && group->material.id == wanted->material.id &&
                       shares_call(group, draw))) {
            return cell;
        }
    }
}

static bool group_draw(planner *self, const hw_batch_part *part, const hw_draw_desc *draw,
                       uint32_t *group) {
    const hw_material material = draw->material.id ? draw->material : self->resources->builtins.lit;
    draw_group wanted = {draw, part, .material = material};
    uint32_t none = 0;
    uint32_t *cell = draw->instances.id || draw->uniforms.size ? &none : find_cell(self, &wanted);
    if (*cell == 0) {
        draw_group *added = HW__ARRAY_PUSH(self->resources->allocator, &self->groups);
        if (!added) {
            return false;
        }
        wanted.layer = hw__material_layer(self->resources, material);
        *added = wanted;
        *cell = self->groups.count;
        self->uniform_bytes += hw__aligned_size(draw->uniforms.size);
    }
    *group = *cell - 1;
    self->groups.items[*group].count++;
    return true;
}

static bool group_draws(planner *self) {
    for (self->cell_count = 1; self->cell_count < 2 * self->draw_count;) {
        self->cell_count *= 2;
    }
    self->cells = take(self, self->cell_count, sizeof *self->cells);
    self->group_of = take(self, self->draw_count, sizeof *self->group_of);
    if (!self->cells || !self->group_of) {
        return false;
    }
    memset(self->cells, 0, self->cell_count * sizeof *self->cells);
    uint32_t *group = self->group_of;
    for (uint32_t p = 0; p < self->desc->part_count; p++) {
        const hw_batch_part *part = &self->desc->parts[p];
        for (uint32_t i = 0; i < part->draw_count; i++) {
            if (!group_draw(self, part, &part->draws[i], group++)) {
                return false;
            }
        }
    }
    return true;
}

static bool has_orders(const draw_group *group) {
    return group->layer == HW_LAYER_BLENDED && group->count > 1;
}

/* Brings each run's groups together, and leaves the runs in the order that they first occur. */
static bool find_runs(planner *self) {
    const uint32_t count = self->groups.count;
    hw__sort_item *order = self->order = take(self, 2 * (size_t)count, sizeof *order);
    if (!order) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = (hw__sort_item){hw__id_index(self->groups.items[i].material.id), i};
    }
    hw__sort(order, order + count, count);
    const draw_group *before = NULL;
    for (uint32_t i = 0; i < count; i++) {
        draw_group *group = &self->groups.items[order[i].value];
        const bool joins = before && group->layer == HW_LAYER_OPAQUE &&
                           group->part == before->part && group->material.id == before->material.id;
        order[i].key = group->leader = joins ? before->leader : order[i].value;
        self->run_count += !joins;
        self->instance_count += group->count * (has_orders(group) ? HW__BATCH_ORDERS : 1);
        before = group;
    }
    hw__sort(order, order + count, count);
    return true;
}

/* ---- Writing the plan ---- */

static void *carve(unsigned char **free_bytes, size_t size) {
    *free_bytes += hw__aligned_size(size);
    return *free_bytes - hw__aligned_size(size);
}

static hw__batch *allocate_batch(const planner *self, unsigned char **uniforms) {
    const size_t calls = self->groups.count;
    const size_t sizes[] = {sizeof(hw__batch), self->run_count * sizeof(hw__batch_run),
                            calls * sizeof(hw__batch_call), calls * sizeof(hw__batch_notes)};
    size_t size = self->uniform_bytes;
    for (size_t i = 0; i < HW__COUNT(sizes); i++) {
        size += hw__aligned_size(sizes[i]);
    }
    *uniforms = hw__allocate_zeroed(self->resources->allocator, 1, size);
    if (!*uniforms) {
        return NULL;
    }
    hw__batch *batch = carve(uniforms, sizes[0]);
    batch->allocator = self->resources->allocator;
    batch->size = size;
    batch->runs = carve(uniforms, sizes[1]);
    batch->calls = carve(uniforms, sizes[2]);
    batch->notes = carve(uniforms, sizes[3]);
    return batch;
}

static void place_batch(const planner *self, hw__batch *batch) {
    const hw_batch_desc *desc = self->desc;
    batch->bounding = HW__BOUNDS_MEASURED;
    for (size_t axis = 0; axis < 3; axis++) {
        batch->origin[axis] = (self->low[axis] + self->high[axis]) / 2;
        batch->bounds.low[axis] = (float)(desc->low[axis] - batch->origin[axis]);
        batch->bounds.high[axis] = (float)(desc->high[axis] - batch->origin[axis]);
        if (desc->low[axis] != 0 || desc->high[axis] != 0) {
            batch->bounding = HW__BOUNDS_GIVEN;
        }
    }
}

static void add_call(hw__batch *batch, const draw_group *group, unsigned char **uniforms) {
    const hw_draw_desc *draw = group->draw;
    const uint32_t index = batch->call_count++;
    hw__batch_notes *notes = &batch->notes[index];
    batch->calls[index] = (hw__batch_call){draw->mesh, group->next_instance, group->count,
                                           hw__draw_has_extras(draw) ? &notes->state : NULL};
    notes->state = hw__draw_state_of(draw);
    if (draw->uniforms.size > 0) {
        notes->state.uniforms = (hw_bytes){
            memcpy(carve(uniforms, draw->uniforms.size), draw->uniforms.data, draw->uniforms.size),
            draw->uniforms.size};
    }
    notes->instances = draw->instances;
    memcpy(notes->textures, draw->textures, sizeof draw->textures);

    hw__batch_run *run = &batch->runs[batch->run_count - 1];
    run->call_count++;
    run->primitives += group->count;
}

static void add_runs(const planner *self, hw__batch *batch, unsigned char *uniforms) {
    for (uint32_t i = 0, instances = 0; i < self->groups.count; i++) {
        draw_group *group = &self->groups.items[self->order[i].value];
        if (group->leader == self->order[i].value) {
            batch->runs[batch->run_count++] =
                (hw__batch_run){.material = group->material,
                                .first_call = i,
                                .tags = group->part->tags,
                                .near_m = group->part->near_m,
                                .far_m = (group->part->far_m != 0 ? group->part->far_m : INFINITY),
                                .has_orders = has_orders(group)};
        }
        group->next_instance = instances;
        instances += group->count * (has_orders(group) ? HW__BATCH_ORDERS : 1);
        add_call(batch, group, &uniforms);
    }
}

/* Puts a call's draws far to near, once for each way of looking. Ties keep their order. */
static bool add_orders(planner *self, const hw__batch *batch, const hw__batch_call *call) {
    const hw_draw_desc **draws = &batch->draws[call->first];
    const hw_draw_desc **given = take(self, call->count, sizeof(const hw_draw_desc *));
    hw__sort_item *items = take(self, 2 * (size_t)call->count, sizeof *items);
    if (!given || !items) {
        return false;
    }
    memcpy((void *)given, (const void *)draws, call->count * sizeof(const hw_draw_desc *));
    for (size_t order = 0; order < HW__BATCH_ORDERS; order++) {
        for (uint32_t i = 0; i < call->count; i++) {
            const float along =
                (float)(position_of(given[i], order / 2) - batch->origin[order / 2]);
            items[i] = (hw__sort_item){hw__sort_key_of_float(order % 2 ? -along : along), i};
        }
        hw__sort(items, items + call->count, call->count);
        for (uint32_t i = 0; i < call->count; i++) {
            *draws++ = given[items[i].value];
        }
    }
    return true;
}

static bool list_draws(planner *self, hw__batch *batch) {
    batch->draws = (const hw_draw_desc **)hw__allocate(
        self->resources->allocator, HW__MAX(self->instance_count, 1) * sizeof(hw_draw_desc *));
    const uint32_t *group = self->group_of;
    bool listed = batch->draws != NULL;
    for (uint32_t p = 0; listed && p < self->desc->part_count; p++) {
        const hw_batch_part *part = &self->desc->parts[p];
        for (uint32_t i = 0; i < part->draw_count; i++) {
            batch->draws[self->groups.items[*group++].next_instance++] = &part->draws[i];
        }
    }
    for (uint32_t i = 0; listed && i < batch->run_count; i++) {
        const hw__batch_run *run = &batch->runs[i];
        listed = !run->has_orders || add_orders(self, batch, &batch->calls[run->first_call]);
    }
    return listed;
}

static hw__batch *make_plan(planner *self) {
    unsigned char *uniforms = NULL;
    hw__batch *batch =
        group_draws(self) && find_runs(self) ? allocate_batch(self, &uniforms) : NULL;
    if (!batch) {
        return NULL;
    }
    place_batch(self, batch);
    add_runs(self, batch, uniforms);
    if (!list_draws(self, batch)) {
        hw__batch_free(batch);
        return NULL;
    }
    return batch;
}

hw_result hw__batch_plan(hw__transfer *transfer, const hw_batch_desc *desc,
                         const hw__resources *resources, hw__reporter *reporter,
                         const char *where) {
    planner self = {desc, resources, reporter, .where = where};
    if (check(&self) != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    hw__batch *batch = make_plan(&self);
    *transfer = (hw__transfer){
        .kind = HW__MESH,
        .mesh = {.layout.stride = sizeof(hw__instance), .vertex_count = self.instance_count},
        .batch = batch,
        .size = self.instance_count * sizeof(hw__instance)};
    hw__arena_free(&self.scratch, resources->allocator);
    HW__ARRAY_FREE(resources->allocator, &self.groups);
    return batch ? HW_OK : hw__fail_memory(reporter, where);
}

/* ---- Packing ---- */

static hw__instance instance_of(const hw_draw_desc *draw, const double origin[3]) {
    static const float white[4] = {1, 1, 1, 1};
    const float *matrix = HW__OR(draw->transform, hw__identity);
    hw__instance instance;
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++) {
            instance.rows[row][column] = matrix[4 * column + row];
        }
        instance.rows[row][3] = (float)(position_of(draw, row) - origin[row]);
    }
    memcpy(instance.color, HW__OR(draw->color, white), sizeof instance.color);
    memcpy(instance.params, draw->params, sizeof instance.params);
    return instance;
}

static void note_extremes(hw__batch_notes *notes, const hw__instance *instances, uint32_t count) {
    memcpy(notes->least, instances->rows, sizeof notes->least);
    memcpy(notes->most, instances->rows, sizeof notes->most);
    for (const hw__instance *each = instances + 1; each < instances + count; each++) {
        for (size_t row = 0; row < 3; row++) {
            for (size_t i = 0; i < 4; i++) {
                notes->least[row][i] = HW__MIN(notes->least[row][i], each->rows[row][i]);
                notes->most[row][i] = HW__MAX(notes->most[row][i], each->rows[row][i]);
            }
        }
    }
}

static void note_run(hw__batch *batch, hw__batch_run *run, const hw__instance *instances) {
    hw__box box = hw__empty_box();
    for (uint32_t i = run->first_call; i < run->first_call + run->call_count; i++) {
        hw__batch_notes *notes = &batch->notes[i];
        note_extremes(notes, &instances[batch->calls[i].first], batch->calls[i].count);
        for (size_t axis = 0; axis < 3; axis++) {
            box.low[axis] = HW__MIN(box.low[axis], notes->least[axis][3]);
            box.high[axis] = HW__MAX(box.high[axis], notes->most[axis][3]);
            run->centre[axis] = (box.low[axis] + box.high[axis]) / 2;
        }
    }
}

void hw__batch_pack(hw__transfer *transfer) {
    hw__batch *batch = transfer->batch;
    hw__instance *instances = (void *)transfer->bytes;
    for (uint32_t i = 0; i < transfer->mesh.vertex_count; i++) {
        instances[i] = instance_of(batch->draws[i], batch->origin);
    }
    for (uint32_t i = 0; i < batch->run_count; i++) {
        note_run(batch, &batch->runs[i], instances);
    }
    hw__free(batch->allocator, (void *)batch->draws);
    batch->draws = NULL;
}
