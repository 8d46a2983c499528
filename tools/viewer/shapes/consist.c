#include "tools/viewer/shapes/consist.h"

#include "sim/common/memory.h"
#include "tools/viewer/shapes/vehicle.h"

_Static_assert((int)MSTS_MAX_VEHICLES <= (int)SIM_TRAIN_MAX_CARS, "every consist fits a train");

static const double usual_kg_per_m = 2000;
static const double spare_mps2 = 0.1;     /* left over on the steepest grade */
static const double climbing_mps = 8;     /* the least that it should reach there */
static const double emergency_mps2 = 0.9; /* of braking */

struct vw_consist {
    msts_warnings *warnings; /* its own, if there is no route */
    const msts_file *root;   /* its own, if its file is not the route's */
    const msts_file *file;
    msts_consist source;
    sim_train_spec spec;
    bool modelled[SIM_TRAIN_MAX_CARS];
    const vw_library *library;
};

void consist_close(vw_consist *self) {
    if (self) {
        msts_consist_free(&self->source);
        msts_tree_close(self->root);
        msts_warnings_destroy(self->warnings);
        free(self);
    }
}

static void add_up(vw_consist *self) {
    sim_train_spec *spec = &self->spec;
    *spec = (sim_train_spec){.rolling_resistance = 0.002, .drag_n_per_mps2 = 6};
    for (size_t i = 0; i < self->source.car_count; i++) {
        const msts_vehicle *v = &self->source.vehicles[self->source.cars[i].vehicle];
        self->modelled[i] = v->has_body;
        spec->cars[spec->car_count++] =
            (sim_car){v->length_m, 0.7 * v->length_m,
                      v->mass_kg >= 1 ? v->mass_kg : usual_kg_per_m * v->length_m};
        spec->power_w += fmax(v->power_w, 0);
        spec->max_effort_n += fmax(v->max_effort_n, 0);
        spec->max_brake_n += fmax(v->max_brake_n, 0);
    }
}

/* Its vehicles lie beside its own folder, or else in the route's installation. */
static vw_consist *read_consist(vw_consist *self, const char *name, const msts_route *route) {
    const msts_file *file = self->file;
    const msts_file *trainset = file ? msts_find(file->folder, "../TRAINSET") : NULL;
    trainset = trainset || !route ? trainset : msts_find(route->root, "TRAINS/TRAINSET");
    sim_error error;
    if (!file) {
        sim_error_set(&error, "the consist \"%s\" is missing%s", name,
                      route ? " from TRAINS/CONSISTS"
                            : ": without --route, give the path of its file");
    } else if (msts_read_consist(file, trainset, &self->source, &error)) {
        if (self->source.car_count > 0) {
            add_up(self);
            return self;
        }
        sim_error_set(&error, "%s: none of its vehicles is in TRAINS/TRAINSET", file->label);
    }
    msts_warn(route ? route->root->warnings : self->warnings, MSTS_NOTICE, NULL,
              "%s; the viewer's own train runs instead", error.message);
    consist_close(self);
    return NULL;
}

vw_consist *consist_open(const char *name, const msts_route *route) {
    vw_consist *self = SIM_NEW(vw_consist, 1);
    self->warnings = route ? NULL : library_warnings();
    if (route && msts_base_name(name) == name) {
        self->file = msts_find_named(msts_find(route->root, "TRAINS/CONSISTS"), name, ".con");
    }
    if (!self->file) {
        self->file = msts_open_around(name, ".con", 2,
                                      route ? route->root->warnings : self->warnings, &self->root);
    }
    return read_consist(self, name, route);
}

vw_consist *consist_open_stem(const char *stem, const msts_route *route) {
    vw_consist *self = SIM_NEW(vw_consist, 1);
    self->file = msts_find(route->root, "TRAINS/CONSISTS/%s.con", stem);
    return read_consist(self, stem, route);
}

double consist_length_m(const vw_consist *self) {
    return self ? sim_train_length_m(&self->spec) : 0;
}

double consist_max_speed_mps(const vw_consist *self) {
    double lowest_mps = INFINITY;
    for (size_t i = 0; self && i < self->source.vehicle_count; i++) {
        const double own_mps = self->source.vehicles[i].max_speed_mps;
        lowest_mps = own_mps > 1 ? fmin(lowest_mps, own_mps) : lowest_mps;
    }
    return isfinite(lowest_mps) ? lowest_mps : 0;
}

/* Up or down, over the length of the train. */
static double steepest_grade(const sim_track *track, double train_m) {
    const double spacing_m = 25;
    double steepest = 0;
    for (size_t i = 0; (double)i * spacing_m < sim_track_length_m(track); i++) {
        const double at_m = (double)i * spacing_m;
        const double rise_m = sim_track_pose(track, at_m + train_m).position.y -
                              sim_track_pose(track, at_m).position.y;
        steepest = fmax(steepest, fabs(rise_m) / train_m);
    }
    return steepest;
}

void consist_place(vw_consist *self, vw_world *world) {
    if (!self || !world->track) {
        return;
    }
    sim_train_spec *spec = &self->spec;
    const double mass_kg = sim_train_mass_kg(spec);
    const double grade = steepest_grade(world->track, sim_train_length_m(spec));
    const double climb_n = mass_kg * SIM_GRAVITY_MPS2 * grade + sim_train_resistance_n(spec, 0);
    const double least_n = climb_n + mass_kg * spare_mps2;
    if (spec->max_effort_n == 0 || spec->power_w == 0) {
        const double ample_n = climb_n + 4 * mass_kg * spare_mps2;
        spec->max_effort_n = spec->max_effort_n > 0 ? spec->max_effort_n : ample_n;
        spec->power_w = spec->power_w > 0 ? spec->power_w : ample_n * 2 * climbing_mps;
        msts_warn(
            self->file->warnings, MSTS_NOTICE, NULL,
            "%s: its files do not give both its power and its pull, so it gets what the line needs",
            self->file->label);
    }
    if (spec->max_effort_n < climb_n * 1.1 || spec->power_w < climb_n) {
        spec->max_effort_n = fmax(spec->max_effort_n, least_n);
        spec->power_w = fmax(spec->power_w, least_n * climbing_mps);
        msts_warn(self->file->warnings, MSTS_NOTICE, NULL,
                  "%s: it would stall on this line's grade of %.1f%%, so it gets more power",
                  self->file->label, 100 * grade);
    }
    spec->max_brake_n = fmax(spec->max_brake_n, climb_n + mass_kg * emergency_mps2);
    world->train = spec;
    world->modelled_cars = self->modelled;
}

static void draw_consist(hw_frame *frame, void *user) {
    const vw_consist *self = user;
    const vw_scene *scene = self->library->scene;
    const vw_service *service = &scene->game->service;
    const double middle_m = service_distance_m(service, frame);
    const double facing = sim_train_facing(service->track, middle_m);
    const sim_leg leg = sim_track_leg_at(service->track, middle_m);
    /* A train that changes legs stays where it is, so the legs before count there and back. */
    double rolled_m = facing * (middle_m - leg.start_m);
    for (size_t i = 0; i < leg.index; i++) {
        const sim_leg earlier = sim_track_leg(service->track, i);
        rolled_m += (i % 2 ? -1 : 1) * (earlier.end_m - earlier.start_m);
    }
    double front_m = sim_train_length_m(&self->spec) / 2;
    for (uint32_t i = 0; i < self->spec.car_count; i++) {
        const msts_car car = self->source.cars[i];
        const msts_vehicle *vehicle = &self->source.vehicles[car.vehicle];
        const double way = car.flipped ? -1 : 1;
        const vw_vehicle_place place = {
            middle_m + facing * (front_m - vehicle->length_m / 2), facing * way, rolled_m * way,
            scene->current.shot.in_cab && i == service_leading_car(service)};
        vehicle_draw(self->library, frame, vehicle, place);
        front_m -= vehicle->length_m;
    }
}

bool consist_add_drawer(vw_consist *self, const vw_library *library) {
    self->library = library;
    return scene_add_drawer(library->scene, "consist", draw_consist, self);
}
