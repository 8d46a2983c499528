#include "tools/viewer/draw/scene.h"

#include "embedded/common_glsl.h"
#include "embedded/model_frag_glsl.h"
#include "embedded/model_vert_glsl.h"
#include "embedded/shadow_frag_glsl.h"
#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"

enum { NOISE_SIZE = 256 };

static double tiled_noise(int32_t x, int32_t y, uint32_t period, double falloff, uint32_t seed) {
    double sum = 0;
    double weight = 1;
    for (; period < NOISE_SIZE; period *= 2) {
        const double scale = (double)period / NOISE_SIZE;
        sum += weight * noise_smooth((x + 0.5) * scale, (y + 0.5) * scale, period, seed + period);
        weight *= falloff;
    }
    return sum;
}

/* Red is grain, green and blue are bumps, and alpha is clouds. */
static hw_texture create_noise(const vw_scene *self) {
    const size_t size = sizeof(uint8_t[4]) * NOISE_SIZE * NOISE_SIZE;
    uint8_t *pixels = SIM_NEW(uint8_t, size);
    for (int32_t i = 0; i < NOISE_SIZE * NOISE_SIZE; i++) {
        const int32_t x = i % NOISE_SIZE;
        const int32_t y = i / NOISE_SIZE;
        for (uint32_t channel = 0; channel < 3; channel++) {
            pixels[4 * (uint32_t)i + channel] =
                unorm8(0.5 + 0.2 * tiled_noise(x, y, channel ? 16 : 8, 0.95, channel));
        }
        pixels[4 * i + 3] = unorm8(0.5 + 0.36 * tiled_noise(x, y, 4, 0.55, 3));
    }
    const hw_texture noise = hw_texture_create(
        self->engine, &(hw_texture_desc){.width = NOISE_SIZE,
                                         .height = NOISE_SIZE,
                                         .pixels = {pixels, size},
                                         .mipmaps = self->world->quality->level == QUALITY_HIGH});
    free(pixels);
    return noise;
}

static bool create_shadow_map(vw_scene *self) {
    const int32_t size = self->world->quality->shadow_map_px;
    if (size == 0) {
        return true;
    }
    self->shadow_map = hw_texture_create(self->engine, &(hw_texture_desc){.width = size,
                                                                          .height = size,
                                                                          .format = HW_PIXEL_DEPTH,
                                                                          .wrap = HW_WRAP_CLAMP,
                                                                          .compare = true});
    return self->shadow_map.id;
}

static hw_material create_material(const vw_scene *self, hw_shader_desc shader, bool variant,
                                   hw_material_desc material) {
    char common[sizeof common_glsl + 64];
    snprintf(common, sizeof common, "#define RICH %d\n#define VARIANT %d\n%s",
             self->world->quality->level == QUALITY_HIGH, variant, common_glsl);
    shader.common = common;
    material.shader = hw_shader_create(self->engine, &shader);
    material.textures[2] = self->noise;
    return material.shader.id ? hw_material_create(self->engine, &material) : (hw_material){0};
}

hw_material scene_material(const vw_scene *self, hw_shader_desc shader, bool variant,
                           hw_material_desc material) {
    material.textures[3] = self->shadow_map;
    return create_material(self, shader, variant, material);
}

hw_material scene_caster(const vw_scene *self, hw_shader_desc shader, bool variant) {
    return create_material(self, shader, variant,
                           (hw_material_desc){.cull = HW_CULL_NONE, .depth_bias = 2});
}

static bool create_surface(const vw_scene *self, vw_surface *made, bool is_prop) {
    hw_shader_desc shader = {
        .name = is_prop ? "prop" : "model", .vertex = model_vert_glsl, .fragment = model_frag_glsl};
    made->lit = scene_material(self, shader, is_prop, (hw_material_desc){.order = ORDER_MODELS});
    if (!self->shadow_map.id) {
        return made->lit.id;
    }
    shader.fragment = shadow_frag_glsl;
    made->caster = scene_caster(self, shader, is_prop);
    return made->lit.id && made->caster.id;
}

static bool create_model_materials(vw_scene *self) {
    const hw_shader_desc shader = {
        .name = "blended model", .vertex = model_vert_glsl, .fragment = model_frag_glsl};
    self->translucent =
        scene_material(self, shader, false, (hw_material_desc){.blend = HW_BLEND_ALPHA});
    self->wires = scene_material(self, shader, false,
                                 (hw_material_desc){.blend = HW_BLEND_ALPHA, .topology = HW_LINES});
    return self->translucent.id && self->wires.id && create_surface(self, &self->model, false) &&
           create_surface(self, &self->prop, true);
}

bool scene_start(vw_scene *self, hw_engine *engine, const vw_game *game, bool headless) {
    *self = (vw_scene){.game = game, .world = game->world, .engine = engine, .headless = headless};
    self->noise = create_noise(self);
    return self->noise.id && create_shadow_map(self) && create_model_materials(self);
}

bool scene_add_drawer(const vw_scene *self, const char *name,
                      void (*draw)(hw_frame *frame, void *user), void *user) {
    return hw_drawer_add(self->engine, &(hw_drawer_desc){.name = name, .draw = draw, .user = user})
        .id;
}

void scene_draw(const vw_scene *self, hw_frame *frame, vw_surface surface, hw_draw_desc draw,
                sim_vec3 centre, double radius_m) {
    const vw_scene_frame *current = &self->current;
    const double at[3] = {XYZ(centre)};
    if (current->loading) {
        return;
    }
    if (hw_view_sees_sphere(current->view, at, radius_m)) {
        draw.material = surface.lit;
        hw_draw(frame, &draw);
    }
    if (current->shadow_view && surface.caster.id &&
        hw_view_sees_sphere(current->shadow_view, at, radius_m)) {
        draw.material = surface.caster;
        hw_pass_select(frame, current->shadow_pass);
        hw_draw(frame, &draw);
        hw_pass_select(frame, current->main_pass);
    }
}

void scene_draw_batch(const vw_scene *self, hw_frame *frame, hw_batch batch, sim_vec3 origin,
                      hw_material caster) {
    const vw_scene_frame *current = &self->current;
    const double eye[3] = {XYZ(current->shot.eye)};
    hw_draw_batch_desc draw = {batch, {XYZ(origin)}, .eye = eye};
    if (current->loading) {
        return;
    }
    hw_draw_batch(frame, &draw);
    if (current->shadow_view && caster.id) {
        draw.material = caster;
        draw.skip_tags = SCENE_CASTS_NO_SHADOW;
        hw_pass_select(frame, current->shadow_pass);
        hw_draw_batch(frame, &draw);
        hw_pass_select(frame, current->main_pass);
    }
}
