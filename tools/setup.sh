#!/bin/bash
# setup.sh run|test|ci|cross: installs what that step needs of packages.txt, if anything is missing.
# If anything is too old, it says so and installs nothing.
set -euo pipefail
step=${1:?usage: setup.sh run|test|ci|cross}
list=$(dirname "$0")/packages.txt

needed=$(awk -v step="$step" '
    BEGIN { rank["run"] = 1; rank["test"] = 2; rank["ci"] = 3; rank["cross"] = 4 }
    /^[^#]/ && rank[$2] <= rank[step] { print $1, $3, $4 }' "$list")

# What the build would find, wherever it came from; nothing if it is absent.
version_here() {
    case $1 in
    glad) # It prints no version, but only the second has --merge.
        command -v glad >/dev/null || return 0
        [[ $(glad --help 2>&1) == *--merge* ]] && echo 2 || echo 0.1
        ;;
    cmake | jq) "$1" --version 2>/dev/null | grep -m 1 -oE '[0-9]+(\.[0-9]+)+' || true ;;
    *) pkg-config --modversion "$1" 2>/dev/null || true ;;
    esac
}

version_on_offer() {
    LC_ALL=C apt-cache policy "$1" | sed -nE 's/^ *Candidate: ([0-9]+:)?([0-9][0-9.]*).*/\2/p'
}

faults=()

# check_version NAME VERSION OLDEST HOW_IT_COMES
check_version() {
    printf '%s\n' "$3" "$2" | sort -CV || faults+=("$1 is too old: $2 is $4, and Headway needs $3")
}

stop_on_faults() {
    [ ${#faults[@]} -gt 0 ] || return 0
    printf '%s.\n' "${faults[@]}" >&2
    echo "Nothing was installed. Debian 12 and Ubuntu 24.04 or later have all that is needed;" \
        "$list has their names for it." >&2
    exit 1
}

declare -A absent_needs # the oldest version that works, of each package that has yet to supply one
while read -r package oldest name; do
    [ -n "$oldest" ] || continue
    version=$(version_here "$name")
    if [ -n "$version" ]; then
        check_version "$name" "$version" "$oldest" installed
    else
        absent_needs[$package]=$oldest
    fi
done <<<"$needed"

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    # Other systems name their packages differently, so look for what the build itself looks for.
    absent=()
    for program in cc cmake ninja pkg-config glad; do
        command -v $program >/dev/null || absent+=("$program")
    done
    for library in glfw3 egl cglm stb gdal geos icu-i18n jansson check x11; do
        pkg-config --exists $library 2>/dev/null || absent+=("$library")
    done
    [ ${#absent[@]} -eq 0 ] ||
        faults+=("Missing: ${absent[*]}. Install them with this system's package manager")
    stop_on_faults
    exit 0
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
missing=()
while read -r package _; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
done <<<"$needed"
stop_on_faults
[ ${#missing[@]} -gt 0 ] || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
echo "Missing: ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq >&2
for package in "${missing[@]}"; do
    version=$(version_on_offer "$package")
    if [ -z "$version" ]; then
        faults+=("$package is not in this system's package lists")
    else
        check_version "$package" "$version" "${absent_needs[$package]:-0}" "on offer"
    fi
done
stop_on_faults
"${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
