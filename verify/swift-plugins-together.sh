#!/bin/sh
# Loads two Swift plugins into a host that also imports the SDK, in either order and in every mix of debug and release,
# and checks casts, Codable and task-locals in all three copies of the SDK.
set -eu
release=$(dirname "${TENON:?Set TENON to the release build of tenon.}")
debug=$(swift build --show-bin-path)
[ -d "$debug/TenonPlugins.build" ] || swift build --product tenon
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
    mkdir "$work/$1"
    for module in First Second; do
        Tests/link-swift.sh "$2" "TenonSDK TenonJSON" "$3" -emit-library -module-name $module \
            Tests/Tools/TenonPluginsTests/Fixtures/Probe.swift -o "$work/$1/$module.so"
    done
    Tests/link-swift.sh "$2" "TenonPlugins CTenonWorker TenonSchema TenonSupport CTenonSpawn TenonSDK TenonJSON" "$3" \
        -lffi -lnettle -module-name Host verify/swift-plugins-together/main.swift -o "$work/$1/host"
}
build debug "$debug" -Onone
build release "$release" -O

for host in debug release; do
    for first in debug release; do
        for second in debug release; do
            "$work/$host/host" "$work/$first/First.so" "$work/$second/Second.so"
            "$work/$host/host" "$work/$second/Second.so" "$work/$first/First.so"
            echo "A $host host runs a $first and a $second plugin, in either order."
        done
    done
done
