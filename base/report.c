#include "base/report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { LOGGED_REPEATS = 4 };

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

static bool is_power_of_100(uint64_t count) {
    while (count % 100 == 0) {
        count /= 100;
    }
    return count == 1;
}

static void log_error(const hw__reporter *reporter, hw__frequency how_often) {
    const hw_logger *logger = &reporter->logger;
    const char *message = reporter->error.message;
    if (how_often == HW__EACH_TIME || !reporter->repeats) {
        logger->write(HW_LOG_ERROR, message, logger->user);
        return;
    }
    const hw__occurrence occurrence = hw__repeats_count(
        reporter->repeats, message, how_often == HW__ONCE ? HW__NUMBERS_IN_NAMES : HW__ANY_NUMBER);
    if (occurrence.new_variant || (how_often != HW__ONCE && occurrence.count <= LOGGED_REPEATS)) {
        logger->write(HW_LOG_ERROR, message, logger->user);
    } else if (how_often != HW__ONCE && is_power_of_100(occurrence.count)) {
        hw__log(logger, HW_LOG_ERROR, "%s (%" PRIu64 " times so far)", message, occurrence.count);
    }
}

static void keep_error(hw__kept_errors *kept, const hw_error *error, hw__frequency how_often) {
    for (uint32_t i = 0; i < kept->count; i++) {
        if (strcmp(kept->errors[i].message, error->message) == 0) {
            return;
        }
    }
    if (kept->count < HW__MOST_KEPT_ERRORS) {
        kept->errors[kept->count] = *error;
        kept->frequencies[kept->count++] = how_often;
    }
}

void hw__report_kept(hw__reporter *reporter, hw__kept_errors *kept) {
    for (uint32_t i = 0; i < kept->count; i++) {
        reporter->error = kept->errors[i];
        log_error(reporter, kept->frequencies[i]);
    }
    kept->count = 0;
}

HW_PRINTF(4, 0)
static void report(hw__reporter *reporter, hw_result code, hw__frequency how_often,
                   const char *format, va_list arguments) {
    if (reporter->logger.write || reporter->kept || reporter->error.code == HW_OK) {
        hw_error error = {.code = code}; /* an argument may be the previous message */
        format_message(&error, format, arguments);
        reporter->error = error;
    }
    if (reporter->kept) {
        keep_error(reporter->kept, &reporter->error, how_often);
    } else if (reporter->logger.write) {
        log_error(reporter, how_often);
    }
}

hw_result hw__fail_v(hw__reporter *reporter, hw_result code, const char *format,
                     va_list arguments) {
    const bool is_news = code == HW_ERROR_LOAD || code == HW_ERROR_GPU;
    report(reporter, code, is_news ? HW__EACH_TIME : HW__A_FEW_TIMES, format, arguments);
    return code;
}

hw_result hw__fail(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hw__fail_v(reporter, code, format, arguments);
    va_end(arguments);
    return code;
}

hw_result hw__fail_each(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(reporter, code, HW__EACH_TIME, format, arguments);
    va_end(arguments);
    return code;
}

hw_result hw__fail_once(hw__reporter *reporter, hw_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(reporter, code, HW__ONCE, format, arguments);
    va_end(arguments);
    return code;
}

hw_result hw__fail_once_text(hw__reporter *reporter, hw_result code, const char *text) {
    return hw__fail_once(reporter, code, "%s", text);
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
