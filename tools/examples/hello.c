/* A lit, spinning cube. */
#include <headway/headway.h>

static void draw(hw_frame *frame, void *user) {
    (void)user;
    const hw_camera camera = hw_camera_look_at((double[]){0, 1.2, 2.6}, (double[]){0, 0, 0});
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera, .clear_color = {0.1f, 0.1f, 0.15f, 1}});

    float spin[16];
    hw_pose_matrix(&(hw_pose){.yaw_rad = (float)hw_frame_time(frame)->real_s}, spin);
    const hw_mesh cube = hw_engine_builtins(hw_frame_engine(frame))->cube;
    hw_draw(frame,
            &(hw_draw_desc){.mesh = cube, .transform = spin, .color = HW_RGB(1, 0.5f, 0.2f)});
}

int main(void) {
    const hw_engine_desc desc = {.window.title = "Hello, Headway", .draw = draw};
    hw_engine *engine = hw_engine_create(&desc, NULL); /* logs why, if it fails */
    if (!engine) {
        return 1;
    }
    hw_engine_run(engine);
    hw_engine_destroy(engine);
    return 0;
}
