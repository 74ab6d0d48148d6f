// The kernels for arm64 with the dot-product instructions, whose one instruction takes 16 products of bytes.
#include "CTenonKernels.h"

#if defined(__aarch64__)
#include <string.h>
#include <sys/auxv.h>

#define LANES 4
#define HELD_ROWS 2
#define PANEL_THRESHOLD 6
#define PANEL_INPUT_BYTES (560 << 10)
#define TILE_TOKENS 3
#define TILE_QUERIES 6
#define STRIP_VECTORS 4
#include "generic/vectors.h"

typedef __fp16 half_floats __attribute__((ext_vector_type(LANES)));

INLINE floats multiply_add(floats a, floats b, floats sum) {
    __asm__("fmla %0.4s, %1.4s, %2.4s" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
}

INLINE floats from_halves(halves values) {
    return __builtin_convertvector((half_floats)values, floats);
}

INLINE halves to_halves(floats values) {
    return (halves) __builtin_convertvector(values, half_floats);
}

INLINE floats leading_halves(const uint8_t *blocks, int stride) {
    halves gathered;
    UNROLLED(lane, LANES) gathered[lane] = LOAD(uint16_t, blocks + lane * stride);
    return from_halves(gathered);
}

INLINE words look_up(words4 table, words places) {
    words found;
    __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(found) : "w"(table), "w"(places));
    return found;
}

INLINE ints dot_centred(int bits, ints minus_sum) {
    return bits == 8 ? (ints)0 : minus_sum * (1 << (bits - 1));
}

/// Both factors are signed. Narrow weights fit as they are, and 8-bit ones lose their offset, which centres them.
/// The instruction is spelled out, so that the rest of the file needs no special target.
INLINE ints dot_step(int bits, ints sum, words weights, words values) {
    const words factors = bits == 8 ? weights ^ 0x80808080 : weights;
    __asm__(".arch_extension dotprod\nsdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(factors), "w"(values));
    return sum;
}

INLINE ints dot_end(int bits, ints sum) {
    return sum;
}

#include "generic/kernels.h"
#endif

const tenon_kernels *tenon_neon_kernels(void) {
#if defined(__aarch64__)
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
        return &kernels;
#endif
    return NULL;
}
