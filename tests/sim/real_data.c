/* Real elevation and real lines, which are no part of the repository. */
#include "tests/sim/fixtures.h"
#include "tests/support/suite.h"

#include <unistd.h>

START_TEST(the_bernina_line_comes_near_its_published_heights) {
    const sim_track *track = open_track((sim_world_desc){
        TERRAIN(REAL_DATA "/bernina"), TRACK(REAL_DATA "/bernina/bernina-with-stations.geojson")});
    ASSERT_NEAR(sim_track_length_m(track), 60700, 300);
    ck_assert_double_le(steepest_grade(track), 0.07);
    size_t count = 0;
    const sim_station *stations = sim_track_stations(track, &count);
    ck_assert_uint_eq(count, 22);
    static const struct {
        size_t index;
        const char *name;
        double height_m;
    } PUBLISHED[] = {{0, "St. Moritz", 1775}, {9, "Ospizio Bernina", 2253}, {21, "Tirano", 429}};
    for (size_t i = 0; i < COUNT_OF(PUBLISHED); i++) {
        const sim_station *station = &stations[PUBLISHED[i].index];
        ck_assert_str_eq(station->name, PUBLISHED[i].name);
        ASSERT_NEAR(sim_track_pose(track, station->distance_m).position.y, PUBLISHED[i].height_m,
                    15);
    }
}
END_TEST

START_TEST(the_glacier_express_crosses_the_oberalp_and_tunnels_under_furka_and_albula) {
    const sim_track *track = open_track((sim_world_desc){
        TERRAIN(REAL_DATA "/glacier"), TRACK(REAL_DATA "/glacier/glacier-express.geojson")});
    static const struct {
        int from_m, to_m;
        double top_m;
        sim_structure structure;
    } SUMMITS[] = {{88000, 100000, 1564, SIM_TUNNEL},
                   {110000, 130000, 2033, SIM_ON_GROUND},
                   {260000, 279000, 1820, SIM_TUNNEL}};
    for (size_t i = 0; i < COUNT_OF(SUMMITS); i++) {
        double top_m = 0;
        int matching_m = 0;
        for (int m = SUMMITS[i].from_m; m < SUMMITS[i].to_m; m += 50) {
            top_m = fmax(top_m, sim_track_pose(track, m).position.y);
            matching_m += sim_track_structure(track, m) == SUMMITS[i].structure ? 50 : 0;
        }
        ASSERT_NEAR(top_m, SUMMITS[i].top_m, 60);
        ck_assert_int_gt(matching_m, 5000);
    }
}
END_TEST

START_TEST(the_goldenpass_line_tunnels_under_the_col_de_jaman) {
    const sim_track *track =
        open_track((sim_world_desc){TERRAIN(REAL_DATA "/goldenpass"),
                                    TRACK(REAL_DATA "/goldenpass/goldenpass-express.geojson")});
    ASSERT_NEAR(sim_track_length_m(track), 115340, 400);
    ck_assert_int_eq(sim_track_structure(track, 13800), SIM_TUNNEL);
    ck_assert_double_lt(structure_length_m(track, SIM_VIADUCT), 2000);
}
END_TEST

START_TEST(the_tende_line_names_its_missing_tile) {
    const sim_world *world =
        open_world((sim_world_desc){TERRAIN(REAL_DATA "/merveilles"),
                                    TRACK(REAL_DATA "/merveilles/train-des-merveilles.geojson")});
    ASSERT_CONTAINS(sim_world_describe(world)->notices[0], "SRTM tile N44E007");
    ck_assert_double_lt(structure_length_m(sim_world_track(world), SIM_VIADUCT), 3000);
}
END_TEST

START_TEST(downloaded_formats_open) {
    const sim_world *patagonia =
        open_world((sim_world_desc){TERRAIN(REAL_DATA "/formats/S46W066.hgt.gz")});
    ASSERT_NEAR(sim_world_describe(patagonia)->latitude_deg, -45.5, 1e-6);
    const sim_world *portland =
        open_world((sim_world_desc){TERRAIN(REAL_DATA "/formats/portland-ned-nodata.tif")});
    ASSERT_NEAR(sim_world_describe(portland)->longitude_deg, -122.67, 1e-3);
    assert_refused((sim_world_desc){TERRAIN(REAL_DATA "/formats/colorado-no-crs.asc")}, "CRS");
    size_t count = 0;
    sim_track_stations(open_track((sim_world_desc){TRACK(REAL_DATA "/formats/krems.osm.gz")}),
                       &count);
    ck_assert_uint_eq(count, 2);
}
END_TEST

int main(void) {
    if (access(REAL_DATA, R_OK) != 0) {
        puts("Skipped: there is no real data in " REAL_DATA);
        return 0;
    }
    const suite_entry entries[] = {
        TEST(the_bernina_line_comes_near_its_published_heights),
        TEST(the_glacier_express_crosses_the_oberalp_and_tunnels_under_furka_and_albula),
        TEST(the_goldenpass_line_tunnels_under_the_col_de_jaman),
        TEST(the_tende_line_names_its_missing_tile),
        TEST(downloaded_formats_open),
    };
    return suite_run(__FILE__, entries, COUNT_OF(entries));
}
