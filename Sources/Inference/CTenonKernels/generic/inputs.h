// Quantizes a token's activations into the same shape as the unpacked weights.
#pragma once

#include "weights.h"

typedef struct {
    words levels[8];
    floats scale;
    /// Minus the sum of each block's levels, and of those of its first half.
    ints minus_sum, minus_half_sum;
} input_group;

static ptrdiff_t quantized_size(ptrdiff_t count) {
    return groups_in(count) * sizeof(input_group);
}

/// Returns the block's scale.
INLINE float quantize_block(const float *values, int8_t *levels) {
    typedef int8_t bytes __attribute__((ext_vector_type(LANES)));
    floats peaks = 0;
    UNROLLED(i, BLOCK / LANES) {
        peaks = __builtin_elementwise_max(peaks, __builtin_elementwise_abs(LOAD(floats, values + i * LANES)));
    }
    // Floats of one sign compare as their bits do, and integers need no care for NaN.
    const int32_t peak_bits = __builtin_reduce_max((ints)peaks);
    const float peak = LOAD(float, &peak_bits), factor = peak > 1e-30f ? 127 / peak : 0;
    UNROLLED(i, BLOCK / LANES) {
        floats shifted = multiply_add(LOAD(floats, values + i * LANES), factor, rounding_offset);
        bytes rounded = __builtin_convertvector((ints)shifted, bytes);
        memcpy(levels + i * LANES, &rounded, LANES);
    }
    return peak * (1.f / 127);
}

INLINE ints sum_of_half(const words levels[4]) {
    ints sum = dot_begin(0);
    UNROLLED(i, 4) sum = dot_step(4, sum, 0x01010101, levels[i]);
    return dot_end(4, sum, 0);
}

static void quantize(const float *values, ptrdiff_t count, void *output) {
    input_group *group = output;
    for (ptrdiff_t start = 0; start < count; start += GROUP, group++) {
        int8_t levels[LANES][BLOCK] = {};
        float scales[LANES] = {};
        for (int block = 0; block < MIN(LANES, (count - start) / BLOCK); block++)
            scales[block] = quantize_block(values + start + block * BLOCK, levels[block]);
        LOAD_COLUMNS(group->levels, levels[lane]);
        LOAD_COLUMNS(group->levels + 4, levels[lane] + 16);
        group->scale = LOAD(floats, scales);
        group->minus_half_sum = -sum_of_half(group->levels);
        group->minus_sum = group->minus_half_sum - sum_of_half(group->levels + 4);
    }
}
