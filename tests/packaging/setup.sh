#!/bin/bash
# tools/setup.sh on made-up systems, whose programs are the scripts below.
set -euo pipefail
tools=$(cd "$(dirname "$0")/../../tools" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# program NAME BODY
program() {
    printf '#!/bin/bash\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# A Debian with nothing installed. It offers version 99 of whatever the file "offers" does not name.
# shellcheck disable=SC2016
bare_system() {
    rm -rf bin offers installed log
    mkdir bin
    touch offers installed log
    for each in awk dirname env grep sed sort; do
        ln -s "$(command -v $each)" bin
    done
    program id 'echo 0'
    program apt-get 'echo "$*" >>log'
    program apt-cache 'offer=$(sed -n "s/^$2 //p" offers); echo "  Candidate: ${offer:-1:99.0-1}"'
    program dpkg-query 'sed "s/^/installed /" installed'
}

# expect installs|refuses|rests TEXT...
expect() {
    local outcome=refuses
    if PATH=$work/bin "$tools/setup.sh" run &>said; then
        outcome=rests
    fi
    if grep -q '^install' log; then
        outcome=installs
    fi
    [ $outcome = "$1" ] || fail "it $outcome"
    for text in "${@:2}"; do
        grep -qF "$text" said log || fail "no \"$text\""
    done
}

fail() {
    echo "line ${BASH_LINENO[1]}: $1; it said: $(cat said)" >&2
    exit 1
}

bare_system
printf '%s\n' 'cmake 3.25.1-1' 'libgdal-dev 3.10.3+dfsg-1' >offers
expect installs "no-install-recommends build-essential cmake"

bare_system
printf '%s\n' 'cmake 3.22.1-1ubuntu1' 'python3-glad 1:0.1.30-1.1' 'libcglm-dev (none)' >offers
expect refuses "cmake is too old: 3.22.1 is on offer, and Headway needs 3.25" \
    "python3-glad is too old: 0.1.30" "libcglm-dev is not in"

# The user's own newer programs make up for those on offer.
program cmake 'echo cmake version 3.31.2'
program glad 'echo "usage: glad [--merge]"'
sed -i /cglm/d offers
expect installs

bare_system
awk '/^[^#]/ { print $1 }' "$tools/packages.txt" >installed
expect rests
[ ! -s log ] || fail "it called apt-get for nothing"
program glad 'echo "usage: glad [--profile]"'
# shellcheck disable=SC2016
program pkg-config '[ "$2" = glfw3 ] && echo 3.2.1 || echo 99'
expect refuses "glad is too old" "glfw3 is too old: 3.2.1 is installed, and Headway needs 3.3"

rm bin/apt-get
expect refuses "glfw3 is too old" "Missing: cc cmake ninja."
