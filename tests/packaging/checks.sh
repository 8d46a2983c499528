# shellcheck shell=bash
# For the scripts of this folder to source. It moves to an empty folder, $work.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "packaging: $*" >&2
    exit 1
}

# Runs one check, and shows its output only if it fails. What it writes to 3 is always shown.
check() {
    echo "packaging: ${1//_/ }"
    set +e
    (set -e && "$1") 3>&1 >log 2>&1
    local status=$?
    set -e
    [ $status -eq 0 ] || fail "$(cat log)"
}
