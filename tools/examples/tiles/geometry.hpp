/* Vectors, transforms and bounding volumes, in doubles: a float at the Earth's radius is only good
 * to half a metre. */
#pragma once

#include <headway/camera.h>

#include <cmath>

struct Vector {
    double x = 0, y = 0, z = 0;
};

inline Vector operator+(Vector a, Vector b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}
inline Vector operator-(Vector a, Vector b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
}
inline Vector operator*(double scale, Vector a) {
    return {scale * a.x, scale * a.y, scale * a.z};
}
inline double dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline double length(Vector a) {
    return std::sqrt(dot(a, a));
}
inline Vector cross(Vector a, Vector b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/** An affine transform: where it takes each axis, and the origin. */
struct Transform {
    Vector axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vector origin;

    static Transform from_columns(const double matrix[16]);
    Vector turn(Vector v) const {
        return v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
    }
    double largest_scale() const;
    bool mirrors() const {
        return dot(cross(axes[0], axes[1]), axes[2]) < 0;
    }
};

Transform operator*(const Transform &outer, const Transform &inner);

/** East, north and up at a place, over the WGS 84 ellipsoid. */
Transform frame_on_earth(double longitude_rad, double latitude_rad, double height_m);

/** Those at the point of the ellipsoid that lies in this direction from its centre. */
Transform frame_on_earth(Vector direction);

/** A box, grown by a radius. A sphere is one whose box has no size. */
struct Volume {
    Transform box; /* from the cube of -1 to 1 */
    double radius_m = 0;
    bool is_region = false; /* and so is in the Earth's coordinates, not its tile's */

    /** West, south, east and north in radians; the least and the greatest height. */
    static Volume around_region(const double region[6]);
    Volume placed(const Transform &tile) const;
    double outer_radius_m() const;
    double distance_m(Vector from) const; /* zero inside */
    bool is_seen(const hw_view &view) const;
};
