#!/bin/sh
# Runs one half of the multi-step tasks with all of the bundled plugins that they use.
# Usage: evaluations/run.sh tuning|held-out [OPTIONS OF tenon eval]
set -eu
here=$(dirname "$0")
half=${1:?Name a half: tuning or held-out.}
shift

# The path is the same from run to run, so that --output can resume.
database=$here/../.build/evaluations/shop.db
mkdir -p "$(dirname "$database")"
"${PYTHON:-python3}" -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    "$database.$$" <"$here/shop.sql"
mv "$database.$$" "$database"

exec "${TENON:-tenon}" eval "$here/$half.jsonl" \
    --plugin calculator --plugin files --plugin sqlite --plugin clock --plugin text \
    --config "files.root=$here/files" --config "sqlite.path=$database" "$@"
