// Multiplies straight from the mapped weights: each group is unpacked in registers, and all the tokens pass by it.
//
// A core draws half as much again from memory when it reads several distant places at once, so the rows are cut into
// stretches that are read side by side.
#pragma once

#include "accumulate.h"

enum {
    STREAMS = 8,
    /// How far ahead in each stream to ask for memory.
    STREAM_LOOKAHEAD = 1024,
    /// One group of this many tokens stays in the first-level cache.
    STREAM_TOKENS = 32,
};

typedef floats stream_sums[STREAM_TOKENS][STREAMS];

/// Adds group `index` of HELD_ROWS rows, the first in `stream`, to the sums of every token.
INLINE void multiply_group(format type, const tenon_product *product, const uint8_t *const rows[STREAMS],
                           const uint8_t *const ahead[STREAMS], int stream, ptrdiff_t index, stream_sums sums) {
    const ptrdiff_t groups = groups_in(product->matrix.columns), group_bytes = LANES * super_bytes(type) / 8;
    weight_group weights[HELD_ROWS];
    UNROLLED(r, HELD_ROWS) {
        UNROLLED(line, (group_bytes + CACHE_LINE - 1) / CACHE_LINE) {
            __builtin_prefetch(ahead[stream + r] + index * group_bytes + line * CACHE_LINE);
        }
        weights[r] = unpack(type, &product->matrix, rows[stream + r], index);
    }
    const input_group *input = (const input_group *)product->input + index;
    ROLLED for (ptrdiff_t t = 0; t < product->token_count; t++, input += groups) {
        tile_sums held;
        UNROLLED(r, HELD_ROWS) held[0][r] = sums[t][stream + r];
        accumulate(type, HELD_ROWS, weights, 1, input, 0, held);
        UNROLLED(r, HELD_ROWS) sums[t][stream + r] = held[0][r];
    }
}

INLINE void multiply_streams(format type, const tenon_product *product, stream_sums sums) {
    const ptrdiff_t length = (product->row_count + STREAMS - 1) / STREAMS;
    const ptrdiff_t end = product->first_row + product->row_count;
    for (ptrdiff_t row = product->first_row; row < product->first_row + length; row++) {
        const uint8_t *rows[STREAMS], *ahead[STREAMS];
        UNROLLED(s, STREAMS) {
            rows[s] = row_bytes(product, row + s * length);
            ahead[s] = product->selection ? row_bytes(product, row + s * length + 1) : rows[s] + STREAM_LOOKAHEAD;
        }
        for (ptrdiff_t t = 0; t < product->token_count; t++)
            UNROLLED(s, STREAMS) sums[t][s] = 0;
        for (ptrdiff_t index = 0; index < groups_in(product->matrix.columns); index++) {
            ROLLED for (int stream = 0; stream < STREAMS; stream += HELD_ROWS)
                multiply_group(type, product, rows, ahead, stream, index, sums);
        }
        for (ptrdiff_t t = 0; t < product->token_count; t++) {
            const floats4 results[] = {sum_each(sums[t]), sum_each(sums[t] + 4)};
            UNROLLED(s, STREAMS) if (row + s * length < end) {
                product->output[t * product->output_stride + row + s * length] = results[s / 4][s % 4];
            }
        }
    }
}
