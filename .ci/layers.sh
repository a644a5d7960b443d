#!/usr/bin/env bash
# Checks the layers of lib/README.md: includes point only down and form no circle, a family's tools
# include nothing of another's, and nothing below the text layer uses files, standard error or exit.
# Any folder of lib/ that is not named here holds a family's methods.
set -euo pipefail

grep -rnE '^#include "|\b(_?exit|abort|f?printf|f?puts|fopen)\(|\bstd(err|out)\b' lib --include='*.[ch]' | awk '
    function level(folder) { return folder in levels ? levels[folder] : 3 }
    BEGIN { levels["num"] = 1; levels["graph"] = levels["learn"] = 2
            levels["cli"] = 4; levels["table"] = 5; levels["schema"] = 6 }
    { split($0, path, "/"); own = path[2] }
    /#include "/ { split($0, quoted, /["\/]/); used = quoted[4]
                   if (used == ".." || (used != own && level(used) >= level(own))) {
                       print $0 ": not a lower layer"; bad = 1 }
                   next }
    level(own) < 4 { print $0 ": this layer must return a status"; bad = 1 }
    END { exit bad }'

if grep -rn '^#include ".*\.\./' tools --include='*.[ch]'; then
    echo "Tables that several families share belong in lib/schema." >&2
    exit 1
fi

unportable='__x86|__SSE|__AVX|__aarch64|intrin\.h|arm_neon|__builtin_(ia32|cpu)|target_clones|<malloc\.h>|<endian\.h>'
if grep -rnE "$unportable|program_invocation|MADV_|F_SETPIPE|memfd_|\"/proc/" lib tools --include='*.[ch]' --exclude=platform.h; then
    echo "What needs glibc, Linux or one type of processor belongs in lib/num/platform.h." >&2
    exit 1
fi

# A module is a .c file with its header. tsort fails on a circle of modules, and names them.
grep -r '^#include "' lib tools --include='*.[ch]' | awk -F '[:"]' '
    { folder = $1; sub(/[^\/]*$/, "", folder); used = ($3 ~ /\// ? "lib/" : folder) $3
      sub(/\.[ch]$/, "", $1); sub(/\.h$/, "", used); print $1, used }' | tsort >/dev/null
