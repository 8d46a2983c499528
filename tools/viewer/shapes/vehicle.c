#include "tools/viewer/shapes/vehicle.h"

#include "tools/viewer/models/trackwork.h"
#include "tools/viewer/shapes/shape.h"

static const float priority = 100; /* before any scenery */

typedef struct drawing {
    const vw_library *library;
    const sim_track *track;
    const msts_vehicle *vehicle;
    vw_vehicle_place place;
    msts_transform body;
    float brightness;
} drawing;

static const vw_shape *want_shape(const drawing *self, hw_frame *frame, const msts_file *file) {
    const vw_shape_request request = {file, self->vehicle->folder, library_look(self->library)};
    hw_key key = hw_key_from_text(file->label);
    key.w = hw_key_from_text(request.vehicle_folder->label).x;
    const hw_content content =
        hw_want_with(frame, self->library->shapes,
                     &(hw_want_desc){key, priority, look_number(request.look), HW_BYTES(request),
                                     .label = file->label});
    return content.state == HW_CONTENT_READY ? content.data : NULL;
}

/* Where the track is under a point of the vehicle, whose front is its -z. */
static sim_pose track_under(const drawing *self, double z) {
    return sim_track_pose(self->track, self->place.distance_m - self->place.facing * z);
}

static msts_transform facing_along(sim_vec3 origin, sim_vec3 forward) {
    const vw_basis axes = basis_facing(origin, sim_normalize(forward));
    return (msts_transform){axes.right, axes.up, axes.back, origin};
}

/* On the chord between its outer bogies. */
static msts_transform place_body(const drawing *self, const vw_shape *shape) {
    double front = 0, rear = 0;
    for (size_t i = 0; shape && i < shape->outline.node_count; i++) {
        if (shape_node_role(&shape->outline.nodes[i]) == NODE_BOGIE) {
            front = fmin(front, shape->outline.nodes[i].rest.origin.z);
            rear = fmax(rear, shape->outline.nodes[i].rest.origin.z);
        }
    }
    front = front < -0.5 ? front : -0.35 * self->vehicle->length_m;
    rear = rear > 0.5 ? rear : 0.35 * self->vehicle->length_m;
    const sim_vec3 ahead = track_under(self, front).position,
                   behind = track_under(self, rear).position;
    return facing_along(sim_mix(behind, ahead, rear / (rear - front)), sim_sub(ahead, behind));
}

/* Takes the shape at rest to where a node, and those above it, have moved it. */
static msts_transform motion_of(const drawing *self, const msts_shape *outline, uint32_t index,
                                double way) {
    if (index == MSTS_NONE) {
        return MSTS_IDENTITY;
    }
    const msts_node *node = &outline->nodes[index];
    const sim_vec3 pivot = node->rest.origin;
    msts_transform turn;
    if (shape_node_role(node) == NODE_BOGIE) {
        const sim_vec3 along =
            sim_scale(track_under(self, way * pivot.z).tangent, self->place.facing);
        turn = msts_from_angles(
            0, atan2(sim_dot(along, self->body.x), -sim_dot(along, self->body.z)), 0);
    } else {
        const double radius_m = pivot.y > 0.1 ? pivot.y : fmax(self->vehicle->wheel_radius_m, 0.1);
        turn = msts_from_angles(way * self->place.rolled_m / radius_m, 0, 0);
    }
    turn.origin = sim_sub(pivot, msts_turn(&turn, pivot));
    const msts_transform above =
        motion_of(self, outline, shape_moving_node(outline, node->parent), way);
    return msts_compose(&above, &turn);
}

static void draw_shape(const drawing *self, hw_frame *frame, const vw_shape *shape,
                       const msts_vehicle_shape *load) {
    const vw_scene *scene = self->library->scene;
    const msts_shape *outline = &shape->outline;
    msts_transform local = msts_from_angles(0, load->flipped ? SIM_PI : 0, 0);
    local.origin = load->offset;
    const msts_transform base = msts_compose(&self->body, &local);
    const sim_vec3 centre = msts_place(&base, sim_mix(outline->low, outline->high, 0.5));
    const double radius_m = sim_distance(outline->low, outline->high) / 2;
    const double away_m =
        sim_distance(centre, scene->current.shot.eye) * (self->library->rich ? 1 : 2);
    uint32_t level = 0, node = MSTS_NONE;
    while (level + 1 < outline->level_count &&
           outline->level_distances_m[level] < away_m - radius_m) {
        level++;
    }
    msts_transform place = base;
    for (size_t i = 0; i < shape->part_count; i++) {
        const vw_shape_part *part = &shape->parts[i];
        if (part->level != level) {
            continue;
        }
        if (part->node != node) {
            const msts_transform motion =
                motion_of(self, outline, node = part->node, load->flipped ? -1 : 1);
            place = msts_compose(&base, &motion);
        }
        vw_coat coat = part->coat;
        for (int c = 0; c < 3 && coat.params[1] == 0; c++) {
            coat.color[c] *= self->brightness;
        }
        float matrix[16];
        shape_matrix(&place, matrix);
        hw_draw_desc draw = coat_draw(&coat);
        draw.mesh = shape->mesh;
        draw.first_index = part->first_index;
        draw.index_count = part->index_count;
        draw.transform = matrix;
        draw.position[0] = place.origin.x;
        draw.position[1] = place.origin.y;
        draw.position[2] = place.origin.z;
        const vw_surface surface = {coat.material,
                                    coat.casts_shadow ? self->library->caster : (hw_material){0}};
        scene_draw(scene, frame, surface, draw, centre, radius_m);
    }
}

void vehicle_draw(const vw_library *library, hw_frame *frame, const msts_vehicle *vehicle,
                  vw_vehicle_place place) {
    const sim_track *track = library->scene->world->track;
    drawing self = {library, track, vehicle, place,
                    .brightness =
                        (float)sim_lerp(0.2, 1, trackwork_openness(track, place.distance_m))};
    for (size_t i = 0; i < vehicle->shape_count; i++) {
        const vw_shape *shape = want_shape(&self, frame, vehicle->shapes[i].file);
        if (i == 0) {
            self.body = place_body(&self, shape);
        }
        if (shape && !place.hidden) {
            draw_shape(&self, frame, shape, &vehicle->shapes[i]);
        }
    }
}
