#!/bin/sh
# Makes a call on both engines, with Tenon's own Q8_0 file and with files that llama-quantize makes of it.
# A 2-bit model may answer wrongly, but none of its calls may break the schema. GGUF_FOLDER keeps the files for reuse.
set -eu
own=$("${TENON:?Set TENON to a build of tenon that has the llama.cpp engine.}" pull --quantize q8_0 --no-warm-up)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
made=${GGUF_FOLDER:-$work}/SmolLM3-3B

for type in Q4_K_M Q2_K; do
    [ -f "$made-$type.gguf" ] || "${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/bin/llama-quantize" \
        --allow-requantize "$own" "$made-$type.gguf" "$type" >"$work/log" 2>&1 || { cat "$work/log"; exit 1; }
done

failed=0

# Usage: check ENGINE MODEL ANSWER PROMPT PLUGIN [FLAG...]
check() {
    engine=$1 model=$2 answer=$3 prompt=$4 plugin=$5
    shift 5
    printf '%s, %s: ' "$engine" "$(basename "$model")"
    "$TENON" tools "$plugin" --json >"$work/tools"
    "$TENON" run "$prompt" --plugin "$plugin" --engine "$engine" --model "$model" --no-cache --json \
        "$@" >"$work/result" 2>"$work/log" || [ $? = 3 ] || { cat "$work/log"; exit 1; }
    "${PYTHON:-python3}" - "$work/result" "$work/tools" "$answer" <<'CHECK' || failed=1
import json, jsonschema, sys
result = json.load(open(sys.argv[1]))
schemas = {tool["name"]: tool["parameters"] for tool in json.load(open(sys.argv[2]))}
print([call["arguments"] for call in result["calls"]], repr(result["answer"]))
assert result["calls"], "There was no call."
for call in result["calls"]:
    jsonschema.validate(call["arguments"], schemas[call["name"]])
assert sys.argv[3] in (result["answer"] or "").replace(",", ""), "The answer is wrong."
CHECK
}

for engine in embedded llama; do
    for model in "$own" "$made-Q4_K_M.gguf"; do
        check "$engine" "$model" 7006652 "What is 1234 times 5678?" calculator
    done
done
# At two bits the model may never end a string, and then makes no call at all. Numbers are bounded, so it gets those.
check embedded "$made-Q2_K.gguf" "" "Find the hypotenuse for 3 and 4." libm --tool hypot --max-rounds 1 --max-tokens 120
exit $failed
