#!/bin/bash
# macros.sh COMPILER: in C++, each use of a macro either works or does not compile.
set -euo pipefail
compiler=$1
include=$(dirname "$0")/../../include
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

"$compiler" -std=c++17 -O2 -Wall -Wextra -Wpedantic -Werror -I"$include" -x c++ -o "$folder/works" - <<'CXX'
extern "C" {
#include <headway/headway.h>
}
#include <array>
#include <utility>

static const float *kept() { return HW_RGBA(0.25, 1, 0, 0.5f); }

int main() {
    const float *first = kept(), *second = HW_RGB(0, 0, 1);
    static const short row[3] = {};
    constexpr hw_bytes constant = HW_BYTES(row);
    std::array<char, 5> letters{};
    std::pair<char, char> two{};
    return !(first[0] == 0.25f && first[3] == 0.5f && second[2] == 1 && second[3] == 1 &&
             constant.size == 6 && HW_BYTES(letters).size == 5 && HW_BYTES(two).size == 2 &&
             HW_BYTES(first).data == &first && HW_BYTES(first[1]).size == 4);
}
CXX
"$folder/works"

# Each line from the fourth on must be refused. One run of the compiler names them all.
cat >"$folder/refused.cpp" <<'CXX'
#include <headway/headway.h>
#include <span>
#include <string>
hw_bytes a(const std::string &text) { return HW_BYTES(text); }
hw_bytes b(std::string_view text) { return HW_BYTES(text); }
hw_bytes c(std::span<float> numbers) { return HW_BYTES(numbers); }
struct named { std::string name; }; hw_bytes d(named thing) { return HW_BYTES(thing); }
const float *e(float red) { return HW_RGB(red, 0, 0); }
float changing; const float *f() { return HW_RGB(changing, 0, 0); }
CXX
"$compiler" -std=c++20 -w -I"$include" -fsyntax-only "$folder/refused.cpp" 2>"$folder/log" || true
for line in $(seq 4 "$(wc -l <"$folder/refused.cpp")"); do
    if ! grep -q "refused.cpp:$line:" "$folder/log"; then
        echo "this compiles: $(sed -n "${line}p" "$folder/refused.cpp")"
        exit 1
    fi
done
grep -q 'write hw_bytes{data, size}' "$folder/log"
