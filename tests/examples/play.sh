#!/bin/bash
# play.sh EXAMPLE AWAIT_COLOR CLOSE_WINDOW: uses an example in its window as a person would, and
# checks what the screen shows.
set -euo pipefail
example=$1 await_color=$2 close_window=$3
folder=$(mktemp -d)
pid=
trap 'cat "$folder/log"; [ -z "$pid" ] || kill "$pid" 2>/dev/null; rm -r "$folder"' EXIT

start() {
    "$example" "$@" 2>"$folder/log" &
    pid=$!
    until window=$(xdotool search --onlyvisible --name Headway 2>/dev/null); do
        kill -0 "$pid"
        sleep 0.05
    done
}

# A small window is quick to draw in software.
take_controls() {
    xdotool windowsize --sync "$window" 480 270 windowfocus --sync "$window" \
        mousemove --window "$window" 240 135
}

# shows RRGGBB LEAST_PERCENT [MOST_PERCENT]
shows() {
    "$await_color" "$window" "$1" "$2" "${3:-100}"
}

# Closes the window. Every line of the log must match the pattern, if one is given.
finish() {
    "$close_window" "$window"
    wait "$pid"
    pid=
    if grep -v -e XDG_RUNTIME_DIR -e "${1:-^$}" "$folder/log"; then
        exit 1
    fi
}

play_hello() {
    start
    shows ff8033 3 30
    finish
}

play_host_loop() {
    start
    shows ff8033 3 30 # the engine's cube
    take_controls
    xdotool key space
    shows ffff00 0.5
    shows 3366e6 50  # the host's sky
    shows 1acc4d 2 4 # and its bar, in front of the cube
    finish
}

play_streaming() {
    start
    shows 408026 10
    finish
}

play_voxels() {
    start
    shows 6699e6 90 99.9 # the menu
    take_controls
    xdotool key Return
    shows 469632 20
    xdotool mousemove_relative 0 600
    shows 469632 99 # the grass underfoot
    xdotool click 1
    shows 966432 10 # the earth beneath it
    finish
}

# A glTF square whose texture is the file paint.ppm.
write_model() {
    local corners=AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/
    cat >"$folder/$1" <<GLTF
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0, "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
 "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
 "textures": [{"source": 0}], "images": [{"uri": "paint.ppm"}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 48}],
 "buffers": [{"byteLength": 48, "uri": "data:application/octet-stream;base64,$corners"}]}
GLTF
}

paint() {
    printf 'P6 1 1 255\n%b' "$1" >"$folder/new" && mv "$folder/new" "$folder/paint.ppm"
}

play_models() {
    if "$example" 2>"$folder/log"; then
        exit 1
    fi
    grep -q usage "$folder/log"

    paint '\x00\xff\x00'
    write_model good.gltf
    echo '{"asset": ' >"$folder/cut short.gltf"
    start "$folder"
    shows 00ff00 10
    shows ff00ff 10 # the placeholder
    write_model new && mv "$folder/new" "$folder/cut short.gltf"
    shows 00ff00 85
    paint '\xff\x00\x00'
    shows ff0000 85 # both models share the texture
    paint '\xff\xff\xff'
    take_controls
    xdotool click 1
    shows ffff00 0.5 10
    finish 'cut short.gltf'
}

"play_$(basename "$example")"
