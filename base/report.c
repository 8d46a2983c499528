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

hw_result hw__fail_v(hw__reporter *reporter, hw_result code, const char *format,
                     va_list arguments) {
    const hw_logger *logger = &reporter->logger;
    if (logger->write || reporter->error.code == HW_OK) {
        hw_error error = {.code = code}; /* an argument may be the previous message */
        format_message(&error, format, arguments);
        reporter->error = error;
    }
    if (logger->write) {
        logger->write(HW_LOG_ERROR, reporter->error.message, logger->user);
    }
    return code;
}

hw_result hw__fail(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hw__fail_v(reporter, code, format, arguments);
    va_end(arguments);
    return code;
}

static bool is_new_cause(hw__reporter *reporter, const char *format) {
    for (size_t i = 0; i < HW__REMEMBERED_CAUSES; i++) {
        if (reporter->causes[i] == format) {
            return false;
        }
        if (!reporter->causes[i]) {
            reporter->causes[i] = format;
            break;
        }
    }
    return true;
}

hw_result hw__fail_once(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (is_new_cause(reporter, format)) {
        hw__fail_v(reporter, code, format, arguments);
    } else if (reporter->logger.write) {
        reporter->error.code = code;
        format_message(&reporter->error, format, arguments);
    }
    va_end(arguments);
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
