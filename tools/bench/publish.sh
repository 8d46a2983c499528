#!/bin/bash
# publish.sh TABLE...: copies what headway-bench printed into docs/performance.md and README.md,
# under the current folder. A scenario that the tables lack, or that was skipped, keeps its figures.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: publish.sh TABLE..." >&2 && exit 2; }
if grep -l 'This run was brief' "$@" >&2; then
    echo "publish.sh: the figures of a brief run mean nothing" >&2
    exit 1
fi

# rewrite FILE AWK_PROGRAM INPUT...
rewrite() {
    local text
    text=$(awk -F ' *[|] *' "$2" "${@:3}")
    printf '%s\n' "$text" >"$1"
}

# The page is read twice: first for the rows that it has, then to be written with the new ones.
# shellcheck disable=SC2016
rewrite docs/performance.md '
    /^[|] scenario +[|] cost / { in_table = 1; heading = $0; getline rule; next }
    in_table && !/^[|]/ {
        in_table = 0
        if (writing) {
            print heading "\n" rule
            for (i = 1; i <= count; i++) printf "%s", rows[order[i]]
        }
    }
    !in_table { if (writing) print; next }
    writing || $9 == "skipped" { next }
    $2 != "" {
        name = $2
        if (!(name in rows)) order[++count] = name
        rows[name] = ""
    }
    { rows[name] = rows[name] $0 "\n" }
' docs/performance.md "$@" writing=1 docs/performance.md

# A row of the README that starts with a scenario's name keeps its first two cells.
# shellcheck disable=SC2016
rewrite README.md '
    !writing && /^[|] scenario +[|] cost / { in_table = 1 }
    !/^[|]/ { in_table = 0 }
    in_table && $2 != "" { name = $2; sub(/ .*/, "", name); lead = "**" $8 "** | " $5; next }
    in_table && lead { cells["`" name "`"] = lead " | " $5 " | " $4; lead = "" }
    writing { print ($2 in cells ? "| " $2 " | " $3 " | " cells[$2] " |" : $0) }
' docs/performance.md writing=1 README.md
