#!/bin/bash
# run.sh BUILD_FOLDER FAMILY SECONDS: fuzzes one family of parser, starting from the tests' route.
# The input that causes a failure is left in the build folder.
set -euo pipefail
tools=$(realpath "$1")/tests/msts
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# sample ENCODING: writes the route into the folder of that number (see tests/msts/writer.h).
sample() {
    mkdir -p "$1" seeds
    "$tools/write_sample" "$1" "$1" 1
}

# seed ENCODING SKIPPED_BYTES FIND_TEST...
seed() {
    sample "$1"
    find "$1" -type f \( "${@:3}" \) | while read -r file; do
        tail -c "+$(($2 + 1))" "$file" >"seeds/$1-${file##*/}"
    done
}

sample 2
case $2 in
container) for encoding in 0 1 2 3 4 5; do seed $encoding 0 -iname '*.w' -o -iname '*.eng'; done ;;
binary) seed 4 32 -iname '*.[swt]' ;;
texture) seed 4 0 -iname '*.ace' -o -iname '*.dds' ;;
text)
    seed 2 3 ! -iname '*.raw' ! -iname '*.ace' ! -iname '*.dds'
    # One input is read as every kind of file, so this one has track under its path.
    cat seeds/2-{TSection.dat,shunt.pat,sample.TDB} | tr -d '\r\n' >seeds/journey
    ;;
esac
cd 2
"$tools/fuzz_$2" ../seeds -max_total_time="$3" -max_len=20000 -timeout=20 -malloc_limit_mb=1024 \
    -artifact_prefix="$tools/" -print_final_stats=1 -verbosity=0
