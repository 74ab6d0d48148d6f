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
#define TILE_QUERIES 6
#define STRIP_VECTORS 2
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

INLINE ints dot_centred(int bits, ints minus_sum) {
    return bits == 8 ? (ints)0 : (ints)_mm256_slli_epi16((__m256i)minus_sum, bits - 1);
}

/// Products come in 16 bits. A sum may wrap there on its way, since the centred total fits. 8-bit weights fit only for
/// one step, and only if their sign moves to the other factor, which centres them too.
INLINE ints dot_step(int bits, ints sum, words weights, words values) {
    if (bits < 8)
        return (ints)_mm256_add_epi16((__m256i)sum, _mm256_maddubs_epi16((__m256i)weights, (__m256i)values));
    const __m256i signs = (__m256i)(weights ^ 0x80808080);
    return sum + (ints)widen(_mm256_maddubs_epi16(_mm256_abs_epi8(signs), _mm256_sign_epi8((__m256i)values, signs)));
}

INLINE ints dot_end(int bits, ints sum) {
    return bits == 8 ? sum : (ints)widen((__m256i)sum);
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
