#include "sim/msts/formats/signals.h"

#include "sim/common/memory.h"

enum { MAX_ENTRIES = 8192, MAX_NAMED = 256 };

/* A colour, or the lamps that a state lights. */
typedef struct named {
    const char *name;
    uint32_t value;
} named;

typedef struct table {
    named items[MAX_NAMED];
    size_t count;
} table;

static uint32_t look_up(const table *t, const char *name) {
    for (size_t i = 0; i < t->count; i++) {
        if (msts_same_name(t->items[i].name, name)) {
            return t->items[i].value;
        }
    }
    return 0;
}

static void add(msts_reader *r, table *t, named item) {
    if (msts_has_room(r, t->count, MAX_NAMED, "colours or states")) {
        t->items[t->count++] = item;
    }
}

static named read_colour(msts_reader *r) {
    named colour = {.name = msts_name(r)};
    MSTS_EACH_OF(r, T_COLOUR) {
        for (int i = 0; i < 4; i++) {
            colour.value = colour.value << 8 | (msts_uint(r) & 0xff);
        }
    }
    return colour;
}

static void read_lamp(msts_reader *r, const table *colours, msts_signal_head *head) {
    msts_lamp *lamp = &head->lamps[msts_uint(r) % MSTS_SIGNAL_LAMPS];
    const uint32_t argb = look_up(colours, msts_name(r));
    *lamp = (msts_lamp){.colour = {(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb}};
    MSTS_EACH(r, field) {
        if (field.token == T_POSITION) {
            const sim_vec3 v = msts_read_vector(r);
            lamp->position = (sim_vec3){-v.x, v.y, -v.z};
        } else if (field.token == T_RADIUS) {
            msts_floats(r, &lamp->radius_m, 1);
        }
    }
}

static named read_state(msts_reader *r) {
    msts_uint(r);
    named state = {.name = msts_name(r)};
    MSTS_EACH_OF(r, T_DRAWLIGHTS) {
        MSTS_EACH_LISTED(r, T_DRAWLIGHT) {
            state.value |= 1u << msts_uint(r) % MSTS_SIGNAL_LAMPS;
        }
    }
    return state;
}

static void read_aspects(msts_reader *r, const table *states, msts_signal_head *head) {
    static const char *const IN_ORDER[] = {"STOP",       "STOP_AND_PROCEED", "RESTRICTING",
                                           "APPROACH_1", "APPROACH_2",       "APPROACH_3",
                                           "CLEAR_2",    "CLEAR_1"};
    int lowest = 8, highest = -1;
    MSTS_EACH_LISTED(r, T_SIGNALASPECT) {
        const char *aspect = msts_name(r);
        const uint32_t lit = look_up(states, msts_name(r));
        int rank = 7;
        while (rank > 0 && !msts_same_name(aspect, IN_ORDER[rank])) {
            rank--;
        }
        if (rank < lowest) {
            lowest = rank;
            head->lit_at_stop = lit;
        }
        if (rank > highest) {
            highest = rank;
            head->lit_at_clear = lit;
        }
    }
}

static msts_signal_head read_head(msts_reader *r, const table *colours) {
    msts_signal_head head = {.name = msts_name(r)};
    table states = {0};
    MSTS_EACH(r, list) {
        if (list.token == T_SIGNALLIGHTS) {
            MSTS_EACH_LISTED(r, T_SIGNALLIGHT) {
                read_lamp(r, colours, &head);
            }
        } else if (list.token == T_SIGNALDRAWSTATES) {
            MSTS_EACH_LISTED(r, T_SIGNALDRAWSTATE) {
                add(r, &states, read_state(r));
            }
        } else if (list.token == T_SIGNALASPECTS) {
            read_aspects(r, &states, &head);
        }
    }
    return head;
}

static msts_signal_shape read_shape(msts_reader *r) {
    msts_signal_shape shape = {.file = msts_name(r)};
    MSTS_EACH_OF(r, T_SIGNALSUBOBJS) {
        MSTS_EACH_LISTED(r, T_SIGNALSUBOBJ) {
            const uint32_t index = msts_uint(r);
            if (index < MSTS_SIGNAL_PARTS) {
                shape.parts[index].node = msts_name(r);
                shape.parts[index].head_name = msts_enter(r, T_SIGSUBSTYPE) ? msts_name(r) : NULL;
            }
        }
    }
    return shape;
}

/* Heads and shapes both begin with their names. */
static int by_name(const void *a, const void *b) {
    return msts_compare_names(*(const char *const *)a, *(const char *const *)b);
}

static void link_heads(msts_signals *s) {
    if (s->shape_count > 0) {
        qsort(s->shapes, s->shape_count, sizeof *s->shapes, by_name);
    }
    if (s->head_count == 0) {
        return;
    }
    qsort(s->heads, s->head_count, sizeof *s->heads, by_name);
    for (size_t i = 0; i < s->shape_count; i++) {
        for (size_t k = 0; k < MSTS_SIGNAL_PARTS; k++) {
            const char *name = s->shapes[i].parts[k].head_name;
            s->shapes[i].parts[k].head =
                name != NULL ? bsearch(&name, s->heads, s->head_count, sizeof *s->heads, by_name)
                             : NULL;
        }
    }
}

bool msts_read_signals(const msts_file *file, msts_signals *s, sim_error *error) {
    *s = (msts_signals){0};
    table colours = {0};
    msts_reader r;
    msts_open(&r, file, &s->strings);
    MSTS_EACH(&r, list) {
        for (msts_child item = msts_begin_list(&r);
             msts_next(&r, &item) &&
             msts_has_room(&r, s->head_count + s->shape_count, MAX_ENTRIES, "kinds of signal");) {
            if (item.token == T_LIGHTSTABENTRY) {
                add(&r, &colours, read_colour(&r));
            } else if (item.token == T_SIGNALTYPE) {
                SIM_APPEND(s->heads, s->head_count, read_head(&r, &colours));
            } else if (item.token == T_SIGNALSHAPE) {
                SIM_APPEND(s->shapes, s->shape_count, read_shape(&r));
            }
        }
    }
    link_heads(s);
    return msts_close(&r, error);
}

void msts_signals_free(msts_signals *signals) {
    free(signals->heads);
    free(signals->shapes);
    msts_strings_free(&signals->strings);
    *signals = (msts_signals){0};
}

const msts_signal_shape *msts_signal_shape_of(const msts_signals *s, const char *file) {
    return s->shape_count > 0
               ? bsearch(&file, s->shapes, s->shape_count, sizeof *s->shapes, by_name)
               : NULL;
}
