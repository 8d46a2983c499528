/* A shape file as content: one mesh, at rest, whose parts each have one coat. It needs its images.
 */
#pragma once

#include "tools/viewer/shapes/image.h"

typedef struct vw_shape_part {
    uint32_t first_index, index_count;
    uint32_t level;
    uint32_t node; /* a signal's own, or the wheel or bogie that carries it; or MSTS_NONE */
    vw_coat coat;
} vw_shape_part;

typedef struct vw_shape {
    hw_mesh mesh;
    vw_shape_part *parts; /* by level; none if the file is damaged */
    size_t part_count;
    msts_shape outline; /* its nodes, levels and bounds, and no geometry */

    struct vw_shape_group *groups; /* between the two stages */
    size_t group_count;
} vw_shape;

typedef struct vw_shape_request {
    const msts_file *file;
    const msts_file *vehicle_folder; /* NULL for scenery */
    vw_look look;
} vw_shape_request;

hw_content_type shape_add_type(vw_library *library);

typedef enum vw_node_role { NODE_FIXED, NODE_BOGIE, NODE_WHEELS } vw_node_role;

vw_node_role shape_node_role(const msts_node *node);

/** The first from `node` upwards that is a bogie or wheels, or MSTS_NONE. */
uint32_t shape_moving_node(const msts_shape *outline, uint32_t node);

/** For hw_draw_desc.transform: the axes, without the origin. */
void shape_matrix(const msts_transform *place, float matrix[16]);
