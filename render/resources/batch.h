/* A batch: primitives grouped into draw calls once. Its instances are the vertices of a mesh, whose
 * id, upload and deletion it shares; the rest is one block of memory, described here.
 *
 * Any thread makes a *plan*, which names other resources without looking at them. The updater
 * adopts a copy, since a loader frees what it allocated, and works out its bounds. */
#pragma once

#include <headway/batch.h>

#include "render/resources/resources.h"
#include "threads/queue.h"

/** Blended instances are kept sorted for looking along -x, +x, -y, +y, -z and +z. */
enum { HW__BATCH_ORDERS = 6 };

/** Calls that are queued as one: the opaque ones of a part and a material, or any other alone. */
typedef struct hw__batch_run {
    hw_material material;
    uint32_t first_call, call_count;
    uint32_t primitives;
    uint32_t tags;
    float near_m, far_m;
    float centre[3]; /* of its primitives' positions, from the batch's origin */
    bool has_orders; /* its instances come HW__BATCH_ORDERS times over */
} hw__batch_run;

/** What else there is to know of a call, which few frames need. */
typedef struct hw__batch_notes {
    hw__draw_state state;
    hw_mesh instances;
    hw_texture textures[HW_MAX_TEXTURES];
    float least[3][4], most[3][4]; /* of each number in its instances' rows */
} hw__batch_notes;

typedef enum hw__bounding {
    HW__BOUNDS_GIVEN,
    HW__BOUNDS_MEASURED,
    HW__BOUNDS_PARTIAL, /* good for distances, but not for culling */
} hw__bounding;

typedef struct hw__batch {
    double origin[3];
    hw__box bounds; /* from the origin */
    hw__bounding bounding;
    uint32_t run_count, call_count;
    hw__batch_run *runs;
    hw__batch_call *calls; /* these two by call */
    hw__batch_notes *notes;
    const hw_allocator *allocator;
    size_t size; /* of the block, which ends with the calls' uniforms */

    /* Of a plan. */
    const hw_draw_desc **draws; /* by instance, until it is packed */
    hw__node node;              /* for its maker */
} hw__batch;

/** Any thread: checks a descriptor, and fills in all of `transfer` but its id and its bytes. The
 *  caller frees `transfer->batch`, once it has been adopted or is not going to be. */
hw_result hw__batch_plan(hw__transfer *transfer, const hw_batch_desc *desc,
                         const hw__resources *resources, hw__reporter *reporter, const char *where);

/** Fills the transfer's bytes, while the descriptor lives. */
void hw__batch_pack(hw__transfer *transfer);

/** Takes NULL too. */
void hw__batch_free(hw__batch *batch);

/** Updater: gives a mesh's slot a copy of the plan. Without memory, reports that it has none. */
void hw__batch_adopt(hw__resources *resources, uint32_t slot, const hw__batch *plan);

/** Updater: measures every batch again, after a mesh that is in one has grown. */
void hw__batches_measure(hw__resources *resources);
