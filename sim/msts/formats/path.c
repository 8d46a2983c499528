#include "sim/msts/formats/path.h"

#include "sim/common/memory.h"

enum { NOT_FOR_PLAYER = 0x20, NODE_REVERSES = 0x1, POINT_AT_JUNCTION = 2 };

typedef struct path_node {
    uint32_t flags, next, point;
    bool visited;
} path_node;

typedef struct tables {
    msts_waypoint *points;
    path_node *nodes;
    size_t point_count, node_count;
} tables;

static void read_description(msts_reader *r, msts_path *path, tables *t) {
    MSTS_EACH(r, field) {
        if (field.token == T_NAME) {
            path->name = msts_text(r);
        } else if (field.token == T_TRPATHSTART) {
            path->start = msts_text(r);
        } else if (field.token == T_TRPATHEND) {
            path->end = msts_text(r);
        } else if (field.token == T_TRPATHFLAGS) {
            path->for_player = !(msts_flags(r) & NOT_FOR_PLAYER);
        } else if (field.token == T_TRPATHNODES) {
            MSTS_EACH_LISTED(r, T_TRPATHNODE) {
                path_node node = {.flags = msts_flags(r)};
                node.next = msts_uint(r);
                msts_uint(r);
                node.point = msts_uint(r);
                if (msts_has_room(r, t->node_count, MSTS_MAX_PATH_POINTS, "points")) {
                    SIM_APPEND(t->nodes, t->node_count, node);
                }
            }
        }
    }
}

static void chain(msts_path *path, tables *t) {
    uint32_t i = 0;
    for (; i < t->node_count && !t->nodes[i].visited && t->nodes[i].point < t->point_count;
         i = t->nodes[i].next) {
        msts_waypoint point = t->points[t->nodes[i].point];
        point.reverses = t->nodes[i].flags & NODE_REVERSES;
        t->nodes[i].visited = true;
        SIM_APPEND(path->points, path->point_count, point);
    }
    if (i != UINT32_MAX && path->point_count >= 2) {
        msts_warn(path->file->warnings, MSTS_DAMAGED_FILE, path->file->label,
                  "%s: its list of points is broken after %zu, so it ends there", path->file->label,
                  path->point_count);
    }
}

bool msts_read_path(const msts_file *file, msts_path *path, sim_error *error) {
    *path = (msts_path){.file = file, .name = "", .start = "", .end = "", .for_player = true};
    tables t = {0};
    msts_reader r;
    msts_open(&r, file, &path->strings);
    MSTS_EACH(&r, block) {
        if (block.token == T_TRACKPATH) {
            read_description(&r, path, &t);
        } else if (block.token == T_TRACKPDPS) {
            MSTS_EACH_OF(&r, T_TRACKPDP) {
                msts_waypoint point = {.position = msts_read_point(&r)};
                point.at_junction = msts_uint(&r) == POINT_AT_JUNCTION;
                if (msts_has_room(&r, t.point_count, MSTS_MAX_PATH_POINTS, "points")) {
                    SIM_APPEND(t.points, t.point_count, point);
                }
            }
        }
    }
    chain(path, &t);
    if (path->point_count < 2) {
        msts_fail(&r, "it is damaged, or is no path: it has fewer than two points");
    }
    free(t.points);
    free(t.nodes);
    return msts_close(&r, error);
}

void msts_path_free(msts_path *path) {
    free(path->points);
    msts_strings_free(&path->strings);
    *path = (msts_path){0};
}
