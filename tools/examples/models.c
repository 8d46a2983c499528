/* A city streamed from glTF files, which Assimp reads on the loader.
 *
 * A model needs its texture files, so all the models that name one share a copy. A file that cannot
 * be read shows as a magenta block, and one that is saved again reloads. Frames are drawn only when
 * something has changed. */
#include <headway/headway.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dirent.h>
#include <math.h>
#include <stb_image.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

enum { PATH_BYTES = 4096, RANGE_LOTS = 9 };

typedef struct part {
    hw_mesh mesh;
    float color[4];
    hw_texture texture;
    uint32_t need; /* from 1, if its texture is a file of its own */
} part;

typedef struct model {
    part *parts;
    uint32_t part_count;
    float low[3], high[3];
} model;

/* A file that has been read. The loader adds these, and the main loop watches them. */
typedef struct file {
    struct file *next;
    hw_content_type type;
    uint64_t stamp;
    char path[];
} file;

typedef struct city {
    hw_content_type models, textures;
    char (*paths)[PATH_BYTES];
    size_t model_count;
    _Atomic(file *) files;
    double centre[2], zoom;
    int picked[2]; /* a lot */
    bool has_pick;
} city;

/* ---- On the loader ---- */

/* Times are in seconds, so a file that is still that new gets one more stamp when it no longer is.
 */
static uint64_t stamp_of(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    return ((uint64_t)status.st_mtime << 32 ^ (uint64_t)status.st_size << 1) |
           (time(NULL) == status.st_mtime);
}

static void watch(city *c, hw_content_type type, const char *path) {
    file *f = c->files;
    while (f && strcmp(f->path, path) != 0) {
        f = f->next;
    }
    if (!f && (f = malloc(sizeof *f + strlen(path) + 1))) {
        *f = (file){c->files, type, stamp_of(path)};
        memcpy(f->path, path, strlen(path) + 1);
        c->files = f;
    }
}

static hw_result adopt_pixels(hw_load *load, stbi_uc *pixels, const int size[2],
                              hw_texture *texture) {
    if (!pixels) {
        return hw_load_fail(load, "cannot read the image: %s", stbi_failure_reason());
    }
    const hw_bytes bytes = {pixels, 4 * (size_t)size[0] * (size_t)size[1]};
    *texture = hw_load_texture(
        load, &(hw_texture_desc){size[0], size[1], .pixels = bytes, .mipmaps = true});
    stbi_image_free(pixels);
    return HW_OK;
}

static hw_result load_texture(hw_load *load, const hw_load_request *request, void *user) {
    city *c = user;
    watch(c, c->textures, request->params.data);
    int size[2];
    stbi_uc *pixels = stbi_load(request->params.data, &size[0], &size[1], NULL, 4);
    return adopt_pixels(load, pixels, size, request->data);
}

static hw_result load_material(hw_load *load, const city *c, const struct aiScene *scene,
                               const struct aiMaterial *material, const char *path, part *p) {
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(p->color, &color, sizeof p->color);
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != AI_SUCCESS) {
        return HW_OK;
    }
    const unsigned long index = strtoul(name.data + 1, NULL, 10);
    if (name.data[0] == '*' && index < scene->mNumTextures) {
        const struct aiTexture *image = scene->mTextures[index]; /* mWidth bytes of PNG or JPEG */
        int size[2];
        stbi_uc *pixels = stbi_load_from_memory((const stbi_uc *)image->pcData, (int)image->mWidth,
                                                &size[0], &size[1], NULL, 4);
        return adopt_pixels(load, pixels, size, &p->texture);
    }
    const char *slash = strrchr(path, '/');
    char beside[PATH_BYTES];
    snprintf(beside, sizeof beside, "%.*s%s", slash ? (int)(slash - path) + 1 : 0, path, name.data);
    p->need = 1 + hw_load_need(load, &(hw_need_desc){c->textures,
                                                     hw_key_from_text(beside),
                                                     {beside, strlen(beside) + 1},
                                                     beside,
                                                     .optional = true});
    return HW_OK;
}

static void load_mesh(hw_load *load, const struct aiMesh *from, model *m, part *p) {
    hw_vertex *vertices = calloc(from->mNumVertices, sizeof *vertices);
    uint32_t(*triangles)[3] = calloc(from->mNumFaces, sizeof *triangles);
    if (vertices && triangles) {
        for (uint32_t i = 0; i < from->mNumVertices; i++) {
            hw_vertex *v = &vertices[i];
            memcpy(v->position, &from->mVertices[i], sizeof v->position);
            memcpy(v->normal, &from->mNormals[i], sizeof v->normal);
            memset(v->color, 255, sizeof v->color);
            if (from->mTextureCoords[0]) {
                memcpy(v->uv, &from->mTextureCoords[0][i], sizeof v->uv);
            }
            for (int axis = 0; axis < 3; axis++) {
                m->low[axis] = fminf(m->low[axis], v->position[axis]);
                m->high[axis] = fmaxf(m->high[axis], v->position[axis]);
            }
        }
        for (uint32_t i = 0; i < from->mNumFaces; i++) {
            memcpy(triangles[i], from->mFaces[i].mIndices, sizeof triangles[i]);
        }
        p->mesh = hw_load_mesh(load, &(hw_mesh_desc){.vertices = vertices,
                                                     .vertex_count = from->mNumVertices,
                                                     .indices = triangles,
                                                     .index_count = 3 * from->mNumFaces});
    } else {
        hw_load_fail(load, "no memory for a mesh");
    }
    free(vertices);
    free(triangles);
}

static hw_result load_model(hw_load *load, const hw_load_request *request, void *user) {
    city *c = user;
    const char *path = request->params.data;
    watch(c, c->models, path);
    const struct aiScene *scene = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                  aiProcess_PreTransformVertices | aiProcess_GenNormals | aiProcess_FlipUVs);
    if (!scene) {
        return hw_load_fail(load, "%s", aiGetErrorString());
    }
    model *m = request->data;
    *m = (model){.parts = calloc(scene->mNumMeshes, sizeof(part)),
                 .low = {INFINITY, INFINITY, INFINITY},
                 .high = {-INFINITY, -INFINITY, -INFINITY}};
    hw_load_add_bytes(load, scene->mNumMeshes * sizeof(part));
    hw_result result = m->parts ? HW_OK : hw_load_fail(load, "no memory");
    for (uint32_t i = 0; m->parts && i < scene->mNumMeshes && result == HW_OK; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) {
            part *p = &m->parts[m->part_count++];
            load_mesh(load, mesh, m, p);
            result =
                load_material(load, c, scene, scene->mMaterials[mesh->mMaterialIndex], path, p);
        }
    }
    aiReleaseImport(scene);
    return HW_OK; /* so that `unload` follows; a reason that was recorded still fails the load */
}

static hw_result finish_model(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const model *m = request->data;
    for (part *p = m->parts; p < m->parts + m->part_count; p++) {
        const hw_texture *shared = p->need ? request->needs[p->need - 1].data : NULL;
        p->texture = shared ? *shared : p->texture;
    }
    return m->part_count > 0 ? HW_OK : hw_load_fail(load, "no triangles");
}

static void unload_model(void *data, void *user) {
    (void)user;
    free(((model *)data)->parts);
}

/* ---- On the updater. A lot is one unit square, and its model is scaled to fit. ---- */

static const char *path_of_lot(const city *c, int x, int z) {
    return c->paths[(((uint32_t)x * 7919 + (uint32_t)z) * 2654435761u >> 12) % c->model_count];
}

static float scale_of(const model *m) {
    return 1 / fmaxf(fmaxf(m->high[0] - m->low[0], m->high[2] - m->low[2]), 1e-6f);
}

static hw_camera camera_of(const city *c) {
    const double target[3] = {c->centre[0], 0, c->centre[1]};
    const double eye[3] = {target[0] + 2 * c->zoom, 5 * c->zoom, target[2] + 4 * c->zoom};
    return hw_camera_look_at(eye, target);
}

/* Follows the ray down until it is lower than what stands on the lot beneath it. */
static void pick(hw_frame *frame, city *c, const hw_input *input) {
    const hw_camera camera = camera_of(c);
    const hw_view view = hw_camera_view(&camera, (hw_rect){0, 0, input->width, input->height});
    const hw_ray ray = hw_view_ray(&view, input->pointer);
    c->has_pick = false;
    for (int i = 0; i < 200 * RANGE_LOTS && !c->has_pick; i++) {
        const double along = i / 50.0;
        c->picked[0] = (int)lround(ray.origin[0] + along * ray.direction[0]);
        c->picked[1] = (int)lround(ray.origin[2] + along * ray.direction[2]);
        const char *path = path_of_lot(c, c->picked[0], c->picked[1]);
        const model *m = hw_peek(frame, c->models, hw_key_from_text(path)).data;
        const float height = m ? (m->high[1] - m->low[1]) * scale_of(m) : 0.5f;
        c->has_pick = ray.origin[1] + along * ray.direction[1] < height;
    }
}

static void update(hw_frame *frame, void *user) {
    city *c = user;
    const hw_input *input = hw_frame_input(frame);
    const int east = input->down[HW_KEY_RIGHT] - input->down[HW_KEY_LEFT];
    const int south = input->down[HW_KEY_DOWN] - input->down[HW_KEY_UP];
    if (east || south) {
        c->centre[0] += 4 * east * hw_frame_time(frame)->real_delta_s;
        c->centre[1] += 4 * south * hw_frame_time(frame)->real_delta_s;
        hw_engine_wake(hw_frame_engine(frame)); /* a key that is held sends no more input */
    }
    c->zoom = fmax(0.4, fmin(c->zoom * pow(0.9, input->wheel[1]), 1.5));
    if (input->pressed[HW_MOUSE_LEFT]) {
        pick(frame, c, input);
    }
}

static void draw_model(hw_frame *frame, const model *m, hw_draw_desc lot) {
    const float scale = scale_of(m);
    float transform[16];
    hw_pose_matrix(&(hw_pose){.scale = {scale, scale, scale}}, transform);
    lot.position[0] -= scale * (m->low[0] + m->high[0]) / 2;
    lot.position[1] -= scale * m->low[1];
    lot.position[2] -= scale * (m->low[2] + m->high[2]) / 2;
    for (const part *p = m->parts; p < m->parts + m->part_count; p++) {
        hw_draw_desc draw = lot;
        draw.mesh = p->mesh;
        draw.transform = transform;
        draw.textures[0] = p->texture;
        draw.color = lot.color ? lot.color : p->color;
        hw_draw(frame, &draw);
    }
}

static void draw_lot(hw_frame *frame, city *c, int x, int z) {
    hw_draw_desc lot = {.position = {x, 0, z}};
    if (!hw_view_sees_sphere(hw_frame_view(frame), (double[]){x, 0.7, z}, 1.3)) {
        return;
    }
    const char *path = path_of_lot(c, x, z);
    const float distance = (float)hypot(x - c->centre[0], z - c->centre[1]);
    const hw_content content =
        hw_want_with(frame, c->models,
                     &(hw_want_desc){hw_key_from_text(path), -distance,
                                     .params = {path, strlen(path) + 1}, .label = path});
    static const float HIGHLIGHT[4] = {2, 2, 0, 1}, MISSING[4] = {1, 0, 1, 1};
    if (c->has_pick && x == c->picked[0] && z == c->picked[1]) {
        const char *text = content.state == HW_CONTENT_FAILED ? content.error : path;
        hw_draw_text(frame, &(hw_text_desc){.text = text, .x = 12, .y = 32});
        lot.color = HIGHLIGHT;
    }
    if (content.state == HW_CONTENT_READY) {
        draw_model(frame, content.data, lot);
    } else if (content.state == HW_CONTENT_FAILED) {
        lot.mesh = hw_engine_builtins(hw_frame_engine(frame))->cube;
        lot.color = lot.color ? lot.color : MISSING;
        hw_draw(frame, &lot);
    }
}

static void draw(hw_frame *frame, void *user) {
    city *c = user;
    const hw_light sun = {
        .direction = {0.6f, 1, 0.3f}, .color = {0.6f, 0.6f, 0.6f}, .ambient = {0.5f, 0.5f, 0.5f}};
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera_of(c),
                                         .light = &sun,
                                         .clear_color = {0.3f, 0.3f, 0.3f, 1}});
    hw_draw_panel(frame, &(hw_panel_desc){.width = (float)hw_frame_input(frame)->width,
                                          .height = 60,
                                          .color = HW_RGBA(0, 0, 0, 0.7f)});
    const int range = (int)ceil(2 * RANGE_LOTS * c->zoom);
    for (int z = -range; z <= range; z++) {
        for (int x = -range; x <= range; x++) {
            draw_lot(frame, c, (int)c->centre[0] + x, (int)c->centre[1] + z);
        }
    }
    hw_draw_text(
        frame,
        &(hw_text_desc){.text = "Arrows move, the wheel zooms, a click picks.", .x = 12, .y = 10});
}

/* ---- The main loop ---- */

static int show(city *c) {
    const hw_engine_desc desc = {.window.title = "Headway: models",
                                 .pacing.mode = HW_PACING_ON_DEMAND,
                                 .update = update,
                                 .draw = draw,
                                 .user = c};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    c->models = hw_content_type_add(
        engine, &(hw_content_type_desc){"model", sizeof(model), load_model, unload_model, .user = c,
                                        .finish = finish_model});
    c->textures = hw_content_type_add(
        engine, &(hw_content_type_desc){"texture", sizeof(hw_texture), load_texture, .user = c});
    while (hw_engine_step(engine)) { /* with nothing to draw, a step is a short sleep */
        hw_engine_sync(engine);      /* this thread is the updater until the next step */
        for (file *f = c->files; f; f = f->next) {
            const uint64_t stamp = stamp_of(f->path);
            if (stamp != f->stamp) {
                f->stamp = stamp;
                hw_content_invalidate(engine, f->type, hw_key_from_text(f->path));
            }
        }
    }
    hw_engine_destroy(engine);
    return 0;
}

static void add_model(city *c, const char *folder, const char *name) {
    void *paths = realloc(c->paths, (c->model_count + 1) * sizeof *c->paths);
    if (paths) {
        c->paths = paths;
        snprintf(c->paths[c->model_count++], PATH_BYTES, "%s%s%s", folder, *folder ? "/" : "",
                 name);
    }
}

static void add_models(city *c, const char *file_or_folder) {
    DIR *folder = opendir(file_or_folder);
    if (!folder) {
        add_model(c, "", file_or_folder);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *dot = strrchr(entry->d_name, '.');
        if (dot && (strcasecmp(dot, ".glb") == 0 || strcasecmp(dot, ".gltf") == 0)) {
            add_model(c, file_or_folder, entry->d_name);
        }
    }
    closedir(folder);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(left, right);
}

int main(int argc, char **argv) {
    city c = {.zoom = 0.8};
    for (int i = 1; i < argc; i++) {
        if (argv[i][0] != '-') {
            add_models(&c, argv[i]);
        }
    }
    if (c.model_count == 0) {
        fputs("usage: models FILE_OR_FOLDER...\n"
              "Lays out a city of the .glb and .gltf models that you name, and reloads any that\n"
              "changes. None comes with Headway; modular city tiles look best.\n",
              stderr);
        return 2;
    }
    qsort(c.paths, c.model_count, sizeof *c.paths, compare_paths);
    const int status = show(&c);
    for (file *f = c.files, *next; f; f = next) {
        next = f->next;
        free(f);
    }
    free(c.paths);
    return status;
}
