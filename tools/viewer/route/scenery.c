#include "tools/viewer/route/scenery.h"

#include "sim/common/memory.h"
#include "tools/viewer/route/generated.h"
#include "tools/viewer/route/heights.h"
#include "tools/viewer/route/sweep.h"

enum { MAX_PRIMITIVES = 1000000 };

typedef struct scenery {
    vw_cells cells;

    /* Between the two stages. */
    const msts_file *file;
    msts_objects objects;
    uint32_t *needs; /* for each object: its shape or its image */
    uint32_t grounds[9], strips[MSTS_PROFILE_STRIPS];
} scenery;

static uint32_t need_for(const vw_stream *stream, hw_load *load, const msts_file *world_file,
                         const msts_object *object, vw_look look) {
    if (msts_has_shape(object)) {
        const vw_shape_request shape = {msts_find_shape(stream->route, world_file, object), NULL,
                                        look};
        if (!shape.file) {
            return NO_NEED;
        }
        hw_key key = hw_key_from_text(shape.file->label);
        key.z = look_number(look);
        return hw_load_need(load, &(hw_need_desc){.type = stream->library.shapes,
                                                  .key = key,
                                                  .params = HW_BYTES(shape),
                                                  .label = shape.file->label,
                                                  .optional = true});
    }
    msts_texture_search search = msts_scenery_search(stream->route, world_file, look.climate);
    search.variants = object->kind == MSTS_FOREST ? MSTS_VARIANT_SEASONS : MSTS_VARIANT_SNOW;
    return object->kind == MSTS_DYNAMIC_TRACK
               ? NO_NEED
               : image_need(&stream->library, load, msts_find_texture(&search, object->file),
                            object->kind == MSTS_FOREST ? MSTS_REPEAT : MSTS_CLAMP);
}

static hw_result load_scenery(hw_load *load, const hw_load_request *request, void *user) {
    const vw_stream *stream = user;
    const vw_look look = *(const vw_look *)request->params.data;
    const msts_tile tile = tile_of_key(request->key);
    const msts_tile_file *found = msts_file_over(&stream->route->world_files, tile);
    scenery *self = request->data;
    self->file = found ? found->file : NULL;
    sim_error error;
    if (found && !msts_read_objects(self->file, tile, &self->objects, &error)) {
        msts_warn_damaged(self->file, &error);
    }
    self->needs = SIM_NEW(uint32_t, self->objects.count);
    uint32_t reach = 0;
    for (size_t i = 0; i < self->objects.count; i++) {
        const msts_object *object = &self->objects.items[i];
        self->needs[i] = need_for(stream, load, self->file, object, look);
        reach |= object->kind >= MSTS_FOREST ? generated_reach(tile, object) : 0;
    }
    for (int i = 0; i < 9; i++) {
        self->grounds[i] =
            reach >> i & 1 ? heights_need(stream, load, msts_tile_beside(tile, i / 3, i % 3), false)
                           : NO_NEED;
    }
    const msts_profile *profile = sweep_profile(stream->route);
    msts_texture_search search =
        msts_scenery_search(stream->route, stream->route->header, look.climate);
    search.variants = MSTS_VARIANT_SNOW;
    for (size_t i = 0; i < profile->strip_count; i++) {
        self->strips[i] =
            image_need(&stream->library, load,
                       msts_find_texture(&search, profile->strips[i].texture), MSTS_REPEAT);
    }
    return HW_OK;
}

/* Returns which of a shape's nodes the signal leaves out, and lights the lamps of the others. */
static bool *fit_signal(vw_site_builder *site, const msts_object *signal,
                        const msts_shape *outline) {
    const msts_signal_shape *kind =
        msts_signal_shape_of(&site->stream->route->signals, msts_base_name(signal->file));
    bool *hidden = SIM_NEW(bool, outline->node_count), *fitted = SIM_NEW(bool, outline->node_count);
    for (uint32_t node = 0; kind && node < outline->node_count; node++) {
        for (int k = 0; k < MSTS_SIGNAL_PARTS; k++) {
            if (!kind->parts[k].node ||
                !msts_same_name(kind->parts[k].node, outline->nodes[node].name)) {
                continue;
            }
            const bool on = signal->signal_parts >> k & 1;
            fitted[node] |= on;
            hidden[node] = !fitted[node] && outline->nodes[node].parent != MSTS_NONE;
            if (on && kind->parts[k].head) {
                const msts_transform head =
                    msts_compose(&signal->place, &outline->nodes[node].rest);
                generate_lamps(site, &head, kind->parts[k].head);
            }
        }
    }
    for (uint32_t node = 0; node < outline->node_count; node++) {
        for (uint32_t up = node; up != MSTS_NONE && !fitted[up] && !hidden[node];
             up = outline->nodes[up].parent) {
            hidden[node] = hidden[up];
        }
    }
    free(fitted);
    return hidden;
}

static void place_shape(vw_site_builder *site, const msts_object *object, const vw_shape *shape) {
    const msts_shape *outline = &shape->outline;
    bool *hidden = object->kind == MSTS_SIGNAL ? fit_signal(site, object, outline) : NULL;
    vw_cell_builder *cell =
        site_cell_at(site, msts_place(&object->place, sim_mix(outline->low, outline->high, 0.5)));
    const float limit_m = site_range_m(site, sim_distance(outline->low, outline->high) / 2);
    for (const vw_shape_part *part = shape->parts; part != SIM_END(shape->parts, shape->part_count);
         part++) {
        const float *ranges_m = &outline->level_distances_m[part->level];
        const vw_range range = {part->level > 0 ? fmaxf(ranges_m[-1], 0) : 0,
                                fminf(*ranges_m, limit_m)};
        if (range.near_m < range.far_m &&
            !(hidden && part->node != MSTS_NONE && hidden[part->node])) {
            cell_add_part(cell, shape->mesh, part, range, &object->place, outline->low,
                          outline->high);
        }
    }
    free(hidden);
}

/* The track that is to be generated, and the objects that show some already. */
typedef struct track_plan {
    vw_sweep *sweeps;
    uint32_t *shown_uids;
    size_t sweep_count, shown_count;
} track_plan;

static void plan_dynamic_track(track_plan *plan, const msts_object *object) {
    msts_transform start = object->place;
    for (const msts_arc *arc = object->arcs; arc < object->arcs + MSTS_DYNAMIC_ARCS; arc++) {
        if (arc->length_m > 0) {
            SIM_APPEND(plan->sweeps, plan->sweep_count,
                       (vw_sweep){start, *arc, 0, arc->length_m, 0, object->uid});
            const msts_transform end = msts_arc_frame(*arc, arc->length_m);
            start = msts_compose(&start, &end);
        }
    }
}

static int by_uid(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void plan_unshown_track(track_plan *plan, const vw_site_builder *site) {
    if (plan->shown_count > 0) {
        qsort(plan->shown_uids, plan->shown_count, sizeof(uint32_t), by_uid);
    }
    const msts_pieces pieces = msts_pieces_of(site->stream->track, site->tile);
    for (size_t i = 0; i < pieces.count; i++) {
        const msts_piece *piece = &pieces.items[i];
        const msts_section *s = piece->section;
        if (plan->shown_count == 0 || msts_compare_tiles(s->tile, site->tile) != 0 ||
            !bsearch(&s->uid, plan->shown_uids, plan->shown_count, sizeof(uint32_t), by_uid)) {
            SIM_APPEND(
                plan->sweeps, plan->sweep_count,
                (vw_sweep){s->start, s->arc, piece->from_m, piece->to_m, s->gauge_m, piece->run});
        }
    }
}

static void place_objects(vw_site_builder *site, const scenery *self,
                          const hw_load_request *request, track_plan *plan) {
    size_t primitives = 0;
    for (size_t i = 0; i < self->objects.count; i++) {
        const msts_object *object = &self->objects.items[i];
        const void *needed = need_data(request, self->needs[i]);
        const vw_shape *shape = msts_has_shape(object) ? needed : NULL;
        const bool has_shape = shape && shape->outline.level_count > 0;
        primitives += has_shape ? shape->part_count : 0;
        if (primitives > MAX_PRIMITIVES) {
            msts_warn(self->file->warnings, MSTS_BAD_OBJECT, self->file->label,
                      "%s: from UiD %u on, it is past the limit of %d parts of shapes on a tile",
                      self->file->label, object->uid, MAX_PRIMITIVES);
            return;
        }
        if (has_shape) {
            place_shape(site, object, shape);
        } else if (object->kind == MSTS_DYNAMIC_TRACK) {
            plan_dynamic_track(plan, object);
        } else if (object->kind >= MSTS_FOREST && needed) {
            (object->kind == MSTS_FOREST ? generate_forest : generate_transfer)(site, object,
                                                                                needed);
        }
        if (has_shape || object->kind == MSTS_DYNAMIC_TRACK) {
            SIM_APPEND(plan->shown_uids, plan->shown_count, object->uid);
        }
    }
}

static void drop_objects(scenery *self) {
    msts_objects_free(&self->objects);
    free(self->needs);
    self->needs = NULL;
}

static hw_result finish_scenery(hw_load *load, const hw_load_request *request, void *user) {
    scenery *self = request->data;
    vw_site_builder site = {.stream = user, .tile = tile_of_key(request->key)};
    for (int i = 0; i < 9; i++) {
        site.grounds[i / 3][i % 3] = need_data(request, self->grounds[i]);
    }
    for (size_t i = 0; i < LENGTH_OF(site.cells); i++) {
        site.cells[i].origin = msts_tile_centre(site.tile);
    }
    track_plan plan = {0};
    place_objects(&site, self, request, &plan);
    plan_unshown_track(&plan, &site);
    const vw_image *images[MSTS_PROFILE_STRIPS];
    for (size_t i = 0; i < sweep_profile(site.stream->route)->strip_count; i++) {
        images[i] = need_data(request, self->strips[i]);
    }
    sweep_track(&site, plan.sweeps, plan.sweep_count, images);
    sweep_wire(&site);
    for (size_t i = 0; i < LENGTH_OF(site.cells); i++) {
        cell_finish(&site.cells[i], load, &self->cells);
    }
    free(plan.sweeps);
    free(plan.shown_uids);
    free(site.track_heights_m);
    drop_objects(self);
    return HW_OK;
}

static void unload_scenery(void *data, void *user) {
    (void)user;
    scenery *self = data;
    drop_objects(self);
    free(self->cells.items);
}

hw_content_type scenery_add_type(vw_stream *stream) {
    return hw_content_type_add(stream->library.scene->engine,
                               &(hw_content_type_desc){"scenery", sizeof(scenery),
                                                       .load = load_scenery,
                                                       .finish = finish_scenery,
                                                       .unload = unload_scenery, .user = stream});
}
