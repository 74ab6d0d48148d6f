#!/usr/bin/env bash
# Packs an installation together with the Swift runtime, and prints the archive's path.
# Usage: dist.sh BUILD_FOLDER
set -euo pipefail

name="$("$1/tenon" --version | tr ' ' -)-linux-$(uname -m)"
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
root=$stage/$name
runtime=$root/lib/tenon/runtime
licences=$root/share/tenon/licences

scripts/install.sh "$1" "$root" 2>/dev/null
install -d "$runtime" "$licences" dist

# The C library, libcurl, libseccomp, libarchive and libxml2 stay the system's own, for its security updates.
ldd "$root/bin/tenon" "$root"/lib/tenon/*.so | awk '$2 == "=>" { print $1, $3 }' | sort -u |
    while read -r library path; do
        case $path in
        */swift/linux/*)
            install -m 644 "$path" "$runtime/$library"
            install -m 644 "${path%/lib/swift/linux/*}/share/swift/LICENSE.txt" "$licences/swift.txt"
            ;;
        */libffi.* | */libgumbo.* | */libmicrohttpd.* | */libnettle.* | */libyaml-* | */libsqlite3.*)
            install -m 644 "$path" "$runtime/$library"
            package=$(dpkg --search "*/$library" | cut -d: -f1 | head -n 1)
            install -m 644 "/usr/share/doc/$package/copyright" "$licences/$package.txt"
            ;;
        esac
    done
strip --strip-unneeded "$runtime"/* "$root"/lib/tenon/*.so

# shellcheck disable=SC2016 # The loader expands $ORIGIN.
{
    patchelf --set-rpath '$ORIGIN/../lib/tenon/runtime' "$root/bin/tenon"
    patchelf --set-rpath '$ORIGIN/runtime' "$root"/lib/tenon/*.so
    patchelf --set-rpath '$ORIGIN' "$runtime"/*
}

tar --create --gzip --owner=0 --group=0 --directory "$stage" --file "dist/$name.partial" "$name"
mv "dist/$name.partial" "dist/$name.tar.gz"
echo "dist/$name.tar.gz"
