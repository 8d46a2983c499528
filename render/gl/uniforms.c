#include "render/gl/uniforms.h"

#include "base/common.h"
#include "render/gl/meshes.h"

#include <math.h>
#include <string.h>

/* The block hw_engine_uniforms of prelude.glsl. */
typedef struct engine_block {
    float view[16], projection[16], view_projection[16];
    float viewport[4];
    float light_direction[4], light_color[4], light_ambient[4];
    float fog[4];
} engine_block;

void hw__gl_write_padded(const GladGLContext *gl, size_t offset, hw_bytes bytes, size_t size) {
    static const unsigned char ZEROS[HW_MAX_UNIFORM_BYTES];
    const size_t given = HW__MIN(bytes.size, size);
    if (given > 0) {
        gl->BufferSubData(GL_UNIFORM_BUFFER, (GLintptr)offset, (GLsizeiptr)given, bytes.data);
    }
    if (given < size) {
        gl->BufferSubData(GL_UNIFORM_BUFFER, (GLintptr)(offset + given), (GLsizeiptr)(size - given),
                          ZEROS);
    }
}

/* ---- Passes: each has an engine_block for the world, one for pixels, and the host's block ---- */

static size_t aligned(const hw__gl_device *device, size_t bytes) {
    const size_t alignment = device->block_alignment;
    return (bytes + alignment - 1) / alignment * alignment;
}

static size_t engine_stride(const hw__gl_device *device) {
    return aligned(device, sizeof(engine_block));
}

static size_t pass_stride(const hw__gl_device *device) {
    return 2 * engine_stride(device) + aligned(device, device->pass_block_bytes);
}

static engine_block world_block(const hw__pass *pass) {
    const float width = (float)HW__MAX(pass->view.viewport.width, 1);
    const float height = (float)HW__MAX(pass->view.viewport.height, 1);
    const hw_light *light = &pass->light;
    engine_block block = {
        .viewport = {width, height, 1 / width, 1 / height},
        .fog[3] = light->fog_m > 0 ? 1 / (light->fog_m * light->fog_m) : 0,
    };
    memcpy(block.view, pass->view.view, sizeof block.view);
    memcpy(block.projection, pass->view.projection, sizeof block.projection);
    memcpy(block.view_projection, pass->view.view_projection, sizeof block.view_projection);
    memcpy(block.light_direction, light->direction, sizeof light->direction);
    memcpy(block.light_color, light->color, sizeof light->color);
    memcpy(block.light_ambient, light->ambient, sizeof light->ambient);
    memcpy(block.fog, pass->clear_color, sizeof(float[3]));
    return block;
}

/* Pixels run right and down from the viewport's corner, and z towards the viewer. */
static engine_block pixel_block(engine_block block, bool reversed_depth) {
    const float depth_px = 16384;
    const float projection[16] = {
        [0] = 2 * block.viewport[2],
        [5] = -2 * block.viewport[3],
        [10] = (reversed_depth ? 0.5f : -1) / depth_px,
        [12] = -1,
        [13] = 1,
        [14] = reversed_depth ? 0.5f : 0,
        [15] = 1,
    };
    memcpy(block.view, hw__identity, sizeof block.view);
    memcpy(block.projection, projection, sizeof projection);
    memcpy(block.view_projection, projection, sizeof projection);
    block.fog[3] = 0;
    return block;
}

void hw__gl_stream_passes(hw__gl_device *device, const hw__pass *passes, uint32_t count) {
    const size_t stride = engine_stride(device);
    hw__gl_stream_renew(device, &device->uniforms, GL_UNIFORM_BUFFER, count * pass_stride(device));
    for (uint32_t i = 0; i < count; i++) {
        const size_t start = i * pass_stride(device);
        const engine_block world = world_block(&passes[i]);
        const engine_block pixels = pixel_block(world, passes[i].view.camera.reversed_depth);
        hw__gl_write_padded(device->gl, start, HW_BYTES(world), sizeof world);
        hw__gl_write_padded(device->gl, start + stride, HW_BYTES(pixels), sizeof pixels);
        hw__gl_write_padded(device->gl, start + 2 * stride, passes[i].uniforms,
                            device->pass_block_bytes);
    }
}

static void bind_block(const hw__gl_device *device, hw__gl_block block, size_t start, size_t size) {
    device->gl->BindBufferRange(GL_UNIFORM_BUFFER, block, device->uniforms.buffer, (GLintptr)start,
                                (GLsizeiptr)size);
}

void hw__gl_bind_pass(hw__gl_device *device, uint32_t index, bool screen_space) {
    const size_t start = index * pass_stride(device);
    const size_t stride = engine_stride(device);
    bind_block(device, HW__GL_ENGINE_BLOCK, screen_space ? start + stride : start,
               sizeof(engine_block));
    if (device->pass_block_bytes > 0) {
        bind_block(device, HW__GL_PASS_BLOCK, start + 2 * stride, device->pass_block_bytes);
    }
}

/* ---- Draws ---- */

/* The cofactors, scaled so that the largest is one and they do not mirror. */
static void write_normal_rows(const hw__placement *placement, float (*normals)[4]) {
    float largest = 0, determinant = 0;
    for (size_t i = 0; i < 3; i++) {
        const float *next = placement->rows[(i + 1) % 3], *last = placement->rows[(i + 2) % 3];
        for (size_t j = 0; j < 3; j++) {
            normals[i][j] =
                next[(j + 1) % 3] * last[(j + 2) % 3] - next[(j + 2) % 3] * last[(j + 1) % 3];
            largest = HW__MAX(largest, fabsf(normals[i][j]));
            determinant += normals[i][j] * placement->rows[i][j];
        }
    }
    const float scale = copysignf(largest > 0 ? 1 / largest : 0, determinant);
    for (size_t i = 0; i < 9; i++) {
        normals[i / 3][i % 3] *= scale;
    }
}

void hw__gl_set_placement(const hw__gl_device *device, hw__gl_program *program,
                          const hw__placement *placement) {
    static const hw__placement NONE = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    placement = HW__OR(placement, &NONE);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a zero's sign only costs a call */
    if (memcmp(&program->placement, placement, sizeof *placement) != 0) {
        float rows[6][4] = {{0}};
        program->placement = *placement;
        memcpy(rows, placement->rows, sizeof placement->rows);
        write_normal_rows(placement, &rows[3]);
        device->gl->Uniform4fv(program->placement_location, 6, rows[0]);
    }
}

void hw__gl_bind_draw_uniforms(hw__gl_device *device, const hw__gl_program *program,
                               hw_bytes uniforms) {
    const size_t size = program->block_bytes[HW__GL_DRAW_BLOCK];
    if (size > 0) {
        /* Fresh storage, so that writing never waits for the draw before. */
        device->gl->BindBufferBase(GL_UNIFORM_BUFFER, HW__GL_DRAW_BLOCK, device->draw_uniforms);
        device->gl->BufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, NULL, GL_STREAM_DRAW);
        hw__gl_write_padded(device->gl, 0, uniforms, size);
    }
}
