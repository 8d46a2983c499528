/* The updater's changes to resources in one frame, which the render thread carries out in order
 * before it draws that frame. All zero is empty. */
#pragma once

#include "render/resources/transfer.h"

#include <stdatomic.h>

typedef enum hw__command_type {
    HW__SEND_TRANSFER,
    HW__PATCH_TEXTURE,
    HW__DEFINE_SHADER,
    HW__DEFINE_MATERIAL,
    HW__WRITE_UNIFORMS,
} hw__command_type;

/** How a shader's latest text has fared. It outlasts the shader, for the next in its slot. */
typedef struct hw__shader_outcome {
    uint32_t asked; /* the updater's count of the texts that it has sent */
    /* The render thread's count of those that it has compiled. It orders `error`, which the updater
     * reads only while the two are equal. */
    _Atomic uint32_t answered;
    hw_error error;
} hw__shader_outcome;

typedef struct hw__command {
    hw__command_type type;
    uint32_t slot;
    hw_bytes bytes; /* a patch's pixels, or a material's uniforms */
    union {
        hw__transfer transfer;
        hw__texture_region region;
        hw__material_state material;
        struct {
            hw_shader_desc desc;
            hw__shader_outcome *outcome;
        } shader;
    };
} hw__command;

/** The first slot of each kind in a chain of destroyed resources (see hw__resource). */
typedef struct hw__deletions {
    uint32_t first[HW__RESOURCE_KINDS];
} hw__deletions;

typedef struct hw__commands {
    HW__ARRAY(hw__command) list;
    hw__arena arena;         /* all that the commands point to */
    hw__deletions deletions; /* to be deleted once this frame can no longer be drawn */
} hw__commands;

/** Render thread. What the GPU refuses is reported, and the rest goes on. */
void hw__commands_run(hw__commands *commands, hw__backend *backend, hw__reporter *reporter);

void hw__commands_reset(hw__commands *commands);
void hw__commands_free(hw__commands *commands, const hw_allocator *allocator);
