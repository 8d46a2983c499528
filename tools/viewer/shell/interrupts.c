#include "tools/viewer/shell/interrupts.h"

#include <headway/engine.h>
#include <signal.h>
#include <stdatomic.h>

/* Sequentially consistent, so that either the handler sees the engine or interrupts_watch the flag.
 */
static _Atomic(hw_engine *) watched;
static atomic_bool interrupted;
/* Handlers under way on any thread, which may still hold the engine that was watched before. */
static atomic_int handling;

static void on_signal(int number) {
    (void)number;
    handling++;
    interrupted = true;
    hw_engine *engine = watched;
    if (engine) {
        hw_engine_quit(engine);
    }
    handling--;
}

void interrupts_install(void) {
    const struct sigaction quit = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &quit, NULL);
    sigaction(SIGTERM, &quit, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void interrupts_watch(hw_engine *engine) {
    watched = engine;
    while (handling > 0) {
    }
    if (engine && interrupted) {
        hw_engine_quit(engine);
    }
}
