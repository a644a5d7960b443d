#!/usr/bin/env bash
# Checks that includes point only down the layers of lib/README.md, and that nothing below the text
# layer uses files, standard error or exit. Any folder that is not named here is a family of models.
set -euo pipefail

grep -rnE '^#include "|\b(_?exit|abort|f?printf|f?puts|fopen)\(|\bstd(err|out)\b' lib --include='*.[ch]' | awk '
    function level(folder) { return folder in levels ? levels[folder] : 3 }
    BEGIN { levels["num"] = 1; levels["graph"] = levels["learn"] = 2
            levels["cli"] = 4; levels["table"] = 5; levels["format"] = 6 }
    { split($0, path, "/"); own = path[2] }
    /#include "/ { split($0, quoted, /["\/]/); used = quoted[4]
                   if (used != own && level(used) >= level(own)) { print $0 ": not a lower layer"; bad = 1 }
                   next }
    level(own) < 4 { print $0 ": this layer must return a status"; bad = 1 }
    END { exit bad }'
