/* Chunks to walk on and dig, behind a menu and a loading screen.
 *
 * The game remembers only which cells were dug. It hands a chunk's list to the loader as the want's
 * parameters, and the list's length as its version. So digging reloads the chunk while the old one
 * stays on screen, an evicted chunk comes back with its holes, and no thread needs a lock. */
#include <headway/headway.h>

#include <math.h>
#include <stdlib.h>

enum { SIDE = 32, HEIGHT = 16, WORLD_CHUNKS = 64, RANGE_CHUNKS = 2 };

static const double EYE_M = 1.6, REACH_M = 5, WALK_M_PER_S = 5, JUMP_M_PER_S = 7.5;
static const double GRAVITY_M_PER_S2 = 22, RAD_PER_PIXEL = 0.003;

typedef struct cell {
    int x, y, z; /* within its chunk */
} cell;

typedef struct chunk {
    bool solid[SIDE][HEIGHT][SIDE];
    hw_mesh mesh;
} chunk;

typedef struct holes {
    cell *cells;
    size_t count;
} holes;

typedef struct game {
    hw_content_type chunks;
    holes dug[WORLD_CHUNKS][WORLD_CHUNKS];
    bool playing;
    double feet[3], feet_before[3]; /* after the latest step, and after the one before */
    double rise_m_per_s, yaw_rad, pitch_rad;
} game;

/* ---- On the loader ---- */

static int ground_height(int64_t world_x, int64_t world_z) {
    const double x = (double)world_x, z = (double)world_z;
    return (int)(8 + 3.5 * sin(x / 13) * cos(z / 17) + 1.5 * sin((x + z) / 7));
}

/* Beyond the chunk counts as air. That costs some hidden faces, but no chunk depends on another,
 * so none can show a gap while its neighbour reloads. */
static bool is_solid_in(const chunk *c, int x, int y, int z) {
    const bool inside = x >= 0 && x < SIDE && y < HEIGHT && z >= 0 && z < SIDE;
    return y < 0 || (inside && c->solid[x][y][z]);
}

/* Writes the faces of a cell that touch air, and returns how many vertices they take. */
static uint32_t build_faces(const chunk *c, cell at, bool grass, hw_vertex *vertices) {
    static const int CORNERS[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    uint32_t count = 0;
    for (int face = 0; face < 6; face++) {
        const int axis = face / 2, far = face % 2;
        int out[3] = {0};
        out[axis] = far ? 1 : -1;
        if (is_solid_in(c, at.x + out[0], at.y + out[1], at.z + out[2])) {
            continue;
        }
        const bool green = grass && out[1] > 0;
        const uint8_t shade = (uint8_t)(140 + (at.x * 7 + at.y * 13 + at.z * at.x * 5) % 24);
        for (int i = 0; i < 6; i++) {
            hw_vertex *v = &vertices[count++];
            *v = (hw_vertex){.position = {(float)at.x, (float)at.y, (float)at.z},
                             .color = {green ? 70 : shade, green ? shade : 100, 50, 255}};
            v->normal[axis] = (float)out[axis];
            v->position[axis] += (float)far;
            v->position[(axis + 1) % 3] += (float)CORNERS[i][!far];
            v->position[(axis + 2) % 3] += (float)CORNERS[i][far];
        }
    }
    return count;
}

static cell nth_cell(int n) {
    return (cell){n / SIDE / HEIGHT, n / SIDE % HEIGHT, n % SIDE};
}

static hw_result load_chunk(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    enum { CELLS = SIDE * HEIGHT * SIDE, MOST_VERTICES = 6 * 6 * CELLS };
    chunk *c = request->data;
    int heights[SIDE][SIDE];
    for (int x = 0; x < SIDE; x++) {
        for (int z = 0; z < SIDE; z++) {
            heights[x][z] = ground_height(request->key.x * SIDE + x, request->key.y * SIDE + z);
            for (int y = 0; y < heights[x][z]; y++) {
                c->solid[x][y][z] = true;
            }
        }
    }
    const cell *dug = request->params.data;
    for (size_t i = 0; i < request->params.size / sizeof *dug; i++) {
        c->solid[dug[i].x][dug[i].y][dug[i].z] = false;
    }

    hw_vertex *vertices = malloc(MOST_VERTICES * sizeof *vertices);
    if (!vertices) {
        return hw_load_fail(load, "no memory for its vertices");
    }
    uint32_t count = 0;
    for (int n = 0; n < CELLS; n++) {
        const cell at = nth_cell(n);
        if (c->solid[at.x][at.y][at.z]) {
            count += build_faces(c, at, at.y == heights[at.x][at.z] - 1, vertices + count);
        }
    }
    c->mesh = hw_load_mesh(load, &(hw_mesh_desc){.vertices = vertices, .vertex_count = count});
    free(vertices);
    return HW_OK;
}

/* ---- On the updater: the game ---- */

typedef struct place {
    int column, row;
    cell cell;
    chunk *chunk; /* NULL outside the world, and where nothing has loaded */
} place;

static place locate(hw_frame *frame, const game *g, double x, double y, double z) {
    place p = {.column = (int)floor(x / SIDE), .row = (int)floor(z / SIDE)};
    p.cell = (cell){(int)floor(x) - p.column * SIDE, (int)floor(y), (int)floor(z) - p.row * SIDE};
    p.chunk = hw_peek(frame, g->chunks, HW_KEY(p.column, p.row)).data;
    return p;
}

static bool is_solid(place p) {
    return !p.chunk || is_solid_in(p.chunk, p.cell.x, p.cell.y, p.cell.z);
}

/* Moves the player along one axis, unless a corner of their box would end up inside something. */
static bool try_move(hw_frame *frame, game *g, int axis, double distance_m) {
    double to[3] = {g->feet[0], g->feet[1], g->feet[2]};
    to[axis] += distance_m;
    for (int i = 0; i < 12; i++) {
        const double x = to[0] + (i & 1 ? 0.3 : -0.3), z = to[2] + (i & 2 ? 0.3 : -0.3);
        if (is_solid(locate(frame, g, x, to[1] + 0.9 * (i >> 2), z))) {
            return false;
        }
    }
    g->feet[axis] = to[axis];
    return true;
}

static void step(hw_frame *frame, void *user) {
    game *g = user;
    if (!g->playing) {
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        g->feet_before[axis] = g->feet[axis];
    }
    const bool *down = hw_frame_input(frame)->down;
    const double step_s = hw_frame_time(frame)->step_s;
    const double ahead_m = (down[HW_KEY_W] - down[HW_KEY_S]) * WALK_M_PER_S * step_s;
    const double right_m = (down[HW_KEY_D] - down[HW_KEY_A]) * WALK_M_PER_S * step_s;
    try_move(frame, g, 0, ahead_m * sin(g->yaw_rad) + right_m * cos(g->yaw_rad));
    try_move(frame, g, 2, right_m * sin(g->yaw_rad) - ahead_m * cos(g->yaw_rad));
    g->rise_m_per_s -= GRAVITY_M_PER_S2 * step_s;
    if (!try_move(frame, g, 1, g->rise_m_per_s * step_s)) {
        g->rise_m_per_s = g->rise_m_per_s < 0 && down[HW_KEY_SPACE] ? JUMP_M_PER_S : 0;
    }
}

static hw_camera camera_of(const hw_frame *frame, const game *g) {
    const double level = cos(g->pitch_rad), fraction = hw_frame_time(frame)->step_fraction;
    hw_camera camera = {.forward = {(float)(level * sin(g->yaw_rad)), (float)sin(g->pitch_rad),
                                    (float)(-level * cos(g->yaw_rad))},
                        .far_m = 200};
    for (int i = 0; i < 3; i++) {
        camera.position[i] = g->feet_before[i] + (g->feet[i] - g->feet_before[i]) * fraction;
    }
    camera.position[1] += EYE_M;
    return camera;
}

static void remove_cell(game *g, place p) {
    holes *dug = &g->dug[p.column][p.row];
    cell *cells = realloc(dug->cells, (dug->count + 1) * sizeof *cells);
    if (cells) {
        cells[dug->count++] = p.cell;
        dug->cells = cells;
        p.chunk->solid[p.cell.x][p.cell.y][p.cell.z] = false; /* felt at once, and seen soon */
    }
}

static void dig(hw_frame *frame, game *g) {
    enum { PROBES = 200 };
    const hw_camera eye = camera_of(frame, g);
    for (int i = 0; i < PROBES; i++) {
        const double far_m = REACH_M * i / PROBES;
        const place p = locate(frame, g, eye.position[0] + eye.forward[0] * far_m,
                               eye.position[1] + eye.forward[1] * far_m,
                               eye.position[2] + eye.forward[2] * far_m);
        if (is_solid(p)) {
            if (p.chunk && p.cell.y >= 0) {
                remove_cell(g, p);
            }
            return;
        }
    }
}

static void set_playing(hw_engine *engine, game *g, bool playing) {
    g->playing = playing;
    hw_window_send(engine,
                   &(hw_window_request){.type = HW_WINDOW_SET_CURSOR,
                                        .cursor = playing ? HW_CURSOR_CAPTURED : HW_CURSOR_NORMAL});
    if (playing) {
        hw_time_hold(engine); /* the loading screen: only `draw` runs until its chunks are there */
    }
}

static void update(hw_frame *frame, void *user) {
    game *g = user;
    const hw_input *input = hw_frame_input(frame);
    if (input->pressed[g->playing ? HW_KEY_ESCAPE : HW_KEY_ENTER]) {
        set_playing(hw_frame_engine(frame), g, !g->playing);
    } else if (g->playing) {
        g->yaw_rad += input->motion[0] * RAD_PER_PIXEL;
        g->pitch_rad = fmax(-1.55, fmin(g->pitch_rad - input->motion[1] * RAD_PER_PIXEL, 1.55));
        if (input->pressed[HW_MOUSE_LEFT]) {
            dig(frame, g);
        }
    }
}

/* ---- On the updater: the picture ---- */

static void draw_chunk(hw_frame *frame, const game *g, int column, int row) {
    const double low[3] = {column * SIDE, 0, row * SIDE};
    const double high[3] = {low[0] + SIDE, HEIGHT, low[2] + SIDE};
    const double distance_m =
        hypot(low[0] + SIDE / 2.0 - g->feet[0], low[2] + SIDE / 2.0 - g->feet[2]);
    const holes *dug = &g->dug[column][row];
    const hw_want_desc want = {.key = HW_KEY(column, row),
                               .priority = (float)-distance_m,
                               .version = 1 + dug->count,
                               .params = {dug->cells, dug->count * sizeof(cell)}};
    const chunk *c = hw_want_with(frame, g->chunks, &want).data;
    if (c && !hw_frame_time(frame)->holding && hw_view_sees_box(hw_frame_view(frame), low, high)) {
        hw_draw(frame, &(hw_draw_desc){.mesh = c->mesh, .position = {low[0], 0, low[2]}});
    }
}

static void draw_chunks(hw_frame *frame, const game *g) {
    const int here_column = (int)(g->feet[0] / SIDE), here_row = (int)(g->feet[2] / SIDE);
    for (int row = here_row - RANGE_CHUNKS; row <= here_row + RANGE_CHUNKS; row++) {
        for (int column = here_column - RANGE_CHUNKS; column <= here_column + RANGE_CHUNKS;
             column++) {
            if (column >= 0 && column < WORLD_CHUNKS && row >= 0 && row < WORLD_CHUNKS) {
                draw_chunk(frame, g, column, row);
            }
        }
    }
}

static void draw(hw_frame *frame, void *user) {
    const game *g = user;
    const hw_light sun = {.direction = {0.5f, 1, 0.25f},
                          .color = {0.6f, 0.6f, 0.6f},
                          .ambient = {0.5f, 0.5f, 0.5f},
                          .fog_m = RANGE_CHUNKS * SIDE};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera_of(frame, g),
                                         .light = &sun,
                                         .clear_color = {0.4f, 0.6f, 0.9f, 1}});
    const float x = (float)hw_frame_input(frame)->width / 2;
    const float y = (float)hw_frame_input(frame)->height / 2;
    hw_text_desc text = {.x = x, .y = y - 64, .size_px = 32, .align = HW_ALIGN_CENTER};
    if (!g->playing) {
        text.text = "Press Enter to play\n\nW, A, S and D walk, and Space jumps.\n"
                    "The mouse looks and digs. Escape comes back here.";
        hw_draw_text(frame, &text);
        return;
    }
    draw_chunks(frame, g);
    hw_panel_desc panel = {.x = x - 2, .y = y - 2, .width = 4, .height = 4}; /* the sight */
    if (hw_frame_time(frame)->holding) {
        text.text = "Loading";
        hw_draw_text(frame, &text);
        panel.x = x - 200;
        panel.width = 400 * hw_frame_progress(frame).fraction;
    }
    hw_draw_panel(frame, &panel);
}

int main(void) {
    enum { MIDDLE = WORLD_CHUNKS * SIDE / 2 };
    static game g = {.feet = {MIDDLE + 0.5, HEIGHT, MIDDLE + 0.5},
                     .feet_before = {MIDDLE + 0.5, HEIGHT, MIDDLE + 0.5}};
    const hw_engine_desc desc = {.window.title = "Headway: voxels",
                                 .limits.content_bytes = 32 << 20,
                                 .step = step,
                                 .update = update,
                                 .draw = draw,
                                 .user = &g};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    g.chunks = hw_content_type_add(
        engine,
        &(hw_content_type_desc){.name = "chunk", .data_size = sizeof(chunk), .load = load_chunk});
    hw_engine_run(engine);
    hw_engine_destroy(engine);
    for (int i = 0; i < WORLD_CHUNKS * WORLD_CHUNKS; i++) {
        free(g.dug[i / WORLD_CHUNKS][i % WORLD_CHUNKS].cells);
    }
    return 0;
}
