#!/bin/sh
# Runs the demo on both engines, with Tenon's own Q8_0 file and with files that llama-quantize makes of it.
# A 2-bit model may answer wrongly, but none of its calls may break the schema. GGUF_FOLDER keeps the files for reuse.
set -eu
own=$("${TENON:?Set TENON to a build of tenon that has the llama.cpp engine.}" pull --quantize q8_0)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
made=${GGUF_FOLDER:-$work}/SmolLM2-1.7B

for type in Q4_K_M Q2_K; do
    [ -f "$made-$type.gguf" ] || "${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/bin/llama-quantize" \
        --allow-requantize "$own" "$made-$type.gguf" "$type" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
done

failed=0

# Usage: demo ENGINE MODEL ANSWER [FLAG...]
demo() {
    engine=$1 model=$2 answer=$3
    shift 3
    printf '%s, %s: ' "$engine" "$(basename "$model")"
    "$TENON" run "What is 1234 times 5678?" --plugin calculator --engine "$engine" --model "$model" --no-cache --json \
        "$@" >"$work/result" 2>"$work/log" || [ $? = 3 ] || { cat "$work/log"; exit 1; }
    "${PYTHON:-python3}" - "$work/result" "$answer" <<'CHECK' || failed=1
import json, sys
result = json.load(open(sys.argv[1]))
print([call["arguments"] for call in result["calls"]], repr(result["answer"]))
assert result["calls"], "There was no call."
for call in result["calls"]:
    assert call["name"] == "calculate" and isinstance(call["arguments"]["expression"], str), call
assert sys.argv[2] in (result["answer"] or "").replace(",", ""), "The answer is wrong."
CHECK
}

for engine in embedded llama; do
    demo "$engine" "$own" 7006652
    demo "$engine" "$made-Q4_K_M.gguf" 7006652
done
demo auto "$made-Q2_K.gguf" "" --mode required --max-rounds 2 --max-tokens 120
exit $failed
