#include "tools/viewer/shapes/library.h"

#include "embedded/caster_frag_glsl.h"
#include "embedded/textured_frag_glsl.h"
#include "embedded/textured_vert_glsl.h"
#include "tools/viewer/shapes/shape.h"

#include <stdio.h>

enum { WARNINGS_SHOWN = 5 };

hw_material library_material(const vw_library *self, vw_shading shading, hw_material_desc desc) {
    char fragment[sizeof textured_frag_glsl + 32];
    snprintf(fragment, sizeof fragment, "#define GROUND %d\n%s", shading == SHADING_GROUND,
             textured_frag_glsl);
    desc.textures[1] = self->white;
    const hw_shader_desc shader = {
        .name = "textured", .vertex = textured_vert_glsl, .fragment = fragment};
    return scene_material(self->scene, shader, shading == SHADING_ALPHA, desc);
}

bool library_start(vw_library *self, const vw_scene *scene, const msts_route *route,
                   msts_season season) {
    const hw_engine_info *info = hw_engine_get_info(scene->engine);
    const bool rich = scene->world->quality->level == QUALITY_HIGH;
    *self = (vw_library){.scene = scene,
                         .route = route,
                         .season = season,
                         .anisotropy = rich && !info->software ? 8 : 1,
                         .rich = rich,
                         .pixel_formats = info->gpu.pixel_formats};
    const uint32_t white[4] = {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};
    self->white = image_create(self, 2, white).texture;
    self->images = image_add_type(self);
    self->shapes = shape_add_type(self);
    self->solid = library_material(self, SHADING_SOLID, (hw_material_desc){0});
    self->masked = library_material(self, SHADING_ALPHA, (hw_material_desc){0});
    self->blended =
        library_material(self, SHADING_ALPHA, (hw_material_desc){.blend = HW_BLEND_ALPHA});
    self->added = library_material(self, SHADING_ALPHA, (hw_material_desc){.blend = HW_BLEND_ADD});
    if (scene->shadow_map.id) {
        const hw_shader_desc shader = {
            .name = "textured caster", .vertex = textured_vert_glsl, .fragment = caster_frag_glsl};
        self->caster = scene_caster(scene, shader, false);
    }
    return self->white.id && self->images.id && self->shapes.id && self->solid.id &&
           self->masked.id && self->blended.id && self->added.id &&
           (self->caster.id || !scene->shadow_map.id);
}

vw_look library_look(const vw_library *self) {
    const vw_scene *scene = self->scene;
    return (vw_look){{self->season, scene->game->weather.kind == SIM_WEATHER_SNOW},
                     scene->current.air.sun_direction[1] < -0.03f};
}

static void print_warning(void *user, const char *line) {
    (void)user;
    fprintf(stderr, "headway-viewer: %s\n", line);
}

msts_warnings *library_warnings(void) {
    return msts_warnings_create(print_warning, NULL, WARNINGS_SHOWN);
}
