#include "tools/bench/result.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Of 255. Two correct ways of filtering a texture differ by less. */
enum { PLAIN_DIFFERENCE = 24 };

static void run_once(const scenario *of, const entrant *who, const settings *given,
                     standing *into) {
    free(into->record);
    free(into->picture);
    trial run = {.settings = given,
                 .driver = of->driver,
                 .workers = who->workers,
                 .record = allocate(1, sizeof(recording))};
    for (int i = 0; i < FIGURE_COUNT; i++) {
        run.figures[i] = NAN;
    }
    who->run(&run);
    into->record = run.record;
    into->picture = run.picture;
    into->costs[into->run_count++] = run.cost;
    for (int i = 0; i < FIGURE_COUNT; i++) {
        into->figures[i] += (run.figures[i] - into->figures[i]) / into->run_count;
    }
}

/* The entrant of that side with the lowest median, unless `best` is as low. */
static int cheapest(const result *found, entrant_side of, int best) {
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        const double cost = found->standings[i].median;
        if (found->scenario->entrants[i].side == of && !isnan(cost) &&
            (best == NO_ENTRANT || cost < found->standings[best].median)) {
            best = i;
        }
    }
    return best;
}

double ratio_to_baseline(const result *found, int index) {
    return found->standings[BASELINE].median / found->standings[index].median;
}

static void judge(result *found) {
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        standing *each = &found->standings[i];
        double costs[MAX_ROUNDS];
        memcpy(costs, each->costs, sizeof costs);
        each->lowest = percentile(costs, each->run_count, 0);
        each->median = percentile(costs, each->run_count, 50);
        each->highest = percentile(costs, each->run_count, 100);
    }
    const scenario *of = found->scenario;
    const standing *all = found->standings;
    const bool holds = !of->holds || of->holds(found);
    found->ratio = ratio_to_baseline(found, OURS);
    found->met = holds && (of->target_ratio == 0 || found->ratio >= of->target_ratio);

    found->our_best = cheapest(found, SIDE_HEADWAY, OURS);
    found->strongest = cheapest(found, SIDE_RIVAL, NO_ENTRANT);
    found->strongest_ratio = found->strongest == NO_ENTRANT
                                 ? NAN
                                 : all[found->strongest].median / all[found->our_best].median;
    found->strongest_met = holds && found->strongest_ratio >= of->strongest_target;
}

static void run_scenario(const session *all, size_t index, bool on_terminal) {
    result *found = &all->results[index];
    const scenario *of = found->scenario;
    found->skipped = of->obstacle ? of->obstacle() : NULL;
    if (found->skipped) {
        return;
    }
    const uint32_t rounds = all->rounds ? all->rounds : all->settings.brief ? 1 : of->rounds;
    if (!on_terminal) {
        fprintf(stderr, "[%zu/%zu] %s\n", index + 1, all->count, of->name);
    }
    for (uint32_t round = 0; round < rounds; round++) {
        for (int i = 0; i < MAX_ENTRANTS; i++) {
            const entrant *who = &of->entrants[i];
            if (!who->run || (who->once && round > 0) ||
                (who->workers > 1 && who->workers >= usable_cores())) {
                continue;
            }
            if (on_terminal) {
                fprintf(stderr, "\r\033[K[%zu/%zu] %s, round %u of %u: %s\r", index + 1, all->count,
                        of->name, round + 1, rounds, who->key);
            }
            run_once(found->scenario, who, &all->settings, &found->standings[i]);
        }
    }
    judge(found);
}

void session_run(session *all) {
    const bool on_terminal = isatty(STDERR_FILENO);
    for (size_t i = 0; i < all->count; i++) {
        run_scenario(all, i, on_terminal);
    }
    if (on_terminal) {
        fputs("\033[K", stderr);
    }
}

void session_free(session *all) {
    for (size_t i = 0; i < all->count; i++) {
        for (int j = 0; j < MAX_ENTRANTS; j++) {
            free(all->results[i].standings[j].record);
            free(all->results[i].standings[j].picture);
        }
    }
}

bool has_target(const scenario *of) {
    return of->target_ratio > 0 || of->holds;
}

double picture_difference_pct(const result *found, int other) {
    const uint8_t *ours = found->standings[OURS].picture;
    const uint8_t *theirs = found->standings[other].picture;
    if (!ours || !theirs) {
        return NAN;
    }
    const size_t pixels = (size_t)PICTURE_WIDTH * PICTURE_HEIGHT;
    double different = 0;
    for (size_t i = 0; i < 4 * pixels; i += 4) {
        different += abs(ours[i] - theirs[i]) > PLAIN_DIFFERENCE ||
                     abs(ours[i + 1] - theirs[i + 1]) > PLAIN_DIFFERENCE ||
                     abs(ours[i + 2] - theirs[i + 2]) > PLAIN_DIFFERENCE;
    }
    return 100 * different / (double)pixels;
}
