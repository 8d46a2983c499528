#include "sim/msts/formats/terrain.h"

#include "sim/common/memory.h"

enum { PATCH_HIDDEN = 0x01, PATCH_WATER = 0xc0, SAMPLE_HOLE = 0x04 };

typedef struct samples {
    double floor_m, scale_m;
    const char *heights, *flags; /* names of files */
} samples;

static void read_samples(msts_reader *r, msts_terrain *terrain, samples *s) {
    MSTS_EACH(r, field) {
        if (field.token == T_TERRAIN_NSAMPLES) {
            terrain->side = msts_uint(r);
        } else if (field.token == T_TERRAIN_SAMPLE_FLOOR) {
            s->floor_m = msts_number(r);
        } else if (field.token == T_TERRAIN_SAMPLE_SCALE) {
            s->scale_m = msts_number(r);
        } else if (field.token == T_TERRAIN_SAMPLE_YBUFFER) {
            s->heights = msts_name(r);
        } else if (field.token == T_TERRAIN_SAMPLE_FBUFFER) {
            s->flags = msts_name(r);
        }
    }
}

static msts_ground_cover read_cover(msts_reader *r) {
    msts_ground_cover cover = {"", "", 32};
    const bool detailed = msts_same_name(msts_name(r), "DetailTerrain");
    MSTS_EACH(r, list) {
        for (msts_child item = msts_begin_list(r); msts_next(r, &item);) {
            if (item.token == T_TERRAIN_TEXSLOT && item.count == 1) {
                cover.texture = msts_name(r);
            } else if (item.token == T_TERRAIN_TEXSLOT && item.count == 2 && detailed) {
                cover.detail = msts_name(r);
            } else if (item.token == T_TERRAIN_UVCALC && item.count == 2) {
                float values[4];
                msts_floats(r, values, 4);
                cover.detail_repeats = values[3] >= 1 ? values[3] : cover.detail_repeats;
            }
        }
    }
    return cover;
}

static msts_patch read_patch(msts_reader *r) {
    const uint32_t flags = msts_flags(r);
    float v[6];
    msts_floats(r, v, 6);
    const uint32_t cover = msts_uint(r);
    msts_floats(r, v, 6);
    return (msts_patch){
        cover, flags & PATCH_WATER, flags & PATCH_HIDDEN, {v[0], v[2], v[3]}, {v[1], v[4], v[5]}};
}

static void read_patches(msts_reader *r, msts_terrain *terrain, size_t *count) {
    if (!msts_enter(r, T_TERRAIN_PATCHSETS)) {
        return;
    }
    msts_child set = msts_begin_list(r);
    if (!msts_next_of(r, &set, T_TERRAIN_PATCHSET)) {
        return;
    }
    MSTS_EACH(r, field) {
        if (field.token == T_TERRAIN_PATCHSET_NPATCHES) {
            terrain->patch_side = msts_uint(r);
        } else if (field.token == T_TERRAIN_PATCHSET_PATCHES) {
            MSTS_EACH_OF(r, T_TERRAIN_PATCHSET_PATCH) {
                if (msts_has_room(r, *count, MSTS_MAX_PARTS, "patches")) {
                    SIM_APPEND(terrain->patches, *count, read_patch(r));
                }
            }
        }
    }
}

static void read_water(msts_reader *r, float corners_m[2][2]) {
    float *const in_order[] = {&corners_m[1][0], &corners_m[1][1], &corners_m[0][1],
                               &corners_m[0][0]};
    for (int i = 0; i < 4; i++) {
        *in_order[i] = i == 0 || msts_has_number(r) ? (float)msts_number(r) : corners_m[1][0];
    }
}

static void read_description(msts_reader *r, msts_terrain *terrain, samples *s) {
    size_t patch_count = 0;
    MSTS_EACH(r, child) {
        if (child.token == T_TERRAIN_WATER_HEIGHT_OFFSET) {
            read_water(r, terrain->water_m);
        } else if (child.token == T_TERRAIN_SAMPLES) {
            read_samples(r, terrain, s);
        } else if (child.token == T_TERRAIN_SHADERS) {
            MSTS_EACH_LISTED(r, T_TERRAIN_SHADER) {
                if (msts_has_room(r, terrain->cover_count, MSTS_MAX_PARTS, "shaders")) {
                    SIM_APPEND(terrain->covers, terrain->cover_count, read_cover(r));
                }
            }
        } else if (child.token == T_TERRAIN_PATCHES) {
            read_patches(r, terrain, &patch_count);
        }
    }
    const size_t side = terrain->side, patch_side = terrain->patch_side;
    if (side == 0 || side > MSTS_MAX_TERRAIN_SIDE) {
        msts_fail(r, "its samples along a side are not from 1 to the limit of 1024");
    } else if (patch_side == 0 || side % patch_side != 0 || patch_count < patch_side * patch_side) {
        msts_fail(r, "it is damaged: its patches do not cover it");
    }
    if (terrain->cover_count == 0) {
        SIM_APPEND(terrain->covers, terrain->cover_count, (msts_ground_cover){"", "", 1});
    }
    for (size_t i = 0; i < patch_count; i++) {
        uint32_t *cover = &terrain->patches[i].cover;
        *cover = *cover < terrain->cover_count ? *cover : 0;
    }
}

/* A tile that was copied from elsewhere still names its old files, so its own name comes first. */
static const msts_file *find_raw(const msts_file *tile, const char *suffix, const char *named) {
    const msts_file *own =
        msts_find(tile->folder, "%.*s%s", msts_stem_length(tile->name), tile->name, suffix);
    return own != NULL ? own : msts_find(tile->folder, "%s", named);
}

static uint8_t *read_raw(const msts_file *file, size_t size, sim_error *error) {
    msts_bytes bytes = {0};
    if (msts_read_bytes(file, &bytes, error) && bytes.size < size) {
        sim_error_set(error, "%s: it is cut short: %zu bytes of %zu", file->label, bytes.size,
                      size);
        free(bytes.data);
        return NULL;
    }
    return bytes.data;
}

bool msts_read_terrain(const msts_file *file, msts_terrain *terrain, sim_error *error) {
    *terrain = (msts_terrain){0};
    samples s = {.heights = "", .flags = ""};
    msts_reader r;
    msts_open(&r, file, &terrain->strings);
    if (msts_enter_main(&r, T_TERRAIN, "terrain")) {
        read_description(&r, terrain, &s);
    }
    if (!msts_close(&r, error)) {
        return false;
    }
    const size_t count = (size_t)terrain->side * terrain->side;
    const msts_file *heights = find_raw(file, "_y.raw", s.heights);
    if (heights == NULL) {
        return SIM_FAIL(error, "%s: its heights, %s, are missing", file->label, s.heights);
    }
    uint8_t *raw = read_raw(heights, 2 * count, error);
    if (raw == NULL) {
        return false;
    }
    terrain->heights_m = SIM_NEW(float, count);
    for (size_t i = 0; i < count; i++) {
        terrain->heights_m[i] = (float)(s.floor_m + s.scale_m * msts_u16_at(raw + 2 * i));
    }
    free(raw);

    const msts_file *flags = find_raw(file, "_f.raw", s.flags);
    if (flags != NULL && (terrain->holes = read_raw(flags, count, error)) == NULL) {
        msts_warn_damaged(flags, error);
    }
    for (size_t i = 0; terrain->holes != NULL && i < count; i++) {
        terrain->holes[i] &= SAMPLE_HOLE;
    }
    return true;
}

void msts_terrain_free(msts_terrain *terrain) {
    free(terrain->heights_m);
    free(terrain->holes);
    free(terrain->patches);
    free(terrain->covers);
    msts_strings_free(&terrain->strings);
    *terrain = (msts_terrain){0};
}

double msts_grid_height_m(const float *heights_m, uint32_t side, double column, double row) {
    column = sim_clamp(column, 0, side - 1);
    row = sim_clamp(row, 0, side - 1);
    const uint32_t c = (uint32_t)column, r = (uint32_t)row;
    const double east = column - c, south = row - r;
    const float *top = heights_m + (size_t)r * side + c, *bottom = top + (r + 1 < side ? side : 0);
    const double nw = top[0], ne = top[c + 1 < side], sw = bottom[0], se = bottom[c + 1 < side];
    if (msts_splits_from_north_west(c, r)) {
        return east > south ? nw + (ne - nw) * east + (se - ne) * south
                            : nw + (se - sw) * east + (sw - nw) * south;
    }
    return east + south < 1 ? nw + (ne - nw) * east + (sw - nw) * south
                            : se + (sw - se) * (1 - east) + (ne - se) * (1 - south);
}
