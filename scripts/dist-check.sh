#!/usr/bin/env bash
# Starts an archive and each of its plugins with Debian 13's libraries in place of this machine's, and no Swift toolchain.
# Usage: dist-check.sh ARCHIVE
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,root,tenon,home}
tar --extract --file "$1" --directory "$work/tenon" --strip-components 1

# An apt of its own, to which nothing is installed, fetches what the manual asks for and all that this depends on.
# shellcheck disable=SC2016 # apt expands these.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep --max-count 1 '/debian/$' || true)
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror:?No Debian mirror is set up.} trixie main" >"$work/sources.list"
touch "$work/status"
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists"
    -o Dir::State::Status="$work/status" -o Dir::Cache="$work" -o Acquire::Languages=none -o Debug::NoLocking=1
    -o APT::Sandbox::User="$(id --user --name)")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends libcurl4t64 libseccomp2 libstdc++6 libarchive13t64 libxml2
for package in "$work"/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done

libraries=usr/lib/$(cc -print-multiarch)
swift=$(swiftc -print-target-info | sed -n 's/.*"runtimeResourcePath": "\(.*\)".*/\1/p')
tenon() {
    # shellcheck disable=SC2016 # The inner shell expands these.
    TENON_HOME=$work/home unshare --map-root-user --mount sh -c \
        'mount -t tmpfs none "$1" && mount --bind "$2/$3" "/$3" && shift 3 && exec "$@"' \
        sh "$swift" "$work/root" "$libraries" "$work/tenon/bin/tenon" "$@"
}

[[ $(tenon call calculator calculate '{"expression": "6 * 7"}') == 42 ]]
for plugin in "$work"/tenon/lib/tenon/*.so; do
    tenon tools "$plugin" >/dev/null
done
echo "The archive and its plugins start with Debian 13's libraries."
