#!/bin/sh
# Fuzzes the JSON, schema and pattern parsers, and checks masks against the validator on random schemas.
set -eu
TENON_FUZZ_ROUNDS=5000 exec timeout 1800 swift test --filter 'TenonGrammarTests\.(FuzzTests|PropertyTests)'
