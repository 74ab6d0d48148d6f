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

INLINE ints sum_of_half(const words levels[4]) {
    ints sum = dot_begin(0);
    UNROLLED(i, 4) sum = dot_step(4, sum, 0x01010101, levels[i]);
    return dot_end(4, sum, 0);
}

static void quantize(const float *values, ptrdiff_t count, void *output) {
    input_group *group = output;
    for (ptrdiff_t index = 0; index < groups_in(count); index++, group++) {
        group->scale = round_group(F32, (const uint8_t *)values, count, index, group->levels);
        group->minus_half_sum = -sum_of_half(group->levels);
        group->minus_sum = group->minus_half_sum - sum_of_half(group->levels + 4);
    }
}
