// Weights times tokens. Each result is a vector of running sums, one for each lane, that takes the row's groups in
// order and is added up at the end. Both paths below keep to that, so they give the same bits.
#pragma once

#include "inputs.h"

enum {
    TILE_ROWS = 4,
    /// A panel of unpacked weights, this many groups wide, stays in the first-level cache.
    PANEL_GROUPS = 2048 / GROUP,
    /// How far ahead of a stream of weights to ask for memory.
    PREFETCH_BYTES = 4096,
    CACHE_LINE = 64,
};

typedef floats tile_sums[TILE_TOKENS][TILE_ROWS];

typedef struct {
    weight_group panel[TENON_PANEL_ROWS / TILE_ROWS][PANEL_GROUPS][TILE_ROWS];
    /// Carries the sums from one panel to the next along the same rows.
    tile_sums sums[TENON_BATCH_TOKENS / TILE_TOKENS][TENON_PANEL_ROWS / TILE_ROWS];
} multiply_scratch;

_Static_assert(sizeof(multiply_scratch) <= TENON_MULTIPLY_SCRATCH, "The scratch space holds a panel and its sums.");

/// Asks for the weights that come next, a few lines at a time, so that memory is busy while the arithmetic runs.
typedef struct {
    const uint8_t *next;
    int lines;
} prefetcher;

INLINE void prefetch(prefetcher *ahead) {
    for (int line = 0; line < ahead->lines; line++, ahead->next += CACHE_LINE)
        __builtin_prefetch(ahead->next, 0, 2);
}

/// Adds one group of `rows` rows, times the same group of `tokens` tokens, to `sums`.
INLINE void accumulate(format type, int rows, const weight_group *weights, int tokens, const input_group *inputs,
                       ptrdiff_t token_stride, tile_sums sums) {
    const int bits = bits_of(type), parts = type == Q6_K ? 2 : 1;
    UNROLLED(part, parts) {
        ints corrections[TILE_TOKENS], dots[TILE_TOKENS][TILE_ROWS];
        UNROLLED(t, tokens) {
            const input_group *input = inputs + t * token_stride;
            ints minus_sum = parts == 1  ? input->minus_sum
                             : part == 0 ? input->minus_half_sum
                                         : input->minus_sum - input->minus_half_sum;
            corrections[t] = has_minimum(type) ? (ints)0 : minus_sum * (1 << (bits - 1));
            UNROLLED(r, rows) dots[t][r] = dot_begin(corrections[t]);
        }
        UNROLLED(step, 8 / parts) UNROLLED(r, rows) UNROLLED(t, tokens) {
            const int i = 4 * part + step;
            dots[t][r] = dot_step(bits, dots[t][r], weights[r].levels[i], inputs[t * token_stride].levels[i]);
        }
        UNROLLED(t, tokens) UNROLLED(r, rows) {
            const input_group *input = inputs + t * token_stride;
            floats dot = TO_FLOATS(dot_end(bits, dots[t][r], corrections[t]));
            floats product = dot * (part == 0 ? weights[r].scale : weights[r].extra);
            if (has_minimum(type))
                product = multiply_add(weights[r].extra, TO_FLOATS(input->minus_sum), product);
            sums[t][r] = multiply_add(product, input->scale, sums[t][r]);
        }
    }
}

/// The bytes of a row of the product. Rows past the end repeat the last, and their results are dropped.
INLINE const uint8_t *row_bytes(const tenon_product *product, ptrdiff_t row) {
    row = MIN(row, product->first_row + product->row_count - 1);
    return product->matrix.bytes + (product->selection ? product->selection[row] : row) * product->matrix.row_bytes;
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

/// One token, where memory is the limit: read the weights in order, and unpack them in registers.
INLINE void multiply_streaming(format type, const tenon_product *product) {
    const ptrdiff_t groups = groups_in(product->matrix.columns), group_bytes = LANES * super_bytes(type) / 8;
    const input_group *inputs = product->input;
    for (ptrdiff_t row = product->first_row; row < product->first_row + product->row_count; row += TILE_ROWS) {
        floats row_sums[TILE_ROWS];
        for (int r = 0; r < TILE_ROWS; r++) {
            const uint8_t *bytes = row_bytes(product, row + r);
            const uint8_t *ahead = product->selection ? row_bytes(product, row + r + 2) : bytes + PREFETCH_BYTES;
            tile_sums sums = {};
            for (ptrdiff_t index = 0; index < groups; index++) {
                UNROLLED(line, (group_bytes + CACHE_LINE - 1) / CACHE_LINE) {
                    __builtin_prefetch(ahead + index * group_bytes + line * CACHE_LINE);
                }
                const weight_group weights = unpack(type, &product->matrix, bytes, index);
                accumulate(type, 1, &weights, 1, inputs + index, 0, sums);
            }
            row_sums[r] = sums[0][0];
        }
        finish(product, row, 0, row_sums);
    }
}

/// The groups `start..<end` of the rows from `row` on.
typedef struct {
    ptrdiff_t row, start, end;
} panel_range;

/// Multiplies a panel by `tokens` tokens, with all the sums of one tile in registers.
INLINE void multiply_tiles(format type, const tenon_product *product, panel_range range, int tokens, ptrdiff_t token,
                           multiply_scratch *scratch, prefetcher *ahead) {
    const ptrdiff_t groups = groups_in(product->matrix.columns);
    const input_group *inputs = (const input_group *)product->input + token * groups;
    _Pragma("nounroll") for (int tile = 0; tile < TENON_PANEL_ROWS / TILE_ROWS; tile++) {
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

/// Several tokens, where arithmetic is the limit: unpack each panel once, and run all the tokens past it.
INLINE void multiply_panels(format type, const tenon_product *product, multiply_scratch *scratch) {
    const ptrdiff_t groups = groups_in(product->matrix.columns), tokens = product->token_count;
    const ptrdiff_t panel_bytes = TENON_PANEL_ROWS * product->matrix.row_bytes;
    const ptrdiff_t steps =
        groups * (TENON_PANEL_ROWS / TILE_ROWS) * ((tokens + TILE_TOKENS - 1) / TILE_TOKENS + TILE_ROWS);
    for (ptrdiff_t row = product->first_row; row < product->first_row + product->row_count; row += TENON_PANEL_ROWS) {
        prefetcher ahead = {row_bytes(product, row) + panel_bytes, (panel_bytes / CACHE_LINE + steps - 1) / steps};
        for (ptrdiff_t start = 0; start < groups; start += PANEL_GROUPS) {
            const panel_range range = {row, start, MIN(start + PANEL_GROUPS, groups)};
            for (int r = 0; r < TENON_PANEL_ROWS; r++) {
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
            if (TILE_TOKENS > 2 && tokens - token == 2)
                multiply_tiles(type, product, range, 2, token, scratch, &ahead);
            else if (token < tokens)
                multiply_tiles(type, product, range, 1, token, scratch, &ahead);
        }
    }
}

static void multiply(tenon_product product, void *scratch) {
    if (product.token_count == 1)
        WITH_FORMAT(product.matrix.type, multiply_streaming(FORMAT, &product))
    else
        WITH_FORMAT(product.matrix.type, multiply_panels(FORMAT, &product, scratch))
}
