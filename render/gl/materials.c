#include "render/gl/materials.h"

#include "render/gl/draw.h"
#include "render/gl/programs.h"
#include "render/gl/uniforms.h"

hw_result hw__gl_define_material(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (!HW__ARRAY_RESERVE(device->allocator, &device->materials, slot + 1)) {
        return hw__fail_memory(reporter, "material");
    }
    hw__gl_release_material(device, slot);
    const hw__gl_program *program = hw__gl_find_program(device, state->shader);
    if (!program) {
        return HW_OK; /* the shader's failure has been reported, and its draws are skipped */
    }
    hw__gl_material *material = &device->materials.items[slot];
    material->state = *state;
    material->uniform_bytes = program->material_bytes;
    if (material->uniform_bytes > 0) {
        device->gl->GenBuffers(1, &material->uniforms);
        hw__gl_write_uniforms(backend, slot, (hw_bytes){0});
    }
    hw__gl_warm(device, slot);
    return HW_OK;
}

void hw__gl_write_uniforms(hw__backend *backend, uint32_t slot, hw_bytes uniforms) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const hw__gl_material *material = HW__GL_SLOT(device->materials, slot);
    if (material && material->uniforms) {
        device->gl->BindBuffer(GL_UNIFORM_BUFFER, material->uniforms);
        device->gl->BufferData(GL_UNIFORM_BUFFER, material->uniform_bytes, NULL, GL_DYNAMIC_DRAW);
        hw__gl_write_padded(device->gl, 0, uniforms, material->uniform_bytes);
    }
}

void hw__gl_release_material(hw__gl_device *device, uint32_t slot) {
    hw__gl_material *material = HW__GL_SLOT(device->materials, slot);
    if (material) {
        device->gl->DeleteBuffers(1, &material->uniforms);
        *material = (hw__gl_material){0};
    }
}
