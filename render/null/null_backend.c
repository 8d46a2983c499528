/* A back end with no GPU. It simulates a display's timing, and it keeps a record of which slots
 * exist, so that a frame which names a deleted resource is an error here rather than a glitch
 * elsewhere. */
#include "render/device/backend.h"

#include "base/common.h"
#include "render/null/display.h"
#include "render/window/virtual.h"

#include <string.h>

typedef struct null_backend {
    hw__backend base;
    hw__backend_desc desc;
    hw__null_display display;
    hw_gpu_times times; /* of the last draw, until they are taken */
    HW__ARRAY(bool) defined[HW__RESOURCE_KINDS];
    bool lost_record; /* a define failed, so an undefined slot proves nothing */
    size_t read_bytes[HW__READ_SLOTS];
} null_backend;

static null_backend *null_of(hw__backend *backend) {
    return HW__CONTAINER(backend, null_backend, base);
}

static void destroy(hw__backend *backend) {
    null_backend *null = null_of(backend);
    const hw_allocator *allocator = &null->desc.engine->allocator;
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        HW__ARRAY_FREE(allocator, &null->defined[kind]);
    }
    backend->window->ops->destroy(backend->window);
    hw__free(allocator, null);
}

static hw_gl_function find_no_function(hw__backend *backend, const char *name) {
    (void)backend;
    (void)name;
    return NULL;
}

static void do_nothing(hw__backend *backend) {
    (void)backend;
}

/* ---- Resources ---- */

static hw_result define(hw__backend *backend, hw__resource_kind kind, uint32_t slot,
                        hw__reporter *reporter) {
    null_backend *null = null_of(backend);
    if (!HW__ARRAY_RESERVE(&null->desc.engine->allocator, &null->defined[kind], slot + 1)) {
        null->lost_record = true;
        return hw__fail_memory(reporter, "the null back end");
    }
    null->defined[kind].items[slot] = true;
    return HW_OK;
}

static bool is_defined(const null_backend *null, hw__resource_kind kind, uint32_t slot) {
    return slot < null->defined[kind].capacity && null->defined[kind].items[slot];
}

static hw_result define_mesh(hw__backend *backend, uint32_t slot, const hw__mesh_spec *spec,
                             hw__reporter *reporter) {
    (void)spec;
    return define(backend, HW__MESH, slot, reporter);
}

static hw_result define_texture(hw__backend *backend, uint32_t slot, const hw__texture_spec *spec,
                                hw__reporter *reporter) {
    (void)spec;
    return define(backend, HW__TEXTURE, slot, reporter);
}

static hw_result define_shader(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter) {
    (void)desc;
    return define(backend, HW__SHADER, slot, reporter);
}

static hw_result define_material(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter) {
    (void)state;
    return define(backend, HW__MATERIAL, slot, reporter);
}

static void write_bytes(hw__backend *backend, uint32_t slot, hw_bytes bytes) {
    (void)slot;
    hw__null_upload(&null_of(backend)->display, bytes.size);
}

static void write_mesh(hw__backend *backend, uint32_t slot, size_t offset, hw_bytes bytes) {
    (void)offset;
    write_bytes(backend, slot, bytes);
}

static void write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels) {
    (void)region;
    write_bytes(backend, slot, pixels);
}

static void release(hw__backend *backend, hw__resource_kind kind, uint32_t slot) {
    null_backend *null = null_of(backend);
    if (is_defined(null, kind, slot)) {
        null->defined[kind].items[slot] = false;
    }
}

/* ---- Frames ---- */

static inline void expect(const null_backend *null, hw__resource_kind kind, uint32_t slot) {
    if (slot != 0 && !is_defined(null, kind, slot) && !null->lost_record) {
        hw__fail_once(null->desc.reporter, HW_ERROR_GPU,
                      "a frame names a resource that is not on the GPU (kind %d, slot %u)",
                      (int)kind, slot);
    }
}

static void expect_state(const null_backend *null, const hw__draw_state *state) {
    expect(null, HW__MATERIAL, state->material);
    expect(null, HW__MESH, state->mesh);
    expect(null, HW__MESH, state->instances);
    for (size_t i = 0; i < HW_MAX_TEXTURES; i++) {
        expect(null, HW__TEXTURE, state->textures[i]);
    }
}

HW__FLATTEN static void draw_call(const null_backend *null, const hw__pass *pass,
                                  const hw__call *call) {
    if (call->hook) {
        call->hook->run(&pass->view, call->hook->data.data, call->hook->user);
    }
    expect_state(null, &call->state);
    expect(null, HW__MESH, call->batch.mesh);
    for (uint32_t i = 0; i < call->batch.count; i++) {
        const hw__batch_call *each = &call->batch.items[i];
        expect(null, HW__MESH, hw__id_index(each->mesh.id));
        if (each->extras) {
            expect_state(null, each->extras);
        }
    }
}

/* The GPU's time is shared evenly among the passes. */
static hw_gpu_times times_of(const hw__draw_list *list, hw_ns gpu_ns) {
    hw_gpu_times times = {.frame = list->frame,
                          .total_ns = gpu_ns,
                          .pass_count = HW__MIN(list->passes.count, HW_TIMED_PASSES)};
    for (uint32_t i = 0; i < times.pass_count; i++) {
        times.pass_ns[i] = gpu_ns / times.pass_count;
    }
    return times;
}

static void draw(hw__backend *backend, const hw__draw_list *list, hw__passes which) {
    null_backend *null = null_of(backend);
    for (uint32_t i = 0; i < list->passes.count; i++) {
        const hw__pass *pass = &list->passes.items[i];
        if (!hw__pass_is_among(pass, which)) {
            continue;
        }
        for (size_t target = 0; target < HW_MAX_TARGETS; target++) {
            expect(null, HW__TEXTURE, pass->targets[target]);
        }
        expect(null, HW__TEXTURE, pass->depth_target);
        for (uint32_t call = 0; call < pass->call_count; call++) {
            draw_call(null, pass, &list->calls.items[pass->first_call + call]);
        }
    }
    if (which & HW__PASSES_TO_WINDOW) {
        hw__null_draw(&null->display);
    }
    if (which == HW__PASSES_ALL && null->display.desc->gpu_ns > 0) {
        null->times = times_of(list, null->display.desc->gpu_ns);
    }
}

static bool take_times(hw__backend *backend, hw_gpu_times *times) {
    hw_gpu_times *own = &null_of(backend)->times;
    if (own->total_ns == 0) {
        return false;
    }
    *times = *own;
    own->total_ns = 0;
    return true;
}

static void begin_read(hw__backend *backend, uint32_t read_slot, const hw__read_source *source) {
    expect(null_of(backend), HW__TEXTURE, source->texture);
    null_of(backend)->read_bytes[read_slot] = hw__read_bytes(source);
}

static bool end_read(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *pixels) {
    (void)wait;
    memset(pixels, 0, null_of(backend)->read_bytes[read_slot]);
    return true;
}

static void throttle(hw__backend *backend, uint32_t frames) {
    hw__null_throttle(&null_of(backend)->display, frames);
}

static void swap(hw__backend *backend, bool vsync) {
    hw__null_swap(&null_of(backend)->display, vsync);
}

static void acquire(hw__backend *backend) {
    hw__null_acquire(&null_of(backend)->display);
}

static const hw_gpu_info everything = {
    .pixel_formats = (UINT64_C(1) << HW__PIXEL_FORMATS) - 1,
    .max_texture_size = HW_MAX_TEXTURE_SIZE,
    .max_samples = 16,
    .max_anisotropy = 16,
    .precise_depth = true,
};

static const hw__backend_ops null_ops = {
    .destroy = destroy,
    .find_gl_function = find_no_function,
    .enter = do_nothing,
    .leave = do_nothing,
    .define_mesh = define_mesh,
    .define_texture = define_texture,
    .define_shader = define_shader,
    .define_material = define_material,
    .write_mesh = write_mesh,
    .write_texture = write_texture,
    .write_uniforms = write_bytes,
    .release = release,
    .reset = do_nothing,
    .draw = draw,
    .take_times = take_times,
    .begin_read = begin_read,
    .end_read = end_read,
    .throttle = throttle,
    .swap = swap,
    .acquire = acquire,
};

hw__backend *hw__null_backend_create(const hw__backend_desc *desc) {
    const hw_engine_desc *engine = desc->engine;
    null_backend *null = HW__NEW(&engine->allocator, null_backend);
    if (!null) {
        hw__fail_memory(desc->reporter, "the null back end");
        return NULL;
    }
    hw__window *window = hw__virtual_window_create(desc, HW__WINDOW_BARE);
    if (!window) {
        hw__free(&engine->allocator, null);
        return NULL;
    }
    window->refresh_hz = engine->simulated.refresh_hz;
    *null = (null_backend){
        .base = {.ops = &null_ops, .window = window, .renderer = "null", .gpu = everything},
        .desc = *desc,
        .display.desc = &engine->simulated,
        .display.clock =
            engine->simulated.clock.now ? &engine->simulated.clock : &engine->time.clock,
    };
    return &null->base;
}
