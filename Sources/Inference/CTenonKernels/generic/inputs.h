// Quantizes a token's activations into the same shape as the unpacked weights.
#pragma once

#include "weights.h"

typedef struct {
    words levels[8];
    floats scale;
    /// Minus the sum of each block's levels, and of those of each half, as `dot_centred` takes them.
    ints minus_sum, minus_half_sums[2];
} input_group;

static ptrdiff_t quantized_size(ptrdiff_t count) {
    return groups_in(count) * sizeof(input_group);
}

/// Takes half a block's levels from an unfinished sum.
INLINE ints subtract_half(ints sum, const words levels[4]) {
    typedef int8_t bytes __attribute__((ext_vector_type(4 * LANES)));
    UNROLLED(i, 4) sum = dot_step(4, sum, 0x01010101, (words)(-(bytes)levels[i]));
    return sum;
}

static void quantize(const float *values, ptrdiff_t count, void *output) {
    input_group *group = output;
    for (ptrdiff_t index = 0; index < groups_in(count); index++, group++) {
        group->scale = round_group(F32, (const uint8_t *)values, count, index, group->levels);
        UNROLLED(half, 2) group->minus_half_sums[half] = subtract_half(0, group->levels + 4 * half);
        group->minus_sum = subtract_half(group->minus_half_sums[0], group->levels + 4);
    }
}
