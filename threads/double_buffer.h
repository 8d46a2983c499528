/* The hand-off between a producer and a consumer: two buffers, each with one owner at a time.
 *
 * The front buffer is always the consumer's. The back buffer goes round:
 *
 *     consumer --offer--> (writable) --claim--> producer --publish--> (readable) --swap--> consumer
 *                                                   ^-----take back-------'
 *
 * Between a swap and the next offer, the consumer owns both, and may leave the producer a message
 * in the back one. It begins in that state. */
#pragma once

#include "threads/semaphore.h"

typedef struct hw__double_buffer {
    hw__semaphore writable;
    hw__semaphore readable;
    void *front; /* changed only by a swap, while the consumer owns both */
    void *back;
} hw__double_buffer;

void hw__double_buffer_init(hw__double_buffer *buffer, void *front, void *back, hw_ns spin_ns);

/** Consumer: lets the producer have the back buffer. */
void hw__double_buffer_offer(hw__double_buffer *buffer);

/** Producer: the back buffer, or NULL if it is not offered within the timeout. */
void *hw__double_buffer_claim(hw__double_buffer *buffer, hw_ns timeout_ns);

/** Producer: tells how long its last claim waited. After a long wait the next does not spin, which
 *  would be in vain, and might keep the consumer off its core. */
void hw__double_buffer_note_wait(hw__double_buffer *buffer, hw_ns wait_ns);

/** Producer: gives up the back buffer, now full. */
void hw__double_buffer_publish(hw__double_buffer *buffer);

/** Producer: the buffer that it published, or NULL if that has been swapped. Never waits. */
void *hw__double_buffer_take_back(hw__double_buffer *buffer);

/** Consumer: makes the published buffer the front one. False, with the front buffer unchanged, if
 *  none is published within the timeout. */
bool hw__double_buffer_swap(hw__double_buffer *buffer, hw_ns timeout_ns);
