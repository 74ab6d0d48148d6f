#!/bin/sh
# The embedded engine's perplexity on a page of the manual is within 1% of llama.cpp's, for the default model.
set -eu
model=$("${TENON:?Set TENON to the release build of tenon.}" pull --no-warm-up)
library=${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/lib
TENON_ORACLE_MODEL=$model TENON_ORACLE_TEXT=docs/models.md PKG_CONFIG_PATH=$library/pkgconfig \
    exec swift test --traits Llama -Xlinker -rpath -Xlinker "$library" --filter perplexityAgreesOnARealModel
