#!/bin/sh
# A query on a large CSV file, beside the sqlite3 shell's import and query. docs/plugins/bundled.md has the current figures.
exec "${PYTHON:-python3}" -B benchmarks/peers/csv_query.py
