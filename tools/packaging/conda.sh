#!/usr/bin/env bash
# Usage: conda.sh BUILD VERSION
# Builds the tarball in BUILD into a conda package, in the channel BUILD/conda. conda-forge has no
# libcsv, so this machine's static library is linked in. It calls nothing newer than glibc 2.28.
set -euo pipefail

if ! command -v rattler-build >/dev/null; then
    echo "make conda needs rattler-build: conda install -c conda-forge rattler-build" >&2
    exit 1
fi
# shellcheck disable=SC2086  # these are lists of words, as in make
header=$(${CC:-cc} ${CPPFLAGS-} -M -include csv.h -x c /dev/null | grep -o '[^ ]*/csv\.h')
library=$(${CC:-cc} -print-file-name=libcsv.a)
if [[ ! -f $library ]]; then
    echo "make conda needs the static library libcsv.a, as in Debian's libcsv-dev" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/source/libcsv"
tar -xzf "$1/phasepipe-$2.tar.gz" -C "$work/source" --strip-components=1
cp "$header" "$library" "$work/source/libcsv"
cp tools/packaging/recipe.yaml "$work"
unset MAKEFLAGS MAKELEVEL MFLAGS
VERSION=$2 rattler-build build --recipe "$work" --channel conda-forge --output-dir "$1/conda" >&2
chmod +r "$1"/conda/*/phasepipe-*.conda # rattler-build leaves it private, and colleagues may share the channel
ls "$1"/conda/*/phasepipe-"$2"-*.conda
