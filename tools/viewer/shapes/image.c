#include "tools/viewer/shapes/image.h"

#include <stdlib.h>

typedef struct request {
    const msts_file *file;
    msts_wrap wrap;
} request;

static hw_filter filter_of(const vw_library *library) {
    return library->rich ? HW_FILTER_LINEAR : HW_FILTER_BILINEAR;
}

static hw_result load_image(hw_load *load, const hw_load_request *asked, void *user) {
    static const hw_pixel_format formats[] = {HW_PIXEL_RGBA8, HW_PIXEL_BC1, HW_PIXEL_BC2,
                                              HW_PIXEL_BC3};
    static const hw_wrap wraps[] = {HW_WRAP_REPEAT, HW_WRAP_MIRROR, HW_WRAP_CLAMP};
    const vw_library *library = user;
    const request *wanted = asked->params.data;
    msts_texture file;
    sim_error error;
    if (!msts_read_texture(wanted->file, &file, &error)) {
        msts_warn_damaged(wanted->file, &error);
        return HW_OK;
    }
    hw_texture_desc desc = {.width = (int32_t)file.width,
                            .height = (int32_t)file.height,
                            .format = formats[file.format],
                            .pixels = {file.data, file.size},
                            .levels = file.level_count,
                            .filter = filter_of(library),
                            .wrap = wraps[wanted->wrap],
                            .anisotropy = library->anisotropy};
    uint8_t *plain = NULL;
    if (!(library->pixel_formats >> desc.format & 1)) {
        plain = msts_decompress(&file);
        desc.format = HW_PIXEL_RGBA8;
        desc.pixels = (hw_bytes){plain, sizeof(uint8_t[4]) * file.width * file.height};
        desc.levels = 1;
    }
    if (desc.format == HW_PIXEL_RGBA8 && desc.levels == 1) {
        desc.levels = 0;
        desc.mipmaps = true;
    }
    *(vw_image *)asked->data =
        (vw_image){hw_load_texture(load, &desc), file.opacity, file.format == MSTS_BC1};
    free(plain);
    free(file.data);
    return HW_OK;
}

hw_content_type image_add_type(vw_library *library) {
    return hw_content_type_add(
        library->scene->engine,
        &(hw_content_type_desc){"texture", sizeof(vw_image), .load = load_image, .user = library});
}

vw_image image_create(const vw_library *library, int32_t side, const void *rgba) {
    const hw_texture_desc desc = {side,
                                  side,
                                  .pixels = {rgba, sizeof(uint8_t[4]) * (size_t)(side * side)},
                                  .mipmaps = true,
                                  .filter = filter_of(library),
                                  .anisotropy = library->anisotropy};
    return (vw_image){.texture = hw_texture_create(library->scene->engine, &desc)};
}

uint32_t image_need(const vw_library *library, hw_load *load, const msts_file *file,
                    msts_wrap wrap) {
    if (!file) {
        return NO_NEED;
    }
    const request wanted = {file, wrap};
    hw_key key = hw_key_from_text(file->label);
    key.z = wrap;
    return hw_load_need(load, &(hw_need_desc){.type = library->images,
                                              .key = key,
                                              .params = HW_BYTES(wanted),
                                              .label = file->label,
                                              .optional = true});
}

vw_textured_vertex textured_vertex(sim_vec3 position, sim_vec3 normal, double u, double v) {
    const sim_vec3 n = sim_scale(sim_normalize(normal), INT8_MAX);
    return (vw_textured_vertex){
        {XYZ_FLOAT(position)}, {(int8_t)n.x, (int8_t)n.y, (int8_t)n.z}, {(float)u, (float)v}};
}

hw_mesh textured_mesh(hw_load *load, const vw_textured_vertex *vertices, size_t vertex_count,
                      const uint32_t *indices, size_t index_count) {
    static const hw_vertex_layout layout = {
        sizeof(vw_textured_vertex),
        {{HW_ATTRIBUTE_FLOAT3, offsetof(vw_textured_vertex, position)},
         {HW_ATTRIBUTE_SNORM8X4, offsetof(vw_textured_vertex, normal)},
         {HW_ATTRIBUTE_FLOAT2, offsetof(vw_textured_vertex, uv)}}};
    return hw_load_mesh(load, &(hw_mesh_desc){vertices, (uint32_t)vertex_count, indices,
                                              (uint32_t)index_count, .layout = &layout});
}

static vw_coat plain_coat(const vw_library *library, const vw_image *image,
                          msts_lighting lighting) {
    static const struct {
        float tint, glow, relief, gloss;
    } kinds[] = {[MSTS_LIT] = {1, 0, 1, 0},
                 [MSTS_SHINY] = {1, 0, 1, 0.35f},
                 [MSTS_FOLIAGE] = {1, 0, 0, 0},
                 [MSTS_DARK] = {0.5f, 0, 0, 0},
                 [MSTS_HALF_BRIGHT] = {1, 0.4f, 0, 0},
                 [MSTS_FULL_BRIGHT] = {1, 1, 0, 0}};
    const float tint = kinds[lighting].tint * (image ? 1 : 0.5f);
    return (vw_coat){library->solid,
                     {image ? image->texture : library->white},
                     {tint, tint, tint, image && image->premultiplied ? 0 : 1},
                     {0, kinds[lighting].glow, kinds[lighting].relief, kinds[lighting].gloss},
                     .casts_shadow = true};
}

vw_coats image_coats(const vw_library *library, const vw_image *image, msts_surface surface) {
    image = image && image->texture.id ? image : NULL;
    const vw_coat plain = plain_coat(library, image, surface.lighting);
    vw_coat core = plain, fringe = plain;
    core.material = library->masked;
    fringe.material = surface.blend == MSTS_ADDED ? library->added : library->blended;
    fringe.casts_shadow = false;
    if (image && surface.blend == MSTS_ADDED) {
        return (vw_coats){{fringe}, 1};
    }
    if (!image || image->opacity == MSTS_OPAQUE ||
        (surface.blend == MSTS_SOLID && !surface.alpha_test)) {
        return (vw_coats){{plain}, 1};
    }
    const bool glassy = image->opacity == MSTS_TRANSLUCENT;
    const bool blends = surface.blend == MSTS_BLENDED && (glassy || library->rich) &&
                        !(surface.alpha_test && image->opacity == MSTS_MASKED);
    core.params[0] = !glassy ? 0.5f : (blends ? 0.97f : 0.78f);
    return (vw_coats){{core, fringe}, blends ? 2 : 1};
}

hw_draw_desc coat_draw(const vw_coat *coat) {
    const float *p = coat->params;
    return (hw_draw_desc){.material = coat->material,
                          .color = coat->color,
                          .params = {p[0], p[1], p[2], p[3]},
                          .textures = {coat->textures[0], coat->textures[1]}};
}
