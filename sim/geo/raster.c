/* A void takes its first guess from the next coarser level, filled in the same way, and is then
 * relaxed towards its neighbours. Each block is read with a margin as wide as that work can reach,
 * so a pixel has the same value in every block that holds it. */
#include "sim/geo/raster.h"

#include "sim/geo/values.h"

#include <stdint.h>
#include <string.h>

enum {
    BLOCK = 32,
    APRON = 2, /* what bicubic interpolation reads beyond the block */
    KEPT = BLOCK + 2 * APRON,
    RELAXATIONS = 6,
    MARGIN = APRON + RELAXATIONS,
    WINDOW = BLOCK + 2 * MARGIN,
    FLAT = 4, /* a square of equal pixels this wide is water */
    MAX_LEVEL = 10,
    CACHED_BLOCKS = 1024,
};

enum { VALID = 1, WATER = 2 };

typedef struct block_key {
    const geo_raster *raster;
    int level, column, row;
} block_key;

typedef struct block {
    block_key key;
    float height_m[KEPT][KEPT];
    uint8_t flags[KEPT][KEPT];
} block;

struct geo_cache {
    block blocks[CACHED_BLOCKS];
    geo_access *access;
};

/* A block and its margin, while they are worked on. */
typedef struct window {
    int origin[2];        /* the level's column and row at [0][0] */
    int first[2], end[2]; /* the part of the window that lies inside the raster */
    float height_m[WINDOW][WINDOW];
    uint8_t flags[WINDOW][WINDOW];
} window;

geo_cache *geo_cache_create(geo_access *access) {
    geo_cache *cache = SIM_NEW(geo_cache, 1);
    cache->access = access;
    return cache;
}

static int clamp(int value, int low, int high) {
    return value < low ? low : (value > high ? high : value);
}

static int level_size(int size, int level) {
    return clamp(size >> level, 1, size);
}

int geo_raster_top_level(const geo_raster *raster) {
    int level = 0;
    while (level < MAX_LEVEL &&
           (raster->width >> level > MARGIN || raster->height >> level > MARGIN)) {
        level++;
    }
    return level;
}

static bool read_window(geo_cache *cache, block_key key, window *w, sim_error *error) {
    const int sizes[2] = {key.raster->width, key.raster->height};
    int start[2];
    int length[2];
    for (int axis = 0; axis < 2; axis++) {
        w->origin[axis] = (axis == 0 ? key.column : key.row) * BLOCK - MARGIN;
        w->first[axis] = clamp(-w->origin[axis], 0, WINDOW);
        w->end[axis] = clamp(level_size(sizes[axis], key.level) - w->origin[axis], 0, WINDOW);
        start[axis] = (w->origin[axis] + w->first[axis]) << key.level;
        length[axis] = clamp((w->end[axis] - w->first[axis]) << key.level, 1, sizes[axis]);
    }
    const geo_window part = {
        start[0], start[1], length[0], length[1], w->end[0] - w->first[0], w->end[1] - w->first[1]};
    float height_m[WINDOW * WINDOW];
    GDALDatasetH dataset = geo_access_dataset(cache->access, key.raster);
    if (dataset == NULL || !geo_read_heights(dataset, &key.raster->heights, part, height_m)) {
        return geo_access_fail(cache->access, error);
    }
    const float *next = height_m;
    for (int y = w->first[1]; y < w->end[1]; y++) {
        for (int x = w->first[0]; x < w->end[0]; x++, next++) {
            w->flags[y][x] = *next < GEO_HIGHEST_M ? VALID : 0;
            w->height_m[y][x] = w->flags[y][x] ? *next : 0;
        }
    }
    return true;
}

static float mean_of_valid(const window *w) {
    double sum = 0;
    int count = 0;
    for (int y = w->first[1]; y < w->end[1]; y++) {
        for (int x = w->first[0]; x < w->end[0]; x++) {
            sum += w->height_m[y][x];
            count += w->flags[y][x] & VALID;
        }
    }
    return count > 0 ? (float)(sum / count) : 0;
}

static void relax_voids(window *w) {
    float before[WINDOW][WINDOW];
    memcpy(before, w->height_m, sizeof before);
    for (int y = w->first[1]; y < w->end[1]; y++) {
        const int up = y - (y > w->first[1]);
        const int down = y + (y + 1 < w->end[1]);
        for (int x = w->first[0]; x < w->end[0]; x++) {
            if (!(w->flags[y][x] & VALID)) {
                const float sides =
                    before[y][x - (x > w->first[0])] + before[y][x + (x + 1 < w->end[0])];
                w->height_m[y][x] = (before[y][x] + sides + before[up][x] + before[down][x]) / 5;
            }
        }
    }
}

static bool fill_voids(geo_cache *cache, block_key key, window *w, sim_error *error) {
    const bool at_top = key.level == geo_raster_top_level(key.raster);
    geo_sample guess = {.height_m = at_top ? mean_of_valid(w) : 0};
    const double stride = 1 << key.level;
    bool any = false;
    for (int y = w->first[1]; y < w->end[1]; y++) {
        for (int x = w->first[0]; x < w->end[0]; x++) {
            if (w->flags[y][x] & VALID) {
                continue;
            }
            const double column = (w->origin[0] + x + 0.5) * stride - 0.5;
            const double row = (w->origin[1] + y + 0.5) * stride - 0.5;
            if (!at_top &&
                !geo_raster_sample(cache, key.raster, key.level + 1, column, row, &guess, error)) {
                return false;
            }
            w->height_m[y][x] = (float)guess.height_m;
            any = true;
        }
    }
    for (int i = 0; any && i < RELAXATIONS; i++) {
        relax_voids(w);
    }
    return true;
}

static bool is_flat_square(const window *w, int left, int top) {
    for (int y = top; y < top + FLAT; y++) {
        for (int x = left; x < left + FLAT; x++) {
            if (w->height_m[y][x] != w->height_m[top][left] || !(w->flags[y][x] & VALID)) {
                return false;
            }
        }
    }
    return true;
}

static void mark_water(window *w) {
    for (int y = w->first[1]; y + FLAT <= w->end[1]; y++) {
        for (int x = w->first[0]; x + FLAT <= w->end[0]; x++) {
            const bool flat = is_flat_square(w, x, y);
            for (int i = 0; flat && i < FLAT * FLAT; i++) {
                w->flags[y + i / FLAT][x + i % FLAT] |= WATER;
            }
        }
    }
}

/* Past the raster's edge the full-size level keeps its slope, so that tiles meet without a ledge.
 */
static void keep(const window *w, block_key key, block *b) {
    b->key = key;
    for (int row = 0; row < KEPT; row++) {
        const int y = clamp(row + RELAXATIONS, w->first[1], w->end[1] - 1);
        const int mirror_y = clamp(2 * y - row - RELAXATIONS, w->first[1], w->end[1] - 1);
        for (int column = 0; column < KEPT; column++) {
            const int x = clamp(column + RELAXATIONS, w->first[0], w->end[0] - 1);
            const int mirror_x = clamp(2 * x - column - RELAXATIONS, w->first[0], w->end[0] - 1);
            const float rise_m = w->height_m[y][x] - w->height_m[mirror_y][mirror_x];
            b->height_m[row][column] = w->height_m[y][x] + (key.level == 0 ? rise_m : 0);
            b->flags[row][column] = w->flags[y][x];
        }
    }
}

static const block *fetch(geo_cache *cache, block_key key, sim_error *error) {
    /* Neighbouring blocks of a level never compete for a slot. */
    const size_t base = (uintptr_t)key.raster / sizeof *key.raster * 373 + (size_t)key.level * 211;
    block *b = &cache->blocks[(base + (size_t)key.row * 41 + (size_t)key.column) % CACHED_BLOCKS];
    if (b->key.raster == key.raster && b->key.level == key.level && b->key.column == key.column &&
        b->key.row == key.row) {
        return b;
    }
    window *w = SIM_NEW(window, 1);
    const bool ok = read_window(cache, key, w, error) && fill_voids(cache, key, w, error);
    if (ok) {
        mark_water(w);
        keep(w, key, b);
    }
    free(w);
    return ok ? b : NULL;
}

static void catmull_rom(double t, double weights[4]) {
    weights[0] = t * (-0.5 + t * (1 - 0.5 * t));
    weights[1] = 1 + t * t * (-2.5 + 1.5 * t);
    weights[2] = t * (0.5 + t * (2 - 1.5 * t));
    weights[3] = t * t * (-0.5 + 0.5 * t);
}

/* Between kept pixels [y][x] and [y + 1][x + 1]. */
static geo_sample interpolate(const block *b, int x, int y, double u, double v) {
    double across[4];
    double down[4];
    catmull_rom(u, across);
    catmull_rom(v, down);
    geo_sample sample = {0};
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 4; i++) {
            sample.height_m += down[j] * across[i] * b->height_m[y + j - 1][x + i - 1];
        }
    }
    double water_sum_m = 0;
    for (int j = 0; j < 2; j++) {
        for (int i = 0; i < 2; i++) {
            const double weight = (i ? u : 1 - u) * (j ? v : 1 - v);
            const double wet = b->flags[y + j][x + i] & WATER ? weight : 0;
            sample.valid += b->flags[y + j][x + i] & VALID ? weight : 0;
            sample.water += wet;
            water_sum_m += wet * b->height_m[y + j][x + i];
        }
    }
    if (sample.water > 0) { /* level right up to the shore, where the cubic would ripple */
        sample.height_m = sim_lerp(sample.height_m, water_sum_m / sample.water,
                                   sim_smoothstep(0, 0.5, sample.water));
    }
    return sample;
}

bool geo_raster_sample(geo_cache *cache, const geo_raster *raster, int level, double column,
                       double row, geo_sample *sample, sim_error *error) {
    const int width = level_size(raster->width, level);
    const int height = level_size(raster->height, level);
    const double x = sim_clamp((column + 0.5) / (1 << level) - 0.5, -1, width);
    const double y = sim_clamp((row + 0.5) / (1 << level) - 0.5, -1, height);
    const int left = clamp((int)floor(x), -1, width - 1);
    const int top = clamp((int)floor(y), -1, height - 1);
    const block_key key = {raster, level, left / BLOCK, top / BLOCK};
    const block *b = fetch(cache, key, error);
    if (b != NULL) {
        *sample = interpolate(b, left - key.column * BLOCK + APRON, top - key.row * BLOCK + APRON,
                              x - left, y - top);
    }
    return b != NULL;
}
