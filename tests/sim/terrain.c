/* Elevation files as people have them. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static double hills(double east_m, double north_m) {
    return 800 + 60 * sin(east_m / 400) + 40 * cos(north_m / 300) + 0.02 * north_m;
}

static double holed(double east_m, double north_m) {
    return hypot(east_m - 100, north_m) < 300 ? NO_DATA : hills(east_m, north_m);
}

static double raised_and_holed(double east_m, double north_m) {
    return holed(east_m, north_m) == NO_DATA ? NO_DATA : hills(east_m, north_m) + 10;
}

static double lake(double east_m, double north_m) {
    return fmax(900, 700 + 0.2 * hypot(east_m, north_m));
}

/* A short line puts the frame's origin at the fixtures' own. Samples keep clear of it. */
static sim_ground *open_ground(sim_world_desc desc) {
    WRITE_GEOJSON("line.geojson", LINE("-60 0 60 0"));
    desc.track_paths = (const char *[]){"line.geojson"};
    desc.track_count = 1;
    return sim_ground_open(open_world(desc));
}

static void assert_reads_hills(sim_world_desc desc, double tolerance_m) {
    sim_ground *ground = open_ground(desc);
    for (int i = -100; i <= 100; i++) {
        ASSERT_NEAR(ground_at(ground, i * 7.3, -500 - i), hills(i * 7.3, 500 + i), tolerance_m);
    }
    sim_ground_close(ground);
}

START_TEST(any_format_and_crs_gives_the_same_smooth_ground) {
    write_raster("hills.tif", (raster_desc){.height = hills, .pixel_m = 90});
    warp("utm.asc", "hills.tif", "-r cubic -t_srs EPSG:32632 -of AAIGrid");
    warp("swiss.vrt", "hills.tif", "-r cubic -t_srs EPSG:2056");
    ck_assert_int_eq(CPLCopyFile("/vsigzip/hills.tif.gz", "hills.tif"), 0);
    ck_assert_int_eq(CPLCopyFile("/vsizip/hills.zip/inner/hills.tif", "hills.tif"), 0);
    const char *const paths[] = {"hills.tif", "utm.asc", "swiss.vrt", "hills.tif.gz", "hills.zip"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_reads_hills((sim_world_desc){TERRAIN(paths[i])}, 0.3);
    }
    ck_assert_int_ne(access("hills.tif.gz.properties", F_OK), 0);
}
END_TEST

START_TEST(scaled_heights_in_feet_become_metres) {
    write_raster("hills.tif", (raster_desc){.height = hills});
    GDALDatasetH dataset = GDALOpen("hills.tif", GA_Update);
    GDALSetRasterUnitType(GDALGetRasterBand(dataset, 1), "ft");
    GDALSetRasterScale(GDALGetRasterBand(dataset, 1), 2);
    GDALClose(dataset);
    const sim_world *world = open_world((sim_world_desc){TERRAIN("hills.tif")});
    ASSERT_NEAR(sim_world_describe(world)->centre.y, 2 * 0.3048 * hills(0, 0), 0.1);
    ASSERT_NEAR(sim_world_describe(world)->bounds.max_x, 3000, 5);
    ck_assert_ptr_null(sim_world_track(world));
}
END_TEST

START_TEST(tiles_in_a_cluttered_folder_meet_without_a_seam) {
    enter_scratch_folder();
    mkdir("tiles", 0700);
    write_raster("tiles/west.tif", (raster_desc){hills, -3000, -3000, 0, 3000, 50});
    write_raster("tiles/east.tif", (raster_desc){hills, 0, -3000, 3000, 3000, 50});
    warp("tiles/a-shade.tif", "tiles/west.tif", "-ot Byte -ts 400 400 -dstnodata 0");
    write_text("tiles/notes.txt", "downloaded on Tuesday\n");
    write_text("tiles/N00E000.hgt", "cut off");
    assert_reads_hills((sim_world_desc){TERRAIN("tiles")}, 0.3);
    const sim_world_info *info = sim_world_describe(open_world((sim_world_desc){TERRAIN("tiles")}));
    ck_assert_uint_eq(info->notice_count, 2);
    ASSERT_CONTAINS(info->notices[1], "hillshade");
    ASSERT_CONTAINS(info->notices[0], "N00E000.hgt");
}
END_TEST

START_TEST(the_finest_raster_wins_except_in_its_voids) {
    write_raster("coarse.tif", (raster_desc){.height = hills, .pixel_m = 90});
    write_raster("fine.tif", (raster_desc){raised_and_holed, -1000, -1000, 1000, 1000, 20});
    sim_ground *ground = open_ground((sim_world_desc){TERRAIN("coarse.tif", "fine.tif")});
    ASSERT_NEAR(ground_at(ground, 700, 700), hills(700, -700) + 10, 0.3);
    ASSERT_NEAR(ground_at(ground, 200, 150), hills(200, -150), 0.3);
    ASSERT_NEAR(ground_at(ground, 1500, 700), hills(1500, -700), 0.3);
    sim_ground_close(ground);
}
END_TEST

START_TEST(the_ground_has_no_cliff_in_a_void_or_past_the_edge) {
    write_raster("holed.tif", (raster_desc){.height = holed});
    sim_ground *ground = open_ground((sim_world_desc){TERRAIN("holed.tif")});
    ASSERT_NEAR(ground_at(ground, 100, 150), hills(100, -150), 20);
    for (int x = -500; x < 9000; x += 10) {
        ASSERT_NEAR(ground_at(ground, x, 150), ground_at(ground, x + 10, 150), 3);
    }
    ASSERT_NEAR(ground_at(ground, 90000, -90000), 800, 150);
    sim_ground_close(ground);
}
END_TEST

static double blank_in_the_east(double east_m, double north_m) {
    return east_m > 0 ? NO_DATA : hills(east_m, north_m);
}

START_TEST(a_wide_void_counts_as_outside_and_a_small_one_does_not) {
    write_raster("blank.tif", (raster_desc){blank_in_the_east, -20000, -20000, 20000, 20000, 100});
    write_raster("holed.tif", (raster_desc){holed, -20000, -20000, 20000, 20000, 100});
    WRITE_GEOJSON("line.geojson", LINE("-1000 0 10000 0"));
    const sim_world_info *blank = sim_world_describe(
        open_world((sim_world_desc){TERRAIN("blank.tif"), TRACK("line.geojson")}));
    ck_assert_uint_eq(blank->notice_count, 1);
    ASSERT_NEAR(strtod(blank->notices[0], NULL), 9.5, 1);
    const sim_world *whole = open_world(
        (sim_world_desc){TERRAIN("holed.tif"), TRACK("line.geojson"), .max_grade_percent = 20});
    ck_assert_uint_eq(sim_world_describe(whole)->notice_count, 0);
}
END_TEST

START_TEST(flat_data_is_water) {
    write_raster("lake.tif", (raster_desc){.height = lake});
    sim_ground *ground = sim_ground_open(open_world((sim_world_desc){TERRAIN("lake.tif")}));
    float height_m[4];
    float water[4];
    sim_error error;
    ck_assert(sim_ground_read(ground, &(sim_grid){900, 0, 300, 2, height_m, water, NULL}, &error));
    ck_assert(water[0] == 1 && height_m[0] == 900 && water[1] == 0);
    sim_ground_close(ground);
}
END_TEST

enum { PROBES = 200 };

typedef struct probe_job {
    const sim_world *world;
    bool backwards, ok;
    float height_m[PROBES];
} probe_job;

static void *probe(void *argument) {
    probe_job *job = argument;
    sim_ground *ground = sim_ground_open(job->world);
    for (int n = 0; n < PROBES; n++) {
        const int i = job->backwards ? PROBES - 1 - n : n;
        const sim_grid grid = {i * 40 - 4000, 30, 1, 1, .height_m = &job->height_m[i]};
        sim_error error;
        job->ok &= sim_ground_read(ground, &grid, &error);
    }
    sim_ground_close(ground);
    return NULL;
}

START_TEST(readers_on_two_threads_agree_whatever_the_order) {
    write_raster("holed.tif", (raster_desc){.height = holed, .pixel_m = 20});
    const sim_world *world = open_world((sim_world_desc){TERRAIN("holed.tif")});
    probe_job jobs[2] = {{world, .ok = true}, {world, .backwards = true, .ok = true}};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, probe, &jobs[1]), 0);
    probe(&jobs[0]);
    pthread_join(thread, NULL);
    ck_assert(jobs[0].ok && jobs[1].ok);
    for (int i = 0; i < PROBES; i++) {
        ck_assert_float_eq(jobs[0].height_m[i], jobs[1].height_m[i]);
    }
}
END_TEST

START_TEST(damage_found_on_reading_fails_that_read_alone) {
    write_raster("cut.tif", (raster_desc){.height = hills, .pixel_m = 20});
    sim_ground *ground = sim_ground_open(open_world((sim_world_desc){TERRAIN("cut.tif")}));
    warp("whole.tif", "cut.tif", "-ts 300 300"); /* which puts the header before the pixels */
    ck_assert_int_eq(rename("whole.tif", "cut.tif"), 0);
    cut_in_half("cut.tif");
    float height_m = 0;
    for (int attempt = 0; attempt < 2; attempt++) {
        sim_error error;
        ck_assert(
            !sim_ground_read(ground, &(sim_grid){0, 2500, 1, 1, .height_m = &height_m}, &error));
        ASSERT_CONTAINS(error.message, "cut.tif: it is cut off");
    }
    ASSERT_NEAR(ground_at(ground, 0, -2500), hills(0, 2500), 1);
    sim_ground_close(ground);
}
END_TEST

START_TEST(a_line_across_the_antimeridian_in_the_south_finds_its_ground) {
    write_text("fiji.asc", "ncols 4\nnrows 2\nxllcorner 179.8\nyllcorner -17\ncellsize 0.1\n"
                           "10 20 30 40\n10 20 30 40\n");
    write_text("fiji.prj", "Projection GEOGRAPHIC\nDatum WGS84\nUnits DD\n");
    write_text("line.geojson",
               "{\"type\": \"LineString\", \"coordinates\": [[179.95, -16.9], [-179.95, -16.9]]}");
    const sim_track *track =
        open_track((sim_world_desc){TERRAIN("fiji.asc"), TRACK("line.geojson")});
    ASSERT_NEAR(sim_track_length_m(track), 10654, 5);
    ASSERT_NEAR(sim_track_ground_m(track, 10654), 30, 0.1);
    write_raster("alps.tif", (raster_desc){.height = hills});
    assert_refused((sim_world_desc){TERRAIN("alps.tif"), TRACK("line.geojson")},
                   "wholly outside the terrain; add SRTM tiles S17E179, S17W180");
}
END_TEST

START_TEST(a_line_that_leaves_the_terrain_stays_in_the_open_and_is_reported) {
    write_raster("hills.tif", (raster_desc){.height = hills});
    WRITE_GEOJSON("line.geojson", LINE("0 0 6000 0 9000 3000"));
    const sim_world *world = open_world(
        (sim_world_desc){TERRAIN("hills.tif"), TRACK("line.geojson"), .max_grade_percent = 20});
    ASSERT_CONTAINS(sim_world_describe(world)->notices[0], "7.2 km of the line's 10.2 km");
    ASSERT_CONTAINS(sim_world_describe(world)->notices[0], "N46E009");
    const sim_vec3 rail = sim_track_pose(sim_world_track(world), 9000).position;
    sim_ground *ground = sim_ground_open(world);
    ASSERT_NEAR(ground_at(ground, rail.x + 100, rail.z), rail.y, 2);
    sim_ground_close(ground);
}
END_TEST

START_TEST(unusable_terrain_is_refused_with_its_cause) {
    write_text("bare.asc", "ncols 2\nnrows 2\nxllcorner 9\nyllcorner 46\ncellsize 0.1\n1 2\n3 4\n");
    assert_refused((sim_world_desc){TERRAIN("bare.asc")}, "bare.asc: it has no coordinate ref");
    assert_refused((sim_world_desc){TERRAIN(".")}, "bare.asc: it has no coordinate ref");
    assert_refused((sim_world_desc){TERRAIN("missing.tif")}, "missing.tif: No such file");
    mkdir("empty", 0700);
    assert_refused((sim_world_desc){TERRAIN("empty")}, "holds no elevation raster");
    write_raster("hills.tif", (raster_desc){.height = hills});
    write_text("swapped.geojson",
               "{\"type\": \"LineString\", \"coordinates\": [[46.5, 9.5], [46.51, 9.5]]}");
    assert_refused((sim_world_desc){TERRAIN("hills.tif"), TRACK("swapped.geojson")}, "are swapped");
}
END_TEST

SUITE(TEST(any_format_and_crs_gives_the_same_smooth_ground),
      TEST(scaled_heights_in_feet_become_metres),
      TEST(tiles_in_a_cluttered_folder_meet_without_a_seam),
      TEST(the_finest_raster_wins_except_in_its_voids),
      TEST(the_ground_has_no_cliff_in_a_void_or_past_the_edge),
      TEST(a_wide_void_counts_as_outside_and_a_small_one_does_not), TEST(flat_data_is_water),
      TEST(readers_on_two_threads_agree_whatever_the_order),
      TEST(damage_found_on_reading_fails_that_read_alone),
      TEST(a_line_across_the_antimeridian_in_the_south_finds_its_ground),
      TEST(a_line_that_leaves_the_terrain_stays_in_the_open_and_is_reported),
      TEST(unusable_terrain_is_refused_with_its_cause))
