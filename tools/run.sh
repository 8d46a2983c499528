#!/bin/bash
# run.sh [VIEWER_OPTION...]: installs what is missing, builds the viewer, and runs it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=$root/build/release
viewer=$build/bin/headway-viewer

# Standard output is left to the viewer.
"$root/tools/setup.sh" run
[ -f "$build/build.ninja" ] || cmake -S "$root" --preset release --log-level=WARNING >&2
cmake --build "$build" --target headway-viewer >&2

needs_window=true picture=headway.png
for option in "$@"; do
    case ${option%%=*} in
    --headless | --record | --export-track | --list | --help | -h | --version) needs_window=false ;;
    --screenshot) picture= ;;
    esac
done
if ! $needs_window || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    exec "$viewer" "$@"
fi

echo "There is no display, so the viewer draws headless." >&2
[ -n "$picture" ] || exec "$viewer" --headless "$@"
"$viewer" --headless --screenshot "$picture" "$@"
echo "The picture is $PWD/$picture"
