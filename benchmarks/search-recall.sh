#!/bin/sh
# With no language model, the passage with the answer is among search_files's first two for 97% of XQuAD's questions,
# and for 90% of those in German or Spanish.
set -eu
data=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}/data/questions
exec "${PYTHON:-python3}" -B benchmarks/search/recall.py "${TENON:?Set TENON to the built command.}" "$data" "$@"
