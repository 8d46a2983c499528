#include "render/gl/draw.h"

#include "base/common.h"
#include "render/gl/bindings.h"
#include "render/gl/meshes.h"
#include "render/gl/programs.h"
#include "render/gl/samplers.h"
#include "render/gl/targets.h"
#include "render/gl/timers.h"
#include "render/gl/uniforms.h"
#include "render/gl/vertex_arrays.h"

static const GLenum TOPOLOGIES[] = {
    [HW_TRIANGLES] = GL_TRIANGLES, [HW_TRIANGLE_STRIP] = GL_TRIANGLE_STRIP,
    [HW_LINES] = GL_LINES,         [HW_LINE_STRIP] = GL_LINE_STRIP,
    [HW_POINTS] = GL_POINTS,
};

/* A pass that is being drawn. */
typedef struct pass_run {
    hw__gl_device *device;
    const hw__draw_list *list;
    const hw__pass *pass;
    uint32_t index;
    const hw__gl_material *material; /* the one that is set, or NULL */
    uint64_t flushed_work, unflushed_work;
} pass_run;

static bool enter_pass(pass_run *run) {
    run->material = NULL;
    return hw__gl_bind_target(run->device, run->pass);
}

/* A hook starts from the baseline with the depth test on, and may leave anything behind. */
static void run_hook(pass_run *run, const hw_hook_desc *hook) {
    hw__gl_reset(run->device);
    enter_pass(run);
    hw__gl_set_depth(run->device, HW_DEPTH_TEST_AND_WRITE);
    hook->run(&run->pass->view, hook->data.data, hook->user);
    hw__gl_reset(run->device);
    enter_pass(run);
}

static void set_material(pass_run *run, const hw__gl_material *material,
                         const hw__gl_program *program) {
    hw__gl_device *device = run->device;
    if (run->material == material) {
        return;
    }
    if (!run->material || run->material->state.screen_space != material->state.screen_space) {
        hw__gl_bind_pass(device, run->index, material->state.screen_space);
    }
    run->material = material;
    hw__gl_use_program(device, program->name);
    hw__gl_set_pipeline(device, &material->state);
    if (material->uniforms) {
        device->gl->BindBufferBase(GL_UNIFORM_BUFFER, HW__GL_MATERIAL_BLOCK, material->uniforms);
    }
}

static void set_scissor(const pass_run *run, hw_rect scissor) {
    const bool wanted = scissor.x || scissor.y || scissor.width || scissor.height;
    scissor.width = HW__MAX(scissor.width, 0);
    scissor.height = HW__MAX(scissor.height, 0);
    const hw_rect flipped = hw__gl_flip(scissor, run->pass->target_height);
    hw__gl_set_scissor(run->device, wanted ? &flipped : NULL);
}

/* How many of `available` lie in a range from `first`, where a `count` of zero is all the rest. */
static uint32_t cut_range(uint32_t first, uint32_t count, uint32_t available) {
    const uint32_t rest = first < available ? available - first : 0;
    return count > 0 ? HW__MIN(count, rest) : rest;
}

/* Binds a call's vertex data, and returns how many of its mesh there are to draw. */
static uint32_t bind_vertices(hw__gl_device *device, const hw__draw_state *state, hw__gl_mesh *mesh,
                              hw__gl_instances instances, uint32_t count) {
    if (!state->instances) {
        hw__gl_bind_mesh(device, mesh, instances);
        return count;
    }
    hw__gl_mesh *copies = HW__GL_SLOT(device->meshes, state->instances);
    if (!copies || !copies->defined) {
        return 0;
    }
    hw__gl_bind_copies(device, mesh, copies, instances);
    return cut_range(0, state->instance_count, copies->spec.vertex_count);
}

/* A software renderer does a call's vertices at once, on this thread, but leaves the pixels to its
 * other threads until a flush. Flushing on the way lets the two overlap. Each flush has a cost, so
 * a long pass flushes less often, but not so seldom that what waits takes much memory. */
static void feed_software_threads(pass_run *run, uint64_t elements, uint64_t instances) {
    /* In vertices, by trial on llvmpipe. */
    enum { LEAST_WORK = 8000, MOST_WORK = 20000, WORK_AN_INSTANCE = 48 };
    if (run->unflushed_work >= HW__CLAMP(run->flushed_work / 8, LEAST_WORK, MOST_WORK)) {
        run->device->gl->Flush();
        run->flushed_work += run->unflushed_work;
        run->unflushed_work = 0;
    }
    run->unflushed_work += (elements + WORK_AN_INSTANCE) * instances;
}

static void draw_mesh(pass_run *run, const hw__draw_state *state, const hw__gl_mesh *mesh,
                      GLsizei instances) {
    const GladGLContext *gl = run->device->gl;
    const hw__mesh_spec *spec = &mesh->spec;
    const GLenum mode = TOPOLOGIES[run->material->state.topology];
    const uint32_t first = state->first_index;
    const GLsizei count = (GLsizei)cut_range(first, state->index_count,
                                             HW__OR(spec->index_count, spec->vertex_count));
    if (count == 0 || instances == 0) {
        return;
    }
    if (run->device->backend.software) {
        feed_software_threads(run, (uint64_t)count, (uint64_t)instances);
    }
    if (spec->index_count == 0) {
        gl->DrawArraysInstanced(mode, (GLint)first, count, instances);
        return;
    }
    const bool narrow = spec->index_type == HW_INDEX_UINT16;
    const size_t offset =
        hw__mesh_vertex_bytes(spec) + first * (narrow ? sizeof(uint16_t) : sizeof(uint32_t));
    gl->DrawElementsInstanced(mode, count, narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
                              hw__gl_offset(offset), instances);
}

/* Makes one draw call of `count` instances. `instances` has no buffer if the driver refused it. */
static void draw_instances(pass_run *run, const hw__draw_state *state, hw__gl_instances instances,
                           uint32_t count, const hw__placement *placement) {
    hw__gl_device *device = run->device;
    hw__gl_mesh *mesh = HW__GL_SLOT(device->meshes, state->mesh);
    const hw__gl_material *material = HW__GL_SLOT(device->materials, state->material);
    hw__gl_program *program = material ? hw__gl_find_program(device, material->state.shader) : NULL;
    if (instances.buffer && mesh && mesh->defined && program &&
        hw__gl_bind_samplers(device, program, run->pass, state->textures)) {
        set_material(run, material, program);
        set_scissor(run, state->scissor);
        hw__gl_set_placement(device, program, placement);
        hw__gl_bind_draw_uniforms(device, program, state->uniforms);
        draw_mesh(run, state, mesh, (GLsizei)bind_vertices(device, state, mesh, instances, count));
    } else {
        atomic_fetch_add_explicit(&device->backend.skipped_primitives, count, memory_order_relaxed);
    }
}

static void draw_batch(pass_run *run, const hw__call *call) {
    const hw__batch_calls *batch = &call->batch;
    const hw__gl_mesh *holder = HW__GL_SLOT(run->device->meshes, batch->mesh);
    hw__gl_instances instances = {holder ? holder->buffer : 0, holder ? holder->edition : 0, 0};
    for (const hw__batch_call *each = batch->items; each < batch->items + batch->count; each++) {
        hw__draw_state state =
            each->extras ? *each->extras : (hw__draw_state){.mesh = hw__id_index(each->mesh.id)};
        state.material = call->state.material;
        for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
            state.textures[i] = HW__OR(state.textures[i], call->state.textures[i]);
        }
        instances.first = each->first + batch->offset;
        draw_instances(run, &state, instances, each->count, batch->placement);
    }
}

static void draw_pass(hw__gl_device *device, const hw__draw_list *list, uint32_t index) {
    const hw__pass *pass = &list->passes.items[index];
    pass_run run = {.device = device, .list = list, .pass = pass, .index = index};
    if (!enter_pass(&run)) {
        return;
    }
    hw__gl_clear_target(device, pass);
    for (uint32_t i = 0; i < pass->call_count; i++) {
        const hw__call *call = &list->calls.items[pass->first_call + i];
        const hw__gl_instances streamed = {device->instances.buffer, .first = call->first};
        if (call->hook) {
            run_hook(&run, call->hook);
        } else if (call->batch.count > 0) {
            draw_batch(&run, call);
        } else {
            draw_instances(&run, &call->state, streamed, call->count, NULL);
        }
    }
    hw__gl_resolve_target(device, pass);
}

static void draw_passes(hw__gl_device *device, const hw__draw_list *list, hw__passes which) {
    const size_t instance_bytes = list->instances.count * sizeof(hw__instance);
    if (instance_bytes > 0) {
        hw__gl_stream_renew(device, &device->instances, GL_ARRAY_BUFFER, instance_bytes);
        device->gl->BufferSubData(GL_ARRAY_BUFFER, 0, (GLsizeiptr)instance_bytes,
                                  list->instances.items);
    }
    hw__gl_stream_passes(device, list->passes.items, list->passes.count);
    for (uint32_t i = 0; i < list->passes.count; i++) {
        if (hw__pass_is_among(&list->passes.items[i], which)) {
            draw_pass(device, list, i);
        }
        hw__gl_time_pass(device);
    }
}

void hw__gl_draw(hw__backend *backend, const hw__draw_list *list, hw__passes which) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (which & HW__PASSES_TO_WINDOW) {
        hw__gl_begin_picture(device, list);
    }
    if (which == HW__PASSES_ALL) {
        hw__gl_begin_timing(device, list->frame);
    }
    draw_passes(device, list, which);
    hw__gl_end_timing(device);
    hw__gl_end_picture(device, list);
    device->gl->Flush();
}

void hw__gl_warm(hw__gl_device *device, uint32_t material) {
    hw__instance instance = {0};
    hw__call call = {.state = {.material = material, .scissor = {.x = 1}}, .count = 1};
    hw__pass pass = {.view.viewport = {0, 0, 1, 1}, .clear = HW_CLEAR_NONE, .call_count = 1};
    const hw__draw_list list = {
        .passes = {&pass, 1, 1}, .calls = {&call, 1, 1}, .instances = {&instance, 1, 1}};
    draw_passes(device, &list, HW__PASSES_ALL);
}
