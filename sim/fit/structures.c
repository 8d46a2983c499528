#include "sim/fit/structures.h"

#include "sim/common/memory.h"

/* A structure is built where the gap somewhere passes `needed_m`, and runs on to where the gap has
 * shrunk to `ends_m`. Two thresholds keep noise in the ground from chopping it up. */
typedef struct rule {
    sim_structure structure;
    double sign; /* of the rail's height over the ground */
    double needed_m, ends_m;
    double shortest_m; /* of a structure, and of the ground between two */
    uint8_t demanded_by, forbidden_by;
} rule;

static const rule RULES[] = {
    {SIM_TUNNEL, -1, 20, 9, 50, SIM_TAG_TUNNEL, SIM_TAG_NO_TUNNEL | SIM_TAG_BRIDGE},
    {SIM_VIADUCT, 1, 13, 5, 30, SIM_TAG_BRIDGE, SIM_TAG_NO_BRIDGE | SIM_TAG_TUNNEL},
};

static double gap_m(const sim_track *track, const rule *r, size_t sample) {
    const bool forbidden = track->tags[sample].flags & r->forbidden_by;
    return forbidden ? 0 : r->sign * (track->y[sample] - track->ground_m[sample]);
}

static void guess(const sim_track *track, const rule *r, uint8_t *structures) {
    const size_t shortest = (size_t)(r->shortest_m / track->step_m);
    size_t previous_end = 0;
    for (size_t first = 0; first < track->count; first++) {
        size_t end = first;
        bool needed = false;
        for (; end < track->count && gap_m(track, r, end) > r->ends_m; end++) {
            needed = needed || gap_m(track, r, end) > r->needed_m;
        }
        if (needed && end - first >= shortest) {
            const bool joins = previous_end > 0 && first - previous_end < shortest;
            for (size_t i = joins ? previous_end : first; i < end; i++) {
                structures[i] =
                    track->tags[i].flags & r->forbidden_by ? structures[i] : (uint8_t)r->structure;
            }
            previous_end = end;
        }
        first = end;
    }
}

void sim_choose_structures(sim_track *track) {
    uint8_t *structures = SIM_NEW(uint8_t, track->count);
    for (const rule *r = RULES; r < RULES + sizeof RULES / sizeof *RULES; r++) {
        guess(track, r, structures);
        for (size_t i = 0; i < track->count; i++) {
            structures[i] =
                track->tags[i].flags & r->demanded_by ? (uint8_t)r->structure : structures[i];
        }
    }
    for (size_t i = 0; i + 1 < track->count; i++) {
        if (i == 0 || structures[i] != structures[i - 1]) {
            const sim_span span = {.start_m = (double)i * track->step_m,
                                   .structure = structures[i]};
            SIM_APPEND(track->spans, track->span_count, span);
        }
        track->spans[track->span_count - 1].end_m = (double)(i + 1) * track->step_m;
    }
    free(structures);
}
