#!/usr/bin/env bash
# Makes a call from the unpacked archive with the toolchain hidden, and from an installation whose clone is deleted.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

demo() { "$@" run "What is 1234 times 5678?" --plugin calculator | tee /dev/stderr | tr -d ', ' | grep -q 7006652; }

archive=$(make --silent dist | tail -n 1)
mkdir "$scratch/é f"
tar --extract --file "$archive" --directory "$scratch/é f" --strip-components 1
# In a mount namespace of its own, an empty folder covers the Swift runtime.
runtime=$(dirname "$(ldd "$TENON" | awk '/libswiftCore/ { print $3 }')")
# shellcheck disable=SC2016 # The inner shell expands these.
(cd / && demo unshare --map-root-user --mount sh -c 'mount -t tmpfs none "$0" && exec "$@"' "$runtime" "$scratch/é f/bin/tenon")

git clone --quiet "file://$PWD" "$scratch/clone"
make --directory "$scratch/clone" install PREFIX="$scratch/prefix"
rm -rf "$scratch/clone"
(cd / && demo "$scratch/prefix/bin/tenon")
