/* The valley runs from west to east, so places in it are given by x and by `side`, the distance
 * south of its winding axis. Only the ground is designed: the tunnel and the viaduct come from the
 * same fitting as on a real line. */
#include "sim/fit/valley.h"

#include "sim/common/memory.h"
#include "sim/common/noise.h"

#define LAKE_LEVEL_M 940.0
#define LAKE_X (-5600.0)
#define GORGE_X (-1500.0)
#define SPUR_X 1300.0
#define HORN_RADIUS_M 4500.0
#define LINE_START_X (-7400.0)
#define LINE_STEP_M 25.0

enum { LINE_POINTS = 600, RANGE_OCTAVES = 4, GULLY_OCTAVES = 5 };

static const struct {
    const char *name;
    double x;
} STATIONS[] = {
    {"Seewinkel", -7300}, {"Lärchenau", -3500}, {"Hohsteg", -300},
    {"Arvenboden", 3700}, {"Firnalp", 7480},
};

static const sim_vec3 HORNS[] = {
    {13800, 3650, -1300}, {2200, 3500, -3100},  {-1800, 3450, 3900},
    {6500, 3550, 4300},   {-13500, 3500, -200},
};

static double bump(double offset, double width) {
    const double t = sim_clamp(1 - offset * offset / (width * width), 0, 1);
    return t * t;
}

static double axis_z(double x) {
    return 900 * sin(x / 2900 + 0.6) + 240 * sin(x / 1130);
}

/* Along the north shore, then swinging from one flank of the valley to the other. */
static double line_side_m(double x) {
    const double swing = sim_smoothstep(-3800, -2000, x);
    return sim_lerp(-462 + 14 * sin(x / 160), -300 * cos((x - SPUR_X) / 620) + 55 * sin(x / 135),
                    swing);
}

static double floor_height_m(double x) {
    return LAKE_LEVEL_M + 5 + 520 * sim_smoothstep(-5200, 9500, x) +
           700 * sim_smoothstep(8000, 15000, x);
}

/* Ridged noise: crests follow the zero lines of each octave, and detail gathers on high ground.
 * The slope leaves out the change in `share`, which is near enough to steer the gullies. */
static sim_relief ranges_m(double x, double z) {
    sim_relief sum = {.value = 1250};
    double height_m = 1250;
    double share = 1;
    double cosine = 1 / 7000.0; /* each octave is turned and shrunk */
    double sine = 0;
    for (uint32_t octave = 0; octave < RANGE_OCTAVES; octave++) {
        const sim_relief n =
            sim_noise(cosine * x - sine * z + 0.37, sine * x + cosine * z + 0.71, 11 + octave);
        const double from_crest = sqrt(n.value * n.value + 0.002);
        const double ridge = 1.04 - from_crest;
        const double rate = -2 * height_m * share * ridge * n.value / from_crest;
        sum.value += height_m * share * ridge * ridge;
        sum.dx += rate * (cosine * n.dx + sine * n.dz);
        sum.dz += rate * (cosine * n.dz - sine * n.dx);
        share = 0.35 + 0.65 * ridge * ridge * share;
        height_m *= 0.44;
        const double turned = 1.7 * cosine - 1.25 * sine;
        sine = 1.25 * cosine + 1.7 * sine;
        cosine = turned;
    }
    return sum;
}

/* Raises the ranges into a horn wherever the view along the valley needs one. */
static sim_relief with_horns(sim_relief ranges, double x, double z) {
    for (size_t i = 0; i < sizeof HORNS / sizeof *HORNS; i++) {
        const sim_vec3 away = {x - HORNS[i].x, 0, z - HORNS[i].z};
        const double distance_m = sim_length(away) + 1;
        const double t = sim_clamp(1 - distance_m / HORN_RADIUS_M, 0, 1);
        const double rate = -2 * t * (HORNS[i].y - ranges.value) / (HORN_RADIUS_M * distance_m);
        ranges = (sim_relief){sim_lerp(ranges.value, HORNS[i].y, t * t),
                              (1 - t * t) * ranges.dx + rate * away.x,
                              (1 - t * t) * ranges.dz + rate * away.z};
    }
    return ranges;
}

/* 0 on the valley's floor, rising to 1 among the peaks. Spurs and side valleys take turns along
 * each flank. */
static double wildness(double x, double side) {
    const double beyond_ends = sim_clamp(fabs(x) - 8200, 0, INFINITY) * 0.8;
    const double out_m = sqrt(side * side + beyond_ends * beyond_ends) - 380;
    if (out_m <= 0 || out_m >= 7000) {
        return out_m > 0;
    }
    const double n = sim_noise(x / 3600, side / 9000 + 0.5, 5).value;
    const double t = sim_clamp(out_m / (3300 + 3700 * bump(n, 0.42)), 0, 1);
    return t * (1 + t * (1 - t)) * sim_smoothstep(0, 0.14, t);
}

/* Furrows that run down the slope, each octave following the sides of the one before, branch as
 * streams do. They fade where the ground is level, which keeps crests and floors in place. */
static double gullies_m(double x, double z, double slope_x, double slope_z) {
    double sum_m = 0;
    double width_m = 900;
    double depth_m = 85;
    for (uint32_t octave = 0; octave < GULLY_OCTAVES; octave++) {
        const double slope = sqrt(slope_x * slope_x + slope_z * slope_z) + 1e-9;
        const double strength_m = depth_m * sim_smoothstep(0, 0.6, slope);
        const sim_relief f =
            sim_furrows(x / width_m, z / width_m, -slope_z / slope, slope_x / slope, 31 + octave);
        sum_m += strength_m * f.value;
        slope_x += strength_m * f.dx / width_m;
        slope_z += strength_m * f.dz / width_m;
        width_m *= 0.47;
        depth_m *= 0.42;
    }
    return sum_m;
}

static double mountains_m(double x, double z, double side, double wild) {
    const double probe_m = 40;
    const sim_relief peaks = with_horns(ranges_m(x, z), x, z);
    const double floor_m = floor_height_m(x);
    const double rise = (peaks.value - floor_m) / probe_m;
    const double slope_x = wild * peaks.dx + rise * (wildness(x + probe_m, side) - wild);
    const double slope_z = wild * peaks.dz + rise * (wildness(x, side + probe_m) - wild);
    return sim_lerp(floor_m, peaks.value, wild) +
           sim_smoothstep(0, 0.25, wild) * gullies_m(x, z, slope_x, slope_z);
}

geo_ground sim_valley_ground(double x, double z) {
    const double side = z - axis_z(x);
    const double wild = wildness(x, side);
    const double rolling = sim_noise(x / 520, z / 520, 1).value;
    const double rough = sim_noise(x / 130, z / 130, 2).value;
    double height_m = wild > 0 ? mountains_m(x, z, side, wild) : floor_height_m(x);
    height_m +=
        sim_smoothstep(-5000, -2500, x) * (7 * rolling + 22 * (1 - bump(side, 600))) + rough;

    const double gorge = bump(x - GORGE_X + 0.25 * side + 45 * rolling, 230) * bump(side, 2600);
    const double spur = bump(x - SPUR_X + 60 * rolling, 480) * sim_smoothstep(250, -450, side);
    const double basin = bump(x - LAKE_X, 3000) * bump(side + 40 * rolling, 530);
    height_m += (170 + 14 * rough) * spur * (1 - wild) - (62 + 6 * rough) * gorge - 90 * basin;

    const double water = basin > 0 ? sim_smoothstep(0.5, -0.5, height_m - LAKE_LEVEL_M) : 0;
    return (geo_ground){.height_m = (float)(basin > 0 ? fmax(height_m, LAKE_LEVEL_M) : height_m),
                        .water = (float)water};
}

geo_frame sim_valley_frame(void) {
    const sim_vec3 centre = geo_globe_point((sim_lon_lat){.longitude = 9, .latitude = 46.5});
    return geo_frame_around(&centre, 1);
}

static sim_vec3 line_point(const geo_frame *frame, double x) {
    return geo_globe_point(geo_frame_position(frame, x, axis_z(x) + line_side_m(x)));
}

sim_linework sim_valley_linework(void) {
    const geo_frame frame = sim_valley_frame();
    sim_linework linework = {.source = sim_copy_text("the generated line"),
                             .name = sim_copy_text("Firn Valley Railway"),
                             .locator = geo_globe_locator()};
    sim_vec3 points[LINE_POINTS];
    for (int i = 0; i < LINE_POINTS; i++) {
        points[i] = line_point(&frame, LINE_START_X + i * LINE_STEP_M);
    }
    sim_linework_add(&linework, (sim_piece){0}, points, LINE_POINTS);
    for (size_t i = 0; i < sizeof STATIONS / sizeof *STATIONS; i++) {
        const sim_site site = {.name = sim_copy_text(STATIONS[i].name),
                               .point = line_point(&frame, STATIONS[i].x),
                               .height_m = NAN};
        SIM_APPEND(linework.sites, linework.site_count, site);
    }
    return linework;
}
