/* Input: the changes that a window or a host pushes, and the state that a frame sees. */
#pragma once

#include <headway/core.h>

/** A key, by its place on a US keyboard, or a mouse button. Keys have their USB HID usage numbers,
 *  so an SDL scancode below HW_MOUSE_LEFT converts with a cast. */
typedef enum hw_button {
    /* clang-format off */
    HW_BUTTON_NONE = 0,
    HW_KEY_A = 4, HW_KEY_B, HW_KEY_C, HW_KEY_D, HW_KEY_E, HW_KEY_F, HW_KEY_G, HW_KEY_H, HW_KEY_I,
    HW_KEY_J, HW_KEY_K, HW_KEY_L, HW_KEY_M, HW_KEY_N, HW_KEY_O, HW_KEY_P, HW_KEY_Q, HW_KEY_R,
    HW_KEY_S, HW_KEY_T, HW_KEY_U, HW_KEY_V, HW_KEY_W, HW_KEY_X, HW_KEY_Y, HW_KEY_Z,
    HW_KEY_1, HW_KEY_2, HW_KEY_3, HW_KEY_4, HW_KEY_5, HW_KEY_6, HW_KEY_7, HW_KEY_8, HW_KEY_9,
    HW_KEY_0, HW_KEY_ENTER, HW_KEY_ESCAPE, HW_KEY_BACKSPACE, HW_KEY_TAB, HW_KEY_SPACE,
    HW_KEY_MINUS, HW_KEY_EQUAL, HW_KEY_LEFT_BRACKET, HW_KEY_RIGHT_BRACKET, HW_KEY_BACKSLASH,
    HW_KEY_SEMICOLON = 51, HW_KEY_APOSTROPHE, HW_KEY_GRAVE, HW_KEY_COMMA, HW_KEY_PERIOD,
    HW_KEY_SLASH, HW_KEY_CAPS_LOCK,
    HW_KEY_F1, HW_KEY_F2, HW_KEY_F3, HW_KEY_F4, HW_KEY_F5, HW_KEY_F6, HW_KEY_F7, HW_KEY_F8,
    HW_KEY_F9, HW_KEY_F10, HW_KEY_F11, HW_KEY_F12,
    HW_KEY_PRINT_SCREEN, HW_KEY_SCROLL_LOCK, HW_KEY_PAUSE, HW_KEY_INSERT, HW_KEY_HOME,
    HW_KEY_PAGE_UP, HW_KEY_DELETE, HW_KEY_END, HW_KEY_PAGE_DOWN,
    HW_KEY_RIGHT, HW_KEY_LEFT, HW_KEY_DOWN, HW_KEY_UP,
    HW_KEY_NUM_LOCK, HW_KEY_PAD_DIVIDE, HW_KEY_PAD_MULTIPLY, HW_KEY_PAD_MINUS, HW_KEY_PAD_PLUS,
    HW_KEY_PAD_ENTER, HW_KEY_PAD_1, HW_KEY_PAD_2, HW_KEY_PAD_3, HW_KEY_PAD_4, HW_KEY_PAD_5,
    HW_KEY_PAD_6, HW_KEY_PAD_7, HW_KEY_PAD_8, HW_KEY_PAD_9, HW_KEY_PAD_0, HW_KEY_PAD_PERIOD,
    HW_KEY_ISO_BACKSLASH, HW_KEY_MENU,
    HW_KEY_LEFT_CONTROL = 224, HW_KEY_LEFT_SHIFT, HW_KEY_LEFT_ALT, HW_KEY_LEFT_SUPER,
    HW_KEY_RIGHT_CONTROL, HW_KEY_RIGHT_SHIFT, HW_KEY_RIGHT_ALT, HW_KEY_RIGHT_SUPER,
    HW_MOUSE_LEFT = 240, HW_MOUSE_RIGHT, HW_MOUSE_MIDDLE, HW_MOUSE_BACK, HW_MOUSE_FORWARD,
    HW_BUTTON_COUNT = 256
    /* clang-format on */
} hw_button;

/** Bits for the modifier keys, left or right. */
typedef enum hw_modifier {
    HW_MOD_CONTROL = 1,
    HW_MOD_SHIFT = 2,
    HW_MOD_ALT = 4,
    HW_MOD_SUPER = 8,
} hw_modifier;

typedef enum hw_gamepad_button {
    /* clang-format off */
    HW_GAMEPAD_A, HW_GAMEPAD_B, HW_GAMEPAD_X, HW_GAMEPAD_Y,
    HW_GAMEPAD_LEFT_BUMPER, HW_GAMEPAD_RIGHT_BUMPER, HW_GAMEPAD_BACK, HW_GAMEPAD_START,
    HW_GAMEPAD_GUIDE, HW_GAMEPAD_LEFT_STICK, HW_GAMEPAD_RIGHT_STICK,
    HW_GAMEPAD_UP, HW_GAMEPAD_RIGHT, HW_GAMEPAD_DOWN, HW_GAMEPAD_LEFT,
    HW_GAMEPAD_BUTTON_COUNT = 32
    /* clang-format on */
} hw_gamepad_button;

/** Sticks run from -1 to 1, rightwards and downwards; triggers from 0 to 1. */
typedef enum hw_gamepad_axis {
    /* clang-format off */
    HW_AXIS_LEFT_X, HW_AXIS_LEFT_Y, HW_AXIS_RIGHT_X, HW_AXIS_RIGHT_Y,
    HW_AXIS_LEFT_TRIGGER, HW_AXIS_RIGHT_TRIGGER,
    HW_AXIS_COUNT = 8
    /* clang-format on */
} hw_gamepad_axis;

enum { HW_MAX_GAMEPADS = 4 };

/** Each kind of change, and the fields of hw_input_event that it uses. */
typedef enum hw_input_type {
    HW_INPUT_BUTTON,         /* button, on (down), repeat */
    HW_INPUT_TEXT,           /* text: what was typed */
    HW_INPUT_POINTER,        /* x, y: the position, in framebuffer pixels from the top left */
    HW_INPUT_MOTION,         /* x, y: relative mouse motion, raw while the cursor is captured */
    HW_INPUT_WHEEL,          /* x, y: notches, rightwards and away from the user */
    HW_INPUT_GAMEPAD,        /* gamepad, on (connected) */
    HW_INPUT_GAMEPAD_BUTTON, /* gamepad, gamepad_button, on (down) */
    HW_INPUT_GAMEPAD_AXIS,   /* gamepad, axis, x */
    HW_INPUT_FOCUS,          /* on. Losing it releases every key and mouse button */
    HW_INPUT_VISIBLE,        /* on. Off while the window is minimised or hidden */
    HW_INPUT_RESIZE,         /* width, height: the framebuffer, in pixels */
    HW_INPUT_SCALE,          /* x: the display's content scale, 2 on a "200%" screen */
    HW_INPUT_DROP,           /* text: the path of one dropped file */
    HW_INPUT_CLIPBOARD,      /* text: the answer to HW_WINDOW_READ_CLIPBOARD */
    HW_INPUT_CLOSE,          /* the user asks to close the window */
} hw_input_type;

typedef struct hw_input_event {
    hw_input_type type;
    hw_button button;
    bool on;
    bool repeat; /* a held key's auto-repeat */
    double x, y;
    int32_t width, height;
    const char *text; /* UTF-8 */
    uint32_t gamepad; /* below HW_MAX_GAMEPADS */
    hw_gamepad_button gamepad_button;
    hw_gamepad_axis axis;

    /* Filled in by the engine, as they stood just after this change. */
    uint32_t modifiers;
    double pointer[2];
} hw_input_event;

typedef struct hw_gamepad {
    bool connected;
    bool down[HW_GAMEPAD_BUTTON_COUNT];
    bool pressed[HW_GAMEPAD_BUTTON_COUNT];
    float axes[HW_AXIS_COUNT];
} hw_gamepad;

/** The input of a frame. `pressed`, `released`, `motion` and `wheel` gather what has happened since
 *  the reader last looked: the `step` callback sees each change in exactly one step, however many
 *  steps a frame has, and everything else sees it in exactly one frame. */
typedef struct hw_input {
    bool down[HW_BUTTON_COUNT];
    bool pressed[HW_BUTTON_COUNT]; /* set even if the button is already up again */
    bool released[HW_BUTTON_COUNT];
    uint32_t modifiers; /* hw_modifier bits */
    double pointer[2];
    double motion[2];
    double wheel[2];
    hw_gamepad gamepads[HW_MAX_GAMEPADS];

    int32_t width, height; /* the framebuffer, in pixels; may be zero */
    float scale;
    bool focused;
    bool visible;

    const hw_input_event *events; /* the changes, in order; empty in `step` and in a hold */
    uint32_t event_count;
} hw_input;

/** The frame's input.
 *
 *  Thread: updater. Cannot fail. The pointer, the events and their text live until the callback
 *  returns. */
HW_API const hw_input *hw_frame_input(const hw_frame *frame);

/** Queues a change for the next frame. The engine's own window feeds the same queue.
 *
 *  Thread: render. `event` and its text are copied. HW_ERROR_ARGUMENT for a field out of range;
 *  HW_ERROR_LIMIT beyond `limits.max_input_events`. What is accepted reaches `update`, though a
 * long hold merges the movements that it keeps. */
HW_API hw_result hw_input_push(hw_engine *engine, const hw_input_event *event);
