#include "threads/double_buffer.h"

#include "base/common.h"

#define LONG_WAIT_NS HW_MS(1) /* far more than waking takes, so that a sleep alone is not one */

void hw__double_buffer_init(hw__double_buffer *buffer, void *front, void *back, hw_ns spin_ns) {
    *buffer = (hw__double_buffer){
        .writable.spin_ns = spin_ns,
        .readable.spin_ns = spin_ns,
        .front = front,
        .back = back,
    };
}

void hw__double_buffer_offer(hw__double_buffer *buffer) {
    hw__semaphore_post(&buffer->writable);
}

void *hw__double_buffer_claim(hw__double_buffer *buffer, hw_ns timeout_ns) {
    return hw__semaphore_wait(&buffer->writable, timeout_ns) ? buffer->back : NULL;
}

void hw__double_buffer_note_wait(hw__double_buffer *buffer, hw_ns wait_ns) {
    buffer->writable.spin_ns = wait_ns < LONG_WAIT_NS ? buffer->readable.spin_ns : 0;
}

void hw__double_buffer_publish(hw__double_buffer *buffer) {
    hw__semaphore_post(&buffer->readable);
}

void *hw__double_buffer_take_back(hw__double_buffer *buffer) {
    return hw__semaphore_try_wait(&buffer->readable) ? buffer->back : NULL;
}

bool hw__double_buffer_swap(hw__double_buffer *buffer, hw_ns timeout_ns) {
    if (!hw__semaphore_wait(&buffer->readable, timeout_ns)) {
        return false;
    }
    HW__SWAP(void *, buffer->front, buffer->back);
    return true;
}
