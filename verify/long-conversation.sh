#!/usr/bin/env bash
# Holds a chat of 200 turns in a context of 4,096 tokens, then kills chats at random moments and resumes them.
set -euo pipefail
exec "${PYTHON:-python3}" "$(dirname "$0")/long_conversation.py" "$TENON"
