#include "base/report.h"

#include <stdio.h>
#include <string.h>

static void write_to_stderr(hw_log_level level, const char *message, void *user) {
    (void)user;
    fprintf(stderr, "headway: %s: %s\n", level == HW_LOG_ERROR ? "error" : "warning", message);
}

hw_logger hw__logger_or_default(hw_logger logger) {
    return logger.write ? logger : (hw_logger){.write = write_to_stderr};
}

/* Names and reasons come from the host and from drivers, so this keeps the promise of one line,
 * and of not ending in half a character. */
HW_PRINTF(2, 0) static void format_message(hw_error *error, const char *format, va_list arguments) {
    char *text = error->message;
    const int wanted = vsnprintf(text, sizeof error->message, format, arguments);
    size_t length = wanted < 0 ? 0 : strlen(text);
    if (wanted > (int)length) {
        do {
            length--;
        } while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80);
    }
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ') {
            text[i] = ' ';
        }
    }
    while (length > 0 && text[length - 1] == ' ') {
        length--;
    }
    text[length] = '\0';
}

static bool is_new_cause(hw__reporter *reporter, const char *cause) {
    for (size_t i = 0; i < HW__REMEMBERED_CAUSES; i++) {
        if (reporter->causes[i] == cause) {
            return false;
        }
        if (!reporter->causes[i]) {
            reporter->causes[i] = cause;
            break;
        }
    }
    return true;
}

/* A `cause` that has been seen before is recorded but not logged. NULL is always new. */
HW_PRINTF(4, 0)
static void report_v(hw__reporter *reporter, hw_result code, const char *cause, const char *format,
                     va_list arguments) {
    const hw_logger *logger = &reporter->logger;
    if (logger->write || reporter->error.code == HW_OK) {
        hw_error error = {.code = code}; /* an argument may be the previous message */
        format_message(&error, format, arguments);
        reporter->error = error;
    }
    if (logger->write && (!cause || is_new_cause(reporter, cause))) {
        logger->write(HW_LOG_ERROR, reporter->error.message, logger->user);
    }
}

HW_PRINTF(4, 5)
static void report(hw__reporter *reporter, hw_result code, const char *cause, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(reporter, code, cause, format, arguments);
    va_end(arguments);
}

hw_result hw__fail_v(hw__reporter *reporter, hw_result code, const char *format,
                     va_list arguments) {
    report_v(reporter, code, NULL, format, arguments);
    return code;
}

hw_result hw__fail(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(reporter, code, NULL, format, arguments);
    va_end(arguments);
    return code;
}

hw_result hw__fail_once(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_v(reporter, code, format, format, arguments);
    va_end(arguments);
    return code;
}

hw_result hw__fail_once_text(hw__reporter *reporter, hw_result code, const char *text) {
    report(reporter, code, text, "%s", text);
    return code;
}

hw_result hw__fail_memory(hw__reporter *reporter, const char *where) {
    return hw__fail(reporter, HW_ERROR_MEMORY, "%s: out of memory", where);
}

void hw__log(const hw_logger *logger, hw_log_level level, const char *format, ...) {
    hw_error line;
    va_list arguments;
    va_start(arguments, format);
    format_message(&line, format, arguments);
    va_end(arguments);
    logger->write(level, line.message, logger->user);
}
