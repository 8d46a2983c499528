#include "loader/requests.h"

void hw__requests_init(hw__requests *requests, hw__content_type *types) {
    *requests = (hw__requests){.lock = PTHREAD_MUTEX_INITIALIZER, .types = types};
    hw__double_buffer_init(&requests->buffer, &requests->lists[0], &requests->lists[1], 0);
    hw__double_buffer_offer(&requests->buffer);
}

void hw__requests_free(hw__requests *requests, const hw_allocator *allocator) {
    for (size_t i = 0; i < 2; i++) {
        HW__ARRAY_FREE(allocator, &requests->lists[i].requests);
        HW__ARRAY_FREE(allocator, &requests->lists[i].order);
    }
    pthread_mutex_destroy(&requests->lock);
}

/* ---- The updater ---- */

hw__request_list *hw__requests_open(hw__requests *requests) {
    hw__request_list *list = hw__double_buffer_take_back(&requests->buffer);
    if (!list) {
        list = hw__double_buffer_claim(&requests->buffer, 0);
    }
    if (list) {
        list->requests.count = 0;
    }
    return list;
}

bool hw__requests_add(hw__request_list *list, const hw_allocator *allocator, hw_load *load,
                      float priority) {
    const uint64_t ticket = atomic_load_explicit(&load->ticket, memory_order_relaxed);
    if (ticket == 0) {
        return true;
    }
    hw__request *request =
        HW__ARRAY_RESERVE(allocator, &list->order, 2 * (list->requests.count + 1))
            ? HW__ARRAY_PUSH(allocator, &list->requests)
            : NULL;
    if (request) {
        *request = (hw__request){load,
                                 ticket,
                                 priority,
                                 load->type,
                                 load->type->desc.max_loaders,
                                 load->type->desc.max_suspended};
    }
    return request != NULL;
}

void hw__requests_publish(hw__requests *requests) {
    hw__double_buffer_publish(&requests->buffer);
}

bool hw__requests_withdraw(hw_load *load) {
    return atomic_exchange(&load->ticket, 0) != 0;
}

/* ---- The loaders ---- */

static void collect_newest(hw__requests *requests) {
    if (!hw__double_buffer_swap(&requests->buffer, 0)) {
        return;
    }
    hw__double_buffer_offer(&requests->buffer);
    const hw__request_list *list = requests->buffer.front;
    const uint32_t count = list->requests.count;
    for (uint32_t i = 0; i < count; i++) {
        list->order.items[i] =
            (hw__sort_item){~hw__sort_key_of_float(list->requests.items[i].priority), i};
    }
    if (count > 0) {
        hw__sort(list->order.items, list->order.items + count, count);
    }
    requests->next = 0;
}

static hw_load *try_request(hw__request *request) {
    hw_load *load = request->load;
    if (!load || request->type->busy_loaders >= request->max_loaders ||
        request->type->suspended >= request->max_suspended) {
        return NULL;
    }
    request->load = NULL;
    return atomic_compare_exchange_strong(&load->ticket, &request->ticket, 0) ? load : NULL;
}

static hw_load *take_request(hw__requests *requests) {
    collect_newest(requests);
    const hw__request_list *list = requests->buffer.front;
    hw_load *load = NULL;
    for (uint32_t i = requests->next; i < list->requests.count && !load; i++) {
        hw__request *request = &list->requests.items[list->order.items[i].value];
        load = try_request(request);
        requests->next += i == requests->next && !request->load;
    }
    return load;
}

static hw__node **chain_of(hw__content_type *type, hw__job job) {
    return job == HW__JOB_UNDO ? &type->to_undo : &type->resumed;
}

/* Each type has chains of its own, so that one at its cap is passed over in a single step. */
static hw_load *take_queued(hw__requests *requests, hw__queue *queue, hw__job job) {
    for (hw__node *chain = hw__queue_take_all(queue); chain;) {
        hw__node *node = hw__chain_pop(&chain);
        hw__content_type *type = hw__load_of(node)->type;
        hw__chain_push(chain_of(type, job), node);
        requests->type_count =
            HW__MAX(requests->type_count, (uint32_t)(type - requests->types) + 1);
    }
    for (uint32_t i = 0; i < requests->type_count; i++) {
        hw__content_type *type = &requests->types[i];
        if (*chain_of(type, job) && type->busy_loaders < type->desc.max_loaders) {
            type->suspended -= job == HW__JOB_RUN;
            return hw__load_of(hw__chain_pop(chain_of(type, job)));
        }
    }
    return NULL;
}

hw__job hw__requests_take(hw__requests *requests, bool may_run, hw_load **load) {
    pthread_mutex_lock(&requests->lock);
    *load = take_queued(requests, &requests->to_undo, HW__JOB_UNDO);
    const hw__job job = *load ? HW__JOB_UNDO : HW__JOB_RUN;
    if (!*load && may_run) {
        *load = take_queued(requests, &requests->resumed, HW__JOB_RUN);
        *load = *load ? *load : take_request(requests);
    }
    if (*load) {
        (*load)->type->busy_loaders++;
    }
    pthread_mutex_unlock(&requests->lock);
    return *load ? job : HW__JOB_NONE;
}

bool hw__requests_finish(hw__requests *requests, hw__content_type *type, bool has_suspended) {
    pthread_mutex_lock(&requests->lock);
    const bool was_capped = type->busy_loaders-- >= type->desc.max_loaders ||
                            type->suspended + 1 >= type->desc.max_suspended;
    type->suspended += has_suspended;
    pthread_mutex_unlock(&requests->lock);
    return was_capped;
}
