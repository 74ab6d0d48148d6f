#!/usr/bin/env bash
# Installs a built Tenon. Nothing in the result refers to the checkout or to the prefix.
# Usage: install.sh BUILD_FOLDER PREFIX
set -euo pipefail
built=$1
prefix=${2/#\~/$HOME}

install -D --strip "$built/tenon" "$prefix/bin/tenon"
make --silent -f plugins.mk install-plugins BIN="$built" PREFIX="$prefix" DESTDIR=

complete_in() { "$built/tenon" completions "$1" | install -D -m 644 /dev/stdin "$prefix/share/$2"; }
complete_in bash bash-completion/completions/tenon
complete_in zsh zsh/site-functions/_tenon
complete_in fish fish/vendor_completions.d/tenon.fish

install -d "$prefix/share/tenon"
cp -R README.md CHANGELOG.md LICENSE docs agents "$prefix/share/tenon"
echo "Installed $prefix/bin/tenon" >&2
