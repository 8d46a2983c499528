/* How a call that fails says why. */
#pragma once

#include <stdbool.h>

#if defined(__MINGW32__) && !defined(__clang__) /* where plain `printf` means that of 1998 */
#define SIM_PRINTF(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#else
#define SIM_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#endif

enum { SIM_MESSAGE_SIZE = 1024 };

/** One line for the user, with no newline: the file, the cause and the remedy. */
typedef struct sim_error {
    char message[SIM_MESSAGE_SIZE];
} sim_error;

/** Writes the message, with spaces for any control characters. */
void sim_error_set(sim_error *error, const char *format, ...) SIM_PRINTF(2, 3);

/** Sets the error and is false, for `return SIM_FAIL(...)`. */
#define SIM_FAIL(error, ...) (sim_error_set(error, __VA_ARGS__), false)

/** Turns control characters and no-break spaces into spaces, so that text from a file can be typed
 *  back and cannot command a terminal. */
void sim_blank_controls(char *text);
