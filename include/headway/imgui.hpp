/* A platform and renderer back end for Dear ImGui 1.86 and later. It calls no GL, so it works with
 * every hw_backend, and it is all in this header, so it is compiled against your own ImGui.
 *
 * Thread: updater, for these functions and all of ImGui's. Each acts on the current ImGuiContext.
 * An ImTextureID is the `id` of an hw_texture; see ImGui_ImplHeadway_TextureID. */
#pragma once

#include <headway/headway.h>

#include <imgui.h>

#include <cmath>
#include <deque>
#include <string>
#include <vector>

namespace hw__imgui {

struct queued_input {
    hw_input_event event;
    std::string text;
};

struct backend {
    hw_engine *engine = nullptr;
    hw_texture font = {};
    std::deque<queued_input> inputs;
    int frames_to_settle = 0;     /* ImGui lays out and reacts a few frames after its input */
    int frames_for_clipboard = 0; /* above zero while a paste waits for the clipboard's text */
    std::string clipboard;
    std::vector<uint32_t> indices;
};

inline backend &current() {
    return *static_cast<backend *>(ImGui::GetIO().BackendPlatformUserData);
}

/* ---- What differs between versions of ImGui ---- */

#if IMGUI_VERSION_NUM >= 18900

inline ImGuiKey key_of(int button) {
    /* Runs of keys that both libraries list in the same order. */
    static const struct {
        int first, last;
        ImGuiKey key;
    } RUNS[] = {
        /* clang-format off */
        {HW_KEY_A, HW_KEY_Z, ImGuiKey_A}, {HW_KEY_1, HW_KEY_9, ImGuiKey_1},
        {HW_KEY_F1, HW_KEY_F12, ImGuiKey_F1}, {HW_KEY_PAD_1, HW_KEY_PAD_9, ImGuiKey_Keypad1},
        {HW_KEY_LEFT_CONTROL, HW_KEY_RIGHT_SUPER, ImGuiKey_LeftCtrl},
        {HW_KEY_PAD_DIVIDE, HW_KEY_PAD_ENTER, ImGuiKey_KeypadDivide},
#define HW__SAME(ours, theirs) {HW_KEY_##ours, HW_KEY_##ours, ImGuiKey_##theirs}
        HW__SAME(0, 0), HW__SAME(ENTER, Enter), HW__SAME(ESCAPE, Escape), HW__SAME(TAB, Tab),
        HW__SAME(BACKSPACE, Backspace), HW__SAME(SPACE, Space), HW__SAME(MINUS, Minus),
        HW__SAME(EQUAL, Equal), HW__SAME(LEFT_BRACKET, LeftBracket), HW__SAME(GRAVE, GraveAccent),
        HW__SAME(RIGHT_BRACKET, RightBracket), HW__SAME(BACKSLASH, Backslash),
        HW__SAME(SEMICOLON, Semicolon), HW__SAME(APOSTROPHE, Apostrophe), HW__SAME(COMMA, Comma),
        HW__SAME(PERIOD, Period), HW__SAME(SLASH, Slash), HW__SAME(CAPS_LOCK, CapsLock),
        HW__SAME(PRINT_SCREEN, PrintScreen), HW__SAME(SCROLL_LOCK, ScrollLock),
        HW__SAME(PAUSE, Pause), HW__SAME(INSERT, Insert), HW__SAME(HOME, Home), HW__SAME(END, End),
        HW__SAME(PAGE_UP, PageUp), HW__SAME(PAGE_DOWN, PageDown), HW__SAME(DELETE, Delete),
        HW__SAME(RIGHT, RightArrow), HW__SAME(LEFT, LeftArrow), HW__SAME(DOWN, DownArrow),
        HW__SAME(UP, UpArrow), HW__SAME(NUM_LOCK, NumLock), HW__SAME(PAD_0, Keypad0),
        HW__SAME(PAD_PERIOD, KeypadDecimal), HW__SAME(MENU, Menu),
#undef HW__SAME
        /* clang-format on */
    };
    for (const auto &run : RUNS) {
        if (button >= run.first && button <= run.last) {
            return static_cast<ImGuiKey>(run.key + button - run.first);
        }
    }
    return ImGuiKey_None;
}

inline void map_keys(ImGuiIO &) {
}

inline void set_pointer(ImGuiIO &io, ImVec2 at) {
    io.AddMousePosEvent(at.x, at.y);
}

inline void turn_wheel(ImGuiIO &io, ImVec2 notches) {
    io.AddMouseWheelEvent(notches.x, notches.y);
}

inline void set_button(ImGuiIO &io, int button, bool down, uint32_t modifiers) {
    io.AddKeyEvent(ImGuiMod_Ctrl, modifiers & HW_MOD_CONTROL);
    io.AddKeyEvent(ImGuiMod_Shift, modifiers & HW_MOD_SHIFT);
    io.AddKeyEvent(ImGuiMod_Alt, modifiers & HW_MOD_ALT);
    io.AddKeyEvent(ImGuiMod_Super, modifiers & HW_MOD_SUPER);
    if (button >= HW_MOUSE_LEFT && button <= HW_MOUSE_FORWARD) {
        io.AddMouseButtonEvent(button - HW_MOUSE_LEFT, down);
    } else if (key_of(button) != ImGuiKey_None) {
        io.AddKeyEvent(key_of(button), down);
    }
}

#else

inline void map_keys(ImGuiIO &io) {
    static const int KEYS[][2] = {
        /* clang-format off */
        {ImGuiKey_Tab, HW_KEY_TAB}, {ImGuiKey_LeftArrow, HW_KEY_LEFT}, {ImGuiKey_UpArrow, HW_KEY_UP},
        {ImGuiKey_RightArrow, HW_KEY_RIGHT}, {ImGuiKey_DownArrow, HW_KEY_DOWN},
        {ImGuiKey_PageUp, HW_KEY_PAGE_UP}, {ImGuiKey_PageDown, HW_KEY_PAGE_DOWN},
        {ImGuiKey_Home, HW_KEY_HOME}, {ImGuiKey_End, HW_KEY_END}, {ImGuiKey_Insert, HW_KEY_INSERT},
        {ImGuiKey_Delete, HW_KEY_DELETE}, {ImGuiKey_Backspace, HW_KEY_BACKSPACE},
        {ImGuiKey_Space, HW_KEY_SPACE}, {ImGuiKey_Enter, HW_KEY_ENTER},
        {ImGuiKey_Escape, HW_KEY_ESCAPE}, {ImGuiKey_KeyPadEnter, HW_KEY_PAD_ENTER},
        {ImGuiKey_A, HW_KEY_A}, {ImGuiKey_C, HW_KEY_C}, {ImGuiKey_V, HW_KEY_V},
        {ImGuiKey_X, HW_KEY_X}, {ImGuiKey_Y, HW_KEY_Y}, {ImGuiKey_Z, HW_KEY_Z},
        /* clang-format on */
    };
    for (const auto &key : KEYS) {
        io.KeyMap[key[0]] = key[1];
    }
}

inline void set_pointer(ImGuiIO &io, ImVec2 at) {
    io.MousePos = at;
}

inline void turn_wheel(ImGuiIO &io, ImVec2 notches) {
    io.MouseWheelH += notches.x;
    io.MouseWheel += notches.y;
}

inline void set_button(ImGuiIO &io, int button, bool down, uint32_t modifiers) {
    io.KeyCtrl = modifiers & HW_MOD_CONTROL;
    io.KeyShift = modifiers & HW_MOD_SHIFT;
    io.KeyAlt = modifiers & HW_MOD_ALT;
    io.KeySuper = modifiers & HW_MOD_SUPER;
    if (button >= HW_MOUSE_LEFT && button <= HW_MOUSE_FORWARD) {
        io.MouseDown[button - HW_MOUSE_LEFT] = down;
    } else {
        io.KeysDown[button] = down;
    }
}

#endif

inline void connect_clipboard() {
    const auto get = [](auto *) { return current().clipboard.c_str(); };
    const auto set = [](auto *, const char *text) {
        hw_window_request request = {};
        request.type = HW_WINDOW_SET_CLIPBOARD;
        request.text = text;
        hw_window_send(current().engine, &request);
        current().clipboard = text;
    };
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetPlatformIO().Platform_GetClipboardTextFn = get;
    ImGui::GetPlatformIO().Platform_SetClipboardTextFn = set;
#else
    ImGui::GetIO().GetClipboardTextFn = get;
    ImGui::GetIO().SetClipboardTextFn = set;
#endif
}

/* ---- Input ---- */

inline bool is_paste(const hw_input_event &event) {
    return event.type == HW_INPUT_BUTTON && event.on &&
           ((event.button == HW_KEY_V && event.modifiers & (HW_MOD_CONTROL | HW_MOD_SUPER)) ||
            (event.button == HW_KEY_INSERT && event.modifiers & HW_MOD_SHIFT));
}

/* ImGui wants the clipboard's text at once, and the window answers in a later frame. So input stops
 * at a paste until the answer has come, or until it is clear that a host gives none. */
inline void queue_input(backend &self, const hw_input_event &event) {
    if (event.type == HW_INPUT_CLIPBOARD) {
        self.clipboard = event.text ? event.text : "";
        self.frames_for_clipboard = 0;
    } else if (!event.repeat || event.type != HW_INPUT_BUTTON) { /* ImGui repeats keys itself */
        self.inputs.push_back({event, event.type == HW_INPUT_TEXT ? event.text : ""});
        if (is_paste(event) && ImGui::GetIO().WantCaptureKeyboard) {
            hw_window_request request = {};
            request.type = HW_WINDOW_READ_CLIPBOARD;
            hw_window_send(self.engine, &request);
            self.frames_for_clipboard = 8;
        }
    }
}

inline void give_input(ImGuiIO &io, const queued_input &input, float scale) {
    const hw_input_event &event = input.event;
    const ImVec2 amount(static_cast<float>(event.x), static_cast<float>(event.y));
    if (event.type == HW_INPUT_BUTTON) {
        set_button(io, event.button, event.on, event.modifiers);
    } else if (event.type == HW_INPUT_TEXT) {
        io.AddInputCharactersUTF8(input.text.c_str());
    } else if (event.type == HW_INPUT_POINTER) {
        set_pointer(io, ImVec2(amount.x / scale, amount.y / scale));
    } else if (event.type == HW_INPUT_WHEEL) {
        turn_wheel(io, ImVec2(-amount.x, amount.y));
    } else if (event.type == HW_INPUT_FOCUS) {
        for (int button = 0; !event.on && button < HW_BUTTON_COUNT; button++) {
            set_button(io, button, false, 0);
        }
    }
}

/* A button changes only as the first thing in a frame of ImGui's, and is the last too. So a click
 * within one frame is seen, in its place, and typed text keeps its order with the keys around it.
 */
inline void give_inputs(backend &self, float scale) {
    for (bool first = true; !self.inputs.empty(); first = false) {
        const queued_input &next = self.inputs.front();
        const bool is_button = next.event.type == HW_INPUT_BUTTON;
        if ((is_button && !first) || (is_paste(next.event) && self.frames_for_clipboard > 0)) {
            break;
        }
        give_input(ImGui::GetIO(), next, scale);
        self.inputs.pop_front();
        self.frames_to_settle = 4;
        if (is_button) {
            break;
        }
    }
    self.frames_for_clipboard -= self.frames_for_clipboard > 0;
}

/* ---- Drawing ---- */

/* The mesh's indices lie where the list's do, widened so that they can carry each VtxOffset. */
inline hw_mesh mesh_of(hw_frame *frame, const ImDrawList &list, std::vector<uint32_t> &indices) {
    indices.assign(list.IdxBuffer.begin(), list.IdxBuffer.end());
    for (const ImDrawCmd &command : list.CmdBuffer) {
        for (unsigned i = 0; command.VtxOffset > 0 && i < command.ElemCount; i++) {
            indices[command.IdxOffset + i] += command.VtxOffset;
        }
    }
    hw_vertex_layout layout = {};
    layout.stride = sizeof(ImDrawVert);
    layout.attributes[0] = {HW_ATTRIBUTE_FLOAT2, offsetof(ImDrawVert, pos)};
    layout.attributes[2] = {HW_ATTRIBUTE_FLOAT2, offsetof(ImDrawVert, uv)};
    layout.attributes[3] = {HW_ATTRIBUTE_UNORM8X4, offsetof(ImDrawVert, col)};
    hw_mesh_desc mesh = {};
    mesh.vertices = list.VtxBuffer.Data;
    mesh.vertex_count = static_cast<uint32_t>(list.VtxBuffer.Size);
    mesh.indices = indices.data();
    mesh.index_count = static_cast<uint32_t>(indices.size());
    mesh.layout = &layout;
    return hw_mesh_transient(frame, &mesh);
}

inline hw_rect scissor_of(const ImDrawData &data, ImVec4 clip, hw_rect viewport) {
    const auto pixel = [](float at, float scale, int32_t most) {
        return static_cast<int32_t>(std::fmin(std::fmax(at * scale, 0), most));
    };
    const ImVec2 origin = data.DisplayPos, scale = data.FramebufferScale;
    const int32_t left = pixel(clip.x - origin.x, scale.x, viewport.width);
    const int32_t top = pixel(clip.y - origin.y, scale.y, viewport.height);
    return {viewport.x + left, viewport.y + top,
            pixel(clip.z - origin.x, scale.x, viewport.width) - left,
            pixel(clip.w - origin.y, scale.y, viewport.height) - top};
}

} // namespace hw__imgui

/** What ImGui::Image takes to show a texture. A pass's target needs its v flipped. */
inline ImTextureID ImGui_ImplHeadway_TextureID(hw_texture texture) {
    static_assert(sizeof(ImTextureID) >= sizeof texture.id, "define ImTextureID as ImU64");
    return (ImTextureID)texture.id; // NOLINT(performance-no-int-to-ptr): it is never followed
}

/** Makes the font's texture again. Call it after you change the fonts, before a new frame.
 *
 *  False on the errors of hw_texture_create. */
inline bool ImGui_ImplHeadway_CreateFontsTexture() {
    hw__imgui::backend &self = hw__imgui::current();
    ImFontAtlas &fonts = *ImGui::GetIO().Fonts;
    unsigned char *pixels = nullptr;
    hw_texture_desc desc = {};
    fonts.GetTexDataAsRGBA32(&pixels, &desc.width, &desc.height);
    desc.pixels = {pixels, 4 * static_cast<size_t>(desc.width) * static_cast<size_t>(desc.height)};
    hw_texture_destroy(self.engine, self.font);
    self.font = hw_texture_create(self.engine, &desc);
    fonts.SetTexID(ImGui_ImplHeadway_TextureID(self.font));
    return self.font.id != 0;
}

/** Call it after ImGui::CreateContext. The engine must live until ImGui_ImplHeadway_Shutdown. */
inline void ImGui_ImplHeadway_Init(hw_engine *engine) {
    ImGuiIO &io = ImGui::GetIO();
    io.BackendPlatformUserData = new hw__imgui::backend;
    io.BackendPlatformName = io.BackendRendererName = "headway";
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    hw__imgui::current().engine = engine;
    hw__imgui::map_keys(io);
    hw__imgui::connect_clipboard();
}

/** Call it before ImGui::DestroyContext, and before the engine is closed. */
inline void ImGui_ImplHeadway_Shutdown() {
    ImGuiIO &io = ImGui::GetIO();
    hw_texture_destroy(hw__imgui::current().engine, hw__imgui::current().font);
    delete &hw__imgui::current();
    io.BackendPlatformUserData = nullptr;
    io.BackendPlatformName = io.BackendRendererName = nullptr;
    io.BackendFlags &= ~ImGuiBackendFlags_RendererHasVtxOffset;
}

/** Gives ImGui the frame's size, time and input. Call it in `update`, before ImGui::NewFrame. Under
 *  HW_PACING_ON_DEMAND it asks for frames until ImGui has come to rest. */
inline void ImGui_ImplHeadway_NewFrame(hw_frame *frame) {
    hw__imgui::backend &self = hw__imgui::current();
    if (!self.font.id) {
        ImGui_ImplHeadway_CreateFontsTexture();
        self.frames_to_settle = 4;
    }
    const hw_input &input = *hw_frame_input(frame);
    ImGuiIO &io = ImGui::GetIO();
    io.DisplayFramebufferScale = ImVec2(input.scale, input.scale);
    io.DisplaySize = ImVec2(static_cast<float>(input.width) / input.scale,
                            static_cast<float>(input.height) / input.scale);
    io.DeltaTime = std::fmax(static_cast<float>(hw_frame_time(frame)->real_delta_s), 1e-6f);
    for (uint32_t i = 0; i < input.event_count; i++) {
        hw__imgui::queue_input(self, input.events[i]);
    }
    hw__imgui::give_inputs(self, input.scale);
    self.frames_to_settle -= self.frames_to_settle > 0;
    if (self.frames_to_settle > 0 || !self.inputs.empty() || ImGui::IsAnyItemActive()) {
        hw_engine_wake(self.engine);
    }
}

/** Queues ImGui's picture in the overlay layer of the current pass. Call it in a drawer, with
 *  ImGui::GetDrawData(): a hold, which runs no `update`, then goes on showing the last picture.
 *
 *  NULL draws nothing. An ImDrawCallback is called here, on the updater, and may call hw_draw. */
inline void ImGui_ImplHeadway_RenderDrawData(hw_frame *frame, const ImDrawData *data) {
    for (int i = 0; data && i < data->CmdListsCount; i++) {
        const ImDrawList &list = *data->CmdLists[i];
        const ImVec2 scale = data->FramebufferScale;
        const float transform[16] = {scale.x, 0, 0, 0, 0, scale.y, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
        hw_draw_desc draw = {};
        draw.mesh = hw__imgui::mesh_of(frame, list, hw__imgui::current().indices);
        draw.material = hw_engine_builtins(hw_frame_engine(frame))->overlay;
        draw.transform = transform;
        draw.position[0] = -data->DisplayPos.x * scale.x;
        draw.position[1] = -data->DisplayPos.y * scale.y;
        for (const ImDrawCmd &command : list.CmdBuffer) {
            draw.scissor =
                hw__imgui::scissor_of(*data, command.ClipRect, hw_frame_view(frame)->viewport);
            if (command.UserCallback) {
                // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui's own marker
                if (command.UserCallback != ImDrawCallback_ResetRenderState) {
                    command.UserCallback(&list, &command);
                }
            } else if (command.ElemCount > 0 && draw.scissor.width > 0 && draw.scissor.height > 0) {
                draw.textures[0].id = (uint64_t)command.GetTexID();
                draw.first_index = command.IdxOffset;
                draw.index_count = command.ElemCount;
                hw_draw(frame, &draw);
            }
        }
    }
}
