/* Rasters that are not what they seem: other quantities, other units, padding, and water. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <cpl_vsi.h>

static double hills(double east_m, double north_m) {
    return 800 + 60 * sin(east_m / 400) + 40 * cos(north_m / 300) + 0.02 * north_m;
}

static double scatter(double east_m, double north_m) {
    return fmod(fabs(sin(east_m * 12.9 + north_m * 78.2)) * 43758.5, 1);
}

static double aspect(double east_m, double north_m) {
    return 180 + atan2(cos(east_m / 400), sin(north_m / 300) + 0.1) * 57.29;
}

static double slope(double east_m, double north_m) {
    return 5 + 35 * scatter(east_m, north_m);
}

static double photograph(double east_m, double north_m) {
    return 500 + 2000 * scatter(east_m, north_m);
}

static double in_feet(double east_m, double north_m) {
    return hills(east_m, north_m) / 0.3048;
}

static double high_in_feet(double east_m, double north_m) {
    return in_feet(east_m, north_m) + 8000;
}

static double centre_m(const sim_world *world) {
    return sim_world_describe(world)->centre.y;
}

static const char *only_notice(const sim_world *world) {
    ck_assert_uint_eq(sim_world_describe(world)->notice_count, 1);
    return sim_world_describe(world)->notices[0];
}

START_TEST(what_is_surely_not_ground_is_refused_unless_a_unit_is_given) {
    static const struct {
        height_fn *values;
        const char *words;
    } CASES[] = {{aspect, "aspect map"}, {photograph, "too jagged"}, {high_in_feet, "such as ft"}};
    write_raster("a.tif", (raster_desc){.height = CASES[_i].values});
    assert_refused((sim_world_desc){TERRAIN("a.tif")}, CASES[_i].words);
    open_world((sim_world_desc){TERRAIN("a.tif"), .height_unit_m = 0.3048});
}
END_TEST

START_TEST(a_picture_of_any_depth_is_refused) {
    write_raster("hills.tif", (raster_desc){.height = hills});
    static const char *const TYPES[] = {"-b 1 -b 1 -b 1 -ot Byte -scale",
                                        "-b 1 -b 1 -b 1 -ot UInt16",
                                        "-b 1 -b 1 -b 1 -colorinterp red,green,blue"};
    translate("picture.tif", "hills.tif", TYPES[_i]);
    assert_refused((sim_world_desc){TERRAIN("picture.tif")}, "--imagery");
}
END_TEST

START_TEST(a_slope_map_is_doubted_alone_and_dropped_beside_heights) {
    enter_scratch_folder();
    VSIMkdir("data", 0700);
    const char *path = _i ? "data/dem_slope.tif" : "data/a.tif";
    write_raster(path, (raster_desc){.height = slope});
    ASSERT_CONTAINS(only_notice(open_world((sim_world_desc){TERRAIN(path)})), "a slope map");
    write_raster("data/z.tif", (raster_desc){.height = hills});
    const sim_world *both = open_world((sim_world_desc){TERRAIN("data")});
    ASSERT_CONTAINS(only_notice(both), path);
    ASSERT_NEAR(centre_m(both), hills(0, 0), 0.5);
}
END_TEST

START_TEST(feet_are_found_or_asked_about) {
    write_raster("feet.tif", (raster_desc){.height = in_feet});
    translate("vertical.vrt", "feet.tif", "-a_srs EPSG:4326+6360");
    ASSERT_NEAR(centre_m(open_world((sim_world_desc){TERRAIN("vertical.vrt")})), hills(0, 0), 0.5);
    const sim_world_desc told = {TERRAIN("feet.tif"), .height_unit_m = 0.3048};
    ASSERT_NEAR(centre_m(open_world(told)), hills(0, 0), 0.5);
    translate("plane.tif", "feet.tif", "-a_srs EPSG:2232 -a_ullr 3130000 1700000 3150000 1680000");
    ASSERT_CONTAINS(only_notice(open_world((sim_world_desc){TERRAIN("plane.tif")})),
                    "--height-unit ft");
    write_raster("metres.tif", (raster_desc){.height = hills, .pixel_m = 90});
    ASSERT_CONTAINS(only_notice(open_world((sim_world_desc){TERRAIN("feet.tif", "metres.tif")})),
                    "seems to be in feet");
}
END_TEST

static bool mapbox;

static void encoded(double east_m, double north_m, double rgb[3]) {
    const double height_m = hills(east_m, north_m) - 60; /* so that red changes */
    const long code = lround(mapbox ? (height_m + 10000) * 10 : (height_m + 32768) * 256);
    for (int i = 0; i < 3; i++) {
        rgb[i] = (double)(code >> (16 - 8 * i) & 255);
    }
}

START_TEST(terrain_rgb_is_decoded) {
    mapbox = _i;
    write_picture("rgb.tif", encoded, 3000, 30);
    const sim_world *world = open_world((sim_world_desc){TERRAIN("rgb.tif")});
    ASSERT_CONTAINS(only_notice(world), mapbox ? "Mapbox" : "Terrarium");
    ASSERT_NEAR(centre_m(world), hills(0, 0) - 60, 0.5);
}
END_TEST

static double fill_m, lowered_m;

static double lowered(double east_m, double north_m) {
    return lowered_m > 0 ? 12 + east_m / 1000 + north_m / 999 : hills(east_m, north_m);
}

static double padded(double east_m, double north_m) {
    return east_m + north_m > -400 ? fill_m : lowered(east_m, north_m);
}

START_TEST(padding_gives_way_to_the_raster_beneath) {
    fill_m = _i == 1 ? -999 : 0;
    lowered_m = _i == 2; /* where there is no cliff to tell by */
    write_raster("fine.tif", (raster_desc){padded, -1500, -1500, 1500, 1500, 20});
    write_raster("coarse.tif", (raster_desc){.height = lowered});
    const sim_world *world = open_world((sim_world_desc){TERRAIN("fine.tif", "coarse.tif")});
    ASSERT_CONTAINS(only_notice(world), "look like padding");
    ASSERT_NEAR(centre_m(world), lowered(0, 0), 0.5);
    if (_i == 0) {
        ASSERT_CONTAINS(only_notice(open_world((sim_world_desc){TERRAIN("fine.tif")})), "padding");
        const sim_world_desc sea = {TERRAIN("fine.tif"), .water = {SIM_WATER_LEVEL, 0}};
        ASSERT_NEAR(centre_m(open_world(sea)), 0, 0.01);
    }
}
END_TEST

static const sim_world *open_crossing(height_fn *height, sim_water_desc water) {
    write_raster("ground.tif", (raster_desc){.height = height});
    WRITE_GEOJSON("line.geojson", LINE("-2500 0 2500 0"));
    return open_world(
        (sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson"), .water = water});
}

static float water_beside_the_line(const sim_world *world) {
    sim_ground *ground = sim_ground_open(world);
    float height_m;
    float water;
    sim_error error;
    ck_assert(sim_ground_read(ground, &(sim_grid){0, 300, 1, 1, &height_m, &water, NULL}, &error));
    sim_ground_close(ground);
    return water;
}

static double strait(double east_m, double north_m) {
    return -40 + fabs(east_m) / 40 + north_m / 1000;
}

static double inlet(double east_m, double north_m) {
    return fmax(strait(east_m, north_m), 0);
}

START_TEST(a_sea_bed_is_asked_about_and_can_be_flooded) {
    const sim_world *dry = open_crossing(strait, (sim_water_desc){0});
    ASSERT_CONTAINS(only_notice(dry), "--water 0");
    ck_assert(water_beside_the_line(dry) == 0);
    const sim_world *wet = open_crossing(strait, (sim_water_desc){SIM_WATER_LEVEL, 0});
    ck_assert(water_beside_the_line(wet) == 1);
    ck_assert_double_gt(sim_track_pose(sim_world_track(wet), 2500).position.y, 1);
    const sim_world *sea = open_crossing(inlet, (sim_water_desc){0});
    ck_assert_uint_eq(sim_world_describe(sea)->notice_count, 0);
    ck_assert(water_beside_the_line(sea) == 1);
    ck_assert(water_beside_the_line(open_crossing(inlet, (sim_water_desc){SIM_WATER_NONE, 0})) ==
              0);
}
END_TEST

static double terraces(double east_m, double north_m) {
    return round(fill_m + east_m / 1500 + north_m / 9000);
}

START_TEST(a_plain_in_whole_metres_is_dry) {
    fill_m = _i ? 120 : -2;
    const sim_world *world = open_crossing(terraces, (sim_water_desc){0});
    ASSERT_CONTAINS(sim_world_describe(world)->notices[0], "--water flat");
    ck_assert(water_beside_the_line(world) == 0);
    ASSERT_NEAR(sim_track_pose(sim_world_track(world), 2500).position.y, fill_m + 0.7, 0.5);
    ck_assert(water_beside_the_line(open_crossing(terraces, (sim_water_desc){SIM_WATER_FLAT, 0})) ==
              1);
}
END_TEST

SUITE(TEST_EACH(what_is_surely_not_ground_is_refused_unless_a_unit_is_given, 3),
      TEST_EACH(a_picture_of_any_depth_is_refused, 3),
      TEST_EACH(a_slope_map_is_doubted_alone_and_dropped_beside_heights, 2),
      TEST(feet_are_found_or_asked_about), TEST_EACH(terrain_rgb_is_decoded, 2),
      TEST_EACH(padding_gives_way_to_the_raster_beneath, 3),
      TEST(a_sea_bed_is_asked_about_and_can_be_flooded),
      TEST_EACH(a_plain_in_whole_metres_is_dry, 2))
