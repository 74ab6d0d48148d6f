#!/bin/sh
# For each further type that llama-quantize writes of the 135M, the embedded engine's perplexity is within 2% of llama.cpp's.
# Only its rows of 1,536 weights can hold the types that have super-blocks. The others fall back, as in published files.
set -eu
own=$("${TENON:?Set TENON to a build of tenon.}" pull smollm2-135m --quantize q8_0)
library=${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/lib
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for type in F16 BF16 Q4_1 Q5_1 IQ4_NL IQ4_XS Q2_K Q3_K; do
    "$LLAMA_PREFIX/bin/llama-quantize" --allow-requantize --tensor-type ffn_down=$type "$own" "$work/$type.gguf" $type \
        >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
    TENON_ORACLE_TOLERANCE=0.02 TENON_ORACLE_MODEL=$work/$type.gguf PKG_CONFIG_PATH=$library/pkgconfig \
        swift test --traits Llama -Xlinker -rpath -Xlinker "$library" --filter perplexityAgreesOnARealModel
done
