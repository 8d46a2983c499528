#include "tests/support/log.h"

#include <check.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { KEPT_MESSAGES = 256 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static hw_error messages[KEPT_MESSAGES];
static int count;

static void keep_message(hw_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    pthread_mutex_lock(&lock);
    if (count < KEPT_MESSAGES) {
        snprintf(messages[count++].message, sizeof messages[0].message, "%s", message);
    }
    pthread_mutex_unlock(&lock);
}

hw_logger test_logger(void) {
    return (hw_logger){.write = keep_message};
}

int count_messages(const char *part) {
    int found = 0;
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count; i++) {
        found += strstr(messages[i].message, part) != NULL;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void forget_messages(void) {
    pthread_mutex_lock(&lock);
    count = 0;
    pthread_mutex_unlock(&lock);
}

void expect_message(const char *part) {
    const int total = count_messages("");
    ck_assert_msg(total == 1 && count_messages(part) == 1,
                  "expected one message with \"%s\", but got %d; the last: %s", part, total,
                  total > 0 ? messages[total - 1].message : "none");
    forget_messages();
}

void expect_no_message(void) {
    ck_assert_msg(count_messages("") == 0, "unexpected message: %s", messages[0].message);
}
