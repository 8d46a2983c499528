/* The programs' manifest makes UTF-8 the code page of the C library and of the ...A functions. */
#include "tools/common/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

/* Older MinGW headers lack it. */
#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

static HANDLE as_handle(intptr_t number) {
    return (HANDLE)number; /* NOLINT(performance-no-int-to-ptr): the C library's own way */
}

static bool fail_with_last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        errno = EACCES;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EIO;
    }
    return false;
}

/* ---- The process ---- */

static UINT consoles_code_page;

static void restore_console(void) {
    SetConsoleOutputCP(consoles_code_page);
}

void system_start(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    consoles_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    if (GetConsoleMode(console, &mode)) {
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    }
}

static void (*interrupt_handler)(void);

static BOOL WINAPI on_console_event(DWORD event) {
    interrupt_handler();
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE); /* returning would end the process, which has five seconds to end itself */
    }
    return TRUE;
}

void system_on_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

bool system_has_display(void) {
    return true;
}

uint64_t system_peak_memory_bytes(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return counters.PeakWorkingSetSize;
}

/* A new thread takes the process's affinity, and not its creator's. */
bool system_keep_to_one_core(bool keep) {
    static DWORD_PTR all;
    HANDLE process = GetCurrentProcess();
    DWORD_PTR system;
    return ((!keep || GetProcessAffinityMask(process, &all, &system)) &&
            SetProcessAffinityMask(process, keep ? all & -all : all)) ||
           fail_with_last_error();
}

static void read_registry(const char *key, const char *name, char *text, DWORD size) {
    if (RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, NULL, text, &size) != 0) {
        snprintf(text, size, "unknown");
    }
}

system_names system_describe(void) {
    typedef const char *version_fn(void);
    version_fn *wine_version = (version_fn *)(void (*)(void))GetProcAddress(
        GetModuleHandleA("ntdll.dll"), "wine_get_version");
    system_names names;
    char build[32];
    read_registry("HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", "ProcessorNameString",
                  names.processor, sizeof names.processor);
    read_registry("SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion", "CurrentBuildNumber", build,
                  sizeof build);
    snprintf(names.system, sizeof names.system, "%s %s", wine_version ? "Wine" : "Windows build",
             wine_version ? wine_version() : build);
    return names;
}

static int64_t time_until(int64_t deadline_ns) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return deadline_ns - (now.tv_sec * INT64_C(1000000000) + now.tv_nsec);
}

void system_sleep_until(int64_t deadline_ns) {
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (int64_t left_ns; (left_ns = time_until(deadline_ns)) > 0;) {
        const LARGE_INTEGER from_now = {.QuadPart = -(left_ns / 100 + 1)};
        SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE);
        WaitForSingleObject(timer, INFINITE);
    }
    CloseHandle(timer);
}

/* ---- Files ---- */

/* Asks for no access, so that a file that is in use, or a folder, opens too. */
static HANDLE open_to_look(const char *path) {
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                       OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

/* Opening a pipe to look at it would use up its reader. NUL and CON have full paths of this form.
 */
bool system_is_device_or_pipe(const char *path) {
    char full[SYSTEM_PATH_SIZE] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

static bool is_at(const char *path, HANDLE file) {
    if (system_is_device_or_pipe(path)) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION one, other;
    HANDLE found = open_to_look(path);
    const bool known = GetFileInformationByHandle(found, &one) &&
                       GetFileType(file) == FILE_TYPE_DISK &&
                       GetFileInformationByHandle(file, &other);
    CloseHandle(found);
    return known && one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

bool system_is_same_file(const char *path, const char *other) {
    HANDLE file = open_to_look(path);
    const bool same = is_at(other, file);
    CloseHandle(file);
    return same;
}

/* The manual's commands name /dev/stdout, so it works here too. */
FILE *system_open_if_standard(const char *path) {
    static const char *const names[] = {[1] = "/dev/stdout", [2] = "/dev/stderr"};
    for (int stream = 1; stream <= 2; stream++) {
        if (strcmp(path, names[stream]) == 0 || is_at(path, as_handle(_get_osfhandle(stream)))) {
            return _fdopen(_dup(stream), "wb");
        }
    }
    return NULL;
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]) {
    HANDLE file = open_to_look(path);
    if (file == INVALID_HANDLE_VALUE) {
        return fail_with_last_error();
    }
    const DWORD length = GetFinalPathNameByHandleA(file, real, SYSTEM_PATH_SIZE, 0);
    CloseHandle(file);
    if (length == 0 || length >= SYSTEM_PATH_SIZE) {
        return fail_with_last_error();
    }
    /* It begins \\?\C: or \\?\UNC\server, neither of which the C library's `stat` takes. */
    const bool remote = strncmp(real + 4, "UNC\\", 4) == 0;
    const size_t skipped = remote ? 6 : 4;
    memmove(real, real + skipped, length + 1 - skipped);
    real[0] = remote ? '\\' : real[0];
    return true;
}

/* A new file takes its permissions from its folder. */
FILE *system_create_draft(const char *path, const char *old) {
    (void)old;
    const int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
                           _S_IREAD | _S_IWRITE);
    return file < 0 ? NULL : _fdopen(file, "wb");
}

bool system_replace_file(const char *draft, const char *path) {
    return MoveFileExA(draft, path, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ||
           fail_with_last_error();
}

/* ---- Other programs ---- */

/* Quotes as the C library's start-up code unquotes: backslashes are doubled only before a quote. */
static char *append_quoted(char *end, const char *argument) {
    *end++ = '"';
    for (size_t backslashes = 0;; argument++) {
        if (*argument == '"' || *argument == '\0') {
            const size_t escapes = backslashes + (*argument == '"');
            end = (char *)memset(end, '\\', escapes) + escapes;
        }
        if (*argument == '\0') {
            break;
        }
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *end++ = *argument;
    }
    *end++ = '"';
    return end;
}

static char *command_line(const char *const *arguments) {
    size_t size = 1;
    for (const char *const *each = arguments; *each; each++) {
        size += 2 * strlen(*each) + 3;
    }
    char *line = calloc(size, 1);
    for (char *end = line; line && *arguments; arguments++) {
        end = append_quoted(end, *arguments);
        *end++ = arguments[1] ? ' ' : '\0';
    }
    return line;
}

static bool spawn(HANDLE *child, HANDLE input, const char *const *arguments) {
    STARTUPINFOA start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started;
    char *line = command_line(arguments);
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    const bool running =
        line && (CreateProcessA(NULL, line, NULL, NULL, TRUE, CREATE_NEW_PROCESS_GROUP, NULL, NULL,
                                &start, &started) ||
                 fail_with_last_error());
    free(line);
    if (running) {
        CloseHandle(started.hThread);
        *child = started.hProcess;
    }
    return running;
}

bool system_child_start(system_child *child, const char *const *arguments) {
    enum { PIPE_SIZE = 1 << 20 };
    *child = (system_child){0};
    int ends[2];
    if (_pipe(ends, PIPE_SIZE, _O_BINARY | _O_NOINHERIT) != 0) {
        return false;
    }
    HANDLE process = NULL;
    FILE *input = _fdopen(ends[1], "wb");
    const bool running = input && spawn(&process, as_handle(_get_osfhandle(ends[0])), arguments);
    const int cause = errno;
    _close(ends[0]);
    if (running) {
        *child = (system_child){input, (intptr_t)process};
    } else if (input) {
        fclose(input);
    }
    errno = cause;
    return running;
}

bool system_child_finish(system_child *child) {
    const bool failed = ferror(child->input);
    const bool sent = fclose(child->input) == 0 && !failed;
    child->input = NULL;
    HANDLE process = as_handle(child->id);
    DWORD status = 1;
    WaitForSingleObject(process, INFINITE);
    GetExitCodeProcess(process, &status);
    CloseHandle(process);
    return status == 0 && sent;
}

void system_child_kill(const system_child *child) {
    TerminateProcess(as_handle(child->id), 1);
}
