/* A world of numbered nodes that need each other. A test describes them, says what the drawer
 * wants, and runs frames. The drawer checks that whatever is READY is whole, and draws it. */
#pragma once

#include "tests/support/rig.h"

enum { NODES = 600, MOST_NEEDS = 4 };

/** Types. Only the first has a second stage. */
enum { FINISHED, PLAIN, NODE_TYPES };

typedef enum node_read { READ_BLOCKS, READ_IS_QUICK, READ_WAITS } node_read;

typedef struct node_data {
    int node;
    int serial; /* which load of its node this is */
    hw_texture texture;
    hw_material material;                      /* with its first need's texture */
    const struct node_data *needs[MOST_NEEDS]; /* as `finish` found them */
    int *alive;                                /* on the heap, for AddressSanitizer */
} node_data;

typedef struct node {
    /* Set by the test, while it is not loading. */
    int type;
    int needs[MOST_NEEDS]; /* up to the first zero */
    int late_need;         /* named by `finish` */
    unsigned optional;     /* a bit for each */
    uint32_t bytes;
    int textures, late_textures;
    node_read read;
    _Atomic bool fails;

    /* Set by the test, between frames. */
    bool wanted;
    float priority;
    int if_ready, unless_ready; /* conditions of the want, on other nodes */

    /* What happened. */
    hw_content seen;
    hw_suspension suspension;
    _Atomic int loaded_as;                             /* its last load's place among all, from 1 */
    _Atomic int loads, unloads, finishes, suspensions; /* the last publishes `suspension` */
} node;

typedef struct node_graph {
    hw_engine *engine;
    hw_content_type types[NODE_TYPES];
    node nodes[NODES];
    int count; /* the drawer looks at nodes from 1 to this */
    _Atomic int loads, alive, most_alive;
} node_graph;

extern node_graph graph;
extern node *const nodes;

/** Forgets the last graph, and makes `graph.engine` with no starting hold. */
void graph_create(int mode, hw_engine_desc desc, int count);

/** Destroys the engine, and checks that each load which succeeded was unloaded once. */
void graph_destroy(void);

hw_content_stats graph_stats(void);
const node_data *graph_data(int number);
