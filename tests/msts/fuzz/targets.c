/* libFuzzer's entry, built once for each family of parser, with FAMILY as the function to run.
 * The readers' calls of msts_os_read are sent here, so the input stands for every file. */
#include "sim/common/memory.h"
#include "sim/msts/formats/activity.h"
#include "sim/msts/formats/consist.h"
#include "sim/msts/formats/objects.h"
#include "sim/msts/formats/profile.h"
#include "sim/msts/formats/signals.h"
#include "sim/msts/formats/terrain.h"
#include "sim/msts/formats/texture.h"
#include "sim/msts/formats/way.h"

#include <string.h>

#ifndef FAMILY
#define FAMILY fuzz_text
#endif

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
const char *__wrap_msts_os_read(const char *name, size_t limit, msts_bytes *bytes);
void fuzz_container(void);
void fuzz_text(void);
void fuzz_binary(void);
void fuzz_texture(void);

static const uint8_t *input;
static size_t input_size;
static const char *header = "";

static const msts_file *input_file;
static sim_error error;

const char *__wrap_msts_os_read(const char *name, size_t limit, msts_bytes *bytes) {
    (void)name, (void)limit;
    const size_t head = strlen(header);
    *bytes = (msts_bytes){SIM_NEW(uint8_t, head + input_size + 1), head + input_size};
    memcpy(bytes->data, header, head + 1);
    memcpy(bytes->data + head, input, input_size);
    return NULL;
}

void fuzz_container(void) {
    msts_bytes bytes;
    msts_body body;
    __wrap_msts_os_read("", 0, &bytes);
    if (msts_unpack_blocks(bytes, &body) == NULL &&
        (body.start > body.bytes.size || body.bytes.data[body.bytes.size] != 0)) {
        abort();
    }
    free(body.bytes.data);
}

/* The kinds of file that may be text or binary. */
static void read_scenery(void) {
    msts_shape shape;
    msts_read_shape(input_file, &shape, &error);
    msts_shape_free(&shape);
    msts_objects objects;
    msts_read_objects(input_file, (msts_tile){0}, &objects, &error);
    msts_objects_free(&objects);
    msts_terrain terrain;
    if (msts_read_terrain(input_file, &terrain, &error)) {
        msts_grid_height_m(terrain.heights_m, terrain.side, 1e9, 1.5);
    }
    msts_terrain_free(&terrain);
}

void fuzz_binary(void) {
    header = "SIMISA@@@@@@@@@@JINX0s1b______\r\n";
    read_scenery();
}

static void read_track(void) {
    msts_catalogue catalogue = {0};
    msts_database database;
    msts_path path = {0};
    msts_way way = {0};
    msts_read_catalogue(input_file, &catalogue, &error);
    if (msts_read_database(input_file, &catalogue, input_size % 2, &database, &error) &&
        msts_read_path(input_file, &path, &error) &&
        msts_follow_path(&database, &path, &way, &error)) {
        msts_extend_way(&database, &way, 1000);
    }
    free(way.steps);
    msts_path_free(&path);
    msts_database_free(&database);
    msts_catalogue_free(&catalogue);
}

void fuzz_text(void) {
    read_scenery();
    read_track();
    msts_activity activity;
    msts_read_activity(input_file, &activity, &error);
    msts_read_service(input_file, &activity, &error);
    msts_activity_free(&activity);
    msts_consist consist;
    msts_read_consist(input_file, input_file->folder, &consist, &error);
    msts_consist_free(&consist);
    msts_vehicle vehicle;
    msts_read_vehicle(input_file, input_file->folder, &vehicle, &error);
    free(vehicle.shapes);
    msts_signals signals;
    msts_read_signals(input_file, &signals, &error);
    msts_signals_free(&signals);
    msts_profile profile;
    msts_read_profile(input_file, &profile, &error);
    msts_profile_free(&profile);
}

void fuzz_texture(void) {
    msts_texture texture;
    if (msts_read_texture(input_file, &texture, &error)) {
        free(msts_decompress(&texture));
        free(texture.data);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (input_file == NULL) { /* Names are looked up in the sample, where run.sh starts us. */
        input_file = msts_find(msts_tree_open(".", NULL), "trains/trainset/stock/loco.eng");
    }
    input = data;
    input_size = size;
    FAMILY();
    return 0;
}
