#!/bin/sh
# wayland.sh COMMAND...: runs a command under a headless Weston of its own, on a private socket.
# wayland.sh --fetch: unpacks GLFW's Wayland build under build/, since Debian's GLFW 3.3 cannot have
# it installed beside the X11 one. Exits with 77 if Weston or that build is missing.
set -eu
glfw=$(cd "$(dirname "$0")/.." && pwd)/build/glfw-wayland
has_glfw() { pkg-config --atleast-version=3.4 glfw3 || [ -d "$glfw/usr" ]; }

if [ "${1:?usage: wayland.sh COMMAND...}" = --fetch ]; then
    if has_glfw || ! command -v apt-get >/dev/null; then
        exit
    fi
    mkdir -p "$glfw"
    cd "$glfw"
    apt-get download -qq -o APT::Sandbox::User="$(id -un)" libglfw3-wayland
    dpkg -x libglfw3-wayland*.deb .
    exit
fi
if ! command -v weston >/dev/null || ! has_glfw; then
    echo "wayland.sh: Weston or GLFW's Wayland build is missing; tools/test.sh fetches both" >&2
    exit 77
fi

XDG_RUNTIME_DIR=$(mktemp -d)
export XDG_RUNTIME_DIR
weston --backend=headless-backend.so --use-pixman --no-config --idle-time=0 --socket=headway \
    --log="$XDG_RUNTIME_DIR/log" >/dev/null 2>&1 &
compositor=$!
trap 'kill "$compositor" 2>/dev/null || true; wait; rm -r "$XDG_RUNTIME_DIR"' EXIT
trap 'exit 130' INT TERM
until [ -S "$XDG_RUNTIME_DIR/headway" ]; do
    kill -0 "$compositor" || { cat "$XDG_RUNTIME_DIR/log" >&2 && exit 1; }
    sleep 0.05
done
for folder in "$glfw"/usr/lib/*/; do
    export LD_LIBRARY_PATH="$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
env -u DISPLAY XDG_SESSION_TYPE=wayland WAYLAND_DISPLAY=headway "$@"
