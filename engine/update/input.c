#include "engine/update/input.h"

#include "base/common.h"

#include <math.h>
#include <string.h>

/* ---- The queue ---- */

static bool has_text(hw_input_type type) {
    return type == HW_INPUT_TEXT || type == HW_INPUT_DROP || type == HW_INPUT_CLIPBOARD;
}

const char *hw__input_fault(const hw_input_event *event) {
    if ((uint32_t)event->type > HW_INPUT_CLOSE || (uint32_t)event->button >= HW_BUTTON_COUNT) {
        return "type or button is not a value of its enum";
    }
    if (event->gamepad >= HW_MAX_GAMEPADS || (uint32_t)event->axis >= HW_AXIS_COUNT ||
        (uint32_t)event->gamepad_button >= HW_GAMEPAD_BUTTON_COUNT) {
        return "gamepad, gamepad_button or axis is out of range";
    }
    if (!isfinite(event->x) || !isfinite(event->y) || event->width < 0 || event->height < 0) {
        return "x or y is not finite, or width or height is negative";
    }
    return has_text(event->type) && !event->text ? "text is NULL" : NULL;
}

bool hw__input_is_movement(hw_input_type type) {
    return type == HW_INPUT_POINTER || type == HW_INPUT_MOTION || type == HW_INPUT_WHEEL ||
           type == HW_INPUT_GAMEPAD_AXIS || type == HW_INPUT_RESIZE || type == HW_INPUT_SCALE;
}

hw_result hw__input_queue_push(hw__input_queue *queue, const hw_input_event *event,
                               const hw_allocator *allocator, hw__reporter *reporter) {
    const char *text =
        has_text(event->type) ? hw__arena_copy_text(&queue->text, allocator, event->text) : "";
    hw_input_event *queued = text ? HW__ARRAY_PUSH(allocator, &queue->events) : NULL;
    if (!queued) {
        return hw__fail_memory(reporter, "input");
    }
    *queued = *event;
    queued->text = text;
    return HW_OK;
}

static bool is_same_kind(const hw_input_event *a, const hw_input_event *b) {
    return a->type == b->type &&
           (a->type != HW_INPUT_GAMEPAD_AXIS || (a->gamepad == b->gamepad && a->axis == b->axis));
}

/* Adds a change after `count` merged ones, in place of an earlier movement that it can stand for.
 * Returns the new count. */
static uint32_t append_merged(hw_input_event *events, uint32_t count, hw_input_event event) {
    const bool is_relative = event.type == HW_INPUT_MOTION || event.type == HW_INPUT_WHEEL;
    for (uint32_t i = count; i-- > 0 && hw__input_is_movement(events[i].type);) {
        if (is_same_kind(&events[i], &event)) {
            event.x += is_relative ? events[i].x : 0;
            event.y += is_relative ? events[i].y : 0;
            memmove(&events[i], &events[i + 1], (--count - i) * sizeof *events);
            break;
        }
    }
    events[count] = event;
    return count + 1;
}

void hw__input_queue_merge(hw__input_queue *queue, uint32_t limit) {
    if (queue->events.count > limit) {
        hw_input_event *events = queue->events.items;
        for (uint32_t i = queue->merged; i < queue->events.count; i++) {
            queue->merged = append_merged(events, queue->merged, events[i]);
        }
        queue->events.count = queue->merged;
    }
}

void hw__input_queue_reset(hw__input_queue *queue) {
    queue->events.count = queue->merged = 0;
    hw__arena_reset(&queue->text);
}

void hw__input_queue_free(hw__input_queue *queue, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &queue->events);
    hw__arena_free(&queue->text, allocator);
}

/* ---- The state ---- */

static void set_button(hw_input *input, size_t button, bool down) {
    input->pressed[button] |= down && !input->down[button];
    input->released[button] |= !down && input->down[button];
    input->down[button] = down;
}

/* The four modifiers' keys and bits are in the same order. */
static uint32_t modifiers_of(const hw_input *input) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const bool down =
            input->down[HW_KEY_LEFT_CONTROL + i] || input->down[HW_KEY_RIGHT_CONTROL + i];
        bits |= (uint32_t)down << i;
    }
    return bits;
}

static void apply_to_gamepad(hw_gamepad *gamepad, const hw_input_event *event) {
    if (event->type == HW_INPUT_GAMEPAD) {
        gamepad->connected = event->on;
        memset(gamepad->down, 0, sizeof gamepad->down);
        memset(gamepad->axes, 0, sizeof gamepad->axes);
    } else if (event->type == HW_INPUT_GAMEPAD_AXIS) {
        gamepad->axes[event->axis] = (float)event->x;
    } else {
        gamepad->pressed[event->gamepad_button] |=
            event->on && !gamepad->down[event->gamepad_button];
        gamepad->down[event->gamepad_button] = event->on;
    }
}

static void apply(hw_input *input, hw_input_event *event) {
    switch (event->type) {
    case HW_INPUT_BUTTON:
        set_button(input, event->button, event->on);
        break;
    case HW_INPUT_POINTER:
        input->pointer[0] = event->x;
        input->pointer[1] = event->y;
        break;
    case HW_INPUT_MOTION:
        input->motion[0] += event->x;
        input->motion[1] += event->y;
        break;
    case HW_INPUT_WHEEL:
        input->wheel[0] += event->x;
        input->wheel[1] += event->y;
        break;
    case HW_INPUT_GAMEPAD:
    case HW_INPUT_GAMEPAD_BUTTON:
    case HW_INPUT_GAMEPAD_AXIS:
        apply_to_gamepad(&input->gamepads[event->gamepad], event);
        break;
    case HW_INPUT_FOCUS:
        input->focused = event->on;
        for (size_t button = 0; !event->on && button < HW_BUTTON_COUNT; button++) {
            set_button(input, button, false);
        }
        break;
    case HW_INPUT_VISIBLE:
        input->visible = event->on;
        break;
    case HW_INPUT_RESIZE:
        input->width = event->width;
        input->height = event->height;
        break;
    case HW_INPUT_SCALE:
        input->scale = (float)event->x;
        break;
    case HW_INPUT_TEXT:
    case HW_INPUT_DROP:
    case HW_INPUT_CLIPBOARD:
    case HW_INPUT_CLOSE:
        break;
    }
    input->modifiers = event->modifiers = modifiers_of(input);
    memcpy(event->pointer, input->pointer, sizeof event->pointer);
}

void hw__input_forget_changes(hw_input *input) {
    memset(input->pressed, 0, sizeof input->pressed);
    memset(input->released, 0, sizeof input->released);
    input->motion[0] = input->motion[1] = input->wheel[0] = input->wheel[1] = 0;
    for (size_t i = 0; i < HW_MAX_GAMEPADS; i++) {
        memset(input->gamepads[i].pressed, 0, sizeof input->gamepads[i].pressed);
    }
    input->events = NULL;
    input->event_count = 0;
}

/* ---- The updater's copies of it ---- */

void hw__inputs_init(hw__inputs *inputs) {
    const hw_input first = {.scale = 1, .focused = true, .visible = true};
    *inputs = (hw__inputs){.step = first, .update = first, .held = first};
}

void hw__inputs_free(hw__inputs *inputs, const hw_allocator *allocator) {
    hw__input_queue_free(&inputs->unseen, allocator);
    hw__input_queue_free(&inputs->seen, allocator);
}

void hw__inputs_apply(hw__inputs *inputs, hw_input_event *event) {
    apply(&inputs->step, event);
    apply(&inputs->update, event);
}

const hw_input *hw__inputs_for_update(hw__inputs *inputs) {
    inputs->update.events = inputs->unseen.events.items;
    inputs->update.event_count = inputs->unseen.events.count;
    return &inputs->update;
}

const hw_input *hw__inputs_for_hold(hw__inputs *inputs) {
    inputs->held = inputs->update;
    hw__input_forget_changes(&inputs->held);
    return &inputs->held;
}

/* The size is that of the picture being made. */
const hw_input *hw__inputs_for_retry(hw__inputs *inputs) {
    inputs->last.width = inputs->update.width;
    inputs->last.height = inputs->update.height;
    return &inputs->last;
}

void hw__inputs_end_update(hw__inputs *inputs, bool may_retry) {
    if (may_retry) {
        inputs->last = inputs->update;
        HW__SWAP(hw__input_queue, inputs->seen, inputs->unseen);
    }
    hw__input_forget_changes(&inputs->update);
    hw__input_queue_reset(&inputs->unseen);
}
