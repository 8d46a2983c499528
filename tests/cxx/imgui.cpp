/* The Dear ImGui back end, by its pixels and by what its widgets are told. */
#include <headway/imgui.hpp>

extern "C" {
#include "tests/render/gl/studio.h"
}

static void (*widgets)();
static char typed[32];
static int clicks;

static void update(hw_frame *frame, void *) {
    ImGui_ImplHeadway_NewFrame(frame);
    ImGui::NewFrame();
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("all", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground);
    widgets();
    ImGui::End();
    ImGui::Render();
}

static void show(hw_frame *frame) {
    begin_flat_pass(frame);
    ImGui_ImplHeadway_RenderDrawData(frame, ImGui::GetDrawData());
}

static void start(void (*chosen)(), hw_pacing_mode mode = HW_PACING_UNLIMITED) {
    widgets = chosen;
    studio_open({.update = update, .backend = HW_BACKEND_HEADLESS});
    hw_time_set_pacing(studio.engine, {.mode = mode});
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplHeadway_Init(studio.engine);
    hw_engine_run_frames(studio.engine, 1);
}

static void finish() {
    ImGui_ImplHeadway_Shutdown();
    ImGui::DestroyContext();
    studio_close();
}

static void push(const hw_input_event &event) {
    ck_assert_int_eq(hw_input_push(studio.engine, &event), HW_OK);
}

static void tap(hw_button button) {
    push({.type = HW_INPUT_BUTTON, .button = button, .on = true});
    push({.type = HW_INPUT_BUTTON, .button = button});
}

static void tap_with_control(hw_button button) {
    push({.type = HW_INPUT_BUTTON, .button = HW_KEY_LEFT_CONTROL, .on = true});
    tap(button);
    push({.type = HW_INPUT_BUTTON, .button = HW_KEY_LEFT_CONTROL});
}

static void click(double x, double y) {
    push({.type = HW_INPUT_POINTER, .x = x, .y = y});
    tap(HW_MOUSE_LEFT);
}

static void settle() {
    hw_engine_run_frames(studio.engine, 30);
}

static hw_texture green;

START_TEST(shapes_images_and_text_are_drawn_clipped_and_scaled) {
    start([] {
        ImDrawList *list = ImGui::GetForegroundDrawList();
        for (int i = 0; i < 17000; i++) { /* more vertices than 16 bits can count */
            list->AddRectFilled({0, 0}, {1, 1}, IM_COL32(0, 0, 255, 255));
        }
        list->PushClipRect({4, 4}, {12, 8});
        list->AddRectFilled({0, 0}, {32, 32}, IM_COL32(255, 0, 0, 255));
        list->PopClipRect();
        list->PushClipRect({-9, -9}, {0, 0});
        list->AddRectFilled({0, 0}, {32, 32}, IM_COL32(255, 0, 0, 255));
        list->PopClipRect();
        if (green.id) {
            list->AddImage(ImGui_ImplHeadway_TextureID(green), {16, 0}, {24, 4});
        }
        list->AddText({0, 14}, IM_COL32_WHITE, "Hi");
    });
    const uint8_t texel[4] = {0, 255, 0, 255};
    const hw_texture_desc desc = {.width = 1, .height = 1, .pixels = HW_BYTES(texel)};
    green = hw_texture_create(studio.engine, &desc);
    shoot(show);
    ck_assert_uint_gt(count_pixels(WHITE), 15);
    ck_assert_uint_lt(count_pixels(WHITE), 60);
    for (const int scale : {1, 2}) {
        push({.type = HW_INPUT_SCALE, .x = double(scale)});
        shoot(show);
        ck_assert_int_eq(count_pixels(RED), 32 * scale * scale);
        ck_assert_int_eq(count_pixels(GREEN), 32 * scale * scale);
        ASSERT_PIXEL(4 * scale, 4 * scale, RED);
    }
    finish();
}

START_TEST(clicks_within_one_frame_each_land_where_they_were_made) {
    start([] { clicks += ImGui::Button("##", {12, 12}); });
    push({.type = HW_INPUT_SCALE, .x = 2});
    click(30, 30);
    click(60, 60);
    click(30, 30);
    push({.type = HW_INPUT_POINTER, .x = 60, .y = 60});
    settle();
    ck_assert_int_eq(clicks, 2);
    finish();
}

START_TEST(typing_keeps_its_order_and_the_clipboard_is_the_windows) {
    start([] { ImGui::InputText("##", typed, sizeof typed); });
    click(14, 14);
    settle();
    push({.type = HW_INPUT_TEXT, .text = "ab"});
    tap(HW_KEY_BACKSPACE);
    push({.type = HW_INPUT_TEXT, .text = "é"});
    tap(HW_KEY_HOME);
    push({.type = HW_INPUT_TEXT, .text = "<"});
    settle();
    ck_assert_str_eq(typed, "<aé");

    tap_with_control(HW_KEY_A);
    tap_with_control(HW_KEY_X);
    settle();
    ck_assert_str_eq(typed, "");
    tap_with_control(HW_KEY_V);
    settle();
    const hw_window_request copy = {.type = HW_WINDOW_SET_CLIPBOARD, .text = "!"};
    hw_window_send(studio.engine, &copy);
    push({.type = HW_INPUT_BUTTON, .button = HW_KEY_LEFT_CONTROL, .on = true});
    settle();
    tap(HW_KEY_V);
    settle();
    ck_assert_str_eq(typed, "<aé!");
    finish();
}

START_TEST(losing_the_focus_lets_go_of_the_mouse) {
    start([] {});
    push({.type = HW_INPUT_BUTTON, .button = HW_MOUSE_LEFT, .on = true});
    settle();
    ck_assert(ImGui::IsMouseDown(ImGuiMouseButton_Left));
    push({.type = HW_INPUT_FOCUS});
    settle();
    ck_assert(!ImGui::IsMouseDown(ImGuiMouseButton_Left));
    finish();
}

/* Without frames that the back end asks for, the run would never end. */
START_TEST(on_demand_a_click_is_followed_through) {
    start(
        [] {
            if (ImGui::Button("##", {12, 12})) {
                clicks++;
                hw_engine_quit(studio.engine);
            }
        },
        HW_PACING_ON_DEMAND);
    click(14, 14);
    hw_engine_run(studio.engine);
    ck_assert_int_eq(clicks, 1);
    finish();
}

SUITE(TEST(shapes_images_and_text_are_drawn_clipped_and_scaled),
      TEST(clicks_within_one_frame_each_land_where_they_were_made),
      TEST(typing_keeps_its_order_and_the_clipboard_is_the_windows),
      TEST(losing_the_focus_lets_go_of_the_mouse), TEST(on_demand_a_click_is_followed_through))
