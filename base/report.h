/* Errors and warnings. Each thread reports through a reporter of its own, so none needs a lock. */
#pragma once

#include <headway/core.h>

#include "base/repeats.h"

#include <stdarg.h>

/** How often one mistake is logged. */
typedef enum hw__frequency { HW__EACH_TIME, HW__A_FEW_TIMES, HW__ONCE } hw__frequency;

enum { HW__MOST_KEPT_ERRORS = 8 };

/** The first different errors of one reporter, for another to log. All zero is empty. */
typedef struct hw__kept_errors {
    uint32_t count;
    hw_error errors[HW__MOST_KEPT_ERRORS];
    hw__frequency frequencies[HW__MOST_KEPT_ERRORS];
} hw__kept_errors;

typedef struct hw__reporter {
    /* With no `write`, nothing is logged and the first error stays, for another thread to log. */
    hw_logger logger;
    hw_error error;
    hw__repeats *repeats;  /* shared by an engine's reporters; with NULL, everything is logged */
    hw__kept_errors *kept; /* if set, errors go here instead of to the log */
} hw__reporter;

/** The host's logger, or one that writes to stderr if it gave none. */
hw_logger hw__logger_or_default(hw_logger logger);

/** Records and logs an error, and returns `code`. A message begins with the public function or the
 *  object that it is about, and names the field to change.
 *
 *  A mistake that repeats is logged a few times, and then only with its count, ever more rarely.
 *  HW_ERROR_LOAD and HW_ERROR_GPU are news and not mistakes, and are always logged. */
hw_result hw__fail(hw__reporter *reporter, hw_result code, const char *format, ...) HW_PRINTF(3, 4);
hw_result hw__fail_v(hw__reporter *reporter, hw_result code, const char *format, va_list arguments)
    HW_PRINTF(3, 0);

/** hw__fail for news with any code. */
hw_result hw__fail_each(hw__reporter *reporter, hw_result code, const char *format, ...)
    HW_PRINTF(3, 4);

/** hw__fail for a mistake that is bound to repeat: it is logged only once. */
hw_result hw__fail_once(hw__reporter *reporter, hw_result code, const char *format, ...)
    HW_PRINTF(3, 4);

/** hw__fail_once for a message with nothing to fill in. */
hw_result hw__fail_once_text(hw__reporter *reporter, hw_result code, const char *text);

/** Logs the errors that another reporter has kept, and forgets them. */
void hw__report_kept(hw__reporter *reporter, hw__kept_errors *kept);

/** hw__fail with HW_ERROR_MEMORY. `where` names the function or the object. */
hw_result hw__fail_memory(hw__reporter *reporter, const char *where);

/** Logs a message without recording it. Any thread. */
void hw__log(const hw_logger *logger, hw_log_level level, const char *format, ...) HW_PRINTF(3, 4);
