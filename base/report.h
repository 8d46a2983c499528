/* Errors and warnings. Each thread reports through a reporter of its own, so none needs a lock. */
#pragma once

#include <headway/core.h>

#include <stdarg.h>

enum { HW__REMEMBERED_CAUSES = 32 };

typedef struct hw__reporter {
    /* With no `write`, nothing is logged and the first error stays, for another thread to log. */
    hw_logger logger;
    hw_error error;
    const char *causes[HW__REMEMBERED_CAUSES]; /* the formats that hw__fail_once has logged */
} hw__reporter;

/** The host's logger, or one that writes to stderr if it gave none. */
hw_logger hw__logger_or_default(hw_logger logger);

/** Records and logs an error, and returns `code`. A message begins with the public function or the
 *  object that it is about, and names the field to change. */
hw_result hw__fail(hw__reporter *reporter, hw_result code, const char *format, ...) HW_PRINTF(3, 4);
hw_result hw__fail_v(hw__reporter *reporter, hw_result code, const char *format, va_list arguments)
    HW_PRINTF(3, 0);

/** hw__fail for a mistake that would repeat every frame: each `format` is logged only once. */
hw_result hw__fail_once(hw__reporter *reporter, hw_result code, const char *format, ...)
    HW_PRINTF(3, 4);

/** hw__fail_once for a static message with nothing to fill in. */
hw_result hw__fail_once_text(hw__reporter *reporter, hw_result code, const char *text);

/** hw__fail with HW_ERROR_MEMORY. `where` names the function or the object. */
hw_result hw__fail_memory(hw__reporter *reporter, const char *where);

/** Logs a message without recording it. Any thread. */
void hw__log(const hw_logger *logger, hw_log_level level, const char *format, ...) HW_PRINTF(3, 4);
