#!/bin/sh
# Fuzzes the readers of GGUF, safetensors and config.json. Whatever still loads is converted or run.
set -eu
TENON_FUZZ_ROUNDS=30000 exec swift test --filter survivesDamage
