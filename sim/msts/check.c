#include "sim/msts/check.h"

#include "sim/common/memory.h"
#include "sim/msts/assets.h"
#include "sim/msts/formats/consist.h"
#include "sim/msts/formats/terrain.h"
#include "sim/msts/formats/texture.h"
#include "sim/msts/formats/way.h"

typedef struct checker checker;
typedef struct job job;
typedef bool check_fn(checker *self, const job *work, sim_error *error);

struct job {
    check_fn *check;
    const msts_file *file;
    const msts_file *user;   /* the first file to name it, or NULL */
    const msts_file *folder; /* a vehicle's, for its shapes */
};

struct checker {
    const msts_route *route;
    job *jobs; /* each file once, in the order in which they are met */
    size_t job_count;
    const msts_file **seen; /* an open hash set, at most half full */
    size_t capacity;
};

static const msts_climate SUMMER = {MSTS_SUMMER, false};

static bool insert(checker *self, const msts_file *file) {
    size_t slot = (size_t)(msts_hash_name(file->label) >> 24) % self->capacity;
    while (self->seen[slot] != NULL && self->seen[slot] != file) {
        slot = (slot + 1) % self->capacity;
    }
    const bool added = self->seen[slot] == NULL;
    self->seen[slot] = file;
    return added;
}

static void queue(checker *self, job work) {
    if (2 * self->job_count >= self->capacity) {
        free(self->seen);
        self->capacity = 4 * self->job_count + 64;
        self->seen = SIM_NEW(const msts_file *, self->capacity);
        for (size_t i = 0; i < self->job_count; i++) {
            insert(self, self->jobs[i].file);
        }
    }
    if (work.file != NULL && insert(self, work.file)) {
        SIM_APPEND(self->jobs, self->job_count, work);
    }
}

static bool check_texture(checker *self, const job *work, sim_error *error) {
    (void)self;
    msts_texture texture;
    const bool ok = msts_read_texture(work->file, &texture, error);
    free(texture.data);
    return ok;
}

static void queue_texture(checker *self, msts_texture_search search, const char *name) {
    for (int i = 0; i < (search.variants != 0 ? 8 : 1); i++) {
        search.climate = (msts_climate){(msts_season)(i / 2), i % 2};
        queue(self, (job){check_texture, msts_find_texture(&search, name), search.user, NULL});
    }
    queue(self, (job){check_texture, msts_find_night_texture(&search, name), search.user, NULL});
}

static bool check_shape(checker *self, const job *work, sim_error *error) {
    msts_shape shape;
    const bool ok = msts_read_shape(work->file, &shape, error);
    const msts_shape_notes notes = msts_read_shape_notes(work->file);
    const msts_texture_search search =
        work->folder != NULL ? msts_vehicle_search(work->folder, work->file, notes, SUMMER)
                             : msts_shape_search(self->route, work->file, notes, SUMMER);
    for (size_t i = 0; ok && work->user != NULL && i < shape.part_count; i++) {
        if (shape.parts[i].surface.image != MSTS_NONE) {
            queue_texture(self, search, shape.images[shape.parts[i].surface.image]);
        }
    }
    msts_shape_free(&shape);
    return ok;
}

static bool check_objects(checker *self, const job *work, sim_error *error) {
    msts_objects objects;
    const bool ok = msts_read_objects(work->file, (msts_tile){0}, &objects, error);
    msts_texture_search search = msts_scenery_search(self->route, work->file, SUMMER);
    for (size_t i = 0; i < objects.count; i++) {
        const msts_object *object = &objects.items[i];
        if (msts_has_shape(object)) {
            queue(self, (job){check_shape, msts_find_shape(self->route, work->file, object),
                              work->file, NULL});
        } else if (object->kind != MSTS_DYNAMIC_TRACK) {
            search.variants =
                object->kind == MSTS_FOREST ? MSTS_VARIANT_SEASONS : MSTS_VARIANT_SNOW;
            queue_texture(self, search, object->file);
        }
    }
    msts_objects_free(&objects);
    return ok;
}

static bool check_terrain(checker *self, const job *work, sim_error *error) {
    msts_terrain terrain;
    const bool ok = msts_read_terrain(work->file, &terrain, error);
    const msts_texture_search search = msts_terrain_search(self->route, work->file, SUMMER);
    bool *used = SIM_NEW(bool, terrain.cover_count);
    for (size_t i = 0; ok && i < (size_t)terrain.patch_side * terrain.patch_side; i++) {
        const uint32_t cover = terrain.patches[i].cover;
        if (!used[cover]) {
            used[cover] = true;
            queue_texture(self, search, terrain.covers[cover].texture);
            queue_texture(self, search, terrain.covers[cover].detail);
        }
    }
    free(used);
    msts_terrain_free(&terrain);
    return ok;
}

static bool check_path(checker *self, const job *work, sim_error *error) {
    msts_path path;
    msts_way way = {0};
    const bool ok = msts_read_path(work->file, &path, error) &&
                    msts_follow_path(&self->route->database, &path, &way, error);
    free(way.steps);
    msts_path_free(&path);
    return ok;
}

static bool check_consist(checker *self, const job *work, sim_error *error) {
    msts_consist consist;
    const msts_file *trainset = msts_find(self->route->root, "TRAINS/TRAINSET");
    const bool ok = msts_read_consist(work->file, trainset, &consist, error);
    for (size_t i = 0; i < consist.vehicle_count; i++) {
        const msts_vehicle *v = &consist.vehicles[i];
        for (size_t k = 0; k < v->shape_count; k++) {
            queue(self, (job){check_shape, v->shapes[k].file, v->file, v->folder});
        }
    }
    msts_consist_free(&consist);
    return ok;
}

static void queue_named(checker *self, check_fn *check, const msts_file *user,
                        const msts_file *base, const char *folder, const char *stem,
                        const char *extension) {
    const msts_file *file = msts_find(base, "%s/%s%s", folder, stem, extension);
    if (file == NULL && stem[0] != '\0') {
        msts_warn(user->warnings, MSTS_MISSING_FILE, NULL, "%s: %s/%s%s is missing", user->label,
                  folder, stem, extension);
    }
    queue(self, (job){check, file, user, NULL});
}

static bool check_service(checker *self, const job *work, sim_error *error) {
    msts_activity service = {.path = "", .consist = ""};
    const bool ok = msts_read_service(work->file, &service, error);
    const msts_route *route = self->route;
    queue_named(self, check_path, work->file, route->folder, "PATHS", service.path, ".pat");
    queue_named(self, check_consist, work->file, route->root, "TRAINS/CONSISTS", service.consist,
                ".con");
    msts_activity_free(&service);
    return ok;
}

static bool check_activity(checker *self, const job *work, sim_error *error) {
    msts_activity activity;
    const bool ok = msts_read_activity(work->file, &activity, error);
    queue_named(self, check_service, work->file, self->route->folder, "SERVICES", activity.service,
                ".srv");
    msts_activity_free(&activity);
    return ok;
}

static void queue_tiles(checker *self, check_fn *check, const msts_tile_files *files) {
    for (size_t i = 0; i < files->count; i++) {
        queue(self, (job){.check = check, .file = files->items[i].file});
    }
}

static void queue_folder(checker *self, check_fn *check, const char *name, const char *extension) {
    const msts_file *folder = msts_find(self->route->folder, "%s", name), *file = NULL;
    for (size_t i = 0; (file = msts_next_file(folder, extension, &i)) != NULL;) {
        queue(self, (job){.check = check, .file = file});
    }
}

static void work_from(checker *self, size_t first, msts_progress_fn *progress, void *user) {
    for (size_t i = first; i < self->job_count; i++) {
        const job work = self->jobs[i];
        sim_error error;
        if (!work.check(self, &work, &error)) {
            msts_warn(work.file->warnings, MSTS_DAMAGED_FILE, work.file->label, "%s%s%s",
                      error.message, work.user != NULL ? "; it is used by " : "",
                      work.user != NULL ? work.user->label : "");
        }
        progress(user, i + 1, self->job_count);
    }
}

size_t msts_check_route(const msts_route *route, msts_progress_fn *progress, void *user) {
    checker self = {.route = route};
    queue_tiles(&self, check_objects, &route->world_files);
    queue_tiles(&self, check_terrain, &route->terrain_files);
    queue_tiles(&self, check_terrain, &route->distant_files);
    queue_folder(&self, check_activity, "ACTIVITIES", ".act");
    queue_folder(&self, check_service, "SERVICES", ".srv");
    queue_folder(&self, check_path, "PATHS", ".pat");
    for (size_t i = 0; i < MSTS_WATER_LAYERS; i++) {
        queue(&self, (job){.check = check_texture, .file = route->water_textures[i]});
    }
    const msts_texture_search search = msts_scenery_search(route, route->header, SUMMER);
    for (size_t i = 0; i < route->profile.strip_count; i++) {
        queue_texture(&self, search, route->profile.strips[i].texture);
    }
    work_from(&self, 0, progress, user);

    const size_t named = self.job_count;
    queue_folder(&self, check_shape, "SHAPES", ".s");
    for (int i = 0; i < 4; i++) {
        queue_folder(&self, check_texture, i < 2 ? "TEXTURES" : "TERRTEX", i % 2 ? ".dds" : ".ace");
    }
    work_from(&self, named, progress, user);
    free(self.jobs);
    free(self.seen);
    return self.job_count;
}
