/* Reading a map, and fitting it to the ground and the line. The line runs from west to east through
 * the origin, so x is east and z is south. */
#include "sim/geo/triangles.h"
#include "sim/map/canvas.h"
#include "tests/sim/fixtures.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <unistd.h>

#define TAG(key, value) "\"" key "\": \"" value "\""
#define BUILDING TAG("building", "yes")

static double hillside(double east_m, double north_m) {
    return 400 + 0.05 * north_m + 0.01 * east_m;
}

static const sim_world *open_map_over(height_fn *height) {
    if (access("line.geojson", F_OK) != 0) {
        WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    }
    write_raster("ground.tif", (raster_desc){.height = height});
    return open_world(
        (sim_world_desc){TERRAIN("ground.tif"), TRACK("line.geojson"), SCENERY("map.geojson")});
}

static const sim_map *map_of(const sim_world *world) {
    ck_assert_ptr_nonnull(sim_world_describe(world)->map);
    return sim_world_describe(world)->map;
}

/* The last to be painted. */
static const map_feature *feature_at(const sim_map *map, map_layer layer, double east_m,
                                     double north_m) {
    const map_found found =
        map_find(map, layer, sim_box_grow(sim_box_around((sim_vec3){east_m, 0, -north_m}), 1), 0);
    const map_feature *last = found.count > 0 ? found.items[found.count - 1] : NULL;
    free(found.items);
    return last;
}

static double height_at(const sim_map *map, double east_m, double north_m) {
    const map_feature *building = feature_at(map, MAP_BUILDINGS, east_m, north_m);
    ck_assert_ptr_nonnull(building);
    return building->height_m;
}

typedef struct spot {
    float height_m, water;
} spot;

static spot spot_at(const sim_world *world, double east_m, double north_m) {
    sim_ground *ground = sim_ground_open(world);
    spot at;
    sim_error error;
    ck_assert(sim_ground_read(
        ground, &(sim_grid){east_m, -north_m, 2, 1, &at.height_m, &at.water, NULL}, &error));
    sim_ground_close(ground);
    return at;
}

/* Boxes of `side_m`, `spacing_m` apart, five each way from a corner. */
static size_t add_block(feature *features, double east_m, double side_m, double spacing_m) {
    static char texts[50][160];
    static size_t used;
    for (int i = 0; i < 25; i++) {
        const int column = i % 5, row = i / 5;
        const double x = east_m + column * spacing_m, y = 300 + row * spacing_m;
        snprintf(texts[used], sizeof texts[0], "%g %g %g %g %g %g %g %g %g %g", x, y, x + side_m, y,
                 x + side_m, y + side_m, x, y + side_m, x, y);
        features[i] = TAGGED(texts[used++], BUILDING);
    }
    return 25;
}

START_TEST(a_height_comes_from_its_tag_or_its_storeys_unless_it_is_absurd) {
    WRITE_GEOJSON(
        "map.geojson",
        TAGGED("0 100 20 100 20 120 0 120 0 100", BUILDING ", " TAG("height", "100 ft")),
        TAGGED("300 100 320 100 320 120 300 120 300 100",
               BUILDING ", " TAG("building:levels", "7")),
        TAGGED("600 100 620 100 620 120 600 120 600 100", BUILDING ", " TAG("height", "99999")),
        TAGGED("900 100 920 100 920 120 900 120 900 100", TAG("building", "garage")),
        TAGGED("0 300 20 300 20 320 0 320 0 300", TAG("building", "no")));
    const sim_world *world = open_map_over(hillside);
    const sim_map *map = map_of(world);
    ASSERT_NEAR(height_at(map, 10, 110), 30.48, 0.01);
    ASSERT_NEAR(height_at(map, 310, 110), 21, 0.01);
    ASSERT_NEAR(height_at(map, 610, 110), 8, 5);
    ck_assert_double_lt(height_at(map, 910, 110), 3);
    ck_assert_uint_eq(map->counts[MAP_BUILDINGS], 4);
    assert_noted(world, "1 value ignored, such as height=99999");
    assert_noted(world, "1 feature skipped for having no tag");
    ck_assert(!map_needs_credit(map));
}
END_TEST

START_TEST(the_same_footprint_is_taller_in_a_dense_town) {
    feature features[50];
    size_t count = add_block(features, -1500, 25, 32);
    count += add_block(features + count, 0, 25, 200);
    write_features("map.geojson", features, count);
    const sim_map *map = map_of(open_map_over(hillside));
    ck_assert_double_gt(height_at(map, -1500 + 74, 374), 1.5 * height_at(map, 410, 710));
}
END_TEST

static double roof_m2(const sim_map *map, const map_feature *building) {
    size_t count;
    uint32_t *indices = geo_triangulate(map, building, &count);
    double sum_m2 = 0;
    for (size_t i = 0; i < count; i += 3) {
        const double twice_m2 =
            sim_turn(map_place(map->points[indices[i]]), map_place(map->points[indices[i + 1]]),
                     map_place(map->points[indices[i + 2]]));
        ck_assert_double_ge(twice_m2, 0);
        sum_m2 += twice_m2 / 2;
    }
    free(indices);
    return sum_m2;
}

START_TEST(open_and_crossed_outlines_are_mended_with_one_summary) {
    WRITE_GEOJSON("map.geojson", TAGGED("0 100 40 100 40 110 10 110 10 140 0 140", BUILDING),
                  TAGGED("200 100 240 140 240 100 200 140 200 100", BUILDING),
                  TAGGED("400 100 420 100", BUILDING));
    const sim_world *world = open_map_over(hillside);
    const sim_map *map = map_of(world);
    ASSERT_NEAR(roof_m2(map, feature_at(map, MAP_BUILDINGS, 5, 105)), 700, 10);
    ASSERT_NEAR(roof_m2(map, feature_at(map, MAP_BUILDINGS, 205, 120)), 400, 5);
    ASSERT_NEAR(roof_m2(map, feature_at(map, MAP_BUILDINGS, 235, 120)), 400, 5);
    ck_assert_uint_eq(map->counts[MAP_BUILDINGS], 2);
    ck_assert_uint_eq(sim_world_describe(world)->notice_count, 1);
    assert_noted(world, "1 outline closed; 1 outline untangled; 1 feature skipped for broken");
}
END_TEST

static void add_share(void *user, size_t sample, double share) {
    (void)sample;
    *(double *)user += share;
}

START_TEST(a_courtyard_has_no_roof_whichever_way_its_rings_run) {
    const sim_vec3 outer[] = {{0, 0, 0}, {30, 0, 0}, {33, 0, 30}, {3, 0, 30}};
    const sim_vec3 holes[2][4] = {{{10, 0, 10}, {20, 0, 10}, {20, 0, 20}, {10, 0, 20}},
                                  {{10, 0, 10}, {10, 0, 20}, {20, 0, 20}, {20, 0, 10}}};
    sim_map map = {0};
    map_begin(&map, (map_feature){.kind = MAP_BUILDING});
    ck_assert(map_add_part(&map, outer, 4) && map_add_part(&map, holes[_i], 4));
    map_finish(&map);
    ASSERT_NEAR(roof_m2(&map, map.features), 800, 1e-6);
    double samples = 0;
    map_fill(&(map_canvas){&map, -7.3, -5.1, 2, 30}, map.features, add_share, &samples);
    ASSERT_NEAR(4 * samples, 800, 8);
    map_free(&map);
}
END_TEST

START_TEST(the_index_finds_what_a_search_of_everything_does) {
    uint64_t seed = 7;
    sim_map map = {0};
    for (int i = 0; i < 2000; i++) {
        const sim_vec3 from = {(double)random_below(&seed, 9000) - 4500, 0,
                               (double)random_below(&seed, 9000) - 4500};
        const sim_vec3 run = {exp2((double)random_below(&seed, 13)), 0,
                              (double)random_below(&seed, 200)};
        map_begin(&map, (map_feature){.kind = i % 2 ? MAP_STREET : MAP_STREAM});
        map_add_part(&map, (const sim_vec3[]){from, sim_add(from, run)}, 2);
    }
    map_finish(&map);
    for (int i = 0; i < 200; i++) {
        const sim_box box =
            sim_box_grow(sim_box_around((sim_vec3){43.0 * i - 4000, 0, 4000 - 37.0 * i}), 3.0 * i);
        const map_found found = map_find(&map, MAP_ROADS, box, 0);
        size_t count = 0;
        for (size_t k = 0; k < map.feature_count; k++) {
            const map_feature *f = &map.features[k];
            if (f->kind == MAP_STREET && sim_boxes_meet(f->box, box)) {
                ck_assert(count < found.count && found.items[count++] == f);
            }
        }
        ck_assert_uint_eq(count, found.count);
        free(found.items);
    }
    map_free(&map);
}
END_TEST

START_TEST(a_building_is_cut_back_from_the_line_but_not_from_a_tunnel) {
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 500 0"),
                  TAGGED("500 0 1500 0", TAG("tunnel", "yes")), LINE("1500 0 2000 0"));
    WRITE_GEOJSON("map.geojson", TAGGED("0 -20 30 -20 30 20 0 20 0 -20", BUILDING),
                  TAGGED("1000 -20 1030 -20 1030 20 1000 20 1000 -20", BUILDING));
    const sim_map *map = map_of(open_map_over(hillside));
    ck_assert_ptr_null(feature_at(map, MAP_BUILDINGS, 15, 1));
    ck_assert(feature_at(map, MAP_BUILDINGS, 15, 6) && feature_at(map, MAP_BUILDINGS, 15, -6));
    ASSERT_NEAR(feature_at(map, MAP_BUILDINGS, 1015, 0)->area_m2, 1200, 20);
}
END_TEST

START_TEST(a_lake_is_level_and_lies_below_its_banks) {
    WRITE_GEOJSON("map.geojson",
                  TAGGED("0 300 300 300 300 500 0 500 0 300", TAG("natural", "water")));
    const sim_world *world = open_map_over(hillside);
    const spot low = spot_at(world, 10, 310), high = spot_at(world, 290, 490);
    ck_assert(low.water == 1 && high.water == 1 && low.height_m == high.height_m);
    const double banks[][2] = {{150, 288}, {150, 512}, {-12, 320}, {312, 400}};
    for (size_t i = 0; i < COUNT_OF(banks); i++) {
        const spot bank = spot_at(world, banks[i][0], banks[i][1]);
        ck_assert(bank.water == 0 && bank.height_m > low.height_m + 0.5);
    }
    ASSERT_NEAR(spot_at(world, 150, 600).height_m, hillside(150, 600), 0.1);
}
END_TEST

static double bumpy(double east_m, double north_m) {
    return 400 - 0.004 * east_m + 3 * sin(east_m / 110) + 0.03 * north_m;
}

START_TEST(a_river_in_pieces_never_runs_uphill_and_is_level_across) {
    WRITE_GEOJSON(
        "map.geojson",
        TAGGED("0 500 100 500 200 500 300 500 400 500 500 500 600 500 700 500 800 500",
               TAG("waterway", "river")),
        TAGGED("-800 500 -700 500 -600 500 -500 500 -400 500 -300 500 -200 500 -100 500 0 500",
               TAG("waterway", "river")),
        TAGGED("-800 440 800 440 800 560 -800 560 -800 440",
               TAG("natural", "water") ", " TAG("water", "river")));
    const sim_world *world = open_map_over(bumpy);
    double before_m = INFINITY;
    for (int east_m = -700; east_m <= 700; east_m += 50) {
        const spot left = spot_at(world, east_m, 550), right = spot_at(world, east_m, 450);
        ck_assert(left.water == 1 && right.water == 1);
        ASSERT_NEAR(left.height_m, right.height_m, 0.05);
        ck_assert_double_le(left.height_m, before_m + 0.01);
        before_m = left.height_m;
    }
    ck_assert_double_gt(spot_at(world, -700, 500).height_m, before_m + 1);
}
END_TEST

static double low_land(double east_m, double north_m) {
    return 9 + 0.001 * east_m + 0.001 * north_m;
}

/* The land is on the left: to the north of the first coast, and to the south of the second. */
START_TEST(the_sea_lies_on_the_right_of_the_coast_and_around_its_islands) {
    const char *coast = TAG("natural", "coastline");
    if (_i == 0) {
        WRITE_GEOJSON("map.geojson", TAGGED("0 -400 900 -300 1800 -400", coast),
                      TAGGED("-1800 -400 0 -400", coast),
                      TAGGED("-200 -900 200 -900 200 -700 -200 -700 -200 -900", coast));
    } else {
        WRITE_GEOJSON("map.geojson", TAGGED("1800 400 900 300 0 400", coast),
                      TAGGED("0 400 -1800 400", coast),
                      TAGGED("-200 700 200 700 200 900 -200 900 -200 700", coast));
    }
    const sim_world *world = open_map_over(low_land);
    const double seaward = _i ? 1 : -1;
    const spot sea = spot_at(world, -900, 600 * seaward);
    ck_assert(sea.water == 1 && sea.height_m == 0);
    ck_assert(spot_at(world, 900, 320 * seaward).water == 1 &&
              spot_at(world, 900, 280 * seaward).water == 0);
    ck_assert(spot_at(world, 0, 800 * seaward).water == 0 &&
              spot_at(world, 0, -800 * seaward).water == 0);
    ck_assert_msg(spot_at(world, 2800, 1500 * seaward).water == 0,
                  "land beyond the map is flooded");
}
END_TEST

START_TEST(a_bridge_clears_the_line_and_its_roads_climb_to_it) {
    const char *road = TAG("highway", "primary"),
               *bridge = TAG("highway", "primary") ", " TAG("bridge", "yes");
    WRITE_GEOJSON("map.geojson", TAGGED("0 -20 0 1", bridge), TAGGED("0 20 0 1", bridge),
                  TAGGED("0 20 0 50", road), TAGGED("0 50 0 200 0 400", road));
    const sim_world *world = open_map_over(low_land);
    const sim_map *map = map_of(world);
    const double rail_m = sim_track_pose(sim_world_track(world), 2000).position.y;
    const map_line deck = map_part_of(map, feature_at(map, MAP_ROADS, 0, 0), 0);
    ck_assert_uint_eq(deck.count, 3);
    ASSERT_NEAR(deck.points[1].height_m, rail_m + 8, 0.5);
    const map_line near = map_part_of(map, feature_at(map, MAP_ROADS, 0, 35), 0);
    const map_line far = map_part_of(map, feature_at(map, MAP_ROADS, 0, 300), 0);
    ASSERT_NEAR(spot_at(world, 0, 20).height_m + near.points[0].height_m, deck.points[1].height_m,
                0.3);
    ck_assert(far.points[0].height_m > 4 && far.points[0].height_m == near.points[1].height_m);
    ck_assert(far.points[1].height_m == 0);
}
END_TEST

static double mountainside(double east_m, double north_m) {
    return 900 + 0.5 * north_m + 0.001 * east_m;
}

START_TEST(a_yard_is_level_with_the_line) {
    WRITE_GEOJSON("map.geojson", TAGGED("-300 6 300 6", TAG("railway", "rail")),
                  TAGGED("-300 12 300 12", TAG("railway", "rail")));
    const sim_world *world = open_map_over(mountainside);
    const double bed_m = spot_at(world, 0, 0).height_m;
    ASSERT_NEAR(spot_at(world, 0, 13).height_m, bed_m, 0.1);
    ck_assert_double_lt(spot_at(world, 0, -13).height_m, bed_m - 3);
    ck_assert_double_gt(spot_at(world, 600, 13).height_m, bed_m + 3);
}
END_TEST

START_TEST(only_what_can_be_seen_is_kept_and_only_once) {
    WRITE_GEOJSON("map.geojson", TAGGED("0 900 9 900 9 909 0 900", BUILDING),
                  TAGGED("0 9000 9 9000 9 9009 0 9000", BUILDING),
                  TAGGED("0 9000 900 9000 900 9900 0 9000", TAG("landuse", "forest")),
                  TAGGED("0 50 99 50", TAG("highway", "primary") ", " TAG("tunnel", "yes")));
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    const sim_map *map = map_of(open_world(
        (sim_world_desc){TRACK("line.geojson"), SCENERY("map.geojson", "./map.geojson")}));
    ck_assert(map->counts[MAP_BUILDINGS] == 1 && map->counts[MAP_LAND] == 1 &&
              map->counts[MAP_ROADS] == 0);
}
END_TEST

static void write_extract(void) {
    write_text(
        "x.osm",
        "<osm version='0.6'><node id='1' lat='46.5' lon='9.48'/><node id='2' lat='46.5' "
        "lon='9.52'/>"
        "<node id='3' lat='46.501' lon='9.5'/><node id='4' lat='46.501' lon='9.5002'/>"
        "<node id='5' lat='46.5012' lon='9.5002'/>"
        "<way id='1'><nd ref='1'/><nd ref='2'/><tag k='railway' v='rail'/></way>"
        "<way id='2'><nd ref='3'/><nd ref='4'/><nd ref='5'/><nd ref='3'/><tag k='building' "
        "v='yes'/></way>"
        "<way id='3' action='delete'><nd ref='3'/><nd ref='1'/><tag k='highway' v='primary'/></way>"
        "<relation id='1'><member type='way' ref='99' role='outer'/><tag k='type' "
        "v='multipolygon'/>"
        "<tag k='landuse' v='forest'/></relation></osm>");
}

START_TEST(an_extract_brings_its_scenery_unless_told_not_to) {
    write_extract();
    const sim_world *world = open_world((sim_world_desc){TRACK("x.osm")});
    const sim_map *map = map_of(world);
    ck_assert(map_needs_credit(map) && map->counts[MAP_BUILDINGS] == 1 &&
              map->counts[MAP_ROADS] == 0);
    assert_noted(world, "1 relation skipped for being cut");
    ck_assert_ptr_null(
        sim_world_describe(open_world((sim_world_desc){TRACK("x.osm"), .no_scenery = true}))->map);
}
END_TEST

START_TEST(a_file_that_cannot_give_scenery_is_refused) {
    WRITE_GEOJSON("line.geojson", LINE("-2000 0 2000 0"));
    assert_refused((sim_world_desc){TRACK("line.geojson"), SCENERY("line.geojson")},
                   "holds no scenery");
    assert_refused((sim_world_desc){SCENERY("line.geojson")}, "add --track or --terrain");
    write_extract();
    cut_in_half("x.osm");
    assert_refused((sim_world_desc){TRACK("line.geojson"), SCENERY("x.osm")}, "x.osm");
    ck_assert_int_eq(truncate("x.osm", (off_t)2049 << 20), 0);
    assert_refused((sim_world_desc){TRACK("line.geojson"), SCENERY("x.osm")}, "limit of 2048 MB");
}
END_TEST

SUITE(TEST(a_height_comes_from_its_tag_or_its_storeys_unless_it_is_absurd),
      TEST(the_same_footprint_is_taller_in_a_dense_town),
      TEST(open_and_crossed_outlines_are_mended_with_one_summary),
      TEST_EACH(a_courtyard_has_no_roof_whichever_way_its_rings_run, 2),
      TEST(the_index_finds_what_a_search_of_everything_does),
      TEST(a_building_is_cut_back_from_the_line_but_not_from_a_tunnel),
      TEST(a_lake_is_level_and_lies_below_its_banks),
      TEST(a_river_in_pieces_never_runs_uphill_and_is_level_across),
      TEST_EACH(the_sea_lies_on_the_right_of_the_coast_and_around_its_islands, 2),
      TEST(a_bridge_clears_the_line_and_its_roads_climb_to_it), TEST(a_yard_is_level_with_the_line),
      TEST(only_what_can_be_seen_is_kept_and_only_once),
      TEST(an_extract_brings_its_scenery_unless_told_not_to),
      TEST(a_file_that_cannot_give_scenery_is_refused))
