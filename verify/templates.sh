#!/bin/sh
# Checks the template interpreter byte for byte against Jinja2 on real chat templates, then fuzzes it.
set -eu
"${PYTHON:?Set PYTHON to a Python that has Jinja2.}" -c 'import jinja2'
templates=${TENON_DATA:?Set TENON_DATA to the folder of public data. See docs/performance.md.}/reference/templates
test -d "$templates" || { echo "$templates is missing." >&2; exit 1; }
TENON_FUZZ_ROUNDS=10000 exec swift test --filter TenonTemplateTests
