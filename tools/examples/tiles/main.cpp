/* A viewer of 3D Tiles, in C++ with a Dear ImGui panel. docs/tiles.md says what it takes. */
#include "selection.hpp"

#include <headway/imgui.hpp>

#include <getopt.h>
#include <stb_image_write.h>

#include <algorithm>
#include <cstdio>

namespace {

/* The camera, relative to the root tile's bounds. */
struct Orbit {
    double yaw_rad = 0, pitch_rad = 0.8;
    double zoom = 1.8; /* the distance, in radii of the bounds */
    float lift = 0;    /* of the focus, likewise */
    Vector pan;

    /* The point that is looked at, with east, north and up. Bounds as large as a continent have
     * their middle deep in the Earth, so the focus then keeps to its surface. */
    Transform focus(const Volume &bounds) const {
        const bool vast = bounds.outer_radius_m() > 1e6;
        const Vector start = vast ? frame_on_earth(bounds.box.origin).origin : bounds.box.origin;
        Transform site = length(start) > 6e6 ? frame_on_earth(start + pan) : Transform();
        site.origin = (vast ? site.origin : start + pan) +
                      lift * std::min(bounds.outer_radius_m(), 1e4) * site.axes[2];
        return site;
    }

    Vector towards_eye() const {
        return {std::sin(yaw_rad) * std::cos(pitch_rad), -std::cos(yaw_rad) * std::cos(pitch_rad),
                std::sin(pitch_rad)};
    }

    void steer(const hw_input &input, Vector drag, const Volume &bounds) {
        zoom = std::clamp(zoom * std::pow(0.8, input.wheel[1]), 1e-7, 1e3);
        if (input.down[HW_MOUSE_LEFT]) {
            yaw_rad -= 3 * drag.x;
            pitch_rad = std::clamp(pitch_rad + 3 * drag.y, -1.5, 1.5);
        } else if (input.down[HW_MOUSE_RIGHT]) {
            const Vector right = {std::cos(yaw_rad), std::sin(yaw_rad), 0};
            const Vector step = drag.y * cross({0, 0, 1}, right) - drag.x * right;
            pan = pan + zoom * bounds.outer_radius_m() * focus(bounds).turn(step);
        }
    }
};

struct Viewer {
    Link root;
    const char *screenshot = nullptr;
    int delay_ms = 0;
    Selection selection = {};
    std::optional<Library> library = {};

    Orbit orbit = {};
    Vector pointer = {};
    bool shows_panel = true;
    bool failed = false;

    /* As the drawer last found them. */
    std::optional<Volume> bounds = {};
    size_t models_drawn = 0;
};

void show_panel(hw_frame *frame, Viewer &viewer) {
    hw_engine *engine = hw_frame_engine(frame);
    ImGui::SetNextWindowPos({8, 8}, ImGuiCond_Once);
    ImGui::Begin("Tiles (F1 hides this)", nullptr, ImGuiWindowFlags_AlwaysAutoResize);
    if (ImGui::Button("Reload")) {
        viewer.library->reload(engine);
    }
    ImGui::SameLine();
    if (ImGui::Button("Reset view")) {
        viewer.orbit = {};
    }
    constexpr int SLIDER = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic;
    ImGui::PushItemWidth(120);
    ImGui::SliderFloat("Error", &viewer.selection.most_error_px, 1, 256, "%.0f px", SLIDER);
    ImGui::SliderInt("Delay a read", &viewer.delay_ms, 0, 2000, "%d ms", SLIDER);
    ImGui::SliderFloat("Look higher", &viewer.orbit.lift, -1, 1, "%.2f", SLIDER);
    ImGui::PopItemWidth();
    ImGui::Text("%zu drawn, %u loading", viewer.models_drawn, hw_frame_progress(frame).pending);
    ImGui::Text("%.1f MiB resident",
                double(hw_engine_stats(engine).content.resident_bytes) / (1 << 20));
    ImGui::TextDisabled("Drag to turn, right-drag to\nmove, and scroll to zoom.");
    ImGui::End();
}

void update(hw_frame *frame, void *user) noexcept {
    Viewer &viewer = *static_cast<Viewer *>(user);
    const hw_input &input = *hw_frame_input(frame);
    ImGui_ImplHeadway_NewFrame(frame);
    ImGui::NewFrame();
    viewer.shows_panel ^= input.pressed[HW_KEY_F1];
    if (viewer.shows_panel) {
        show_panel(frame, viewer);
    }
    ImGui::Render();
    viewer.library->storage.delay_ms = viewer.delay_ms;

    const Vector pointer = {input.pointer[0], input.pointer[1], 0};
    const bool grabs = input.pressed[HW_MOUSE_LEFT] || input.pressed[HW_MOUSE_RIGHT];
    const Vector drag = (grabs ? 0 : 1.0 / std::max(input.height, 1)) * (pointer - viewer.pointer);
    viewer.pointer = pointer;
    if (viewer.bounds && !ImGui::GetIO().WantCaptureMouse) {
        viewer.orbit.steer(input, drag, *viewer.bounds);
    }
}

void set(float (&to)[3], Vector from) {
    to[0] = float(from.x);
    to[1] = float(from.y);
    to[2] = float(from.z);
}

void begin_pass(hw_frame *frame, const Orbit &orbit, const Volume &bounds) {
    const Transform focus = orbit.focus(bounds);
    const Vector back = focus.turn(orbit.towards_eye());
    const Vector eye = focus.origin + orbit.zoom * bounds.outer_radius_m() * back;
    hw_light sun = {.color = {0.55f, 0.55f, 0.5f}, .ambient = {0.5f, 0.5f, 0.55f}};
    set(sun.direction, focus.turn({0.4, -0.3, 0.85}));
    hw_pass_desc pass = {
        .camera = {.position = {eye.x, eye.y, eye.z}, .far_m = INFINITY, .reversed_depth = true},
        .clear_color = {0.2f, 0.24f, 0.3f, 1},
        .light = &sun};
    set(pass.camera.forward, -1 * back);
    set(pass.camera.up, focus.axes[2]);
    hw_pass_begin(frame, &pass);
}

void draw(hw_frame *frame, void *user) noexcept {
    Viewer &viewer = *static_cast<Viewer *>(user);
    const auto [state, asset] = viewer.library->want(frame, viewer.root, 1);
    if (asset && asset->tileset) {
        const Tile &root = asset->tileset->root;
        viewer.bounds = root.bounds.placed(root.transform);
        begin_pass(frame, viewer.orbit, *viewer.bounds);
        viewer.models_drawn = viewer.selection.draw(frame, *viewer.library, *asset->tileset);
    } else if (!viewer.bounds && !viewer.failed && (asset || state == HW_CONTENT_FAILED)) {
        if (asset) {
            std::fprintf(stderr, "tiles: %s is a model; name the tileset's JSON\n",
                         viewer.root.address.c_str());
        }
        viewer.failed = true;
        hw_engine_quit(hw_frame_engine(frame));
    }
    ImGui_ImplHeadway_RenderDrawData(frame, ImGui::GetDrawData());
}

void save(const hw_image *image, void *user) noexcept {
    Viewer &viewer = *static_cast<Viewer *>(user);
    if (!stbi_write_png(viewer.screenshot, image->width, image->height, 4, image->rgba, 0)) {
        std::perror(viewer.screenshot);
        viewer.failed = true;
    }
}

/* A deterministic frame counts only once all that it wants has settled. */
void take_screenshot(hw_engine *engine, Viewer &viewer) {
    hw_engine_run_frames(engine, 2); /* for ImGui to size its panel */
    if (!viewer.failed) {
        const hw_read_back_desc read = {.done = save, .user = &viewer};
        hw_read_back(engine, &read);
        hw_engine_run_frames(engine, 1);
    }
}

bool show(Viewer &viewer) {
    const hw_engine_desc desc = {
        .update = update,
        .draw = draw,
        .user = &viewer,
        .backend = viewer.screenshot ? HW_BACKEND_HEADLESS : HW_BACKEND_WINDOW,
        .window = {.title = "Headway: tiles", .samples = 4, .software_samples = 1},
        .loaders = HW_LOADERS_PER_CORE,
        .time = {.deterministic = viewer.screenshot != nullptr, .skip_start_hold = true},
        .pacing = {.mode = viewer.screenshot ? HW_PACING_UNLIMITED : HW_PACING_ON_DEMAND},
        .limits = {.max_materials = 65536}};
    hw_engine *engine = hw_engine_create(&desc, nullptr);
    if (!engine) {
        return false;
    }
    viewer.library.emplace(engine);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplHeadway_Init(engine);
    if (viewer.screenshot) {
        take_screenshot(engine, viewer);
    } else {
        hw_engine_run(engine);
    }
    ImGui_ImplHeadway_Shutdown();
    ImGui::DestroyContext();
    viewer.library->storage.stop();
    hw_engine_destroy(engine);
    return !viewer.failed;
}

bool read_number(const char *text, double least, double most, double &number) {
    char *end = nullptr;
    number = std::strtod(text, &end);
    return end != text && *end == '\0' && number >= least && number <= most;
}

} // namespace

int main(int argc, char **argv) {
    static const option OPTIONS[] = {{"delay", required_argument, nullptr, 'd'},
                                     {"error", required_argument, nullptr, 'e'},
                                     {"screenshot", required_argument, nullptr, 's'},
                                     {}};
    double delay_ms = 0, error_px = 16;
    const char *screenshot = nullptr;
    bool understood = true;
    for (int letter = 0; (letter = getopt_long(argc, argv, "", OPTIONS, nullptr)) != -1;) {
        screenshot = letter == 's' ? optarg : screenshot;
        understood &= letter == 's' || (letter == 'd' && read_number(optarg, 0, 2000, delay_ms)) ||
                      (letter == 'e' && read_number(optarg, 1, 256, error_px));
    }
    if (!understood || optind != argc - 1 || argv[optind][0] == '\0') {
        std::fputs("usage: tiles [OPTION...] TILESET_OR_ITS_FOLDER\n"
                   "  --delay MS         add this to each read, 0 to 2000\n"
                   "  --error PIXELS     refine a tile whose error is larger, 1 to 256 (16)\n"
                   "  --screenshot FILE  open no window, but save the first view as a PNG\n",
                   stderr);
        return 2;
    }
    Viewer viewer = {Link(address_of_path(argv[optind])), screenshot, int(delay_ms)};
    viewer.selection.most_error_px = float(error_px);
    return show(viewer) ? 0 : 1;
}
