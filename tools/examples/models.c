/* A city streamed from glTF files, which Assimp reads on the loader.
 *
 * A texture file is content of its own, so all the models that name it share one copy. A file that
 * cannot be read shows as a magenta block. A file's version is the time at which it was saved, so
 * saving it again reloads it. Frames are drawn only when something has changed. */
#include <headway/headway.h>

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dirent.h>
#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { PATH_BYTES = 4096, RANGE_LOTS = 9 };

typedef struct part {
    hw_mesh mesh;
    float color[4];
    hw_texture embedded;
    char texture_path[PATH_BYTES]; /* empty unless its texture is a file of its own */
} part;

typedef struct model {
    part *parts;
    uint32_t part_count;
    float low[3], high[3];
} model;

typedef struct file {
    char path[PATH_BYTES];
    uint64_t version;
} file;

typedef struct city {
    hw_content_type models, textures;
    file *files; /* the models, and then the textures that they turn out to name */
    size_t model_count, file_count;
    char unwatched[PATH_BYTES]; /* a texture that the drawer has met, for the main loop to watch */
    double centre[2], zoom;
    int picked[2]; /* a lot */
    bool has_pick;
} city;

/* ---- On the loader ---- */

static hw_result adopt_pixels(hw_load *load, stbi_uc *pixels, int width, int height,
                              hw_texture *texture) {
    if (!pixels) {
        return HW_ERROR_LOAD;
    }
    *texture = hw_load_texture(
        load, &(hw_texture_desc){.width = width,
                                 .height = height,
                                 .pixels = {pixels, 4 * (size_t)width * (size_t)height},
                                 .mipmaps = true});
    stbi_image_free(pixels);
    return HW_OK;
}

static hw_result load_texture(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const char *path = request->params.data;
    int width = 0, height = 0;
    stbi_uc *pixels = stbi_load(path, &width, &height, NULL, 4);
    if (adopt_pixels(load, pixels, width, height, request->data) != HW_OK) {
        return hw_load_fail(load, "%s: %s", path, stbi_failure_reason());
    }
    return HW_OK;
}

static hw_result load_material(hw_load *load, const struct aiScene *scene,
                               const struct aiMaterial *material, const char *path, part *p) {
    struct aiColor4D color = {1, 1, 1, 1};
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
    memcpy(p->color, &color, sizeof p->color);
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &name) != AI_SUCCESS) {
        return HW_OK;
    }
    const unsigned long index = strtoul(name.data + 1, NULL, 10);
    if (name.data[0] != '*' || index >= scene->mNumTextures) {
        const char *slash = strrchr(path, '/');
        const int folder_bytes = slash ? (int)(slash - path) + 1 : 0;
        snprintf(p->texture_path, sizeof p->texture_path, "%.*s%s", folder_bytes, path, name.data);
        return HW_OK;
    }
    const struct aiTexture *image = scene->mTextures[index]; /* mWidth bytes of PNG or JPEG */
    int width = 0, height = 0;
    stbi_uc *pixels = stbi_load_from_memory((const stbi_uc *)image->pcData, (int)image->mWidth,
                                            &width, &height, NULL, 4);
    if (adopt_pixels(load, pixels, width, height, &p->embedded) != HW_OK) {
        return hw_load_fail(load, "%s: image %lu: %s", path, index, stbi_failure_reason());
    }
    return HW_OK;
}

static hw_result load_mesh(hw_load *load, const struct aiMesh *from, model *m, part *p) {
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
    }
    free(vertices);
    free(triangles);
    return p->mesh.id ? HW_OK : hw_load_fail(load, "no memory for a mesh");
}

static hw_result load_parts(hw_load *load, const struct aiScene *scene, const char *path,
                            model *m) {
    hw_result result = HW_OK;
    for (uint32_t i = 0; i < scene->mNumMeshes && result == HW_OK; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        if (mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) {
            part *p = &m->parts[m->part_count++];
            result = load_mesh(load, mesh, m, p);
            if (result == HW_OK) {
                result =
                    load_material(load, scene, scene->mMaterials[mesh->mMaterialIndex], path, p);
            }
        }
    }
    return result == HW_OK && m->part_count == 0 ? hw_load_fail(load, "%s: no triangles", path)
                                                 : result;
}

static hw_result load_model(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const char *path = request->params.data;
    const struct aiScene *scene = aiImportFile(
        path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_SortByPType |
                  aiProcess_PreTransformVertices | aiProcess_GenNormals | aiProcess_FlipUVs);
    if (!scene) {
        return hw_load_fail(load, "%s: %s", path, aiGetErrorString());
    }
    model *m = request->data;
    *m = (model){.parts = calloc(scene->mNumMeshes, sizeof(part)),
                 .low = {INFINITY, INFINITY, INFINITY},
                 .high = {-INFINITY, -INFINITY, -INFINITY}};
    hw_load_add_bytes(load, scene->mNumMeshes * sizeof(part));
    const hw_result result =
        m->parts ? load_parts(load, scene, path, m) : hw_load_fail(load, "%s: no memory", path);
    aiReleaseImport(scene);
    if (result != HW_OK) {
        free(m->parts); /* `unload` follows only a load that succeeded */
    }
    return result;
}

static void unload_model(void *data, void *user) {
    (void)user;
    free(((model *)data)->parts);
}

/* ---- Files, which only the main loop touches ---- */

static uint64_t version_on_disk(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return 1;
    }
    /* Two writes within one tick of the file system's clock share a time, but seldom a size. */
    return (uint64_t)(HW_SECONDS(status.st_ctim.tv_sec) + status.st_ctim.tv_nsec + status.st_size);
}

static const file *find_file(const city *c, const char *path) {
    for (size_t i = 0; i < c->file_count; i++) {
        if (strcmp(c->files[i].path, path) == 0) {
            return &c->files[i];
        }
    }
    return NULL;
}

/* False if the path is watched already, or there is no memory. */
static bool watch(city *c, const char *path) {
    file *files =
        find_file(c, path) ? NULL : realloc(c->files, (c->file_count + 1) * sizeof *files);
    if (!files) {
        return false;
    }
    c->files = files;
    file *added = &files[c->file_count++];
    snprintf(added->path, sizeof added->path, "%s", path);
    added->version = version_on_disk(path);
    return true;
}

static bool notice_changes(city *c) {
    bool changed = c->unwatched[0] && watch(c, c->unwatched);
    for (size_t i = 0; i < c->file_count; i++) {
        const uint64_t version = version_on_disk(c->files[i].path);
        changed |= version != c->files[i].version;
        c->files[i].version = version;
    }
    return changed;
}

static int is_gltf(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return dot && (strcasecmp(dot, ".glb") == 0 || strcasecmp(dot, ".gltf") == 0);
}

static void add_models(city *c, const char *file_or_folder) {
    struct dirent **entries = NULL;
    const int count = scandir(file_or_folder, &entries, is_gltf, alphasort);
    if (count < 0) {
        watch(c, file_or_folder);
    }
    for (int i = 0; i < count; i++) {
        char path[PATH_BYTES];
        snprintf(path, sizeof path, "%s/%s", file_or_folder, entries[i]->d_name);
        watch(c, path);
        free(entries[i]);
    }
    free(entries);
    c->model_count = c->file_count;
}

/* ---- On the updater. A lot is one unit square, and its model is scaled to fit. ---- */

static hw_content want_file(hw_frame *frame, hw_content_type type, const file *f, float priority) {
    return hw_want_with(frame, type,
                        &(hw_want_desc){.key = hw_key_from_text(f->path),
                                        .priority = priority,
                                        .version = f->version,
                                        .params = {f->path, strlen(f->path) + 1}});
}

static const file *file_of_lot(const city *c, int x, int z) {
    return &c->files[(((uint32_t)x * 7919 + (uint32_t)z) * 2654435761u >> 12) % c->model_count];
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
        const file *f = file_of_lot(c, c->picked[0], c->picked[1]);
        const model *m = hw_peek(frame, c->models, hw_key_from_text(f->path)).data;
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

static void draw_model(hw_frame *frame, city *c, const model *m, hw_draw_desc lot) {
    const float scale = scale_of(m);
    float transform[16];
    hw_pose_matrix(&(hw_pose){.scale = {scale, scale, scale}}, transform);
    lot.position[0] -= scale * (m->low[0] + m->high[0]) / 2;
    lot.position[1] -= scale * m->low[1];
    lot.position[2] -= scale * (m->low[2] + m->high[2]) / 2;
    for (const part *p = m->parts; p < m->parts + m->part_count; p++) {
        const file *f = p->texture_path[0] ? find_file(c, p->texture_path) : NULL;
        if (p->texture_path[0] && !f) {
            memcpy(c->unwatched, p->texture_path, sizeof c->unwatched);
        }
        const hw_texture *shared = f ? want_file(frame, c->textures, f, 1).data : NULL;
        hw_draw_desc draw = lot;
        draw.mesh = p->mesh;
        draw.transform = transform;
        draw.textures[0] = shared ? *shared : p->embedded;
        draw.color = lot.color ? lot.color : p->color;
        hw_draw(frame, &draw);
    }
}

static void draw_lot(hw_frame *frame, city *c, int x, int z) {
    hw_draw_desc lot = {.position = {x, 0, z}};
    if (!hw_view_sees_sphere(hw_frame_view(frame), (double[]){x, 0.7, z}, 1.3)) {
        return;
    }
    const file *f = file_of_lot(c, x, z);
    const float distance = (float)hypot(x - c->centre[0], z - c->centre[1]);
    const hw_content content = want_file(frame, c->models, f, -distance);
    static const float HIGHLIGHT[4] = {2, 2, 0, 1}, MISSING[4] = {1, 0, 1, 1};
    if (c->has_pick && x == c->picked[0] && z == c->picked[1]) {
        const char *text = content.state == HW_CONTENT_FAILED ? content.error : f->path;
        hw_draw_text(frame, &(hw_text_desc){.text = text, .x = 12, .y = 32});
        lot.color = HIGHLIGHT;
    }
    if (content.state == HW_CONTENT_READY) {
        draw_model(frame, c, content.data, lot);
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
    c->models = hw_content_type_add(engine, &(hw_content_type_desc){.name = "model",
                                                                    .data_size = sizeof(model),
                                                                    .load = load_model,
                                                                    .unload = unload_model});
    c->textures = hw_content_type_add(
        engine, &(hw_content_type_desc){
                    .name = "texture", .data_size = sizeof(hw_texture), .load = load_texture});
    while (hw_engine_step(engine)) { /* with nothing to draw, a step is a short sleep */
        hw_engine_sync(engine);      /* the city is this thread's until the next step */
        if (notice_changes(c)) {
            hw_engine_wake(engine);
        }
    }
    hw_engine_destroy(engine);
    return 0;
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
    }
    const int status = c.model_count > 0 ? show(&c) : 2;
    free(c.files);
    return status;
}
