#include <headway/camera.h>

#include "tests/support/suite.h"

#include <math.h>

#define QUARTER_TURN 1.57079633f

static const hw_rect viewport = {100, 50, 400, 200};

START_TEST(the_ray_through_a_projected_point_passes_through_it) {
    const double point[3] = {1e7 + 30, 8, -1e7 - 35};
    hw_camera camera =
        hw_camera_look_at((double[]){1e7, 20, -1e7}, (double[]){1e7 + 40, 0, -1e7 - 30});
    camera.ortho_height_m = _i ? 50 : 0;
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

SUITE(TEST_EACH(the_ray_through_a_projected_point_passes_through_it, 2),
      TEST(pixels_run_right_and_down_from_the_viewports_corner),
      TEST(the_frustum_rejects_only_what_is_wholly_outside),
      TEST(looking_straight_down_through_no_pixels_still_gives_a_view),
      TEST(a_pose_scales_then_rolls_then_pitches_then_yaws))
