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

# Prints the name and the path of each library that these files load.
libraries() { ldd "$@" | awk '$2 == "=>" && $3 ~ /^\// { print $1, $3 }' | sort -u; }

# The C and C++ libraries, libcurl, libseccomp, libarchive and libxml2 stay the system's own, for its security updates. So does
# all that they load: a copy in the archive would take the place of the newer one that another release's libcurl needs.
loaded=$(libraries "$root/bin/tenon" "$root"/lib/tenon/*.so)
mapfile -t bases < <(awk '$1 ~ /^lib(c|m|stdc\+\+|curl|seccomp|archive|xml2)\.so/ { print $2 }' <<<"$loaded")
system=$(basename --multiple "${bases[@]}" && libraries "${bases[@]}" | cut -d' ' -f1)

# llama.cpp is never packed, so a build that links it goes on looking for it where it was.
llama=$(awk '$1 ~ /^libllama\./ { print $2 }' <<<"$loaded" | xargs --no-run-if-empty dirname)

while read -r library path; do
    if grep --quiet --line-regexp --fixed-strings "$library" <<<"$system"; then continue; fi
    case $path in
    */swift/linux/*)
        install -m 644 "${path%/lib/swift/linux/*}/share/swift/LICENSE.txt" "$licences/swift.txt"
        ;;
    /lib/* | /usr/lib/*)
        package=$(dpkg --search "*/$library" | cut -d: -f1 | head -n 1)
        install -m 644 "/usr/share/doc/$package/copyright" "$licences/$package.txt"
        ;;
    *) continue ;;
    esac
    install -m 644 "$path" "$runtime/$library"
done <<<"$loaded"
strip --strip-unneeded "$runtime"/* "$root"/lib/tenon/*.so

# shellcheck disable=SC2016 # The loader expands $ORIGIN.
{
    patchelf --set-rpath '$ORIGIN/../lib/tenon/runtime'"${llama:+:/usr/lib/$(cc -print-multiarch):$llama}" "$root/bin/tenon"
    patchelf --set-rpath '$ORIGIN/runtime' "$root"/lib/tenon/*.so
    patchelf --set-rpath '$ORIGIN' "$runtime"/*
}

tar --create --gzip --owner=0 --group=0 --directory "$stage" --file "dist/$name.partial" "$name"
mv "dist/$name.partial" "dist/$name.tar.gz"
echo "dist/$name.tar.gz"
