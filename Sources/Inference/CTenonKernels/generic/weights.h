// Unpacks ggml's block formats into one shape, in which each lane holds one block of 32 weights. This costs so little
// that it is done as the weights stream past, so a model runs straight from its mapped file.
#pragma once

#include "vectors.h"

enum { BLOCK = 32, GROUP = LANES * BLOCK };

/// LANES consecutive blocks of a row. `levels[i]` holds weights `4i..<4i+4` of each block, a byte each.
typedef struct {
    words levels[8];
    /// One for each part of a block.
    floats scale[2], minimum[2];
} weight_group;

typedef enum {
    F32 = 0,
    F16 = 1,
    Q4_0 = 2,
    Q4_1 = 3,
    Q5_0 = 6,
    Q5_1 = 7,
    Q8_0 = 8,
    Q2_K = 10,
    Q3_K = 11,
    Q4_K = 12,
    Q5_K = 13,
    Q6_K = 14,
    IQ4_NL = 20,
    IQ4_XS = 23,
    BF16 = 30,
} format;

/// Runs `call`, an expression in `FORMAT`, specialized for the format `type`. F16 stands for all three kinds of floats.
#define WITH_FORMAT(type, call)                                                                                        \
    switch (type) {                                                                                                    \
    case F32:                                                                                                          \
    case BF16:                                                                                                         \
        FORMAT_CASE(F16, call)                                                                                         \
        FORMAT_CASE(Q4_0, call)                                                                                        \
        FORMAT_CASE(Q4_1, call)                                                                                        \
        FORMAT_CASE(Q5_0, call)                                                                                        \
        FORMAT_CASE(Q5_1, call)                                                                                        \
        FORMAT_CASE(Q8_0, call)                                                                                        \
        FORMAT_CASE(Q2_K, call)                                                                                        \
        FORMAT_CASE(Q3_K, call)                                                                                        \
        FORMAT_CASE(Q4_K, call)                                                                                        \
        FORMAT_CASE(Q5_K, call)                                                                                        \
        FORMAT_CASE(Q6_K, call)                                                                                        \
        FORMAT_CASE(IQ4_NL, call)                                                                                      \
        FORMAT_CASE(IQ4_XS, call)                                                                                      \
    }
#define FORMAT_CASE(name, call)                                                                                        \
    case name: {                                                                                                       \
        const format FORMAT = name;                                                                                    \
        call;                                                                                                          \
    } break;

typedef struct {
    /// The size of eight blocks, and whether they are stored together as one super-block.
    int super_bytes;
    bool has_supers;
    /// The width of an unpacked level.
    int bits;
    /// How many parts of a block have a scale of their own.
    int parts;
    /// A weight is `scale * level - minimum` if so, and otherwise `scale * (level - 2^(bits-1))`.
    bool has_minimum;
} layout;

INLINE layout layout_of(format type) {
    // clang-format off
    switch (type) {
    case F32:    return (layout){1024, false, 8, 1, false};
    case F16:
    case BF16:   return (layout){512,  false, 8, 1, false};
    case Q4_0:   return (layout){144,  false, 4, 1, false};
    case Q4_1:   return (layout){160,  false, 4, 1, true};
    case Q5_0:   return (layout){176,  false, 5, 1, false};
    case Q5_1:   return (layout){192,  false, 5, 1, true};
    case Q8_0:   return (layout){272,  false, 8, 1, false};
    case Q2_K:   return (layout){84,   true,  2, 2, true};
    case Q3_K:   return (layout){110,  true,  3, 2, false};
    case Q4_K:   return (layout){144,  true,  4, 1, true};
    case Q5_K:   return (layout){176,  true,  5, 1, true};
    case Q6_K:   return (layout){210,  true,  6, 2, false};
    case IQ4_NL: return (layout){144,  false, 8, 1, false};
    case IQ4_XS: return (layout){136,  true,  8, 1, false};
    }
    // clang-format on
}

INLINE int super_bytes(format type) {
    return layout_of(type).super_bytes;
}

INLINE ptrdiff_t groups_in(ptrdiff_t columns) {
    return (columns + GROUP - 1) / GROUP;
}

static const uint32_t nibbles = 0x0F0F0F0F;

INLINE floats low_halves(words values) {
    return from_halves(__builtin_convertvector(values, halves));
}

/// Splits the last four words of levels, whose nibbles hold weights `i` and `i+16`. IQ4's are places in a table.
INLINE void split_nibbles(format type, words levels[8]) {
    static const int8_t table[16] = {-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113};
    UNROLLED(i, 4) {
        levels[i] = levels[i + 4] & nibbles;
        levels[i + 4] = levels[i + 4] >> 4 & nibbles;
    }
    if (type == IQ4_NL || type == IQ4_XS)
        UNROLLED(i, 8) levels[i] = look_up(LOAD(words4, table) ^ 0x80808080, levels[i]);
}

/// The formats without super-blocks. A block is a scale, any offset, any fifth bits, and the levels.
INLINE void unpack_plain(format type, const uint8_t *blocks, weight_group *group) {
    const int stride = super_bytes(type) / 8;
    words *levels = group->levels, head[4];
    if (layout_of(type).has_minimum) {
        LOAD_COLUMNS(head, blocks + lane * stride);
        group->scale[0] = low_halves(head[0]);
        group->minimum[0] = -low_halves(head[0] >> 16);
    } else {
        group->scale[0] = leading_halves(blocks, stride);
    }
    LOAD_COLUMNS(levels + 4, blocks + lane * stride + stride - 16);
    if (type == Q8_0) {
        LOAD_COLUMNS(levels, blocks + lane * stride + 2);
        UNROLLED(i, 8) levels[i] ^= 0x80808080;
        return;
    }
    split_nibbles(type, levels);
    if (layout_of(type).bits == 5) {
        words fifth[4];
        LOAD_COLUMNS(fifth, blocks + lane * stride + stride - 20);
        // The product spreads four bits over four bytes.
        UNROLLED(i, 8) levels[i] |= (fifth[0] >> 4 * i & 15) * 0x02040810 & 0x10101010;
    }
}

/// Reads LANES weights of one of the float formats.
INLINE floats read_floats(format type, const uint8_t *row, ptrdiff_t first) {
    if (type == F32)
        return LOAD(floats, row + 4 * first);
    const halves stored = LOAD(halves, row + 2 * first);
    return type == F16 ? from_halves(stored) : (floats)(__builtin_convertvector(stored, words) << 16);
}

/// Rounds a block to signed bytes, and returns their scale.
INLINE float round_block(format type, const uint8_t *row, ptrdiff_t first, int8_t *levels) {
    typedef int8_t bytes __attribute__((ext_vector_type(LANES)));
    floats values[BLOCK / LANES], peaks = 0;
    UNROLLED(i, BLOCK / LANES) {
        values[i] = read_floats(type, row, first + i * LANES);
        peaks = __builtin_elementwise_max(peaks, __builtin_elementwise_abs(values[i]));
    }
    // Floats of one sign compare as their bits do, and integers need no care for NaN.
    const int32_t peak_bits = __builtin_reduce_max((ints)peaks);
    const float peak = LOAD(float, &peak_bits), factor = peak > 1e-30f ? 127 / peak : 0;
    UNROLLED(i, BLOCK / LANES) {
        bytes rounded = __builtin_convertvector((ints)multiply_add(values[i], factor, rounding_offset), bytes);
        memcpy(levels + i * LANES, &rounded, LANES);
    }
    return peak * (1.f / 127);
}

/// Rounds group `index` of a row of floats to signed bytes, and returns the scales. Blocks past the row's end are zero.
INLINE floats round_group(format type, const uint8_t *row, ptrdiff_t columns, ptrdiff_t index, words output[8]) {
    int8_t levels[LANES][BLOCK] = {};
    float scales[LANES] = {};
    for (int block = 0; block < MIN(LANES, columns / BLOCK - index * LANES); block++)
        scales[block] = round_block(type, row, index * GROUP + block * BLOCK, levels[block]);
    LOAD_COLUMNS(output, levels[lane]);
    LOAD_COLUMNS(output + 4, levels[lane] + 16);
    return LOAD(floats, scales);
}

/// Floats are rounded to eight bits as they pass, like the inputs that they meet.
static __attribute__((noinline)) void unpack_floats(const tenon_matrix *matrix, const uint8_t *row, ptrdiff_t index,
                                                    weight_group *group) {
    const ptrdiff_t columns = matrix->columns;
    group->scale[0] = matrix->type == F32   ? round_group(F32, row, columns, index, group->levels)
                      : matrix->type == F16 ? round_group(F16, row, columns, index, group->levels)
                                            : round_group(BF16, row, columns, index, group->levels);
    UNROLLED(i, 8) group->levels[i] ^= 0x80808080;
}

// A lane's super-block, and its block's number within it. `first` is that number for lane 0.
#define SUPER (supers + lane / 8 * super_bytes(type))
#define PART (first + lane % 8)

// Blocks of a super-block share bytes. Their bits are picked out before the rows are transposed, while one shift still
// suits a whole vector: a shift that differs by lane takes up to four times as long.

/// Adds bit `place` to half of each block's levels, from the 32 bytes at `offset`, which have a bit for each block.
INLINE void add_top_bits(format type, const uint8_t *supers, int first, int offset, int half, int place,
                         words rows[4]) {
    words bits[4];
    LOAD_ROWS(bits, SUPER + offset + 16 * half);
    const words late = EACH_LANE(PART < 4 ? 0 : nibbles), own = (bits[0] & (late ^ nibbles)) | (bits[0] >> 4 & late);
    UNROLLED(i, 4) rows[i] |= (own >> i & 0x01010101) << place;
}

/// The 6-bit scales of Q4_K and Q5_K, or if `kind` is 1 their minimums.
INLINE floats six_bit_factors(format type, const uint8_t *supers, int first, int kind) {
    typedef uint8_t bytes __attribute__((ext_vector_type(LANES)));
    uint64_t factors[(LANES + 7) / 8];
    UNROLLED(index, (LANES + 7) / 8) {
        const uint8_t *packed = supers + index * super_bytes(type) + 4;
        const uint32_t early = LOAD(uint32_t, packed + 4 * kind), late = LOAD(uint32_t, packed + 8) >> 4 * kind;
        factors[index] = (early & 0x3F3F3F3F) | (uint64_t)((late & nibbles) | (early >> 2 & 0x30303030)) << 32;
    }
    return TO_FLOATS(__builtin_convertvector(LOAD(bytes, (const uint8_t *)factors + first), words));
}

/// Q4_K and Q5_K: two half floats, 6-bit scales and minimums in 12 bytes, the fifth bits if any, and the nibbles.
INLINE void unpack_with_minimum(format type, const uint8_t *supers, int first, weight_group *group) {
    UNROLLED(half, 2) {
        words rows[4];
        LOAD_ROWS(rows, SUPER + super_bytes(type) - 128 + PART / 2 * 32 + 16 * half);
        UNROLLED(i, 4) rows[i] = rows[i] >> i % 2 * 4 & nibbles;
        if (type == Q5_K)
            add_top_bits(type, supers, first, 16, half, 4, rows);
        transpose(rows, group->levels + 4 * half);
    }
    group->scale[0] = low_halves(EACH_LANE(LOAD(uint16_t, SUPER))) * six_bit_factors(type, supers, first, 0);
    group->minimum[0] = low_halves(EACH_LANE(LOAD(uint16_t, SUPER + 2))) * six_bit_factors(type, supers, first, 1);
}

/// Q6_K: the nibbles, the top two bits, a signed byte of scale for each 16 weights, and a half float.
INLINE void unpack_six_bits(format type, const uint8_t *supers, int first, weight_group *group) {
    UNROLLED(half, 2) {
        words rows[4], top[4];
        LOAD_ROWS(rows, SUPER + PART / 4 * 64 + PART % 2 * 32 + 16 * half);
        LOAD_ROWS(top, SUPER + 128 + PART / 4 * 32 + 16 * half);
        UNROLLED(i, 4) rows[i] = (rows[i] >> i / 2 * 4 & nibbles) | (top[i] >> 2 * i & 0x03030303) << 4;
        transpose(rows, group->levels + 4 * half);
    }
    words scales = EACH_LANE(LOAD(uint16_t, SUPER + 192 + 2 * PART));
    floats common = low_halves(EACH_LANE(LOAD(uint16_t, SUPER + 208)));
    group->scale[0] = common * TO_FLOATS((ints)(scales << 24) >> 24);
    group->scale[1] = common * TO_FLOATS((ints)(scales << 16) >> 24);
}

/// The levels of Q2_K and Q3_K, whose low two bits start at `offset`. Four blocks share each 32 bytes of those.
INLINE void unpack_bit_pairs(format type, const uint8_t *supers, int first, int offset, words levels[8]) {
    UNROLLED(half, 2) {
        words rows[4];
        LOAD_ROWS(rows, SUPER + offset + PART / 4 * 32 + 16 * half);
        UNROLLED(i, 4) rows[i] = rows[i] >> 2 * i & 0x03030303;
        if (type == Q3_K)
            add_top_bits(type, supers, first, 0, half, 2, rows);
        transpose(rows, levels + 4 * half);
    }
}

/// Q2_K: a nibble of scale and one of minimum for each 16 weights, the levels, and two half floats.
INLINE void unpack_two_bits(format type, const uint8_t *supers, int first, weight_group *group) {
    unpack_bit_pairs(type, supers, first, 16, group->levels);
    const words scales = EACH_LANE(LOAD(uint16_t, SUPER + 2 * PART)), common = EACH_LANE(LOAD(uint32_t, SUPER + 80));
    UNROLLED(half, 2) {
        group->scale[half] = low_halves(common) * TO_FLOATS(scales >> 8 * half & 15);
        group->minimum[half] = low_halves(common >> 16) * TO_FLOATS(scales >> (8 * half + 4) & 15);
    }
}

/// Q3_K: the third bits, the low two, a 6-bit scale for each 16 weights in 12 bytes, and a half float.
INLINE void unpack_three_bits(format type, const uint8_t *supers, int first, weight_group *group) {
    const words part = EACH_LANE(PART);
    unpack_bit_pairs(type, supers, first, 32, group->levels);
    const words low = EACH_LANE(LOAD(uint16_t, SUPER + 96 + PART % 4 * 2)) >> (part & 4) & 0x0F0F;
    const words high = EACH_LANE(LOAD(uint16_t, SUPER + 104 + PART % 2 * 2)) >> (part & 6) & 0x0303;
    const floats common = low_halves(EACH_LANE(LOAD(uint16_t, SUPER + 108)));
    UNROLLED(half, 2) group->scale[half] = common * (TO_FLOATS((low | high << 4) >> 8 * half & 63) - 32);
}

/// IQ4_XS: a half float, the top two bits of each block's scale, their low four, and the nibbles.
INLINE void unpack_table_supers(format type, const uint8_t *supers, int first, weight_group *group) {
    const words part = EACH_LANE(PART);
    LOAD_COLUMNS(group->levels + 4, SUPER + 8 + 16 * PART);
    split_nibbles(type, group->levels);
    const words head = EACH_LANE(LOAD(uint32_t, SUPER)), low = EACH_LANE(LOAD(uint32_t, SUPER + 4));
    const words scale = (low >> 4 * part & 15) | (head >> (16 + 2 * part) & 3) << 4;
    group->scale[0] = low_halves(head) * (TO_FLOATS(scale) - 32);
}

#undef SUPER
#undef PART

/// Unpacks group `index` of a row. The last group may run on into later rows, where it meets inputs of zero.
INLINE weight_group unpack(format type, const tenon_matrix *matrix, const uint8_t *row, size_t index) {
    weight_group group;
    if (type == F16) {
        unpack_floats(matrix, row, index, &group);
        return group;
    }
    const bool is_plain = !layout_of(type).has_supers;
    const ptrdiff_t size = (is_plain || LANES > 8 ? LANES : 8) * super_bytes(type) / 8;
    const uint8_t *source = row + (is_plain ? index : index * LANES / (LANES > 8 ? LANES : 8)) * size;
    const ptrdiff_t available = matrix->bytes + matrix->rows * matrix->row_bytes - source;
    uint8_t padded[2 * 8 * 34];
    if (__builtin_expect(available < size, false))
        source = memcpy(memset(padded, 0, size), source, available);

    const int first = index * LANES % 8;
    if (is_plain)
        unpack_plain(type, source, &group);
    else if (type == Q2_K)
        unpack_two_bits(type, source, first, &group);
    else if (type == Q3_K)
        unpack_three_bits(type, source, first, &group);
    else if (type == Q6_K)
        unpack_six_bits(type, source, first, &group);
    else if (type == IQ4_XS)
        unpack_table_supers(type, source, first, &group);
    else
        unpack_with_minimum(type, source, first, &group);
    return group;
}

INLINE void read_row_of(format type, const tenon_matrix *matrix, ptrdiff_t row, float *output) {
    const layout shape = layout_of(type);
    const uint8_t *bytes = matrix->bytes + row * matrix->row_bytes;
    if (type == F16) {
        for (ptrdiff_t i = 0; i < matrix->columns; i += LANES)
            store_floats(output + i, read_floats(matrix->type, bytes, i));
        return;
    }
    for (ptrdiff_t index = 0; index < groups_in(matrix->columns); index++) {
        weight_group group = unpack(type, matrix, bytes, index);
        ROLLED for (int i = 0; i < BLOCK; i++) {
            const int part = i * shape.parts / BLOCK;
            floats level = TO_FLOATS(group.levels[i / 4] >> i % 4 * 8 & 255), scale = group.scale[part];
            floats weight =
                shape.has_minimum ? scale * level - group.minimum[part] : scale * (level - (1 << (shape.bits - 1)));
            for (int lane = 0; lane < MIN(LANES, matrix->columns / BLOCK - index * LANES); lane++)
                output[index * GROUP + lane * BLOCK + i] = weight[lane];
        }
    }
}

static void read_row(tenon_matrix matrix, ptrdiff_t row, float *output) {
    WITH_FORMAT(matrix.type, read_row_of(FORMAT, &matrix, row, output))
}
