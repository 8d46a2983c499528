#include "loader/loaders.h"

#include <stdio.h>

#define KEEP_SPARES_NS HW_SECONDS(2) /* with nothing to do */

static void announce(hw__loaders *loaders) {
    hw__semaphore_post_up_to(&loaders->news, 1);
    loaders->wake(loaders->context);
}

void hw__loaders_signal(hw__loaders *loaders) {
    for (uint32_t i = 0; i < loaders->count; i++) {
        hw__semaphore_post_up_to(&loaders->work, loaders->count);
    }
}

/* Ends a load's outward journey: on its loader if there is nothing to upload, and otherwise on the
 * render thread. */
static void return_result(hw__upload *upload) {
    hw_load *load = hw__load_of(&upload->node);
    hw__loaders *loaders = load->team;
    const bool had_staging = load->staging != NULL;
    while (load->staging) {
        hw__queue_push(&loaders->to_free, hw__chain_pop(&load->staging));
    }
    hw__queue_push(&loaders->results, &upload->node);
    atomic_fetch_sub(&loaders->in_flight, 1);
    if (had_staging) {
        hw__loaders_signal(loaders); /* to free it, and because the upload queue has room */
    }
    announce(loaders);
}

/* ---- A loader's thread ---- */

static void tidy_up(hw__loader *loader) {
    hw__loaders *loaders = loader->team;
    for (hw__node *chain = hw__queue_take_all(&loaders->to_free); chain;) {
        hw__staging_give(&loader->staging, loaders->resources->allocator, hw__chain_pop(&chain));
    }
}

static void pass_on(hw__loaders *loaders, hw_load *load) {
    hw__upload *upload = &load->upload;
    if (load->then) {
        hw__load_park(load);
    } else if (upload->result == HW_OK && !load->is_short &&
               upload->transfers_done < upload->transfers.count) {
        upload->finished = return_result;
        hw__uploads_submit(loaders->uploads, upload);
        announce(loaders);
    } else {
        return_result(upload);
    }
}

static bool do_one_job(hw__loader *loader) {
    hw__loaders *loaders = loader->team;
    hw_load *load;
    const hw__job job =
        hw__requests_take(&loaders->requests, !hw__uploads_are_full(loaders->uploads), &load);
    if (job == HW__JOB_NONE) {
        return false;
    }
    (job == HW__JOB_RUN ? hw__load_run : hw__load_undo)(load, loader);
    if (hw__requests_finish(&loaders->requests, load->type, load->then != NULL)) {
        hw__loaders_signal(loaders); /* this one may turn to another type, and leave a place free */
    }
    if (job == HW__JOB_RUN) {
        pass_on(loaders, load);
    } else {
        hw__queue_push(&loaders->undone, &load->upload.node);
        hw__semaphore_post_up_to(&loaders->news, 1);
    }
    return true;
}

/* The ledger is one word, so that a reader never sees half a change: twice the time worked, or
 * while working, twice (that less the time of starting), plus one. */
static void mark_busy(hw__loader *loader, bool busy) {
    const int64_t change = 1 - 2 * hw__os_now();
    atomic_fetch_add_explicit(&loader->busy_ledger, busy ? change : -change, memory_order_relaxed);
}

/* Works and sleeps until the loaders stop, or the next job is for the other priority. */
static void serve(hw__loader *loader, bool is_lowest) {
    hw__loaders *loaders = loader->team;
    loader->id = hw__this_thread();
    while (!atomic_load(&loaders->stopping)) {
        const bool hurried = atomic_load_explicit(&loaders->hurried, memory_order_relaxed);
        if (hw__priority_is_lowest(&loader->priority, is_lowest, hurried, hw__os_now()) !=
            is_lowest) {
            return;
        }
        mark_busy(loader, true);
        tidy_up(loader);
        const bool has_worked = do_one_job(loader);
        mark_busy(loader, false);
        if (!has_worked && !hw__semaphore_wait(&loaders->work, KEEP_SPARES_NS)) {
            hw__staging_clear(&loader->staging, loaders->resources->allocator);
            hw__semaphore_wait(&loaders->work, HW_FOREVER);
        }
    }
}

static void serve_at_lowest_priority(void *argument) {
    hw__loader *loader = argument;
    atomic_store_explicit(&loader->lowest, hw__os_this_thread(), memory_order_relaxed);
    hw__os_lower_priority();
    serve(loader, true);
    atomic_store_explicit(&loader->lowest, (hw__os_thread){0}, memory_order_relaxed);
}

/* Without privileges a thread cannot raise its priority again. So this one keeps its own, and for
 * the lowest it starts another, and sleeps until that hands the work back. */
static void lend_to_lowest_priority(hw__loader *loader) {
    hw__reporter unheard = {0};
    hw__thread thread;
    if (hw__thread_start(&thread, loader->activity.thread_name, serve_at_lowest_priority, loader,
                         &unheard) == HW_OK) {
        hw__thread_join(&thread);
    } else {
        hw__priority_stay_normal(&loader->priority, hw__os_now());
    }
}

static void loader_main(void *argument) {
    hw__loader *loader = argument;
    hw__loaders *loaders = loader->team;
    hw__semaphore_wait(&loaders->work, HW_FOREVER);
    if (loader->priority.policy == HW_LOADER_PRIORITY_LOWEST) {
        serve_at_lowest_priority(loader);
    }
    for (serve(loader, false); !atomic_load(&loaders->stopping); serve(loader, false)) {
        lend_to_lowest_priority(loader);
    }
    tidy_up(loader);
    hw__staging_clear(&loader->staging, loaders->resources->allocator);
}

/* ---- The team ---- */

bool hw__loaders_init(hw__loaders *loaders, const hw__content_desc *desc, hw__content_type *types) {
    *loaders = (hw__loaders){
        .resources = desc->resources,
        .uploads = desc->uploads,
        .logger = desc->logger,
        .each = HW__NEW_ARRAY(desc->resources->allocator, hw__loader, desc->loaders),
        .wake = desc->wake,
        .context = desc->context,
    };
    hw__requests_init(&loaders->requests, types);
    for (; loaders->each && loaders->count < desc->loaders; loaders->count++) {
        hw__loader *loader = &loaders->each[loaders->count];
        loader->team = loaders;
        loader->priority = (hw__priority){.policy = desc->priority, .cores = desc->cores};
        loader->index = loaders->count;
        snprintf(loader->activity.thread_name, sizeof loader->activity.thread_name, "loader %u",
                 (uint8_t)loader->index);
    }
    return loaders->each != NULL;
}

hw_result hw__loaders_start(hw__loaders *loaders, hw__reporter *reporter) {
    hw_result result = HW_OK;
    for (uint32_t i = 0; i < loaders->count && result == HW_OK; i++) {
        hw__loader *loader = &loaders->each[i];
        result = hw__thread_start(&loader->thread, loader->activity.thread_name, loader_main,
                                  loader, reporter);
    }
    return result;
}

void hw__loaders_stop(hw__loaders *loaders) {
    atomic_store(&loaders->stopping, true);
    for (uint32_t i = 0; i < loaders->count; i++) {
        hw__semaphore_post(&loaders->work);
    }
    for (uint32_t i = 0; i < loaders->count; i++) {
        hw__thread_join(&loaders->each[i].thread);
    }
}

void hw__loaders_free(hw__loaders *loaders) {
    hw__requests_free(&loaders->requests, loaders->resources->allocator);
    for (uint32_t i = 0; i < loaders->count; i++) {
        hw__arena_free(&loaders->each[i].traced_names, loaders->resources->allocator);
    }
    hw__free(loaders->resources->allocator, loaders->each);
}

hw_ns hw__loaders_busy_ns(const hw__loaders *loaders, hw_ns now_ns) {
    hw_ns total_ns = 0;
    for (uint32_t i = 0; i < loaders->count; i++) {
        const int64_t ledger =
            atomic_load_explicit(&loaders->each[i].busy_ledger, memory_order_relaxed);
        total_ns += ledger % 2 == 0 ? ledger / 2 : (ledger - 1) / 2 + now_ns;
    }
    return total_ns;
}

hw_ns hw__loaders_cpu_ns(const hw__loaders *loaders) {
    hw_ns total_ns = 0;
    for (uint32_t i = 0; i < loaders->count; i++) {
        const hw__os_thread thread = atomic_load(&loaders->each[i].lowest);
        total_ns += thread.id != 0 ? hw__os_cpu_time(thread) : 0;
    }
    return total_ns;
}

bool hw__loaders_are_runnable(const hw__loaders *loaders) {
    for (uint32_t i = 0; i < loaders->count; i++) {
        const hw__os_thread thread = atomic_load(&loaders->each[i].lowest);
        if (thread.id != 0 && hw__os_is_runnable(thread)) {
            return true;
        }
    }
    return false;
}
