#!/usr/bin/env bash
# Runs sixteen sessions on the real model and a real plugin under Thread Sanitizer, which must report nothing.
set -euo pipefail

swift build --scratch-path .build/sanitized --sanitize thread --product ConcurrentSessions
TENON_PLUGIN_PATH=$(dirname "$TENON") .build/sanitized/debug/ConcurrentSessions
