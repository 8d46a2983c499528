/* echo_child [ARGUMENT...] file:PATH: writes each argument and a '|' to the file, and then all of
 * its input. It fails if it is given no file. */
#include "tools/common/system.h"

#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    system_start();
    const char *last = argv[argc - 1];
    FILE *file = strncmp(last, "file:", 5) == 0 ? fopen(last + 5, "wb") : NULL;
    if (!file) {
        return EXIT_FAILURE;
    }
    for (int i = 1; i < argc - 1; i++) {
        fprintf(file, "%s|", argv[i]);
    }
    for (int byte; (byte = getchar()) != EOF;) {
        fputc(byte, file);
    }
    return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
