#include "tools/viewer/shell/exhaustion.h"

#include "sim/common/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const vw_output *watched;
static size_t watched_count;

/* Everything here may run in a signal handler. */
static void remove_drafts(void) {
    for (size_t i = 0; i < watched_count; i++) {
        if (watched[i].file.stream && *watched[i].file.draft) {
            unlink(watched[i].file.draft);
        }
    }
}

void exhaustion_give_up(const char *message) {
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending)) { /* another thread is about to end the process */
    }
    remove_drafts();
    (void)!write(STDERR_FILENO, message, (unsigned)strlen(message));
    _Exit(EXIT_FAILURE);
}

static void give_up(void) {
    exhaustion_give_up("headway-viewer: out of memory; try --quality low, a smaller --size, or "
                       "smaller input files\n");
}

/* A C++ library aborts when an allocation fails, and a driver may use the null pointer. */
static void on_crash(int number) {
    if (errno == ENOMEM) { /* NOLINT(bugprone-signal-handler): it is only read */
        give_up();
    }
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

void exhaustion_install(void) {
    sim_on_out_of_memory(give_up);
    const int crashes[] = {SIGABRT, SIGSEGV};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) {
        signal(crashes[i], on_crash);
    }
}

void exhaustion_watch(const vw_output *outputs, size_t count) {
    watched = outputs;
    watched_count = count;
}

static void *allocate(size_t size, void *user) {
    (void)user;
    void *block = malloc(size > 0 ? size : 1);
    if (!block) {
        give_up();
    }
    return block;
}

static void release(void *block, void *user) {
    (void)user;
    free(block);
}

const hw_allocator exhaustion_allocator = {allocate, release, NULL};
