#!/bin/sh
# Checks MCP in both directions against the official Python SDK, and with the default model.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$PYTHON" -B verify/mcp/load.py

"$TENON" run --json --max-tokens 200 --mcp "'$PYTHON' verify/mcp/server.py" \
    "Quote the shipping of a parcel that weighs 12 kg to the city of Oslo in the country Norway." >"$work/result"
"$PYTHON" - "$work/result" <<'CHECK'
import json, sys

result = json.load(open(sys.argv[1]))
call = result["calls"][0]
assert call.get("output") == "Shipping 12 kg to Oslo, Norway costs 89 euros.", result
assert "89" in result["answer"], result
print("ok: the model called the SDK's server with", json.dumps(call["arguments"]))
CHECK
