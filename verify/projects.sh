#!/bin/sh
# Installs Tenon in a scratch folder and, away from the checkout, makes, tests and calls a project in each language.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
install -D "$TENON" "$scratch/prefix/bin/tenon"
make -s -f plugins.mk install-plugins BIN="$(dirname "$TENON")" PREFIX="$scratch/prefix"
PATH=$scratch/prefix/bin:$PATH
cd "$scratch"

for language in c rust swift; do
    if [ $language = rust ] && ! command -v cargo >/dev/null; then
        echo "Rust is left out, since there is no cargo."
        continue
    fi
    start=$(date +%s)
    tenon new "$language greeter" --language $language >/dev/null
    tenon test "./$language greeter" --strict
    test "$(tenon call "./$language greeter" greet '{"name": "Ada"}')" = "Hello, Ada!"
    echo "$language: from nothing to a tested tool in $(($(date +%s) - start)) s"
done
