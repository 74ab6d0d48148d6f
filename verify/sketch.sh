#!/bin/sh
# At every position of a page of the manual, the default model's sketch finds the token that exact scores do.
set -eu
model=$("${TENON:?Set TENON to the release build of tenon.}" pull --no-warm-up)
TENON_ORACLE_MODEL=$model TENON_ORACLE_TEXT=docs/models.md exec swift test --filter aSketchFindsTheSameLikeliestTokens
