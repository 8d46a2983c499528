#include "render/resources/commands.h"

static void compile(const hw__command *command, hw__backend *backend, hw__reporter *reporter) {
    hw__shader_outcome *outcome = command->shader.outcome;
    const hw_result result =
        backend->ops->define_shader(backend, command->slot, &command->shader.desc, reporter);
    outcome->error = result == HW_OK ? (hw_error){0} : reporter->error;
    atomic_fetch_add_explicit(&outcome->answered, 1, memory_order_release);
}

static void run_command(hw__command *command, hw__backend *backend, hw__reporter *reporter) {
    const hw__backend_ops *ops = backend->ops;
    switch (command->type) {
    case HW__SEND_TRANSFER:
        hw__transfer_advance(&command->transfer, backend, SIZE_MAX, reporter);
        break;
    case HW__PATCH_TEXTURE:
        ops->write_texture(backend, command->slot, &command->region, command->bytes);
        break;
    case HW__DEFINE_SHADER:
        compile(command, backend, reporter);
        break;
    case HW__DEFINE_MATERIAL:
        ops->define_material(backend, command->slot, &command->material, reporter);
        if (command->bytes.size > 0) {
            ops->write_uniforms(backend, command->slot, command->bytes);
        }
        break;
    case HW__WRITE_UNIFORMS:
        ops->write_uniforms(backend, command->slot, command->bytes);
        break;
    }
}

void hw__commands_run(hw__commands *commands, hw__backend *backend, hw__reporter *reporter) {
    for (uint32_t i = 0; i < commands->list.count; i++) {
        run_command(&commands->list.items[i], backend, reporter);
    }
}

void hw__commands_reset(hw__commands *commands) {
    commands->list.count = 0;
    commands->deletions = (hw__deletions){{0}};
    hw__arena_reset(&commands->arena);
}

void hw__commands_free(hw__commands *commands, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &commands->list);
    hw__arena_free(&commands->arena, allocator);
}
