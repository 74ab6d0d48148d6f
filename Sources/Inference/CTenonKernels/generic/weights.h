// Unpacks ggml's block formats into one shape, in which each lane holds one block of 32 weights. This costs so little
// that it is done as the weights stream past, so a model runs straight from its mapped file.
#pragma once

#include "vectors.h"

enum { BLOCK = 32, GROUP = LANES * BLOCK };

/// LANES consecutive blocks of a row. `levels[i]` holds weights `4i..<4i+4` of each block, a byte each.
typedef struct {
    words levels[8];
    floats scale;
    /// The block's minimum or the scale of its second half, in the formats that have one.
    floats extra;
} weight_group;

typedef enum { Q4_0 = 2, Q5_0 = 6, Q8_0 = 8, Q4_K = 12, Q5_K = 13, Q6_K = 14 } format;

/// Runs `call`, an expression in `FORMAT`, specialized for the format `type`.
#define WITH_FORMAT(type, call)                                                                                        \
    switch (type) {                                                                                                    \
        FORMAT_CASE(Q4_0, call)                                                                                        \
        FORMAT_CASE(Q5_0, call)                                                                                        \
        FORMAT_CASE(Q8_0, call)                                                                                        \
        FORMAT_CASE(Q4_K, call)                                                                                        \
        FORMAT_CASE(Q5_K, call)                                                                                        \
        FORMAT_CASE(Q6_K, call)                                                                                        \
    }
#define FORMAT_CASE(name, call)                                                                                        \
    case name: {                                                                                                       \
        const format FORMAT = name;                                                                                    \
        call;                                                                                                          \
    } break;

INLINE int bits_of(format type) {
    return type == Q8_0 ? 8 : type == Q6_K ? 6 : type == Q5_0 || type == Q5_K ? 5 : 4;
}

/// A weight is `scale * level - extra` in these formats, and `scale * (level - 2^(bits-1))` in the others.
INLINE bool has_minimum(format type) {
    return type == Q4_K || type == Q5_K;
}

/// The size of eight blocks, which the K formats store together as one super-block.
INLINE int super_bytes(format type) {
    return 32 * bits_of(type) + (type == Q6_K ? 18 : 16);
}

INLINE ptrdiff_t groups_in(ptrdiff_t columns) {
    return (columns + GROUP - 1) / GROUP;
}

static const uint32_t nibbles = 0x0F0F0F0F;

INLINE floats low_halves(words values) {
    return from_halves(__builtin_convertvector(values, halves));
}

/// Q4_0, Q5_0 and Q8_0. A block is a scale, the fifth bits if any, and the levels. Nibbles hold weights `i` and `i+16`.
INLINE void unpack_plain(format type, const uint8_t *blocks, weight_group *group) {
    const int stride = super_bytes(type) / 8;
    words *levels = group->levels;
    group->scale = leading_halves(blocks, stride);
    LOAD_COLUMNS(levels + 4, blocks + lane * stride + stride - 16);
    if (type == Q8_0) {
        LOAD_COLUMNS(levels, blocks + lane * stride + 2);
        UNROLLED(i, 8) levels[i] ^= 0x80808080;
        return;
    }
    UNROLLED(i, 4) {
        levels[i] = levels[i + 4] & nibbles;
        levels[i + 4] = levels[i + 4] >> 4 & nibbles;
    }
    if (type == Q5_0) {
        words fifth[4];
        LOAD_COLUMNS(fifth, blocks + lane * stride + 2);
        // The product spreads four bits over four bytes.
        UNROLLED(i, 8) levels[i] |= (fifth[0] >> 4 * i & 15) * 0x02040810 & 0x10101010;
    }
}

// A lane's super-block, and its block's number within it. `first` is that number for lane 0.
#define SUPER (supers + lane / 8 * super_bytes(type))
#define PART (first + lane % 8)

/// Q4_K and Q5_K: two half floats, 6-bit scales and minimums in 12 bytes, the fifth bits if any, and the nibbles.
INLINE void unpack_with_minimum(format type, const uint8_t *supers, int first, weight_group *group) {
    const words part = EACH_LANE(PART);
    UNROLLED(half, 2) {
        words *levels = group->levels + 4 * half, fifth[4];
        LOAD_COLUMNS(levels, SUPER + super_bytes(type) - 128 + PART / 2 * 32 + 16 * half);
        UNROLLED(i, 4) levels[i] = levels[i] >> (part & 1) * 4 & nibbles;
        if (type == Q5_K) {
            UNROLLED(i, 4) fifth[i] = EACH_LANE(LOAD(uint32_t, SUPER + 16 + 16 * half + 4 * i));
            UNROLLED(i, 4) levels[i] |= (fifth[i] >> part & 0x01010101) << 4;
        }
    }
    words head[4];
    UNROLLED(i, 4) head[i] = EACH_LANE(LOAD(uint32_t, SUPER + 4 * i));
    UNROLLED(i, 3) head[i + 1] >>= (part & 3) * 8;
    words scale = part < 4 ? head[1] & 63 : (head[3] & 15) | (head[1] >> 2 & 48);
    words minimum = part < 4 ? head[2] & 63 : (head[3] >> 4 & 15) | (head[2] >> 2 & 48);
    group->scale = low_halves(head[0]) * TO_FLOATS(scale);
    group->extra = low_halves(head[0] >> 16) * TO_FLOATS(minimum);
}

/// Q6_K: the nibbles, the top two bits, a signed byte of scale for each 16 weights, and a half float.
INLINE void unpack_six_bits(format type, const uint8_t *supers, int first, weight_group *group) {
    const words part = EACH_LANE(PART);
    UNROLLED(half, 2) {
        words *levels = group->levels + 4 * half, top[4];
        LOAD_COLUMNS(levels, SUPER + PART / 4 * 64 + PART % 2 * 32 + 16 * half);
        LOAD_COLUMNS(top, SUPER + 128 + PART / 4 * 32 + 16 * half);
        UNROLLED(i, 4)
        levels[i] = (levels[i] >> (part & 2) * 2 & nibbles) | (top[i] >> (part & 3) * 2 & 0x03030303) << 4;
    }
    words scales = EACH_LANE(LOAD(uint16_t, SUPER + 192 + 2 * PART));
    floats common = low_halves(EACH_LANE(LOAD(uint16_t, SUPER + 208)));
    group->scale = common * TO_FLOATS((ints)(scales << 24) >> 24);
    group->extra = common * TO_FLOATS((ints)(scales << 16) >> 24);
}

#undef SUPER
#undef PART

/// Unpacks group `index` of a row. The last group may run on into later rows, where it meets inputs of zero.
INLINE weight_group unpack(format type, const tenon_matrix *matrix, const uint8_t *row, size_t index) {
    const bool is_plain = type < Q4_K;
    const ptrdiff_t size = (is_plain || LANES > 8 ? LANES : 8) * super_bytes(type) / 8;
    const uint8_t *source = row + (is_plain ? index : index * LANES / (LANES > 8 ? LANES : 8)) * size;
    const ptrdiff_t available = matrix->bytes + matrix->rows * matrix->row_bytes - source;
    uint8_t padded[2 * 8 * 34];
    if (__builtin_expect(available < size, false))
        source = memcpy(memset(padded, 0, size), source, available);

    weight_group group;
    if (is_plain)
        unpack_plain(type, source, &group);
    else if (has_minimum(type))
        unpack_with_minimum(type, source, index * LANES % 8, &group);
    else
        unpack_six_bits(type, source, index * LANES % 8, &group);
    return group;
}

INLINE void read_row_of(format type, const tenon_matrix *matrix, ptrdiff_t row, float *output) {
    for (ptrdiff_t index = 0; index < groups_in(matrix->columns); index++) {
        weight_group group = unpack(type, matrix, matrix->bytes + row * matrix->row_bytes, index);
        for (int i = 0; i < BLOCK; i++) {
            floats level = TO_FLOATS(group.levels[i / 4] >> i % 4 * 8 & 255);
            floats scale = type == Q6_K && i >= 16 ? group.extra : group.scale;
            floats weight =
                has_minimum(type) ? scale * level - group.extra : scale * (level - (1 << (bits_of(type) - 1)));
            for (int lane = 0; lane < MIN(LANES, matrix->columns / BLOCK - index * LANES); lane++)
                output[index * GROUP + lane * BLOCK + i] = weight[lane];
        }
    }
}

static void read_row(tenon_matrix matrix, ptrdiff_t row, float *output) {
    WITH_FORMAT(matrix.type, read_row_of(FORMAT, &matrix, row, output))
}
