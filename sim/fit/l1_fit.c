/* A primal-dual interior-point method for the linear programme. Each term touches at most three
 * neighbouring values, so a Newton step is one pentadiagonal solve. */
#include "sim/fit/l1_fit.h"

#include "sim/common/memory.h"

#include <math.h>
#include <string.h>

enum { BAND = 3, MAX_ITERATIONS = 150 };

#define FIRST_GAP 10.0
#define LAST_GAP 1e-4
#define CENTRING 0.2     /* the part of the duality gap that a step aims to leave */
#define TO_BOUNDARY 0.99 /* how much of the way a step may go */
#define DAMPING 1e-12    /* keeps the pivots positive despite rounding */

static const double STENCILS[BAND][BAND] = {{1}, {-1, 1}, {1, -2, 1}};

/* A term's miss is `above - below`, both positive; its price lies between its two costs. */
typedef struct term_state {
    double above, below, price;
} term_state;

/* A row of the symmetric matrix, from its diagonal rightwards. */
typedef struct row {
    double band[BAND];
} row;

typedef struct problem {
    double *values, *change;
    row *rows;
    size_t count;
    const sim_l1_term *terms;
    term_state *states;
    size_t term_count;
} problem;

/* A term's Newton equation: its price changes by (change in the quantity + offset) * weight. */
typedef struct linearised {
    double room_above, room_below; /* from the price to each cost */
    double offset, weight;
} linearised;

static double quantity(const sim_l1_term *term, const double *values) {
    double sum = 0;
    for (uint32_t k = 0; k <= term->order; k++) {
        sum += STENCILS[term->order][k] * values[term->index + k];
    }
    return sum;
}

static linearised linearise(const problem *p, size_t index, double gap) {
    const sim_l1_term *term = &p->terms[index];
    const term_state *state = &p->states[index];
    const double up = term->cost_above - state->price;
    const double down = term->cost_below + state->price;
    return (linearised){
        .room_above = up,
        .room_below = down,
        .offset = quantity(term, p->values) - term->target + gap * (up - down) / (up * down),
        .weight = up * down / (state->above * down + state->below * up),
    };
}

static void assemble(const problem *p, double gap) {
    memset(p->rows, 0, p->count * sizeof *p->rows);
    memset(p->change, 0, p->count * sizeof *p->change);
    for (size_t i = 0; i < p->term_count; i++) {
        const sim_l1_term *term = &p->terms[i];
        const double *stencil = STENCILS[term->order];
        const linearised l = linearise(p, i, gap);
        for (uint32_t j = 0; j <= term->order; j++) {
            p->change[term->index + j] -= stencil[j] * (p->states[i].price + l.offset * l.weight);
            for (uint32_t k = j; k <= term->order; k++) {
                p->rows[term->index + j].band[k - j] += stencil[j] * stencil[k] * l.weight;
            }
        }
    }
}

/* Gaussian elimination, which needs no pivoting as the matrix is positive definite. */
static void solve(row *rows, double *right, size_t count) {
    for (size_t i = 0; i < count; i++) {
        rows[i].band[0] *= 1 + DAMPING;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 1; j < BAND && i + j < count; j++) {
            const double factor = rows[i].band[j] / rows[i].band[0];
            for (size_t k = j; k < BAND; k++) {
                rows[i + j].band[k - j] -= factor * rows[i].band[k];
            }
            right[i + j] -= factor * right[i];
        }
    }
    for (size_t i = count; i-- > 0;) {
        for (size_t j = 1; j < BAND && i + j < count; j++) {
            right[i] -= rows[i].band[j] * right[i + j];
        }
        right[i] /= rows[i].band[0];
    }
}

static term_state state_change(const problem *p, size_t index, double gap, linearised l) {
    const term_state *state = &p->states[index];
    const double price = (quantity(&p->terms[index], p->change) + l.offset) * l.weight;
    return (term_state){
        .above = (gap + state->above * price) / l.room_above - state->above,
        .below = (gap - state->below * price) / l.room_below - state->below,
        .price = price,
    };
}

static double keep_positive(double step, double value, double change) {
    return step * change < -TO_BOUNDARY * value ? -TO_BOUNDARY * value / change : step;
}

/* Takes one step towards a mean duality gap of `gap`, and returns the gap reached. */
static double iterate(const problem *p, double gap) {
    assemble(p, gap);
    solve(p->rows, p->change, p->count);
    double primal = 1;
    double dual = 1;
    for (size_t i = 0; i < p->term_count; i++) {
        const linearised l = linearise(p, i, gap);
        const term_state change = state_change(p, i, gap, l);
        primal = keep_positive(primal, p->states[i].above, change.above);
        primal = keep_positive(primal, p->states[i].below, change.below);
        dual = keep_positive(dual, l.room_above, -change.price);
        dual = keep_positive(dual, l.room_below, change.price);
    }
    double total = 0;
    for (size_t i = 0; i < p->term_count; i++) {
        const linearised l = linearise(p, i, gap);
        const term_state change = state_change(p, i, gap, l);
        term_state *state = &p->states[i];
        state->above += primal * change.above;
        state->below += primal * change.below;
        state->price += dual * change.price;
        total += state->above * (l.room_above - dual * change.price) +
                 state->below * (l.room_below + dual * change.price);
    }
    for (size_t i = 0; i < p->count; i++) {
        p->values[i] += primal * p->change[i];
    }
    return total / (2 * (double)p->term_count);
}

/* The point of the central path for this miss: both products of slack and room equal the gap. */
static term_state centred_state(const sim_l1_term *term, double miss) {
    const double costs = term->cost_above + term->cost_below;
    const double half = FIRST_GAP / costs;
    const double sum = half + hypot(half, miss / 2);
    const double above = sum + miss / 2;
    return (term_state){above, sum - miss / 2, term->cost_above - FIRST_GAP / above};
}

void sim_l1_fit(double *values, size_t count, const sim_l1_term *terms, size_t term_count) {
    const problem p = {
        .values = values,
        .change = SIM_NEW(double, count),
        .rows = SIM_NEW(row, count),
        .count = count,
        .terms = terms,
        .states = SIM_NEW(term_state, term_count),
        .term_count = term_count,
    };
    for (size_t i = 0; i < term_count; i++) {
        p.states[i] = centred_state(&terms[i], quantity(&terms[i], values) - terms[i].target);
    }
    double gap = FIRST_GAP;
    for (int i = 0; i < MAX_ITERATIONS && gap > LAST_GAP; i++) {
        gap = iterate(&p, CENTRING * gap);
    }
    free(p.states);
    free(p.rows);
    free(p.change);
}
