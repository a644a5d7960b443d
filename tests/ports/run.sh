#!/usr/bin/env bash
# Usage: run.sh BUILD [openblas] [clang] [aarch64]
# Runs the tools of BUILD on every build of OpenBLAS, then builds them with clang, and for aarch64 to run
# under qemu-user, and tests those. What it fetches is only unpacked, in BUILD/ports.
set -euo pipefail

build=$(readlink -f "$1")
ports=$build/ports
shift
(($#)) || set -- openblas clang aarch64
unset MAKEFLAGS MAKELEVEL MFLAGS
export PHASEPIPE_REFERENCE
PHASEPIPE_REFERENCE=$(readlink -m "${PHASEPIPE_REFERENCE:-../shared}")

# unpack ARCHITECTURE PACKAGE...: with all that they need, into $ports/ARCHITECTURE.
unpack() {
    local root=$ports/$1 apt=$ports/$1-apt file
    [[ ! -e $root/unpacked ]] || return 0
    mkdir -p "$root" "$apt"/{lists,archives}/partial
    touch "$apt/status"
    local options=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::State::Lists=$apt/lists"
        -o "Dir::State::Status=$apt/status" -o "Dir::Cache=$apt" -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --download-only --no-install-recommends -y "${@:2}"
    for file in "$apt"/archives/*.deb; do
        [[ $file == */libc6-dev_* ]] || dpkg -x "$file" "$root" # the cross compiler has its own
    done
    rm -r "$apt"
    touch "$root/unpacked"
}

# Tests tagged slow run whole pipelines, or measure error rates.
test_tools() {
    local files
    mapfile -t files < <(printf '%s\n' tests/*/*.bats | grep -vE '^tests/(cluster|ports)/')
    PHASEPIPE_BIN=$1 bats --tap --print-output-on-failure --filter-tags '!slow' "${files[@]}"
}

check_openblas() {
    local conda
    unpack "$(dpkg --print-architecture)" libopenblas0-{pthread,openmp,serial}
    conda=$(type -P micromamba mamba conda | head -n 1 || true)
    [[ -z $conda || -d $ports/conda ]] || "$conda" create -q -y -p "$ports/conda" -c conda-forge libopenblas
    OPENBLAS_BUILDS=$ports PHASEPIPE_BIN=$build/bin bats --tap --print-output-on-failure tests/ports
}

check_clang() {
    make all units BUILD="$ports/clang" CC=clang CFLAGS='-O3 -Wno-pass-failed' >/dev/null
    test_tools "$ports/clang/bin"
}

# Each program is stood in for by a script that starts it under qemu.
check_aarch64() {
    local root=$ports/arm64 made=$ports/aarch64 emulated=$ports/qemu libraries program stand_in
    unpack arm64 libcsv-dev libgsl-dev libopenblas-pthread-dev liblapacke-dev libunistring-dev libigraph-dev
    libraries=$root/usr/lib/aarch64-linux-gnu
    libraries=$libraries/openblas-pthread:$libraries:$root/lib/aarch64-linux-gnu
    make all units BUILD="$made" CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar CFLAGS=-O3 \
        CPPFLAGS="$(printf -- '-idirafter %s ' "$root"/usr/include{,/aarch64-linux-gnu/openblas-pthread})" \
        LDFLAGS="-L${libraries//:/ -L} -Wl,-rpath-link=$libraries" >/dev/null
    while read -r program; do
        stand_in=$emulated${program#"$made"}
        mkdir -p "${stand_in%/*}"
        printf '#!/bin/sh\nexec qemu-aarch64 -cpu cortex-a72 -L %q -E LD_LIBRARY_PATH=%q %q "$@"\n' \
            "$root" "$libraries" "$program" >"$stand_in"
        chmod +x "$stand_in"
    done < <(find "$made"/{bin,unit,replay} -type f)
    cp -P "$(readlink -f "$made")/bin/phasepipe" "$emulated/bin"
    test_tools "$emulated/bin"
}

for port; do
    echo "# $port"
    "check_$port"
done
