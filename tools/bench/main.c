/* headway-bench: measures Headway beside its rivals. See docs/performance.md. */
#include "tools/bench/options.h"
#include "tools/bench/output.h"
#include "tools/common/safe_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void check_path(const char *option, const char *path) {
    if (path && !safe_file_check(path)) {
        die("cannot write \"%s\": %s; give %s another path", path, strerror(errno), option);
    }
}

static bool save(const session *all, const char *path, void (*write)(const session *, FILE *)) {
    if (!path) {
        return true;
    }
    safe_file file;
    if (safe_file_open(&file, path)) {
        write(all, file.stream);
        if (safe_file_commit(&file)) {
            return true;
        }
    }
    fprintf(stderr, "headway-bench: cannot write \"%s\": %s\n", path, strerror(errno));
    return false;
}

int main(int count, char **arguments) {
    system_start();
    output_paths paths = {0};
    session all = parse_options(count, arguments, &paths);
    check_path("--json", paths.json);
    check_path("--report", paths.report);
    if (paths.json && paths.report && strcmp(paths.json, paths.report) == 0) {
        die("--json and --report both name \"%s\"; give each its own file", paths.json);
    }
    session_run(&all);
    write_table(&all, stdout);
    bool saved = fflush(stdout) == 0;
    saved &= save(&all, paths.json, write_json);
    saved &= save(&all, paths.report, write_report);
    session_free(&all);
    return saved ? EXIT_SUCCESS : EXIT_FAILURE;
}
