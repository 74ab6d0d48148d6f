#!/bin/sh
# Runs the Rust SDK's own tests and its documented example, and lints it and the text plugin.
set -eu
command -v cargo >/dev/null || { echo "Skipped: there is no cargo."; exit; }
export CARGO_TARGET_DIR="$PWD/.build/cargo"
cargo test --quiet --offline --manifest-path sdk/rust/Cargo.toml
for crate in sdk/rust Plugins/text; do
    cargo fmt --check --manifest-path $crate/Cargo.toml
    cargo clippy --quiet --offline --manifest-path $crate/Cargo.toml -- -D warnings
done
