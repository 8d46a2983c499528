/* The sky: its colour, the sun or the moon, stars and clouds, all in its shader. */
#include "tools/viewer/draw/drawers.h"

#include "embedded/sky_frag_glsl.h"
#include "embedded/sky_vert_glsl.h"

static bool create_resources(vw_scene *self) {
    self->sky = scene_material(
        self, (hw_shader_desc){.name = "sky", .vertex = sky_vert_glsl, .fragment = sky_frag_glsl},
        false,
        (hw_material_desc){.depth = HW_DEPTH_TEST, .cull = HW_CULL_FRONT, .order = ORDER_SKY});
    return self->sky.id;
}

static void draw_sky(hw_frame *frame, void *user) {
    const vw_scene *self = user;
    if (!self->current.loading) {
        hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(self->engine)->cube,
                                       .material = self->sky,
                                       .position = {XYZ(self->current.shot.eye)}});
    }
}

bool sky_add_drawer(vw_scene *scene) {
    return create_resources(scene) && scene_add_drawer(scene, "sky", draw_sky, scene);
}
