#!/bin/sh
# On the real llama-server: the default model finishes the demo's chore, a killed Tenon leaves no child, a killed child
# costs one turn, and 50 turns of a random Gemma in required mode all end. GEMMA_TEMPLATE may name its real chat template.
set -eu
export TENON_LLAMA_SERVER="${LLAMA_PREFIX:?Set LLAMA_PREFIX to where llama.cpp is installed.}/bin/llama-server"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"${TENON:?Set TENON to a build of tenon.}" run "Write a long story." --model smollm2-135m --engine llama-server >/dev/null 2>&1 &
tenon=$!
until child=$(pgrep --parent $tenon llama-server); do kill -0 $tenon && sleep 0.1 || exit 1; done
kill -KILL $tenon
sleep 2
! grep --quiet --no-messages '^State:.[^Z]' "/proc/$child/status" || { echo "llama-server outlived Tenon." >&2; exit 1; }
echo "ok: a killed Tenon leaves no child"

export TENON_TEST_LLAMA_SERVER="$TENON_LLAMA_SERVER" TENON_TEST_TURNS=50
swift test --filter LlamaServerTests
[ -z "${GEMMA_TEMPLATE:-}" ] || TENON_TEST_TEMPLATE=$GEMMA_TEMPLATE swift test --filter randomGemma

echo "137 oak boards at 46 euros each" >"$work/order.txt"
(cd "$work" && "$TENON" run "What does the order in order.txt cost?" --plugin files \
    --plugin calculator --engine llama-server) | tee /dev/stderr | tr -d ', ' | grep --quiet 6302
