// Draws text with no display, from C++. That needs the embedded shaders and font.
#include <headway/headway.h>

#include <algorithm>

int main() {
    hw_engine_desc desc{};
    desc.backend = HW_BACKEND_HEADLESS;
    desc.window.width = desc.window.height = 32;
    desc.draw = [](hw_frame *frame, void *) {
        const hw_pass_desc black{};
        hw_pass_begin(frame, &black);
        hw_text_desc text{};
        text.text = "Hi";
        hw_draw_text(frame, &text);
    };
    hw_engine *engine = hw_engine_create(&desc, nullptr);
    if (!engine) {
        return 1;
    }
    int brightest = 0;
    hw_read_back_desc read{};
    read.user = &brightest;
    read.done = [](const hw_image *image, void *user) {
        int &most = *static_cast<int *>(user);
        for (int i = 0; i < image->width * image->height; i++) {
            most = std::max<int>(most, image->rgba[4 * i]);
        }
    };
    hw_read_back(engine, &read);
    hw_engine_run_frames(engine, 1);
    hw_engine_destroy(engine);
    return brightest > 128 ? 0 : 1;
}
