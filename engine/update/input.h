/* Input on its way to the updater, and the state that it adds up to. */
#pragma once

#include <headway/input.h>

#include "base/arena.h"
#include "base/array.h"
#include "base/report.h"

/** Changes in order, with their text. All zero is empty. */
typedef struct hw__input_queue {
    HW__ARRAY(hw_input_event) events;
    hw__arena text;
    uint32_t merged; /* the first so many have been through hw__input_queue_merge */
} hw__input_queue;

/** What is wrong with a change that a host has pushed, or NULL. */
const char *hw__input_fault(const hw_input_event *event);

/** Whether it is a movement: a change of which a whole series can be told as one. */
bool hw__input_is_movement(hw_input_type type);

hw_result hw__input_queue_push(hw__input_queue *queue, const hw_input_event *event,
                               const hw_allocator *allocator, hw__reporter *reporter);

/** If the queue is longer than `limit`, leaves one movement of each kind between any two other
 *  changes. Those still see the state that they did, and so does the end of the queue. */
void hw__input_queue_merge(hw__input_queue *queue, uint32_t limit);

void hw__input_queue_reset(hw__input_queue *queue);
void hw__input_queue_free(hw__input_queue *queue, const hw_allocator *allocator);

/** Input gathers separately for the steps and for `update`, which look at different times. */
typedef struct hw__inputs {
    hw_input step, update;
    hw_input held;          /* for the drawers of a held frame: how things stand, with no changes */
    hw__input_queue unseen; /* by `update` */

    /* What the last `update` saw, for the drawers if they must try its frame again. */
    hw_input last;
    hw__input_queue seen;
} hw__inputs;

/** The state before any change: focused and visible, with no size. */
void hw__inputs_init(hw__inputs *inputs);
void hw__inputs_free(hw__inputs *inputs, const hw_allocator *allocator);

/** Applies a change, and fills in its `modifiers` and `pointer`. */
void hw__inputs_apply(hw__inputs *inputs, hw_input_event *event);

const hw_input *hw__inputs_for_update(hw__inputs *inputs);
const hw_input *hw__inputs_for_hold(hw__inputs *inputs);
const hw_input *hw__inputs_for_retry(hw__inputs *inputs);

/** At the end of a frame that ran `update`. */
void hw__inputs_end_update(hw__inputs *inputs, bool may_retry);

/** Forgets what has happened, and keeps how things stand. */
void hw__input_forget_changes(hw_input *input);
