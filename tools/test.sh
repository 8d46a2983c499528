#!/bin/bash
# test.sh [CTEST_OPTION...]: installs what is missing, builds everything, and runs the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh test
tools/wayland.sh --fetch
cmake --preset release --log-level=WARNING
cmake --build --preset release
ctest --preset release "$@"
