/* Track files as people have them. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal_utils.h>
#include <unistd.h>

#define LINE_JSON(coordinates) "{\"type\": \"LineString\", \"coordinates\": [" coordinates "]}"
#define CLEAN LINE_JSON("[9.5, 46.5], [9.51, 46.502], [9.52, 46.5]")
#define GPX(body) "<?xml version='1.0'?>\n<gpx version='1.1' creator='test'>" body "</gpx>\n"
#define GPX_POINTS(tag)                                                                            \
    "<" tag " lon='9.5' lat='46.5'><name>1</name></" tag "><" tag " lon='9.51' lat='46.502'/>"     \
    "<" tag " lon='9.52' lat='46.5'><ele>0</ele></" tag ">"
#define OSM(railway)                                                                               \
    "<?xml version='1.0'?>\n<osm version='0.6'><node id='7' lon='9.5' lat='46.5'/>"                \
    "<node id='2' lon='9.51' lat='46.502'><tag k='railway' v='halt'/><tag k='name' "               \
    "v='Mid'/></node>"                                                                             \
    "<node id='3' lon='9.52' lat='46.5'><tag k='name' v='Bakery'/></node>"                         \
    "<node id='4' lon='9.6' lat='46.49'/>"                                                         \
    "<way id='1'><nd ref='7'/><nd ref='2'/><tag k='railway' v='" railway "'/></way>"               \
    "<way id='2'><nd ref='2'/><nd ref='3'/><tag k='railway' v='" railway "'/>"                     \
    "<tag k='tunnel' v='yes'/></way>"                                                              \
    "<way id='3'><nd ref='3'/><nd ref='4'/><tag k='highway' v='primary'/></way></osm>\n"

static const sim_track *track_of(const char *path) {
    return open_track((sim_world_desc){TRACK(path)});
}

static void convert(const char *to, const char *arguments) {
    char **list = CSLTokenizeString(arguments);
    GDALVectorTranslateOptions *options = GDALVectorTranslateOptionsNew(list, NULL);
    GDALDatasetH source = GDALOpenEx("clean.geojson", GDAL_OF_VECTOR, NULL, NULL, NULL);
    GDALDatasetH result = GDALVectorTranslate(to, NULL, 1, &source, options, NULL);
    ck_assert_ptr_nonnull(result);
    GDALClose(result);
    GDALClose(source);
    GDALVectorTranslateOptionsFree(options);
    CSLDestroy(list);
}

START_TEST(the_same_line_in_any_format_gives_the_same_railway) {
    write_text("clean.geojson", CLEAN);
    write_text("untidy.json", "\xef\xbb\xbf" LINE_JSON("[9.5, 46.5, 0], [9.51, 46.502, 0],\r\n"
                                                       "[9.51, 46.502, 0], [9.52, 46.5, 0]"));
    write_text("track.gpx", GPX("<trk><trkseg>" GPX_POINTS("trkpt") "</trkseg></trk>"));
    write_text("route.gpx", GPX("<rte>" GPX_POINTS("rtept") "</rte>"));
    write_text("map.osm", OSM("rail"));
    ck_assert_int_eq(CPLCopyFile("/vsigzip/map.osm.gz", "map.osm"), 0);
    convert("line.kml", "-f KML");
    convert("line.shp", "-t_srs EPSG:32632");
    convert("line.gpkg", "-t_srs EPSG:2056 -nlt MULTILINESTRING");
    const char *const paths[] = {"untidy.json", "track.gpx", "route.gpx", "map.osm.gz",
                                 "line.kml",    "line.shp",  "line.gpkg"};
    const sim_track *clean = track_of("clean.geojson");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const sim_track *track = track_of(paths[i]);
        for (int m = 0; m < 2000; m += 100) {
            const double off_m =
                sim_distance(sim_track_pose(track, m).position, sim_track_pose(clean, m).position);
            ck_assert_msg(off_m < 0.02, "%s is %g m off", paths[i], off_m);
        }
    }
    ck_assert_int_ne(access("map.osm.gz.properties", F_OK), 0);
}
END_TEST

START_TEST(osm_gives_only_railways_with_their_stations_and_tags) {
    write_text("map.osm", OSM("narrow_gauge"));
    const sim_track *track = track_of("map.osm");
    size_t count = 0;
    ck_assert_str_eq(sim_track_stations(track, &count)[0].name, "Mid");
    ck_assert_uint_eq(count, 1);
    ASSERT_NEAR(structure_length_m(track, SIM_TUNNEL), sim_track_length_m(track) / 2, 6);
    write_text("gone.osm", OSM("abandoned"));
    assert_refused((sim_world_desc){TRACK("gone.osm")}, "no railway line");
}
END_TEST

START_TEST(names_stay_text) {
    WRITE_GEOJSON("line.geojson", TAGGED("0 0 1000 0", "\"name\": \"100%s\\u00a0line\""),
                  STATION("500 0", " Grüm,\\n\\\"%n\\u001b[2J "));
    const sim_world *world = open_world((sim_world_desc){TRACK("line.geojson")});
    size_t count = 0;
    ck_assert_str_eq(sim_world_describe(world)->name, "100%s line");
    ck_assert_str_eq(sim_track_stations(sim_world_track(world), &count)[0].name, "Grüm, \"%n [2J");
}
END_TEST

START_TEST(unusable_tracks_are_refused_with_their_cause) {
    static const struct {
        const char *path, *text, *words;
    } CASES[] = {
        {"point.geojson", "{\"type\": \"Point\", \"coordinates\": [9, 46]}", "no line"},
        {"swapped.geojson", LINE_JSON("[35.6, 139.7], [35.7, 139.7]"), "swapped"},
        {"metres.geojson", LINE_JSON("[2600000, 1200000], [2601000, 1200000]"), "CRS"},
        {"long.geojson", LINE_JSON("[0, 0], [50, 0]"), "limit of 5000 km"},
        {"short.geojson", LINE_JSON("[0, 0], [0.0001, 0]"), "at least 100 m"},
        {"empty.gpx", "", "is empty"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        write_text(CASES[i].path, "%s", CASES[i].text);
        assert_refused((sim_world_desc){TRACK(CASES[i].path)}, CASES[i].words);
    }
    write_text("clean.geojson", CLEAN);
    convert("bare.shp", "");
    unlink("bare.prj");
    assert_refused((sim_world_desc){TRACK("bare.shp")}, ".prj");
    ck_assert_int_eq(truncate("empty.gpx", (off_t)2049 << 20), 0);
    assert_refused((sim_world_desc){TRACK("empty.gpx")}, "limit of 2048 MB");
}
END_TEST

START_TEST(a_cut_off_file_is_never_taken_for_a_shorter_line) {
    write_text("cut.geojson", CLEAN);
    write_text("cut.gpx",
               GPX("<trk><trkseg>" GPX_POINTS("trkpt") "</trkseg></trk>"
                                                       "<trk><trkseg>" GPX_POINTS("trkpt")
                                                           GPX_POINTS("trkpt") "</trkseg></trk>"));
    write_text("cut.osm", OSM("rail"));
    const char *const paths[] = {"cut.geojson", "cut.gpx", "cut.osm"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        cut_in_half(paths[i]);
        assert_refused((sim_world_desc){TRACK(paths[i])}, "cut off");
    }
}
END_TEST

SUITE(TEST(the_same_line_in_any_format_gives_the_same_railway),
      TEST(osm_gives_only_railways_with_their_stations_and_tags), TEST(names_stay_text),
      TEST(unusable_tracks_are_refused_with_their_cause),
      TEST(a_cut_off_file_is_never_taken_for_a_shorter_line))
