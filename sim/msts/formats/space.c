#include "sim/msts/formats/space.h"

#include <stdlib.h>
#include <string.h>

enum { TILE_BITS = 15, TILE_LIMIT = 1 << (TILE_BITS - 1) };

msts_transform msts_compose(const msts_transform *outer, const msts_transform *inner) {
    return (msts_transform){msts_turn(outer, inner->x), msts_turn(outer, inner->y),
                            msts_turn(outer, inner->z), msts_place(outer, inner->origin)};
}

msts_transform msts_from_angles(double pitch_rad, double heading_rad, double roll_rad) {
    const double cp = cos(pitch_rad), sp = sin(pitch_rad), ch = cos(heading_rad),
                 sh = sin(heading_rad), cr = cos(roll_rad), sr = sin(roll_rad);
    const msts_transform heading = {{ch, 0, sh}, {0, 1, 0}, {-sh, 0, ch}, {0, 0, 0}};
    const msts_transform pitch = {{1, 0, 0}, {0, cp, -sp}, {0, sp, cp}, {0, 0, 0}};
    const msts_transform roll = {{cr, sr, 0}, {-sr, cr, 0}, {0, 0, 1}, {0, 0, 0}};
    const msts_transform tilt = msts_compose(&pitch, &roll);
    return msts_compose(&heading, &tilt);
}

msts_tile msts_tile_at(sim_vec3 point) {
    return (msts_tile){(int32_t)sim_clamp(floor(point.x / MSTS_TILE_M + 0.5), -1e9, 1e9),
                       (int32_t)sim_clamp(ceil(-point.z / MSTS_TILE_M - 0.5), -1e9, 1e9)};
}

int msts_compare_tiles(msts_tile a, msts_tile b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.z > b.z) - (a.z < b.z);
}

static bool is_tile_number(const char *text) {
    return (text[0] == '+' || text[0] == '-') && strspn(text + 1, "0123456789") == 6;
}

bool msts_parse_world_name(const char *name, msts_tile *tile) {
    if (strlen(name) != 17 || (name[0] | 0x20) != 'w' || !is_tile_number(name + 1) ||
        !is_tile_number(name + 8) || !msts_has_extension(name, ".w")) {
        return false;
    }
    *tile = (msts_tile){(int32_t)strtol(name + 1, NULL, 10), (int32_t)strtol(name + 8, NULL, 10)};
    return true;
}

/* The name is a way down a quadtree, two bits a level. After '-', the last two bits are padding. */
bool msts_parse_terrain_name(const char *name, msts_tile *tile, int32_t *span) {
    if (name[0] != '-' && name[0] != '_') {
        return false;
    }
    const int digits = (int)strspn(name + 1, "0123456789abcdefABCDEF");
    const int levels = 2 * digits - (name[0] == '-');
    if (levels < 8 || levels > TILE_BITS || !msts_same_name(name + 1 + digits, ".t")) {
        return false;
    }
    const uint32_t way = (uint32_t)strtoul(name + 1, NULL, 16);
    *tile = (msts_tile){-TILE_LIMIT, -TILE_LIMIT};
    for (int level = 0; level < levels; level++) {
        const uint32_t quadrant = way >> (4 * digits - 2 * level - 2) & 3;
        *span = TILE_LIMIT >> level;
        tile->x += quadrant == 1 || quadrant == 2 ? *span : 0;
        tile->z += quadrant <= 1 ? *span : 0;
    }
    return true;
}

/* The interrupted Goode homolosine projection: sinusoidal near the equator, and Mollweide beyond.
 */
void msts_locate(sim_vec3 point, double *longitude_deg, double *latitude_deg) {
    const double radius_m = 6370997;
    const double east_deg = (point.x + 13540456) / radius_m / SIM_RADIANS_PER_DEGREE;
    const double north = (-point.z - 24880408) / radius_m;
    double meridian_deg = east_deg <= -40 ? -100 : 30;
    if (north < 0) {
        meridian_deg = east_deg <= -100 ? -160 : east_deg <= -20 ? -60 : east_deg <= 80 ? 20 : 140;
    }
    double latitude = north, scale = cos(north);
    if (fabs(north) >= 0.710987989993) {
        const double t =
            asin(sim_clamp((north + copysign(0.0528035274542, north)) / sqrt(2), -1, 1));
        latitude = asin(sim_clamp((2 * t + sin(2 * t)) / SIM_PI, -1, 1));
        scale = 0.900316316158 * cos(t);
    }
    *latitude_deg = latitude / SIM_RADIANS_PER_DEGREE;
    *longitude_deg = remainder(meridian_deg + (east_deg - meridian_deg) / fmax(scale, 1e-6), 360);
}

sim_vec3 msts_read_vector(msts_reader *reader) {
    const double x = msts_number(reader), y = msts_number(reader), z = msts_number(reader);
    return (sim_vec3){x, y, -z};
}

msts_tile msts_read_tile(msts_reader *reader) {
    const int32_t x = msts_int(reader), z = msts_int(reader);
    return (msts_tile){(int32_t)sim_clamp(x, -TILE_LIMIT, TILE_LIMIT),
                       (int32_t)sim_clamp(z, -TILE_LIMIT, TILE_LIMIT)};
}

sim_vec3 msts_read_point(msts_reader *reader) {
    const sim_vec3 centre = msts_tile_centre(msts_read_tile(reader));
    return sim_add(centre, msts_read_vector(reader));
}

void msts_read_quaternion(msts_reader *reader, msts_transform *transform) {
    const sim_vec3 axis = msts_read_vector(reader);
    const double x = axis.x, y = axis.y, z = axis.z, w = msts_number(reader);
    const double s = 2 / fmax(x * x + y * y + z * z + w * w, 1e-12);
    transform->x = (sim_vec3){1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)};
    transform->y = (sim_vec3){s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)};
    transform->z = (sim_vec3){s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)};
}

void msts_read_axes(msts_reader *reader, msts_transform *transform) {
    transform->x = msts_read_vector(reader);
    transform->y = msts_read_vector(reader);
    transform->z = sim_scale(msts_read_vector(reader), -1);
}
