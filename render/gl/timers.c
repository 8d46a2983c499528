#include "render/gl/timers.h"

#include "base/common.h"

static hw__gl_timer *timer_of(hw__gl_timers *timers, uint64_t number) {
    return &timers->ring[number % HW__COUNT(timers->ring)];
}

void hw__gl_begin_timing(hw__gl_device *device, uint64_t frame) {
    hw__gl_timers *timers = &device->timers;
    if (timers->begun - timers->taken == HW__COUNT(timers->ring)) {
        return;
    }
    hw__gl_timer *timer = timers->running = timer_of(timers, timers->begun++);
    if (!timer->stamps[0]) {
        device->gl->GenQueries(HW__COUNT(timer->stamps), timer->stamps);
    }
    timer->frame = frame;
    timer->pass_count = 0;
    device->gl->QueryCounter(timer->stamps[0], GL_TIMESTAMP);
}

void hw__gl_time_pass(hw__gl_device *device) {
    hw__gl_timer *timer = device->timers.running;
    if (timer) {
        timer->pass_count += timer->pass_count < HW_TIMED_PASSES;
        device->gl->QueryCounter(timer->stamps[timer->pass_count], GL_TIMESTAMP);
    }
}

void hw__gl_end_timing(hw__gl_device *device) {
    device->timers.running = NULL;
}

static GLuint64 ask(const GladGLContext *gl, GLuint stamp, GLenum what) {
    GLuint64 answer = 0;
    gl->GetQueryObjectui64v(stamp, what, &answer);
    return answer;
}

/* Queries of one kind finish in order, so the last speaks for all. */
bool hw__gl_take_times(hw__backend *backend, hw_gpu_times *times) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const hw__gl_timer *timer = timer_of(&device->timers, device->timers.taken);
    if (device->timers.taken == device->timers.begun ||
        !ask(device->gl, timer->stamps[timer->pass_count], GL_QUERY_RESULT_AVAILABLE)) {
        return false;
    }
    device->timers.taken++;
    *times = (hw_gpu_times){.frame = timer->frame, .pass_count = timer->pass_count};
    GLuint64 before_ns = ask(device->gl, timer->stamps[0], GL_QUERY_RESULT);
    for (uint32_t i = 0; i < timer->pass_count; i++) {
        const GLuint64 after_ns = ask(device->gl, timer->stamps[i + 1], GL_QUERY_RESULT);
        /* A driver's counter may have as few as 30 bits, and wrap. */
        times->pass_ns[i] =
            after_ns > before_ns && before_ns > 0 ? (hw_ns)(after_ns - before_ns) : 0;
        times->total_ns += times->pass_ns[i];
        before_ns = after_ns;
    }
    return true;
}

void hw__gl_release_timers(hw__gl_device *device) {
    for (size_t i = 0; i < HW__COUNT(device->timers.ring); i++) {
        device->gl->DeleteQueries(HW_TIMED_PASSES + 1, device->timers.ring[i].stamps);
    }
}
