/* write_sample FOLDER ENCODING TILES: writes the tests' route, for fuzzing and for measurements. */
#include "tests/msts/sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int count, char **arguments) {
    if (count != 4 || chdir(arguments[1]) != 0) {
        fputs("usage: write_sample EXISTING_FOLDER ENCODING(0-5) TILES\n", stderr);
        return 2;
    }
    write_sample((encoding)(strtoul(arguments[2], NULL, 10) % ENCODINGS),
                 (int)strtol(arguments[3], NULL, 10));
    return 0;
}
