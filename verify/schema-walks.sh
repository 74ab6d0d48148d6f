#!/bin/sh
# Takes seeded random walks through the masks of real schemas, and has Python's jsonschema judge each result.
set -eu
cases=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}/data/schemas.jsonl
test -f "$cases" || { echo "$cases is missing." >&2; exit 1; }
walks=$(mktemp)
trap 'rm -f "$walks"' EXIT
model=$("${TENON:?Set TENON to the release build of tenon.}" pull smollm2-135m)
bin=$(dirname "$TENON")
[ -x "$bin/SchemaWalks" ] || swift build -c release --product SchemaWalks >&2
"$bin/SchemaWalks" "$cases" "$model" >"$walks"
"${PYTHON:-python3}" -B verify/schemas/check_walks.py "$cases" "$walks"
