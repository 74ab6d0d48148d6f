// The kernels for AVX2, with the FMA and F16C instructions that every such processor has.
#include "CTenonKernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#pragma clang attribute push(__attribute__((target("avx2,fma,f16c"))), apply_to = function)

#define LANES 8
#define HELD_ROWS 1
#define PANEL_THRESHOLD 8
#define PANEL_INPUT_BYTES (280 << 10)
#define TILE_TOKENS 2
#define TILE_QUERIES 3
#include "generic/vectors.h"

INLINE floats multiply_add(floats a, floats b, floats sum) {
    return _mm256_fmadd_ps(a, b, sum);
}

INLINE floats from_halves(halves values) {
    return _mm256_cvtph_ps((__m128i)values);
}

INLINE halves to_halves(floats values) {
    return (halves)_mm256_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
}

INLINE floats leading_halves(const uint8_t *blocks, int stride) {
    halves gathered;
    UNROLLED(lane, LANES) gathered[lane] = LOAD(uint16_t, blocks + lane * stride);
    return from_halves(gathered);
}

INLINE words look_up(words4 table, words places) {
    return (words)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256((__m128i)table), (__m256i)places);
}

INLINE __m256i widen(__m256i pairs) {
    return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

/// Keeps the compiler from regrouping chains of sums into trees, whose branches would not fit in the registers.
#define KEEP_IN_ORDER(sum) __asm__("" : "+x"(sum))

INLINE ints dot_begin(ints correction) {
    return 0;
}

/// Products come in 16 bits. Eight steps of 4-bit weights fit there, and 8-bit weights fit only if their sign moves to
/// the other factor, which leaves nothing to correct.
INLINE ints dot_step(int bits, ints sum, words weights, words values) {
    if (bits == 8) {
        const __m256i signs = (__m256i)(weights ^ 0x80808080);
        return sum +
               (ints)widen(_mm256_maddubs_epi16(_mm256_abs_epi8(signs), _mm256_sign_epi8((__m256i)values, signs)));
    }
    const __m256i pairs = _mm256_maddubs_epi16((__m256i)weights, (__m256i)values);
    return bits == 4 ? (ints)_mm256_add_epi16((__m256i)sum, pairs) : sum + (ints)widen(pairs);
}

INLINE ints dot_end(int bits, ints sum, ints correction) {
    return bits == 8 ? sum : correction + (bits == 4 ? (ints)widen((__m256i)sum) : sum);
}

#include "generic/kernels.h"
#pragma clang attribute pop
#endif

const tenon_kernels *tenon_avx2_kernels(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernels;
#endif
    return NULL;
}
