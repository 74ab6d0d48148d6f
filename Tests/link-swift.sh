#!/bin/sh
# link-swift.sh BIN "MODULE..." ARGUMENT...: runs swiftc against the modules that SwiftPM built in BIN, and links in a
# copy of those that are named. A test's plugin is built this way so that it need not be a product of the package.
set -eu
bin=$(realpath "$1") modules=$2
shift 2
root=$(dirname "$0")/..
for module in $modules; do
    # The folder may also hold stale objects of deleted sources, so take only those that still have one.
    for object in "$bin/$module.build"/*.o; do
        source=$(basename "$object" .o)
        if grep -qs "/$source'\{0,1\}$" "$bin/$module.build/sources" || [ "${source%.c}" != "$source" ]; then
            set -- "$@" "$object"
        fi
    done
done
for map in "$root"/sdk/c/include "$root"/Sources/*/C* "$root"/Plugins/C* "$bin"/C*.build; do
    if [ -f "$map/module.modulemap" ]; then set -- "$@" -Xcc -fmodule-map-file="$map/module.modulemap"; fi
done
for flag in $(pkg-config --cflags-only-I llama 2>/dev/null); do set -- "$@" -Xcc "$flag"; done
exec swiftc -swift-version 6 -I "$bin/Modules" -module-cache-path "$bin/ModuleCache" \
    -load-plugin-executable "$bin/TenonMacros-tool#TenonMacros" "$@"
