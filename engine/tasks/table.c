#include "engine/tasks/table.h"

#include "base/common.h"

/* Blocks for variables grow by a step up to 256 bytes, and double from there. */
enum { STEP_BYTES = 16, STEPPED_CLASSES = 16, CHUNK_BYTES = 16 * 1024 };

typedef struct hw__free_block {
    struct hw__free_block *next;
} free_block;

static size_t class_bytes(uint32_t size_class) {
    return size_class <= STEPPED_CLASSES
               ? (size_t)size_class * STEP_BYTES
               : (size_t)(STEPPED_CLASSES * STEP_BYTES) << (size_class - STEPPED_CLASSES);
}

static uint32_t class_of(const hw__task_code *code) {
    const size_t steps = (code->variables_size + STEP_BYTES - 1) / STEP_BYTES;
    if (steps <= STEPPED_CLASSES) {
        return (uint32_t)steps;
    }
    uint32_t size_class = STEPPED_CLASSES;
    while (class_bytes(size_class) < code->variables_size) {
        size_class++;
    }
    return size_class;
}

static void give_block(hw__task_table *table, uint32_t size_class, void *memory) {
    free_block *block = memory;
    block->next = table->free_blocks[size_class];
    table->free_blocks[size_class] = block;
}

/* A chunk at a time, so that tasks which start one after another lie one after another. */
HW__COLD static bool add_blocks(hw__task_table *table, const hw_allocator *allocator,
                                uint32_t size_class) {
    const size_t size = sizeof(hw__coroutine) + class_bytes(size_class);
    size_t count = HW__MAX(CHUNK_BYTES / size, 1);
    char *chunk = hw__arena_take(&table->arena, allocator, count * size);
    while (chunk && count > 0) {
        give_block(table, size_class, chunk + --count * size);
    }
    return chunk != NULL;
}

HW__COLD static bool add_record(hw__task_table *table, const hw_allocator *allocator) {
    if (!HW__ARRAY_RESERVE(allocator, &table->records, table->records.count + 1)) {
        return false;
    }
    hw__task *task = hw__arena_take(&table->arena, allocator, sizeof *task);
    if (!task) {
        return false;
    }
    *task = (hw__task){.id = table->records.count, .phase = HW__PHASE_ENDED};
    table->records.items[table->records.count++] = task;
    table->free_records = task;
    return true;
}

hw__task *hw__task_table_add(hw__task_table *table, const hw_allocator *allocator,
                             const hw__task_code *code) {
    const uint32_t size_class = class_of(code);
    if ((!table->free_records && !add_record(table, allocator)) ||
        (!table->free_blocks[size_class] && !add_blocks(table, allocator, size_class))) {
        return NULL;
    }
    hw__task *task = table->free_records;
    table->free_records = task->next;
    free_block *block = table->free_blocks[size_class];
    table->free_blocks[size_class] = block->next;

    const uint32_t index = hw__id_index(task->id);
    const uint32_t generation = (uint32_t)(task->id >> 32) + 1;
    task->id = (uint64_t)HW__MAX(generation, 1) << 32 | index;
    task->coroutine = (hw__coroutine *)(void *)block;
    task->size_class = size_class;
    task->coroutine->code = code;
    task->coroutine->point = HW__TASK_FIRST_POINT;
    task->coroutine->wants.first = 0;
    task->coroutine->index = index;
    return task;
}

void hw__task_table_remove(hw__task_table *table, hw__task *task) {
    give_block(table, task->size_class, task->coroutine);
    task->coroutine = NULL;
    task->next = table->free_records;
    table->free_records = task;
}

void hw__task_table_free(hw__task_table *table, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &table->records);
    hw__arena_free(&table->arena, allocator);
}
