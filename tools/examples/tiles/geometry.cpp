#include "geometry.hpp"

#include <algorithm>

static constexpr double EQUATOR_M = 6378137, ECCENTRICITY_SQUARED = 6.69437999014e-3;

Transform Transform::from_columns(const double matrix[16]) {
    const auto column = [&](int i) {
        return Vector{matrix[4 * i], matrix[4 * i + 1], matrix[4 * i + 2]};
    };
    return {{column(0), column(1), column(2)}, column(3)};
}

double Transform::largest_scale() const {
    return std::max({length(axes[0]), length(axes[1]), length(axes[2])});
}

Transform operator*(const Transform &outer, const Transform &inner) {
    return {{outer.turn(inner.axes[0]), outer.turn(inner.axes[1]), outer.turn(inner.axes[2])},
            outer.origin + outer.turn(inner.origin)};
}

Transform frame_on_earth(double longitude_rad, double latitude_rad, double height_m) {
    const Vector east = {-std::sin(longitude_rad), std::cos(longitude_rad), 0};
    const Vector up = {std::cos(latitude_rad) * east.y, -std::cos(latitude_rad) * east.x,
                       std::sin(latitude_rad)};
    const double to_axis_m = EQUATOR_M / std::sqrt(1 - ECCENTRICITY_SQUARED * up.z * up.z);
    const Vector on_axis = {0, 0, -ECCENTRICITY_SQUARED * to_axis_m * up.z};
    return {{east, cross(up, east), up}, on_axis + (to_axis_m + height_m) * up};
}

Transform frame_on_earth(Vector direction) {
    const double across = (1 - ECCENTRICITY_SQUARED) * std::hypot(direction.x, direction.y);
    return frame_on_earth(std::atan2(direction.y, direction.x), std::atan2(direction.z, across), 0);
}

/* A box that stands upright at the region's middle, around a grid of its points, and grown by as
 * much as the Earth can bulge between them. */
Volume Volume::around_region(const double region[6]) {
    constexpr int STEPS = 6;
    const double west = region[0], south = region[1], tall = region[3] - south;
    const double wide = region[2] - west + (region[2] < west ? 2 * M_PI : 0);
    const Transform middle = frame_on_earth(west + wide / 2, south + tall / 2, 0);
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int row = 0; row <= STEPS; row++) {
        for (int column = 0; column <= STEPS; column++) {
            const Transform at =
                frame_on_earth(west + wide * column / STEPS, south + tall * row / STEPS, 0);
            for (const double height_m : {region[4], region[5]}) {
                const Vector point = at.origin + height_m * at.axes[2] - middle.origin;
                for (int axis = 0; axis < 3; axis++) {
                    low[axis] = std::min(low[axis], dot(point, middle.axes[axis]));
                    high[axis] = std::max(high[axis], dot(point, middle.axes[axis]));
                }
            }
        }
    }
    Volume volume = {.box = middle, .is_region = true};
    for (int axis = 0; axis < 3; axis++) {
        volume.box.origin = volume.box.origin + (low[axis] + high[axis]) / 2 * middle.axes[axis];
        volume.box.axes[axis] = (high[axis] - low[axis]) / 2 * middle.axes[axis];
    }
    const double half_step_rad = std::hypot(wide, tall) / STEPS / 2;
    volume.radius_m = (1.01 * EQUATOR_M + region[5]) * (1 - std::cos(half_step_rad));
    return volume;
}

Volume Volume::placed(const Transform &tile) const {
    return is_region ? *this : Volume{tile * box, radius_m * tile.largest_scale()};
}

double Volume::outer_radius_m() const {
    return std::hypot(length(box.axes[0]), length(box.axes[1]), length(box.axes[2])) + radius_m;
}

double Volume::distance_m(Vector from) const {
    Vector rest = from - box.origin;
    for (const Vector &axis : box.axes) {
        if (dot(axis, axis) > 0) {
            rest = rest - std::clamp(dot(rest, axis) / dot(axis, axis), -1.0, 1.0) * axis;
        }
    }
    return std::max(length(rest) - radius_m, 0.0);
}

bool Volume::is_seen(const hw_view &view) const {
    const double *eye = view.camera.position;
    const Vector centre = box.origin - Vector{eye[0], eye[1], eye[2]};
    for (const float *plane : view.planes) {
        const Vector inwards = {plane[0], plane[1], plane[2]};
        double reach = radius_m * length(inwards);
        for (const Vector &axis : box.axes) {
            reach += std::abs(dot(inwards, axis));
        }
        if (dot(inwards, centre) + plane[3] < -reach) {
            return false;
        }
    }
    return true;
}
