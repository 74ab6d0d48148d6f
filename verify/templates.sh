#!/bin/sh
# Checks the template interpreter byte for byte against Jinja2 on real chat templates, then fuzzes it.
set -eu
"${PYTHON:?Set PYTHON to a Python that has Jinja2.}" -c 'import jinja2'
test -d ../shared/reference/templates || { echo "The templates in ../shared are missing." >&2; exit 1; }
TENON_FUZZ_ROUNDS=10000 exec swift test --filter TenonTemplateTests
