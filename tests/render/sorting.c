/* What a back end is given for what the drawers queued. */
#include "tests/support/rig.h"

#include "engine/engine.h"
#include "tests/support/random.h"

#include <math.h>

static hw_engine *engine;
static const hw_builtins *ready;
static void (*scene)(hw_frame *frame);

static void draw_scene(hw_frame *frame, void *user) {
    (void)user;
    scene(frame);
}

static void start(hw_limits limits) {
    engine = rig_create(RIG_THREADED, (hw_engine_desc){.draw = draw_scene, .limits = limits});
    ready = hw_engine_builtins(engine);
}

static const hw__draw_list *list_of(void (*fill)(hw_frame *frame)) {
    scene = fill;
    rig_frame(engine);
    return &((const hw__packet *)engine->frames.front)->list;
}

/* The labels of the primitives in the order drawn, with a space between calls and a bar between
 * passes. A hook's label is its data. */
static const char *calls_of(void (*fill)(hw_frame *frame)) {
    static char text[256];
    const hw__draw_list *list = list_of(fill);
    char *end = text;
    for (uint32_t p = 0; p < list->passes.count; p++) {
        const hw__pass *pass = &list->passes.items[p];
        for (uint32_t b = 0; b < pass->call_count; b++) {
            const hw__call *call = &list->calls.items[pass->first_call + b];
            for (uint32_t i = call->first; i < call->first + call->count; i++) {
                *end++ = call->hook ? *(const char *)call->hook->data.data
                                    : (char)list->instances.items[i].params[0];
            }
            *end++ = ' ';
        }
        end -= pass->call_count > 0;
        *end++ = '|';
    }
    end[end > text ? -1 : 0] = '\0';
    return text;
}

static void put(hw_frame *frame, char label, hw_mesh mesh, hw_material material, double depth) {
    hw_draw(frame, &(hw_draw_desc){mesh, material, {0, 0, -depth}, .params = {label}});
}

static hw_material glass, first_of_all;

static void layers(hw_frame *frame) {
    put(frame, 'x', ready->quad, ready->overlay, 1);
    put(frame, 'y', ready->cube, ready->overlay, 9);
    put(frame, 'z', ready->quad, ready->overlay, 5);
    put(frame, 't', ready->cube, glass, 1);
    put(frame, 'r', ready->cube, glass, 9);
    put(frame, 's', ready->quad, glass, 5);
    put(frame, 'q', ready->cube, glass, 10);
    put(frame, 'g', ready->cube, ready->unlit, 1);
    put(frame, 'e', ready->cube, ready->lit, 8);
    put(frame, 'c', ready->quad, ready->lit, 9);
    put(frame, 'f', ready->cube, ready->lit, 8);
    put(frame, 'd', ready->cube, (hw_material){0}, 3);
    put(frame, 'b', ready->quad, ready->lit, 2);
    put(frame, 'a', ready->cube, first_of_all, 99);
}

START_TEST(layers_are_sorted_each_its_own_way_and_ties_keep_their_order) {
    start((hw_limits){0});
    glass = hw_material_create(engine, &(hw_material_desc){.blend = HW_BLEND_ALPHA});
    first_of_all = hw_material_create(engine, &(hw_material_desc){.order = -1});
    ck_assert_str_eq(calls_of(layers), "a bc def g qr s t x y z");
    rig_destroy(engine);
}
END_TEST

static int hooks_run;

static void run_hook(const hw_view *view, const void *data, void *user) {
    (void)data;
    (void)user;
    hooks_run += view->viewport.width == 1280;
}

static void hook(hw_frame *frame, char label, hw_hook_point point) {
    ck_assert_int_eq(hw_draw_hook(frame, &(hw_hook_desc){run_hook, point, HW_BYTES(label), NULL}),
                     HW_OK);
}

static void passes_and_hooks(hw_frame *frame) {
    const hw_pass first = hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_pass_begin(frame, &(hw_pass_desc){0});
    put(frame, 'z', ready->cube, ready->lit, 1);
    ck_assert_int_eq(hw_pass_select(frame, first), HW_OK);
    hook(frame, '4', HW_HOOK_PASS_END);
    hook(frame, '5', HW_HOOK_PASS_END);
    hook(frame, '3', HW_HOOK_AFTER_BLENDED);
    put(frame, 'b', ready->quad, ready->overlay, 1);
    hook(frame, '2', HW_HOOK_AFTER_OPAQUE);
    put(frame, 'a', ready->cube, ready->lit, 5);
    hook(frame, '1', HW_HOOK_PASS_START);
}

START_TEST(passes_keep_their_order_and_hooks_run_at_their_points) {
    start((hw_limits){0});
    ck_assert_str_eq(calls_of(passes_and_hooks), "1 a 2 3 b 4 5||z");
    ck_assert_int_eq(hooks_run, 2 * 5); /* the starting hold's frame too */
    rig_destroy(engine);
}
END_TEST

static hw_texture texture;

static void extras(hw_frame *frame) {
    const hw_draw_desc kinds[] = {
        {.params = {'a'}},
        {.params = {'b'}, .textures = {[2] = texture}},
        {.params = {'c'}, .index_count = 3},
        {.params = {'d'}, .scissor = {0, 0, 4, 4}},
        {.params = {'e'}, .instances = ready->quad},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        hw_draw_desc draw = kinds[i % COUNT_OF(kinds)];
        draw.mesh = ready->cube;
        hw_draw(frame, &draw);
    }
}

START_TEST(only_draws_with_the_same_state_share_a_call) {
    start((hw_limits){0});
    texture = hw_texture_create(engine, &(hw_texture_desc){.width = 1, .height = 1});
    ck_assert_str_eq(calls_of(extras), "aa bb cc dd e e");
    rig_destroy(engine);
}
END_TEST

enum { MESHES = 40, MATERIALS = 9, DRAWS = 20000 };
static hw_mesh meshes[MESHES];
static hw_material materials[MATERIALS];

static void nothing(hw_frame *frame) {
    (void)frame;
}

static void crowd(hw_frame *frame) {
    uint64_t seed = 5;
    for (int i = 0; i < DRAWS; i++) {
        const hw_mesh mesh = meshes[random_below(&seed, MESHES)];
        const hw_material material = materials[random_below(&seed, MATERIALS)];
        hw_draw(frame, &(hw_draw_desc){mesh,
                                       material,
                                       {0, 0, 50.0 - random_below(&seed, 500)},
                                       .params = {(float)i, (float)hw__id_index(mesh.id)}});
    }
}

START_TEST(a_crowd_in_random_order_becomes_one_call_for_each_mesh_and_material) {
    const hw_mesh_desc triangle = rig_triangle();
    start((hw_limits){0});
    for (int i = 0; i < MESHES; i++) {
        meshes[i] = hw_mesh_create(engine, &triangle);
    }
    for (int i = 0; i < MATERIALS; i++) {
        materials[i] = hw_material_create(engine, &(hw_material_desc){0});
    }
    list_of(nothing); /* so that the tables grow in the frame that is checked */
    const hw__draw_list *list = list_of(crowd);
    ck_assert(list->instances.count == DRAWS && list->calls.count == MESHES * MATERIALS);
    bool right = true;
    for (uint32_t b = 0; b < list->calls.count; b++) {
        const hw__call *call = &list->calls.items[b];
        const hw__instance *each = &list->instances.items[call->first];
        right &= call->state.material == hw__id_index(materials[b / MESHES].id);
        for (uint32_t i = 1; i < call->count; i++) {
            const float farther = each[i - 1].rows[2][3] - each[i].rows[2][3];
            right &= each[i].params[1] == (float)call->state.mesh;
            right &= farther > 0 || (farther == 0 && each[i].params[0] > each[i - 1].params[0]);
        }
    }
    ck_assert(right);
    rig_destroy(engine);
}
END_TEST

static const uint32_t row_lengths[] = {1, 2, 7, 8, 17, 64, 65, 128, 129, 3000};
static uint32_t row_length;
static hw_material row_material;

/* Depths repeat, on both sides of the camera. The later ones have a transform or params by turns.
 */
static float depth_in_row(uint32_t i) {
    return (float)(i * 7919 % 41) - 20;
}

static hw__instance instance_in_row(uint32_t i) {
    const float stretch = i > 4 && i % 3 == 0 ? 2 : 1, param = i > 4 && i % 3 == 1 ? (float)i : 0;
    return (hw__instance){{{stretch, 0, 0, 3}, {0, 1, 0, 4}, {0, 0, 1, -depth_in_row(i)}},
                          {(float)i, 1, 1, 1},
                          {0, 0, 0, param}};
}

static void row(hw_frame *frame) {
    for (uint32_t i = 0; i < row_length; i++) {
        const hw__instance want = instance_in_row(i);
        const float stretched[16] = {2, [5] = 1, [10] = 1, [15] = 1};
        hw_draw(frame, &(hw_draw_desc){ready->cube,
                                       row_material,
                                       {3, 4, -depth_in_row(i)},
                                       want.rows[0][0] == 2 ? stretched : NULL,
                                       want.color,
                                       .params = {[3] = want.params[3]}});
    }
    put(frame, 'z', ready->quad, ready->overlay, 1);
}

START_TEST(a_call_of_any_length_has_each_primitive_whole_and_in_its_place) {
    static const int directions[] = {
        [HW_LAYER_OPAQUE] = 1, [HW_LAYER_BLENDED] = -1, [HW_LAYER_OVERLAY] = 0};
    const hw_layer layers[] = {HW_LAYER_OPAQUE, HW_LAYER_BLENDED, HW_LAYER_OVERLAY};
    start((hw_limits){0});
    row_material = hw_material_create(engine, &(hw_material_desc){.layer = layers[_i]});
    for (size_t n = 0; n < 2 * COUNT_OF(row_lengths); n++) {
        row_length = row_lengths[n * 7 % COUNT_OF(row_lengths)];
        const hw__draw_list *list = list_of(row);
        ck_assert(list->calls.count == 2 && list->calls.items[0].count == row_length);
        ck_assert(list->instances.items[list->calls.items[1].first].params[0] == 'z');
        const hw__instance *drawn = &list->instances.items[list->calls.items[0].first];
        bool right = true;
        for (uint32_t i = 0, last = 0; i < row_length; i++) {
            const uint32_t index = (uint32_t)drawn[i].color[0];
            const hw__instance want = instance_in_row(index);
            const float step =
                (float)directions[layers[_i]] * (depth_in_row(index) - depth_in_row(last));
            for (size_t at = 0; at < 4; at++) {
                right &= drawn[i].rows[0][at] == want.rows[0][at] &&
                         drawn[i].rows[1][at] == want.rows[1][at] &&
                         drawn[i].rows[2][at] == want.rows[2][at] &&
                         drawn[i].color[at] == want.color[at] &&
                         drawn[i].params[at] == want.params[at];
            }
            right &= index < row_length && (i == 0 || step > 0 || (step == 0 && index > last));
            last = index;
        }
        ck_assert_msg(right, "%u primitives", row_length);
    }
    rig_destroy(engine);
}
END_TEST

static void across_the_screen(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.camera = {.position = {0, 0, 7}, .forward = {0, 0, 1}}});
    put(frame, 'b', ready->quad, row_material, 0.25);
    put(frame, 'a', ready->quad, row_material, 0.5);
}

START_TEST(the_camera_has_no_say_in_the_order_of_screen_space) {
    start((hw_limits){0});
    row_material = hw_material_create(
        engine, &(hw_material_desc){.layer = HW_LAYER_BLENDED, .screen_space = true});
    ck_assert_str_eq(calls_of(across_the_screen), "ab");
    rig_destroy(engine);
}
END_TEST

enum { WALKERS = 5000 };
static struct walker {
    double position[3];
    float params[4];
} walkers[WALKERS];
static float transforms[WALKERS][16];

static void walkers_one_by_one(hw_frame *frame) {
    for (int i = 0; i < WALKERS; i++) {
        hw_draw_desc draw = {ready->cube, .transform = transforms[i], .color = HW_RGB(1, 0, 0)};
        memcpy(draw.position, walkers[i].position, sizeof draw.position);
        memcpy(draw.params, walkers[i].params, sizeof draw.params);
        hw_draw(frame, &draw);
    }
}

static void walkers_at_once(hw_frame *frame) {
    hw_draw_many(frame, &(hw_draw_many_desc){.draw = {ready->cube, .color = HW_RGB(1, 0, 0)},
                                             .count = WALKERS,
                                             .positions = {walkers->position, sizeof *walkers},
                                             .transforms.data = transforms,
                                             .params = {walkers->params, sizeof *walkers}});
}

START_TEST(arrays_give_what_single_draws_do_with_a_bad_item_and_beyond_the_limit) {
    enum { DRAWN = WALKERS - 10 };
    static hw__instance expected[DRAWN];
    uint64_t seed = 1;
    for (int i = 0; i < WALKERS; i++) {
        walkers[i] = (struct walker){{i, i == 7 ? NAN : 1, random_below(&seed, 900)}, {(float)i}};
        hw_pose_matrix(&(hw_pose){.yaw_rad = (float)i}, transforms[i]);
    }
    start((hw_limits){.max_primitives = DRAWN});
    memcpy(expected, list_of(walkers_one_by_one)->instances.items, sizeof expected);
    const uint64_t skipped = hw_engine_stats(engine).skipped_primitives;
    const hw__draw_list *list = list_of(walkers_at_once);
    ck_assert(list->instances.count == DRAWN && list->calls.count == 1);
    ck_assert_mem_eq(list->instances.items, expected, sizeof expected);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, skipped + 10);
    ck_assert(count_messages("not finite") == 1 && count_messages("max_primitives") == 1);
    forget_messages();
    rig_destroy(engine);
}
END_TEST

static void floats_for_positions(hw_frame *frame) {
    static const float positions[4][3];
    hw_draw_many(frame, &(hw_draw_many_desc){.draw.mesh = ready->cube,
                                             .count = 2,
                                             .positions = {positions, sizeof *positions}});
}

START_TEST(an_impossible_stride_is_refused) {
    start((hw_limits){0});
    ck_assert_uint_eq(list_of(floats_for_positions)->instances.count, 0);
    expect_message("positions are double[3]");
    rig_destroy(engine);
}
END_TEST

static void far_out(hw_frame *frame) {
    const float transform[16] = {2, 0, 0, 0, 0, 0, 3, 0, 0, 4, 0, 0, 0.25f, 0, 0, 1};
    hw_pass_begin(frame, &(hw_pass_desc){.camera.position = {1e7, -1e7, 1e7}});
    hw_draw(frame, &(hw_draw_desc){ready->cube, .position = {1e7 + 0.001, -1e7, 1e7 - 2},
                                   .transform = transform});
}

START_TEST(a_millimetre_survives_ten_thousand_kilometres_out) {
    start((hw_limits){0});
    const hw__instance *instance = list_of(far_out)->instances.items;
    ck_assert_float_eq_tol(instance->rows[0][3], 0.251f, 1e-6f);
    ck_assert(instance->rows[2][3] == -2 && instance->rows[2][1] == 3 && instance->rows[1][2] == 4);
    rig_destroy(engine);
}
END_TEST

static hw_draw_desc bad_draw;

static void bad_between_good(hw_frame *frame) {
    put(frame, 'a', ready->cube, ready->lit, 1);
    hw_draw(frame, &bad_draw);
    put(frame, 'b', ready->cube, ready->lit, 2);
}

START_TEST(a_bad_draw_is_skipped_counted_and_logged_once) {
    static const float infinite[16] = {[5] = INFINITY};
    const hw_mesh_desc triangle = rig_triangle();
    start((hw_limits){0});
    const hw_mesh mesh = hw_mesh_create(engine, &triangle);
    texture = hw_texture_create(engine, &(hw_texture_desc){.width = 1, .height = 1});
    const hw_shader shader =
        hw_shader_create(engine, &(hw_shader_desc){.vertex = "", .fragment = ""});
    const hw_material gone = hw_material_create(engine, &(hw_material_desc){0});
    const struct {
        hw_draw_desc draw;
        const char *message;
    } cases[] = {
        {{.params = {1}}, "mesh is not set"},
        {{.mesh = mesh}, "mesh is not set, or is stale"},
        {{ready->cube, .material = gone}, "material is stale"},
        {{ready->cube, .textures = {texture}}, "a texture"},
        {{ready->cube,
          .material = hw_material_create(engine, &(hw_material_desc){.textures = {texture}})},
         "a texture"},
        {{ready->cube,
          .material = hw_material_create(engine, &(hw_material_desc){.shader = shader})},
         "shader is stale"},
        {{ready->cube, .instances = mesh}, "instances is stale"},
        {{ready->cube, .first_index = 35, .index_count = 2}, "beyond the mesh"},
        {{ready->cube, .instances = ready->quad, .instance_count = 5}, "beyond the mesh"},
        {{ready->cube, .position = {0, NAN, 0}}, "not finite"},
        {{ready->cube, .position = {1e300, 0, 0}}, "not finite"},
        {{ready->cube, .transform = infinite}, "not finite"},
    };
    hw_mesh_destroy(engine, mesh);
    hw_texture_destroy(engine, texture);
    hw_shader_destroy(engine, shader);
    hw_material_destroy(engine, gone);

    bad_draw = cases[_i].draw;
    ck_assert_str_eq(calls_of(bad_between_good), "ab");
    expect_message(cases[_i].message);
    ck_assert_uint_eq(hw_engine_stats(engine).skipped_primitives, 2);
    rig_destroy(engine);
}
END_TEST

static void too_much(hw_frame *frame) {
    put(frame, 'a', ready->cube, ready->lit, 1);
    hw_pass_begin(frame, &(hw_pass_desc){0});
    put(frame, 'b', ready->cube, ready->lit, 1);
    put(frame, 'c', ready->cube, ready->lit, 1);
}

START_TEST(passing_a_limit_of_the_frame_names_it_and_keeps_the_rest) {
    start(_i ? (hw_limits){.max_passes = 1} : (hw_limits){.max_primitives = 2});
    ck_assert_str_eq(calls_of(too_much), _i ? "a" : "a|b");
    expect_message(_i ? "limits.max_passes" : "limits.max_primitives");
    rig_destroy(engine);
}
END_TEST

static hw_pass_desc bad_pass;

static void into_a_bad_pass(hw_frame *frame) {
    ck_assert_uint_eq(hw_pass_begin(frame, &bad_pass).id, 0);
    put(frame, 'a', ready->cube, ready->lit, 1);
}

START_TEST(a_bad_pass_is_refused_with_what_would_have_gone_into_it) {
    start((hw_limits){0});
    texture = hw_texture_create(engine, &(hw_texture_desc){.width = 4, .height = 4, .layers = 2});
    const hw_pass_desc cases[] = {
        {.camera.position = {NAN}},
        {.camera.forward = {NAN}},
        {.camera = {.near_m = 5, .far_m = 1}},
        {.camera.fov_y_rad = 60},
        {.viewport = {0, 0, -1, 5}},
        {.depth_target = texture},
        {.target = texture, .target_layer = 2},
        {.target = {12345}},
        {.uniforms.size = 4},
    };
    bad_pass = cases[_i];
    ck_assert_str_eq(calls_of(into_a_bad_pass), "");
    expect_message("hw_pass_begin");
    rig_destroy(engine);
}
END_TEST

SUITE(TEST(an_impossible_stride_is_refused),
      TEST(layers_are_sorted_each_its_own_way_and_ties_keep_their_order),
      TEST(passes_keep_their_order_and_hooks_run_at_their_points),
      TEST(only_draws_with_the_same_state_share_a_call),
      TEST(a_crowd_in_random_order_becomes_one_call_for_each_mesh_and_material),
      TEST_EACH(a_call_of_any_length_has_each_primitive_whole_and_in_its_place, 3),
      TEST(the_camera_has_no_say_in_the_order_of_screen_space),
      TEST(arrays_give_what_single_draws_do_with_a_bad_item_and_beyond_the_limit),
      TEST(a_millimetre_survives_ten_thousand_kilometres_out),
      TEST_EACH(a_bad_draw_is_skipped_counted_and_logged_once, 12),
      TEST_EACH(passing_a_limit_of_the_frame_names_it_and_keeps_the_rest, 2),
      TEST_EACH(a_bad_pass_is_refused_with_what_would_have_gone_into_it, 9))
