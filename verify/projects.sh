#!/bin/sh
# Installs Tenon in a scratch folder and, away from the checkout, makes, tests and runs a project in each language
# and a binding of math.h.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
scripts/install.sh "$(dirname "$TENON")" "$scratch/prefix"
PATH=$scratch/prefix/bin:$PATH
cd "$scratch"

# model_calls PLUGIN TOOL PROMPT OUTPUT: the small model, made to call the tool, gets an output that starts so.
model_calls() {
    tenon run --model smollm2-135m --plugin "$1" --tool "$2" --max-tokens 80 --json "$3" >run.json || cat run.json
    grep -F "\"output\": \"$4" run.json
}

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
    model_calls "./$language greeter" greet "Greet Ada." "Hello, "
done

tenon bind math.h --library libm.so.6 hypot >math.json
model_calls ./math.json hypot "What is hypot(x=5, y=12)?" '13"'
