/* Inventing a texel costs far more than painting one from a map or a picture. So the invented
 * colours are enlarged, and those are laid over them. */
#include "tools/viewer/landscape/tile_textures.h"

#include "sim/common/memory.h"
#include "tools/viewer/landscape/cover.h"

#include <string.h>

typedef uint8_t texel[4];

typedef enum channel { RED, GREEN, BLUE, WATER, SEA, SHADE, CHANNEL_COUNT } channel;
typedef float invented[CHANNEL_COUNT];

static void set_texel(texel to, sim_vec3 rgb, double alpha) {
    to[0] = unorm8(rgb.x);
    to[1] = unorm8(rgb.y);
    to[2] = unorm8(rgb.z);
    to[3] = unorm8(alpha);
}

static void invent(const vw_region *area, const vw_site *at, invented color, texel relief) {
    const vw_cover ground = cover_at(area, at);
    const bool is_sea = area->land->map && at->position.y < 0.25;
    const invented made = {XYZ_FLOAT(ground.color), (float)at->water, is_sea ? (float)at->water : 0,
                           (float)ground.shade};
    memcpy(color, made, sizeof made);
    set_texel(relief, VEC(ground.normal.x / 2 + 0.5, ground.normal.z / 2 + 0.5, ground.rock),
              ground.openness);
}

/* `x` and `y` are from the middle of the first texel. */
static void enlarge(invented *colors, size_t size, double x, double y, invented result) {
    x = sim_clamp(x, 0, (double)size - 1);
    y = sim_clamp(y, 0, (double)size - 1);
    const float u = (float)(x - (double)(size_t)x), v = (float)(y - (double)(size_t)y);
    invented *top = &colors[(size_t)y * size + (size_t)x], *bottom = v > 0 ? top + size : top;
    for (channel i = 0; i < CHANNEL_COUNT; i++) {
        const float upper = top[0][i] + (top[u > 0][i] - top[0][i]) * u;
        const float lower = bottom[0][i] + (bottom[u > 0][i] - bottom[0][i]) * u;
        result[i] = upper + (lower - upper) * v;
    }
}

/* Flat ground is only guessed to be water, so land that is mapped dries it. */
static void lay_over(const vw_use *use, const invented under, texel to) {
    const sim_vec3 over = sim_scale(VEC(use->rgb[0], use->rgb[1], use->rgb[2]), under[SHADE]);
    const float guessed = use->kind == MAP_NOTHING ? under[WATER] : under[SEA];
    set_texel(
        to, sim_add(over, sim_scale(VEC(under[RED], under[GREEN], under[BLUE]), 1 - use->opacity)),
        use->water > guessed ? use->water : guessed);
}

/* NULL if the load has failed. */
static texel *add_texture(hw_load *load, const vw_land *land, size_t size, hw_texture *texture) {
    const hw_texture_desc desc = {.width = (int32_t)size,
                                  .height = (int32_t)size,
                                  .pixels.size = sizeof(texel) * size * size,
                                  .mipmaps = land->quality->level == QUALITY_HIGH,
                                  .wrap = HW_WRAP_CLAMP};
    void *texels;
    *texture = hw_load_texture_in_place(load, &desc, &texels);
    return texels;
}

void tile_textures_load(hw_load *load, const vw_land *land, vw_ground_sampler *sampler, hw_key key,
                        vw_tile *tile) {
    const double texel_m = tile_size_m(key.z) / land->quality->tile_texels;
    const uint32_t size = land->quality->tile_texels + 2 * TILE_BORDER_TEXELS;
    const uint32_t scale = land->color_scale, fine_size = size * scale;
    texel *color = add_texture(load, land, fine_size, &tile->color);
    texel *relief = add_texture(load, land, size, &tile->relief);
    if (!color || !relief) {
        return;
    }
    const double x = (double)key.x * tile_size_m(key.z) - TILE_BORDER_TEXELS * texel_m;
    const double z = (double)key.y * tile_size_m(key.z) - TILE_BORDER_TEXELS * texel_m;
    const double fine_m = texel_m / scale;
    const map_canvas canvas = {NULL, x + fine_m / 2, z + fine_m / 2, fine_m, fine_size};
    const sim_grid *grid =
        ground_sampler_read(sampler, x - texel_m / 2, z - texel_m / 2, texel_m, size + 2);
    const vw_region area = cover_region(land, grid, land_use_paint(land, sampler, canvas));

    invented *colors = SIM_NEW(invented, size * size);
    for (uint32_t row = 0; row < size && !hw_load_should_stop(load); row++) {
        for (uint32_t column = 0; column < size; column++) {
            const vw_site at = site_at_sample(grid, column + 1, row + 1);
            invent(&area, &at, colors[row * size + column], relief[row * size + column]);
        }
    }
    for (uint32_t row = 0; row < fine_size; row++) {
        for (uint32_t column = 0; column < fine_size; column++) {
            const uint32_t i = row * fine_size + column;
            invented under;
            enlarge(colors, size, (column + 0.5) / scale - 0.5, (row + 0.5) / scale - 0.5, under);
            lay_over(area.uses.samples ? &area.uses.samples[i] : &(const vw_use){0}, under,
                     color[i]);
        }
    }
    free(colors);
    free(area.uses.samples);
}
