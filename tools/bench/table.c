#include "tools/bench/output.h"

#include <math.h>

typedef struct row {
    char entrant[40], cost[24], range[32], missed[16], ratio[16], target[16];
} row;

static void print_row(FILE *stream, const char *scenario_name, const char *measure,
                      const row *cells) {
    fprintf(stream, "| %-23s | %-21s | %-30s | %9s | %-15s | %6s | %5s | %-11s |\n", scenario_name,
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
    return cells;
}

static void set_ratio(row *cells, double ratio) {
    if (isfinite(ratio)) {
        snprintf(cells->ratio, sizeof cells->ratio, "%.2f", ratio);
    }
}

static void set_verdict(row *cells, double target_ratio, bool met) {
    const char *verdict = met ? "met" : "MISSED";
    if (target_ratio > 0) {
        snprintf(cells->target, sizeof cells->target, target_ratio < 10 ? "%.2g %s" : "%.0f %s",
                 target_ratio, verdict);
    } else {
        snprintf(cells->target, sizeof cells->target, "%s", verdict);
    }
}

/* Headway's best entrant comes first, with the leading ratio, and then the one that it is set
 * against. A baseline that comes later has its own ratio beside it. */
static void print_result(FILE *stream, const result *found, bool brief) {
    const scenario *of = found->scenario;
    char name[32];
    snprintf(name, sizeof name, "%s%s", of->name, of->simulated ? " (sim)" : "");
    if (found->skipped) {
        print_row(stream, name, of->measure, &(row){.target = "skipped"});
        return;
    }
    row rows[MAX_ENTRANTS];
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        rows[i] = found->standings[i].run_count > 0 ? row_of(found, i) : (row){0};
        if (of->entrants[i].workers > 0) {
            set_ratio(&rows[i], ratio_to_baseline(found, i));
        }
    }
    const int first = found->our_best;
    const int second = found->strongest == NO_ENTRANT ? BASELINE : found->strongest;
    row *against_baseline = &rows[first == OURS && second == BASELINE ? first : BASELINE];
    set_ratio(against_baseline, found->ratio);
    set_ratio(&rows[first], found->strongest_ratio);
    if (!brief && has_target(of)) {
        set_verdict(against_baseline, of->target_ratio, found->met);
    }
    if (!brief && of->strongest_target > 0) {
        set_verdict(&rows[first], of->strongest_target, found->strongest_met);
    }

    print_row(stream, name, of->measure, &rows[first]);
    if (found->standings[second].run_count > 0) {
        print_row(stream, "", "", &rows[second]);
    }
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        if (i != first && i != second && found->standings[i].run_count > 0) {
            print_row(stream, "", "", &rows[i]);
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
    const double difference_pct = picture_difference_pct(found, BASELINE);
    if (!isnan(difference_pct)) {
        fprintf(stream, "- %s: the pictures differ in %.2f%% of their pixels.\n", of->name,
                difference_pct);
    }
}

void write_table(const session *all, FILE *stream) {
    print_row(stream, "scenario", "cost",
              &(row){"entrant", "median", "range", "missed", "ratio", "target"});
    fputs("|-------------------------|-----------------------|--------------------------------|"
          "----------:|-----------------|-------:|------:|-------------|\n",
          stream);
    for (size_t i = 0; i < all->count; i++) {
        print_result(stream, &all->results[i], all->settings.brief);
    }
    fputs(
        "\n- The leading ratio is the second entrant's cost over the first's, so higher is "
        "better.\n"
        "  Where there are rivals, the second is the strongest. A later ratio is the baseline's.\n"
        "- (sim): real threads in real time, but a simulated display and GPU.\n",
        stream);
    for (size_t i = 0; i < all->count; i++) {
        print_notes(stream, &all->results[i]);
    }
    if (all->settings.brief) {
        fputs("- This run was brief, so its figures mean nothing.\n", stream);
    }
}
