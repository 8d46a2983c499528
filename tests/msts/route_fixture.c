#include "tests/msts/route_fixture.h"

#include <stdio.h>

sim_error failure;
char warned[1 << 16];

static msts_warnings *warnings;
static msts_route *route;
static const msts_file *root;

static void keep(void *user, const char *line) {
    (void)user;
    const size_t used = strlen(warned);
    snprintf(warned + used, sizeof warned - used, "%s\n", line);
}

static void clean_up(void) {
    msts_route_close(route);
    msts_tree_close(root);
    msts_warnings_destroy(warnings);
}

msts_warnings *test_warnings(void) {
    if (warnings == NULL) {
        warnings = msts_warnings_create(keep, NULL, SIZE_MAX);
        atexit(clean_up);
    }
    return warnings;
}

const msts_route *try_route(const char *path) {
    msts_route_close(route);
    return route = msts_route_open(path, test_warnings(), &failure);
}

const msts_route *open_route(const char *path) {
    ASSERT_OK(try_route(path) != NULL);
    return route;
}

void make_sample(encoding how) {
    test_enter_scratch_folder();
    write_sample(how, 1);
}

const msts_file *file_at(const char *path) {
    root = root != NULL ? root : msts_tree_open(".", test_warnings());
    const msts_file *file = msts_find(root, "%s", path);
    ck_assert_msg(file != NULL, "there is no %s", path);
    return file;
}

void assert_at(sim_vec3 point, double x, double y, double z) {
    ASSERT_NEAR(point.x - 2048.0 * TILE_X, x, 0.01);
    ASSERT_NEAR(point.y, y, 0.01);
    ASSERT_NEAR(-point.z - 2048.0 * TILE_Z, z, 0.01);
}
