#include "tools/viewer/shell/interrupts.h"

#include "tools/common/system.h"

#include <headway/engine.h>
#include <stdatomic.h>

/* Sequentially consistent, so that either the handler sees the engine or interrupts_watch the flag.
 */
static _Atomic(hw_engine *) watched;
static atomic_bool interrupted;
/* Handlers under way on any thread, which may still hold the engine that was watched before. */
static atomic_int handling;

static void on_interrupt(void) {
    handling++;
    interrupted = true;
    hw_engine *engine = watched;
    if (engine) {
        hw_engine_quit(engine);
    }
    handling--;
}

void interrupts_install(void) {
    system_on_interrupt(on_interrupt);
}

bool interrupts_have_come(void) {
    return interrupted;
}

void interrupts_watch(hw_engine *engine) {
    watched = engine;
    while (handling > 0) {
    }
    if (engine && interrupted) {
        hw_engine_quit(engine);
    }
}
