#!/bin/sh
# Checks the server model against a real llama-server and a real Ollama, each on a loopback port of its own.
# Ollama is looked for in OLLAMA_PREFIX, LLAMA_PREFIX and PATH; conda-forge has both.
set -eu
PATH=${OLLAMA_PREFIX:-$LLAMA_PREFIX}/bin:$LLAMA_PREFIX/bin:$PATH
for program in llama-server ollama curl; do
    command -v $program >/dev/null || { echo "$program is missing." >&2; exit 1; }
done
work=$(mktemp -d)
servers=
trap 'kill $servers 2>/dev/null || true; wait; rm -rf "$work"' EXIT

free_address() { "$PYTHON" -c 'import socket; print("%s:%d" % socket.create_server(("127.0.0.1", 0)).getsockname())'; }
await() { curl -sf --noproxy '*' --retry 120 --retry-all-errors --retry-delay 1 -o /dev/null "http://$1"; }
fail() { echo "FAILED: $1" >&2; exit 1; }
field() { "$PYTHON" -c 'import json, sys; r = json.load(open(sys.argv[1])); print(eval(sys.argv[2]))' "$work/result" "$1"; }
run() { "$TENON" run --json --max-tokens 48 --model small "$@" >"$work/result" 2>"$work/errors" || true; }

cp "$("$TENON" pull smollm2-135m --quantize q8_0 | tail -n 1)" "$work/model.gguf"
llama=$(free_address)
key='key-for-this-check'
llama-server --offline --model "$work/model.gguf" --host 127.0.0.1 --port "${llama#*:}" --threads 1 --ctx-size 512 \
    --parallel 1 --api-key $key --verbose >"$work/llama.log" 2>&1 &
llama_process=$!
servers=$llama_process
await "$llama/health"

TENON_TEST_SERVER=http://$llama TENON_TEST_SERVER_KEY=$key swift test --filter RealServerTests
grep -q 'My locker code is \[redacted\]' "$work/llama.log" || fail "llama-server's log lacks the conversation"
! grep -q 'ZX-[0-9]' "$work/llama.log" || fail "llama-server saw the redacted text"
echo "ok: one conversation on both models, and the server's own log holds none of the redacted text"

export TENON_API_KEY=a-wrong-key
run --endpoint "http://$llama" Hello
field 'r["error"]["message"]' | grep -q 'status 401' || fail "a wrong key"
export TENON_API_KEY=$key
run --endpoint "http://$llama" --trace "$work/trace" --session "$work/session" --verbose Hello
[ "$(field 'len(r["answer"]) > 0')" = True ] || fail "an answer from llama-server"
! grep -q $key "$work/trace" "$work/session" "$work/result" "$work/errors" || fail "the key was written down"
run --endpoint "http://$llama" "$(seq 1000)"
[ "$(field 'r["error"]["code"]')" = context_size_exceeded ] || fail "a full context"
echo '{"type": "object", "properties": {"legs": {"enum": [2, 4]}}, "required": ["legs"], "additionalProperties": false}' >"$work/schema"
run --endpoint "http://$llama" --schema "$work/schema" "How many legs has a dog?"
field 'r["answer"]' | grep -q legs || fail "a structured answer"
cp "$work/session" "$work/session.before"
kill $llama_process
wait $llama_process || true
servers=
run --endpoint "http://$llama" --session "$work/session" Hello
field 'r["error"]["message"]' | grep -q 'Cannot reach' || fail "a server that is down"
cmp "$work/session" "$work/session.before"
echo "ok: a wrong key, a full context, a schema and a server that is down; the key is in no output"

unset TENON_API_KEY
OLLAMA_HOST=$(free_address)
export OLLAMA_HOST
HOME=$work OLLAMA_MODELS=$work/models OLLAMA_NO_CLOUD=1 ollama serve >"$work/ollama.log" 2>&1 &
servers=$!
await "$OLLAMA_HOST/api/version"
cp verify/servers/Modelfile "$work"
HOME=$work ollama create small -f "$work/Modelfile" >/dev/null 2>&1
run --endpoint "http://$OLLAMA_HOST" --plugin calculator "What is 1234 * 5678?"
# So small a model may garble a long number, but its first digits show that the tool's output reached it.
[ "$(field 'r["calls"][0]["output"], "700" in r["answer"].replace(",", "")')" = "('7006652', True)" ] || fail "$(cat "$work/result")"
echo "ok: a tool round on Ollama: $(field 'r["answer"]')"

run --endpoint "http://$OLLAMA_HOST" "$(yes tide | head -n 6000 | tr '\n' ' ')"
[ "$(field 'r["error"]["code"]')" = context_size_exceeded ] || fail "a prompt that Ollama cut: $(cat "$work/result")"
echo "ok: a prompt that Ollama cut is reported"
