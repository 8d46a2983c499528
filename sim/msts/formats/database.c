#include "sim/msts/formats/database.h"

#include "sim/common/memory.h"

#include <string.h>

enum { POST_KIND = 0x3, POST_LIMIT = 2, POST_FOR_FREIGHT = 0x40, POST_FOR_PASSENGERS = 0xa0 };
enum { POST_IN_MPH = 0x100 };

#define UNKNOWN_LENGTH (-1.0)

/* What one of the file's ids stands for. */
typedef struct link {
    uint32_t id, index;
} link;

typedef struct links {
    link *items;
    size_t count;
} links;

typedef struct loose_post {
    msts_speed_post post;
    uint32_t item;
    double heading_rad;
} loose_post;

/* Until they are joined, runs and nodes hold the file's ids. */
typedef struct draft {
    msts_database *database;
    const msts_catalogue *catalogue;
    bool infer_curves;
    links runs, nodes, item_runs;
    loose_post *posts;
    size_t post_count;
} draft;

static void add_link(links *set, uint32_t id, size_t index) {
    SIM_APPEND(set->items, set->count, (link){id, (uint32_t)index});
}

static int by_id(const void *a, const void *b) {
    const link *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static void sort(void *items, size_t count, size_t size, int (*order)(const void *, const void *)) {
    if (count > 0) {
        qsort(items, count, size, order);
    }
}

static uint32_t follow(const links *set, uint32_t id) {
    const link *found =
        set->count > 0 ? bsearch(&(link){.id = id}, set->items, set->count, sizeof(link), by_id)
                       : NULL;
    return found != NULL ? found->index : UINT32_MAX;
}

static void read_section(msts_reader *r, draft *d) {
    const uint32_t id = msts_uint(r);
    const msts_section_kind *kind = msts_section_kind_of(d->catalogue, id);
    const msts_piece_kind *piece = msts_piece_kind_of(d->catalogue, msts_uint(r));
    msts_section section = {.arc = kind != NULL ? kind->arc : (msts_arc){UNKNOWN_LENGTH, 0},
                            .gauge_m = kind != NULL ? (float)kind->gauge_m : 0,
                            .tunnel = piece != NULL && piece->tunnel};
    section.tile = msts_read_tile(r);
    section.uid = msts_uint(r);
    for (int unused = 0; unused < 3; unused++) {
        msts_flags(r);
    }
    const sim_vec3 origin = msts_read_point(r);
    const bool whole = msts_has_number(r);
    const double pitch = msts_number(r), heading = msts_number(r), roll = msts_number(r);
    section.start = msts_from_angles(pitch, heading, roll);
    section.start.origin = origin;
    if (!whole) {
        return;
    }
    if (kind == NULL && !d->infer_curves) {
        msts_warn(r->file->warnings, MSTS_BAD_TRACK, NULL,
                  "%s: section %u is in no tsection.dat, so the track runs straight across it",
                  r->file->label, id);
    }
    SIM_APPEND(d->database->sections, d->database->section_count, section);
}

static void read_run(msts_reader *r, draft *d) {
    MSTS_EACH(r, list) {
        if (list.token == T_TRVECTORSECTIONS) {
            msts_uint(r);
            while (msts_has_number(r) &&
                   msts_has_room(r, d->database->section_count, MSTS_MAX_LIST, "sections")) {
                read_section(r, d);
            }
        } else if (list.token == T_TRITEMREFS) {
            MSTS_EACH_LISTED(r, T_TRITEMREF) {
                add_link(&d->item_runs, msts_uint(r), d->database->run_count);
            }
        }
    }
}

static void read_node(msts_reader *r, draft *d) {
    msts_database *db = d->database;
    const uint32_t id = msts_uint(r), first_section = (uint32_t)db->section_count;
    const size_t first_item = d->item_runs.count;
    msts_track_node node = {.runs = {MSTS_NO_RUN, MSTS_NO_RUN, MSTS_NO_RUN}, .main_pin = 1};
    bool placed = false;
    MSTS_EACH(r, field) {
        if (field.token == T_TRVECTORNODE) {
            read_run(r, d);
        } else if (field.token == T_TRJUNCTIONNODE) {
            msts_uint(r);
            const msts_piece_kind *piece = msts_piece_kind_of(d->catalogue, msts_uint(r));
            node.main_pin = piece != NULL && piece->main_branch == 1 ? 2 : 1;
            node.junction = true;
        } else if (field.token == T_UID) {
            msts_floats(r, (float[4]){0}, 4);
            node.position = msts_read_point(r);
            placed = true;
        } else if (field.token == T_TRPINS) {
            for (msts_child pin = msts_begin_list(r); msts_next(r, &pin) && pin.count <= 3;) {
                node.runs[pin.count - 1] = msts_uint(r);
                node.ends[pin.count - 1] = msts_uint(r) == 0;
            }
        }
    }
    if (db->section_count > first_section) {
        add_link(&d->runs, id, db->run_count);
        SIM_APPEND(db->runs, db->run_count,
                   (msts_run){.first_section = first_section,
                              .section_count = (uint32_t)db->section_count - first_section,
                              .nodes = {node.runs[0], node.runs[1]}});
        return;
    }
    d->item_runs.count = first_item;
    if (placed) {
        add_link(&d->nodes, id, db->node_count);
        SIM_APPEND(db->nodes, db->node_count, node);
    }
}

static void read_post_data(msts_reader *r, loose_post *post) {
    const uint32_t flags = msts_uint(r);
    const double value = msts_number(r);
    double angle = 0;
    while (msts_has_number(r)) {
        angle = msts_number(r);
    }
    const bool freight_only = flags & POST_FOR_FREIGHT && !(flags & POST_FOR_PASSENGERS);
    if ((flags & POST_KIND) == POST_LIMIT && !freight_only) {
        post->post.limit_mps = value * (flags & POST_IN_MPH ? 0.44704 : 1 / 3.6);
    }
    /* The angle is that of the sign's face, anticlockwise from east; trains come towards it. */
    post->heading_rad = -SIM_PI / 2 - angle;
}

static void read_item(msts_reader *r, draft *d, msts_token kind) {
    msts_platform_end end = {.station = "", .name = ""};
    loose_post post = {0};
    MSTS_EACH(r, field) {
        if (field.token == T_TRITEMID) {
            end.item = post.item = msts_uint(r);
        } else if (field.token == T_TRITEMSDATA) {
            end.spot.distance_m = post.post.spot.distance_m = msts_number(r);
        } else if (field.token == T_STATION) {
            end.station = msts_text(r);
        } else if (field.token == T_PLATFORMNAME) {
            end.name = msts_text(r);
        } else if (field.token == T_PLATFORMTRITEMDATA) {
            msts_flags(r);
            end.other_item = msts_uint(r);
        } else if (field.token == T_SPEEDPOSTTRITEMDATA) {
            read_post_data(r, &post);
        }
    }
    end.station = end.station[0] != '\0' ? end.station : end.name;
    if (kind == T_PLATFORMITEM && end.station[0] != '\0') {
        SIM_APPEND(d->database->platform_ends, d->database->platform_end_count, end);
    } else if (post.post.limit_mps > 0) {
        SIM_APPEND(d->posts, d->post_count, post);
    }
}

/* A run and a node are joined only where each names the other. Any other end of a run gets a node
 * of its own, and is the end of the line. */
static size_t join(draft *d) {
    msts_database *db = d->database;
    for (size_t i = 0; i < db->run_count; i++) {
        for (int end = 0; end < 2; end++) {
            db->runs[i].nodes[end] = follow(&d->nodes, db->runs[i].nodes[end]);
            db->runs[i].pins[end] = UINT8_MAX;
        }
    }
    for (size_t i = 0; i < db->node_count; i++) {
        msts_track_node *node = &db->nodes[i];
        for (uint8_t pin = 0; pin < 3; pin++) {
            const uint32_t index = follow(&d->runs, node->runs[pin]);
            msts_run *run = index != MSTS_NO_RUN ? &db->runs[index] : NULL;
            if (run != NULL && run->nodes[0] != run->nodes[1]) {
                node->ends[pin] = run->nodes[1] == i;
            }
            const uint8_t end = node->ends[pin];
            const bool mutual = run != NULL && run->nodes[end] == i && run->pins[end] == UINT8_MAX;
            node->runs[pin] = mutual ? index : MSTS_NO_RUN;
            if (mutual) {
                run->pins[end] = pin;
            }
        }
    }
    size_t loose = 0;
    for (uint32_t i = 0; i < db->run_count; i++) {
        msts_run *run = &db->runs[i];
        for (uint8_t end = 0; end < 2; end++) {
            if (run->pins[end] == UINT8_MAX) {
                const msts_section *last =
                    &db->sections[run->first_section + end * (run->section_count - 1)];
                run->pins[end] = 0;
                run->nodes[end] = (uint32_t)db->node_count;
                const sim_vec3 at =
                    msts_section_frame(last, end * fmax(last->arc.length_m, 0)).origin;
                SIM_APPEND(db->nodes, db->node_count,
                           (msts_track_node){at, {i, MSTS_NO_RUN, MSTS_NO_RUN}, {end}, 1, false});
                loose++;
            }
        }
    }
    return loose;
}

/* Only one circle sets off along a section's heading and passes through the next one's start. */
static void bridge(msts_section *section, sim_vec3 to, bool may_curve) {
    const sim_vec3 chord = sim_sub(to, section->start.origin);
    const double level_m = hypot(chord.x, chord.z), chord_m = sim_length(chord);
    if (chord_m < 1e-3 || chord_m > MSTS_MAX_SECTION_M) {
        section->arc = (msts_arc){0};
        return;
    }
    const double ahead_m = -sim_dot(chord, section->start.z);
    const double half_turn = atan2(sim_dot(chord, section->start.x), ahead_m);
    if (may_curve && ahead_m > 0 && fabs(half_turn) > 1e-5) {
        section->arc = (msts_arc){chord_m * half_turn / sin(half_turn), 2 * half_turn};
        return;
    }
    const sim_vec3 origin = section->start.origin;
    section->start = msts_from_angles(atan2(-chord.y, level_m), atan2(chord.x, -chord.z), 0);
    section->start.origin = origin;
    section->arc = (msts_arc){chord_m, 0};
}

static void measure(msts_database *db, msts_run *run, bool infer_curves) {
    msts_section *first = &db->sections[run->first_section], *end = first + run->section_count;
    for (msts_section *s = first; s < end; s++) {
        if (s->arc.length_m == UNKNOWN_LENGTH) {
            bridge(s, s + 1 < end ? s[1].start.origin : db->nodes[run->nodes[1]].position,
                   infer_curves);
        }
        s->distance_m = run->length_m;
        run->length_m += s->arc.length_m;
    }
}

/* Both kinds of item begin with their spot. */
static int by_spot(const void *a, const void *b) {
    const msts_spot *first = a, *second = b;
    if (first->run != second->run) {
        return first->run < second->run ? -1 : 1;
    }
    return (first->distance_m > second->distance_m) - (first->distance_m < second->distance_m);
}

/* Editors leave items behind that no run lists. */
static bool place_item(const draft *d, uint32_t item, msts_spot *spot) {
    spot->run = follow(&d->item_runs, item);
    if (spot->run != MSTS_NO_RUN) {
        spot->distance_m = sim_clamp(spot->distance_m, 0, d->database->runs[spot->run].length_m);
    }
    return spot->run != MSTS_NO_RUN;
}

static void place_items(draft *d) {
    msts_database *db = d->database;
    size_t kept = 0;
    for (size_t i = 0; i < db->platform_end_count; i++) {
        if (place_item(d, db->platform_ends[i].item, &db->platform_ends[i].spot)) {
            db->platform_ends[kept++] = db->platform_ends[i];
        }
    }
    db->platform_end_count = kept;
    for (size_t i = 0; i < d->post_count; i++) {
        loose_post *p = &d->posts[i];
        if (place_item(d, p->item, &p->post.spot)) {
            const sim_vec3 back = msts_frame_at(db, p->post.spot).z;
            p->post.forward = sim_dot(back, msts_from_angles(0, p->heading_rad, 0).z) > 0;
            SIM_APPEND(db->speed_posts, db->speed_post_count, p->post);
        }
    }
    sort(db->platform_ends, db->platform_end_count, sizeof *db->platform_ends, by_spot);
    sort(db->speed_posts, db->speed_post_count, sizeof *db->speed_posts, by_spot);
}

static bool finish(draft *d, const msts_file *file, sim_error *error) {
    sort(d->runs.items, d->runs.count, sizeof(link), by_id);
    sort(d->nodes.items, d->nodes.count, sizeof(link), by_id);
    sort(d->item_runs.items, d->item_runs.count, sizeof(link), by_id);
    const size_t loose = join(d);
    if (loose > 0) {
        msts_warn(file->warnings, MSTS_BAD_TRACK, NULL,
                  "%s: %zu ends of track are pinned to nothing, and count as buffer stops",
                  file->label, loose);
    }
    double length_m = 0;
    for (size_t i = 0; i < d->database->run_count; i++) {
        measure(d->database, &d->database->runs[i], d->infer_curves);
        length_m += d->database->runs[i].length_m;
    }
    place_items(d);
    return length_m <= 1000.0 * MSTS_MAX_TRACK_KM ||
           SIM_FAIL(error, "%s: it has more than the limit of %d km of track", file->label,
                    MSTS_MAX_TRACK_KM);
}

bool msts_read_database(const msts_file *file, const msts_catalogue *catalogue, bool infer_curves,
                        msts_database *database, sim_error *error) {
    *database = (msts_database){0};
    draft d = {.database = database, .catalogue = catalogue, .infer_curves = infer_curves};
    msts_reader r;
    msts_open(&r, file, &database->strings);
    msts_enter_main(&r, T_TRACKDB, "track database");
    MSTS_EACH(&r, list) {
        for (msts_child item = msts_begin_list(&r); msts_next(&r, &item);) {
            if (item.token == T_TRACKNODE) {
                read_node(&r, &d);
            } else if (item.token == T_PLATFORMITEM || item.token == T_SPEEDPOSTITEM) {
                read_item(&r, &d, item.token);
            }
        }
    }
    if (database->run_count == 0) {
        msts_fail(&r, "it holds no track");
    }
    const bool ok = msts_close(&r, error) && finish(&d, file, error);
    free(d.runs.items);
    free(d.nodes.items);
    free(d.item_runs.items);
    free(d.posts);
    return ok;
}

void msts_database_free(msts_database *database) {
    free(database->sections);
    free(database->runs);
    free(database->nodes);
    free(database->platform_ends);
    free(database->speed_posts);
    msts_strings_free(&database->strings);
    *database = (msts_database){0};
}

const msts_section *msts_section_at(const msts_database *database, msts_spot spot) {
    const msts_run *run = &database->runs[spot.run];
    const msts_section *low = &database->sections[run->first_section];
    for (const msts_section *high = low + run->section_count; high - low > 1;) {
        const msts_section *middle = low + (high - low) / 2;
        *(middle->distance_m <= spot.distance_m ? &low : &high) = middle;
    }
    return low;
}

msts_transform msts_frame_at(const msts_database *database, msts_spot spot) {
    const msts_section *section = msts_section_at(database, spot);
    return msts_section_frame(section, spot.distance_m - section->distance_m);
}

double msts_nearest_on_section(const msts_section *section, sim_vec3 point) {
    const msts_arc arc = section->arc;
    const msts_transform middle = msts_section_frame(section, arc.length_m / 2);
    const sim_vec3 offset = sim_sub(point, middle.origin);
    double ahead_m = -sim_dot(offset, middle.z);
    if (fabs(arc.turn_rad) > 1e-9) {
        const double radius_m = arc.length_m / fabs(arc.turn_rad);
        const double inward_m = copysign(1, arc.turn_rad) * sim_dot(offset, middle.x);
        ahead_m = radius_m * atan2(ahead_m, radius_m - inward_m);
    }
    return sim_clamp(arc.length_m / 2 + ahead_m, 0, arc.length_m);
}
