#!/bin/bash
# cross.sh SYSTEM [CTEST_OPTION...]: installs what is missing, builds in build/SYSTEM, and tests as
# far as Linux can. SYSTEM is one of:
#   windows  Everything but GDAL, with MinGW. Runs the suites under Wine, and makes a zip.
#   arm64    The null back end for Arm Linux. Runs its suites under qemu-user.
#   posix    The library for this machine, from the files that macOS uses. Runs its suites.
#   macos    Compiles the library for macOS on Arm, with conda-forge's zig. Runs nothing.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
system=${1:-}
build=$root/build/$system
sources=$root/build/sources
cd "$root"

# Debian's source packages come through a private list, so the system's own stays as it is.
fetch_sources() {
    [ ! -d "$sources" ] || return 0
    local draft=$sources.part
    rm -rf "$draft"
    mkdir -p "$draft"/{apt/lists/partial,cglm/include,dejavu}
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT) $(ORIGIN)' |
        sed -nE 's/ (Debian|Ubuntu)$//p' | sort -u >"$draft/apt/sources.list"
    local apt=(apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Dir::Cache="$draft/apt"
        -o Dir::State::Lists="$draft/apt/lists" -o Dir::Etc::SourceList="$draft/apt/sources.list"
        -o Dir::Etc::SourceParts=/dev/null)
    (cd "$draft" && "${apt[@]}" update && "${apt[@]}" source glfw3 check jansson >/dev/null)
    # These are the same for every system, but /usr/include must stay out of the compiler's sight.
    cp -r /usr/include/cglm "$draft/cglm/include"
    cp -r /usr/include/stb "$draft"
    cp /usr/share/fonts/truetype/dejavu/DejaVuSans{,Mono}.ttf "$draft/dejavu"
    rm -rf "$draft/apt"
    mv "$draft" "$sources"
}

fetch_zig() {
    local prefix=$root/build/zig
    PATH=$PATH:$prefix/bin
    export ZIG_GLOBAL_CACHE_DIR=$build/zig-cache
    if command -v zig >/dev/null; then
        return
    elif ! command -v micromamba >/dev/null; then
        echo "cross.sh: macos needs zig on the PATH, or micromamba to install it" >&2
        exit 77
    fi
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge zig=0.13
}

configure() {
    cmake -B "$build" -G Ninja --log-level=WARNING -Wno-deprecated -DHEADWAY_WERROR=ON \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
}

configure_across() {
    fetch_sources
    CMAKE_TOOLCHAIN_FILE=$root/tools/cmake/toolchains/$system.cmake \
        configure -DHEADWAY_SOURCES="$sources" "$@"
}

# build_and_test FOLDERS CTEST_OPTION...: the suites of tests/FOLDER, for each word of the first.
build_and_test() {
    local targets=() names=()
    for folder in $1; do
        targets+=("tests/$folder/all")
        names+=("${folder##*/}")
    done
    cmake --build "$build" --target "${targets[@]}"
    ctest --test-dir "$build" --output-on-failure --no-tests=error -j2 --timeout 300 \
        -R "^($(IFS='|' && echo "${names[*]}"))\." "${@:2}"
}

case $system in
windows)
    tools/setup.sh cross
    configure_across -DCMAKE_C_FLAGS_RELEASE=-O2
    cmake --build "$build"
    cpack --config "$build/CPackConfig.cmake"
    tests/support/with_wine.sh "$build" \
        ctest --test-dir "$build" --output-on-failure --no-tests=error -j2 --timeout 300 "${@:2}"
    tests/support/with_wine.sh "$build" tests/packaging/windows.sh "$build"
    ;;
arm64)
    tools/setup.sh cross
    configure_across -DCMAKE_C_FLAGS_RELEASE=-O1 -DHEADWAY_GL=OFF
    build_and_test "threads loader engine" "${@:2}"
    ;;
posix)
    tools/setup.sh test
    configure -DCMAKE_C_FLAGS_RELEASE=-O1 -DHEADWAY_OS=posix -DHEADWAY_BUILD_TOOLS=OFF
    build_and_test "threads loader engine render/gl" "${@:2}"
    ;;
macos)
    tools/setup.sh cross
    fetch_zig
    configure_across -DCMAKE_C_FLAGS_RELEASE=-O0 -DHEADWAY_BUILD_TOOLS=OFF \
        -DHEADWAY_BUILD_TESTS=OFF -DHEADWAY_INSTALL=OFF
    cmake --build "$build"
    ;;
*)
    sed -n '2,/^set /s/^# \?//p' "$0" >&2
    exit 2
    ;;
esac
