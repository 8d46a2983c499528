/* The report is report.html with the results, and each entrant's last run, put in as JSON. */
#include "tools/bench/output.h"

#include "embedded/report_html.h"

#include <stb_image_write.h>
#include <string.h>

static const char placeholder[] = "@RESULTS@";

enum { MOST_PLOTTED_FRAMES = 20000 };

/* Times are whole microseconds since the run began. */
static json_t *time_json(const recording *record, hw_ns time_ns) {
    return json_integer((time_ns - record->start_ns) / HW_US(1));
}

static json_t *presents_json(const recording *record) {
    json_t *presents = json_array();
    for (uint32_t i = record->warm_up_frames; i < record->frame_count && i < MOST_PLOTTED_FRAMES;
         i++) {
        json_array_append_new(presents, time_json(record, record->frames[i].present_ns));
    }
    return presents;
}

static json_t *spans_json(const recording *record, lane kind) {
    const span_list *list = &record->lanes[kind];
    json_t *spans = json_array();
    for (uint32_t i = 0; i < list->count; i++) {
        json_array_append_new(spans, json_pack("[o, o]", time_json(record, list->spans[i].start_ns),
                                               time_json(record, list->spans[i].end_ns)));
    }
    return spans;
}

static void append_bytes(void *array, void *data, int size) {
    for (int i = 0; i < size; i++) {
        json_array_append_new(array, json_integer(((const uint8_t *)data)[i]));
    }
}

static json_t *png_json(const uint8_t *rgba) {
    if (!rgba) {
        return NULL;
    }
    json_t *bytes = json_array();
    stbi_write_png_to_func(append_bytes, bytes, PICTURE_WIDTH, PICTURE_HEIGHT, 4, rgba, 0);
    return bytes;
}

static void add_last_runs(json_t *entrants, const result *found) {
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        const standing *each = &found->standings[i];
        const recording *record = each->record;
        if (record && record->frame_count > 0) {
            json_object_set_new(
                json_object_get(entrants, found->scenario->entrants[i].key), "last_run",
                json_pack("{s:o, s:{s:o, s:o, s:o}, s:o*}", "presents", presents_json(record),
                          "lanes", "update", spans_json(record, LANE_UPDATE), "draw",
                          spans_json(record, LANE_DRAW), "load", spans_json(record, LANE_LOAD),
                          "png", png_json(each->picture)));
        }
    }
}

void write_report(const session *all, FILE *stream) {
    json_t *root = session_json(all);
    for (size_t i = 0; i < all->count; i++) {
        const result *found = &all->results[i];
        json_t *object = json_object_get(json_object_get(root, "scenarios"), found->scenario->name);
        add_last_runs(json_object_get(object, "entrants"), found);
    }
    const char *gap = strstr(report_html, placeholder);
    fwrite(report_html, 1, (size_t)(gap - report_html), stream);
    /* With its slashes escaped, no text can close the element that it is in. */
    json_dumpf(root, stream, JSON_COMPACT | JSON_ESCAPE_SLASH | JSON_REAL_PRECISION(6));
    fputs(gap + strlen(placeholder), stream);
    json_decref(root);
}
