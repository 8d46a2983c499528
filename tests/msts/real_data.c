/* Real routes, which are no part of the repository, against the values of another reader. */
#include "sim/msts/assets.h"
#include "sim/msts/formats/consist.h"
#include "sim/msts/formats/terrain.h"
#include "sim/msts/formats/texture.h"
#include "sim/msts/formats/way.h"
#include "tests/msts/route_fixture.h"

#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

#define GET json_object_get

static json_t *expected;

/* So that no loop over a missing member passes for lack of turns. */
static json_t *member(json_t *object, const char *key) {
    ck_assert_msg(GET(object, key) != NULL, "no member %s", key);
    return GET(object, key);
}

static double number(json_t *object, const char *key) {
    ck_assert_msg(json_is_number(GET(object, key)), "no number %s", key);
    return json_number_value(GET(object, key));
}

static double item(json_t *object, const char *key, size_t index) {
    return json_number_value(json_array_get(GET(object, key), index));
}

static msts_tile tile_of(json_t *object) {
    return (msts_tile){(int32_t)item(object, "tile", 0), (int32_t)item(object, "tile", 1)};
}

static void assert_in_tile(sim_vec3 point, msts_tile tile, sim_vec3 in_file) {
    const sim_vec3 local = sim_sub(point, msts_tile_centre(tile));
    ASSERT_NEAR(sim_distance(local, (sim_vec3){in_file.x, in_file.y, -in_file.z}), 0, 0.02);
}

static const msts_route *route_and_values(int index, json_t **values) {
    *values = member(expected, index == 0 ? "SCE" : "OR_DK24TEST");
    return open_route(index == 0 ? "install/ROUTES/SCE" : "install/ROUTES/OR_DK24TEST");
}

START_TEST(databases_match) {
    json_t *values = NULL;
    const msts_route *route = route_and_values(_i, &values);
    const msts_database *db = &route->database;
    ck_assert_str_eq(route->name, json_string_value(GET(values, "name")));
    ck_assert((double)route->terrain_files.count == number(values, "terrain_tiles"));
    ck_assert((double)route->world_files.count == number(values, "world_files"));
    values = GET(values, "tdb");
    ck_assert((double)db->run_count == number(values, "vector_nodes"));
    ck_assert((double)db->node_count == number(values, "junctions") + number(values, "ends"));
    ck_assert((double)db->section_count == number(values, "sections"));
    ck_assert((double)db->platform_end_count ==
              json_number_value(GET(GET(values, "items"), "platformitem")));
    double length_m = 0;
    for (size_t i = 0; i < db->run_count; i++) {
        length_m += db->runs[i].length_m;
    }
    ASSERT_NEAR(length_m, number(values, "track_length"), 0.5);
    ck_assert_str_eq(warned, "");
}
END_TEST

static msts_spot spot_along(const msts_way *way, double distance_m) {
    const msts_step *step = way->steps;
    for (; step + 1 < way->steps + way->count && distance_m > fabs(step->to_m - step->from_m);
         step++) {
        distance_m -= fabs(step->to_m - step->from_m);
    }
    return (msts_spot){step->run, step->from_m + copysign(distance_m, step->to_m - step->from_m)};
}

static void assert_points(const msts_route *route, const msts_way *way, json_t *points) {
    size_t i = 0;
    json_t *p = NULL;
    json_array_foreach(points, i, p) {
        const sim_vec3 at =
            msts_frame_at(&route->database, spot_along(way, number(p, "distance"))).origin;
        if (json_is_null(GET(p, "ground_y"))) { /* The distances of these are rounded. */
            ASSERT_NEAR(at.y, number(p, "track_y"), 0.02);
            continue;
        }
        assert_in_tile(at, tile_of(p),
                       (sim_vec3){number(p, "x"), number(p, "track_y"), number(p, "z")});
        double longitude = 0, latitude = 0;
        msts_locate(at, &longitude, &latitude);
        ASSERT_NEAR(longitude, number(p, "lon"), 1e-5);
        ASSERT_NEAR(latitude, number(p, "lat"), 1e-5);
        msts_terrain t;
        ASSERT_OK(msts_read_terrain(msts_file_over(&route->terrain_files, msts_tile_at(at))->file,
                                    &t, &failure));
        ASSERT_NEAR(msts_grid_height_m(t.heights_m, t.side, number(p, "x") / 8 + 128,
                                       128 - number(p, "z") / 8),
                    number(p, "ground_y"), 0.02);
        msts_terrain_free(&t);
    }
}

static void assert_platforms(const msts_database *db, const msts_way *way, json_t *ends) {
    size_t i = 0;
    json_t *end = NULL;
    json_array_foreach(ends, i, end) {
        const msts_platform_end *found = db->platform_ends;
        while (found->item != number(end, "item")) {
            ck_assert(++found < db->platform_ends + db->platform_end_count);
        }
        const msts_spot spot = spot_along(way, number(end, "distance"));
        ck_assert_str_eq(found->station, json_string_value(GET(end, "station")));
        ck_assert_uint_eq(found->spot.run, spot.run);
        ASSERT_NEAR(found->spot.distance_m, spot.distance_m, 0.5);
    }
}

START_TEST(paths_match) {
    json_t *values = NULL, *wanted = NULL;
    const msts_route *route = route_and_values(_i, &values);
    const char *name = NULL;
    json_object_foreach(member(values, "paths"), name, wanted) {
        msts_path path;
        msts_way way;
        ASSERT_OK(msts_read_path(msts_find(route->folder, "PATHS/%s", name), &path, &failure));
        ASSERT_OK(msts_follow_path(&route->database, &path, &way, &failure));
        ck_assert((double)path.point_count == number(wanted, "points"));
        ASSERT_NEAR(msts_way_length_m(&way), number(wanted, "length"), 0.5);
        int reversals = 0;
        for (size_t i = 1; i < way.count; i++) {
            reversals += msts_reverses(&route->database, way.steps[i - 1], way.steps[i]);
        }
        ck_assert((double)reversals == number(wanted, "reversals"));
        assert_platforms(&route->database, &way, GET(wanted, "platform_ends"));
        json_t *along = GET(values, "points_along");
        if (strcmp(name, json_string_value(GET(along, "path"))) == 0) {
            assert_points(route, &way, GET(along, "points"));
        }
        free(way.steps);
        msts_path_free(&path);
    }
    ck_assert_str_eq(warned, "");
}
END_TEST

START_TEST(objects_match) {
    json_t *values = NULL, *example = NULL;
    const msts_route *route = route_and_values(0, &values);
    size_t i = 0, total = 0;
    json_array_foreach(member(values, "placed_examples"), i, example) {
        const msts_tile_file *file = msts_file_over(&route->world_files, tile_of(example));
        msts_objects objects;
        ASSERT_OK(msts_read_objects(file->file, file->tile, &objects, &failure));
        const char *key = "local_0_0_10_in_tile";
        for (const msts_object *o = objects.items; o < objects.items + objects.count;
             o++, total++) {
            ck_assert(!msts_has_shape(o) || msts_find_shape(route, file->file, o) != NULL);
            if (o->uid == number(example, "uid")) {
                assert_in_tile(msts_place(&o->place, (sim_vec3){0, 0, -10}), file->tile,
                               (sim_vec3){item(example, key, 0), item(example, key, 1),
                                          item(example, key, 2)});
            }
        }
        msts_objects_free(&objects);
    }
    json_t *n = GET(values, "objects");
    total += msts_warnings_count(test_warnings()); /* A forest there has no texture. */
    ck_assert((double)total == number(n, "trackobj") + number(n, "static") + number(n, "signal") +
                                   number(n, "speedpost") + number(n, "forest") +
                                   number(n, "gantry"));

    const char *name = NULL;
    json_object_foreach(member(expected, "dyntrack_sample"), name, n) {
        msts_objects objects;
        ASSERT_OK(msts_read_objects(file_at(name), (msts_tile){0}, &objects, &failure));
        total = 0;
        for (i = 0; i < objects.count; i++) {
            total += objects.items[i].kind == MSTS_DYNAMIC_TRACK;
        }
        ck_assert((double)total == number(n, "dyntrack"));
        msts_objects_free(&objects);
    }
}
END_TEST

START_TEST(terrain_matches) {
    json_t *values = NULL, *wanted = NULL;
    const msts_route *route = route_and_values(0, &values);
    const char *name = NULL;
    msts_terrain t;
    json_object_foreach(member(values, "terrain"), name, wanted) {
        const msts_file *file = msts_file_over(&route->terrain_files, tile_of(wanted))->file;
        ck_assert_ptr_eq(file, msts_find(route->folder, "TILES/%s.t", name));
        ASSERT_OK(msts_read_terrain(file, &t, &failure));
        ASSERT_NEAR(t.heights_m[200 * 256 + 10], number(wanted, "sample_col10_row200"), 0.02);
        ASSERT_NEAR(t.water_m[0][0], item(wanted, "water", 3), 0.02);
        int wet = 0;
        for (int i = 0; i < 256; i++) {
            wet += t.patches[i].water;
        }
        ck_assert((double)wet == number(wanted, "water_patches"));
        msts_terrain_free(&t);
    }
    ASSERT_OK(msts_read_terrain(file_at("samples/demo/-11C3C9A4.t"), &t, &failure));
    int holes = 0;
    for (int i = 0; i < 256 * 256; i++) {
        holes += t.holes[i] != 0;
    }
    ck_assert((double)holes ==
              number(GET(expected, "hole_samples"), "samples/demo/-11C3C9A4_f.raw"));
    msts_terrain_free(&t);
}
END_TEST

START_TEST(shapes_match) {
    const char *name = NULL;
    json_t *wanted = NULL;
    json_object_foreach(member(expected, "shape_samples"), name, wanted) {
        msts_shape shape;
        ASSERT_OK(msts_read_shape(file_at(name), &shape, &failure));
        ck_assert((double)shape.node_count == number(wanted, "matrices"));
        ck_assert_uint_eq(shape.image_count, json_array_size(GET(wanted, "images")));
        ck_assert_uint_eq(shape.level_count, json_array_size(GET(wanted, "triangles")));
        for (size_t level = 0; level < shape.level_count; level++) {
            size_t indices = 0;
            for (size_t i = 0; i < shape.part_count; i++) {
                indices += shape.parts[i].level == level ? shape.parts[i].index_count : 0;
            }
            ck_assert((double)indices == 3 * item(wanted, "triangles", level));
            ck_assert(shape.level_distances_m[level] == item(wanted, "lod_distances", level));
        }
        ASSERT_NEAR(shape.low.y, item(wanted, "lod0_min", 1), 0.02);
        ASSERT_NEAR(shape.high.x, item(wanted, "lod0_max", 0), 0.02);
        ASSERT_NEAR(shape.low.z, -item(wanted, "lod0_max", 2), 0.02);
        msts_shape_free(&shape);
    }
}
END_TEST

START_TEST(textures_match) {
    const char *name = NULL;
    json_t *wanted = NULL;
    json_object_foreach(member(expected, "texture_samples"), name, wanted) {
        msts_texture t;
        ASSERT_OK(msts_read_texture(file_at(name), &t, &failure));
        ck_assert((double)t.width == number(wanted, "width") &&
                  t.height == number(wanted, "height"));
        uint8_t *rgba = msts_decompress(&t);
        for (size_t c = 0; c < 4; c++) {
            double sum = 0;
            for (size_t i = 0; i < t.width * t.height; i++) {
                sum += rgba[4 * i + c];
            }
            ASSERT_NEAR(sum / t.width / t.height, item(wanted, "mean_rgba", c), 2);
            const uint8_t value = rgba[4 * (t.height / 3 * t.width + t.width / 4) + c];
            ASSERT_NEAR(value, item(wanted, "pixel_at_quarter_width_third_height", c), 2.5);
        }
        free(rgba);
        free(t.data);
    }
}
END_TEST

START_TEST(consists_match) {
    const char *name = NULL;
    json_t *wanted = NULL;
    json_object_foreach(member(expected, "consists"), name, wanted) {
        msts_consist train;
        ASSERT_OK(msts_read_consist(msts_find(file_at("install/TRAINS/CONSISTS"), "%s", name),
                                    file_at("install/TRAINS/TRAINSET"), &train, &failure));
        ck_assert_uint_eq(train.car_count, json_array_size(GET(wanted, "vehicles")));
        for (size_t i = 0; i < train.car_count; i++) {
            json_t *car = json_array_get(GET(wanted, "vehicles"), i);
            const msts_vehicle *vehicle = &train.vehicles[train.cars[i].vehicle];
            ASSERT_NEAR(vehicle->length_m, number(car, "length"), 1e-4);
            ck_assert(train.cars[i].flipped == json_is_true(GET(car, "flip")));
            ck_assert(msts_same_name(vehicle->shapes[0].file->name,
                                     json_string_value(GET(car, "shape"))));
            ck_assert_uint_eq(vehicle->shape_count, json_is_null(GET(car, "freight_anim")) ? 1 : 2);
        }
        msts_consist_free(&train);
    }
}
END_TEST

int main(void) {
    if (chdir(REAL_DATA "/msts") != 0) {
        puts("Skipped: the real routes are not here");
        return 0;
    }
    static json_t *document;
    document = json_load_file("expected.json", 0, NULL);
    expected = GET(document, "shared");
    const suite_entry entries[] = {
        TEST_EACH(databases_match, 2), TEST_EACH(paths_match, 2), TEST(objects_match),
        TEST(terrain_matches),         TEST(shapes_match),        TEST(textures_match),
        TEST(consists_match)};
    return expected != NULL ? suite_run(__FILE__, entries, COUNT_OF(entries)) : 1;
}
