#!/bin/sh
# Times a trivial tool call against the same tool behind the official Python MCP SDK over stdio.
# The targets are 10 times quicker in a sandboxed worker and 100 times in process, and any miss fails the run.
# docs/plugins/abi.md has the current figures.
set -eu
bin=$(dirname "${TENON:?Set TENON to the release build of tenon.}")
[ -x "$bin/RoundTripBenchmark" ] || swift build -c release --product RoundTripBenchmark >&2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cc -O2 -shared -fPIC -Isdk/c/include -DNONBLOCKING='"true"' benchmarks/peers/add.c -o "$work/c-nonblocking.so"
cc -O2 -shared -fPIC -Isdk/c/include -DNONBLOCKING='"false"' benchmarks/peers/add.c -o "$work/c.so"
Tests/link-swift.sh "$bin" "TenonSDK TenonJSON" -O -emit-library -module-name Adder benchmarks/peers/Add.swift \
    -o "$work/swift.so"

peer=$("${PYTHON:?Set PYTHON to a Python that has the mcp package.}" benchmarks/peers/mcp_add.py)
for plugin in swift c-nonblocking c; do
    "$bin/RoundTripBenchmark" "$work/$plugin.so" >"$work/times"
    sed "s/^/$plugin /" "$work/times" >>"$work/all"
done
awk -v peer="$peer" '
    BEGIN { printf "%-26s %7.1f us\n", "Python MCP SDK", peer }
    {
        target = $2 == "isolated" ? 10 : 100
        missed = peer / $3 < target
        failed = failed || missed
        printf "%-14s %-11s %7.1f us %6.1fx (target %dx)%s\n", $1, $2, $3, peer / $3, target, missed ? " MISSED" : ""
    }
    END { exit failed }' "$work/all"
