/* Queueing a batch: culling it, choosing its parts, and checking what they name. */
#include "render/record/groups.h"

#include "base/vector.h"
#include "render/resources/batch.h"

#include <math.h>

/* A batch that is being queued. Its vectors are from the camera. */
typedef struct placed_batch {
    hw__recorder *recorder;
    const hw_draw_batch_desc *draw;
    const hw__batch *batch;
    const hw_view *view;
    hw__float4 axes[3], origin;
    hw__float4 centre, reach;       /* of its bounds */
    const hw__placement *placement; /* once a call has needed it */
} placed_batch;

static hw__float4 place_point(const placed_batch *self, const float point[3]) {
    return self->axes[0] * point[0] + self->axes[1] * point[1] + self->axes[2] * point[2] +
           self->origin;
}

static hw__float4 from_camera(const placed_batch *self, const double point[3]) {
    const double *camera = self->view->camera.position;
    return (hw__float4){(float)(point[0] - camera[0]), (float)(point[1] - camera[1]),
                        (float)(point[2] - camera[2]), 0};
}

static void place(placed_batch *self) {
    const float *matrix = HW__OR(self->draw->transform, hw__identity);
    const double *own = self->batch->origin;
    const hw__box *bounds = &self->batch->bounds;
    double origin[3];
    float middle[3];
    for (size_t i = 0; i < 3; i++) {
        origin[i] = self->draw->position[i] + (self->draw->transform
                                                   ? matrix[i] * own[0] + matrix[4 + i] * own[1] +
                                                         matrix[8 + i] * own[2] + matrix[12 + i]
                                                   : own[i]);
        middle[i] = (bounds->low[i] + bounds->high[i]) / 2;
        self->axes[i] = (hw__float4)((hw__int4)hw__load4(&matrix[4 * i]) & (hw__int4){-1, -1, -1});
        self->reach += hw__abs4(self->axes[i]) * (bounds->high[i] - middle[i]);
    }
    self->origin = from_camera(self, origin);
    self->centre = place_point(self, middle);
}

static bool is_in_view(const placed_batch *self) {
    const hw__float4 centre = self->centre + (hw__float4){0, 0, 0, 1};
    for (size_t i = 0; i < HW__COUNT(self->view->planes); i++) {
        const hw__float4 plane = hw__load4(self->view->planes[i]);
        if (hw__sum4(plane * centre + hw__abs4(plane) * self->reach) < 0) {
            return self->batch->bounding == HW__BOUNDS_PARTIAL;
        }
    }
    return true;
}

/* From a point to the nearest of the bounds. */
static float distance_from(const placed_batch *self, hw__float4 point) {
    const hw__float4 gap = hw__abs4(self->centre - point) - self->reach;
    const hw__float4 outside = (gap + hw__abs4(gap)) * 0.5f;
    return sqrtf(hw__sum4(outside * outside));
}

/* Not finite unless the batch's place is. */
static float distance_of_parts(const placed_batch *self) {
    const hw_draw_batch_desc *draw = self->draw;
    return distance_from(self, draw->eye ? from_camera(self, draw->eye) : (hw__float4){0}) *
           (draw->distance_scale != 0 ? draw->distance_scale : 1);
}

/* The order whose axis is nearest to the line of sight. */
static uint32_t best_order(const placed_batch *self, hw__float4 centre) {
    const float *forward = self->view->camera.forward;
    const bool is_afar =
        self->view->projection[11] != 0 && distance_from(self, (hw__float4){0}) > 0;
    const hw__float4 sight = is_afar ? centre : (hw__float4){forward[0], forward[1], forward[2], 0};
    uint32_t best = 0;
    float most = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const hw__float4 way = self->axes[axis];
        const float along = hw__sum4(way * sight) / sqrtf(hw__sum4(way * way));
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

static bool keep_placement(placed_batch *self) {
    hw__recorder *recorder = self->recorder;
    hw__placement *placement =
        hw__arena_take(recorder->kept, recorder->resources->allocator, sizeof *placement);
    if (placement) {
        hw__store_rows(placement->rows, self->axes[0], self->axes[1], self->axes[2], self->origin);
    }
    self->placement = placement;
    return placement ||
           hw__recorder_refuse(recorder, HW_ERROR_MEMORY, "hw_draw_batch: out of memory");
}

/* Queues some of a run's calls. Returns how many primitives that makes. */
static uint32_t queue_calls(placed_batch *self, const hw__batch_run *run, hw__call *call,
                            uint32_t first, uint32_t count) {
    hw__recorder *recorder = self->recorder;
    if (count == 0 || !hw__recorder_has_room(recorder) ||
        !(self->placement || keep_placement(self))) {
        return 0;
    }
    const hw__float4 centre = place_point(self, run->centre);
    const hw__batch_call *calls = &self->batch->calls[first];
    call->batch =
        (hw__batch_calls){calls, self->placement, count, hw__id_index(self->draw->batch.id),
                          run->has_orders ? best_order(self, centre) * calls->count : 0};
    const hw_layer layer = recorder->resources->materials[call->state.material].layer;
    if (!hw__queue_call(recorder, call, hw__stage_of_layer(layer),
                        (const float[3]){centre[0], centre[1], centre[2]})) {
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
    place(&self);
    const float distance_m = distance_of_parts(&self);
    if (!isfinite(distance_m) || distance_m < 0) {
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

HW__FLATTEN void hw__recorder_draw_batch(hw__recorder *recorder, const hw_draw_batch_desc *draw) {
    if (!queue_batch(recorder, draw)) {
        recorder->skipped++;
    }
}
