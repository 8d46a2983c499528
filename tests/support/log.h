/* A logger for hw_engine_desc that keeps what it is told, from any thread. One for the process. */
#pragma once

#include <headway/core.h>

hw_logger test_logger(void);

/** Checks that exactly one message has come since the last check, and that it holds this text. */
void expect_message(const char *part);

/** Checks that no message has come since the last check. */
void expect_no_message(void);

/** How many messages since the last check hold this text, which may be empty. */
int count_messages(const char *part);

/** Forgets the messages so far. */
void forget_messages(void);
