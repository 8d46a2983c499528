/* Queueing a batch: culling it, choosing its parts, and checking what they name. */
#include "render/record/groups.h"

#include "render/resources/batch.h"

#include <math.h>

/* A batch that is being queued. */
typedef struct placed_batch {
    hw__recorder *recorder;
    const hw_draw_batch_desc *draw;
    const hw__batch *batch;
    const hw_view *view;
    hw__placement placement;
    const hw__placement *kept; /* a copy for the calls, once there is one */
    float centre[3], reach[3]; /* of its bounds, from the camera */
} placed_batch;

static void place_point(const hw__placement *placement, const float point[3], float placed[3]) {
    for (size_t i = 0; i < 3; i++) {
        const float *row = placement->rows[i];
        placed[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
}

/* False if the result is not finite. */
static bool place(placed_batch *self) {
    const float *matrix = HW__OR(self->draw->transform, hw__identity);
    const hw__box *bounds = &self->batch->bounds;
    float middle[3];
    for (size_t i = 0; i < 3; i++) {
        float *row = self->placement.rows[i];
        double offset = self->draw->position[i] - self->view->camera.position[i] + matrix[12 + i];
        self->reach[i] = 0;
        for (size_t j = 0; j < 3; j++) {
            row[j] = matrix[4 * j + i];
            offset += row[j] * self->batch->origin[j];
            self->reach[i] += fabsf(row[j]) * (bounds->high[j] - bounds->low[j]) / 2;
        }
        row[3] = (float)offset;
        middle[i] = (bounds->low[i] + bounds->high[i]) / 2;
    }
    place_point(&self->placement, middle, self->centre);
    return isfinite(self->centre[0] + self->centre[1] + self->centre[2]);
}

static bool is_in_view(const placed_batch *self) {
    bool outside = false;
    for (size_t i = 0; i < HW__COUNT(self->view->planes); i++) {
        const float *plane = self->view->planes[i];
        float inside_m = plane[3];
        for (size_t axis = 0; axis < 3; axis++) {
            inside_m += plane[axis] * self->centre[axis] + fabsf(plane[axis]) * self->reach[axis];
        }
        outside |= inside_m < 0;
    }
    return !outside || self->batch->bounding == HW__BOUNDS_PARTIAL;
}

/* From a point, given from the camera, to the nearest of the bounds. */
static float distance_from(const placed_batch *self, const float point[3]) {
    float squared = 0;
    for (size_t i = 0; i < 3; i++) {
        const float gap = fabsf(self->centre[i] - point[i]) - self->reach[i];
        squared += gap > 0 ? gap * gap : 0;
    }
    return sqrtf(squared);
}

static float distance_of_parts(const placed_batch *self) {
    float eye[3] = {0};
    for (size_t i = 0; self->draw->eye && i < 3; i++) {
        eye[i] = (float)(self->draw->eye[i] - self->view->camera.position[i]);
    }
    return isfinite(eye[0] + eye[1] + eye[2])
               ? distance_from(self, eye) *
                     (self->draw->distance_scale != 0 ? self->draw->distance_scale : 1)
               : NAN;
}

/* The order whose axis is nearest to the line of sight. */
static uint32_t best_order(const placed_batch *self, const float centre[3]) {
    static const float camera[3];
    const bool is_afar = self->view->projection[11] != 0 && distance_from(self, camera) > 0;
    const float *sight = is_afar ? centre : self->view->camera.forward;
    uint32_t best = 0;
    float most = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const hw__placement *by = &self->placement;
        const float way[3] = {by->rows[0][axis], by->rows[1][axis], by->rows[2][axis]};
        const float along = (way[0] * sight[0] + way[1] * sight[1] + way[2] * sight[2]) /
                            sqrtf(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
        if (fabsf(along) > most) {
            most = fabsf(along);
            best = 2 * axis + (along > 0);
        }
    }
    return best;
}

/* ---- Checking ---- */

static bool refuse_stale(const placed_batch *self, const char *why) {
    return hw__recorder_refuse(self->recorder, HW_ERROR_STALE, why);
}

static bool check_texture(const placed_batch *self, uint64_t id) {
    return id == 0 || hw__resource_is_live(self->recorder->resources, HW__TEXTURE, id) ||
           refuse_stale(self, "hw_draw_batch: a texture of a primitive or a material is stale");
}

static bool resolve_material(const placed_batch *self, const hw__batch_run *run,
                             hw__draw_state *state) {
    const hw__resources *resources = self->recorder->resources;
    const uint64_t id = HW__OR(self->draw->material.id, run->material.id);
    if (!hw__resource_is_live(resources, HW__MATERIAL, run->material.id) ||
        !hw__resource_is_live(resources, HW__MATERIAL, id)) {
        return refuse_stale(self, "hw_draw_batch: material, or that of a primitive, is stale");
    }
    const hw__material_facts *own = &resources->materials[hw__id_index(run->material.id)];
    const hw__material_facts *material = &resources->materials[hw__id_index(id)];
    if (!hw__resource_is_live(resources, HW__SHADER, material->shader.id)) {
        return refuse_stale(self, "hw_draw_batch: a material's shader is stale");
    }
    if (material->screen_space) {
        return hw__recorder_refuse(self->recorder, HW_ERROR_ARGUMENT,
                                   "hw_draw_batch: a material is screen_space");
    }
    state->material = hw__id_index(id);
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        const uint64_t texture = HW__OR(material->textures[i].id, own->textures[i].id);
        if (!check_texture(self, texture)) {
            return false;
        }
        state->textures[i] = hw__id_index(texture);
    }
    return true;
}

HW__NOINLINE static bool check_extras(const placed_batch *self, uint32_t call) {
    const hw__resources *resources = self->recorder->resources;
    const hw__batch_notes *notes = &self->batch->notes[call];
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        if (!check_texture(self, notes->textures[i].id)) {
            return false;
        }
    }
    if (notes->instances.id && !hw__resource_is_live(resources, HW__MESH, notes->instances.id)) {
        return refuse_stale(self, "hw_draw_batch: the instances of a primitive are stale");
    }
    return hw__ranges_fit(resources, &notes->state) ||
           hw__recorder_refuse(self->recorder, HW_ERROR_ARGUMENT,
                               "hw_draw_batch: the first_index, index_count or instance_count of "
                               "a primitive is beyond its mesh");
}

static bool check_call(const placed_batch *self, uint32_t call) {
    if (!hw__resource_is_live(self->recorder->resources, HW__MESH,
                              self->batch->calls[call].mesh.id)) {
        return refuse_stale(self, "hw_draw_batch: the mesh of a primitive is stale");
    }
    return !self->batch->calls[call].extras || check_extras(self, call);
}

/* ---- Queueing ---- */

/* Queues some of a run's calls. Returns how many primitives that makes. */
static uint32_t queue_calls(placed_batch *self, const hw__batch_run *run, hw__call *call,
                            uint32_t first, uint32_t count) {
    hw__recorder *recorder = self->recorder;
    if (count == 0 || !hw__recorder_has_room(recorder)) {
        return 0;
    }
    self->kept = HW__OR(self->kept, hw__arena_copy(recorder->kept, recorder->resources->allocator,
                                                   HW_BYTES(self->placement)));
    if (!self->kept) {
        hw__recorder_refuse(recorder, HW_ERROR_MEMORY, "hw_draw_batch: out of memory");
        return 0;
    }
    float centre[3];
    place_point(&self->placement, run->centre, centre);
    const hw__batch_call *calls = &self->batch->calls[first];
    call->batch = (hw__batch_calls){calls, self->kept, count, hw__id_index(self->draw->batch.id),
                                    run->has_orders ? best_order(self, centre) * calls->count : 0};
    const hw_layer layer = recorder->resources->materials[call->state.material].layer;
    if (!hw__queue_call(recorder, call, hw__stage_of_layer(layer), centre)) {
        return 0;
    }
    const uint32_t primitives =
        count == run->call_count ? run->primitives
                                 : calls[count - 1].first + calls[count - 1].count - calls->first;
    recorder->batched += primitives - 1;
    return primitives;
}

/* Queues all of a run but the calls that fail their check. Returns how many primitives. */
static uint32_t queue_run(placed_batch *self, const hw__batch_run *run) {
    hw__call call = {0};
    if (!resolve_material(self, run, &call.state)) {
        return 0;
    }
    const uint32_t end = run->first_call + run->call_count;
    uint32_t primitives = 0;
    for (uint32_t first = run->first_call, i = first; first < end; first = ++i) {
        while (i < end && check_call(self, i)) {
            i++;
        }
        primitives += queue_calls(self, run, &call, first, i - first);
    }
    return primitives;
}

static bool queue_batch(hw__recorder *recorder, const hw_draw_batch_desc *draw) {
    const hw__resources *resources = recorder->resources;
    if (!hw__recorder_has_room(recorder)) {
        return false;
    }
    placed_batch self = {recorder, draw, .view = &recorder->pass->view};
    self.batch = hw__resource_is_live(resources, HW__MESH, draw->batch.id)
                     ? resources->batches[hw__id_index(draw->batch.id)]
                     : NULL;
    if (!self.batch) {
        return refuse_stale(&self, "hw_draw_batch: batch is not set, or is stale");
    }
    for (size_t at = 64; at < 448; at += 64) {
        __builtin_prefetch((const char *)self.batch + at); /* its first runs and calls */
    }
    const float distance_m = place(&self) ? distance_of_parts(&self) : NAN;
    if (!(distance_m >= 0)) {
        return hw__recorder_refuse(recorder, HW_ERROR_ARGUMENT,
                                   "hw_draw_batch: position, transform or eye is not finite, or "
                                   "distance_scale is not positive");
    }
    const uint32_t run_count = is_in_view(&self) ? self.batch->run_count : 0;
    for (const hw__batch_run *run = self.batch->runs; run < self.batch->runs + run_count; run++) {
        if (distance_m >= run->near_m && distance_m < run->far_m &&
            !(run->tags & draw->skip_tags)) {
            recorder->skipped += run->primitives - queue_run(&self, run);
        }
    }
    return true;
}

void hw__recorder_draw_batch(hw__recorder *recorder, const hw_draw_batch_desc *draw) {
    if (!queue_batch(recorder, draw)) {
        recorder->skipped++;
    }
}
