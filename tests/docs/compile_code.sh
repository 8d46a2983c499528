#!/bin/bash
# compile_code.sh COMPILER: compiles the C in README.md and docs/, a page as one file.
#   ```c             code at file scope
#   ```c body        statements, which may use `engine` and `frame`
#   <!-- c: ... -->  declarations that a reader need not see
set -euo pipefail
shopt -s nullglob

extract() {
    printf '#include <%s>\n' headway/headway.h math.h stdio.h stdlib.h string.h
    awk '
        inside && /^ *```/ { inside = 0; if (body) print "}"; next }
        inside { print; next }
        /^ *```c( body)? *$/ {
            inside = 1
            body = /body/
            if (body) printf "void block_%d(hw_engine *engine, hw_frame *frame) {\n", NR
            printf "#line %d \"%s\"\n", NR + 1, FILENAME
        }
        sub(/^ *<!-- c: /, "") { sub(/-->.*/, ""); print }
    ' "$1"
}

pages=$(grep -lE '^ *```c( body)? *$' [R]EADME.md docs/*.md)
status=0
for page in $pages; do
    extract "$page" | "$1" -x c -std=c11 -Iinclude -Wall -Wextra -Werror -Wno-unused \
        -Wno-unused-parameter -c -o /dev/null - || status=1
done
exit $status
