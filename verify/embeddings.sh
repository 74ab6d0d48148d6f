#!/bin/sh
# minilm's tokens are those of the `tokenizers` library, and its vectors are close to onnxruntime's from the full weights.
set -eu
cases=$(mktemp)
trap 'rm -f "$cases"' EXIT
"${PYTHON:?Set PYTHON to a Python that has verify/requirements.txt.}" verify/embeddings/cases.py >"$cases"
TENON_EMBEDDING_CASES=$cases swift test --filter agreesWithTheReference
