#!/usr/bin/env bash
# Compiles the C code for arm64, and compares the NEON kernels with the portable ones under qemu.
set -euo pipefail
scripts/dependencies.sh arm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

kernels=Sources/Inference/CTenonKernels
cross() { clang --target=aarch64-linux-gnu -Wall -Werror -Wno-nullability-completeness "$@"; }

for module in Sources/Support/CTenonSpawn Sources/Tools/CTenonWorker Plugins/clock; do
    for source in "$module"/*.c; do
        cross -D_GNU_SOURCE= -Wno-macro-redefined -I "$module/include" -I sdk/c/include -idirafter /usr/include \
            -c "$source" -o "$work/part.o"
    done
done

cross -O2 -static -fuse-ld=lld -I $kernels/include Tests/Inference/Arm/compare.c $kernels/*.c -lm -o "$work/compare"
qemu-aarch64 -cpu cortex-a76 "$work/compare"

# A processor without the dot-product instructions must be offered no kernels that use them.
status=0
qemu-aarch64 -cpu cortex-a53 "$work/compare" || status=$?
((status == 2)) || { echo "A Cortex-A53 was offered kernels that it cannot run." >&2; exit 1; }
