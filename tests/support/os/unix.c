#include "tests/support/files.h"
#include "tests/support/os.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Check forks. */
int test_os_run_apart(const char *name, const suite_entry *entries, size_t count) {
    return test_run_with_check(name, entries, count, 0);
}

const char *test_os_temporary_folder(void) {
    const char *chosen = getenv("TMPDIR");
    return chosen ? chosen : "/tmp";
}

bool test_os_make_folder(const char *path) {
    return mkdir(path, S_IRWXU) == 0;
}

void test_set_env(const char *name, const char *value) {
    ck_assert_int_eq(value ? setenv(name, value, true) : unsetenv(name), 0);
}

int test_os_count_threads(void) {
    DIR *folder = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(folder);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

void test_os_make_special_file(const char *path) {
    ck_assert_int_eq(mkfifo(path, S_IRUSR | S_IWUSR), 0);
}

bool test_os_hide_gl_extensions(const char *list) {
    test_set_env("MESA_EXTENSION_OVERRIDE", list);
    return true;
}
