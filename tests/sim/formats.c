/* GTFS feeds, and files that cannot be read as a track. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <cpl_conv.h>
#include <cpl_string.h>

static void add_table(const char *name, const char *text) {
    write_text("table", "%s", text);
    ck_assert_int_eq(CPLCopyFile(CPLSPrintf("/vsizip/feed.zip/%s", name), "table"), 0);
}

/* A main line with a bend between its stops, a short branch, and a long bus route. */
static void write_feed(bool shapes) {
    add_table("routes.txt", "\xef\xbb\xbfroute_id,route_short_name,route_long_name,route_type\r\n"
                            "a,S1,\"Main, Line\",2\r\nb,S2,Branch,109\r\nc,7,Bus,3\r\n");
    add_table("trips.txt", "route_id,trip_id,shape_id\na,1,A\nb,2,B\nc,3,C\n");
    add_table("stops.txt",
              "stop_id,stop_name,stop_lat,stop_lon\nw,West,46.5,9.5\ne,East,46.5,9.54\n"
              "n,North,46.51,9.5\nk,Kerb,46.505,9.52\n");
    add_table("stop_times.txt",
              "trip_id,stop_id,stop_sequence\n1,w,1\n1,e,2\n2,w,1\n2,n,2\n3,k,1\n");
    if (shapes) {
        add_table("shapes.txt", "shape_id,shape_pt_lat,shape_pt_lon,shape_pt_sequence\n"
                                "A,46.5,9.54,10\nA,46.5,9.5,1\nA,46.505,9.52,2\n"
                                "B,46.5,9.5,1\nB,46.51,9.5,2\nC,46.505,9.52,1\nC,46.7,9.52,2\n");
    }
}

START_TEST(a_feed_gives_its_rail_shapes_and_their_stops) {
    write_feed(true);
    const sim_track *track = open_track((sim_world_desc){TRACK("feed.zip"), .line = "s1"});
    ASSERT_NEAR(sim_track_length_m(track), 3265, 10);
    size_t count = 0;
    ck_assert_str_eq(sim_track_stations(track, &count)[1].name, "East");
    ck_assert_uint_eq(count, 2);
    track = open_track((sim_world_desc){TRACK("feed.zip"), .line = "Branch"});
    ASSERT_NEAR(sim_track_length_m(track), 1112, 2);
    const sim_world *all = open_world((sim_world_desc){TRACK("feed.zip")});
    ck_assert_double_lt(sim_track_length_m(sim_world_track(all)), 5000);
    assert_noted(all, "2 rail routes");
}

START_TEST(a_feed_with_no_shapes_runs_from_stop_to_stop) {
    write_feed(false);
    const sim_world *world = open_world((sim_world_desc){TRACK("feed.zip"), .line = "Main Line"});
    ASSERT_NEAR(sim_track_length_m(sim_world_track(world)), 3070, 3);
    assert_noted(world, "no shapes");
}

START_TEST(an_unreadable_format_is_named_with_its_cure) {
    static const struct {
        const char *path, *text, *words;
    } CASES[] = {
        {"map.osm.bz2", "BZh91AY&SY", "bunzip2"},
        {"export.json", "{\"version\": 0.6, \"elements\": [{\"type\": \"way\"}]}", "Overpass JSON"},
        {"export.osm",
         "<osm version='0.6' generator='Overpass API'><way id='1'><nd ref='1' lat='46' lon='9'/>"
         "<nd ref='2' lat='46' lon='9.1'/><tag k='railway' v='rail'/></way></osm>",
         "[out:xml]"},
        {"ride.tcx", "<?xml version='1.0'?><TrainingCenterDatabase/>", "gpsbabel -i gtrnctr"},
        {"line.geojson", "<!DOCTYPE html><html></html>", "a web page"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        write_text(CASES[i].path, "%s", CASES[i].text);
        assert_refused((sim_world_desc){TRACK(CASES[i].path)}, CASES[i].words);
    }
}

SUITE(TEST(a_feed_gives_its_rail_shapes_and_their_stops),
      TEST(a_feed_with_no_shapes_runs_from_stop_to_stop),
      TEST(an_unreadable_format_is_named_with_its_cure))
