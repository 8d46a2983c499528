#include "render/resources/uploads.h"

#include "render/resources/batch.h"
#include "threads/clock.h"

enum {
    SLICE_BYTES = 128 * 1024, /* some tens of microseconds: the most that a deadline is passed by */
    MAX_QUEUED = 256,         /* keeps the search for the most urgent short */
};

static hw__upload *upload_of(hw__node *node) {
    return HW__CONTAINER(node, hw__upload, node);
}

static uint64_t bytes_of(const hw__upload *upload) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < upload->transfers.count; i++) {
        bytes += upload->transfers.items[i].size;
    }
    return bytes;
}

void hw__uploads_submit(hw__uploads *uploads, hw__upload *upload) {
    atomic_fetch_add_explicit(&uploads->queued_bytes, bytes_of(upload), memory_order_relaxed);
    atomic_fetch_add_explicit(&uploads->queued, 1, memory_order_relaxed);
    hw__queue_push(&uploads->submitted, &upload->node);
}

bool hw__uploads_are_full(const hw__uploads *uploads) {
    return atomic_load_explicit(&uploads->queued, memory_order_relaxed) >= MAX_QUEUED ||
           atomic_load_explicit(&uploads->queued_bytes, memory_order_relaxed) >=
               uploads->max_queued_bytes;
}

bool hw__uploads_have_work(const hw__uploads *uploads) {
    return uploads->waiting || uploads->deletion_count > 0 ||
           !hw__queue_is_empty(&uploads->submitted);
}

/* ---- Deleting ---- */

void hw__uploads_queue_deletions(hw__uploads *uploads, hw__deletions *deletions) {
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        while (deletions->first[kind] != 0) {
            const uint32_t slot = deletions->first[kind];
            hw__resource *resource = &uploads->resources->slots[kind][slot];
            deletions->first[kind] = resource->next_deletion;
            resource->next_deletion = uploads->deletions.first[kind];
            uploads->deletions.first[kind] = slot;
            uploads->deletion_count++;
        }
    }
}

static void delete_one(hw__uploads *uploads, hw__backend *backend) {
    hw__resource_kind kind = HW__MESH;
    while (uploads->deletions.first[kind] == 0) {
        kind++;
    }
    const uint32_t slot = uploads->deletions.first[kind];
    uploads->deletions.first[kind] = uploads->resources->slots[kind][slot].next_deletion;
    uploads->deletion_count--;
    backend->ops->release(backend, kind, slot);
    if (kind == HW__MESH) {
        hw__batch_free(uploads->resources->batches[slot]);
        uploads->resources->batches[slot] = NULL;
    }
    hw__pool_release(&uploads->resources->pools[kind], slot);
}

/* An eighth goes whatever the time, so that the backlog is bounded however fast it is fed. */
static void delete_some(hw__uploads *uploads, hw__backend *backend, const hw_clock *clock,
                        hw_ns deadline_ns) {
    const uint32_t may_leave = uploads->deletion_count - (uploads->deletion_count + 7) / 8;
    while (uploads->deletion_count > may_leave ||
           (uploads->deletion_count > 0 && hw__clock_now(clock) < deadline_ns)) {
        delete_one(uploads, backend);
    }
}

/* ---- Uploading ---- */

static void finish(hw__uploads *uploads, hw__node **link) {
    hw__upload *upload = upload_of(hw__chain_pop(link));
    atomic_fetch_sub_explicit(&uploads->queued_bytes, bytes_of(upload), memory_order_relaxed);
    atomic_fetch_sub_explicit(&uploads->queued, 1, memory_order_relaxed);
    upload->finished(upload);
}

static void collect_submitted(hw__uploads *uploads) {
    hw__node **end = &uploads->waiting;
    while (*end) {
        end = &(*end)->next;
    }
    *end = hw__queue_take_all(&uploads->submitted);
}

/* Drops what has been cancelled, and returns the link to the most urgent of the rest, or NULL. */
static hw__node **most_urgent(hw__uploads *uploads) {
    hw__node **best = NULL;
    float best_priority = 0;
    for (hw__node **link = &uploads->waiting; *link;) {
        const hw__upload *upload = upload_of(*link);
        if (atomic_load_explicit(&upload->cancelled, memory_order_relaxed)) {
            finish(uploads, link);
            continue;
        }
        const float priority = atomic_load_explicit(&upload->priority, memory_order_relaxed);
        if (!best || priority > best_priority) {
            best = link;
            best_priority = priority;
        }
        link = &(*link)->next;
    }
    return best;
}

/* Returns whether the upload is over. */
static bool send_slice(hw__upload *upload, hw__backend *backend, hw__reporter *reporter,
                       hw__upload_work *work) {
    hw__transfer *transfer = &upload->transfers.items[upload->transfers_done];
    const size_t sent_before = transfer->sent;
    upload->result = hw__transfer_advance(transfer, backend, SLICE_BYTES, reporter);
    work->bytes += transfer->sent - sent_before;
    if (hw__transfer_is_done(transfer)) {
        work->resources++;
        upload->transfers_done++;
    }
    return upload->result != HW_OK || upload->transfers_done == upload->transfers.count;
}

void hw__uploads_run(hw__uploads *uploads, hw__backend *backend, const hw_clock *clock,
                     hw_ns deadline_ns, hw__reporter *reporter, hw__upload_work *work) {
    delete_some(uploads, backend, clock, deadline_ns);
    collect_submitted(uploads);
    for (hw__node **link = most_urgent(uploads); link;) {
        if (send_slice(upload_of(*link), backend, reporter, work)) {
            finish(uploads, link);
            link = most_urgent(uploads);
        }
        if (hw__clock_now(clock) >= deadline_ns) {
            break;
        }
    }
}

void hw__uploads_abandon(hw__uploads *uploads) {
    collect_submitted(uploads);
    while (uploads->waiting) {
        atomic_store_explicit(&upload_of(uploads->waiting)->cancelled, true, memory_order_relaxed);
        finish(uploads, &uploads->waiting);
    }
}
