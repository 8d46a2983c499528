#!/bin/bash
# Checks the layout that docs/architecture.md describes: what each folder may include, and that
# nothing goes round in a circle.
set -euo pipefail
cd "$(dirname "$0")/.."
status=0

sources() {
    grep -rE --include='*.[ch]' --include='*.[ch]pp' "$@" || true
}

# Prints each #include under the folders as FILE:LINE:HEADER.
includes() {
    sources -n '^ *# *include' "$@" | sed -E 's/ *# *include *[<"]([^>"]*).*/\1/'
}

# Fails for each line of its input, giving the reason.
complain() {
    if sed "s|$|: $1|" | grep .; then
        status=1
    fi
}

# refuse FOLDER HEADER_PATTERN WHY [EXEMPT_PATH_PATTERN]
refuse() {
    complain "$3" < <(includes "$1" | grep -E ":($2)[^:]*$" | grep -vE "^(${4:-$})")
}

# may_use FOLDER PART...: of the project's parts, the folder includes only itself and these.
may_use() {
    local others=()
    for part in headway base threads render loader engine sim tools/{common,viewer,bench} tests; do
        [[ " $* " == *" $part "* ]] || others+=("$part/")
    done
    refuse "$1" "$(IFS='|' && echo "${others[*]}")|\.\./" "$1/ may use only ${*:2}"
}

# in_order FOLDER...: none includes one that comes after it.
in_order() {
    while [ $# -gt 1 ]; do
        local folder=$1
        shift
        refuse "$folder" "($(IFS='|' && echo "$*"))/" "$folder/ comes before that folder"
    done
}

# Reads "USER USED" pairs, and fails if they make a circle.
no_circle() {
    complain "$1" < <(sort -u | tsort 2>&1 >/dev/null | sed -n '/loop:$/!s/^tsort: //p' | sort -u)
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

in_order render/{device,resources,record,text,window,gl,null}
in_order engine/{tasks,pacing,profile,update,display,api}
in_order sim/{common,rail,msts,map,geo,fit}
in_order sim/msts/{files,syntax,formats}

# A file's folder uses the header's, and so does each folder that holds one and not the other.
for depth in 2 3 4; do
    no_circle "these folders use each other" < <(
        includes base threads render loader engine sim tools | awk -F: -v depth=$depth '
            function folder(path,    parts, count, i, result) {
                count = split(path, parts, "/") - 1
                for (i = 1; i <= count && i <= depth; i++) result = result parts[i] "/"
                return result
            }
            folder($3) != "" { print folder($1), folder($3) }')
done

# The files of a device share one header, so their calls are checked instead.
no_circle "these files call each other" < <(
    join <(grep -oP '^(?!static)\w[\w *]*[ *]\Khw__\w+(?=\()' render/gl/*.c |
               awk -F: '{ print $2, $1 }' | sort) \
         <(grep -oE '\bhw__\w+' render/gl/*.c | awk -F: '{ print $2, $1 }' | sort -u) |
        awk '{ print $3, $2 }')

complain "this part takes a context, not the engine" < <(
    sources -nw hw_engine engine/{tasks,pacing,profile,display})
for folder in include base threads render loader engine sim tools/viewer; do
    refuse $folder 'glad/|GL/|EGL/|render/gl/' "only render/gl/ touches OpenGL" render/gl/
    refuse $folder 'GLFW/' "only the window and its context touch GLFW" 'render/(window|gl/context)/'
    refuse $folder 'gdal|ogr_|cpl_|geos_c' "only sim/geo/ touches GDAL" sim/geo/
done
for folder in include base render loader engine; do
    refuse $folder 'linux/|sys/|unistd|sched\.h|signal\.h' "only threads/ touches the system"
done
exit $status
