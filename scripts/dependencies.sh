#!/usr/bin/env bash
# Installs the Debian packages that are missing or, without the rights to, says which they are.
# Usage: dependencies.sh [test] [dist] [lint] [arm] [browser]
set -euo pipefail

missing=()
need() {
    local package=$1
    shift
    "$@" >/dev/null 2>&1 || missing+=("$package")
}

if ! command -v swift >/dev/null; then
    echo "Tenon needs Swift 6.3 or later, from https://www.swift.org/install/linux/." >&2
    exit 1
fi

need gcc command -v cc
need pkg-config command -v pkg-config
need libarchive-dev pkg-config libarchive
need libcmark-gfm-dev pkg-config libcmark-gfm
need libcmark-gfm-extensions-dev test -e /usr/include/cmark-gfm-core-extensions.h
need libcurl4-openssl-dev pkg-config libcurl
need libffi-dev pkg-config libffi
need libgumbo-dev pkg-config gumbo
need libmicrohttpd-dev pkg-config libmicrohttpd
need nettle-dev pkg-config nettle
need libseccomp-dev pkg-config libseccomp
need libsqlite3-dev pkg-config sqlite3
need libxml2-dev pkg-config libxml-2.0
need libyaml-dev pkg-config yaml-0.1
need poppler-utils command -v pdftotext
need tzdata test -e /usr/share/zoneinfo/Europe/Paris
for purpose in "$@"; do
    case $purpose in
    test)
        need zlib1g-dev pkg-config zlib
        need openssl command -v openssl
        need tmux command -v tmux
        need python3 command -v python3
        need git command -v git
        need libmagic-dev test -e /usr/include/magic.h
        need uuid-dev pkg-config uuid
        ;;
    arm)
        need gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross test -e /usr/aarch64-linux-gnu/include/stdio.h
        need qemu-user command -v qemu-aarch64
        ;;
    browser) need chromium command -v chromium ;;
    dist) need patchelf command -v patchelf ;;
    lint)
        need shellcheck command -v shellcheck
        need clang-format command -v clang-format
        ;;
    esac
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo --non-interactive)
echo "Installing ${missing[*]}." >&2
"${as_root[@]}" apt-get update -qq >&2 || true
if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >&2; then
    echo "Tenon needs some packages. Install them with: sudo apt-get install ${missing[*]}" >&2
    exit 1
fi
