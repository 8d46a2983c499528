#include "render/resources/edits.h"

#include "render/device/rect.h"
#include "render/resources/batch.h"
#include "render/resources/mipmap.h"

#include <math.h>

/* Every edit takes all that can fail first (room for its commands, memory for their data, an id),
 * so that one which fails has changed nothing. */

static void *make_room(hw__resources *resources, uint32_t commands, size_t bytes,
                       const char *where) {
    hw__commands *pending = &resources->pending;
    void *memory = hw__arena_take(&pending->arena, resources->allocator, bytes);
    if (memory &&
        HW__ARRAY_RESERVE(resources->allocator, &pending->list, pending->list.count + commands)) {
        return memory;
    }
    hw__fail_memory(resources->reporter, where);
    return NULL;
}

static void add_command(hw__resources *resources, hw__command command) {
    resources->pending.list.items[resources->pending.list.count++] = command;
}

/* ---- Meshes and textures ---- */

/* Sends a planned transfer, under a new id unless it has one. Returns the id, or zero. */
static uint64_t send(hw__resources *resources, hw__transfer *transfer, const void *desc,
                     hw__owner owner, const char *where) {
    transfer->bytes = make_room(resources, 1, transfer->size, where);
    if (!transfer->bytes) {
        return 0;
    }
    if (transfer->id == 0) {
        transfer->id = hw__resource_reserve(resources, transfer->kind, resources->reporter, where);
    }
    if (transfer->id != 0) {
        hw__transfer_pack(transfer, desc);
        hw__resource_adopt_transfer(resources, transfer, owner);
        add_command(resources, (hw__command){.type = HW__SEND_TRANSFER, .transfer = *transfer});
    }
    return transfer->id;
}

static hw_mesh send_mesh(hw__resources *resources, uint64_t id, const hw_mesh_desc *desc,
                         hw__owner owner, const char *where) {
    hw__transfer transfer;
    if (hw__transfer_plan_mesh(&transfer, desc, resources->reporter, where) != HW_OK) {
        return (hw_mesh){0};
    }
    transfer.id = id;
    transfer.mesh.changes = id != 0;
    transfer.is_transient = owner == HW__OWNED_BY_FRAME;
    return (hw_mesh){send(resources, &transfer, desc, owner, where)};
}

hw_mesh hw__mesh_create(hw__resources *resources, const hw_mesh_desc *desc, hw__owner owner) {
    return send_mesh(resources, 0, desc, owner, "hw_mesh_create");
}

/* The nth transient mesh of each frame has the same slot, and so the same buffer. That is safe
 * because a frame's commands run only when the frame before it has been drawn for the last time. */
hw_mesh hw__mesh_transient(hw__resources *resources, const hw_mesh_desc *desc) {
    const char *where = "hw_mesh_transient";
    if (!HW__ARRAY_RESERVE(resources->allocator, &resources->transients,
                           resources->transients.count + 1)) {
        hw__fail_memory(resources->reporter, where);
        return (hw_mesh){0};
    }
    uint64_t *kept = &resources->transients.items[resources->transients.count];
    const uint64_t id =
        *kept ? hw__pool_renew(&resources->pools[HW__MESH], hw__id_index(*kept)) : 0;
    const hw_mesh mesh = send_mesh(resources, id, desc, HW__OWNED_BY_FRAME, where);
    if (mesh.id != 0) {
        *kept = mesh.id;
        resources->transients.count++;
    }
    return mesh;
}

hw_result hw__mesh_update(hw__resources *resources, hw_mesh mesh, const hw_mesh_desc *desc) {
    const char *where = "hw_mesh_update";
    if (hw__resource_check(resources, HW__MESH, mesh.id, where) != HW_OK) {
        return HW_ERROR_STALE;
    }
    const hw__owner owner = resources->slots[HW__MESH][hw__id_index(mesh.id)].owner;
    return send_mesh(resources, mesh.id, desc, owner, where).id ? HW_OK
                                                                : resources->reporter->error.code;
}

hw_batch hw__batch_create(hw__resources *resources, const hw_batch_desc *desc) {
    const char *where = "hw_batch_create";
    hw__transfer transfer;
    if (hw__batch_plan(&transfer, desc, resources, resources->reporter, where) != HW_OK) {
        return (hw_batch){0};
    }
    const uint64_t id = send(resources, &transfer, desc, HW__OWNED_BY_HOST, where);
    hw__batch_free(transfer.batch);
    if (id != 0 && !resources->batches[hw__id_index(id)]) {
        hw__resource_doom(resources, HW__MESH, id);
        return (hw_batch){0};
    }
    return (hw_batch){id};
}

hw_texture hw__texture_create(hw__resources *resources, const hw_texture_desc *desc,
                              hw__owner owner) {
    const char *where = "hw_texture_create";
    hw__transfer transfer;
    if (hw__transfer_plan_texture(&transfer, desc, resources->reporter, where) != HW_OK) {
        return (hw_texture){0};
    }
    return (hw_texture){send(resources, &transfer, desc, owner, where)};
}

static bool covers_whole_blocks(hw_rect rect, hw_rect level, int32_t block_px) {
    return rect.x % block_px == 0 && rect.y % block_px == 0 &&
           (rect.width % block_px == 0 || rect.x + rect.width == level.width) &&
           (rect.height % block_px == 0 || rect.y + rect.height == level.height);
}

/* Also finds the patch's `rect`, with its default filled in. */
static const char *patch_fault(const hw__texture_spec *spec, const hw_texture_patch *patch,
                               hw_rect *found) {
    const hw__format_facts *format = hw__format_of(spec->format);
    if (format->depth || spec->samples > 0) {
        return "a depth texture, or one with samples, takes no pixels";
    }
    if (patch->layer >= spec->layers) {
        return "layer is beyond the texture's last";
    }
    if (patch->level >= (spec->builds_levels ? 1 : spec->levels)) {
        return "level is beyond the last of the texture's levels";
    }
    const hw_rect level = hw__texture_level_rect(spec, patch->level);
    const hw_rect rect = *found = hw__rect_within(patch->rect, level.width, level.height);
    const bool was_cut = rect.width != patch->rect.width || rect.height != patch->rect.height;
    if (hw__rect_is_empty(rect) || (was_cut && !hw__rect_is_unset(patch->rect))) {
        return "rect is empty or reaches outside the texture";
    }
    if (spec->builds_levels && (rect.width != spec->width || rect.height != spec->height)) {
        return "rect must be the whole layer, since the texture has mipmaps";
    }
    if (!covers_whole_blocks(rect, level, format->block_px)) {
        return "rect must cover whole blocks of 4 by 4 pixels, since the texture is compressed";
    }
    if (!patch->pixels.data || patch->pixels.size != hw__texture_rect_bytes(spec, rect)) {
        return "pixels must hold exactly rect.width by rect.height pixels of the texture's format";
    }
    return NULL;
}

hw_result hw__texture_update(hw__resources *resources, hw_texture texture,
                             const hw_texture_patch *patch) {
    const char *where = "hw_texture_update";
    if (hw__resource_check(resources, HW__TEXTURE, texture.id, where) != HW_OK) {
        return HW_ERROR_STALE;
    }
    const uint32_t slot = hw__id_index(texture.id);
    hw__texture_spec part = resources->textures[slot];
    hw_rect rect = {0};
    const char *fault = patch_fault(&part, patch, &rect);
    if (fault) {
        return hw__fail(resources->reporter, HW_ERROR_ARGUMENT, "%s: %s", where, fault);
    }

    part.width = rect.width;
    part.height = rect.height;
    part.layers = 1;
    part.levels = part.builds_levels ? part.levels : 1;
    unsigned char *bytes = make_room(resources, part.levels, hw__texture_bytes(&part), where);
    if (!bytes) {
        return HW_ERROR_MEMORY;
    }
    hw__texture_pack(patch->pixels.data, &part, bytes);
    for (uint32_t level = 0; level < part.levels; level++) {
        const hw_rect at = level == 0 ? rect : hw__texture_level_rect(&part, level);
        const hw_bytes pixels = {bytes, hw__texture_rect_bytes(&part, at)};
        add_command(resources, (hw__command){HW__PATCH_TEXTURE, slot, pixels,
                                             .region = {patch->level + level, patch->layer, at}});
        bytes += pixels.size;
    }
    return HW_OK;
}

/* ---- Shaders ---- */

/* Copies a shader's text, and makes room for its command. */
static hw_result stage_text(hw__resources *resources, const hw_shader_desc *desc,
                            hw_shader_desc *copy, const char *where) {
    if (!desc->vertex || !desc->fragment) {
        return hw__fail(resources->reporter, HW_ERROR_ARGUMENT, "%s: vertex or fragment is NULL",
                        where);
    }
    hw__arena *arena = &resources->pending.arena;
    *copy = (hw_shader_desc){
        .name = hw__arena_copy_text(arena, resources->allocator, HW__OR(desc->name, "unnamed")),
        .common = hw__arena_copy_text(arena, resources->allocator, HW__OR(desc->common, "")),
        .vertex = hw__arena_copy_text(arena, resources->allocator, desc->vertex),
        .fragment = hw__arena_copy_text(arena, resources->allocator, desc->fragment),
    };
    if (!copy->name || !copy->common || !copy->vertex || !copy->fragment) {
        return hw__fail_memory(resources->reporter, where);
    }
    return make_room(resources, 1, 0, where) ? HW_OK : HW_ERROR_MEMORY;
}

static void send_text(hw__resources *resources, uint64_t id, const hw_shader_desc *copy) {
    hw__shader_outcome *outcome = &resources->shader_outcomes[hw__id_index(id)];
    outcome->asked++;
    add_command(resources,
                (hw__command){HW__DEFINE_SHADER, hw__id_index(id), .shader = {*copy, outcome}});
}

hw_shader hw__shader_create(hw__resources *resources, const hw_shader_desc *desc, hw__owner owner) {
    const char *where = "hw_shader_create";
    hw_shader_desc copy = {0};
    if (stage_text(resources, desc, &copy, where) != HW_OK) {
        return (hw_shader){0};
    }
    const uint64_t id = hw__resource_reserve(resources, HW__SHADER, resources->reporter, where);
    if (id != 0) {
        hw__resource_adopt(resources, HW__SHADER, id, owner);
        send_text(resources, id, &copy);
    }
    return (hw_shader){id};
}

hw_result hw__shader_update(hw__resources *resources, hw_shader shader,
                            const hw_shader_desc *desc) {
    const char *where = "hw_shader_update";
    hw_shader_desc copy = {0};
    hw_result result = hw__resource_check_is_hosts(resources, HW__SHADER, shader.id, where);
    if (result == HW_OK) {
        result = stage_text(resources, desc, &copy, where);
    }
    if (result == HW_OK) {
        send_text(resources, shader.id, &copy);
    }
    return result;
}

hw_error hw__shader_error(const hw__resources *resources, hw_shader shader) {
    if (!hw__resource_is_live(resources, HW__SHADER, shader.id)) {
        return (hw_error){HW_ERROR_STALE, "the shader is not set, or is stale"};
    }
    const hw__shader_outcome *outcome = &resources->shader_outcomes[hw__id_index(shader.id)];
    if (atomic_load_explicit(&outcome->answered, memory_order_acquire) != outcome->asked) {
        return (hw_error){HW_ERROR_STATE, "the shader has yet to be compiled"};
    }
    return outcome->error;
}

/* ---- Materials ---- */

static hw_result check_uniforms(hw_bytes uniforms, hw__reporter *reporter, const char *where) {
    if (uniforms.size > HW_MAX_UNIFORM_BYTES || (uniforms.size > 0 && !uniforms.data)) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: uniforms has no data, or more than HW_MAX_UNIFORM_BYTES", where);
    }
    return HW_OK;
}

static hw_result stage_uniforms(hw__resources *resources, hw_bytes *uniforms, const char *where) {
    if (check_uniforms(*uniforms, resources->reporter, where) != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    uniforms->data = hw__arena_copy(&resources->pending.arena, resources->allocator, *uniforms);
    if (!uniforms->data) {
        return hw__fail_memory(resources->reporter, where);
    }
    return make_room(resources, 1, 0, where) ? HW_OK : HW_ERROR_MEMORY;
}

hw_result hw__material_check(const hw_material_desc *desc, hw__reporter *reporter,
                             const char *where) {
    if ((uint32_t)desc->blend > HW_BLEND_ADD || (uint32_t)desc->depth > HW_DEPTH_OFF ||
        (uint32_t)desc->cull > HW_CULL_NONE || (uint32_t)desc->topology > HW_POINTS ||
        (uint32_t)desc->layer > HW_LAYER_OVERLAY || !isfinite(desc->depth_bias)) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: blend, depth, cull, topology or layer is not a value of its enum, or "
                        "depth_bias is not finite",
                        where);
    }
    return check_uniforms(desc->uniforms, reporter, where);
}

static hw_result check_material(hw__resources *resources, const hw_material_desc *desc,
                                hw_shader shader, const char *where) {
    if (hw__material_check(desc, resources->reporter, where) != HW_OK) {
        return HW_ERROR_ARGUMENT;
    }
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        const uint64_t id = desc->textures[i].id;
        if (id != 0 && hw__resource_check(resources, HW__TEXTURE, id, where) != HW_OK) {
            return HW_ERROR_STALE;
        }
    }
    return hw__resource_check(resources, HW__SHADER, shader.id, where);
}

hw_material hw__material_create(hw__resources *resources, const hw_material_desc *desc,
                                hw__owner owner) {
    return hw__material_define(resources, 0, desc, owner, "hw_material_create");
}

hw_material hw__material_define(hw__resources *resources, uint64_t id, const hw_material_desc *desc,
                                hw__owner owner, const char *where) {
    static const hw_depth depth_of_layer[] = {[HW_LAYER_OPAQUE] = HW_DEPTH_TEST_AND_WRITE,
                                              [HW_LAYER_BLENDED] = HW_DEPTH_TEST,
                                              [HW_LAYER_OVERLAY] = HW_DEPTH_OFF};
    const hw_shader shader = desc->shader.id ? desc->shader : resources->builtins.lit_shader;
    hw_bytes uniforms = desc->uniforms;
    if (check_material(resources, desc, shader, where) != HW_OK ||
        stage_uniforms(resources, &uniforms, where) != HW_OK) {
        return (hw_material){0};
    }
    id = id ? id : hw__resource_reserve(resources, HW__MATERIAL, resources->reporter, where);
    if (id == 0) {
        return (hw_material){0};
    }

    const hw_layer layer = hw__material_layer_of(desc);
    hw__material_facts *facts = &resources->materials[hw__id_index(id)];
    *facts = (hw__material_facts){
        .shader = shader,
        .layer = layer,
        .order = desc->order,
        .screen_space = desc->screen_space,
        .serial = resources->materials_created++,
    };
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        facts->textures[i] = desc->textures[i];
    }
    const hw__material_state state = {
        .shader = hw__id_index(shader.id),
        .blend = desc->blend,
        .depth = HW__OR(desc->depth, depth_of_layer[layer]),
        .depth_bias = desc->depth_bias,
        .cull = desc->cull,
        .topology = desc->topology,
        .screen_space = desc->screen_space,
    };
    hw__material_set_layer(resources, id, layer);
    hw__resource_adopt(resources, HW__MATERIAL, id, owner);
    add_command(resources,
                (hw__command){HW__DEFINE_MATERIAL, hw__id_index(id), uniforms, .material = state});
    return (hw_material){id};
}

hw_result hw__material_set_uniforms(hw__resources *resources, hw_material material,
                                    hw_bytes uniforms) {
    const char *where = "hw_material_set_uniforms";
    hw_result result = hw__resource_check(resources, HW__MATERIAL, material.id, where);
    if (result == HW_OK) {
        result = stage_uniforms(resources, &uniforms, where);
    }
    if (result == HW_OK) {
        add_command(resources, (hw__command){.type = HW__WRITE_UNIFORMS,
                                             .slot = hw__id_index(material.id),
                                             .bytes = uniforms});
    }
    return result;
}
