/* The checks that the public functions of tasks and of events share. */
#pragma once

#include "engine/api/boundary.h"
#include "engine/tasks/state.h"

/** Lets a public function, named `where`, change tasks: HW_OK, or the error that it has reported.
 */
hw_result hw__tasks_enter(hw_engine *engine, const char *where);

/** Checks all of a task's descriptor but `variables`. `prefix` comes before a field's name. */
hw_result hw__tasks_check_desc(hw_engine *engine, const hw_task_desc *desc, const char *where,
                               const char *prefix);
