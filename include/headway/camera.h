/* Cameras and transforms: plain values and pure functions.
 *
 * Space is right-handed with +y up. Positions are doubles, and matrices are column-major floats,
 * relative to the camera's position, which keeps them exact far from the origin. */
#pragma once

#include <headway/core.h>

typedef struct hw_camera {
    double position[3];
    float forward[3];     /* any length. Default: -z */
    float up[3];          /* Default: +y */
    float fov_y_rad;      /* Default: 60 degrees */
    float ortho_height_m; /* above zero: orthographic, seeing this much from top to bottom */
    float near_m;         /* Default: 0.1 */
    float far_m;          /* Default: 10,000 */

    /* Depth runs from 1 at `near_m` to 0 at `far_m`, which may be INFINITY in perspective, and is
     * kept in floats. It then tells apart about one part in a million of any distance. */
    bool reversed_depth;
    /* Replaces the one made from `fov_y_rad` to `far_m`. It looks along -z, and its depth runs from
     * -1 to 1, or as `reversed_depth` says. Default (all zero): none */
    float projection[16];
} hw_camera;

/** A camera in a viewport, with all that follows from them. */
typedef struct hw_view {
    hw_camera camera; /* with defaults filled in, and `forward` and `up` orthonormal */
    hw_rect viewport;
    float view[16]; /* a rotation only: it takes positions relative to the camera's */
    float projection[16];
    float view_projection[16];
    float planes[6][4]; /* the frustum, facing inwards, relative to the camera's position */
} hw_view;

typedef struct hw_ray {
    double origin[3];
    double direction[3]; /* of length one */
} hw_ray;

/** Scale, then roll about z, pitch about x and yaw about y, each anticlockwise. */
typedef struct hw_pose {
    float yaw_rad, pitch_rad, roll_rad;
    float scale[3]; /* all zero: 1, 1, 1 */
} hw_pose;

/** A default camera at `position`, facing `target`.
 *
 *  Thread: any. Cannot fail: where the two are equal, it faces -z. */
HW_API hw_camera hw_camera_look_at(const double position[3], const double target[3]);

/** Works out a view. A pass does this itself; see hw_frame_view.
 *
 *  Thread: any. Cannot fail: an `up` along `forward` is replaced, and an empty viewport is taken as
 *  square. */
HW_API hw_view hw_camera_view(const hw_camera *camera, hw_rect viewport);

/** The ray through a pixel of the target, such as the pointer's position.
 *
 *  Thread: any. Cannot fail. */
HW_API hw_ray hw_view_ray(const hw_view *view, const double pixel[2]);

/** Finds the pixel where `position` appears, which may lie outside the viewport.
 *
 *  Thread: any. False, leaving `pixel` alone, if it is behind the camera. */
HW_API bool hw_view_project(const hw_view *view, const double position[3], double pixel[2]);

/** Writes the view's `view_projection` for positions that are relative to `origin` instead of to
 *  its camera. With a light's view and the eye's position, it takes `hw_world` to a shadow map.
 *
 *  Thread: any. Cannot fail. */
HW_API void hw_view_matrix_from(const hw_view *view, const double origin[3], float matrix[16]);

/** False only if none of the sphere is in view.
 *
 *  Thread: any. Cannot fail. */
HW_API bool hw_view_sees_sphere(const hw_view *view, const double centre[3], double radius_m);

/** False only if none of the axis-aligned box is in view.
 *
 *  Thread: any. Cannot fail. */
HW_API bool hw_view_sees_box(const hw_view *view, const double low[3], const double high[3]);

/** Writes the matrix of a pose, for hw_draw_desc's `transform`.
 *
 *  Thread: any. Cannot fail. */
HW_API void hw_pose_matrix(const hw_pose *pose, float matrix[16]);
