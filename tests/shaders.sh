#!/bin/bash
# Refuses what GLSL leaves undefined, but Mesa's software renderer happens to draw as meant: edges of
# smoothstep that are not in rising order, and derivatives taken after a discard.
set -euo pipefail
cd "$(dirname "$0")/.."

find render tools -name '*.glsl' -exec awk '
    function refuse(why) { print FILENAME ":" FNR ": " why; status = 1 }
    FNR == 1 { discarded = 0 }
    { sub(/\/\/.*/, "") }
    discarded && /(texture|textureProj|textureOffset|dFdx|dFdy|fwidth) *\(/ {
        refuse("this takes derivatives after a discard; discard last")
    }
    /discard/ { discarded = 1 }
    {
        for (rest = $0; match(rest, /smoothstep *\( */);) {
            rest = substr(rest, RSTART + RLENGTH)
            split(rest, edges, / *, */)
            if (edges[1] ~ /^-?[0-9.]/ && edges[2] ~ /^-?[0-9.]/ && edges[1] + 0 >= edges[2] + 0) {
                refuse("the edges of smoothstep must rise; use 1.0 - smoothstep(low, high, x)")
            }
        }
    }
    END { exit status }' {} +
