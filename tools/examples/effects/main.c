/* A frame of several passes: a shadow map; the scene, antialiased, under a cube-map sky and on a
 * compressed texture; a post-process; and after a click, one pixel of object ids.
 *
 * `effects FILE` takes the post-process's shader from that file, again whenever it is saved. */
#include <headway/headway.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "embedded/post_frag_glsl.h"
#include "embedded/screen_vert_glsl.h"
#include "embedded/sky_frag_glsl.h"
#include "embedded/surface_frag_glsl.h"
#include "embedded/surface_vert_glsl.h"

enum { SKY_PX = 128, FLOOR_PX = 256, FLOOR_LEVELS = 9, SHADOW_PX = 1024, SHADER_BYTES = 65536 };

static const struct {
    const char *name;
    bool round;
    double position[3];
    float color[4];
    float mirror;
} OBJECTS[] = {
    {"red cube", false, {-1.7, 0.5, 0}, {0.8f, 0.03f, 0.02f, 1}, 0},
    {"mirror", true, {0, 0.5, 0.6}, {0.3f, 0.3f, 0.3f, 1}, 0.8f},
    {"green cube", false, {1.7, 0.5, 0}, {0.03f, 0.6f, 0.05f, 1}, 0},
};
enum { OBJECT_COUNT = sizeof OBJECTS / sizeof OBJECTS[0] };

static const hw_light SUN = {
    .direction = {-0.6f, 0.7f, 0.3f}, .color = {1, 0.95f, 0.85f}, .ambient = {0.15f, 0.18f, 0.24f}};

typedef struct scene {
    hw_texture floor, shadow_map, id;
    hw_texture picture; /* of the window's size */
    int32_t width, height;
    hw_material caster, surface, sky, post;

    bool clicked;
    int picked; /* from 1; zero for none */

    hw_shader post_shader;
    const char *post_path;
    char post_text[SHADER_BYTES];
    hw_ns next_read_ns;
} scene;

/* ---- Textures, which a real program would read from files ---- */

static hw_texture create_sky(hw_engine *engine) {
    /* For each face, the directions of its centre, and of its u and its v. */
    static const float FACES[6][3][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},   {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
        {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}};
    static const float HORIZON[3] = {240, 200, 170}, ZENITH[3] = {50, 110, 220};
    static const float BELOW[3] = {70, 75, 85};
    static uint8_t texels[6 * SKY_PX * SKY_PX][4];
    for (int i = 0; i < 6 * SKY_PX * SKY_PX; i++) {
        const int column = i % SKY_PX, row = i / SKY_PX % SKY_PX;
        const float(*face)[3] = FACES[i / (SKY_PX * SKY_PX)];
        const float u = (float)(2 * column + 1) / SKY_PX - 1, v = (float)(2 * row + 1) / SKY_PX - 1;
        float to[3];
        for (int axis = 0; axis < 3; axis++) {
            to[axis] = face[0][axis] + u * face[1][axis] + v * face[2][axis];
        }
        const float up = to[1] / sqrtf(1 + u * u + v * v);
        const float ridge = 0.05f + 0.03f * sinf(9 * atan2f(to[0], to[2]));
        const float clear = 1 - expf(-7 * fmaxf(up, 0));
        const float land = fminf(fmaxf(60 * (ridge - up), 0), 1);
        for (int c = 0; c < 3; c++) {
            const float air = HORIZON[c] + (ZENITH[c] - HORIZON[c]) * clear;
            texels[i][c] = (uint8_t)(air + (BELOW[c] - air) * land);
        }
        texels[i][3] = 255;
    }
    return hw_texture_create(engine, &(hw_texture_desc){.width = SKY_PX,
                                                        .height = SKY_PX,
                                                        .cube = true,
                                                        .format = HW_PIXEL_SRGBA8,
                                                        .pixels = HW_BYTES(texels)});
}

/* A chequerboard in BC1. A block of 4 by 4 pixels has two 16-bit colours, and two bits a pixel that
 * choose the first (0), the second (1) or a mixture (2). */
static hw_texture create_floor(hw_engine *engine) {
    if (!(hw_engine_get_info(engine)->gpu.pixel_formats >> HW_PIXEL_BC1_SRGB & 1)) {
        fputs("effects: the driver has no BC1 textures, so the floor is plain\n", stderr);
        return (hw_texture){0};
    }
    static struct {
        uint16_t colors[2];
        uint32_t choices;
    } blocks[FLOOR_PX * FLOOR_PX / 8];
    size_t count = 0;
    for (int side = FLOOR_PX; side > 0; side /= 2) {
        const int across = (side + 3) / 4;
        for (int block = 0; block < across * across; block++, count++) {
            blocks[count].colors[0] = 0xdedb;
            blocks[count].colors[1] = 0x9cd3;
            for (int i = 0; i < 16; i++) {
                const int x = block % across * 4 + i % 4, y = block / across * 4 + i / 4;
                const uint32_t choice = side == 1 ? 2 : (2 * x < side) != (2 * y < side);
                blocks[count].choices |= choice << 2 * i;
            }
        }
    }
    return hw_texture_create(engine, &(hw_texture_desc){.width = FLOOR_PX,
                                                        .height = FLOOR_PX,
                                                        .format = HW_PIXEL_BC1_SRGB,
                                                        .pixels = {blocks, count * sizeof *blocks},
                                                        .levels = FLOOR_LEVELS,
                                                        .anisotropy = 8});
}

/* ---- Materials ---- */

static hw_shader_desc post_desc(const char *fragment) {
    return (hw_shader_desc){.name = "post", .vertex = screen_vert_glsl, .fragment = fragment};
}

static void create_scene(hw_engine *engine, scene *s) {
    const hw_texture sky = create_sky(engine);
    s->floor = create_floor(engine);
    s->id = hw_texture_create(engine,
                              &(hw_texture_desc){.width = 1, .height = 1, .format = HW_PIXEL_R32F});
    s->shadow_map = hw_texture_create(engine, &(hw_texture_desc){.width = SHADOW_PX,
                                                                 .height = SHADOW_PX,
                                                                 .format = HW_PIXEL_DEPTH,
                                                                 .wrap = HW_WRAP_CLAMP,
                                                                 .compare = true});
    const hw_shader_desc surface = {
        .name = "surface", .vertex = surface_vert_glsl, .fragment = surface_frag_glsl};
    const hw_shader_desc far_sky = {
        .name = "sky", .vertex = screen_vert_glsl, .fragment = sky_frag_glsl};
    const hw_shader_desc post = post_desc(post_frag_glsl);
    s->post_shader = hw_shader_create(engine, &post);
    s->caster = hw_material_create(
        engine,
        &(hw_material_desc){.shader = hw_engine_builtins(engine)->unlit_shader, .depth_bias = 2});
    s->surface = hw_material_create(
        engine, &(hw_material_desc){.shader = hw_shader_create(engine, &surface),
                                    .textures = {[1] = s->shadow_map, [2] = sky}});
    s->sky =
        hw_material_create(engine, &(hw_material_desc){.shader = hw_shader_create(engine, &far_sky),
                                                       .depth = HW_DEPTH_TEST,
                                                       .textures = {sky}});
    s->post = hw_material_create(engine, &(hw_material_desc){.shader = s->post_shader});
}

/* ---- Each frame ---- */

static void fit_picture(hw_engine *engine, scene *s, int32_t width, int32_t height) {
    if (width > 0 && height > 0 && (width != s->width || height != s->height)) {
        hw_texture_destroy(engine, s->picture);
        s->picture = hw_texture_create(
            engine, &(hw_texture_desc){
                        .width = width, .height = height, .format = HW_PIXEL_SRGBA8, .samples = 4});
        s->width = width;
        s->height = height;
    }
}

/* A file that is missing may be in the middle of being saved. The shader stays as it was. */
static void reload_post(hw_engine *engine, scene *s) {
    static char text[SHADER_BYTES];
    FILE *file = fopen(s->post_path, "rb");
    if (!file) {
        return;
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    if (strcmp(text, s->post_text) != 0) {
        memcpy(s->post_text, text, sizeof text);
        const hw_shader_desc desc = post_desc(text);
        hw_shader_update(engine, s->post_shader, &desc);
    }
}

static void update(hw_frame *frame, void *user) {
    scene *s = user;
    const hw_ns now_ns = hw_frame_time(frame)->real_ns;
    s->clicked = hw_frame_input(frame)->pressed[HW_MOUSE_LEFT];
    if (s->post_path && now_ns >= s->next_read_ns) {
        s->next_read_ns = now_ns + HW_MS(200);
        reload_post(hw_frame_engine(frame), s);
    }
}

static hw_draw_desc object_draw(hw_frame *frame, int index, hw_material material, float spin[16]) {
    const hw_builtins *builtins = hw_engine_builtins(hw_frame_engine(frame));
    hw_pose_matrix(&(hw_pose){.yaw_rad = 0.5f + 0.3f * (float)hw_frame_time(frame)->real_s}, spin);
    hw_draw_desc draw = {.mesh = OBJECTS[index].round ? builtins->sphere : builtins->cube,
                         .material = material,
                         .transform = spin,
                         .color = OBJECTS[index].color,
                         .params = {1, OBJECTS[index].mirror}};
    memcpy(draw.position, OBJECTS[index].position, sizeof draw.position);
    return draw;
}

/* Writes the matrix that takes positions relative to `eye` into the map. */
static void draw_shadow_map(hw_frame *frame, const scene *s, const hw_camera *eye,
                            float to_shadow[16]) {
    const double from[3] = {20 * SUN.direction[0], 20 * SUN.direction[1], 20 * SUN.direction[2]};
    hw_camera sun = hw_camera_look_at(from, (double[]){0, 0, 0});
    sun.ortho_height_m = 7;
    sun.far_m = 40;
    hw_pass_begin(frame, &(hw_pass_desc){.camera = sun, .depth_target = s->shadow_map});
    hw_view_matrix_from(hw_frame_view(frame), eye->position, to_shadow);
    for (int i = 0; i < OBJECT_COUNT; i++) {
        float spin[16];
        const hw_draw_desc draw = object_draw(frame, i, s->caster, spin);
        hw_draw(frame, &draw);
    }
}

static void draw_picture(hw_frame *frame, const scene *s, const hw_camera *eye) {
    const hw_builtins *builtins = hw_engine_builtins(hw_frame_engine(frame));
    float to_shadow[16], transform[16];
    draw_shadow_map(frame, s, eye, to_shadow);
    hw_pass_begin(frame, &(hw_pass_desc){.camera = *eye,
                                         .target = s->picture,
                                         .light = &SUN,
                                         .uniforms = HW_BYTES(to_shadow)});
    for (int i = 0; i < OBJECT_COUNT; i++) {
        static const float HIGHLIGHT[4] = {1, 0.8f, 0, 1};
        hw_draw_desc draw = object_draw(frame, i, s->surface, transform);
        draw.color = s->picked == i + 1 ? HIGHLIGHT : draw.color;
        hw_draw(frame, &draw);
    }
    hw_pose_matrix(&(hw_pose){.pitch_rad = -(float)M_PI_2, .scale = {20, 20, 1}}, transform);
    hw_draw(frame, &(hw_draw_desc){.mesh = builtins->quad,
                                   .material = s->surface,
                                   .position = {-10, 0, 10},
                                   .transform = transform,
                                   .params = {10},
                                   .textures = {s->floor}});
    hw_draw(frame, &(hw_draw_desc){.mesh = builtins->quad, .material = s->sky});
}

static void picked(const hw_image *image, void *user) {
    if (image->width > 0) {
        ((scene *)user)->picked = (int)*(const float *)image->pixels.data;
    }
}

/* The target is one pixel, and the viewport is moved so that the pointer's pixel falls on it. */
static void draw_id(hw_frame *frame, scene *s, const hw_camera *eye) {
    hw_engine *engine = hw_frame_engine(frame);
    const double *at = hw_frame_input(frame)->pointer;
    const hw_rect viewport = {-(int32_t)at[0], -(int32_t)at[1], s->width, s->height};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = *eye, .target = s->id, .viewport = viewport});
    for (int i = 0; i < OBJECT_COUNT; i++) {
        float spin[16];
        hw_draw_desc draw = object_draw(frame, i, hw_engine_builtins(engine)->unlit, spin);
        const float id[4] = {(float)i + 1, 0, 0, 1};
        draw.color = id;
        hw_draw(frame, &draw);
    }
    hw_read_back(engine, &(hw_read_back_desc){
                             .done = picked, .user = s, .texture = s->id, .own_format = true});
}

static void draw(hw_frame *frame, void *user) {
    scene *s = user;
    hw_engine *engine = hw_frame_engine(frame);
    fit_picture(engine, s, hw_frame_input(frame)->width, hw_frame_input(frame)->height);
    const hw_camera eye = hw_camera_look_at((double[]){0, 1.7, 4.2}, (double[]){0, 0.7, 0});
    draw_picture(frame, s, &eye);
    if (s->clicked) {
        draw_id(frame, s, &eye);
    }

    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(engine)->quad,
                                   .material = s->post,
                                   .textures = {s->picture}});
    const char *name = s->picked ? OBJECTS[s->picked - 1].name : "Click an object";
    hw_draw_text(frame, &(hw_text_desc){.text = name, .x = 12, .y = 10, .shadow = true});
    const hw_error error = hw_shader_error(engine, s->post_shader);
    if (error.code == HW_ERROR_GPU) {
        hw_draw_text(
            frame,
            &(hw_text_desc){
                .text = error.message, .x = 12, .y = 32, .color = HW_RGB(1, 0, 1), .shadow = true});
    }
}

/* A file that does not exist starts as a copy of the built-in shader. */
static bool provide_file(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file && (file = fopen(path, "wbx"))) {
        fputs(post_frag_glsl, file);
    }
    if (!file || fclose(file) != 0) {
        perror(path);
        return false;
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fputs(
            "usage: effects [FILE]\n"
            "FILE holds the post-process's shader, and is made if it is missing. Edit and save it\n"
            "while the program runs.\n",
            stderr);
        return 2;
    }
    static scene s;
    s.post_path = argc == 2 ? argv[1] : NULL;
    if (s.post_path && !provide_file(s.post_path)) {
        return 1;
    }
    const hw_engine_desc desc = {
        .window.title = "Headway: effects", .update = update, .draw = draw, .user = &s};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    create_scene(engine, &s);
    hw_engine_run(engine);
    hw_engine_destroy(engine);
    return 0;
}
