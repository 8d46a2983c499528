#!/bin/bash
# setup.sh run|test|ci: installs what that step needs of packages.txt, if anything is missing.
set -euo pipefail
step=${1:?usage: setup.sh run|test|ci}
list=$(dirname "$0")/packages.txt

mapfile -t needed < <(awk -v step="$step" '
    BEGIN { rank["run"] = 1; rank["test"] = 2; rank["ci"] = 3 }
    /^[^#]/ && rank[$2] <= rank[step] { print $1 }' "$list")

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    # Other systems name their packages differently, so look for what the build itself looks for.
    absent=()
    for program in cc cmake ninja pkg-config glad; do
        command -v $program >/dev/null || absent+=("$program")
    done
    for library in glfw3 egl cglm stb gdal jansson check x11; do
        pkg-config --exists $library 2>/dev/null || absent+=("$library")
    done
    [ ${#absent[@]} -gt 0 ] || exit 0
    echo "Missing: ${absent[*]}. Install them with this system's package manager;" \
        "$list has Debian's names." >&2
    exit 1
fi

installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
missing=()
for package in "${needed[@]}"; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing: ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
[ "$(id -u)" -eq 0 ] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
