/* Which features of a file are track and stations, and what their attributes say. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#define TAG(key, value) "\"" key "\": \"" value "\""
#define AND ", "
#define RAIL TAG("railway", "rail")
#define THE_FILE TRACK("line.geojson")

static double length_m(const sim_world *world) {
    return sim_track_length_m(sim_world_track(world));
}

static const char *calls(const sim_world *world) {
    static char text[128];
    size_t count = 0;
    const sim_station *stations = sim_track_stations(sim_world_track(world), &count);
    text[0] = '\0';
    for (size_t i = 0, used = 0; i < count; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s;", stations[i].name);
    }
    return text;
}

START_TEST(several_files_make_one_railway) {
    WRITE_GEOJSON("a.geojson", LINE("0 0 3000 0"));
    WRITE_GEOJSON("b.geojson", TAGGED("3000 0 7000 0", RAIL));
    write_text("stops.csv", "name;lon;lat\nAlpha;9,5;46,5\n");
    const sim_world *world =
        open_world((sim_world_desc){TRACK("a.geojson", "b.geojson", "stops.csv")});
    ASSERT_NEAR(length_m(world), 7000, 2);
    ck_assert_str_eq(calls(world), "Alpha;");
}

START_TEST(a_route_relation_is_track_and_a_line_is_chosen_by_name) {
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 8000 0", TAG("route", "train") AND TAG("ref", "S1")),
                  TAGGED("0 900 300 900", RAIL AND TAG("name", "Pier Line")));
    ASSERT_NEAR(length_m(open_world((sim_world_desc){THE_FILE})), 8000, 2);
    ASSERT_NEAR(length_m(open_world((sim_world_desc){THE_FILE, .line = "pier line"})), 300, 1);
    assert_refused((sim_world_desc){THE_FILE, .line = "Dock"}, "\"S1\", \"Pier Line\"");
}

START_TEST(tags_are_found_under_other_keys_and_inside_a_field) {
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 3000 0 6000 0", TAG("fclass", "rail")),
                  TAGGED("3000 0 9000 900", TAG("fclass", "tram")));
    ASSERT_NEAR(length_m(open_world((sim_world_desc){THE_FILE})), 6000, 2);
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 3000 0", "\"tags\": {" RAIL "}"),
                  TAGGED("3000 0 4000 0", "\"tags\": {" RAIL AND TAG("tunnel", "yes") "}"),
                  TAGGED("4000 0 9000 0", "\"tags\": {" TAG("highway", "primary") "}"));
    const sim_world *world = open_world((sim_world_desc){THE_FILE});
    ASSERT_NEAR(length_m(world), 4000, 2);
    ASSERT_NEAR(structure_length_m(sim_world_track(world), SIM_TUNNEL), 1000, 11);
    assert_noted(world, "left out feature 3");
}

START_TEST(stops_are_stations_and_a_metro_station_is_not_the_main_lines) {
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 6000 0", RAIL),
                  TAGGED("3000 -900 3000 900", TAG("railway", "subway")),
                  TAGGED("0 0", TAG("railway", "stop") AND TAG("name", "Alpha")),
                  TAGGED("3000 20", TAG("railway", "station") AND TAG("station", "subway")
                                        AND TAG("name", "Metro")),
                  TAGGED("4000 0", TAG("name", "Bakery")),
                  TAGGED("6000 0", TAG("railway", "halt") AND TAG("name", "Beta")));
    const sim_world *world = open_world((sim_world_desc){THE_FILE});
    ck_assert_str_eq(calls(world), "Alpha;Beta;");
    assert_noted(world, "left out \"Bakery\"");
    assert_refused((sim_world_desc){THE_FILE, .from = "Alpha", .to = "Metro"},
                   "another line (a subway)");
}

START_TEST(a_map_gives_stations_as_areas_with_their_height_and_no_deleted_way) {
    write_text(
        "edit.osm",
        "<osm version='0.6'><node id='1' lon='9.5' lat='46.5'/>"
        "<node id='2' lon='9.52' lat='46.5'/><node id='3' lon='9.6' lat='46.5'/>"
        "<node id='4' lon='9.51' lat='46.5002'/><node id='5' lon='9.511' lat='46.5002'/>"
        "<node id='6' lon='9.511' lat='46.5004'/>"
        "<way id='1'><nd ref='1'/><nd ref='2'/><tag k='railway' v='rail'/></way>"
        "<way id='2' action='delete'><nd ref='2'/><nd ref='3'/><tag k='railway' v='rail'/></way>"
        "<way id='3'><nd ref='4'/><nd ref='5'/><nd ref='6'/><nd ref='4'/><tag k='ele' v='812'/>"
        "<tag k='railway' v='station'/><tag k='name' v='Hall'/></way></osm>");
    const sim_world *world = open_world((sim_world_desc){TRACK("edit.osm")});
    ASSERT_NEAR(length_m(world), 1535, 2);
    ck_assert_str_eq(calls(world), "Hall;");
    size_t count = 0;
    ASSERT_NEAR(sim_track_stations(sim_world_track(world), &count)->height_m, 812, 1e-9);
}

START_TEST(speed_gauge_and_wires_follow_the_tags) {
    WRITE_GEOJSON("line.geojson",
                  TAGGED("0 0 1000 0", TAG("maxspeed", "30") AND TAG("electrified", "no")),
                  TAGGED("1000 0 2000 0", TAG("maxspeed", "50 mph") AND TAG("gauge", "1000")),
                  TAGGED("2000 0 3000 0", TAG("maxspeed:forward", "500")),
                  TAGGED("3000 0 4000 0", TAG("maxspeed", "fast")));
    const sim_world *world = open_world((sim_world_desc){THE_FILE});
    const double limits_kmh[] = {30, 80, 350, 120};
    for (int i = 0; i < 4; i++) {
        const double at_m = 500 + 1000.0 * i;
        const sim_tags tags = sim_track_tags(sim_world_track(world), at_m);
        ASSERT_NEAR(sim_track_limit_mps(sim_world_track(world), at_m, at_m) * 3.6, limits_kmh[i],
                    1e-6);
        ck_assert_int_eq(tags.gauge_mm, 1000);
        ck_assert_int_eq((tags.flags & SIM_TAG_NO_WIRES) != 0, i == 0);
    }
    assert_noted(world, "ignored maxspeed=fast");
}

START_TEST(a_broken_coordinate_is_never_dropped_in_silence) {
#define GOOD "[[9.5, 46.5], [9.52, 46.5]]"
#define FEATURE(type, coordinates)                                                                 \
    "{\"type\": \"Feature\", \"geometry\": {\"type\": \"" type "\", \"coordinates\": " coordinates \
    "}}"
    static const char *const FEATURES[] = {
        FEATURE("LineString", GOOD) AND FEATURE("LineString", "[[9.52, 46.5], [null, 46.5]]"),
        FEATURE("MultiLineString", "[" GOOD ", [[9.52, 46.5], [9.6]]]"),
        FEATURE("MultiLineString", "[" GOOD ", [[9.52, 46.5], null]]"),
    };
    write_text("line.geojson", "{\"type\": \"FeatureCollection\", \"features\": [%s]}",
               FEATURES[_i]);
    assert_noted(open_world((sim_world_desc){THE_FILE}), "missing or broken");
}

SUITE(TEST(several_files_make_one_railway),
      TEST(a_route_relation_is_track_and_a_line_is_chosen_by_name),
      TEST(tags_are_found_under_other_keys_and_inside_a_field),
      TEST(stops_are_stations_and_a_metro_station_is_not_the_main_lines),
      TEST(a_map_gives_stations_as_areas_with_their_height_and_no_deleted_way),
      TEST(speed_gauge_and_wires_follow_the_tags),
      TEST_EACH(a_broken_coordinate_is_never_dropped_in_silence, 3))
