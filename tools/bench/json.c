#include "tools/bench/output.h"
#include "tools/common/system.h"

#include <headway/core.h>

#include <math.h>

static const char *const figure_keys[FIGURE_COUNT] = {
    [MISSED_PCT] = "missed_pct", [LATENCY_MS] = "latency_ms", [TILES_LOADED] = "tiles_loaded"};

/* JSON has no infinity. */
static json_t *number_or_null(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *machine_json(void) {
    const system_names names = system_describe();
    const int cores = (int)usable_cores();
    return json_pack("{s:o?, s:i, s:s, s:s}", "processor", json_string(names.processor), "cores",
                     cores, "system", names.system, "compiler", BENCH_COMPILER);
}

static json_t *custom_json(const custom_work *given) {
    static const char *const modes[] = {[HW_PACING_VSYNC] = "vsync",
                                        [HW_PACING_FIXED] = "fixed",
                                        [HW_PACING_UNLIMITED] = "unlimited"};
    return json_pack("{s:f, s:f, s:f, s:f, s:s}", "update_ms", milliseconds(given->update_ns),
                     "draw_ms", milliseconds(given->draw_ns), "load_ms",
                     milliseconds(given->load_ns), "refresh_hz", given->refresh_hz, "mode",
                     given->pacing.low_latency ? "low-latency" : modes[given->pacing.mode]);
}

/* Ours is "missed_pct", and the control's "control_missed_pct". */
static void add_figures(json_t *to, const standing *each, const char *prefix) {
    for (int i = 0; i < FIGURE_COUNT; i++) {
        char key[64];
        snprintf(key, sizeof key, "%s%s%s", prefix, *prefix ? "_" : "", figure_keys[i]);
        if (!isnan(each->figures[i])) {
            json_object_set_new(to, key, json_real(each->figures[i]));
        }
    }
}

static json_t *entrant_json(const entrant *who, const standing *each) {
    json_t *runs = json_array();
    for (uint32_t i = 0; i < each->run_count; i++) {
        json_array_append_new(runs, number_or_null(each->costs[i]));
    }
    return json_pack("{s:s, s:o, s:o, s:o}", "label", who->label, "lowest",
                     number_or_null(each->lowest), "highest", number_or_null(each->highest), "runs",
                     runs);
}

static void add_findings(json_t *to, const result *found) {
    json_t *entrants = json_object();
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        const entrant *who = &found->scenario->entrants[i];
        const standing *each = &found->standings[i];
        if (each->run_count > 0) {
            json_object_set_new(to, who->key, number_or_null(each->median));
            add_figures(to, each, i == OURS ? "" : who->key);
            json_t *details = entrant_json(who, each);
            if (who->workers > 0) {
                json_object_set_new(details, "ratio", number_or_null(ratio_to_baseline(found, i)));
            }
            json_object_set_new(entrants, who->key, details);
        }
    }
    json_object_set_new(to, "ratio", number_or_null(found->ratio));
    const double difference_pct = picture_difference_pct(found, BASELINE);
    if (!isnan(difference_pct)) {
        json_object_set_new(to, "picture_difference_pct", json_real(difference_pct));
    }
    json_object_set_new(to, "entrants", entrants);
}

static json_t *target_json(double ratio) {
    return ratio > 0 ? json_real(ratio) : json_null();
}

static json_t *strongest_json(const result *found, bool brief) {
    const scenario *of = found->scenario;
    const bool raced = !found->skipped && found->strongest != NO_ENTRANT;
    const bool judged = raced && of->strongest_target > 0 && !brief;
    return json_pack("{s:s?, s:s?, s:o, s:o, s:o}", "strongest",
                     raced ? of->entrants[found->strongest].key : NULL, "our_best",
                     raced ? of->entrants[found->our_best].key : NULL, "strongest_ratio",
                     number_or_null(raced ? found->strongest_ratio : NAN), "strongest_target",
                     target_json(of->strongest_target), "strongest_met",
                     judged ? json_boolean(found->strongest_met) : json_null());
}

static json_t *result_json(const result *found, const settings *given) {
    const scenario *of = found->scenario;
    const bool judged = has_target(of) && !found->skipped && !given->brief;
    json_t *object = json_pack(
        "{s:n, s:n, s:s, s:n, s:o, s:s*, s:o, s:s, s:s, s:b, s:s*}", "ours", "baseline", "unit",
        of->unit, "ratio", "target", target_json(of->target_ratio), "condition", of->condition,
        "met", judged ? json_boolean(found->met) : json_null(), "work", of->work, "measure",
        of->measure, "simulated", of->simulated, "skipped", found->skipped);
    json_object_update_new(object, strongest_json(found, given->brief));
    if (of == &custom_scenario) {
        json_object_set_new(object, "options", custom_json(&given->custom));
    }
    if (!found->skipped) {
        add_findings(object, found);
    }
    return object;
}

json_t *session_json(const session *all) {
    json_t *scenarios = json_object();
    for (size_t i = 0; i < all->count; i++) {
        const result *found = &all->results[i];
        json_object_set_new(scenarios, found->scenario->name, result_json(found, &all->settings));
    }
    json_t *root =
        json_pack("{s:s, s:b, s:o, s:o}", "version", hw_version(), "brief", all->settings.brief,
                  "machine", machine_json(), "scenarios", scenarios);
    if (!root) {
        die("out of memory");
    }
    return root;
}

void write_json(const session *all, FILE *stream) {
    json_t *root = session_json(all);
    json_dumpf(root, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    fputc('\n', stream);
    json_decref(root);
}
