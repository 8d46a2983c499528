#include "tests/render/gl/studio.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

studio_state studio;

static void keep_message(hw_log_level level, const char *message, void *user) {
    (void)level;
    (void)user;
    const size_t used = strlen(studio.log);
    snprintf(studio.log + used, sizeof studio.log - used, "%s\n", message);
}

static void draw_scene(hw_frame *frame, void *user) {
    (void)user;
    if (studio.scene) {
        studio.scene(frame);
    }
}

hw_engine_desc studio_desc(hw_engine_desc desc) {
    if (desc.window.width == 0) {
        desc.window.width = desc.window.height = STUDIO_SIZE;
    }
    desc.threading = HW_THREADING_INLINE;
    desc.time.deterministic = true;
    desc.pacing.mode = HW_PACING_UNLIMITED;
    desc.profile.watchdog_ns = HW_FOREVER;
    desc.logger.write = keep_message;
    return desc;
}

void studio_open(hw_engine_desc desc) {
    desc = studio_desc(desc);
    desc.draw = draw_scene;
    studio.scene = NULL;
    studio.engine = hw_engine_create(&desc, NULL);
    ck_assert_msg(studio.engine, "%s", studio.log);
    studio.builtins = hw_engine_builtins(studio.engine);
}

void studio_open_headless(void) {
    studio_open((hw_engine_desc){.backend = HW_BACKEND_HEADLESS});
}

void studio_close(void) {
    hw_engine_destroy(studio.engine);
    ck_assert_str_eq(studio.log, "");
}

void studio_expect_message(const char *part) {
    const char *end = strchr(studio.log, '\n');
    ck_assert_msg(strstr(studio.log, part) && end && !end[1], "not \"%s\" alone: %s", part,
                  studio.log);
    studio.log[0] = '\0';
}

static void keep_picture(const hw_image *image, void *user) {
    (void)user;
    const size_t size = (size_t)image->width * (size_t)image->height * 4;
    ck_assert(size > 0 && size <= sizeof studio.rgba);
    studio.width = image->width;
    studio.height = image->height;
    memcpy(studio.rgba, image->rgba, size);
}

static void save_picture(const char *folder) {
    static int count;
    char path[512];
    snprintf(path, sizeof path, "%s/%s_%d.ppm", folder, tcase_name(), count++);
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    fprintf(file, "P6 %d %d 255\n", studio.width, studio.height);
    for (int32_t i = 0; i < studio.width * studio.height; i++) {
        fwrite(&studio.rgba[4 * i], 1, 3, file);
    }
    fclose(file);
}

void shoot_part(void (*scene)(hw_frame *frame), hw_texture texture, hw_rect rect) {
    studio.scene = scene;
    studio.width = studio.height = 0;
    const hw_read_back_desc read = {.done = keep_picture, .texture = texture, .rect = rect};
    ck_assert_int_eq(hw_read_back(studio.engine, &read), HW_OK);
    ck_assert_int_eq(hw_engine_run_frames(studio.engine, 1), HW_OK);
    ck_assert_int_gt(studio.width, 0);
    const char *folder = getenv("HEADWAY_TEST_PICTURES");
    if (folder) {
        save_picture(folder);
    }
}

void shoot(void (*scene)(hw_frame *frame)) {
    shoot_part(scene, (hw_texture){0}, (hw_rect){0});
}

uint32_t pixel(int32_t x, int32_t y) {
    const uint8_t *at = &studio.rgba[4 * (y * studio.width + x)];
    return (uint32_t)(at[0] << 16 | at[1] << 8 | at[2]);
}

bool colors_match(uint32_t a, uint32_t b) {
    enum { ROUNDING = 2 }; /* drivers differ by this much */
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > ROUNDING) {
            return false;
        }
    }
    return true;
}

uint32_t count_pixels(uint32_t color) {
    uint32_t count = 0;
    for (int32_t i = 0; i < studio.width * studio.height; i++) {
        count += colors_match(pixel(i, 0), color);
    }
    return count;
}

hw_camera flat_camera(void) {
    const double middle = STUDIO_SIZE / 2.0;
    return (hw_camera){
        .position = {middle, middle, 10}, .ortho_height_m = STUDIO_SIZE, .near_m = 1, .far_m = 21};
}

void begin_flat_pass(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = flat_camera()});
}

void draw_square(hw_frame *frame, float side, hw_draw_desc draw) {
    float transform[16];
    hw_pose_matrix(&(hw_pose){.scale = {side, side, 1}}, transform);
    draw.transform = transform;
    draw.mesh = studio.builtins->quad;
    draw.material = draw.material.id ? draw.material : studio.builtins->unlit;
    hw_draw(frame, &draw);
}

hw_material fragment_material(const char *fragment, hw_material_desc desc) {
    char text[1024];
    snprintf(text, sizeof text, "in vec2 uv; out vec4 color; %s", fragment);
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in vec3 position; out vec2 uv;"
                  "void main() { uv = position.xy; gl_Position = hw_clip(hw_world(position)); }",
        .fragment = text};
    desc.shader = hw_shader_create(studio.engine, &shader);
    return hw_material_create(studio.engine, &desc);
}
