/* The recorder's frames and passes. */
#include "render/record/groups.h"

#include "render/device/rect.h"

#include <cglm/vec3.h>
#include <math.h>

static const hw_light daylight = {
    .direction = {0.45f, 0.8f, 0.4f},
    .color = {0.75f, 0.73f, 0.68f},
    .ambient = {0.3f, 0.32f, 0.37f},
};

bool hw__draw_list_init(hw__draw_list *list, const hw_allocator *allocator, uint32_t max_passes) {
    return HW__ARRAY_RESERVE(allocator, &list->passes, max_passes);
}

void hw__draw_list_free(hw__draw_list *list, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &list->passes);
    HW__ARRAY_FREE(allocator, &list->calls);
    HW__ARRAY_FREE(allocator, &list->instances);
    hw__arena_free(&list->arena, allocator);
}

void hw__recorder_free(hw__recorder *recorder) {
    const hw_allocator *allocator = recorder->resources->allocator;
    HW__ARRAY_FREE(allocator, &recorder->groups);
    HW__ARRAY_FREE(allocator, &recorder->buckets);
    HW__ARRAY_FREE(allocator, &recorder->cells);
    HW__ARRAY_FREE(allocator, &recorder->used_cells);
    hw__arena_free(&recorder->blocks, allocator);
}

void hw__recorder_begin(hw__recorder *recorder, hw__draw_list *list, int32_t width,
                        int32_t height) {
    list->width = width;
    list->height = height;
    list->passes.count = list->calls.count = list->instances.count = 0;
    list->primitive_count = list->draw_count = 0;
    hw__arena_reset(&list->arena);
    recorder->list = list;
    recorder->kept = &list->arena;
    recorder->room = recorder->limits->max_primitives;
    recorder->serial++;
}

void hw__recorder_end(hw__recorder *recorder) {
    hw__groups_clear(recorder);
    hw__arena_reset(&recorder->blocks);
    recorder->list = NULL;
    recorder->pass = NULL;
    recorder->pass_was_begun = false;
}

static bool all_finite(const float *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i])) {
            return false;
        }
    }
    return true;
}

static const char *pass_fault(const hw_pass_desc *desc, const hw_view *view) {
    const hw_camera *camera = &desc->camera;
    const double *position = camera->position;
    if (!isfinite(position[0] + position[1] + position[2]) || !all_finite(camera->forward, 3) ||
        !all_finite(view->view_projection, 16) || !(view->camera.far_m > view->camera.near_m)) {
        return "hw_pass_begin: camera is not finite, or its far_m is not beyond its near_m; only "
               "with reversed_depth may far_m be infinite";
    }
    if (desc->camera.fov_y_rad < 0 || desc->camera.fov_y_rad >= (float)M_PI) {
        return "hw_pass_begin: camera.fov_y_rad is not from 0 to pi; it is in radians";
    }
    if (desc->viewport.width < 0 || desc->viewport.height < 0 ||
        (uint32_t)desc->clear > HW_CLEAR_NONE) {
        return "hw_pass_begin: viewport has a negative size, or clear is not an hw_clear";
    }
    if (desc->uniforms.size > HW_MAX_UNIFORM_BYTES ||
        (desc->uniforms.size > 0 && !desc->uniforms.data)) {
        return "hw_pass_begin: uniforms has no data, or more than HW_MAX_UNIFORM_BYTES";
    }
    return NULL;
}

static const char *target_fault(const hw__texture_spec *spec, const hw__texture_spec *first,
                                const hw_pass_desc *desc, bool depth) {
    if (hw__format_of(spec->format)->depth != depth) {
        return "hw_pass_begin: target and extra_targets must be colour textures, and depth_target "
               "a depth texture";
    }
    if (spec->levels > 1 || hw__format_is_compressed(spec->format)) {
        return "hw_pass_begin: a target cannot be compressed, or have mipmaps";
    }
    if (spec->width != first->width || spec->height != first->height ||
        spec->samples != first->samples) {
        return "hw_pass_begin: target, extra_targets and depth_target must have one size, and the "
               "same samples";
    }
    if (spec->kind != HW__TEXTURE_PLAIN && desc->target_layer >= spec->layers) {
        return "hw_pass_begin: target_layer is beyond a target's last";
    }
    if (spec->format == HW_PIXEL_DEPTH && desc->camera.reversed_depth) {
        return "hw_pass_begin: with camera.reversed_depth, depth_target must be HW_PIXEL_DEPTH32F";
    }
    return NULL;
}

/* Checks a pass's targets, and gives the pass their slots and their size. */
static hw_result attach_targets(const hw__resources *resources, const hw_pass_desc *desc,
                                hw__pass *pass) {
    enum { DEPTH = HW_MAX_TARGETS };
    hw_texture textures[DEPTH + 1] = {desc->target, [DEPTH] = desc->depth_target};
    memcpy(&textures[1], desc->extra_targets, sizeof desc->extra_targets);
    const hw__texture_spec *first = NULL;
    for (size_t i = 0; i <= DEPTH; i++) {
        const uint32_t slot = hw__id_index(textures[i].id);
        if (textures[i].id == 0) {
            continue;
        }
        if (!hw__resource_is_live(resources, HW__TEXTURE, textures[i].id)) {
            return hw__fail_once(
                resources->reporter, HW_ERROR_STALE,
                "hw_pass_begin: target, one of extra_targets or depth_target is stale");
        }
        first = HW__OR(first, &resources->textures[slot]);
        const char *fault = target_fault(&resources->textures[slot], first, desc, i == DEPTH);
        if (!fault && i != DEPTH && (!desc->target.id || hw__pass_draws_to(pass, slot))) {
            fault = "hw_pass_begin: extra_targets needs a target, and no two may be the same";
        }
        if (fault) {
            return hw__fail_once_text(resources->reporter, HW_ERROR_ARGUMENT, fault);
        }
        *(i == DEPTH ? &pass->depth_target : &pass->targets[i]) = slot;
        pass->target_width = first->width;
        pass->target_height = first->height;
    }
    return HW_OK;
}

/* A pass can be drawn without these, so it is not refused for them. */
static void check_numbers(hw__reporter *reporter, const hw__pass *pass) {
    if (!isfinite(pass->view.camera.ortho_height_m) || isnan(pass->view.camera.fov_y_rad)) {
        hw__fail_once(reporter, HW_ERROR_ARGUMENT,
                      "hw_pass_begin: camera.ortho_height_m or fov_y_rad is not finite");
    }
    const hw_light *light = &pass->light;
    if (!all_finite(pass->clear_color, 4)) {
        hw__fail_once(reporter, HW_ERROR_ARGUMENT, "hw_pass_begin: clear_color is not finite");
    }
    if (!all_finite(light->direction, 3) || !all_finite(light->color, 3) ||
        !all_finite(light->ambient, 3) || isnan(light->fog_m)) {
        hw__fail_once(reporter, HW_ERROR_ARGUMENT,
                      "hw_pass_begin: a number in light is not finite");
    }
}

static hw_result describe_pass(hw__recorder *recorder, const hw_pass_desc *desc, hw__pass *pass) {
    const hw__resources *resources = recorder->resources;
    *pass = (hw__pass){
        .target_width = recorder->list->width,
        .target_height = recorder->list->height,
        .target_layer = desc->target_layer,
        .clear = desc->clear,
        .light = desc->light ? *desc->light : daylight,
        .uniforms.size = desc->uniforms.size,
    };
    memcpy(pass->clear_color, desc->clear_color, sizeof pass->clear_color);
    if (attach_targets(resources, desc, pass) != HW_OK) {
        return resources->reporter->error.code;
    }
    const hw_rect whole = {0, 0, pass->target_width, pass->target_height};
    pass->view =
        hw_camera_view(&desc->camera, hw__rect_is_unset(desc->viewport) ? whole : desc->viewport);
    const char *fault = pass_fault(desc, &pass->view);
    if (fault) {
        return hw__fail_once_text(resources->reporter, HW_ERROR_ARGUMENT, fault);
    }
    check_numbers(resources->reporter, pass);
    glm_vec3_normalize(pass->light.direction);
    pass->uniforms.data =
        hw__arena_copy(&recorder->list->arena, resources->allocator, desc->uniforms);
    return pass->uniforms.data ? HW_OK : hw__fail_memory(resources->reporter, "hw_pass_begin");
}

static hw_result check_recording(const hw__recorder *recorder) {
    return recorder->list ? HW_OK
                          : hw__fail_once(recorder->reporter, HW_ERROR_STATE,
                                          "cannot draw between frames; draw from a drawer");
}

static void leave_pass(hw__recorder *recorder) {
    recorder->pass = NULL;
    recorder->pass_index = UINT32_MAX;
    recorder->pass_was_begun = recorder->list != NULL;
}

static void make_current(hw__recorder *recorder, uint32_t index) {
    recorder->pass = &recorder->list->passes.items[index];
    recorder->pass_index = index;
}

hw_pass hw__recorder_begin_pass(hw__recorder *recorder, const hw_pass_desc *desc) {
    if (check_recording(recorder) != HW_OK) {
        return (hw_pass){0};
    }
    hw__draw_list *list = recorder->list;
    leave_pass(recorder);
    if (list->passes.count == recorder->limits->max_passes) {
        hw__fail_once(recorder->reporter, HW_ERROR_LIMIT,
                      "hw_pass_begin: the frame has %u passes; raise limits.max_passes",
                      list->passes.count);
        return (hw_pass){0};
    }
    if (describe_pass(recorder, desc, &list->passes.items[list->passes.count]) != HW_OK) {
        return (hw_pass){0};
    }
    make_current(recorder, list->passes.count++);
    return (hw_pass){(uint64_t)recorder->serial << 32 | list->passes.count};
}

hw_result hw__recorder_select_pass(hw__recorder *recorder, hw_pass pass) {
    const uint32_t index = hw__id_index(pass.id) - 1;
    if (!recorder->list || pass.id >> 32 != recorder->serial ||
        index >= recorder->list->passes.count) {
        leave_pass(recorder);
        return hw__fail_once(recorder->reporter, HW_ERROR_STALE,
                             "hw_pass_select: the pass is not one of this frame's");
    }
    make_current(recorder, index);
    return HW_OK;
}

const hw_view *hw__recorder_view(hw__recorder *recorder) {
    if (recorder->pass) {
        return &recorder->pass->view;
    }
    const hw__draw_list *list = recorder->list;
    const hw_rect window = {0, 0, list ? list->width : 0, list ? list->height : 0};
    recorder->default_pass.view = hw_camera_view(&(hw_camera){0}, window);
    return &recorder->default_pass.view;
}

bool hw__recorder_find_pass(hw__recorder *recorder) {
    if (!recorder->pass_was_begun) {
        hw__recorder_begin_pass(recorder, &(hw_pass_desc){.clear = recorder->default_clear,
                                                          .clear_color = {0, 0, 0, 1}});
    }
    return recorder->pass != NULL;
}
