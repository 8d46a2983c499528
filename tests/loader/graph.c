#include "tests/loader/graph.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Check's own assertions take a lock even when they pass, which would hide races. */
#define REQUIRE(condition) ((condition) ? (void)0 : ck_abort_msg("failed: %s", #condition))

node_graph graph;
node *const nodes = graph.nodes;

static hw_texture make_textures(hw_load *load, int count) {
    static const uint32_t texel;
    hw_texture texture = {0};
    for (int i = 0; i < count; i++) {
        texture = hw_load_texture(load, &(hw_texture_desc){1, 1, .pixels = HW_BYTES(texel)});
    }
    return texture;
}

static uint32_t need(hw_load *load, int number, bool optional) {
    char label[16];
    snprintf(label, sizeof label, "%d.bin", number);
    return hw_load_need(load, &(hw_need_desc){graph.types[nodes[number].type], HW_KEY(number),
                                              HW_BYTES(number), label, optional});
}

static hw_result decode(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    node_data *data = request->data;
    const node *self = &nodes[data->node];
    REQUIRE(*(const int *)request->params.data == data->node);
    data->texture = make_textures(load, self->textures);
    hw_load_add_bytes(load, self->bytes);
    for (uint32_t i = 0; i < MOST_NEEDS && self->needs[i]; i++) {
        REQUIRE(need(load, self->needs[i], self->optional >> i & 1) == i);
    }
    return self->fails ? hw_load_fail(load, "corrupt") : HW_OK;
}

static hw_result load_node(hw_load *load, const hw_load_request *request, void *user) {
    node *self = &nodes[request->key.x];
    node_data *data = request->data;
    *data = (node_data){(int)request->key.x, ++self->loads, .alive = malloc(sizeof(int))};
    *data->alive = 1;
    self->loaded_as = ++graph.loads;
    const int alive = ++graph.alive;
    if (alive > graph.most_alive) {
        graph.most_alive = alive;
    }
    if (self->read == READ_BLOCKS) {
        decode(load, request, user); /* a reason that it records fails the load all the same */
    } else if (self->read == READ_IS_QUICK) {
        REQUIRE(hw_load_resume(hw_load_suspend(load, decode)) || hw_load_should_stop(load));
    } else {
        self->suspension = hw_load_suspend(load, decode);
        self->suspensions++;
    }
    return HW_OK;
}

static hw_result finish_node(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    node_data *data = request->data;
    node *self = &nodes[data->node];
    self->finishes++;
    bool has_late_need = false;
    for (uint32_t i = 0; i < request->need_count; i++) {
        const hw_content *found = &request->needs[i];
        REQUIRE(found->state != HW_CONTENT_PENDING && found->state != HW_CONTENT_ABSENT);
        REQUIRE(found->state != HW_CONTENT_FAILED || strlen(found->error) > 0);
        data->needs[i] = found->data;
        has_late_need |= self->needs[i] == 0;
    }
    if (self->late_need && !has_late_need) {
        need(load, self->late_need, false);
        return HW_OK;
    }
    make_textures(load, self->late_textures);
    if (data->needs[0]) {
        data->material =
            hw_load_material(load, &(hw_material_desc){.textures = {data->needs[0]->texture}});
    }
    return HW_OK;
}

static void check_alive(const node_data *data) {
    REQUIRE(*data->alive == 1);
    for (int i = 0; i < MOST_NEEDS; i++) {
        REQUIRE(!data->needs[i] || *data->needs[i]->alive == 1);
    }
}

static void unload_node(void *pointer, void *user) {
    (void)user;
    const node_data *data = pointer;
    check_alive(data);
    *data->alive = 0;
    free(data->alive);
    nodes[data->node].unloads++;
    graph.alive--;
}

static hw_content peek(hw_frame *frame, int number) {
    const hw_content_type type = graph.types[nodes[number].type];
    return type.id ? hw_peek(frame, type, HW_KEY(number)) : (hw_content){0};
}

static bool is_ready(hw_frame *frame, int number) {
    return peek(frame, number).state == HW_CONTENT_READY;
}

/* The engine says so if a material or its texture is stale. */
static void draw_nodes(hw_frame *frame, void *user) {
    (void)user;
    for (int number = 1; number <= graph.count; number++) {
        node *self = &nodes[number];
        if (self->wanted && (!self->if_ready || is_ready(frame, self->if_ready)) &&
            (!self->unless_ready || !is_ready(frame, self->unless_ready))) {
            hw_want_with(
                frame, graph.types[self->type],
                &(hw_want_desc){HW_KEY(number), self->priority, .params = HW_BYTES(number)});
        }
        self->seen = peek(frame, number);
        const node_data *data = self->seen.data;
        if (data) {
            check_alive(data);
            hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(graph.engine)->quad,
                                           .material = data->material});
        }
    }
}

void graph_create(int mode, hw_engine_desc desc, int count) {
    memset(&graph, 0, sizeof graph);
    graph.count = count;
    desc.draw = draw_nodes;
    desc.time.skip_start_hold = true;
    graph.engine = rig_create(mode, desc);
    for (int type = 0; type < NODE_TYPES; type++) {
        graph.types[type] = hw_content_type_add(
            graph.engine, &(hw_content_type_desc){"node", sizeof(node_data), load_node, unload_node,
                                                  .finish = type == FINISHED ? finish_node : NULL});
    }
}

void graph_destroy(void) {
    rig_destroy(graph.engine);
    ck_assert_int_eq(graph.alive, 0);
}

hw_content_stats graph_stats(void) {
    return hw_engine_stats(graph.engine).content;
}

const node_data *graph_data(int number) {
    ck_assert_int_eq(nodes[number].seen.state, HW_CONTENT_READY);
    return nodes[number].seen.data;
}
