/* The valley runs from west to east, so places in it are given by x and by `side`, the distance
 * south of its winding axis. Only the ground is designed: the tunnel and the viaduct come from the
 * same fitting as on a real line. */
#include "sim/valley.h"

#include "sim/memory.h"
#include "sim/noise.h"

#define LAKE_LEVEL_M 940.0
#define LAKE_X (-5600.0)
#define GORGE_X (-1500.0)
#define SPUR_X 1300.0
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
    return sim_lerp(-500 + 25 * sin(x / 210), -300 * cos((x - SPUR_X) / 620) + 35 * sin(x / 170),
                    swing);
}

static double floor_height_m(double x) {
    return LAKE_LEVEL_M + 5 + 520 * sim_smoothstep(-5200, 9500, x) +
           700 * sim_smoothstep(8000, 15000, x);
}

/* Ridged noise: crests follow the zero lines of each octave, and detail gathers on high ground. */
static double ranges(double x, double z) {
    double sum = 0;
    double amplitude = 0.62;
    double frequency = 1 / 9000.0;
    double share = 1;
    for (uint32_t octave = 0; octave < RANGE_OCTAVES; octave++) {
        const double n = sim_noise(x * frequency + 0.37, z * frequency + 0.71, 11 + octave).value;
        const double ridge = 1.02 - sqrt(n * n + 0.0006);
        sum += amplitude * share * ridge * ridge;
        share = 0.25 + 0.75 * ridge * ridge * share;
        amplitude *= 0.46;
        frequency *= 2.1;
        const double turned_x = 0.8 * x - 0.6 * z;
        z = 0.6 * x + 0.8 * z;
        x = turned_x;
    }
    return sum;
}

/* 0 on the valley's floor, rising to 1 among the peaks. */
static double wildness(double x, double side) {
    const double beyond_ends = fmax(0, fabs(x) - 8200) * 0.55;
    const double out = sqrt(side * side + beyond_ends * beyond_ends);
    const double t = sim_clamp((out - 380) / 3000, 0, 1);
    return t * t * (3 - 2 * t) * 0.55 + 0.45 * t * (2 - t) * sim_smoothstep(0, 0.15, t);
}

static double bulk_height_m(double x, double z) {
    const double peaks_m = 950 + 2450 * ranges(x, z);
    return sim_lerp(floor_height_m(x), peaks_m, wildness(x, z - axis_z(x)));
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

static double mountains_m(double x, double z, double wild) {
    const double probe_m = 60;
    const double bulk_m = bulk_height_m(x, z);
    const double slope_x = (bulk_height_m(x + probe_m, z) - bulk_m) / probe_m;
    const double slope_z = (bulk_height_m(x, z + probe_m) - bulk_m) / probe_m;
    return bulk_m + sim_smoothstep(0, 0.25, wild) * gullies_m(x, z, slope_x, slope_z);
}

geo_ground sim_valley_ground(double x, double z) {
    const double side = z - axis_z(x);
    const double wild = wildness(x, side);
    const double rolling = sim_noise(x / 520, z / 520, 1).value;
    const double rough = sim_noise(x / 130, z / 130, 2).value;
    double height_m = wild > 0 ? mountains_m(x, z, wild) : floor_height_m(x);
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
    const sim_vec3 centre = geo_globe_point((geo_position){.longitude = 9, .latitude = 46.5});
    return geo_frame_around(&centre, 1);
}

static sim_vec3 line_point(const geo_frame *frame, double x) {
    return geo_globe_point(geo_frame_position(frame, x, axis_z(x) + line_side_m(x)));
}

geo_survey sim_valley_survey(void) {
    const geo_frame frame = sim_valley_frame();
    geo_survey s = {.source = sim_copy_text("the generated line"),
                    .name = sim_copy_text("Firn Valley Railway")};
    for (int i = 0; i < LINE_POINTS; i++) {
        SIM_APPEND(s.points, s.point_count, line_point(&frame, LINE_START_X + i * LINE_STEP_M));
    }
    SIM_APPEND(s.pieces, s.piece_count, (geo_piece){.count = LINE_POINTS});
    for (size_t i = 0; i < sizeof STATIONS / sizeof *STATIONS; i++) {
        const geo_station station = {sim_copy_text(STATIONS[i].name),
                                     line_point(&frame, STATIONS[i].x)};
        SIM_APPEND(s.stations, s.station_count, station);
    }
    return s;
}
