/* Content that is missing, damaged, sloppy or past a limit. */
#include "sim/msts/assets.h"
#include "sim/msts/check.h"
#include "sim/msts/formats/texture.h"
#include "sim/msts/formats/way.h"
#include "tests/msts/route_fixture.h"
#include "tests/support/os.h"

#include <stdio.h>
#include <sys/stat.h>

static void note_progress(void *user, size_t done, size_t total) {
    ck_assert_uint_le(done, total);
    *(size_t *)user = done;
}

/* Returns the number of warnings. */
static size_t check_sample(void) {
    size_t done = 0;
    const size_t files = msts_check_route(open_route(ROUTE), note_progress, &done);
    ck_assert_uint_eq(done, files);
    return msts_warnings_count(test_warnings());
}

START_TEST(a_sound_route_passes_its_check) {
    make_sample((encoding)_i);
    write_plain(WORLD_FILE ".bk", "left by an editor");
    ck_assert_msg(check_sample() == 0, "%s", warned);
}
END_TEST

START_TEST(a_damaged_file_is_one_warning_that_names_it_and_its_user) {
    static const char *const CASES[][2] = {{ROUTE "/Shapes/signal.s", WORLD_FILE},
                                           {ROUTE "/Textures/Wall.ace", "höuse.s"},
                                           {ROUTE "/Textures/yard.dds", WORLD_FILE},
                                           {ROUTE "/Terrtex/snow/grass.ace", TERRAIN_FILE},
                                           {TERRAIN_FILE ".t", "cut short"},
                                           {TERRAIN_FILE "_y.raw", "cut short"},
                                           {WORLD_FILE, "cut short"},
                                           {ROUTE "/Paths/shunt.pat", "two points"},
                                           {TRAINSET "/crate.s", "van.wag"},
                                           {ROUTE "/Shapes/house.s", "cut short"}};
    make_sample(_i % 2 ? BINARY : ZLIB_BINARY);
    cut_file(CASES[_i][0], 90);
    check_sample();
    const char *line = strstr(warned, CASES[_i][0]);
    ck_assert_msg(line == warned && strchr(line, '\n')[1] == '\0', "%s", warned);
    ASSERT_CONTAINS(warned, CASES[_i][1]);
}
END_TEST

START_TEST(a_bad_object_costs_only_itself) {
    make_sample(UTF16_TEXT);
    write_objects((encoding)_i,
                  "Static ( UiD ( 7 ) FileName ( bad>name.s ) @0,0 ) "
                  "Static ( UiD ( 8 ) FileName ( house.s ) ) Forest ( UiD ( 9 ) @0,0 ) "
                  "Static ( UiD ( 10 ) FileName ( BAD>NAME.s ) @0,0 ) "
                  "Static ( UiD ( 11 ) FileName ( ..\\\\..\\\\Old\\\\house.s ) @0,0 )");
    ck_assert_msg(check_sample() == 3, "%s", warned);
    ASSERT_CONTAINS(warned, WORLD_FILE ": UiD 7: the shape bad>name.s is missing");
    ASSERT_CONTAINS(warned, "UiD 8 has no position");
    ASSERT_CONTAINS(warned, "UiD 9 has no texture");
}
END_TEST

START_TEST(a_missing_section_is_bridged) {
    make_sample(UTF16_TEXT);
    remove(ROUTE "/tsection.dat");
    const msts_database *db = &open_route(ROUTE)->database;
    ASSERT_CONTAINS(warned, "section 40000");
    assert_at(msts_frame_at(db, (msts_spot){0, 350}).origin, 0, GROUND_M, -550);
    ASSERT_NEAR(db->runs[0].length_m, 600, 1e-3);
}
END_TEST

START_TEST(a_route_alone_keeps_its_curves) {
    make_sample(UTF16_TEXT);
    test_make_folder("Downloads");
    ck_assert(rename(ROUTE, "Downloads/Renamed") == 0);
    const msts_database *db = &open_route("Downloads/Renamed")->database;
    ASSERT_CONTAINS(warned, "GLOBAL/tsection.dat is missing");
    ck_assert_uint_eq(msts_warnings_count(test_warnings()), 1);
    assert_at(msts_frame_at(db, (msts_spot){2, 87.2665}).origin, 7.596, GROUND_M, -213.176);
}
END_TEST

START_TEST(a_path_ends_where_it_leaves_the_track) {
    make_sample(UTF16_TEXT);
    write_plain("p.pat",
                "TrackPDPs ( TrackPDP ( -6124 15147 0 50 -800 1 1 ) TrackPDP ( -6124 15147 0 "
                "50 -300 2 0 ) TrackPDP ( -6124 15147 -90 50 0 1 1 ) ) TrackPath ( TrPathNodes "
                "( 9 TrPathNode ( 0 1 0 0 ) TrPathNode ( 0 2 0 1 ) TrPathNode ( 0 1 0 2 ) ) )");
    const msts_route *route = open_route(ROUTE);
    msts_path path;
    msts_way way;
    ASSERT_OK(msts_read_path(msts_find_named(route->root, "P", ".pat"), &path, &failure));
    ASSERT_OK(msts_follow_path(&route->database, &path, &way, &failure));
    ASSERT_NEAR(msts_way_length_m(&way), 500, 1e-3);
    ASSERT_CONTAINS(warned, "p.pat: no track joins its points 2 and 3");
    free(way.steps);
    path.points[0].position.x += 10;
    ASSERT_REFUSED(msts_follow_path(&route->database, &path, &way, &failure), "not on the route's");
    msts_path_free(&path);
}
END_TEST

START_TEST(only_the_header_and_the_database_are_needed) {
    make_sample(UTF16_TEXT);
    ASSERT_REFUSED(try_route("Routes"), "no .trk");
    ASSERT_REFUSED(try_route("Nowhere"), "no such route");
    write_plain(ROUTE "/sample.TDB", "Nothing ( )");
    ASSERT_REFUSED(try_route(ROUTE), "no track database file; install");
    remove(ROUTE "/sample.TDB");
    ASSERT_REFUSED(try_route(ROUTE), "Sample.tdb, is missing; install");
    write_plain(ROUTE "/Sample.trk", "");
    ASSERT_REFUSED(try_route(ROUTE), "Sample.trk: it is damaged");
}
END_TEST

START_TEST(no_name_leads_outside_the_root) {
    test_enter_scratch_folder();
    write_plain("secret.s", "");
    write_plain("root/a/b.s", "");
    write_plain("root/A/c.s", "");
    const msts_file *root = msts_tree_open("root", NULL), *folder = msts_find(root, "a");
    ck_assert_str_eq(msts_find(folder, "nowhere\\..//.\\..\\\\a/B.S")->label, "a/b.s");
    ck_assert(msts_same_name(msts_find(root, "a/c.s")->label, "A/c.s"));
    char *absolute = msts_os_absolute("secret.s");
    const char *const escapes[] = {"../../secret.s", "..\\..\\root\\a\\b.s", absolute};
    for (size_t i = 0; i < COUNT_OF(escapes); i++) {
        ck_assert_ptr_null(msts_find(folder, "%s", escapes[i]));
    }
    free(absolute);
    msts_tree_close(root);
}
END_TEST

static bool read_as_shape(const char *path) {
    msts_shape shape;
    const bool ok = msts_read_shape(file_at(path), &shape, &failure);
    msts_shape_free(&shape);
    return ok;
}

START_TEST(input_past_a_limit_is_refused) {
    test_enter_scratch_folder();
    char deep[3 * 100 + 1] = "";
    for (int i = 0; i < 300; i++) {
        deep[i] = "a( "[i % 3];
    }
    write_plain("deep", deep);
    write_plain("loop", "include ( loop )");
    write_bytes("bomb", "SIMISA@F\0\0\0\x7f@@@@x", 17);
    write_bytes("wide", (uint32_t[32]){0x20534444, 124, 0, 16385, 16385, [22] = 32}, 128);
    write_bytes("short", (uint32_t[32]){0x20534444, 124, 0, 16384, 16384, [22] = 32}, 128);
    write_plain("huge", "");
    cut_file("huge", MSTS_MAX_FILE_BYTES + 1);
    test_os_make_special_file("pipe");
    ASSERT_REFUSED(read_as_shape("deep"), "limit of 64 blocks");
    ASSERT_REFUSED(read_as_shape("loop"), "limit of 8 includes");
    ASSERT_REFUSED(read_as_shape("bomb"), "limit of 256 MB");
    ASSERT_REFUSED(read_as_shape("huge"), "limit of 256 MB");
    ASSERT_REFUSED(read_as_shape("pipe"), "not a regular file");
    ASSERT_REFUSED(msts_read_texture(file_at("wide"), &(msts_texture){0}, &failure),
                   "limit of 16384");
    ASSERT_REFUSED(msts_read_texture(file_at("short"), &(msts_texture){0}, &failure), "cut short");
}
END_TEST

START_TEST(sloppy_text_is_forgiven) {
    test_enter_scratch_folder();
    write_plain(
        "w",
        "\r\nSIMISA@@@@@@@@@@JINX0w0t______\n_note ( \"a :) b\" ) Tr_Worldfile(Static(UiD(1)"
        "FileName(\"..\\track\\new \xff.s \")Position(skip(9)1e1,2,.5 # why)# QDirection(1 0 0 0)"
        "Matrix3x3(0 0 -1 0 1 0 1 0 0)");
    msts_objects objects;
    ASSERT_OK(msts_read_objects(file_at("w"), (msts_tile){TILE_X, TILE_Z}, &objects, &failure));
    ck_assert_uint_eq(objects.count, 1);
    ck_assert_str_eq(objects.items[0].file, "..\\track\\new \xef\xbf\xbd.s");
    assert_at(msts_place(&objects.items[0].place, (sim_vec3){0, 0, -1}), 11, 2, 0.5);
    ASSERT_CONTAINS(warned, "w: it ends with brackets open");
    msts_objects_free(&objects);
}
END_TEST

START_TEST(a_text_shape_of_47_megabytes_loads) {
    test_enter_scratch_folder();
    write_box("s", UTF16_TEXT,
              (box_desc){"a.ace", .labels = {"BOGIE1_front", "BOGIE01"}, .size_m = {1, 1, 1},
                         .padding = 600000});
    struct stat status;
    ck_assert(stat("s", &status) == 0 && status.st_size > 47000000);
    ASSERT_OK(read_as_shape("s"));
}
END_TEST

static void count_line(void *user, const char *line) {
    snprintf(warned, sizeof warned, "%s", line);
    ++*(int *)user;
}

START_TEST(a_summary_replaces_like_warnings) {
    int lines = 0;
    msts_warnings *warnings = msts_warnings_create(count_line, &lines, 3);
    for (int i = 0; i < 1000; i++) {
        msts_warn(warnings, MSTS_MISSING_SHAPE, NULL, "shape %d", i % 300);
    }
    msts_warn(warnings, MSTS_BAD_TRACK, NULL, "another\x1bkind");
    ck_assert_str_eq(warned, "another kind");
    msts_warnings_destroy(warnings);
    ck_assert_int_eq(lines, 5);
    ASSERT_CONTAINS(warned, "missing shapes: 297 more");
}
END_TEST

SUITE(TEST_EACH(a_sound_route_passes_its_check, ENCODINGS),
      TEST_EACH(a_damaged_file_is_one_warning_that_names_it_and_its_user, 10),
      TEST_EACH(a_bad_object_costs_only_itself, ENCODINGS), TEST(a_missing_section_is_bridged),
      TEST(a_route_alone_keeps_its_curves), TEST(a_path_ends_where_it_leaves_the_track),
      TEST(only_the_header_and_the_database_are_needed), TEST(no_name_leads_outside_the_root),
      TEST(input_past_a_limit_is_refused), TEST(sloppy_text_is_forgiven),
      TEST(a_text_shape_of_47_megabytes_loads), TEST(a_summary_replaces_like_warnings))
