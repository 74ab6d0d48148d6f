// Multiplies many tokens, where arithmetic is the limit and there are registers enough for a tile of sums.
#pragma once

#include "accumulate.h"

enum {
    PANEL_ROWS = 8,
    /// A panel of unpacked weights, this many groups wide, stays in the first-level cache.
    PANEL_GROUPS = 2048 / GROUP,
};

typedef struct {
    weight_group panel[PANEL_ROWS / TILE_ROWS][PANEL_GROUPS][TILE_ROWS];
    /// Carries the sums from one panel to the next along the same rows.
    tile_sums sums[TENON_BATCH_TOKENS / TILE_TOKENS][PANEL_ROWS / TILE_ROWS];
} panel_scratch;

_Static_assert(sizeof(panel_scratch) <= TENON_MULTIPLY_SCRATCH, "The scratch space holds a panel and its sums.");
_Static_assert(TENON_BATCH_TOKENS % TILE_TOKENS == 0, "The last tile of a full batch has sums of its own.");

/// Asks for the weights that come next, a few lines at a time, so that memory is busy while the arithmetic runs.
typedef struct {
    const uint8_t *next;
    int lines;
} prefetcher;

INLINE void prefetch(prefetcher *ahead) {
    for (int line = 0; line < ahead->lines; line++, ahead->next += CACHE_LINE)
        __builtin_prefetch(ahead->next, 0, 2);
}

INLINE void finish(const tenon_product *product, ptrdiff_t row, ptrdiff_t token, const floats sums[TILE_ROWS]) {
    const floats4 results = sum_each(sums);
    const ptrdiff_t count = product->first_row + product->row_count - row;
    float *output = product->output + token * product->output_stride + row;
    if (count >= TILE_ROWS)
        memcpy(output, &results, sizeof results);
    else
        UNROLLED(r, TILE_ROWS) if (r < count) output[r] = results[r];
}

/// The groups `start..<end` of the rows from `row` on.
typedef struct {
    ptrdiff_t row, start, end;
} panel_range;

/// Multiplies a panel by `tokens` tokens, with all the sums of one tile in registers.
INLINE void multiply_tiles(format type, const tenon_product *product, panel_range range, int tokens, ptrdiff_t token,
                           panel_scratch *scratch, prefetcher *ahead) {
    const ptrdiff_t groups = groups_in(product->matrix.columns);
    const input_group *inputs = (const input_group *)product->input + token * groups;
    ROLLED for (int tile = 0; tile < PANEL_ROWS / TILE_ROWS; tile++) {
        tile_sums sums, *carried = &scratch->sums[token / TILE_TOKENS][tile];
        UNROLLED(t, tokens) UNROLLED(r, TILE_ROWS) sums[t][r] = range.start == 0 ? (floats)0 : (*carried)[t][r];
        for (ptrdiff_t index = range.start; index < range.end; index++) {
            prefetch(ahead);
            accumulate(type, TILE_ROWS, scratch->panel[tile][index - range.start], tokens, inputs + index, groups,
                       sums);
        }
        if (range.end == groups)
            UNROLLED(t, tokens) finish(product, range.row + tile * TILE_ROWS, token + t, sums[t]);
        else
            UNROLLED(t, tokens) UNROLLED(r, TILE_ROWS)(*carried)[t][r] = sums[t][r];
    }
}

/// Unpacks each panel once, and runs all the tokens past it.
INLINE void multiply_panels(format type, const tenon_product *product, panel_scratch *scratch) {
    const ptrdiff_t groups = groups_in(product->matrix.columns), tokens = product->token_count;
    const ptrdiff_t panel_bytes = PANEL_ROWS * product->matrix.row_bytes;
    const ptrdiff_t steps = groups * (PANEL_ROWS / TILE_ROWS) * ((tokens + TILE_TOKENS - 1) / TILE_TOKENS + TILE_ROWS);
    for (ptrdiff_t row = product->first_row; row < product->first_row + product->row_count; row += PANEL_ROWS) {
        prefetcher ahead = {row_bytes(product, row) + panel_bytes, (panel_bytes / CACHE_LINE + steps - 1) / steps};
        for (ptrdiff_t start = 0; start < groups; start += PANEL_GROUPS) {
            const panel_range range = {row, start, MIN(start + PANEL_GROUPS, groups)};
            for (int r = 0; r < PANEL_ROWS; r++) {
                const uint8_t *bytes = row_bytes(product, row + r);
                for (ptrdiff_t index = start; index < range.end; index++) {
                    prefetch(&ahead);
                    scratch->panel[r / TILE_ROWS][index - start][r % TILE_ROWS] =
                        unpack(type, &product->matrix, bytes, index);
                }
            }
            ptrdiff_t token = 0;
            for (; token + TILE_TOKENS <= tokens; token += TILE_TOKENS)
                multiply_tiles(type, product, range, TILE_TOKENS, token, scratch, &ahead);
            if (tokens - token == 2)
                multiply_tiles(type, product, range, 2, token, scratch, &ahead);
            else if (token < tokens)
                multiply_tiles(type, product, range, 1, token, scratch, &ahead);
        }
    }
}
