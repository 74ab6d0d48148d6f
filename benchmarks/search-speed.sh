#!/bin/sh
# In 5,000 files and 50 MB, a first search takes at most 10 times grep's time plus 5 s, and a later one a tenth of a model step.
# A chore there takes at most 1.2 times what it does among 500 files.
# It also times indexing beside onnxruntime, which needs verify/requirements.txt.
set -eu
data=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}/data/questions
PYTHONPATH=verify/embeddings exec "${PYTHON:-python3}" -B benchmarks/search/speed.py \
    "${TENON:?Set TENON to the release build of tenon.}" "$data" "$@"
