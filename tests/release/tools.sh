#!/bin/bash
# tools.sh viewer|bench PROGRAM: checks that a tool still has the options, JSON keys and CSV columns
# that each release's folder lists. It may have more; a new column goes after the old ones.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
tool=$1 program=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
status=0

lost() {
    echo "no longer as in ${1#"$here"/}: $2" >&2
    status=1
}

check_options() {
    for list in "$here"/*/"$tool"-options.txt; do
        while read -ra options; do
            "$program" "${options[@]}" --help >/dev/null || lost "$list" "${options[*]}"
        done <"$list"
    done
}

# check_keys NAME JSON_FILE. A line of the list is an object's path and the keys that it must have.
# A scenario that this machine cannot run has fewer.
check_keys() {
    for list in "$here"/*/"$1"-keys.txt; do
        missing=$(jq -r --rawfile list "$list" '
            . as $root | $list | split("\n")[] | select(. != "") | split(" ") | .[1:][] as $key |
            (.[0] | split(".") - [""]) as $path |
            select($root | (getpath($path[:2]).skipped or (getpath($path) // {} | has($key))) | not) |
            $path + [$key] | join(".")' "$2")
        [ -z "$missing" ] || lost "$list" "$missing"
    done
}

# check_columns NAME CSV_FILE
check_columns() {
    for list in "$here"/*/"$1"-columns.txt; do
        [[ $(head -n 1 "$2"), == "$(paste -sd, "$list")",* ]] || lost "$list" "$(head -n 1 "$2")"
    done
}

check_options
if [ "$tool" = viewer ]; then
    "$program" --headless --size 32x18 --quality low --frames 2 --stats stats.json --csv frames.csv
    "$program" --export-track track.csv
    check_keys viewer stats.json
    check_columns frames frames.csv
    check_columns track track.csv
else
    # shellcheck disable=SC2046
    "$program" --brief --json bench.json >/dev/null \
        $(sed -n 's/^\.scenarios //p' "$here"/*/bench-keys.txt)
    check_keys bench bench.json
fi
exit $status
