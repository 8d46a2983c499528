#include "tests/support/files.h"

#include "tests/support/os.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

static char scratch[PATH_SIZE];

/* Not one of Check's assertions, which work only inside a test. */
static void require(bool condition, const char *path) {
    if (!condition) {
        perror(path);
        abort();
    }
}

/* Removing comes first, so that a link to a folder is not followed. */
static void remove_tree(const char *path) {
    DIR *folder = remove(path) == 0 ? NULL : opendir(path);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        char inner[PATH_SIZE];
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
            snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name) < PATH_SIZE) {
            remove_tree(inner);
        }
    }
    closedir(folder);
    rmdir(path);
}

static void remove_scratch_folder(void) {
    if (chdir(test_os_temporary_folder()) == 0) {
        remove_tree(scratch);
    }
}

void test_enter_scratch_folder(void) {
    if (*scratch) {
        return;
    }
    for (int attempt = 0;; attempt++) {
        snprintf(scratch, sizeof scratch, "%s/headway-%d-%d", test_os_temporary_folder(),
                 (int)getpid(), attempt);
        if (test_os_make_folder(scratch)) {
            break;
        }
        require(errno == EEXIST, scratch);
    }
    require(chdir(scratch) == 0, scratch);
    atexit(remove_scratch_folder);
}

void test_make_folder(const char *path) {
    char part[PATH_SIZE];
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        snprintf(part, sizeof part, "%.*s", (int)(slash - path), path);
        test_os_make_folder(part);
    }
    require(test_os_make_folder(path) || errno == EEXIST, path);
}
