/* The train: a body and two bogies for each car, and the cab from within. */
#include "tools/viewer/draw/drawers.h"

#include "tools/viewer/models/rolling_stock.h"
#include "tools/viewer/models/trackwork.h"

static bool is_ours(const vw_scene *self, uint32_t car) {
    return !self->world->train || !self->world->modelled_cars[car];
}

static vw_car_kind locomotive_for(const sim_track *track) {
    for (size_t i = 0; 100.0 * (double)i < sim_track_length_m(track); i++) {
        if (sim_track_tags(track, 100.0 * (double)i).flags & SIM_TAG_NO_WIRES) {
            return CAR_DIESEL_LOCOMOTIVE;
        }
    }
    return CAR_LOCOMOTIVE;
}

static bool create_resources(vw_scene *self) {
    const sim_train_spec *spec = &self->game->service.spec;
    for (uint32_t i = 0; i < spec->car_count; i++) {
        if (!is_ours(self, i)) {
            continue;
        }
        const vw_car_kind coach = i + 1 == spec->car_count ? CAR_DRIVING_COACH : CAR_COACH;
        self->cars[i] = rolling_stock_create_car(
            self->engine, i ? coach : locomotive_for(self->world->track), &spec->cars[i]);
        if (!self->cars[i].id) {
            return false;
        }
    }
    self->bogie = rolling_stock_create_bogie(self->engine);
    self->cab = rolling_stock_create_cab(self->engine);
    self->shade = rolling_stock_create_shade(self->engine);
    return self->bogie.id && self->shade.id && self->cab.id;
}

/* `draw` has the mesh and its lighting. */
static void place(const vw_scene *self, hw_frame *frame, vw_surface surface, hw_draw_desc draw,
                  sim_vec3 position, sim_vec3 forward, sim_vec3 scale) {
    float transform[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = (float)yaw_of(forward),
                              .pitch_rad = (float)pitch_of(forward),
                              .scale = {XYZ_FLOAT(scale)}},
                   transform);
    draw.transform = transform;
    draw.position[0] = position.x;
    draw.position[1] = position.y;
    draw.position[2] = position.z;
    scene_draw(self, frame, surface, draw, position, 15);
}

static void draw_train(hw_frame *frame, void *user) {
    const vw_scene *self = user;
    const vw_service *service = &self->game->service;
    const sim_train_spec *spec = &service->spec;
    const double middle_m = service_distance_m(service, frame);
    const uint32_t leading = service_leading_car(service);
    for (uint32_t i = 0; i < spec->car_count; i++) {
        const sim_car_pose car = sim_train_car_pose(spec, service->track, middle_m, i);
        const vw_ground ground = world_ground(self->world, frame, car.position.x, car.position.z);
        const double open = trackwork_openness(service->track, car.distance_m);
        const double sun = open * atmosphere_clears_skyline(&self->current.air, ground.daylight);

        if (self->current.shot.in_cab && i == leading) {
            const hw_draw_desc cab = {.mesh = self->cab,
                                      .params = {0.2f * (float)sun, (float)open}};
            place(self, frame, (vw_surface){.lit = self->model.lit}, cab, self->current.shot.eye,
                  sim_scale(car.forward, service_lead(service)), VEC(1, 1, 1));
            continue;
        }
        hw_draw_desc draw = {.mesh = self->cars[i], .params = {(float)sun, (float)open}};
        if (is_ours(self, i)) {
            place(self, frame, self->model, draw, car.position, car.forward, VEC(1, 1, 1));
            draw.mesh = self->bogie;
            const sim_vec3 gauge = {trackwork_gauge_scale(service->track, car.distance_m), 1, 1};
            place(self, frame, self->model, draw, car.front_bogie.position, car.front_bogie.tangent,
                  gauge);
            place(self, frame, self->model, draw, car.rear_bogie.position, car.rear_bogie.tangent,
                  gauge);
        }
        draw.mesh = self->shade;
        draw.color = HW_RGBA(1, 1, 1, 0.55f);
        place(self, frame, (vw_surface){.lit = self->translucent}, draw, car.position, car.forward,
              VEC(1, 1, spec->cars[i].length_m));
    }
}

bool train_add_drawer(vw_scene *scene) {
    return create_resources(scene) && scene_add_drawer(scene, "train", draw_train, scene);
}
