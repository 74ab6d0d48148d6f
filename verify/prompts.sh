#!/bin/sh
# Has the default model fail `tenon test --model` on a plugin with misleading descriptions, and pass once they are mended.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
describe() {
    cat >orders.json <<MANIFEST
{"name": "orders", "command": "echo", "tools": [
  {"name": "order_info", "description": "$1", "only_reads": true,
   "parameters": [{"name": "number", "type": "integer"}], "arguments": ["Order {number} is in Oban."]},
  {"name": "order_details", "description": "$2", "only_reads": true,
   "parameters": [{"name": "number", "type": "integer"}], "arguments": ["Order {number} costs 46 euros."]}]}
MANIFEST
}
try() { "$TENON" test ./orders.json --allow-run echo --cases cases.jsonl --check prompts --model smollm3-3b "$@"; }
echo '{"prompt": "Where is order 1042?", "expected": [{"name": "order_info", "arguments": {"number": [1042]}}]}' >cases.jsonl

describe "Get the price of an order." "Find where an order is."
try "$@" | tee report
grep -q "It called order_details in place of order_info, at odds of" report
describe "Find where an order is." "Get the price of an order."
try "$@"
echo "ok: the report names the pair"
