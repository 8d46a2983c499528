#include "sim/msts/formats/sections.h"

#include "sim/common/memory.h"

msts_transform msts_arc_frame(msts_arc arc, double distance_m) {
    const double turn = arc.length_m > 0 ? arc.turn_rad * distance_m / arc.length_m : 0;
    const double chord_m = fabs(turn) > 1e-9 ? 2 * distance_m * sin(turn / 2) / turn : distance_m;
    const double c = cos(turn), s = sin(turn);
    return (msts_transform){
        {c, 0, s}, {0, 1, 0}, {-s, 0, c}, {chord_m * sin(turn / 2), 0, -chord_m * cos(turn / 2)}};
}

static msts_arc curve(double radius_m, double turn_rad) {
    return (msts_arc){fabs(radius_m * turn_rad), turn_rad};
}

static msts_arc checked(msts_reader *r, msts_arc arc) {
    if (arc.length_m > MSTS_MAX_SECTION_M || fabs(arc.turn_rad) > 2 * SIM_PI + 0.1) {
        msts_warn(r->file->warnings, MSTS_BAD_TRACK, r->file->label,
                  "%s: a section passes the limit of 100 km or one full turn, and is left out",
                  r->file->label);
        return (msts_arc){0};
    }
    return (msts_arc){fabs(arc.length_m), arc.turn_rad};
}

msts_arc msts_read_dynamic_arc(msts_reader *r, uint32_t *id) {
    const int depth = r->depth;
    *id = UINT32_MAX;
    if (!msts_enter(r, T_SECTIONCURVE)) {
        return (msts_arc){0};
    }
    const bool curved = msts_uint(r) != 0;
    msts_return_to(r, depth);
    *id = msts_uint(r);
    const double a = msts_number(r), b = msts_number(r);
    return checked(r, curved ? curve(b, a) : (msts_arc){fabs(a), 0});
}

static msts_section_kind read_section(msts_reader *r, uint32_t order) {
    msts_section_kind kind = {.order = order};
    if (!msts_has_number(r)) {
        kind.arc = msts_read_dynamic_arc(r, &kind.id);
        return kind;
    }
    kind.id = msts_uint(r);
    MSTS_EACH(r, field) {
        const double a = msts_quantity(r, MSTS_METRES), b = msts_quantity(r, MSTS_METRES);
        if (field.token == T_SECTIONSIZE) {
            kind.gauge_m = a;
            kind.arc.length_m = kind.arc.turn_rad == 0 ? fabs(b) : kind.arc.length_m;
        } else if (field.token == T_SECTIONCURVE) {
            kind.arc = curve(a, b * SIM_RADIANS_PER_DEGREE);
        }
    }
    kind.arc = checked(r, kind.arc);
    return kind;
}

static msts_piece_kind read_piece(msts_reader *r, uint32_t order) {
    msts_piece_kind kind = {.id = msts_uint(r), .order = order};
    MSTS_EACH(r, field) {
        kind.main_branch = field.token == T_MAINROUTE ? msts_uint(r) : kind.main_branch;
        kind.tunnel |= field.token == T_TUNNELSHAPE;
    }
    return kind;
}

/* Both kinds begin with an id and an order. */
static int by_id(const void *a, const void *b) {
    const uint32_t *first = a, *second = b;
    const int i = first[0] == second[0];
    return (first[i] > second[i]) - (first[i] < second[i]);
}

bool msts_read_catalogue(const msts_file *file, msts_catalogue *c, sim_error *error) {
    msts_strings strings = {0};
    msts_reader r;
    msts_open(&r, file, &strings);
    MSTS_EACH(&r, list) {
        if (list.token != T_TRACKSECTIONS && list.token != T_TRACKSHAPES) {
            continue;
        }
        for (msts_child item = msts_begin_list(&r);
             msts_next(&r, &item) &&
             msts_has_room(&r, c->section_count + c->piece_count, MSTS_MAX_LIST, "entries");) {
            if (item.token == T_TRACKSECTION) {
                SIM_APPEND(c->sections, c->section_count,
                           read_section(&r, (uint32_t)c->section_count));
            } else if (item.token == T_TRACKSHAPE) {
                SIM_APPEND(c->pieces, c->piece_count, read_piece(&r, (uint32_t)c->piece_count));
            }
        }
    }
    if (c->section_count > 0) {
        qsort(c->sections, c->section_count, sizeof *c->sections, by_id);
    }
    if (c->piece_count > 0) {
        qsort(c->pieces, c->piece_count, sizeof *c->pieces, by_id);
    }
    msts_strings_free(&strings);
    return msts_close(&r, error);
}

void msts_catalogue_free(msts_catalogue *catalogue) {
    free(catalogue->sections);
    free(catalogue->pieces);
    *catalogue = (msts_catalogue){0};
}

static const void *last_with_id(const void *items, size_t count, size_t size, uint32_t id) {
    const uint32_t *found = NULL;
    for (size_t low = 0, high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        const uint32_t *item = (const uint32_t *)items + middle * (size / sizeof *item);
        if (*item <= id) {
            found = *item == id ? item : NULL;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

const msts_section_kind *msts_section_kind_of(const msts_catalogue *c, uint32_t id) {
    return last_with_id(c->sections, c->section_count, sizeof *c->sections, id);
}

const msts_piece_kind *msts_piece_kind_of(const msts_catalogue *c, uint32_t id) {
    return last_with_id(c->pieces, c->piece_count, sizeof *c->pieces, id);
}
