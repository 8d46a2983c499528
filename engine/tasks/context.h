/* All that tasks and events use of the updater that runs them. */
#pragma once

#include <headway/time.h>

#include "loader/content.h"

/** What it points to outlives the tasks. */
typedef struct hw__task_context {
    const hw_allocator *allocator;
    hw__reporter *reporter;
    hw__activity *activity;
    hw__content *content;
    const hw_time *time;
    hw_frame *frame;   /* only handed on to the tasks' own code */
    hw__wants **maker; /* says whose the frame's wants are; a task's, while it runs */
} hw__task_context;
