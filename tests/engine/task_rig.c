#include "tests/engine/task_rig.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

hw_engine *engine;

static int last_frame;
static char journal[4096];
static void (*own_update)(hw_frame *frame, void *user);

static void update(hw_frame *frame, void *user) {
    last_frame = (int)hw_frame_time(frame)->frame;
    if (own_update) {
        own_update(frame, user);
    }
}

void rig_open_with(hw_engine_desc desc, hw_ns frame_ns) {
    own_update = desc.update;
    desc.update = update;
    desc.backend = HW_BACKEND_NULL;
    desc.allocator = test_heap_allocator(&rig.heap);
    desc.logger = test_logger();
    if (frame_ns > 0) {
        desc.time = (hw_time_desc){.deterministic = true, .deterministic_frame_ns = frame_ns};
        desc.pacing.mode = HW_PACING_UNLIMITED;
    }
    engine = hw_engine_create(&desc, NULL);
    ck_assert_ptr_nonnull(engine);
    run_frames(1);
}

void rig_open(hw_ns frame_ns) {
    rig_open_with((hw_engine_desc){0}, frame_ns);
}

void rig_close(void) {
    rig_destroy(engine);
}

void run_frames(uint64_t count) {
    ck_assert_int_eq(hw_engine_run_frames(engine, count), HW_OK);
}

int frame_number(void) {
    return last_frame;
}

void note(const char *format, ...) {
    char word[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(word, sizeof word, format, arguments);
    va_end(arguments);
    const size_t length = strlen(journal);
    snprintf(journal + length, sizeof journal - length, "%s%s", length > 0 ? " " : "", word);
}

const char *take_journal(void) {
    static char taken[sizeof journal];
    memcpy(taken, journal, sizeof taken);
    journal[0] = '\0';
    return taken;
}

uint64_t allocations_so_far(void) {
    return atomic_load(&rig.heap.calls);
}

void note_end(void *variables, hw_task_end end, void *user) {
    static const char *const words[] = {"completed", "stopped", "killed"};
    (void)variables;
    note("%s:%s", (const char *)user, words[end]);
}

hw_task_id start_named(const char *name, hw_task_desc desc) {
    desc.cleanup = note_end;
    desc.user = (void *)name;
    return hw_task_start(engine, &desc);
}

HW_TASK_PLAIN(chatter) {
    HW_BEGIN;
    for (;;) {
        note("%s", (const char *)hw_task_user(task));
        HW_YIELD;
    }
    HW_END;
}
