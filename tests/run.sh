#!/usr/bin/env bash
# Usage: run.sh BUILD [NAME...]
# Runs the tests of a folder such as edm, or one file such as edm/edm, by default all,
# with the tools in BUILD and at the same time with those in
# BUILD/sanitized. Tests tagged slow run only on the first, and the C tests only on the second.
set -uo pipefail

build=$(readlink -f "$1")
shift
files=()
for name; do
    [[ -d tests/$name ]] && files+=(tests/"$name"/*.bats) || files+=("tests/$name.bats")
done
(($#)) || mapfile -t files < <(printf '%s\n' tests/*/*.bats | grep -vE '^tests/(cluster|ports)/')
unset MAKEFLAGS MAKELEVEL MFLAGS
export PHASEPIPE_REFERENCE
PHASEPIPE_REFERENCE=$(readlink -m "${PHASEPIPE_REFERENCE:-../shared}")

# A sanitizer's report must not pass for an expected status of 1. Tools keep memory until they exit.
export ASAN_OPTIONS=exitcode=99:detect_leaks=0:allocator_may_return_null=1 UBSAN_OPTIONS=exitcode=99

suite() {
    PHASEPIPE_BIN=$1/bin bats --tap --print-output-on-failure --filter-tags "$2" "${files[@]}"
}

suite "$build/sanitized" '!slow' >"$build/sanitized.tap" &
suite "$build" '!unit' | tee "$build/plain.tap"
status=$?
wait $! || status=1
sed 's/^\(not \)\?ok [0-9]* /&sanitized: /' "$build/sanitized.tap"

count() {
    cat "$build/plain.tap" "$build/sanitized.tap" | grep -c "$1"
}
skipped=$(count '^ok .* # skip')
echo "$(($(count '^ok ') - skipped)) passed, $(count '^not ok ') failed, $skipped skipped"
if ((skipped > 0)) && [[ -n ${PHASEPIPE_NO_SKIPS-} ]]; then
    echo "No test may be skipped here." >&2
    status=1
fi
exit "$status"
