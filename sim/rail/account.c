#include "sim/rail/account.h"

#include "sim/rail/track_data.h"

#include <stdio.h>
#include <string.h>

enum { LISTED_REVERSALS = 6, LISTED_TUNNELS = 3, LISTED_VIADUCTS = 1 };

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static double km_of(const sim_track *track, size_t sample) {
    return (double)sample * track->step_m / 1000;
}

static void describe_journey(const sim_track *track, sim_notices *lines) {
    char text[SIM_MESSAGE_SIZE] = "";
    APPEND(text, "the line is %.1f km long, with %zu station%s", sim_track_length_m(track) / 1000,
           track->station_count, plural(track->station_count));
    if (track->station_count > 1) {
        APPEND(text, " (%s to %s)", track->stations[0].name,
               track->stations[track->station_count - 1].name);
    }
    APPEND(text, " and %zu reversal%s", track->reversal_count, plural(track->reversal_count));
    for (size_t i = 0; i < track->reversal_count && i < LISTED_REVERSALS; i++) {
        APPEND(text, "%s %.1f", i == 0 ? ", at km" : ",", km_of(track, track->reversals[i].sample));
    }
    SIM_NOTE(lines, "%s%s", text, track->reversal_count > LISTED_REVERSALS ? " and later" : "");
}

static void describe_heights(const sim_track *track, sim_notices *lines) {
    const double *y = track->y;
    size_t lowest = 0;
    size_t highest = 0;
    size_t steepest = 1;
    for (size_t i = 1; i < track->count; i++) {
        lowest = y[i] < y[lowest] ? i : lowest;
        highest = y[i] > y[highest] ? i : highest;
        steepest = fabs(y[i] - y[i - 1]) > fabs(y[steepest] - y[steepest - 1]) ? i : steepest;
    }
    if (y[highest] - y[lowest] >= 1) {
        SIM_NOTE(lines,
                 "it runs between %ld m and %ld m, highest at km %.1f; its steepest grade is "
                 "%.1f%%, at km %.1f",
                 lround(y[lowest]), lround(y[highest]), km_of(track, highest),
                 100 * fabs(y[steepest] - y[steepest - 1]) / track->step_m, km_of(track, steepest));
    } else {
        SIM_NOTE(lines, "it is level, at %ld m", lround(y[highest]));
    }
}

static double length_km(const sim_span *span) {
    return (span->end_m - span->start_m) / 1000;
}

static int longest_first(const void *left, const void *right) {
    const sim_span *a = left;
    const sim_span *b = right;
    const double order =
        length_km(a) != length_km(b) ? length_km(b) - length_km(a) : a->start_m - b->start_m;
    return (order > 0) - (order < 0);
}

static bool is_guessed(const sim_track *track, const sim_span *span) {
    const size_t middle = sim_track_sample_at(track, (span->start_m + span->end_m) / 2);
    return !(track->tags[middle].flags & (SIM_TAG_TUNNEL | SIM_TAG_BRIDGE));
}

static void describe_structures(const sim_track *track, sim_structure structure, size_t listed,
                                sim_notices *lines) {
    sim_span *spans = SIM_NEW(sim_span, track->span_count);
    size_t count = 0;
    size_t guessed = 0;
    double total_km = 0;
    for (const sim_span *span = track->spans; span != SIM_END(track->spans, track->span_count);
         span++) {
        if (span->structure == structure) {
            spans[count++] = *span;
            guessed += is_guessed(track, span);
            total_km += length_km(span);
        }
    }
    qsort(spans, count, sizeof *spans, longest_first);
    char longest[SIM_MESSAGE_SIZE] = "";
    for (size_t i = 0; i < count && i < listed; i++) {
        APPEND(longest, "%s %.2f km at km %.1f to %.1f", i > 0 ? "," : "", length_km(&spans[i]),
               spans[i].start_m / 1000, spans[i].end_m / 1000);
    }
    if (count > 0) {
        SIM_NOTE(lines, "%zu %s%s, %.1f km in all, %zu guessed from the ground; longest:%s", count,
                 sim_structure_name(structure), plural(count), total_km, guessed, longest);
    }
    free(spans);
}

void sim_track_give_account(const sim_track *track, sim_notices *lines) {
    describe_journey(track, lines);
    describe_heights(track, lines);
    describe_structures(track, SIM_TUNNEL, LISTED_TUNNELS, lines);
    describe_structures(track, SIM_VIADUCT, LISTED_VIADUCTS, lines);
}
