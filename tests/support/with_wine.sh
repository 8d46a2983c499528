#!/bin/bash
# with_wine.sh BUILD COMMAND...: runs a command on a virtual display, with a Wine of its own in
# BUILD/wine that stays up throughout, since starting one takes seconds.
set -euo pipefail
if [ -z "${HEADWAY_WINE_DISPLAY:-}" ]; then
    HEADWAY_WINE_DISPLAY=1 exec "$(dirname "$0")/with_display.sh" "$0" "$@"
fi
WINEPREFIX=$(cd "$1" && pwd)/wine
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe='
# Wine 8's XInput leaves a thread running when GLFW unloads it, which then crashes.
WINEDLLOVERRIDES+=';xinput1_1,xinput1_2,xinput1_3,xinput1_4,xinput9_1_0='
mkdir -p "$WINEPREFIX"
wineserver --persistent
trap 'wineserver --kill' EXIT
# Its helpers would otherwise be started by a test, and hold that test's output open.
wineboot &>"$WINEPREFIX/boot.log"
"${@:2}"
