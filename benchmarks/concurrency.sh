#!/bin/sh
# Times four sessions with warm prefixes, each writing 100 tokens. Together they must take at most 0.6 of the time
# that they take one after another.
set -eu
bin=$(dirname "${TENON:?Set TENON to the release build of tenon.}")
[ -x "$bin/ConcurrencyBenchmark" ] || swift build -c release --product ConcurrencyBenchmark >&2
times=$("$bin/ConcurrencyBenchmark")
echo "$times" | awk '{
    missed = $2 / $1 > 0.6
    printf "one after another %.1f s, together %.1f s: %.2f (target 0.6)%s\n", $1, $2, $2 / $1, missed ? " MISSED" : ""
    exit missed
}'
