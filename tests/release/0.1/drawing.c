/* Cameras, resources and drawing as 0.1 has them, judged by the pixels. Frozen. */
#include "program.h"

enum { SIDE_PX = 64, CELL_PX = 16 };

void check_cameras(void) {
    const hw_camera camera = hw_camera_look_at((double[]){0, 0, 10}, (double[]){0, 0, 0});
    const hw_view view = hw_camera_view(&camera, (hw_rect){0, 0, 200, 100});
    EXPECT_NEAR(view.camera.near_m, 0.1);
    EXPECT_NEAR(view.camera.far_m, 10000);
    EXPECT_NEAR(view.projection[5], 1.732);
    EXPECT_NEAR(view.projection[10], -1); /* OpenGL's depth range, growing with distance */
    EXPECT_NEAR(view.projection[14], -0.2);

    double pixel[2];
    EXPECT(hw_view_project(&view, (double[]){0, 1, 0}, pixel));
    EXPECT_NEAR(pixel[0], 100);
    EXPECT_NEAR(pixel[1], 41.340);
    EXPECT_NEAR(hw_view_ray(&view, (double[]){100, 50}).direction[2], -1);
    EXPECT(hw_view_sees_sphere(&view, (double[]){0, 0, 0}, 1));
    EXPECT(!hw_view_sees_box(&view, (double[]){0, 0, 20}, (double[]){1, 1, 21}));

    float matrix[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = 1.5707963f, .scale = {2, 2, 2}}, matrix);
    EXPECT_NEAR(matrix[2], -2);
}

typedef struct scene {
    hw_mesh square;
    hw_texture blue, target;
    hw_shader shader;
    hw_material tinted;
    int hooks;
    uint8_t picture[SIDE_PX][SIDE_PX][4];
} scene;

static const hw_vertex corners[] = {
    {{0, 0, 0}, {0, 0, 1}, {0, 0}, {255, 255, 255, 255}},
    {{CELL_PX, 0, 0}, {0, 0, 1}, {1, 0}, {255, 255, 255, 255}},
    {{CELL_PX, CELL_PX, 0}, {0, 0, 1}, {1, 1}, {255, 255, 255, 255}},
    {{0, CELL_PX, 0}, {0, 0, 1}, {0, 1}, {255, 255, 255, 255}},
};
static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
static const hw_mesh_desc square = {corners, 4, indices, 6, HW_INDEX_UINT16, NULL};

/* It uses every name that the engine gives a shader. */
static const hw_shader_desc tint_shader = {
    .name = "tint",
    .common = "layout(std140) uniform hw_pass_uniforms { vec4 pass_tint; };\n"
              "layout(std140) uniform hw_material_uniforms { vec4 material_tint; };\n",
    .vertex = "layout(location = 0) in vec3 position;\n"
              "layout(location = 1) in vec3 normal;\n"
              "out vec4 color;\n"
              "void main() {\n"
              "    vec3 world = hw_world(position);\n"
              "    gl_Position = hw_clip(world);\n"
              "    vec3 rest = hw_shade(hw_viewport.xyz, hw_normal(normal), world);\n"
              "    rest += (hw_view * hw_projection * hw_view_projection)[0].xyz;\n"
              "    color = hw_color * hw_params + vec4(rest * pass_tint.a, 0);\n"
              "}\n",
    .fragment = "uniform sampler2D hw_texture0, hw_texture3;\n"
                "in vec4 color;\n"
                "out vec4 result;\n"
                "void main() {\n"
                "    result = (color + pass_tint + material_tint) *\n"
                "             texture(hw_texture0, vec2(0)) * texture(hw_texture3, vec2(0));\n"
                "}\n",
};

static void run_hook(const hw_view *view, const void *data, void *user) {
    ((scene *)user)->hooks += view->viewport.width == SIDE_PX && *(const int *)data == 7;
}

static void draw(hw_frame *frame, void *user) {
    scene *self = user;
    const hw_builtins *builtins = hw_engine_builtins(hw_frame_engine(frame));
    const hw_pass to_target =
        hw_pass_begin(frame, &(hw_pass_desc){.target = self->target, .clear_color = {1, 1, 0, 1}});
    const float pass_tint[4] = {0, 0.2f, 0, 0};
    const hw_pass to_window = hw_pass_begin(
        frame, &(hw_pass_desc){.clear_color = {0.2f, 0, 0, 1}, .uniforms = HW_BYTES(pass_tint)});
    EXPECT_OK(hw_pass_select(frame, to_target));
    EXPECT(hw_frame_view(frame)->viewport.width == 4);
    EXPECT_OK(hw_pass_select(frame, to_window));

    hw_draw_panel(frame, &(hw_panel_desc){0, 0, CELL_PX, CELL_PX, HW_RGB(0, 1, 0)});
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_mesh_transient(frame, &square),
                                   .material = builtins->overlay,
                                   .position = {CELL_PX, 0, 0},
                                   .textures = {self->blue}});
    hw_draw(frame, &(hw_draw_desc){.mesh = self->square,
                                   .material = builtins->overlay,
                                   .position = {2 * CELL_PX, 0, 0},
                                   .textures = {self->target}});
    hw_draw(frame, &(hw_draw_desc){.mesh = self->square,
                                   .material = self->tinted,
                                   .position = {3 * CELL_PX, 0, 0},
                                   .color = HW_RGBA(1, 0, 0, 1),
                                   .params = {0.4f, 0, 0, 1}});
    hw_draw(frame, &(hw_draw_desc){.mesh = builtins->cube,
                                   .material = builtins->unlit,
                                   .position = {0, 0, -4},
                                   .color = HW_RGB(1, 0, 1)});

    const hw_text_desc text = {.text = "\xe2\x96\x88", .y = 40, .size_px = 24};
    EXPECT_NEAR(hw_measure_text(frame, &text).height, 24);
    hw_draw_text(frame, &text);
    const int data = 7;
    EXPECT_OK(hw_draw_hook(
        frame, &(hw_hook_desc){run_hook, HW_HOOK_AFTER_OPAQUE, HW_BYTES(data), .user = self}));
}

static void never_draw(hw_frame *frame, void *user) {
    (void)frame, (void)user;
    EXPECT(!"a disabled drawer is not called");
}

static void keep_picture(const hw_image *image, void *user) {
    scene *self = user;
    EXPECT(image->width == SIDE_PX && image->height == SIDE_PX && image->frame == 0);
    memcpy(self->picture, image->rgba, sizeof self->picture);
}

static bool shows(const scene *self, int x, int y, uint8_t red, uint8_t green, uint8_t blue) {
    return memcmp(self->picture[y][x], (uint8_t[]){red, green, blue, 255}, 4) == 0;
}

static void create_scene(hw_engine *engine, scene *self) {
    self->square = hw_mesh_create(engine, &(hw_mesh_desc){0});
    EXPECT_OK(hw_mesh_update(engine, self->square, &square));
    const uint8_t blue[] = {0, 0, 255, 255};
    self->blue = hw_texture_create(engine, &(hw_texture_desc){.width = 1, .height = 1});
    EXPECT_OK(hw_texture_update(engine, self->blue, &(hw_texture_patch){.pixels = HW_BYTES(blue)}));
    self->target = hw_texture_create(engine, &(hw_texture_desc){.width = 4, .height = 4});
    self->shader = hw_shader_create(engine, &tint_shader);
    self->tinted = hw_material_create(engine, &(hw_material_desc){.shader = self->shader,
                                                                  .cull = HW_CULL_NONE,
                                                                  .layer = HW_LAYER_OVERLAY,
                                                                  .screen_space = true});
    const float material_tint[4] = {0, 0, 0.6f, 0};
    EXPECT_OK(hw_material_set_uniforms(engine, self->tinted, HW_BYTES(material_tint)));
}

void check_drawing(void) {
    static scene self;
    hw_engine *engine = create((hw_engine_desc){.backend = HW_BACKEND_HEADLESS,
                                                .window = {.width = SIDE_PX, .height = SIDE_PX}});
    EXPECT(hw_window_gl_function(engine, "glClear") != NULL);
    create_scene(engine, &self);
    const hw_drawer drawer = hw_drawer_add(engine, &(hw_drawer_desc){.draw = draw, .user = &self});
    const hw_drawer disabled = hw_drawer_add(engine, &(hw_drawer_desc){.draw = never_draw});
    EXPECT_OK(hw_drawer_set_enabled(engine, disabled, false));
    EXPECT_OK(hw_read_back(engine, &(hw_read_back_desc){.done = keep_picture, .user = &self}));
    EXPECT_OK(hw_engine_run_frames(engine, 3));

    EXPECT(!hw_shader_failed(engine, self.shader) && self.hooks >= 3);
    EXPECT(shows(&self, 8, 8, 0, 255, 0));
    EXPECT(shows(&self, 24, 8, 0, 0, 255));
    EXPECT(shows(&self, 40, 8, 255, 255, 0));
    EXPECT(shows(&self, 56, 8, 102, 51, 153));
    EXPECT(shows(&self, 32, 32, 255, 0, 255));
    EXPECT(shows(&self, 6, 52, 255, 255, 255));
    EXPECT(shows(&self, 60, 60, 51, 0, 0));
    EXPECT(hw_engine_last_error(engine).code == HW_OK);

    EXPECT_OK(hw_drawer_remove(engine, drawer));
    EXPECT_OK(hw_material_destroy(engine, self.tinted));
    EXPECT_OK(hw_shader_destroy(engine, self.shader));
    EXPECT_OK(hw_texture_destroy(engine, self.blue));
    EXPECT_OK(hw_mesh_destroy(engine, self.square));
    EXPECT(hw_shader_failed(engine, self.shader));
    hw_engine_destroy(engine);
}
