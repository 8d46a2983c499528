#include <headway/camera.h>

#include "tests/support/suite.h"

#include <math.h>

#define QUARTER_TURN 1.57079633f

static const hw_rect viewport = {100, 50, 400, 200};

START_TEST(the_ray_through_a_projected_point_passes_through_it) {
    const double point[3] = {1e7 + 30, 8, -1e7 - 35};
    hw_camera camera =
        hw_camera_look_at((double[]){1e7, 20, -1e7}, (double[]){1e7 + 40, 0, -1e7 - 30});
    static const float SKEWED[16] = {1,    0.2f, 0,  0,  0.1f, 2, 0,  0,
                                     0.5f, 0.3f, -1, -1, 0.4f, 0, -2, 0};
    camera.ortho_height_m = _i == 1 ? 50 : 0;
    for (int i = 0; _i == 2 && i < 16; i++) {
        camera.projection[i] = SKEWED[i];
    }
    const hw_view view = hw_camera_view(&camera, viewport);
    double pixel[2];
    ck_assert(hw_view_project(&view, point, pixel));
    const hw_ray ray = hw_view_ray(&view, pixel);
    double along = 0;
    for (int i = 0; i < 3; i++) {
        along += (point[i] - ray.origin[i]) * ray.direction[i];
    }
    for (int i = 0; i < 3; i++) {
        ck_assert_double_eq_tol(ray.origin[i] + along * ray.direction[i], point[i], 1e-4);
    }
}
END_TEST

START_TEST(pixels_run_right_and_down_from_the_viewports_corner) {
    const hw_view view = hw_camera_view(&(hw_camera){.fov_y_rad = QUARTER_TURN}, viewport);
    double pixel[2];
    ck_assert(hw_view_project(&view, (double[]){-20, 10, -10}, pixel));
    ck_assert_double_eq_tol(pixel[0], 100, 1e-3);
    ck_assert_double_eq_tol(pixel[1], 50, 1e-3);
    ck_assert(!hw_view_project(&view, (double[]){0, 0, 1}, pixel));
}
END_TEST

START_TEST(the_frustum_rejects_only_what_is_wholly_outside) {
    const hw_camera camera = {.position = {0, 1e7, 0}, .fov_y_rad = QUARTER_TURN, .far_m = 1e5f};
    const hw_view view = hw_camera_view(&camera, viewport);
    ck_assert(hw_view_sees_sphere(&view, (double[]){0, 1e7 + 11, -10}, 0.8));
    ck_assert(!hw_view_sees_sphere(&view, (double[]){0, 1e7 + 11, -10}, 0.6));
    ck_assert(hw_view_sees_sphere(&view, (double[]){0, 1e7, -1e5 + 1}, 0));
    ck_assert(!hw_view_sees_sphere(&view, (double[]){0, 1e7, -1e5 - 1}, 0));
    ck_assert(hw_view_sees_box(&view, (double[]){19, 1e7, -10}, (double[]){99, 1e7, -9}));
    ck_assert(!hw_view_sees_box(&view, (double[]){21, 1e7, -10}, (double[]){99, 1e7, -9}));
    ck_assert(!hw_view_sees_box(&view, (double[]){-9, 0, 1}, (double[]){9, 2e7, 2}));
}
END_TEST

START_TEST(looking_straight_down_through_no_pixels_still_gives_a_view) {
    const hw_view view = hw_camera_view(&(hw_camera){.forward = {0, -3, 0}}, (hw_rect){0});
    for (int i = 0; i < 16; i++) {
        ck_assert(isfinite(view.view_projection[i]));
    }
    ck_assert_float_eq_tol(view.camera.up[2], -1, 1e-6f);
}
END_TEST

START_TEST(a_pose_scales_then_rolls_then_pitches_then_yaws) {
    float matrix[16];
    hw_pose_matrix(&(hw_pose){QUARTER_TURN, QUARTER_TURN, QUARTER_TURN, {2, 1, 1}}, matrix);
    ck_assert_float_eq_tol(matrix[0], 2, 1e-6f); /* x turns to y, to z, and back to x */
    hw_pose_matrix(&(hw_pose){.yaw_rad = QUARTER_TURN}, matrix);
    ck_assert_float_eq_tol(matrix[2], -1, 1e-6f);
}
END_TEST

START_TEST(a_reversed_or_given_projection_has_its_own_near_and_far_planes) {
    static const hw_camera CAMERAS[] = {
        {.near_m = 1, .far_m = 1e7f, .reversed_depth = true},
        {.ortho_height_m = 9, .near_m = 1, .far_m = 1e7f, .reversed_depth = true},
        {.near_m = 1, .far_m = INFINITY, .reversed_depth = true},
        {.projection = {[0] = 1, [5] = 1, [10] = -1, [11] = -1, [14] = -2}},
        {.reversed_depth = true, .projection = {[0] = 1, [5] = 1, [11] = -1, [14] = 1}},
    };
    for (size_t i = 0; i < COUNT_OF(CAMERAS); i++) {
        const hw_view view = hw_camera_view(&CAMERAS[i], viewport);
        ck_assert(!hw_view_sees_sphere(&view, (double[]){0, 0, -0.5}, 0.4));
        ck_assert(hw_view_sees_sphere(&view, (double[]){0, 0, -0.5}, 0.8));
        ck_assert(hw_view_sees_sphere(&view, (double[]){0, 0, -0.99e7}, 0));
        ck_assert(hw_view_sees_sphere(&view, (double[]){0, 0, -1.01e7}, 0) == (i >= 2));
    }
}
END_TEST

START_TEST(a_views_matrix_can_be_carried_to_another_origin) {
    const double eye[3] = {1e7 + 3, 2, -1e7 + 4}, point[3] = {1e7 + 5, 1, -1e7 - 2};
    const hw_camera light = hw_camera_look_at((double[]){1e7 + 20, 30, -1e7}, eye);
    const hw_view view = hw_camera_view(&light, viewport);
    float matrix[16];
    hw_view_matrix_from(&view, eye, matrix);
    for (int row = 0; row < 4; row++) {
        double carried = matrix[12 + row], direct = view.view_projection[12 + row];
        for (int i = 0; i < 3; i++) {
            carried += matrix[4 * i + row] * (point[i] - eye[i]);
            direct += view.view_projection[4 * i + row] * (point[i] - light.position[i]);
        }
        ck_assert_double_eq_tol(carried, direct, 1e-5);
    }
}
END_TEST

SUITE(TEST_EACH(the_ray_through_a_projected_point_passes_through_it, 3),
      TEST(pixels_run_right_and_down_from_the_viewports_corner),
      TEST(the_frustum_rejects_only_what_is_wholly_outside),
      TEST(looking_straight_down_through_no_pixels_still_gives_a_view),
      TEST(a_pose_scales_then_rolls_then_pitches_then_yaws),
      TEST(a_reversed_or_given_projection_has_its_own_near_and_far_planes),
      TEST(a_views_matrix_can_be_carried_to_another_origin))
