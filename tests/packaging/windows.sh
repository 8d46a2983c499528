#!/bin/bash
# windows.sh BUILD: uses the zip of a finished build for Windows, under Wine. See with_wine.sh.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(cd "$1" && pwd)
# shellcheck source=tests/packaging/checks.sh
source "$root/tests/packaging/checks.sh"
unzip -q "$build"/headway-*.zip
mv headway-*/ "Zürich 駅"
package=$work/"Zürich 駅"
viewer=(wine "$package/bin/headway-viewer.exe")
small=(--headless --deterministic --quality low --size 320x180)

the_zip_needs_only_windows_and_has_its_licences() {
    x86_64-w64-mingw32-objdump -p "$package"/bin/*.exe | sed -n 's/.*DLL Name: //p' >needed
    if grep -viE '^(kernel32|user32|gdi32|shell32|advapi32|msvcrt|winmm|normaliz|psapi|api-ms-win-.*)\.dll' needed; then
        fail "these are not part of Windows"
    fi
    ls "$package"/share/doc/headway/{LICENSE,NOTICE,licenses/{libglfw3-dev,mingw-w64-common}}
}

headers_compile_in_the_mode_of_msvc() {
    # Freestanding, so that clang's own stdint.h stands in for Microsoft's.
    echo 'typedef struct _iobuf FILE;' >stdio.h
    local flags=(--driver-mode=cl /W4 /WX /U__clang__ /clang:-ffreestanding /I . /I "$package/include")
    for header in "$package"/include/headway/*.h; do
        echo "#include <headway/${header##*/}>" | tee alone.c >alone.cpp
        clang "${flags[@]}" /Zs /std:c11 alone.c
        clang "${flags[@]}" /Zs /std:c++17 alone.cpp
    done
    echo "#include <headway/headway.h>" >all.c
    clang "${flags[@]}" /E /clang:-dD all.c | awk '/^# ?(line )?[0-9]/ { ours = /headway/ } ours' >ours
    grep -q "define HW_KEY" ours
    if grep -E '__attribute__|__builtin|__typeof|__extension__|_Atomic|\(\{' ours; then
        fail "clang takes these, but MSVC does not"
    fi
}

the_valley_looks_as_it_does_on_linux() {
    cmake --preset release -S "$root" --log-level=WARNING
    cmake --build "$root/build/release" --target headway-viewer
    "$root/build/release/bin/headway-viewer" "${small[@]}" --frames 20 --screenshot linux.png
    "${viewer[@]}" "${small[@]}" --frames 20 --screenshot "谷.png"
    local psnr
    psnr=$(ffmpeg -nostdin -i linux.png -i "谷.png" -lavfi psnr -f null - 2>&1 | grep -oP 'average:\K\S+')
    echo "packaging: the pictures agree to $psnr dB" >&3
    [ "$psnr" = inf ] || [ "${psnr%.*}" -ge 35 ]
}

a_route_that_is_dropped_on_the_program_rides() {
    mkdir "Bahnhöfe"
    wine "$build/tests/msts/write_sample.exe" "Bahnhöfe" 0 1
    echo old >stats.json
    "${viewer[@]}" 'Bahnhöfe\Routes\Sample' "${small[@]}" --consist "local & goods" --frames 120 --stats stats.json
    jq -e '.train.speed_mps > 0 and .content.failed == 0 and .peak_memory_bytes > 1e7' stats.json
}

a_gis_option_says_what_is_missing() {
    if "${viewer[@]}" --track line.geojson 2>said; then
        fail "it was accepted"
    fi
    grep "without GDAL" said
}

ctrl_c_ends_a_run_with_its_outputs() {
    mkfifo rows
    "${viewer[@]}" "${small[@]}" --frames 999999999 --stats ended.json --csv /dev/stdout >rows &
    { head -c 1; kill -INT $!; cat; } <rows >/dev/null
    wait $!
    jq -e '.frames < 999999999' ended.json
}

the_benchmark_runs() {
    wine "$package/bin/headway-bench.exe" --brief overlap handoff idle --json bench.json
    jq -e '(.machine.system | startswith("Wine")) and .scenarios.overlap.ours > 0' bench.json
}

the_program_of_each_release_runs_on_the_dll() {
    cmake -S "$root" -B dll -G Ninja --toolchain "$root/tools/cmake/toolchains/windows.cmake" \
        -DHEADWAY_SOURCES="$root/build/sources" -DBUILD_SHARED_LIBS=ON -DHEADWAY_BUILD_TOOLS=OFF
    cmake --build dll
    for release in "$root"/tests/release/*/; do
        x86_64-w64-mingw32-gcc-posix -std=c11 -static -I"$package/include" "$release"*.c \
            dll/libheadway.dll.a -o dll/bin/released.exe
        wine dll/bin/released.exe
    done
}

check the_zip_needs_only_windows_and_has_its_licences
check headers_compile_in_the_mode_of_msvc
check the_valley_looks_as_it_does_on_linux
check a_route_that_is_dropped_on_the_program_rides
check a_gis_option_says_what_is_missing
check ctrl_c_ends_a_run_with_its_outputs
check the_benchmark_runs
check the_program_of_each_release_runs_on_the_dll
