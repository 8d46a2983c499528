/* Pictures of the ground, as people have them. */
#include "tests/sim/fixtures.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

enum { SIZE = 41 };

/* Redder to the east, and greener to the north. */
static void ramps(double east_m, double north_m, double rgb[3]) {
    rgb[0] = 128 + east_m / 10;
    rgb[1] = 128 + north_m / 10;
    rgb[2] = 60;
}

static sim_color colors[SIZE][SIZE];

/* About the middle of the line. */
static void read_colors(const char *path, double spacing_m) {
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    sim_ground *ground =
        sim_ground_open(open_world((sim_world_desc){TRACK("line.geojson"), IMAGERY(path)}));
    const double half_m = spacing_m * (SIZE - 1) / 2;
    sim_error error = {""};
    ck_assert_msg(sim_ground_read_colors(ground,
                                         &(sim_grid){-half_m, -half_m, spacing_m, .size = SIZE},
                                         colors[0], &error),
                  "%s", error.message);
    sim_ground_close(ground);
}

static void assert_ramps(double spacing_m) {
    for (int i = 0; i < SIZE * SIZE; i++) {
        const int column = i % SIZE - SIZE / 2, row = i / SIZE - SIZE / 2;
        const sim_color *color = &colors[i / SIZE][i % SIZE];
        double rgb[3];
        ramps(column * spacing_m, -row * spacing_m, rgb);
        ASSERT_NEAR(color->cover, 1, 1e-3);
        for (int k = 0; k < 3; k++) {
            ASSERT_NEAR(255 * color->rgb[k], rgb[k], 3);
        }
    }
}

START_TEST(a_picture_lands_in_the_same_place_in_any_crs_and_depth) {
    static const char *const FORMS[] = {
        "-ot Byte", "-ot UInt16", "-ot UInt16 -scale 0 255 0 65535",
        "-b 3 -b 2 -b 1 -colorinterp blue,green,red -co PHOTOMETRIC=MINISBLACK"};
    write_picture("plain.tif", ramps, 1000, 10);
    warp("warped.tif", "plain.tif", _i % 2 ? "-t_srs EPSG:2056" : "-t_srs EPSG:3413 -dstalpha");
    translate("picture.tif", _i < 2 ? "warped.tif" : "plain.tif", FORMS[_i]);
    read_colors("picture.tif", 25);
    assert_ramps(25);
}
END_TEST

START_TEST(measured_light_is_stretched_alike_in_every_tile_of_a_folder) {
    write_picture("plain.tif", ramps, 1000, 10);
    test_make_folder("tiles");
    translate("tiles/west.tif", "plain.tif", "-ot UInt16 -scale 0 255 0 2000 -srcwin 0 0 100 200");
    translate("tiles/east.tif", "plain.tif",
              "-ot UInt16 -scale 0 255 0 2000 -srcwin 100 0 100 200");
    read_colors("tiles", 7);
    const sim_color *row = colors[SIZE / 2];
    ASSERT_NEAR(row[SIZE / 2].rgb[0], 0.55, 0.15);
    for (int i = 1; i < SIZE; i++) {
        ASSERT_NEAR(row[i].cover, 1, 1e-3);
        ASSERT_NEAR(row[i].rgb[0], row[i - 1].rgb[0], 0.01);
    }
}
END_TEST

START_TEST(a_blank_margin_shows_nothing_and_the_edge_fades) {
    static const char *const MARGINS[] = {"-dstnodata None -wo INIT_DEST=0",
                                          "-dstnodata None -wo INIT_DEST=255", "-dstnodata 7",
                                          "-dstalpha"};
    write_picture("plain.tif", ramps, 300, 10);
    char arguments[128];
    snprintf(arguments, sizeof arguments, "-te 9.48 46.49 9.52 46.51 %s", MARGINS[_i]);
    warp("picture.tif", "plain.tif", arguments);
    read_colors("picture.tif", 25);
    const sim_color *row = colors[SIZE / 2];
    ck_assert(row[0].cover == 0 && row[6].cover == 0 && row[SIZE / 2].cover > 0.999);
    ASSERT_NEAR(row[10].cover, 0.5, 0.3);
    ASSERT_NEAR(255 * row[9].rgb[2], 60, 2);
}
END_TEST

START_TEST(a_picture_gives_way_where_its_pixels_are_too_large) {
    write_picture("picture.tif", ramps, 1000, 30);
    read_colors("picture.tif", 20);
    ASSERT_NEAR(colors[9][9].sharpness, 1, 1e-3);
    read_colors("picture.tif", 0.5);
    ck_assert_double_lt(colors[9][9].sharpness, 0.1);
}
END_TEST

static void blue(double east_m, double north_m, double rgb[3]) {
    (void)east_m, (void)north_m;
    rgb[0] = rgb[1] = 20;
    rgb[2] = 200;
}

/* The overview is of another colour, to show which was read. */
START_TEST(distant_ground_is_read_from_an_overview) {
    write_picture("picture.tif", ramps, 1000, 4);
    write_picture("picture.tif.ovr", blue, 1000, 16);
    read_colors("picture.tif", 5);
    assert_ramps(5);
    read_colors("picture.tif", 40);
    ASSERT_NEAR(255 * colors[9][9].rgb[2], 200, 1);
}
END_TEST

static double slope(double east_m, double north_m) {
    return 500 + 0.1 * east_m + 0.01 * north_m;
}

START_TEST(heights_are_refused_and_a_distant_picture_is_noted) {
    write_raster("heights.tif", (raster_desc){.height = slope});
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    assert_refused((sim_world_desc){TRACK("line.geojson"), IMAGERY("heights.tif")},
                   "give it to --terrain");
    write_picture("picture.tif", ramps, 100, 10);
    translate("far.tif", "picture.tif", "-a_ullr 1 2 1.1 1.9");
    assert_noted(open_world((sim_world_desc){TRACK("line.geojson"), IMAGERY("far.tif")}),
                 "too far away");
}
END_TEST

SUITE(TEST_EACH(a_picture_lands_in_the_same_place_in_any_crs_and_depth, 4),
      TEST(measured_light_is_stretched_alike_in_every_tile_of_a_folder),
      TEST_EACH(a_blank_margin_shows_nothing_and_the_edge_fades, 4),
      TEST(a_picture_gives_way_where_its_pixels_are_too_large),
      TEST(distant_ground_is_read_from_an_overview),
      TEST(heights_are_refused_and_a_distant_picture_is_noted))
