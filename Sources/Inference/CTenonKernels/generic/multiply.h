// Weights times tokens: chooses the way to multiply, and gives it as many tokens at a time as suit it.
#pragma once

#include "panels.h"
#include "streams.h"

static void multiply(tenon_product whole, void *scratch) {
    const ptrdiff_t token_bytes = quantized_size(whole.matrix.columns);
    const bool uses_panels = PANEL_THRESHOLD > 0 && whole.token_count >= PANEL_THRESHOLD;
    const ptrdiff_t most = uses_panels ? PANEL_INPUT_BYTES / token_bytes + 1 : STREAM_TOKENS;
    for (ptrdiff_t first = 0, parts = (whole.token_count + most - 1) / most; first < whole.token_count; parts--) {
        const ptrdiff_t left = whole.token_count - first, share = (left + parts - 1) / parts;
        tenon_product part = whole;
        part.input = (const uint8_t *)whole.input + first * token_bytes;
        part.output += first * whole.output_stride;
        part.token_count = uses_panels ? MIN(left, (share + TILE_TOKENS - 1) / TILE_TOKENS * TILE_TOKENS) : share;
        if (uses_panels)
            WITH_FORMAT(part.matrix.type, multiply_panels(FORMAT, &part, scratch))
        else
            WITH_FORMAT(part.matrix.type, multiply_streams(FORMAT, &part, scratch))
        first += part.token_count;
    }
}
