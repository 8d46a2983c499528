#include "sim/msts/files/tree.h"

#include "sim/common/memory.h"
#include "sim/msts/files/limits.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct node {
    msts_file file;
    struct tree *tree;

    /* Guarded by the tree's lock until `listed`, and then constant. */
    bool listed;
    struct node *children;
    size_t child_count;
} node;

typedef struct tree {
    node root;
    size_t prefix_length; /* of every path, before its label */
    pthread_mutex_t lock;
} tree;

const msts_file *msts_tree_open(const char *path, msts_warnings *warnings) {
    tree *self = SIM_NEW(tree, 1);
    char *copy = sim_copy_text(path);
    self->root = (node){.file = {copy, copy, msts_base_name(copy), NULL, warnings}, .tree = self};
    self->prefix_length = strlen(path) + 1;
    pthread_mutex_init(&self->lock, NULL);
    return &self->root.file;
}

static void free_node(node *self) {
    for (size_t i = 0; i < self->child_count; i++) {
        free_node(&self->children[i]);
    }
    free(self->children);
    free((char *)self->file.path);
}

void msts_tree_close(const msts_file *root) {
    if (root == NULL) {
        return;
    }
    tree *self = ((const node *)root)->tree;
    free_node(&self->root);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static void add_child(void *user, const char *name) {
    node *folder = user;
    const size_t size = strlen(folder->file.path) + strlen(name) + 2;
    char *path = SIM_NEW(char, size);
    snprintf(path, size, "%s/%s", folder->file.path, name);
    const msts_file file = {path, path + folder->tree->prefix_length,
                            path + strlen(folder->file.path) + 1, &folder->file,
                            folder->file.warnings};
    SIM_APPEND(folder->children, folder->child_count, (node){.file = file, .tree = folder->tree});
}

/* Names that differ only in case get an order too, so that the same one is always found. */
static int by_name(const void *a, const void *b) {
    const char *first = ((const node *)a)->file.name, *second = ((const node *)b)->file.name;
    const int order = msts_compare_names(first, second);
    return order != 0 ? order : strcmp(first, second);
}

static const node *listed(const msts_file *file) {
    node *folder = (node *)file;
    pthread_mutex_lock(&folder->tree->lock);
    if (!folder->listed) {
        msts_os_list(file->path, add_child, folder);
        if (folder->child_count > 0) {
            qsort(folder->children, folder->child_count, sizeof(node), by_name);
        }
        folder->listed = true;
    }
    pthread_mutex_unlock(&folder->tree->lock);
    return folder;
}

/* An archive unpacked over another leaves both SHAPES and Shapes, so each twin is tried. */
static const msts_file *descend(const msts_file *from, char *const *names, size_t count) {
    if (count == 0) {
        return from;
    }
    const node *folder = listed(from);
    size_t low = 0;
    for (size_t high = folder->child_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (msts_compare_names(folder->children[middle].file.name, names[0]) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const msts_file *found = NULL;
    for (; found == NULL && low < folder->child_count &&
           msts_same_name(folder->children[low].file.name, names[0]);
         low++) {
        found = descend(&folder->children[low].file, names + 1, count - 1);
    }
    return found;
}

const msts_file *msts_find(const msts_file *folder, const char *format, ...) {
    char path[2048];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);
    if (length <= 0 || length >= (int)sizeof path) {
        return NULL;
    }
    char *names[MSTS_MAX_NESTING];
    size_t count = 0;
    for (char *name = path, *end; folder != NULL && name < path + length; name = end + 1) {
        end = name + strcspn(name, "/\\");
        *end = '\0';
        if (strcmp(name, "..") == 0) {
            folder = count > 0 ? folder : folder->folder;
            count -= count > 0;
        } else if (count == MSTS_MAX_NESTING) {
            return NULL;
        } else if (*name != '\0' && strcmp(name, ".") != 0) {
            names[count++] = name;
        }
    }
    return folder != NULL ? descend(folder, names, count) : NULL;
}

const msts_file *msts_next_file(const msts_file *folder, const char *extension, size_t *cursor) {
    const node *self = folder != NULL ? listed(folder) : NULL;
    while (self != NULL && *cursor < self->child_count) {
        const msts_file *file = &self->children[(*cursor)++].file;
        if (msts_has_extension(file->name, extension)) {
            return file;
        }
    }
    return NULL;
}

bool msts_read_bytes(const msts_file *file, msts_bytes *bytes, sim_error *error) {
    const char *cause = msts_os_read(file->path, MSTS_MAX_FILE_BYTES, bytes);
    return cause == NULL || SIM_FAIL(error, "%s: %s", file->label, cause);
}

void msts_warn_damaged(const msts_file *file, const sim_error *error) {
    msts_warn(file->warnings, MSTS_DAMAGED_FILE, file->label, "%s", error->message);
}
