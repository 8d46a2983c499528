/* The want list: how the updater tells the loaders what to load next, without ever waiting.
 *
 * Each frame's list replaces the last, so priorities are always fresh. A load may be on several
 * lists; its ticket makes sure that only one loader runs it. */
#pragma once

#include "base/sort.h"
#include "loader/load.h"
#include "threads/double_buffer.h"

#include <pthread.h>

typedef struct hw__request {
    hw_load *load; /* NULL once a loader has tried its ticket */
    uint64_t ticket;
    float priority;
    hw__content_type *type;
    uint32_t max_loaders, max_suspended; /* copied, since an old list may outlive the type */
} hw__request;

typedef struct hw__request_list {
    HW__ARRAY(hw__request) requests;
    HW__ARRAY(hw__sort_item) order; /* twice as long, the second half being scratch */
} hw__request_list;

typedef struct hw__requests {
    hw__double_buffer buffer; /* the front list is the loaders' own queue */
    hw__request_list lists[2];
    hw__queue resumed, to_undo; /* loads; any thread */

    pthread_mutex_t lock; /* only loaders take it, and it guards the rest */
    uint32_t next;        /* all of the order before this has been tried */
    hw__content_type *types;
    uint32_t type_count; /* that have ever had a load on one of their chains */
} hw__requests;

typedef enum hw__job { HW__JOB_NONE, HW__JOB_UNDO, HW__JOB_RUN } hw__job;

void hw__requests_init(hw__requests *requests, hw__content_type *types);
void hw__requests_free(hw__requests *requests, const hw_allocator *allocator);

/** Updater: an empty list to fill and publish. NULL if a loader is collecting just now. */
hw__request_list *hw__requests_open(hw__requests *requests);

/** Updater: adds a load if it still waits. False if there is no memory. */
bool hw__requests_add(hw__request_list *list, const hw_allocator *allocator, hw_load *load,
                      float priority);

void hw__requests_publish(hw__requests *requests);

/** Updater: takes a load back. False if a loader has already started it. */
bool hw__requests_withdraw(hw_load *load);

/** Loader: the next job among the types that have a loader to spare. Unloading comes first, and
 *  then, if it `may_run`, what has been resumed and the most urgent request. */
hw__job hw__requests_take(hw__requests *requests, bool may_run, hw_load **load);

/** Loader: says that it has left the functions of this type. Returns whether another loader may
 *  have passed over a job that it can now take. */
bool hw__requests_finish(hw__requests *requests, hw__content_type *type, bool has_suspended);
