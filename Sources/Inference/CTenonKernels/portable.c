// The kernels for any processor, in 16-byte vectors that the compiler maps to what it has.
#define LANES 4
#define HELD_ROWS 1
#define PANEL_THRESHOLD 0
#define PANEL_INPUT_BYTES 0
#define TILE_TOKENS 2
#define TILE_QUERIES 2
#define STRIP_VECTORS 4
#include "generic/vectors.h"

INLINE floats multiply_add(floats a, floats b, floats sum) {
    return a * b + sum;
}

/// A half float's bits, moved into place, are a float that is 2^112 times too small.
INLINE floats from_halves(halves values) {
    const words bits = __builtin_convertvector(values, words);
    return (floats)((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112f;
}

INLINE halves to_halves(floats values) {
    const words bits = (words)(values * 0x1p-112f);
    return __builtin_convertvector((bits >> 16 & 0x8000) | ((bits + 0xFFF + (bits >> 13 & 1)) >> 13 & 0x7FFF), halves);
}

INLINE floats leading_halves(const uint8_t *blocks, int stride) {
    return from_halves(__builtin_convertvector(EACH_LANE(LOAD(uint16_t, blocks + lane * stride)), halves));
}

INLINE words look_up(words4 table, words places) {
    uint8_t bytes[sizeof places];
    memcpy(bytes, &places, sizeof bytes);
    ROLLED for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = ((const uint8_t *)&table)[bytes[i]];
    return LOAD(words, bytes);
}

typedef int16_t shorts __attribute__((ext_vector_type(2 * LANES)));
typedef uint16_t unsigned_shorts __attribute__((ext_vector_type(2 * LANES)));

INLINE ints widen(shorts pairs) {
    return ((ints)((words)pairs << 16) >> 16) + ((ints)pairs >> 16);
}

INLINE ints dot_centred(int bits, ints minus_sum) {
    return bits == 8 ? widen((shorts)minus_sum) * 128 : (ints)((unsigned_shorts)minus_sum << (bits - 1));
}

/// Products come in 16 bits. A sum may wrap there on its way, since the centred total of narrow weights fits.
INLINE ints dot_step(int bits, ints sum, words weights, words values) {
    const shorts even = (shorts)(weights & 0x00FF00FF) * ((shorts)((unsigned_shorts)values << 8) >> 8);
    const shorts odd = (shorts)((unsigned_shorts)weights >> 8) * ((shorts)values >> 8);
    if (bits == 8)
        return sum + widen(even) + widen(odd);
    return (ints)((unsigned_shorts)sum + (unsigned_shorts)even + (unsigned_shorts)odd);
}

INLINE ints dot_end(int bits, ints sum) {
    return bits == 8 ? sum : widen((shorts)sum);
}

#include "generic/kernels.h"

const tenon_kernels *tenon_portable_kernels(void) {
    return &kernels;
}
