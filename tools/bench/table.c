#include "tools/bench/output.h"

#include <math.h>

typedef struct row {
    char entrant[40], cost[24], range[32], missed[16], ratio[16], target[16];
} row;

static void print_row(FILE *stream, const char *scenario_name, const char *measure,
                      const row *cells) {
    fprintf(stream, "| %-17s | %-21s | %-26s | %9s | %-15s | %6s | %5s | %-11s |\n", scenario_name,
            measure, cells->entrant, cells->cost, cells->range, cells->missed, cells->ratio,
            cells->target);
}

/* Three significant digits, and never an exponent. */
static int decimals_for(double number) {
    return number >= 100 ? 0 : number >= 10 ? 1 : number >= 1 ? 2 : 3;
}

static row row_of(const result *found, int index) {
    const scenario *of = found->scenario;
    const standing *each = &found->standings[index];
    const int decimals = decimals_for(each->median);
    row cells = {0};
    snprintf(cells.entrant, sizeof cells.entrant, "%s", of->entrants[index].label);
    if (!isnan(each->median)) {
        snprintf(cells.cost, sizeof cells.cost, "%.*f %s", decimals, each->median, of->unit);
    }
    if (!isnan(each->median) && each->run_count > 1) {
        snprintf(cells.range, sizeof cells.range, "%.*f to %.*f", decimals, each->lowest, decimals,
                 each->highest);
    }
    if (!isnan(each->figures[MISSED_PCT])) {
        snprintf(cells.missed, sizeof cells.missed, "%.1f%%", each->figures[MISSED_PCT]);
    }
    if (index == OURS && isfinite(found->ratio)) {
        snprintf(cells.ratio, sizeof cells.ratio, "%.2f", found->ratio);
    }
    return cells;
}

static void print_result(FILE *stream, const result *found, bool brief) {
    const scenario *of = found->scenario;
    char name[32];
    snprintf(name, sizeof name, "%s%s", of->name, of->simulated ? " (sim)" : "");
    row first = found->skipped ? (row){.target = "skipped"} : row_of(found, OURS);
    if (!found->skipped && !brief && has_target(of)) {
        const char *verdict = found->met ? "met" : "MISSED";
        if (of->target_ratio > 0) {
            snprintf(first.target, sizeof first.target, "%.2g %s", of->target_ratio, verdict);
        } else {
            snprintf(first.target, sizeof first.target, "%s", verdict);
        }
    }
    print_row(stream, name, of->measure, &first);
    for (int i = OURS + 1; i < MAX_ENTRANTS; i++) {
        if (found->standings[i].run_count > 0) {
            const row cells = row_of(found, i);
            print_row(stream, "", "", &cells);
        }
    }
}

static void print_notes(FILE *stream, const result *found) {
    const scenario *of = found->scenario;
    if (found->skipped) {
        fprintf(stream, "- %s was skipped: %s.\n", of->name, found->skipped);
        return;
    }
    if (of->condition) {
        fprintf(stream, "- %s must have %s: it %s.\n", of->name, of->condition,
                of->holds(found) ? "does" : "does not");
    }
    const double *ours = found->standings[OURS].figures;
    const double *theirs = found->standings[BASELINE].figures;
    if (!isnan(ours[LATENCY_MS])) {
        fprintf(stream, "- %s: input to present %.1f ms, against the baseline's %.1f ms.\n",
                of->name, ours[LATENCY_MS], theirs[LATENCY_MS]);
    }
    if (!isnan(ours[TILES_LOADED])) {
        fprintf(stream, "- %s: %.0f tiles loaded, against the baseline's %.0f.\n", of->name,
                ours[TILES_LOADED], theirs[TILES_LOADED]);
    }
    const double difference_pct = picture_difference_pct(found);
    if (!isnan(difference_pct)) {
        fprintf(stream, "- %s: the pictures differ in %.2f%% of their pixels.\n", of->name,
                difference_pct);
    }
}

void write_table(const session *all, FILE *stream) {
    print_row(stream, "scenario", "cost",
              &(row){"entrant", "median", "range", "missed", "ratio", "target"});
    fputs("|-------------------|-----------------------|----------------------------|----------:|"
          "-----------------|-------:|------:|-------------|\n",
          stream);
    for (size_t i = 0; i < all->count; i++) {
        print_result(stream, &all->results[i], all->settings.brief);
    }
    fputs("\n- The ratio is the second entrant's cost over the first's, so higher is better.\n"
          "- (sim): real threads in real time, but a simulated display and GPU.\n",
          stream);
    for (size_t i = 0; i < all->count; i++) {
        print_notes(stream, &all->results[i]);
    }
    if (all->settings.brief) {
        fputs("- This run was brief, so its figures mean nothing.\n", stream);
    }
}
