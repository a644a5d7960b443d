#!/usr/bin/env bash
# Usage: deb.sh BUILD VERSION
# Packs an installation under /usr, for the Debian or Ubuntu release that it runs on.
set -euo pipefail
umask 022

work=$1/deb
rm -rf "$work"
tools/packaging/install.sh install "$work/root/usr" "$1"
mkdir -p "$work/debian" "$work/root/DEBIAN" "$work/root/usr/share/doc/phasepipe"
cd "$work"
mapfile -t programs < <(find root/usr/bin -type f)
strip "${programs[@]}"
gzip -9n root/usr/share/man/man1/*
echo 'License: GPL-3.0-or-later; see /usr/share/common-licenses/GPL-3' >root/usr/share/doc/phasepipe/copyright

touch debian/control
libraries=$(dpkg-shlibdeps --warnings=0 -O "${programs[@]}" | sed 's/^shlibs:Depends=//')
cat >root/DEBIAN/control <<END
Package: phasepipe
Version: $2
Architecture: $(dpkg --print-architecture)
Maintainer: phasepipe maintainers <phasepipe@localhost>
Section: science
Priority: optional
Installed-Size: $(du -sk root/usr | cut -f 1)
Depends: $libraries, make (>= 4.3), miller (>= 6.6), gnuplot-nox | gnuplot
Suggests: bash-completion, parallel, slurm-client
Description: small tools for epidemics, networks and nonlinear time series
 Programs that read and write tables, and Makefile pipelines that chain them.
END
dpkg-deb --root-owner-group --build root .. >/dev/null
echo "$1/phasepipe_$2_$(dpkg --print-architecture).deb"
