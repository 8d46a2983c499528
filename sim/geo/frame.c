#include "sim/geo/frame.h"

#define MEAN_RADIUS_M 6371000.0
#define EQUATORIAL_RADIUS_M 6378137.0
#define ECCENTRICITY_2 0.00669437999014

/* The globe's latitudes are conformal ones, so that the ellipsoid's shapes keep their angles on it.
 * Both series stop where the next term is worth a centimetre or two. */
static const double TO_CONFORMAL[3] = {-3.356554619e-3, 4.694573e-6, -8.194e-9};
static const double FROM_CONFORMAL[3] = {3.356551469e-3, 6.571873e-6, 1.7646e-8};

static double shift_latitude(double sine, double cosine, const double series[3]) {
    const double sine_2 = 2 * sine * cosine;
    const double cosine_2 = 1 - 2 * sine * sine;
    return sine_2 *
           (series[0] + 2 * cosine_2 * series[1] + (4 * cosine_2 * cosine_2 - 1) * series[2]);
}

sim_vec3 geo_globe_point(sim_lon_lat position) {
    const double longitude = position.longitude * SIM_RADIANS_PER_DEGREE;
    double latitude = position.latitude * SIM_RADIANS_PER_DEGREE;
    latitude += shift_latitude(sin(latitude), cos(latitude), TO_CONFORMAL);
    const sim_vec3 unit = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                           sin(latitude)};
    return sim_scale(unit, MEAN_RADIUS_M);
}

sim_lon_lat geo_globe_position(sim_vec3 point) {
    const sim_vec3 unit = sim_normalize(point);
    const double cosine = sqrt(unit.x * unit.x + unit.y * unit.y);
    const double latitude = atan2(unit.z, cosine) + shift_latitude(unit.z, cosine, FROM_CONFORMAL);
    return (sim_lon_lat){atan2(unit.y, unit.x) / SIM_RADIANS_PER_DEGREE,
                         latitude / SIM_RADIANS_PER_DEGREE};
}

static sim_lon_lat locate_on_globe(const void *unused, sim_vec3 point) {
    (void)unused;
    return geo_globe_position(point);
}

sim_locator geo_globe_locator(void) {
    return (sim_locator){locate_on_globe, NULL};
}

double geo_globe_arc_m(sim_vec3 a, sim_vec3 b) {
    return MEAN_RADIUS_M * atan2(sim_length(sim_cross(a, b)), sim_dot(a, b));
}

static sim_vec3 farthest_from(sim_vec3 from, const sim_vec3 *points, size_t count) {
    sim_vec3 farthest = points[0];
    for (size_t i = 1; i < count; i++) {
        if (sim_distance(from, points[i]) > sim_distance(from, farthest)) {
            farthest = points[i];
        }
    }
    return farthest;
}

geo_frame geo_frame_around(const sim_vec3 *points, size_t count) {
    /* The two extremes, unlike a mean, do not depend on how densely the line was drawn. */
    const sim_vec3 one_end = farthest_from(points[0], points, count);
    const sim_vec3 other_end = farthest_from(one_end, points, count);
    const sim_lon_lat middle = geo_globe_position(sim_add(one_end, other_end));
    const sim_vec3 centre = sim_normalize(geo_globe_point(middle));

    const double longitude = middle.longitude * SIM_RADIANS_PER_DEGREE;
    const sim_vec3 east = {-sin(longitude), cos(longitude), 0};
    const sim_vec3 north = sim_cross(centre, east);
    const sim_vec3 chord = sim_sub(one_end, other_end);
    const double bearing = atan2(sim_dot(chord, north), sim_dot(chord, east));
    const sim_vec3 along = sim_add(sim_scale(east, cos(bearing)), sim_scale(north, sin(bearing)));

    /* The radius that gives the centre's parallel its true length. */
    const double latitude = middle.latitude * SIM_RADIANS_PER_DEGREE;
    const double parallel_m =
        EQUATORIAL_RADIUS_M * cos(latitude) / sqrt(1 - ECCENTRICITY_2 * pow(sin(latitude), 2));
    return (geo_frame){
        .centre = centre,
        .along = along,
        .across = sim_cross(centre, along),
        .radius_m = parallel_m / hypot(centre.x, centre.y),
        .along_east = cos(bearing),
        .along_north = sin(bearing),
    };
}

sim_vec3 geo_frame_project(const geo_frame *frame, sim_vec3 globe_point) {
    const sim_vec3 unit = sim_normalize(globe_point);
    const double along = atan2(sim_dot(unit, frame->along), sim_dot(unit, frame->centre));
    const double across = atanh(sim_clamp(sim_dot(unit, frame->across), -0.999, 0.999));
    return (sim_vec3){
        .x = frame->radius_m * (along * frame->along_east - across * frame->along_north),
        .z = -frame->radius_m * (along * frame->along_north + across * frame->along_east),
    };
}

sim_lon_lat geo_frame_position(const geo_frame *frame, double x, double z) {
    const double along = (x * frame->along_east - z * frame->along_north) / frame->radius_m;
    const double across = (-x * frame->along_north - z * frame->along_east) / frame->radius_m;
    const sim_vec3 on_axis =
        sim_add(sim_scale(frame->centre, cos(along)), sim_scale(frame->along, sin(along)));
    return geo_globe_position(sim_add(on_axis, sim_scale(frame->across, sinh(across))));
}
