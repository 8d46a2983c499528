#include "engine/update/packet.h"

#include "render/record/recorder.h"

void hw__window_requests_reset(hw__window_requests *requests) {
    requests->list.count = 0;
    hw__arena_reset(&requests->text);
}

void hw__window_requests_free(hw__window_requests *requests, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &requests->list);
    hw__arena_free(&requests->text, allocator);
}

void hw__packet_free(hw__packet *packet, const hw_allocator *allocator) {
    hw__input_queue_free(&packet->input, allocator);
    hw__commands_free(&packet->commands, allocator);
    hw__draw_list_free(&packet->list, allocator);
    hw__window_requests_free(&packet->window, allocator);
    HW__ARRAY_FREE(allocator, &packet->drawers);
}
