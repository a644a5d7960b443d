#!/usr/bin/env bash
# Usage: packages.sh GROUP...
# Tries each library and program of these groups, wherever it came from, with the CC, CPPFLAGS and LDFLAGS
# of the build. What does not work is installed from Debian's packages or, failing that, named.
set -euo pipefail

# A Debian package, the groups that need it, and a command that succeeds if it is there. A package
# of the group "group?" is worth having, but no reason to ask for root.
needs() {
    cat <<'END'
gcc               build            links omp.h omp_get_wtime -fopenmp
libc6-dev         build            links argp.h argp_parse
libcsv-dev        build            links csv.h csv_init -lcsv
libgsl-dev        build            links gsl/gsl_rng.h gsl_rng_alloc -lgsl -lopenblas -lm
libopenblas-dev   build            links cblas.h openblas_get_parallel -lopenblas
liblapacke-dev    build            links lapack.h dpotrf_ -lopenblas
libunistring-dev  build            links unistr.h u8_check -lunistring
libigraph-dev     build?,test,deb,bench  links igraph/igraph.h igraph_empty -ligraph
gnuplot-nox       pipelines        has gnuplot
miller            pipelines        has mlr
bats              test             has bats
locales           test             test -f /usr/share/i18n/locales/de_DE
chromium          test             has_browser
clang-format      lint             has clang-format
clang-tidy        lint             has clang-tidy
shellcheck        lint             has shellcheck
python3-venv      lint,bench       python3 -c 'import ensurepip'
clang             fuzz,ports       has clang
libomp-dev        lint,fuzz,ports  has_clang_openmp
libclang-rt-dev   fuzz             CC=clang links stdio.h puts -fsanitize=address
slurmctld         cluster          has slurmctld
slurmd            cluster          has slurmd
slurm-client      cluster          has srun
parallel          cluster          has parallel
iproute2          cluster          has ip
gcc-aarch64-linux-gnu  ports       has aarch64-linux-gnu-gcc
libc6-dev-arm64-cross  ports       aarch64-linux-gnu-gcc -E -include stdio.h -x c /dev/null
qemu-user         ports            has qemu-aarch64
dpkg-dev          deb              has dpkg-shlibdeps
time              bench            test -x /usr/bin/time
END
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

has() {
    PATH=$PATH:/usr/sbin:/sbin type -P "$1"
}

# links HEADER FUNCTION FLAG...
links() {
    # shellcheck disable=SC2086  # these are lists of words, as in make
    printf '#include <%s>\nint main(void) { void *volatile used = (void *)%s; return !used; }\n' "$1" "$2" |
        ${CC:-cc} ${CPPFLAGS-} -x c - -o "$work/trial" ${LDFLAGS-} "${@:3}"
}

# clang-tidy needs the header too, and may come without clang.
has_clang_openmp() {
    echo '#include <omp.h>' >"$work/trial.c"
    clang -fopenmp -fsyntax-only "$work/trial.c" || clang-tidy "$work/trial.c" -- -fopenmp
}

# Ubuntu has Chromium only as a snap. The test of the reports is skipped there without it.
has_browser() {
    has chromium || ! grep -qx ID=debian /etc/os-release
}

# Sets `missing` and `welcome`.
survey() {
    local package groups trial group
    missing=() welcome=()
    while read -r package groups trial; do
        for group; do
            [[ ,$groups, == *,$group,* || ,$groups, == *,$group\?,* ]] || continue
            eval "$trial" &>/dev/null </dev/null && break
            [[ ,$groups, == *,$group,* ]] && missing+=("$package") || welcome+=("$package")
        done
    done < <(needs)
}

install_packages() {
    local as_root=()
    has apt-get >/dev/null || return
    ((EUID == 0)) || { has sudo >/dev/null && as_root=(sudo); } || return
    echo "Installing with ${as_root[*]:+sudo }apt-get: $*" >&2
    "${as_root[@]}" apt-get update -qq >&2 &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >&2
}

survey "$@"
if ((${#missing[@]})) && install_packages "${missing[@]}" "${welcome[@]}"; then
    survey "$@"
fi
if ((${#missing[@]})); then
    cat >&2 <<END
These are missing or do not work, by the names of their Debian packages: ${missing[*]}
Load them as modules, point CPPFLAGS and LDFLAGS at them, or ask an administrator to install them.
README.md also says how to install phasepipe without root, with conda.
END
    exit 1
fi
[[ " $* " != *" pipelines "* ]] || "$(dirname "$0")/../../pipelines/versions.sh"
