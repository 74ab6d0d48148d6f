#!/bin/sh
# The last 100 leaderboard cases through `tenon serve`, or COUNT of them through the server at a URL.
exec "$PYTHON" -B verify/serving/leaderboard.py "${1:-100}" ${2:+"$2"}
