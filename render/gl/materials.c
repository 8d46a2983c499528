#include "render/gl/materials.h"

#include "base/common.h"
#include "render/gl/draw.h"
#include "render/gl/programs.h"
#include "render/gl/uniforms.h"

/* Bytes that its shader does not read are kept, since an updated shader may. */
static void fill(hw__gl_device *device, hw__gl_material *material, hw_bytes uniforms) {
    const hw__gl_program *program = hw__gl_find_program(device, material->state.shader);
    const size_t size =
        HW__MAX(uniforms.size, program ? program->block_bytes[HW__GL_MATERIAL_BLOCK] : 0);
    material->uniform_bytes = (uint32_t)size;
    if (size > 0) {
        if (!material->uniforms) {
            device->gl->GenBuffers(1, &material->uniforms);
        }
        device->gl->BindBuffer(GL_UNIFORM_BUFFER, material->uniforms);
        device->gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
        hw__gl_write_padded(device->gl, 0, uniforms, size);
    }
}

/* Makes a material ready to be drawn with its shader, unless that has failed. */
static void fit_to_shader(hw__gl_device *device, uint32_t slot) {
    hw__gl_material *material = &device->materials.items[slot];
    const hw__gl_program *program = hw__gl_find_program(device, material->state.shader);
    if (!program) {
        return;
    }
    if (material->uniform_bytes < program->block_bytes[HW__GL_MATERIAL_BLOCK]) {
        unsigned char kept[HW_MAX_UNIFORM_BYTES];
        if (material->uniform_bytes > 0) {
            device->gl->BindBuffer(GL_UNIFORM_BUFFER, material->uniforms);
            device->gl->GetBufferSubData(GL_UNIFORM_BUFFER, 0, material->uniform_bytes, kept);
        }
        fill(device, material, (hw_bytes){kept, material->uniform_bytes});
    }
    /* A software renderer compiles anew for each vertex layout and texture format, so that warming
     * it would mostly compile what is never drawn. */
    if (!device->backend.software) {
        hw__gl_warm(device, slot);
    }
}

hw_result hw__gl_define_material(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (!HW__ARRAY_RESERVE(device->allocator, &device->materials, slot + 1)) {
        return hw__fail_memory(reporter, "material");
    }
    hw__gl_release_material(device, slot);
    device->materials.items[slot].state = *state;
    fit_to_shader(device, slot);
    return HW_OK;
}

void hw__gl_refit_materials(hw__gl_device *device, uint32_t shader) {
    for (uint32_t slot = 0; slot < device->materials.capacity; slot++) {
        if (device->materials.items[slot].state.shader == shader) {
            fit_to_shader(device, slot);
        }
    }
}

void hw__gl_write_uniforms(hw__backend *backend, uint32_t slot, hw_bytes uniforms) {
    hw__gl_device *device = hw__gl_device_of(backend);
    hw__gl_material *material = HW__GL_SLOT(device->materials, slot);
    if (material) {
        fill(device, material, uniforms);
    }
}

void hw__gl_release_material(hw__gl_device *device, uint32_t slot) {
    hw__gl_material *material = HW__GL_SLOT(device->materials, slot);
    if (material) {
        device->gl->DeleteBuffers(1, &material->uniforms);
        *material = (hw__gl_material){0};
    }
}
