#include "sim/geo/outlines.h"

#define STEP_M 5.0

enum { FEW_POINTS = 40 };

static sim_vec3 point_of(OGRGeometryH line, int index) {
    return (sim_vec3){OGR_G_GetX(line, index), 0, OGR_G_GetY(line, index)};
}

/* True of nearly all buildings, and far quicker to tell than GDAL's answer. */
static bool is_plainly_valid(OGRGeometryH polygon) {
    OGRGeometryH ring = OGR_G_GetGeometryRef(polygon, 0);
    const int count = OGR_G_GetPointCount(ring);
    if (OGR_G_GetGeometryCount(polygon) > 1 || count > FEW_POINTS) {
        return false;
    }
    sim_vec3 points[FEW_POINTS];
    for (int i = 0; i < count; i++) {
        points[i] = point_of(ring, i);
        for (int k = 1; k < i - 1; k++) {
            if (sim_segments_cross(points[k - 1], points[k], points[i - 1], points[i]) ||
                (points[k].x == points[i].x && points[k].z == points[i].z)) {
                return false;
            }
        }
    }
    return true;
}

static OGRGeometryH replace(OGRGeometryH old, OGRGeometryH made) {
    OGR_G_DestroyGeometry(old);
    return made;
}

OGRGeometryH geo_untangle(OGRGeometryH polygon, bool *mended) {
    if (is_plainly_valid(polygon) || OGR_G_IsValid(polygon)) {
        return polygon;
    }
    *mended = true;
    return replace(polygon, OGR_G_MakeValid(polygon));
}

static OGRGeometryH open_track_in(const sim_track *track, sim_box box) {
    OGRGeometryH lines = OGR_G_CreateGeometry(wkbMultiLineString);
    for (sim_stretch s = {0}; sim_track_next_in_box(track, box, s.end_m, &s);) {
        for (int step = 0; s.start_m + step * STEP_M < s.end_m; step++) {
            const double at_m = s.start_m + step * STEP_M;
            if (sim_track_structure(track, at_m + STEP_M / 2) != SIM_TUNNEL) {
                OGRGeometryH line = OGR_G_CreateGeometry(wkbLineString);
                for (int end = 0; end < 2; end++) {
                    const sim_vec3 point = sim_track_pose(track, at_m + end * STEP_M).position;
                    OGR_G_AddPoint_2D(line, point.x, point.z);
                }
                OGR_G_AddGeometryDirectly(lines, line);
            }
        }
    }
    return lines;
}

OGRGeometryH geo_clear_track(OGRGeometryH area, const sim_track *track, double clearance_m) {
    OGREnvelope e;
    OGR_G_GetEnvelope(area, &e);
    OGRGeometryH lines =
        open_track_in(track, sim_box_grow((sim_box){e.MinX, e.MinY, e.MaxX, e.MaxY}, clearance_m));
    if (!OGR_G_IsEmpty(lines) && OGR_G_Distance(area, lines) < clearance_m) {
        lines = replace(lines, OGR_G_Buffer(lines, clearance_m, 2));
        area = replace(area, lines != NULL ? OGR_G_Difference(area, lines) : NULL);
        area = area != NULL ? replace(area, OGR_G_SimplifyPreserveTopology(area, 0.05)) : NULL;
    }
    OGR_G_DestroyGeometry(lines);
    return area;
}
