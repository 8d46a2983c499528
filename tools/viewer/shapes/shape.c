#include "tools/viewer/shapes/shape.h"

#include "sim/common/memory.h"

#include <string.h>
#include <strings.h>

/* Parts of the file that are drawn as one. */
typedef struct vw_shape_group {
    vw_shape_part part;
    msts_surface surface;
    uint32_t need;
} group;

static bool is_numbered(const char *name, const char *stem) {
    const size_t length = strlen(stem);
    return strncasecmp(name, stem, length) == 0 && name[length] &&
           name[length + strspn(name + length, "0123456789")] == '\0';
}

vw_node_role shape_node_role(const msts_node *node) {
    if (node->parent == MSTS_NONE) {
        return NODE_FIXED;
    }
    return is_numbered(node->name, "BOGIE")
               ? NODE_BOGIE
               : (is_numbered(node->name, "WHEELS") ? NODE_WHEELS : NODE_FIXED);
}

uint32_t shape_moving_node(const msts_shape *outline, uint32_t node) {
    while (node != MSTS_NONE && shape_node_role(&outline->nodes[node]) == NODE_FIXED) {
        node = outline->nodes[node].parent;
    }
    return node;
}

void shape_matrix(const msts_transform *place, float matrix[16]) {
    memcpy(matrix,
           (const float[16]){XYZ_FLOAT(place->x), 0, XYZ_FLOAT(place->y), 0,
                             XYZ_FLOAT(place->z), [15] = 1},
           sizeof(float[16]));
}

static bool is_like(const group *a, const group *b) {
    const msts_surface *s = &a->surface, *t = &b->surface;
    return a->part.node == b->part.node && s->image == t->image && s->blend == t->blend &&
           s->lighting == t->lighting && s->wrap == t->wrap && s->alpha_test == t->alpha_test;
}

/* Returns each part's group, or MSTS_NONE if it is not shown. Groups keep the order of the file. */
static uint32_t *find_groups(vw_shape *self, const vw_shape_request *wanted, bool is_signal,
                             bool hides_lights) {
    const msts_shape *file = &self->outline;
    uint32_t *group_of = SIM_NEW(uint32_t, file->part_count);
    size_t level_start = 0;
    for (size_t i = 0; i < file->part_count; i++) {
        const msts_part *part = &file->parts[i];
        group own = {{.level = part->level, .node = is_signal ? part->node : MSTS_NONE},
                     part->surface,
                     NO_NEED};
        if (wanted->vehicle_folder) {
            own.part.node = shape_moving_node(file, part->node);
        }
        level_start = i > 0 && part[-1].level != part->level ? self->group_count : level_start;
        size_t found = level_start;
        while (found < self->group_count && !is_like(&self->groups[found], &own)) {
            found++;
        }
        group_of[i] = hides_lights && part->sub_object == 1 ? MSTS_NONE : (uint32_t)found;
        if (group_of[i] == self->group_count) {
            SIM_APPEND(self->groups, self->group_count, own);
        }
        if (group_of[i] != MSTS_NONE) {
            self->groups[found].part.index_count += part->index_count;
        }
    }
    return group_of;
}

static vw_textured_vertex at_rest(const msts_vertex *v, const msts_transform *rest) {
    return textured_vertex(msts_place(rest, VEC(v->position[0], v->position[1], v->position[2])),
                           msts_turn(rest, VEC(v->normal[0], v->normal[1], v->normal[2])), v->uv[0],
                           v->uv[1]);
}

static void build_mesh(vw_shape *self, hw_load *load, const uint32_t *group_of) {
    const msts_shape *file = &self->outline;
    uint32_t index_count = 0;
    for (size_t i = 0; i < self->group_count; i++) {
        self->groups[i].part.first_index = index_count;
        index_count += self->groups[i].part.index_count;
        self->groups[i].part.index_count = 0;
    }
    /* A vertex is copied again if a part under another node uses it. */
    struct {
        uint32_t node_after, index;
    } *copies = sim_allocate(file->vertex_count, sizeof *copies);
    vw_textured_vertex *vertices = NULL;
    size_t vertex_count = 0;
    uint32_t *indices = SIM_NEW(uint32_t, index_count);
    for (size_t i = 0; i < file->part_count; i++) {
        const msts_part *from = &file->parts[i];
        for (uint32_t k = 0; group_of[i] != MSTS_NONE && k < from->index_count; k++) {
            const uint32_t v = file->indices[from->first_index + k];
            if (copies[v].node_after != from->node + 1) {
                copies[v].node_after = from->node + 1;
                copies[v].index = (uint32_t)vertex_count;
                SIM_APPEND(vertices, vertex_count,
                           at_rest(&file->vertices[v], &file->nodes[from->node].rest));
            }
            vw_shape_part *to = &self->groups[group_of[i]].part;
            indices[to->first_index + to->index_count++] = copies[v].index;
        }
    }
    self->mesh = textured_mesh(load, vertices, vertex_count, indices, index_count);
    free(indices);
    free(vertices);
    free(copies);
}

static void need_images(vw_shape *self, const vw_library *library, hw_load *load,
                        const vw_shape_request *wanted, msts_shape_notes notes) {
    const msts_climate climate = wanted->look.climate;
    const msts_texture_search search =
        wanted->vehicle_folder
            ? msts_vehicle_search(wanted->vehicle_folder, wanted->file, notes, climate)
            : msts_shape_search(library->route, wanted->file, notes, climate);
    for (size_t i = 0; i < self->group_count; i++) {
        msts_surface *surface = &self->groups[i].surface;
        if (surface->image != MSTS_NONE) {
            const char *name = self->outline.images[surface->image];
            const msts_file *lit =
                wanted->look.night ? msts_find_night_texture(&search, name) : NULL;
            surface->lighting = lit ? MSTS_FULL_BRIGHT : surface->lighting;
            self->groups[i].need = image_need(
                library, load, lit ? lit : msts_find_texture(&search, name), surface->wrap);
        }
    }
}

static hw_result load_shape(hw_load *load, const hw_load_request *request, void *user) {
    const vw_library *library = user;
    const vw_shape_request *wanted = request->params.data;
    vw_shape *self = request->data;
    msts_shape *file = &self->outline;
    sim_error error;
    if (!msts_read_shape(wanted->file, file, &error)) {
        msts_warn_damaged(wanted->file, &error);
        msts_shape_free(file);
        return HW_OK;
    }
    const msts_shape_notes notes = msts_read_shape_notes(wanted->file);
    const bool is_signal =
        library->route && msts_signal_shape_of(&library->route->signals, wanted->file->name);
    uint32_t *group_of =
        find_groups(self, wanted, is_signal, notes.night_sub_object && !wanted->look.night);
    build_mesh(self, load, group_of);
    need_images(self, library, load, wanted, notes);
    free(group_of);
    msts_shape_drop_geometry(file);
    hw_load_add_bytes(load, file->node_count * sizeof(msts_node) +
                                self->group_count * sizeof(vw_shape_part));
    return HW_OK;
}

static hw_result finish_shape(hw_load *load, const hw_load_request *request, void *user) {
    (void)load;
    vw_shape *self = request->data;
    for (size_t i = 0; i < self->group_count; i++) {
        group *g = &self->groups[i];
        const vw_coats coats = image_coats(user, need_data(request, g->need), g->surface);
        for (size_t k = 0; k < coats.count; k++) {
            g->part.coat = coats.items[k];
            SIM_APPEND(self->parts, self->part_count, g->part);
        }
    }
    free(self->groups);
    self->groups = NULL;
    return HW_OK;
}

static void unload_shape(void *data, void *user) {
    (void)user;
    vw_shape *self = data;
    free(self->groups);
    free(self->parts);
    msts_shape_free(&self->outline);
}

hw_content_type shape_add_type(vw_library *library) {
    return hw_content_type_add(library->scene->engine,
                               &(hw_content_type_desc){"shape", sizeof(vw_shape),
                                                       .load = load_shape, .finish = finish_shape,
                                                       .unload = unload_shape, .user = library});
}
