/* camera.h. The public structs promise no alignment, so matrices are copied to and from cglm's. */
#include <headway/camera.h>

#include "base/common.h"

#include <cglm/cglm.h>
#include <string.h>

hw_camera hw_camera_look_at(const double position[3], const double target[3]) {
    hw_camera camera = {0};
    for (int i = 0; i < 3; i++) {
        camera.position[i] = position[i];
        camera.forward[i] = (float)(target[i] - position[i]);
    }
    return camera;
}

/* Returns false, leaving the vector alone, if it has no direction. */
static bool normalise(float vector[3]) {
    const double length = hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
    if (!(length > 0)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        vector[i] = (float)(vector[i] / length);
    }
    return true;
}

static float or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static hw_camera with_defaults(hw_camera camera) {
    camera.fov_y_rad = or_default(camera.fov_y_rad, GLM_PIf / 3);
    camera.near_m = or_default(camera.near_m, 0.1f);
    camera.far_m = or_default(camera.far_m, 10000);
    if (!normalise(camera.forward)) {
        glm_vec3_copy((vec3){0, 0, -1}, camera.forward);
    }
    normalise(camera.up);

    /* The first of these that does not lie along `forward`. */
    vec3 ups[] = {{camera.up[0], camera.up[1], camera.up[2]}, {0, 1, 0}, {0, 0, -1}};
    vec3 right = {0};
    for (size_t i = 0; i < HW__COUNT(ups) && glm_vec3_norm2(right) < 1e-10f; i++) {
        glm_vec3_cross(camera.forward, ups[i], right);
    }
    normalise(right);
    glm_vec3_cross(right, camera.forward, camera.up);
    return camera;
}

static bool has_own_projection(const hw_camera *camera) {
    bool any = false;
    for (size_t i = 0; i < HW__COUNT(camera->projection); i++) {
        any |= camera->projection[i] != 0;
    }
    return any;
}

static void build_projection(const hw_camera *lens, hw_rect viewport, mat4 projection) {
    const float aspect = viewport.width > 0 && viewport.height > 0
                             ? (float)viewport.width / (float)viewport.height
                             : 1;
    const bool parallel = lens->ortho_height_m > 0;
    if (parallel) {
        const float top = lens->ortho_height_m / 2;
        glm_ortho(-top * aspect, top * aspect, -top, top, lens->near_m, lens->far_m, projection);
    } else {
        glm_perspective(lens->fov_y_rad, aspect, lens->near_m, lens->far_m, projection);
    }
    if (lens->reversed_depth) {
        const double near_m = lens->near_m;
        const double per_m = 1 / (lens->far_m - near_m);
        projection[2][2] = (float)(parallel ? per_m : near_m * per_m);
        projection[3][2] =
            (float)(parallel ? lens->far_m * per_m : near_m + near_m * near_m * per_m);
    }
}

/* The plane where clip z is `depth` times w, facing where it is more if `sign` is 1. One at
 * infinity has no normal, and leaves everything inside. */
static void depth_plane(mat4 both, float depth, float sign, vec4 plane) {
    for (size_t i = 0; i < 4; i++) {
        plane[i] = sign * (both[i][2] - depth * both[i][3]);
    }
    const float length = glm_vec3_norm(plane);
    glm_vec4_scale(plane, length > 0 ? 1 / length : 1, plane);
}

static void find_planes(const hw_camera *lens, mat4 both, vec4 planes[6]) {
    glm_frustum_planes(both, planes);
    if (lens->reversed_depth) {
        depth_plane(both, 1, -1, planes[GLM_NEAR]);
        depth_plane(both, 0, 1, planes[GLM_FAR]);
    } else if (has_own_projection(lens)) {
        depth_plane(both, 1, -1, planes[GLM_FAR]);
    } else {
        /* Taken from the matrix, the far plane is the difference of two nearly equal rows. */
        const float *forward = lens->forward;
        glm_vec4_copy((vec4){-forward[0], -forward[1], -forward[2], lens->far_m}, planes[GLM_FAR]);
    }
}

hw_view hw_camera_view(const hw_camera *camera, hw_rect viewport) {
    hw_view view = {.camera = with_defaults(*camera), .viewport = viewport};
    hw_camera *lens = &view.camera;
    mat4 rotation;
    mat4 projection;
    mat4 both;
    vec4 planes[6];
    glm_look(GLM_VEC3_ZERO, lens->forward, lens->up, rotation);
    if (has_own_projection(lens)) {
        memcpy(projection, lens->projection, sizeof projection);
    } else {
        build_projection(lens, viewport, projection);
    }
    glm_mat4_mul(projection, rotation, both);
    find_planes(lens, both, planes);

    memcpy(view.view, rotation, sizeof view.view);
    memcpy(view.projection, projection, sizeof view.projection);
    memcpy(view.view_projection, both, sizeof view.view_projection);
    memcpy(view.planes, planes, sizeof view.planes);
    return view;
}

/* The place, relative to the camera, that is `depth_m` ahead of it and appears at `on_screen`,
 * which runs from -1 to 1. */
static void unproject(const hw_view *view, const double on_screen[2], double depth_m,
                      double place[3]) {
    /* For each axis of the screen, a plane in the camera's space on which the place lies. */
    double planes[2][4];
    for (size_t axis = 0; axis < 2; axis++) {
        for (size_t i = 0; i < 4; i++) {
            planes[axis][i] =
                view->projection[4 * i + axis] - on_screen[axis] * view->projection[4 * i + 3];
        }
    }
    const double *a = planes[0], *b = planes[1];
    const double rest_a = a[2] * depth_m - a[3], rest_b = b[2] * depth_m - b[3];
    const double determinant = a[0] * b[1] - a[1] * b[0];
    const double x = (rest_a * b[1] - a[1] * rest_b) / determinant;
    const double y = (a[0] * rest_b - rest_a * b[0]) / determinant;
    for (size_t i = 0; i < 3; i++) {
        place[i] =
            view->view[4 * i] * x + view->camera.up[i] * y + view->camera.forward[i] * depth_m;
    }
}

hw_ray hw_view_ray(const hw_view *view, const double pixel[2]) {
    const hw_rect *port = &view->viewport;
    const double on_screen[2] = {2 * (pixel[0] - port->x) / HW__MAX(port->width, 1) - 1,
                                 1 - 2 * (pixel[1] - port->y) / HW__MAX(port->height, 1)};
    double start[3] = {0}, ahead[3] = {0};
    unproject(view, on_screen, 0, start);
    unproject(view, on_screen, 1, ahead);
    const double length =
        hypot(hypot(ahead[0] - start[0], ahead[1] - start[1]), ahead[2] - start[2]);
    hw_ray ray;
    for (size_t i = 0; i < 3; i++) {
        ray.origin[i] = view->camera.position[i] + start[i];
        ray.direction[i] = (ahead[i] - start[i]) / length;
    }
    return ray;
}

/* How far `position` lies along a direction from the camera, whose parts are `stride` apart. */
static double along(const hw_view *view, const double position[3], const float *direction,
                    size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < 3; i++) {
        sum += (position[i] - view->camera.position[i]) * direction[i * stride];
    }
    return sum;
}

/* One of the four coordinates of `position` in clip space. */
static double clip_coordinate(const hw_view *view, const double position[3], size_t row) {
    return along(view, position, view->view_projection + row, 4) + view->view_projection[12 + row];
}

bool hw_view_project(const hw_view *view, const double position[3], double pixel[2]) {
    const double w = clip_coordinate(view, position, 3);
    if (!(along(view, position, view->camera.forward, 1) > 0 && w > 0)) {
        return false;
    }
    const hw_rect *port = &view->viewport;
    pixel[0] = port->x + port->width * (1 + clip_coordinate(view, position, 0) / w) / 2;
    pixel[1] = port->y + port->height * (1 - clip_coordinate(view, position, 1) / w) / 2;
    return true;
}

void hw_view_matrix_from(const hw_view *view, const double origin[3], float matrix[16]) {
    memcpy(matrix, view->view_projection, sizeof(float[12]));
    for (size_t row = 0; row < 4; row++) {
        matrix[12 + row] = (float)clip_coordinate(view, origin, row);
    }
}

bool hw_view_sees_sphere(const hw_view *view, const double centre[3], double radius_m) {
    for (size_t i = 0; i < HW__COUNT(view->planes); i++) {
        if (along(view, centre, view->planes[i], 1) + view->planes[i][3] < -radius_m) {
            return false;
        }
    }
    return true;
}

bool hw_view_sees_box(const hw_view *view, const double low[3], const double high[3]) {
    for (size_t i = 0; i < HW__COUNT(view->planes); i++) {
        const float *plane = view->planes[i];
        const double innermost[3] = {plane[0] > 0 ? high[0] : low[0],
                                     plane[1] > 0 ? high[1] : low[1],
                                     plane[2] > 0 ? high[2] : low[2]};
        if (along(view, innermost, plane, 1) + plane[3] < 0) {
            return false;
        }
    }
    return true;
}

void hw_pose_matrix(const hw_pose *pose, float matrix[16]) {
    vec3 scale = {pose->scale[0], pose->scale[1], pose->scale[2]};
    mat4 result;
    glm_euler_yxz((vec3){pose->pitch_rad, pose->yaw_rad, pose->roll_rad}, result);
    if (!glm_vec3_eq(scale, 0)) {
        glm_scale(result, scale);
    }
    memcpy(matrix, result, sizeof result);
}
