#!/bin/bash
# tools/bench/publish.sh replaces the figures that it is given, and nothing else.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir docs
cp "$root/README.md" .
cp "$root/docs/performance.md" docs

cat >table <<'END'
| scenario | cost | entrant | median | range | missed | ratio | target |
|---|---|---|---|---|---|---|---|
| latency (sim) | input to present | Headway | 2 weeks | | | 0.50 | 2.2 MISSED |
| | | a pigeon | 1 week | | | | |
| peer | p99 frame time | | | | | | skipped |

- A note.
END
"$root/tools/bench/publish.sh" table

# shellcheck disable=SC2016
grep -x '| `latency` | .* | \*\*0.50\*\* | 2 weeks | 1 week | a pigeon |' README.md
grep -A 2 '^| latency (sim)' docs/performance.md | tr -d '\n' | grep 'weeks.*pigeon.*|| [a-z]'
# Any other difference would mean that the README's figures are not those of the manual.
[ "$(diff "$root/README.md" README.md | grep -c '^>')" -eq 1 ]
[ "$(diff "$root/docs/performance.md" docs/performance.md | grep -c '^[<>] [^|]\|skipped')" -eq 0 ]

echo '- This run was brief, so its figures mean nothing.' >>table
if "$root/tools/bench/publish.sh" table; then
    exit 1
fi
