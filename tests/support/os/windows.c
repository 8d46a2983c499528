#include "tests/support/files.h"
#include "tests/support/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <direct.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tlhelp32.h>

#define ONLY_VARIABLE "HEADWAY_TEST_ONLY" /* "TEST RUN", by their numbers */

static bool passes_in_new_process(size_t test, int run) {
    char text[32];
    snprintf(text, sizeof text, "%zu %d", test, run);
    SetEnvironmentVariableA(ONLY_VARIABLE, text);
    STARTUPINFOA start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 1;
    if (CreateProcessA(NULL, GetCommandLineA(), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        if (WaitForSingleObject(child.hProcess, SUITE_TIMEOUT_S * 1000) == WAIT_OBJECT_0) {
            GetExitCodeProcess(child.hProcess, &status);
        } else {
            TerminateProcess(child.hProcess, status);
        }
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    return status == 0;
}

/* There is no fork, so the program runs itself once for each test. */
int test_os_run_apart(const char *name, const suite_entry *entries, size_t count) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    const char *only = getenv(ONLY_VARIABLE);
    size_t test;
    int run;
    if (only && sscanf(only, "%zu %d", &test, &run) == 2) {
        return test_run_with_check(name, &(suite_entry){entries[test].test, run + 1}, 1, run);
    }
    const char *chosen = getenv("CK_RUN_CASE");
    int failed = 0;
    for (test = 0; test < count; test++) {
        const char *test_name = entries[test].test->name;
        for (run = 0; run < entries[test].runs && (!chosen || !strcmp(chosen, test_name)); run++) {
            if (!passes_in_new_process(test, run)) {
                printf("%s: run %d of %s failed\n", name, run, test_name);
                failed++;
            }
        }
    }
    return failed;
}

const char *test_os_temporary_folder(void) {
    return getenv("TEMP");
}

bool test_os_make_folder(const char *path) {
    return _mkdir(path) == 0;
}

void test_set_env(const char *name, const char *value) {
    ck_assert_int_eq(_putenv_s(name, value ? value : ""), 0);
}

int test_os_count_threads(void) {
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    int count = 0;
    for (BOOL more = Thread32First(list, &thread); more; more = Thread32Next(list, &thread)) {
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    }
    CloseHandle(list);
    return count;
}

void test_os_make_special_file(const char *path) {
    test_make_folder(path);
}

/* Under Wine, Mesa does not see this process's environment. */
bool test_os_hide_gl_extensions(const char *list) {
    (void)list;
    return false;
}
