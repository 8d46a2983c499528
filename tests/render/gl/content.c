/* Materials that content owns, by their pixels. */
#include "tests/render/gl/studio.h"

#include <sched.h>
#include <stdatomic.h>

enum { DECALS = 4 };

static hw_content_type paints, decals;
static _Atomic uint32_t colors[DECALS] = {RED, GREEN, BLUE, YELLOW};
static _Atomic int finished;
static bool finishes_backwards;

static hw_result load_paint(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const uint32_t color = colors[request->key.x];
    const uint8_t texel[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    *(hw_texture *)request->data =
        hw_load_texture(load, &(hw_texture_desc){1, 1, .pixels = {texel, sizeof texel}});
    return HW_OK;
}

static hw_result load_decal(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    hw_load_need(load, &(hw_need_desc){.type = paints, .key = request->key});
    return HW_OK;
}

static hw_result finish_decal(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    while (finishes_backwards && finished < DECALS - 1 - request->key.x) {
        sched_yield();
    }
    const hw_texture *paint = request->needs[0].data;
    *(hw_material *)request->data = hw_load_material(
        load, &(hw_material_desc){.shader = studio.builtins->unlit_shader, .textures = {*paint}});
    finished++;
    return HW_OK;
}

static void coplanar_decals(hw_frame *frame) {
    begin_flat_pass(frame);
    for (int i = DECALS - 1; i >= 0; i--) {
        const hw_material *material = hw_want(frame, decals, HW_KEY(i), 0).data;
        if (material) {
            draw_square(frame, STUDIO_SIZE, (hw_draw_desc){.material = *material});
        }
    }
}

static void open_with_decals(uint32_t loaders) {
    finishes_backwards = loaders == DECALS;
    studio_open((hw_engine_desc){.backend = HW_BACKEND_HEADLESS, .loaders = loaders});
    paints = hw_content_type_add(
        studio.engine, &(hw_content_type_desc){"paint", sizeof(hw_texture), .load = load_paint});
    decals = hw_content_type_add(
        studio.engine,
        &(hw_content_type_desc){"decal", sizeof(hw_material), load_decal, .finish = finish_decal});
}

START_TEST(coplanar_surfaces_look_the_same_in_whatever_order_their_materials_were_made) {
    open_with_decals(_i ? DECALS : 1);
    shoot(coplanar_decals);
    ck_assert_uint_eq(count_pixels(YELLOW), STUDIO_SIZE * STUDIO_SIZE);
    studio_close();
}
END_TEST

START_TEST(a_material_follows_its_texture_when_that_reloads) {
    open_with_decals(1);
    shoot(coplanar_decals);
    colors[DECALS - 1] = WHITE;
    hw_content_invalidate_all(studio.engine, paints);
    shoot(coplanar_decals);
    ASSERT_PIXEL(32, 32, WHITE);
    studio_close();
}
END_TEST

SUITE(TEST_EACH(coplanar_surfaces_look_the_same_in_whatever_order_their_materials_were_made, 2),
      TEST(a_material_follows_its_texture_when_that_reloads))
