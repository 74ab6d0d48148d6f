// The files in this folder are written once, for vectors of LANES 32-bit lanes, and compiled for each instruction set.
// A source file defines the sizes below, includes this header, defines the primitives that are declared here, and
// includes kernels.h.
//
//   HELD_ROWS          how many rows' unpacked groups fit in the registers
//   PANEL_THRESHOLD    the fewest tokens for which panels beat streams, or 0 if they never do
//   PANEL_INPUT_BYTES  how much input stays in the second-level cache while each panel reads all of it
//   TILE_TOKENS        how many tokens' sums for a tile of rows fit in the registers
//   TILE_QUERIES       how many queries attend at once
//   STRIP_VECTORS      how many vectors of sums each of them has, so that all fit in the registers with their factors
#pragma once

#include "CTenonKernels.h"

#include <string.h>

// The compiler must not fuse operations in one path and leave them apart in another.
#pragma clang fp contract(off)

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED(index, count) _Pragma("clang loop unroll(full)") for (int index = 0; index < (count); index++)
#define ROLLED _Pragma("nounroll")
#define MIN(a, b) ((a) < (b) ? (a) : (b))

typedef float floats __attribute__((ext_vector_type(LANES)));
typedef int32_t ints __attribute__((ext_vector_type(LANES)));
typedef uint32_t words __attribute__((ext_vector_type(LANES)));
typedef uint16_t halves __attribute__((ext_vector_type(LANES)));
typedef float floats4 __attribute__((ext_vector_type(4)));
typedef uint32_t words4 __attribute__((ext_vector_type(4)));

#define LOAD(type, address)                                                                                            \
    ({                                                                                                                 \
        type loaded;                                                                                                   \
        memcpy(&loaded, address, sizeof loaded);                                                                       \
        loaded;                                                                                                        \
    })

/// A vector whose lanes hold `value`, an expression in `lane`.
#define EACH_LANE(value)                                                                                               \
    ({                                                                                                                 \
        words built;                                                                                                   \
        UNROLLED(lane, LANES) built[lane] = (value);                                                                   \
        built;                                                                                                         \
    })

// MARK: Primitives

INLINE floats multiply_add(floats a, floats b, floats sum);
INLINE floats from_halves(halves values);
INLINE halves to_halves(floats values);

/// The half float at the start of each of LANES blocks, which lie `stride` bytes apart: an odd number of half floats.
INLINE floats leading_halves(const uint8_t *blocks, int stride);

/// Replaces each byte, which is below 16, with the byte at that place in `table`.
INLINE words look_up(words4 table, words places);

/// Dot products, in each lane, of unsigned `bits`-bit weights with signed bytes, four at a step. An unfinished product
/// has a form of the instruction set's own, in which zero is zero. It takes up to eight steps, or four of 6-bit
/// weights.
///
/// Past four bits, weights must be centred: `dot_centred` begins a product in which they stand for `weight -
/// 2^(bits-1)`. `minus_sum` is the unfinished 4-bit product of ones with the same bytes, negated.
INLINE ints dot_centred(int bits, ints minus_sum);
INLINE ints dot_step(int bits, ints sum, words weights, words values);
INLINE ints dot_end(int bits, ints sum);

// MARK: Shuffles

// Shuffles are cheap within each 16-byte piece of a vector. JOIN builds a vector from `piece(0)`, `piece(1)` and so on.
#define JOIN2(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7)
#define JOIN4(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)
#define SHIFTED(by, a, b, c, d) a + by, b + by, c + by, d + by
#if LANES == 16
#define JOIN(piece) JOIN4(JOIN2(piece(0), piece(1)), JOIN2(piece(2), piece(3)))
#define IN_EACH_PIECE(...) __VA_ARGS__, SHIFTED(4, __VA_ARGS__), SHIFTED(8, __VA_ARGS__), SHIFTED(12, __VA_ARGS__)
#elif LANES == 8
#define JOIN(piece) JOIN2(piece(0), piece(1))
#define IN_EACH_PIECE(...) __VA_ARGS__, SHIFTED(4, __VA_ARGS__)
#else
#define JOIN(piece) piece(0)
#define IN_EACH_PIECE(...) __VA_ARGS__
#endif
#define ZIP(a, b, from) __builtin_shufflevector(a, b, IN_EACH_PIECE(from, LANES + from, from + 1, LANES + from + 1))
#define ZIP_PAIRS(a, b, from)                                                                                          \
    __builtin_shufflevector(a, b, IN_EACH_PIECE(from, from + 1, LANES + from, LANES + from + 1))

/// Reads 16 bytes for each lane, from `address`, an expression in `lane`. `output[i]` gets those of every fourth from
/// `i`.
#define LOAD_ROWS(output, address)                                                                                     \
    do {                                                                                                               \
        words4 pieces[LANES];                                                                                          \
        UNROLLED(lane, LANES) pieces[lane] = LOAD(words4, address);                                                    \
        join(pieces, output);                                                                                          \
    } while (0)

/// The same, but `output[i]` gets word `i` of each lane's bytes.
#define LOAD_COLUMNS(output, address)                                                                                  \
    do {                                                                                                               \
        words joined[4];                                                                                               \
        LOAD_ROWS(joined, address);                                                                                    \
        transpose(joined, output);                                                                                     \
    } while (0)

INLINE void join(const words4 pieces[LANES], words rows[4]) {
#define ROW(piece) pieces[4 * piece + i]
    UNROLLED(i, 4) rows[i] = JOIN(ROW);
#undef ROW
}

INLINE void transpose(const words rows[4], words columns[4]) {
    words low[2] = {ZIP(rows[0], rows[1], 0), ZIP(rows[2], rows[3], 0)};
    words high[2] = {ZIP(rows[0], rows[1], 2), ZIP(rows[2], rows[3], 2)};
    columns[0] = ZIP_PAIRS(low[0], low[1], 0);
    columns[1] = ZIP_PAIRS(low[0], low[1], 2);
    columns[2] = ZIP_PAIRS(high[0], high[1], 0);
    columns[3] = ZIP_PAIRS(high[0], high[1], 2);
}

// MARK: Arithmetic

#define TO_FLOATS(values) __builtin_convertvector((ints)(values), floats)

/// Adding this leaves a small float's nearest integer in the low bits.
static const float rounding_offset = 0x1.8p23f;

INLINE void store_floats(float *address, floats values) {
    memcpy(address, &values, sizeof values);
}

/// The sum of the lanes of each of four vectors.
INLINE floats4 sum_each(const floats vectors[4]) {
    floats first = ZIP(vectors[0], vectors[1], 0) + ZIP(vectors[0], vectors[1], 2);
    floats second = ZIP(vectors[2], vectors[3], 0) + ZIP(vectors[2], vectors[3], 2);
    floats pieces = ZIP_PAIRS(first, second, 0) + ZIP_PAIRS(first, second, 2);
#if LANES == 16
    return (pieces.lo + pieces.hi).lo + (pieces.lo + pieces.hi).hi;
#elif LANES == 8
    return pieces.lo + pieces.hi;
#else
    return pieces;
#endif
}

INLINE float sum_lanes(floats vector) {
    return sum_each((floats[4]){vector})[0];
}

/// e^x, as 2^n times a Taylor series in the remainder. Arguments are clamped to where the result is a normal float.
INLINE floats exponential(floats x) {
    x = __builtin_elementwise_min(__builtin_elementwise_max(x, (floats)-60), (floats)60);
    floats shifted = multiply_add(x, 1.44269504f, rounding_offset);
    floats rest = multiply_add(shifted - rounding_offset, -0.693147181f, x);
    static const float coefficients[] = {1 / 120.f, 1 / 24.f, 1 / 6.f, 1 / 2.f, 1, 1};
    floats series = 1 / 720.f;
    UNROLLED(i, 6) series = multiply_add(series, rest, coefficients[i]);
    return (floats)((words)series + ((words)shifted << 23));
}
