/* The sample route gives the same values in every encoding. */
#include "sim/msts/assets.h"
#include "sim/msts/formats/consist.h"
#include "sim/msts/formats/terrain.h"
#include "sim/msts/formats/texture.h"
#include "sim/msts/formats/way.h"
#include "tests/msts/route_fixture.h"

#define BRANCH_M (500 * 20 * SIM_RADIANS_PER_DEGREE + 200)

START_TEST(the_header_and_the_database_are_read) {
    make_sample((encoding)_i);
    const msts_route *route = open_route(_i % 2 ? ROUTE "/" : "./Global/../" ROUTE "/Sample.trk");
    ck_assert_str_eq(route->name, "Sämple \"line\"");
    ASSERT_NEAR(route->speed_limit_mps, 20, 1e-9);
    ASSERT_NEAR(route->wire_height_m, 6, 1e-9);
    const msts_database *db = &route->database;
    ck_assert_uint_eq(db->run_count, 3);
    ASSERT_NEAR(db->runs[0].length_m, 600, 1e-6);
    ASSERT_NEAR(db->runs[2].length_m, BRANCH_M, 1e-6);
    assert_at(msts_frame_at(db, (msts_spot){2, 87.2665}).origin, 7.596, GROUND_M, -213.176);
    ck_assert_uint_eq(db->platform_end_count, 6);
    ck_assert_str_eq(db->platform_ends[2].station, "Beta");
    ASSERT_NEAR(db->platform_ends[3].spot.distance_m, 900, 1e-6);
    ck_assert_uint_eq(db->speed_post_count, 2);
    ck_assert(db->speed_posts[0].forward && !db->speed_posts[1].forward);
    ASSERT_NEAR(db->speed_posts[0].limit_mps, 8.9408, 1e-6);
    ASSERT_NEAR(db->speed_posts[1].limit_mps, 5, 1e-6);

    const msts_signal_shape *signal = msts_signal_shape_of(&route->signals, "SIGNAL.S");
    ck_assert_str_eq(signal->parts[1].node, "top");
    ck_assert_uint_eq(signal->parts[0].head->lit_at_clear, 1);
    ck_assert_uint_eq(signal->parts[0].head->lit_at_stop, 0);
    ck_assert_uint_eq(signal->parts[0].head->lamps[0].colour[1], 200);
    ck_assert_str_eq(warned, "");
}
END_TEST

START_TEST(objects_are_placed_and_turned) {
    make_sample((encoding)_i);
    const msts_route *route = open_route(ROUTE);
    const msts_tile_file *file = msts_file_over(&route->world_files, (msts_tile){TILE_X, TILE_Z});
    msts_objects objects;
    ASSERT_OK(msts_read_objects(file->file, file->tile, &objects, &failure));
    ck_assert_uint_eq(objects.count, 5);
    const msts_object *o = objects.items;
    assert_at(msts_place(&o[0].place, (sim_vec3){1, 0, -10}), 40, GROUND_M, -801);
    ck_assert_str_eq(msts_find_shape(route, file->file, &o[0])->name, "höuse.s");
    ck_assert(o[1].kind == MSTS_SIGNAL && o[1].signal_parts == 1);
    ck_assert(o[2].kind == MSTS_FOREST && o[2].population == 40 && o[2].area_m[1] == 50);
    ck_assert(o[3].kind == MSTS_TRANSFER && o[3].area_m[0] == 20 && o[3].area_m[1] == 40);
    ck_assert(o[4].kind == MSTS_DYNAMIC_TRACK && o[4].arcs[0].length_m == 200);
    msts_objects_free(&objects);
    ck_assert_str_eq(warned, "");
}
END_TEST

START_TEST(a_shape_keeps_its_hierarchy_and_faces_outward) {
    make_sample((encoding)_i);
    msts_shape shape;
    ASSERT_OK(msts_read_shape(file_at(ROUTE "/shapes/signal.s"), &shape, &failure));
    ck_assert_uint_eq(shape.part_count, 2);
    ck_assert_str_eq(shape.nodes[shape.parts[1].node].name, "TOP");
    ck_assert_str_eq(shape.images[shape.parts[1].surface.image], "wall.ace");
    ck_assert(shape.low.y == 0 && shape.high.y == 14 && shape.level_distances_m[0] == 2000);
    ck_assert_uint_eq(shape.index_count, 72);
    for (size_t i = 0; i < shape.index_count; i += 3) {
        sim_vec3 p[3];
        for (size_t k = 0; k < 3; k++) {
            const float *v = shape.vertices[shape.indices[i + k]].position;
            p[k] = (sim_vec3){v[0], v[1], v[2]};
        }
        const float *n = shape.vertices[shape.indices[i]].normal;
        const sim_vec3 front = sim_normalize(sim_cross(sim_sub(p[1], p[0]), sim_sub(p[2], p[0])));
        ASSERT_NEAR(sim_dot(front, (sim_vec3){n[0], n[1], n[2]}), 1, 1e-6);
    }
    msts_shape_free(&shape);
}
END_TEST

START_TEST(terrain_has_heights_holes_and_water) {
    make_sample((encoding)_i);
    const msts_route *route = open_route(ROUTE);
    ck_assert_ptr_null(msts_file_over(&route->terrain_files, (msts_tile){TILE_X + 1, TILE_Z}));
    msts_terrain t;
    ASSERT_OK(msts_read_terrain(
        msts_file_over(&route->terrain_files, (msts_tile){TILE_X, TILE_Z})->file, &t, &failure));
    ASSERT_NEAR(msts_grid_height_m(t.heights_m, t.side, 210.5, 3.25), 55.25, 1e-4);
    ck_assert(t.holes[216 * 256 + 103] && !t.holes[216 * 256 + 104]);
    ck_assert(t.patches[1].water && !t.patches[0].water && t.water_m[0][1] == 48);
    ck_assert(t.patches[9].u[1] == 0.0625f && t.patches[9].v[2] == 0.0625f);
    ck_assert(t.covers[0].detail_repeats == 16);
    ck_assert_str_eq(t.covers[0].detail, "microtex.ace");
    msts_terrain_free(&t);
}
END_TEST

START_TEST(larger_terrain_tiles_cover_their_blocks) {
    msts_tile tile;
    int32_t span = 0;
    ck_assert(msts_parse_terrain_name("_11C3C88.t", &tile, &span));
    ck_assert(span == 2 && tile.x == TILE_X && tile.z == TILE_Z - 1);
    ck_assert(msts_parse_terrain_name("-11c3c8.t", &tile, &span));
    ck_assert(span == 16 && tile.x == (TILE_X & -16) && tile.z == (TILE_Z & -16));
    ck_assert(!msts_parse_terrain_name("-11c3c880 - Copy.t", &tile, &span));
}
END_TEST

static msts_way follow(const msts_route *route, const char *name) {
    msts_path path;
    msts_way way;
    const msts_file *file = msts_find_named(msts_find(route->folder, "PATHS"), name, ".pat");
    ASSERT_OK(msts_read_path(file, &path, &failure));
    ASSERT_OK(msts_follow_path(&route->database, &path, &way, &failure));
    msts_path_free(&path);
    return way;
}

START_TEST(paths_find_their_track_and_their_reversals) {
    make_sample((encoding)_i);
    const msts_route *route = open_route(ROUTE);
    msts_way way = follow(route, "MAIN");
    ASSERT_NEAR(msts_way_length_m(&way), 1580, 1e-3);
    msts_extend_way(&route->database, &way, 500);
    ASSERT_NEAR(msts_way_length_m(&way), 1590, 1e-3);
    free(way.steps);
    way = follow(route, "Shunt.Pat");
    ck_assert_uint_eq(way.count, 4);
    for (size_t i = 0; i < 3; i++) {
        ck_assert(msts_reverses(&route->database, way.steps[i], way.steps[i + 1]) == (i == 1));
    }
    ASSERT_NEAR(msts_way_length_m(&way), 900 + BRANCH_M - 100, 0.01);
    free(way.steps);
    ck_assert_str_eq(warned, "");
}
END_TEST

START_TEST(an_activity_leads_to_a_train_in_si_units) {
    make_sample((encoding)_i);
    msts_activity a;
    ASSERT_OK(msts_read_activity(file_at(ROUTE "/activities/early.act"), &a, &failure));
    ASSERT_OK(msts_read_service(file_at(ROUTE "/services/early.srv"), &a, &failure));
    ck_assert(a.start_s == 41400 && a.season == MSTS_WINTER && a.weather == MSTS_SNOW);
    ck_assert(a.stop_count == 1 && a.stops[0] == 3);
    msts_consist train;
    ASSERT_OK(msts_read_consist(msts_find(file_at("TRAINS/CONSISTS"), "%s.con", a.consist),
                                file_at("TRAINS/TRAINSET"), &train, &failure));
    ck_assert(train.car_count == 3 && train.vehicle_count == 2);
    ck_assert(train.cars[1].flipped && !train.cars[2].flipped);
    const msts_vehicle *loco = &train.vehicles[0], *van = &train.vehicles[1];
    ck_assert(loco->powered && !van->powered && loco->mass_kg == 80e3 &&
              loco->max_effort_n == 200e3);
    ASSERT_NEAR(loco->length_m, 15.24, 1e-9);
    ASSERT_NEAR(loco->power_w, 745700, 1);
    ASSERT_NEAR(loco->max_speed_mps, 25, 1e-9);
    ASSERT_NEAR(van->mass_kg, 18143.7, 0.1);
    ck_assert_str_eq(van->shapes[0].file->name, "van.s");
    ck_assert(van->shapes[1].offset.y == 3 && van->shapes[1].offset.z == -2);
    msts_consist_free(&train);
    msts_activity_free(&a);
    ck_assert_str_eq(warned, "");
}
END_TEST

START_TEST(every_form_of_texture_gives_its_pixels) {
    static const msts_pixels FORMATS[] = {MSTS_RGBA8, MSTS_RGBA8, MSTS_BC1, MSTS_RGBA8,
                                          MSTS_BC1,   MSTS_BC2,   MSTS_BC3};
    const bool one_bit = FORMATS[_i] == MSTS_BC1;
    test_enter_scratch_folder();
    write_texture("t", (texture_form)_i, RED, 0x00ff0044);
    msts_texture t;
    ASSERT_OK(msts_read_texture(file_at("t"), &t, &failure));
    ck_assert_int_eq(t.format, FORMATS[_i]);
    ck_assert_int_eq(t.opacity, one_bit ? MSTS_MASKED : MSTS_TRANSLUCENT);
    ck_assert_uint_eq(t.level_count, _i == ACE_PLANAR ? 1 : (_i == ACE_DXT1 ? 3 : 5));
    uint8_t *rgba = msts_decompress(&t);
    ck_assert_mem_eq(rgba + 4 * (7 * TEXTURE_SIDE + 7), "\xff\0\0\xff", 4);
    ck_assert_mem_eq(rgba + 4 * 8, one_bit ? "\0\0\0\0" : "\0\xff\0\x44", 4);
    ck_assert_mem_eq(rgba + 4 * 8, rgba + 4 * 8 * TEXTURE_SIDE, 4);
    free(rgba);
    free(t.data);
}
END_TEST

START_TEST(a_track_profile_has_levels_of_detail) {
    test_enter_scratch_folder();
    const char *item = "LODItem ( TexName ( bed.ace ) ShaderName ( BlendATexDiff ) Polyline ( "
                       "DeltaTexCoord ( 0 0.2 ) Vertex ( Position ( -2 0.1 ) TexCoord ( 0.5 0 ) ) "
                       "Vertex ( Position ( 2 0.1 ) ) ) )";
    write_blocks("p", UTF16_TEXT,
                 "TrProfile ( LODMethod ( CompleteReplacement ) "
                 "LOD ( CutoffRadius ( 700 ) %s ) LOD ( CutoffRadius ( 1200 ) %s ) )",
                 item, item);
    msts_profile profile;
    ASSERT_OK(msts_read_profile(file_at("p"), &profile, &failure));
    const msts_strip *far = &profile.strips[1];
    ck_assert(far->near_m == 700 && far->far_m == 1200 && far->surface.blend == MSTS_BLENDED);
    ck_assert(far->points[0].position[0] == -2 && far->points[0].uv[0] == 0.5f);
    msts_profile_free(&profile);
}
END_TEST

START_TEST(textures_follow_the_season_and_the_night) {
    make_sample(BINARY);
    write_plain(ROUTE "/Textures/Autumn/wall.ace", "");
    write_plain(ROUTE "/Textures/SNOW/wall.dds", "");
    write_plain(ROUTE "/Textures/night/lamp.ace", "");
    const msts_route *route = open_route(ROUTE);
    static const struct {
        uint32_t variants;
        msts_climate climate;
        const char *folder;
    } CASES[] = {{0, {MSTS_WINTER, true}, "Textures"},  {1, {MSTS_WINTER, false}, "SNOW"},
                 {1, {MSTS_AUTUMN, false}, "Textures"}, {253, {MSTS_AUTUMN, true}, "SNOW"},
                 {252, {MSTS_AUTUMN, false}, "Autumn"}, {252, {MSTS_SPRING, false}, "Textures"},
                 {255, {MSTS_SUMMER, true}, "Textures"}};
    msts_texture_search search = msts_scenery_search(route, route->header, CASES[0].climate);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        search.variants = CASES[i].variants;
        search.climate = CASES[i].climate;
        ck_assert_str_eq(msts_find_texture(&search, "WALL.DDS")->folder->name, CASES[i].folder);
    }
    ck_assert_ptr_null(msts_find_night_texture(&search, "lamp.ace"));
    search.variants = MSTS_VARIANT_NIGHT;
    ck_assert_ptr_nonnull(msts_find_night_texture(&search, "lamp.ace"));
    ck_assert_str_eq(warned, "");
    ck_assert_ptr_null(msts_find_texture(&search, "lamp.ace"));
    ck_assert_str_eq(warned, ROUTE "/Sample.trk: the texture lamp.ace is missing\n");
}
END_TEST

SUITE(TEST_EACH(the_header_and_the_database_are_read, BINARY),
      TEST_EACH(objects_are_placed_and_turned, ENCODINGS),
      TEST_EACH(a_shape_keeps_its_hierarchy_and_faces_outward, ENCODINGS),
      TEST_EACH(terrain_has_heights_holes_and_water, ENCODINGS),
      TEST(larger_terrain_tiles_cover_their_blocks),
      TEST_EACH(paths_find_their_track_and_their_reversals, BINARY),
      TEST_EACH(an_activity_leads_to_a_train_in_si_units, BINARY),
      TEST_EACH(every_form_of_texture_gives_its_pixels, TEXTURE_FORMS),
      TEST(a_track_profile_has_levels_of_detail), TEST(textures_follow_the_season_and_the_night))
