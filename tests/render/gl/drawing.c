/* Passes, layers and primitives, judged by their pixels. */
#include "tests/render/gl/studio.h"

#include <string.h>

static hw_material material;
static hw_mesh mesh;

static hw_material unlit_material(hw_material_desc desc) {
    desc.shader = studio.builtins->unlit_shader;
    return hw_material_create(studio.engine, &desc);
}

static void one_corner(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = flat_camera(), .clear_color = {0, 0, 1, 0}});
    draw_square(frame, 16, (hw_draw_desc){.position = {0, 48}, .color = HW_RGB(1, 0, 0)});
}

START_TEST(a_picture_is_upright_opaque_and_can_be_read_in_part) {
    studio_open_headless();
    shoot(one_corner);
    ASSERT_PIXEL(0, 0, RED);
    ck_assert_uint_eq(count_pixels(RED), 16 * 16);
    ck_assert_uint_eq(count_pixels(BLUE), 64 * 64 - 16 * 16);
    ck_assert_uint_eq(studio.rgba[4 * 63 + 3], 255);

    shoot_part(one_corner, (hw_texture){0}, (hw_rect){13, 14, 5, 3});
    ck_assert(studio.width == 5 && studio.height == 3);
    ASSERT_PIXEL(2, 1, RED);
    ck_assert_uint_eq(count_pixels(RED), 3 * 2);

    shoot(NULL);
    ck_assert_uint_eq(count_pixels(BLACK), 64 * 64);
    studio_close();
}
END_TEST

static void three_layers(hw_frame *frame) {
    begin_flat_pass(frame);
    hw_draw_panel(frame, &(hw_panel_desc){0, 60, 4, 4, HW_RGB(1, 1, 0)});
    draw_square(frame, 16,
                (hw_draw_desc){
                    .material = material, .position = {0, 0, 3}, .color = HW_RGBA(1, 0, 0, 0.5f)});
    draw_square(frame, 32,
                (hw_draw_desc){
                    .material = material, .position = {0, 0, 2}, .color = HW_RGBA(0, 1, 0, 0.5f)});
    draw_square(frame, 8, (hw_draw_desc){.position = {20, 20, 5}});
    draw_square(frame, 64, (hw_draw_desc){.color = HW_RGB(0, 0, 1)});
}

START_TEST(layers_compose_whatever_the_order_of_queueing) {
    studio_open_headless();
    material = unlit_material((hw_material_desc){.blend = HW_BLEND_ALPHA});
    shoot(three_layers);
    ASSERT_PIXEL(50, 10, BLUE);
    ASSERT_PIXEL(24, 60, 0x008080);
    ASSERT_PIXEL(10, 54, 0x804040);
    ASSERT_PIXEL(24, 40, WHITE);
    ASSERT_PIXEL(1, 62, YELLOW);
    studio_close();
}
END_TEST

static void square_on_grey(hw_frame *frame) {
    begin_flat_pass(frame);
    draw_square(frame, 64, (hw_draw_desc){.color = HW_RGB(0.5f, 0.5f, 0.5f)});
    draw_square(frame, 64,
                (hw_draw_desc){.material = material, .color = HW_RGBA(0.5f, 0, 0, 0.5f)});
}

START_TEST(a_material_sets_blending_culling_and_depth) {
    static const struct {
        hw_material_desc desc;
        uint32_t color;
    } CASES[] = {
        {{.blend = HW_BLEND_ADD}, 0xc08080},
        {{.blend = HW_BLEND_PREMULTIPLIED}, 0xc04040},
        {{.order = 1}, 0x800000},
        {{.order = 1, .cull = HW_CULL_FRONT}, 0x808080},
        {{.order = 1, .depth_bias = 8}, 0x808080},
        {{.order = 1, .depth_bias = 8, .depth = HW_DEPTH_OFF}, 0x800000},
    };
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        material = unlit_material(CASES[i].desc);
        shoot(square_on_grey);
        ck_assert_msg(count_pixels(CASES[i].color) == 64 * 64, "case %zu: %06x", i, pixel(0, 0));
    }
    studio_close();
}
END_TEST

static uint32_t draw_calls;

static void count_draw_calls(const hw_frame_stats *stats, void *user) {
    (void)user;
    draw_calls = stats->draw_calls;
}

static void grid_of_squares(hw_frame *frame) {
    begin_flat_pass(frame);
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            draw_square(frame, 4,
                        (hw_draw_desc){.material = (x + y) % 2 ? material : (hw_material){0},
                                       .position = {4.0 * x, 60 - 4.0 * y},
                                       .color = HW_RGB((float)x / 15, (float)y / 15, 0)});
        }
    }
}

START_TEST(instanced_primitives_keep_their_own_place_and_colour) {
    studio_open(
        (hw_engine_desc){.backend = HW_BACKEND_HEADLESS, .profile.on_frame = count_draw_calls});
    material = unlit_material((hw_material_desc){0});
    shoot(grid_of_squares);
    ck_assert_uint_eq(draw_calls, 2);
    for (int y = 0; y < 16; y++) {
        for (int x = 0; x < 16; x++) {
            ASSERT_PIXEL(4 * x + 2, 4 * y + 2, (uint32_t)(17 * x << 16 | 17 * y << 8));
        }
    }
    studio_close();
}
END_TEST

static void two_rows_of_copies(hw_frame *frame) {
    begin_flat_pass(frame);
    hw_draw_desc row = {.material = material, .instances = mesh, .color = HW_RGB(1, 0, 0)};
    draw_square(frame, 4, row);
    row.position[1] = 32;
    row.instance_count = 2;
    row.color = HW_RGB(0, 1, 0);
    draw_square(frame, 4, row);
    draw_square(frame, 4, (hw_draw_desc){.material = material, .position = {60, 60}});
}

START_TEST(an_instances_mesh_makes_a_copy_for_each_vertex) {
    static const float SHIFTS[] = {0, 2, 4, 6, 8};
    studio_open_headless();
    const hw_vertex_layout layout = {sizeof(float), .attributes[4] = {HW_ATTRIBUTE_FLOAT, 0}};
    mesh = hw_mesh_create(studio.engine, &(hw_mesh_desc){SHIFTS, 5, .layout = &layout});
    const hw_shader_desc shader = {
        .vertex = "layout(location = 0) in vec3 position; layout(location = 4) in float shift;"
                  "out vec4 tint; void main() { tint = hw_color;"
                  "gl_Position = hw_clip(hw_world(position + vec3(shift, 0, 0))); }",
        .fragment = "in vec4 tint; out vec4 color; void main() { color = tint; }"};
    material = hw_material_create(
        studio.engine, &(hw_material_desc){.shader = hw_shader_create(studio.engine, &shader)});
    shoot(two_rows_of_copies);
    ck_assert_uint_eq(count_pixels(RED), 5 * 16);
    ck_assert_uint_eq(count_pixels(GREEN), 2 * 16);
    ASSERT_PIXEL(33, 62, RED);
    ASSERT_PIXEL(9, 30, GREEN);
    ASSERT_PIXEL(62, 1, WHITE);
    studio_close();
}
END_TEST

static void viewport_and_scissor(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = flat_camera(),
                                         .viewport = {32, 0, 32, 32},
                                         .clear_color = {0, 0, 1, 1}});
    draw_square(frame, 64, (hw_draw_desc){.scissor = {40, 2, 10, 5}, .color = HW_RGB(1, 0, 0)});
    hw_draw_panel(frame, &(hw_panel_desc){0, 30, 2, 100, HW_RGB(0, 1, 0)});
}

START_TEST(viewports_and_scissors_count_from_the_top_left) {
    studio_open_headless();
    shoot(one_corner);
    shoot(viewport_and_scissor);
    ASSERT_PIXEL(40, 2, RED);
    ck_assert_uint_eq(count_pixels(RED), 10 * 5);
    ASSERT_PIXEL(32, 30, GREEN);
    ck_assert_uint_eq(count_pixels(GREEN), 2 * 2);
    ck_assert_uint_eq(count_pixels(BLACK), 3 * 32 * 32);
    studio_close();
}
END_TEST

static void second_triangle(hw_frame *frame) {
    static const float CORNERS[][2] = {{0, 0}, {30, 0}, {0, 30}, {64, 64}, {30, 64}, {64, 30}};
    static const uint16_t SWAPPED[] = {3, 4, 5, 0, 1, 2};
    const hw_vertex_layout layout = {sizeof CORNERS[0], {{HW_ATTRIBUTE_FLOAT2, 0}}};
    hw_mesh_desc desc = {CORNERS, 6, .layout = &layout};
    begin_flat_pass(frame);
    hw_draw_desc draw = {hw_mesh_transient(frame, &desc), studio.builtins->unlit,
                         .color = HW_RGB(1, 0, 0), .first_index = 3};
    hw_draw(frame, &draw);
    desc = (hw_mesh_desc){CORNERS, 6, SWAPPED, 6, HW_INDEX_UINT16, &layout};
    draw.mesh = hw_mesh_transient(frame, &desc);
    draw.color = HW_RGB(0, 1, 0);
    hw_draw(frame, &draw);
}

START_TEST(a_range_counts_indices_or_else_vertices) {
    studio_open_headless();
    shoot(second_triangle);
    ASSERT_PIXEL(60, 4, RED);
    ASSERT_PIXEL(4, 60, GREEN);
    studio_close();
}
END_TEST

static hw_mesh changing;

static hw_mesh_desc corner_triangles(uint32_t count) {
    static const hw_vertex CORNERS[] = {
        {{0, 0}, .color = {255, 0, 0, 255}},   {{30, 0}, .color = {255, 0, 0, 255}},
        {{0, 30}, .color = {255, 0, 0, 255}},  {{64, 64}, .color = {0, 255, 0, 255}},
        {{34, 64}, .color = {0, 255, 0, 255}}, {{64, 34}, .color = {0, 255, 0, 255}}};
    return (hw_mesh_desc){.vertices = CORNERS, .vertex_count = 3 * count};
}

static void draw_and_then_update(hw_frame *frame) {
    const hw_mesh_desc next = corner_triangles((uint32_t)(2 - hw_frame_time(frame)->frame));
    begin_flat_pass(frame);
    hw_draw(frame, &(hw_draw_desc){.mesh = changing, .material = studio.builtins->unlit});
    ck_assert_int_eq(hw_mesh_update(studio.engine, changing, &next), HW_OK);
}

START_TEST(a_mesh_that_grows_or_shrinks_does_so_for_the_whole_frame) {
    const hw_mesh_desc first = corner_triangles(1);
    studio_open_headless();
    changing = hw_mesh_create(studio.engine, &first);
    for (int triangles = 2; triangles >= 0; triangles--) {
        shoot(draw_and_then_update);
        ASSERT_PIXEL(4, 60, triangles > 0 ? RED : BLACK);
        ASSERT_PIXEL(60, 4, triangles > 1 ? GREEN : BLACK);
    }
    studio_close();
}
END_TEST

static void slanted_edge(hw_frame *frame) {
    float turn[16];
    hw_pose_matrix(&(hw_pose){.roll_rad = 0.3f, .scale = {40, 40, 1}}, turn);
    begin_flat_pass(frame);
    hw_draw(frame, &(hw_draw_desc){
                       studio.builtins->quad, studio.builtins->unlit, {20, 4}, .transform = turn});
}

START_TEST(only_multisampling_softens_edges) {
    const hw_window_desc window = {.samples = 4, .software_samples = _i ? 0 : 1};
    studio_open((hw_engine_desc){.backend = HW_BACKEND_HEADLESS, .window = window});
    const bool multisampled = _i || !hw_engine_get_info(studio.engine)->software;
    shoot(slanted_edge);
    const uint32_t between = 64 * 64 - count_pixels(WHITE) - count_pixels(BLACK);
    ck_assert(multisampled ? between > 80 : between == 0);
    const uint32_t edge = pixel(17, 50);
    shoot_part(slanted_edge, (hw_texture){0}, (hw_rect){17, 50, 2, 2});
    ASSERT_PIXEL(0, 0, edge);
    studio_close();
}
END_TEST

static void word(hw_frame *frame) {
    begin_flat_pass(frame);
    hw_draw_text(frame, &(hw_text_desc){.text = "T", .x = 8, .size_px = 60});
}

static int white_in_row(int32_t y) {
    int count = 0;
    for (int32_t x = 0; x < studio.width; x++) {
        count += pixel(x, y) > 0x808080;
    }
    return count;
}

START_TEST(text_is_the_right_way_up) {
    studio_open_headless();
    shoot(word);
    int32_t top = 0;
    while (top < 30 && white_in_row(top) == 0) {
        top++;
    }
    const int bar = white_in_row(top + 1);
    const int stem = white_in_row(top + 25);
    ck_assert_msg(stem > 0 && bar > 3 * stem, "bar %d, stem %d", bar, stem);
    studio_close();
}
END_TEST

static double origin_m;

static void cube_near_origin(hw_frame *frame) {
    const double cube[3] = {origin_m + 0.125, origin_m, -origin_m};
    const double eye[3] = {origin_m + 1.25, origin_m + 1, -origin_m + 1.5};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = hw_camera_look_at(eye, cube)});
    hw_draw(frame, &(hw_draw_desc){studio.builtins->cube, .position = {cube[0], cube[1], cube[2]}});
}

START_TEST(a_scene_10000_km_out_looks_as_it_does_at_the_origin) {
    static uint8_t at_origin[sizeof studio.rgba];
    studio_open_headless();
    shoot(cube_near_origin);
    ck_assert_uint_lt(count_pixels(BLACK), 64 * 64 * 3 / 4);
    memcpy(at_origin, studio.rgba, sizeof at_origin);
    origin_m = 1e7;
    shoot(cube_near_origin);
    ck_assert(memcmp(at_origin, studio.rgba, sizeof at_origin) == 0);
    studio_close();
}
END_TEST

START_TEST(a_headless_window_takes_a_new_size) {
    studio_open_headless();
    hw_window_send(studio.engine,
                   &(hw_window_request){HW_WINDOW_SET_SIZE, .width = 128, .height = 64});
    hw_engine_run_frames(studio.engine, 2);
    shoot(one_corner);
    ck_assert_int_eq(studio.width, 128);
    ASSERT_PIXEL(32, 0, RED);
    ASSERT_PIXEL(127, 63, BLUE);
    studio_close();
}
END_TEST

SUITE(TEST(a_mesh_that_grows_or_shrinks_does_so_for_the_whole_frame),
      TEST(a_picture_is_upright_opaque_and_can_be_read_in_part),
      TEST(layers_compose_whatever_the_order_of_queueing),
      TEST(a_material_sets_blending_culling_and_depth),
      TEST(instanced_primitives_keep_their_own_place_and_colour),
      TEST(an_instances_mesh_makes_a_copy_for_each_vertex),
      TEST(viewports_and_scissors_count_from_the_top_left),
      TEST(a_range_counts_indices_or_else_vertices), TEST_EACH(only_multisampling_softens_edges, 2),
      TEST(text_is_the_right_way_up), TEST(a_scene_10000_km_out_looks_as_it_does_at_the_origin),
      TEST(a_headless_window_takes_a_new_size))
