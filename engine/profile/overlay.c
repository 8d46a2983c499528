#include "engine/profile/overlay.h"

#include <headway/draw.h>

#include "base/common.h"

#include <inttypes.h>
#include <math.h>

/* Pixels, from the overlay's top left. */
enum {
    WIDTH = 360,
    HEIGHT = 306,
    MARGIN = 12,
    RIGHT = WIDTH - MARGIN,
    INNER_WIDTH = RIGHT - MARGIN,
    TEXT_SIZE = 14,
    GRAPH_TOP = 44,
    GRAPH_HEIGHT = 72,
    GRAPH_COLUMN = INNER_WIDTH / HW__RECENT_FRAMES,
    BARS_TOP = 126,
    BAR_LEFT = 72,
    BAR_WIDTH = 212,
    TABLE_TOP = 208,
    TABLE_COLUMN = 158,
    ROW = 18,
};

/* Numbers that changed wholly every frame could not be read. The graph shows each frame raw. */
enum { AVERAGED_FRAMES = 30 };

static const float backdrop[4] = {0.055f, 0.067f, 0.09f, 0.88f};
static const float well[4] = {1, 1, 1, 0.07f};
static const float rule[4] = {1, 1, 1, 0.22f};
static const float bright[4] = {0.94f, 0.96f, 0.98f, 1};
static const float dim[4] = {0.60f, 0.65f, 0.72f, 1};
static const float green[4] = {0.29f, 0.80f, 0.58f, 1};
static const float red[4] = {0.98f, 0.36f, 0.36f, 1};
static const float blue[4] = {0.36f, 0.62f, 0.98f, 1};
static const float violet[4] = {0.69f, 0.54f, 0.98f, 1};
static const float faint_violet[4] = {0.69f, 0.54f, 0.98f, 0.4f};
static const float teal[2][4] = {{0.30f, 0.68f, 0.76f, 1}, {0.62f, 0.88f, 0.92f, 1}};
static const float amber[4] = {0.98f, 0.73f, 0.29f, 1};

typedef struct canvas {
    hw_frame *frame;
    float x, y;
} canvas;

/** Means over the latest frames, in milliseconds. */
typedef struct averages {
    double interval, latency, animation_error;
    double render, updater, updater_cpu, loader;
    double loader_available;             /* `interval`, for each loader */
    double gpu_through[HW_TIMED_PASSES]; /* each pass and those before it */
} averages;

static double milliseconds(hw_ns time_ns) {
    return (double)time_ns / 1e6;
}

static averages average_latest(const hw__summary *summary) {
    const uint32_t count = HW__MIN(hw__summary_recent_count(summary), AVERAGED_FRAMES);
    averages mean = {0};
    double timed = 0;
    for (uint32_t age = 0; age < count; age++) {
        const hw_frame_stats *each = &hw__summary_recent(summary, age)->stats;
        mean.interval += milliseconds(each->interval_ns) / count;
        mean.latency += milliseconds(each->latency_ns) / count;
        mean.animation_error += fabs(milliseconds(each->animation_error_ns)) / count;
        mean.render += milliseconds(each->render_busy_ns) / count;
        mean.updater += milliseconds(each->updater_busy_ns) / count;
        mean.updater_cpu += milliseconds(each->updater_cpu_ns) / count;
        mean.loader += milliseconds(each->loader_busy_ns) / count;
        mean.loader_available += milliseconds(each->loader_busy_ns + each->loader_wait_ns) / count;
        timed += each->gpu.total_ns > 0;
        for (int pass = 0; pass < HW_TIMED_PASSES; pass++) {
            mean.gpu_through[pass] += milliseconds(each->gpu.pass_ns[pass]);
        }
    }
    for (int pass = 0; pass < HW_TIMED_PASSES; pass++) {
        mean.gpu_through[pass] =
            mean.gpu_through[pass] / fmax(timed, 1) + (pass > 0 ? mean.gpu_through[pass - 1] : 0);
    }
    return mean;
}

static void fill(const canvas *on, hw_rect rect, const float color[4]) {
    hw_draw_panel(on->frame, &(hw_panel_desc){.x = on->x + (float)rect.x,
                                              .y = on->y + (float)rect.y,
                                              .width = (float)rect.width,
                                              .height = (float)rect.height,
                                              .color = color});
}

typedef struct pen {
    int32_t x, y;
    const float *color;
    hw_align align;
    int32_t size_px; /* Default: TEXT_SIZE */
} pen;

HW_PRINTF(3, 4) static void print(const canvas *on, pen with, const char *format, ...) {
    char text[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    hw_draw_text(on->frame, &(hw_text_desc){.text = text,
                                            .x = on->x + (float)with.x,
                                            .y = on->y + (float)with.y,
                                            .size_px = (float)HW__OR(with.size_px, TEXT_SIZE),
                                            .color = with.color,
                                            .align = with.align});
}

static pen left(int32_t x, int32_t y, const float color[4]) {
    return (pen){.x = x, .y = y, .color = color};
}

static pen right(int32_t x, int32_t y, const float color[4]) {
    return (pen){.x = x, .y = y, .color = color, .align = HW_ALIGN_RIGHT};
}

static void draw_heading(const canvas *on, const hw__summary *summary, const averages *mean) {
    const hw_percentiles run = hw__histogram_percentiles(&summary->interval);
    print(on, (pen){.x = MARGIN, .y = 8, .color = bright, .size_px = 28}, "%.0f fps",
          mean->interval > 0 ? 1000 / mean->interval : 0);
    print(on, right(RIGHT, 8, bright), "%.2f ms", mean->interval);
    print(on, right(RIGHT, 24, summary->missed_frames ? amber : dim),
          "p99 %.1f ms, %" PRIu64 " missed", milliseconds(run.p99_ns), summary->missed_frames);
}

/* Twice a 60 Hz frame, doubled or halved, so that the scale rests and its middle is a usual rate.
 */
static double graph_top_ms(double interval_ms) {
    const double frame_ms = 1000.0 / 60;
    return 2 * frame_ms * exp2(round(log2(fmax(interval_ms, 0.1) / frame_ms)));
}

static void draw_graph(const canvas *on, const hw__summary *summary, const averages *mean) {
    const double top_ms = graph_top_ms(mean->interval);
    const int32_t bottom = GRAPH_TOP + GRAPH_HEIGHT;
    fill(on, (hw_rect){MARGIN, GRAPH_TOP, INNER_WIDTH, GRAPH_HEIGHT}, well);
    for (uint32_t age = 0; age < hw__summary_recent_count(summary); age++) {
        const hw_frame_stats *each = &hw__summary_recent(summary, age)->stats;
        const double share = fmin(milliseconds(each->interval_ns) / top_ms, 1);
        const int32_t height = (int32_t)fmax(round(share * GRAPH_HEIGHT), 1);
        const int32_t x = RIGHT - (int32_t)(age + 1) * GRAPH_COLUMN;
        const float *color = each->held ? dim : each->missed ? red : green;
        fill(on, (hw_rect){x, bottom - height, GRAPH_COLUMN - 1, height}, color);
    }
    fill(on, (hw_rect){MARGIN, bottom - GRAPH_HEIGHT / 2, INNER_WIDTH, 1}, rule);
    print(on, (pen){.x = MARGIN + 4, .y = GRAPH_TOP + 2, .color = dim, .size_px = 12}, "%.1f ms",
          top_ms);
}

static void fill_bar(const canvas *on, int32_t row, double part, double whole,
                     const float color[4]) {
    if (part > 0 && whole > 0) {
        const int32_t width = (int32_t)ceil(fmin(part / whole, 1) * BAR_WIDTH);
        fill(on, (hw_rect){BAR_LEFT, BARS_TOP + row * ROW + 3, width, 8}, color);
    }
}

static void draw_bar(const canvas *on, int32_t row, const char *thread, double busy_ms,
                     double available_ms, const float color[4]) {
    const int32_t y = BARS_TOP + row * ROW;
    print(on, left(MARGIN, y, dim), "%s", thread);
    fill_bar(on, row, 1, 1, well);
    fill_bar(on, row, busy_ms, available_ms, color);
    print(on, right(RIGHT, y, bright), "%.1f ms", busy_ms);
}

/* A stripe for each pass. */
static void draw_gpu_bar(const canvas *on, int32_t row, const averages *mean) {
    draw_bar(on, row, "GPU", mean->gpu_through[HW_TIMED_PASSES - 1], mean->interval, teal[1]);
    for (int pass = HW_TIMED_PASSES - 2; pass >= 0; pass--) {
        fill_bar(on, row, mean->gpu_through[pass], mean->interval, teal[pass % 2]);
    }
}

/* Draws a cell's label, and returns the pen for its value. Cells are numbered across, then down. */
static pen table_cell(const canvas *on, int32_t cell, const char *label) {
    const int32_t x = cell % 2 ? RIGHT - TABLE_COLUMN : MARGIN;
    const int32_t y = TABLE_TOP + cell / 2 * ROW;
    print(on, left(x, y, dim), "%s", label);
    return right(x + TABLE_COLUMN, y, bright);
}

static void draw_table(const canvas *on, const hw__summary *summary, const averages *mean) {
    const hw__frame_record *latest = hw__summary_recent(summary, 0);
    const hw_frame_stats *frame = &latest->stats;
    const hw_drawer_stats *slowest = &latest->slowest_drawer;
    fill(on, (hw_rect){MARGIN, TABLE_TOP - 7, INNER_WIDTH, 1}, rule);
    print(on, table_cell(on, 0, "latency"), "%.1f ms", mean->latency);
    print(on, table_cell(on, 1, "anim. error"), "%.2f ms", mean->animation_error);
    print(on, table_cell(on, 2, "primitives"), "%" PRIu32, frame->primitives);
    print(on, table_cell(on, 3, "draw calls"), "%" PRIu32, frame->draw_calls);
    print(on, table_cell(on, 4, "loading"), "%" PRIu32, frame->load_queue);
    print(on, table_cell(on, 5, "resident"), "%.1f MiB", (double)frame->resident_bytes / (1 << 20));
    print(on, table_cell(on, 6, "updater CPU"), "%.2f ms", mean->updater_cpu);
    print(on, table_cell(on, 7, "its p99"), "%.2f ms",
          milliseconds(hw__histogram_percentiles(&summary->updater_cpu).p99_ns));
    if (slowest->name) {
        pen across = table_cell(on, 8, "slowest drawer");
        across.x = RIGHT;
        print(on, across, "%.20s  %.1f ms", slowest->name, milliseconds(slowest->busy_ns));
    }
}

void hw__overlay_draw(hw_frame *frame, const hw__summary *summary, float x, float y) {
    const averages mean = average_latest(summary);
    const canvas on = {.frame = frame, .x = x, .y = y};
    fill(&on, (hw_rect){0, 0, WIDTH, HEIGHT}, backdrop);
    draw_heading(&on, summary, &mean);
    draw_graph(&on, summary, &mean);
    draw_bar(&on, 0, "render", mean.render, mean.interval, blue);
    draw_bar(&on, 1, "updater", mean.updater, mean.interval, faint_violet);
    fill_bar(&on, 1, fmin(mean.updater_cpu, mean.updater), mean.interval, violet);
    draw_bar(&on, 2, "loaders", mean.loader, mean.loader_available, amber);
    draw_gpu_bar(&on, 3, &mean);
    draw_table(&on, summary, &mean);
}
