#!/bin/bash
# Checks that each folder includes only what the table in docs/architecture.md lets it use.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

# Prints each #include under a folder as FILE:LINE:HEADER.
includes() {
    grep -rnE --include='*.[ch]' --include='*.cpp' '^ *# *include' "$1" |
        sed -E 's/ *# *include *[<"]([^>"]*).*/\1/'
}

# refuse FOLDER PATTERN WHY [EXEMPT_PATH]
refuse() {
    if includes "$1" | grep -E ":($2)[^:]*$" | grep -v "^${4:-$}" | sed "s|$|: $3|" | grep .; then
        status=1
    fi
}

# may_use FOLDER PART...: of the project's parts, the folder includes only itself and these.
may_use() {
    local others=()
    for part in headway base threads render loader engine sim tools/{common,viewer,bench} tests; do
        [[ " $* " == *" $part "* ]] || others+=("$part/")
    done
    refuse "$1" "$(IFS='|' && echo "${others[*]}")|\.\./" "$1/ may use only ${*:2}"
}

may_use include headway
may_use base headway
may_use threads headway base
may_use render headway base threads
may_use loader headway base threads render
may_use engine headway base threads render loader
may_use sim
may_use tools/common
may_use tools/viewer headway sim tools/common
may_use tools/bench headway tools/common
may_use tools/examples headway

for folder in include base threads render loader engine sim tools/viewer; do
    refuse $folder 'glad/|GL/|GLFW/|EGL/|render/gl/' "only render/gl/ touches OpenGL" 'render/\(gl\|window\)/'
    refuse $folder 'gdal|ogr_|cpl_' "only sim/geo/ touches GDAL" sim/geo/
done
for folder in include base render loader engine; do
    refuse $folder 'linux/|sys/|unistd|sched\.h|signal\.h' "only threads/ touches the system"
done
exit $status
