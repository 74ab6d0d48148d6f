#!/usr/bin/env bash
# Checks the style of every source file, in every language, and the manual's links. Reports all faults before it fails.
set -uo pipefail
scripts/dependencies.sh lint || exit

status=0
over() { git ls-files -z -- "$@"; }
check() { xargs -0 --no-run-if-empty "$@"; }

over '*.swift' | check swift format lint --strict --parallel || status=1
over '*.c' '*.h' | check clang-format --dry-run --Werror || status=1
over '*.sh' .ci/run | check shellcheck --external-sources || status=1
over '*.py' | check "${PYTHON:-python3}" -m ruff check --quiet || status=1
over '*.py' | check "${PYTHON:-python3}" -m ruff format --check --quiet || status=1
"${PYTHON:-python3}" scripts/links.py || status=1
"${PYTHON:-python3}" scripts/imports.py || status=1
if command -v cargo >/dev/null; then
    over '*Cargo.toml' | check -n 1 cargo fmt --check --manifest-path || status=1
    over '*Cargo.toml' | check -I {} cargo clippy --quiet --offline --all-targets --target-dir .build/cargo \
        --manifest-path {} -- --deny warnings || status=1
else
    echo "The Rust code was not checked, since there is no cargo." >&2
fi
exit "$status"
