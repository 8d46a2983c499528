/* A flight over an endless world, with a content type and a shader of its own. Tiles are built on
 * the loader as they come near, and evicted as the budget fills. The arrow keys steer. */
#include <headway/headway.h>

#include <math.h>

enum { TILE_M = 256, CELLS = 16, SIDE = CELLS + 1, RANGE_TILES = 8, SPEED_M_PER_S = 120 };

typedef struct world {
    hw_content_type tiles; /* keyed by column and row; each one's data is an hw_mesh */
    hw_material ground;
    double x, z, heading_rad;
} world;

static const hw_shader_desc GROUND_SHADER = {
    .name = "ground",
    .vertex = "layout(location = 0) in vec3 position;\n"
              "layout(location = 1) in vec3 normal;\n"
              "centroid out vec3 world, up;\n"
              "centroid out float height;\n"
              "void main() {\n"
              "    height = position.y;\n"
              "    world = hw_world(vec3(position.x, max(height, 0), position.z));\n"
              "    up = hw_normal(normal);\n"
              "    gl_Position = hw_clip(world);\n"
              "}",
    .fragment =
        "centroid in vec3 world, up;\n"
        "centroid in float height;\n"
        "out vec4 color;\n"
        "void main() {\n"
        "    vec3 grass = vec3(0.25, 0.5, 0.15), rock = vec3(0.5, 0.45, 0.4);\n"
        "    vec3 land = mix(rock, grass, smoothstep(0.75, 0.9, up.y));\n"
        "    land = mix(land, vec3(1), smoothstep(150, 170, height));\n"
        "    color.rgb = height > 0 ? hw_shade(land, up, world)\n"
        "                           : hw_shade(vec3(0.1, 0.3, 0.6), vec3(0, 1, 0), world);\n"
        "    color.a = 1;\n"
        "}",
};

static double height_m(double x, double z) {
    double height = 50, size_m = 330;
    for (int octave = 0; octave < 5; octave++) {
        height += 0.3 * size_m * sin(x / size_m + sin(z / size_m)) * cos(z / size_m + octave);
        const double turned_x = 0.8 * x + 0.6 * z;
        z = 0.8 * z - 0.6 * x;
        x = turned_x;
        size_m *= 0.48;
    }
    return height;
}

/* Runs on the loader, and may take as long as it likes. */
static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    hw_vertex vertices[SIDE * SIDE];
    uint32_t indices[6 * CELLS * CELLS], index_count = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t column = i % SIDE, row = i / SIDE;
        const float east = (float)column * TILE_M / CELLS, south = (float)row * TILE_M / CELLS;
        const double x = (double)request->key.x * TILE_M + east;
        const double z = (double)request->key.y * TILE_M + south;
        const double y = height_m(x, z);
        vertices[i] = (hw_vertex){
            .position = {east, (float)y, south},
            .normal = {(float)(y - height_m(x + 1, z)), 1, (float)(y - height_m(x, z + 1))}};
        const uint32_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
        for (int corner = 0; corner < 6 && column < CELLS && row < CELLS; corner++) {
            indices[index_count++] = i + corners[corner];
        }
    }
    hw_mesh *mesh = request->data;
    *mesh = hw_load_mesh(load, &(hw_mesh_desc){.vertices = vertices,
                                               .vertex_count = SIDE * SIDE,
                                               .indices = indices,
                                               .index_count = index_count});
    return HW_OK;
}

static void update(hw_frame *frame, void *user) {
    world *w = user;
    const hw_input *input = hw_frame_input(frame);
    const double elapsed_s = hw_frame_time(frame)->sim_delta_s;
    w->heading_rad += (input->down[HW_KEY_RIGHT] - input->down[HW_KEY_LEFT]) * elapsed_s;
    w->x += sin(w->heading_rad) * SPEED_M_PER_S * elapsed_s;
    w->z -= cos(w->heading_rad) * SPEED_M_PER_S * elapsed_s;
}

/* Wants a tile if it is in range, the nearest most, and draws it if it has come and is in view. */
static void draw_tile(hw_frame *frame, const world *w, int64_t column, int64_t row) {
    const double x = (double)column * TILE_M, z = (double)row * TILE_M;
    const double distance_m = hypot(x + TILE_M / 2.0 - w->x, z + TILE_M / 2.0 - w->z);
    if (distance_m > RANGE_TILES * TILE_M) {
        return;
    }
    const hw_content tile = hw_want(frame, w->tiles, HW_KEY(column, row), (float)-distance_m);
    const double low[3] = {x, 0, z}, high[3] = {x + TILE_M, 250, z + TILE_M};
    if (tile.state == HW_CONTENT_READY && hw_view_sees_box(hw_frame_view(frame), low, high)) {
        const hw_mesh *mesh = tile.data;
        hw_draw(frame,
                &(hw_draw_desc){.mesh = *mesh, .material = w->ground, .position = {x, 0, z}});
    }
}

static void draw(hw_frame *frame, void *user) {
    const world *w = user;
    const hw_light sun = {.direction = {1, 0.8f, 0.3f},
                          .color = {0.9f, 0.85f, 0.75f},
                          .ambient = {0.3f, 0.33f, 0.4f},
                          .fog_m = (RANGE_TILES - 1) * TILE_M};
    const hw_camera camera = {
        .position = {w->x, 280, w->z},
        .forward = {(float)sin(w->heading_rad), -0.3f, (float)-cos(w->heading_rad)},
        .near_m = 5};
    hw_pass_begin(
        frame,
        &(hw_pass_desc){.camera = camera, .light = &sun, .clear_color = {0.7f, 0.8f, 0.9f, 1}});

    const int64_t column = (int64_t)floor(w->x / TILE_M), row = (int64_t)floor(w->z / TILE_M);
    for (int south = -RANGE_TILES; south <= RANGE_TILES; south++) {
        for (int east = -RANGE_TILES; east <= RANGE_TILES; east++) {
            draw_tile(frame, w, column + east, row + south);
        }
    }
    hw_draw_stats(frame, 8, 8);
}

int main(void) {
    world w = {.x = 1e7}; /* 10,000 km out, where a float could not tell one metre from the next */
    const hw_engine_desc desc = {.window.title = "Headway: streaming",
                                 .limits.content_bytes = 8 << 20,
                                 .update = update,
                                 .draw = draw,
                                 .user = &w};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    const hw_shader shader = hw_shader_create(engine, &GROUND_SHADER);
    w.ground = hw_material_create(engine, &(hw_material_desc){.shader = shader});
    w.tiles = hw_content_type_add(
        engine,
        &(hw_content_type_desc){.name = "tile", .data_size = sizeof(hw_mesh), .load = load_tile});
    hw_engine_run(engine);
    hw_engine_destroy(engine);
    return 0;
}
