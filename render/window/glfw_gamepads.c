/* GLFW has no events for gamepads, so their changes are found by comparing states. */
#include "render/window/glfw.h"

_Static_assert(HW_GAMEPAD_LEFT == GLFW_GAMEPAD_BUTTON_LAST &&
                   HW_AXIS_RIGHT_TRIGGER == GLFW_GAMEPAD_AXIS_LAST,
               "buttons and axes are numbered as GLFW numbers them");

static const GLFWgamepadstate AT_REST = {
    .axes = {[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = -1, [GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = -1}};

static void push_changes(hw__glfw_window *window, uint32_t index, const GLFWgamepadstate *now) {
    GLFWgamepadstate *before = &window->gamepads[index].state;
    for (int i = 0; i <= GLFW_GAMEPAD_BUTTON_LAST; i++) {
        if (now->buttons[i] != before->buttons[i]) {
            hw__window_push(&window->base, (hw_input_event){.type = HW_INPUT_GAMEPAD_BUTTON,
                                                            .gamepad = index,
                                                            .gamepad_button = (hw_gamepad_button)i,
                                                            .on = now->buttons[i] == GLFW_PRESS});
        }
    }
    for (int i = 0; i <= GLFW_GAMEPAD_AXIS_LAST; i++) {
        const bool trigger = i >= GLFW_GAMEPAD_AXIS_LEFT_TRIGGER;
        if (now->axes[i] != before->axes[i]) {
            hw__window_push(&window->base,
                            (hw_input_event){.type = HW_INPUT_GAMEPAD_AXIS,
                                             .gamepad = index,
                                             .axis = (hw_gamepad_axis)i,
                                             .x = trigger ? (now->axes[i] + 1) / 2 : now->axes[i]});
        }
    }
    *before = *now;
}

static void set_connected(hw__glfw_window *window, uint32_t index, bool connected) {
    window->gamepads[index].connected = connected;
    hw__window_push(&window->base,
                    (hw_input_event){.type = HW_INPUT_GAMEPAD, .gamepad = index, .on = connected});
}

/* A gamepad takes the lowest free number, and keeps it until it is unplugged. */
static void admit(hw__glfw_window *window, int joystick) {
    uint32_t lowest_free = HW_MAX_GAMEPADS;
    for (uint32_t i = HW_MAX_GAMEPADS; i-- > 0;) {
        if (!window->gamepads[i].connected) {
            lowest_free = i;
        } else if (window->gamepads[i].joystick == joystick) {
            return;
        }
    }
    if (lowest_free < HW_MAX_GAMEPADS) {
        window->gamepads[lowest_free].joystick = joystick;
        window->gamepads[lowest_free].state = AT_REST;
        set_connected(window, lowest_free, true);
    }
}

bool hw__glfw_poll_gamepads(hw__glfw_window *window) {
    for (int joystick = 0; joystick <= GLFW_JOYSTICK_LAST; joystick++) {
        if (glfwJoystickIsGamepad(joystick)) {
            admit(window, joystick);
        }
    }
    bool any = false;
    for (uint32_t i = 0; i < HW_MAX_GAMEPADS; i++) {
        GLFWgamepadstate now;
        if (!window->gamepads[i].connected) {
            continue;
        }
        if (glfwGetGamepadState(window->gamepads[i].joystick, &now)) {
            push_changes(window, i, &now);
            any = true;
        } else {
            push_changes(window, i, &AT_REST);
            set_connected(window, i, false);
        }
    }
    return any;
}
