#!/bin/sh
# Has a sound plugin pass the checks on state under RUNS seeds, and its flawed twins fail theirs under FLAWED_RUNS.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build() {
    cc -shared -fPIC -Isdk/c/include -DFLAW="$1" -DPRIVATE="$2" -o "$work/$1$2.so" \
        Tests/Testing/TenonHarnessTests/Fixtures/list.c
}

build NONE 0
build NONE 1
for seed in $(seq "${RUNS:-100}"); do
    "$TENON" test "$work/NONE$((seed % 2)).so" --seed "$seed" --strict --check concurrency --check effects --check lookup \
        --check previews --check undo --check guidance >"$work/report" || { cat "$work/report" && exit 1; }
done
echo "ok: the sound plugin passed ${RUNS:-100} times"

for planted in LOSES_UPDATES:concurrency SHARES_DRAFT:concurrency READER_WRITES:effects LOOKUP_WRITES:lookup \
    PREVIEW_WRITES:previews UNDO_DOES_NOTHING:undo UNDO_ONLY_ONCE:undo UNDO_LOSES_WORK:undo KEEPS_NO_RECORD:undo; do
    flaw=${planted%:*} check=${planted#*:}
    build "$flaw" 0
    build "$flaw" 1
    for seed in $(seq "${FLAWED_RUNS:-20}"); do
        "$TENON" test "$work/$flaw$((seed % 2)).so" --seed "$seed" --check "$check" >"$work/report" || true
        grep -q "^failed *$check" "$work/report" || { echo "$flaw passed with seed $seed." && exit 1; }
    done
    echo "ok: $flaw failed $check ${FLAWED_RUNS:-20} times"
done
