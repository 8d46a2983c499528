#include "engine/update/parallel.h"

#include "base/common.h"

/* Tells a chunk from its thread's other roles, where a call has only the engine to go by. */
static _Thread_local hw__chunk *running_chunk;

typedef struct loop {
    const hw_parallel_desc *desc;
    hw__chunk *chunks;
    uint32_t chunk_count;
} loop;

hw__chunk *hw__chunk_of_caller(const hw_engine *engine) {
    return running_chunk && running_chunk->frame.engine == engine ? running_chunk : NULL;
}

static uint32_t count_chunks(const hw_parallel_desc *desc) {
    const uint32_t whole = desc->count / HW__OR(desc->min_chunk_items, 1);
    return desc->count == 0 ? 0 : HW__CLAMP(whole, 1, HW_MAX_CHUNKS);
}

static void call_host(const loop *work, hw_frame *frame, uint32_t index) {
    const uint64_t items = work->desc->count;
    const hw_chunk chunk = {.index = index,
                            .first = (uint32_t)(items * index / work->chunk_count),
                            .end = (uint32_t)(items * (index + 1) / work->chunk_count)};
    work->desc->run(frame, chunk, work->desc->user);
}

static void run_chunk(void *context, uint32_t index) {
    const loop *work = context;
    hw__chunk *const outer = running_chunk; /* another engine's */
    hw__chunk *const chunk = running_chunk = &work->chunks[index];
    atomic_store_explicit(&chunk->thread, hw__this_thread(), memory_order_relaxed);
    call_host(work, &chunk->frame, index);
    atomic_store_explicit(&chunk->thread, HW__NO_THREAD, memory_order_relaxed);
    running_chunk = outer;
}

/* Meanwhile no thread is the updater, so a chunk is refused the same calls wherever it runs. */
static void share_out(hw__parallel *parallel, hw_frame *frame, loop *work, const char *name) {
    const hw__jobs jobs = {work->chunk_count, run_chunk, work, HW__DOING_CHUNK, name};
    hw__workers_start(parallel->workers, frame->reporter);
    atomic_store_explicit(frame->thread, HW__NO_THREAD, memory_order_relaxed);
    hw__workers_run(parallel->workers, &jobs, parallel->activity);
    atomic_store_explicit(frame->thread, hw__this_thread(), memory_order_relaxed);
}

hw_result hw__parallel_for(hw__parallel *parallel, hw_frame *frame, const hw_parallel_desc *desc) {
    if (!desc->run) {
        return hw__fail(frame->reporter, HW_ERROR_ARGUMENT, "hw_parallel_for: run is NULL");
    }
    const hw_parallel_desc own = *desc;
    loop work = {.desc = &own, .chunk_count = count_chunks(desc)};
    if (frame->chunk) {
        for (uint32_t i = 0; i < work.chunk_count; i++) {
            call_host(&work, frame, i);
        }
        return HW_OK;
    }
    const char *name =
        hw__names_keep(parallel->names, parallel->allocator, HW__OR(desc->name, "parallel"));
    if (!name || !HW__ARRAY_RESERVE(parallel->allocator, &parallel->chunks, HW_MAX_CHUNKS)) {
        return hw__fail_memory(frame->reporter, "hw_parallel_for");
    }
    work.chunks = parallel->chunks.items;
    parallel->forked = HW__MAX(parallel->forked, work.chunk_count);
    parallel->chunks.count = HW__MAX(parallel->chunks.count, work.chunk_count);

    for (uint32_t i = 0; i < work.chunk_count; i++) {
        hw__chunk_fork(&work.chunks[i], frame);
    }
    share_out(parallel, frame, &work, name);
    const hw__scope scope = hw__activity_enter(parallel->activity, HW__DOING_ENGINE, "merge");
    for (uint32_t i = 0; i < work.chunk_count; i++) {
        hw__chunk_merge(&work.chunks[i], frame, parallel->content, parallel->glyphs);
    }
    hw__activity_leave(parallel->activity, scope);
    return HW_OK;
}

void hw__parallel_end_frame(hw__parallel *parallel) {
    while (parallel->forked > 0) {
        hw__recorder_end(&parallel->chunks.items[--parallel->forked].recorder);
    }
}

void hw__parallel_free(hw__parallel *parallel) {
    for (uint32_t i = 0; i < parallel->chunks.count; i++) {
        hw__chunk_free(&parallel->chunks.items[i]);
    }
    HW__ARRAY_FREE(parallel->allocator, &parallel->chunks);
}
