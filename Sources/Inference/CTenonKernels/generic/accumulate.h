// What both ways to multiply share. Each result is a vector of running sums, one for each lane, that takes the row's
// groups in order and is added up at the end. Both keep to that, so they give the same bits.
#pragma once

#include "inputs.h"

enum { TILE_ROWS = 4, CACHE_LINE = 64 };

typedef floats tile_sums[TILE_TOKENS][TILE_ROWS];

/// Adds one group of `rows` rows, times the same group of `tokens` tokens, to `sums`.
INLINE void accumulate(format type, int rows, const weight_group *weights, int tokens, const input_group *inputs,
                       ptrdiff_t token_stride, tile_sums sums) {
    const layout shape = layout_of(type);
    const int bits = shape.bits, parts = shape.parts;
    const bool is_centred = !shape.has_minimum || bits > 4;
    UNROLLED(part, parts) {
        ints minus_sums[TILE_TOKENS], dots[TILE_TOKENS][TILE_ROWS];
        UNROLLED(t, tokens) {
            const input_group *input = inputs + t * token_stride;
            minus_sums[t] = parts == 1 ? input->minus_sum : input->minus_half_sums[part];
            UNROLLED(r, rows) dots[t][r] = is_centred ? dot_centred(bits, minus_sums[t]) : (ints)0;
        }
        UNROLLED(step, 8 / parts) UNROLLED(r, rows) UNROLLED(t, tokens) {
            const int i = 4 * part + step;
            dots[t][r] = dot_step(bits, dots[t][r], weights[r].levels[i], inputs[t * token_stride].levels[i]);
#ifdef KEEP_IN_ORDER
            if (rows > 1)
                KEEP_IN_ORDER(dots[t][r]);
#endif
        }
        UNROLLED(t, tokens) UNROLLED(r, rows) {
            const input_group *input = inputs + t * token_stride;
            floats product = TO_FLOATS(dot_end(bits, dots[t][r])) * weights[r].scale[part];
            if (shape.has_minimum) {
                floats minimum = weights[r].minimum[part];
                if (is_centred)
                    minimum = multiply_add(weights[r].scale[part], -(1 << (bits - 1)), minimum);
                product = multiply_add(minimum, TO_FLOATS(dot_end(4, minus_sums[t])), product);
            }
            sums[t][r] = multiply_add(product, input->scale, sums[t][r]);
        }
    }
}

/// The bytes of a row of the product. Rows past the end repeat the last, and their results are dropped.
INLINE const uint8_t *row_bytes(const tenon_product *product, ptrdiff_t row) {
    row = MIN(row, product->first_row + product->row_count - 1);
    return product->matrix.bytes + (product->selection ? product->selection[row] : row) * product->matrix.row_bytes;
}
