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

hw_view hw_camera_view(const hw_camera *camera, hw_rect viewport) {
    hw_view view = {.camera = with_defaults(*camera), .viewport = viewport};
    hw_camera *lens = &view.camera;
    const float aspect = viewport.width > 0 && viewport.height > 0
                             ? (float)viewport.width / (float)viewport.height
                             : 1;
    mat4 rotation;
    mat4 projection;
    mat4 both;
    vec4 planes[6];
    glm_look(GLM_VEC3_ZERO, lens->forward, lens->up, rotation);
    if (lens->ortho_height_m > 0) {
        const float top = lens->ortho_height_m / 2;
        glm_ortho(-top * aspect, top * aspect, -top, top, lens->near_m, lens->far_m, projection);
    } else {
        glm_perspective(lens->fov_y_rad, aspect, lens->near_m, lens->far_m, projection);
    }
    glm_mat4_mul(projection, rotation, both);
    glm_frustum_planes(both, planes);

    /* Taken from the matrix, the far plane is the difference of two nearly equal rows. */
    glm_vec4(lens->forward, -lens->far_m, planes[GLM_FAR]);
    glm_vec4_negate(planes[GLM_FAR]);

    memcpy(view.view, rotation, sizeof view.view);
    memcpy(view.projection, projection, sizeof view.projection);
    memcpy(view.view_projection, both, sizeof view.view_projection);
    memcpy(view.planes, planes, sizeof view.planes);
    return view;
}

hw_ray hw_view_ray(const hw_view *view, const double pixel[2]) {
    const hw_rect *port = &view->viewport;
    const hw_camera *camera = &view->camera;
    const double across = 2 * (pixel[0] - port->x) / HW__MAX(port->width, 1) - 1;
    const double upward = 1 - 2 * (pixel[1] - port->y) / HW__MAX(port->height, 1);
    const bool parallel = camera->ortho_height_m > 0;

    hw_ray ray;
    for (size_t i = 0; i < 3; i++) {
        const double offset = view->view[4 * i] * across / view->projection[0] +
                              camera->up[i] * upward / view->projection[5];
        ray.origin[i] = camera->position[i] + (parallel ? offset : 0);
        ray.direction[i] = camera->forward[i] + (parallel ? 0 : offset);
    }
    const double length = hypot(hypot(ray.direction[0], ray.direction[1]), ray.direction[2]);
    for (size_t i = 0; i < 3; i++) {
        ray.direction[i] /= length;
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

bool hw_view_project(const hw_view *view, const double position[3], double pixel[2]) {
    const double depth = along(view, position, view->camera.forward, 1);
    if (!(depth > 0)) {
        return false;
    }
    const double w = view->camera.ortho_height_m > 0 ? 1 : depth;
    const hw_rect *port = &view->viewport;
    pixel[0] =
        port->x + port->width * (1 + along(view, position, view->view_projection, 4) / w) / 2;
    pixel[1] =
        port->y + port->height * (1 - along(view, position, view->view_projection + 1, 4) / w) / 2;
    return true;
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
