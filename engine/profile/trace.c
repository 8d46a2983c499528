#include "engine/profile/trace.h"

enum { WHOLE = 0, NS_AS_US = 3, NS_AS_MS = 6 }; /* decimals */

static const char *const categories[] = {
    [HW__DOING_NOTHING] = "idle",      [HW__DOING_WAIT] = "wait",     [HW__DOING_ENGINE] = "engine",
    [HW__DOING_CALLBACK] = "callback", [HW__DOING_DRAWER] = "drawer", [HW__DOING_TASK] = "task",
    [HW__DOING_EVENT] = "event",       [HW__DOING_CHUNK] = "chunk",   [HW__DOING_LOAD] = "load",
    [HW__DOING_UNLOAD] = "unload",
};

static void put_number(hw__trace *trace, const char *before, int64_t number, int decimals) {
    hw__output_text(&trace->output, before);
    hw__output_number(&trace->output, number, decimals);
}

static void put_string(hw__trace *trace, const char *before, const char *text) {
    hw__output_text(&trace->output, before);
    hw__output_json_string(&trace->output, text);
}

/* Leaves the event's object open for more members. */
static void open_event(hw__trace *trace, const char *phase, uint32_t thread, const char *name,
                       hw_ns time_ns) {
    put_string(trace, ",\n{\"ph\":", phase);
    put_number(trace, ",\"pid\":1,\"tid\":", thread + 1, WHOLE);
    put_number(trace, ",\"ts\":", time_ns - trace->origin_ns, NS_AS_US);
    put_string(trace, ",\"name\":", name);
}

static void put_event_with(hw__trace *trace, const char *phase, uint32_t thread, const char *name,
                           hw_ns time_ns, const char *key, int64_t value, int decimals) {
    open_event(trace, phase, thread, name, time_ns);
    put_string(trace, ",\"args\":{", key);
    put_number(trace, ":", value, decimals);
    hw__output_text(&trace->output, "}}");
}

void hw__trace_begin(hw__trace *trace) {
    hw__output_text(&trace->output, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                                    "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\","
                                    "\"args\":{\"name\":\"Headway\"}}");
}

void hw__trace_thread(hw__trace *trace, uint32_t thread, const char *name) {
    open_event(trace, "M", thread, "thread_name", trace->origin_ns);
    put_string(trace, ",\"args\":{\"name\":", name);
    hw__output_text(&trace->output, "}}");
}

void hw__trace_span(hw__trace *trace, uint32_t thread, const hw__span *span) {
    const char *category = categories[span->doing];
    char wait_name[32];
    const char *name = span->name ? span->name : category;
    if (span->doing == HW__DOING_WAIT) {
        snprintf(wait_name, sizeof wait_name, "wait for %s", name);
        name = wait_name;
    }
    open_event(trace, "X", thread, name, span->start_ns);
    put_number(trace, ",\"dur\":", span->end_ns - span->start_ns, NS_AS_US);
    put_string(trace, ",\"cat\":", category);
    hw__output_char(&trace->output, '}');
}

/* One counter with a series for each pass, which viewers stack. */
static void put_gpu_times(hw__trace *trace, const hw_gpu_times *gpu, hw_ns at_ns) {
    open_event(trace, "C", 0, "GPU ms", at_ns);
    for (uint32_t i = 0; i < gpu->pass_count; i++) {
        put_number(trace, i > 0 ? ",\"pass " : ",\"args\":{\"pass ", i + 1, WHOLE);
        put_number(trace, "\":", gpu->pass_ns[i], NS_AS_MS);
    }
    hw__output_text(&trace->output, "}}");
}

void hw__trace_frame(hw__trace *trace, const hw__frame_record *record) {
    const hw_frame_stats *frame = &record->stats;
    const hw_ns at_ns = record->recorded_ns;
    const char *mark = frame->held     ? "held frame"
                       : frame->missed ? "missed frame"
                                       : "presented frame";
    put_event_with(trace, "i", 0, mark, at_ns, "frame", (int64_t)frame->frame, WHOLE);
    put_event_with(trace, "C", 0, "frame time", at_ns, "ms", frame->interval_ns, NS_AS_MS);
    put_event_with(trace, "C", 0, "load queue", at_ns, "wants", frame->load_queue, WHOLE);
    put_event_with(trace, "C", 0, "resident", at_ns, "bytes", (int64_t)frame->resident_bytes,
                   WHOLE);
    if (frame->gpu.pass_count > 0) {
        put_gpu_times(trace, &frame->gpu, at_ns);
    }
}

void hw__trace_gap(hw__trace *trace, uint32_t thread, uint64_t count, hw_ns now_ns) {
    put_event_with(trace, "i", thread, "spans lost", now_ns, "count", (int64_t)count, WHOLE);
}

void hw__trace_end(hw__trace *trace, uint64_t lost_spans, uint64_t lost_frames) {
    put_number(trace, "\n],\"otherData\":{\"lost_spans\":", (int64_t)lost_spans, WHOLE);
    put_number(trace, ",\"lost_frames\":", (int64_t)lost_frames, WHOLE);
    hw__output_text(&trace->output, "}}\n");
}
