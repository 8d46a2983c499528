#include "sim/geo/triangles.h"

#include "sim/common/memory.h"

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

static bool is_convex(map_line ring) {
    for (uint32_t i = 1; i < ring.count; i++) {
        const map_point next = ring.points[i + 1 < ring.count ? i + 1 : 1];
        if (sim_turn(map_place(ring.points[i - 1]), map_place(ring.points[i]), map_place(next)) <
            0) {
            return false;
        }
    }
    return true;
}

/* Each point carries its index as its third coordinate. */
static GEOSGeometry *make_polygon(GEOSContextHandle_t geos, const sim_map *map,
                                  const map_feature *area) {
    GEOSGeometry **rings = SIM_NEW(GEOSGeometry *, area->part_count);
    const map_point origin = map_part_of(map, area, 0).points[0];
    for (uint32_t k = 0; k < area->part_count; k++) {
        const map_part part = map->parts[area->first_part + k];
        GEOSCoordSequence *points = GEOSCoordSeq_create_r(geos, part.count, 3);
        for (uint32_t i = 0; i < part.count; i++) {
            const map_point point = map->points[part.first + i];
            GEOSCoordSeq_setXYZ_r(geos, points, i, (double)point.x_cm - origin.x_cm,
                                  (double)point.z_cm - origin.z_cm, part.first + i);
        }
        rings[k] = GEOSGeom_createLinearRing_r(geos, points);
    }
    GEOSGeometry *polygon =
        GEOSGeom_createPolygon_r(geos, rings[0], rings + 1, area->part_count - 1);
    free(rings);
    return polygon;
}

static uint32_t *read_triangles(GEOSContextHandle_t geos, const sim_map *map,
                                const GEOSGeometry *triangles, size_t *index_count) {
    const int count = triangles != NULL ? GEOSGetNumGeometries_r(geos, triangles) : 0;
    *index_count = 3 * (size_t)count;
    uint32_t *indices = SIM_NEW(uint32_t, *index_count);
    for (int k = 0; k < count; k++) {
        const GEOSCoordSequence *points = GEOSGeom_getCoordSeq_r(
            geos, GEOSGetExteriorRing_r(geos, GEOSGetGeometryN_r(geos, triangles, k)));
        double at[3];
        sim_vec3 corners[3];
        for (unsigned i = 0; i < 3; i++) {
            GEOSCoordSeq_getZ_r(geos, points, i, &at[i]);
            corners[i] = map_place(map->points[(size_t)at[i]]);
        }
        const bool clockwise = sim_turn(corners[0], corners[1], corners[2]) < 0;
        for (int i = 0; i < 3; i++) {
            indices[3 * k + i] = (uint32_t)at[clockwise ? 2 - i : i];
        }
    }
    return indices;
}

uint32_t *geo_triangulate(const sim_map *map, const map_feature *area, size_t *index_count) {
    const map_part outline = map->parts[area->first_part];
    if (area->part_count == 1 && is_convex(map_part_of(map, area, 0))) {
        *index_count = 3 * ((size_t)outline.count - 3);
        uint32_t *fan = SIM_NEW(uint32_t, *index_count);
        for (uint32_t i = 0; i < *index_count; i++) {
            fan[i] = outline.first + (i % 3 > 0 ? i / 3 + i % 3 : 0);
        }
        return fan;
    }
    GEOSContextHandle_t geos = GEOS_init_r();
    GEOSGeometry *polygon = make_polygon(geos, map, area);
    GEOSGeometry *triangles = GEOSConstrainedDelaunayTriangulation_r(geos, polygon);
    uint32_t *indices = read_triangles(geos, map, triangles, index_count);
    GEOSGeom_destroy_r(geos, triangles);
    GEOSGeom_destroy_r(geos, polygon);
    GEOS_finish_r(geos);
    return indices;
}
