/* resource.h: each function checks its thread, and leaves the work to render/. */
#include "engine/api/boundary.h"

#include "render/resources/edits.h"

hw_mesh hw_mesh_create(hw_engine *engine, const hw_mesh_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_mesh){0});
    return hw__mesh_create(&engine->resources, desc, HW__OWNED_BY_HOST);
}

hw_mesh hw_mesh_transient(hw_frame *frame, const hw_mesh_desc *desc) {
    HW__UPDATER_ONLY(frame->engine, (hw_mesh){0});
    return hw__mesh_transient(&frame->engine->resources, desc);
}

hw_result hw_mesh_update(hw_engine *engine, hw_mesh mesh, const hw_mesh_desc *desc) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__mesh_update(&engine->resources, mesh, desc);
}

hw_result hw_mesh_destroy(hw_engine *engine, hw_mesh mesh) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__resource_destroy(&engine->resources, HW__MESH, mesh.id, __func__);
}

hw_texture hw_texture_create(hw_engine *engine, const hw_texture_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_texture){0});
    return hw__texture_create(&engine->resources, desc, HW__OWNED_BY_HOST);
}

hw_result hw_texture_update(hw_engine *engine, hw_texture texture, const hw_texture_patch *patch) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__texture_update(&engine->resources, texture, patch);
}

hw_result hw_texture_destroy(hw_engine *engine, hw_texture texture) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__resource_destroy(&engine->resources, HW__TEXTURE, texture.id, __func__);
}

hw_shader hw_shader_create(hw_engine *engine, const hw_shader_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_shader){0});
    return hw__shader_create(&engine->resources, desc, HW__OWNED_BY_HOST);
}

hw_result hw_shader_update(hw_engine *engine, hw_shader shader, const hw_shader_desc *desc) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__shader_update(&engine->resources, shader, desc);
}

hw_error hw_shader_error(hw_engine *engine, hw_shader shader) {
    HW__UPDATER_ONLY(engine, (hw_error){.code = hw__refusal(engine)});
    return hw__shader_error(&engine->resources, shader);
}

bool hw_shader_failed(hw_engine *engine, hw_shader shader) {
    HW__UPDATER_ONLY(engine, true);
    const hw_result code = hw__shader_error(&engine->resources, shader).code;
    return code != HW_OK && code != HW_ERROR_STATE;
}

hw_result hw_shader_destroy(hw_engine *engine, hw_shader shader) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__resource_destroy(&engine->resources, HW__SHADER, shader.id, __func__);
}

hw_material hw_material_create(hw_engine *engine, const hw_material_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_material){0});
    return hw__material_create(&engine->resources, desc, HW__OWNED_BY_HOST);
}

hw_result hw_material_set_uniforms(hw_engine *engine, hw_material material, hw_bytes uniforms) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__material_set_uniforms(&engine->resources, material, uniforms);
}

hw_result hw_material_destroy(hw_engine *engine, hw_material material) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__resource_destroy(&engine->resources, HW__MATERIAL, material.id, __func__);
}

const hw_builtins *hw_engine_builtins(const hw_engine *engine) {
    return &engine->resources.builtins;
}
