#!/bin/bash
# run.sh [BUILD_DIR]: uses Headway from outside the checkout in every documented way.
# BUILD_DIR (default build/release) holds a finished build of the static library and the programs.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "${1:-$root/build/release}" && pwd)
# shellcheck source=tests/packaging/checks.sh
source "$root/tests/packaging/checks.sh"
cp -r "$root/tests/packaging/consumer" .

# consume NAME WAY FROM [CMAKE_OPTION...]
consume() {
    cmake -S consumer -B "$1" -G Ninja -DWAY="$2" -DFROM="$3" "${@:4}"
    cmake --build "$1"
    "$1/consumer"
}

install_and_move() {
    cmake --install "$1" --prefix "$work/first"
    mv first "$2"
}

# link_by_pkg_config PREFIX [FILE_OR_FLAG...]
link_by_pkg_config() {
    local folder
    folder=$(dirname "$(find "$work/$1" -name headway.pc)")
    # shellcheck disable=SC2046
    c++ -std=c++17 consumer/main.cpp "${@:2}" -o linked -Wl,-rpath,"$folder/.." \
        $(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs headway)
    ./linked
}

a_moved_install_works_through_cmake() {
    install_and_move "$build" static
    consume found_static find_package "$work/static"
    static/bin/headway-viewer --version
    static/bin/headway-bench --help
    if grep -rIl -e "$root" -e "$work/first" static; then
        fail "these files name the place where they were built or installed"
    fi
}

the_program_of_each_release_runs_on_the_install() {
    for release in "$root"/tests/release/*/; do
        # shellcheck disable=SC2046
        cc -std=c11 "$release"*.c -o released \
            $(pkg-config --cflags --libs "$(find static -name headway.pc)")
        ./released
    done
}

headers_compile_alone_as_c11_and_cxx17() {
    local flags=(-Istatic/include -Wall -Wextra -Wpedantic -Werror -fsyntax-only)
    for header in static/include/headway/*.h; do
        echo "#include <headway/${header##*/}>" >alone.h
        cc -std=c11 "${flags[@]}" -x c alone.h
        c++ -std=c++17 "${flags[@]}" -x c++ alone.h
    done
    if grep -rh '#include' static/include/headway/*.h | grep -vE '<(headway/[a-z]+|std[a-z]+)\.h>'; then
        fail "a public header includes more than libc"
    fi
}

the_manual_is_installed_with_all_that_it_links_to() {
    for page in static/share/doc/headway/{README.md,docs/*.md}; do
        ls "$page"
        for link in $(sed '/^```/,/^```/d' "$page" | grep -oP '\]\((?!http)\K[^)#]+'); do
            ls "$(dirname "$page")/$link"
        done
    done
    ls static/include/headway/imgui.hpp
}

the_static_library_links_beside_a_hosts_glad_and_stb() {
    if nm -g --defined-only -j "$(find static -name libheadway.a)" | grep -vE '^(hw_|$)|:$'; then
        fail "these symbols lack the prefix hw_"
    fi
    glad --quiet --reproducible --api gl:core=3.3 --extensions "" --out-path glad c --mx
    printf '#define STB_TRUETYPE_IMPLEMENTATION\n#include <stb/stb_truetype.h>\n' >stb.c
    cc -c -Iglad/include glad/src/gl.c stb.c
    link_by_pkg_config static gl.o stb.o
}

add_subdirectory_brings_the_library_alone() {
    consume nested add_subdirectory "$root" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    if grep -iE 'gdal|^check_|^cpack_' nested/CMakeCache.txt; then
        fail "the library looked for what only the tools and tests need"
    fi
    if grep '"file"' nested/compile_commands.json | grep -E "$root/(sim|tools|tests)/"; then
        fail "more than the library was built"
    fi
    if grep '"command".*main\.cpp' nested/compile_commands.json | grep -E ' -(W|D|f|isystem)'; then
        fail "flags leaked into the host"
    fi
    cmake --install nested --prefix "$work/hosts_own"
    [ ! -e hosts_own ] || fail "the library installed itself with the host"
}

fetchcontent_builds_a_shared_library() {
    git init -q -b main origin
    tar -C "$root" -c CMakeLists.txt LICENSE CHANGELOG.md include base threads render loader engine \
        tools/cmake README.md docs tools/examples | tar -C origin -x
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit -qm "The library"
    consume fetched FetchContent "file://$work/origin" -DBUILD_SHARED_LIBS=ON -DHEADWAY_INSTALL=ON
}

the_shared_library_exports_the_api_and_works_when_moved() {
    install_and_move fetched shared
    rm -rf fetched
    cc -w -E -P -Ishared/include shared/include/headway/headway.h | tr '\n' ' ' |
        grep -oE 'visibility\("default"\)\)\)[^(]*' | grep -oE '\w+$' | sort >declared
    nm -D --defined-only -j "$(find shared -name libheadway.so)" | grep -v '^_' | sort >exported
    diff declared exported
    consume found_shared find_package "$work/shared"
    link_by_pkg_config shared
}

cpack_makes_a_deb_and_a_tarball() {
    cpack --config "$build/CPackConfig.cmake" -B packages
    dpkg-deb -f packages/*.deb Depends | grep libgdal
    dpkg-deb -c packages/*.deb >deb_files
    tar -tf packages/*.tar.gz >tar_files
    for file in bin/headway-viewer bin/headway-bench libheadway.a headway.pc headway/NOTICE; do
        grep "/$file$" deb_files
        grep "/$file$" tar_files
    done
}

check a_moved_install_works_through_cmake
check the_program_of_each_release_runs_on_the_install
check headers_compile_alone_as_c11_and_cxx17
check the_manual_is_installed_with_all_that_it_links_to
check the_static_library_links_beside_a_hosts_glad_and_stb
check add_subdirectory_brings_the_library_alone
check fetchcontent_builds_a_shared_library
check the_shared_library_exports_the_api_and_works_when_moved
check cpack_makes_a_deb_and_a_tarball
