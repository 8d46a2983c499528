#!/bin/sh
# Runs a command on a virtual X display of its own, 1280 by 800, with no window manager.
# The server picks a free number itself, so tests that start together cannot collide.
set -eu
folder=$(mktemp -d)
mkfifo "$folder/number"
Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>"$folder/number" 2>"$folder/log" &
server=$!
trap 'kill "$server" 2>/dev/null || true; wait; rm -r "$folder"' EXIT
trap 'exit 130' INT TERM
if ! read -r number <"$folder/number"; then
    cat "$folder/log" >&2
    exit 1
fi
env -u WAYLAND_DISPLAY XDG_SESSION_TYPE=x11 DISPLAY=":$number" "$@"
