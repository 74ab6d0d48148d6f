// The kernels for AVX-512 with VNNI, whose one instruction takes 64 products of bytes.
#include "CTenonKernels.h"

#if defined(__x86_64__)
#include <immintrin.h>
#include <string.h>

#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni"))), apply_to = function)

#define LANES 16
#define HELD_ROWS 2
#define PANEL_THRESHOLD 6
#define PANEL_INPUT_BYTES (560 << 10)
#define TILE_TOKENS 3
#define TILE_QUERIES 6
#define STRIP_VECTORS 4
#include "generic/vectors.h"

INLINE floats multiply_add(floats a, floats b, floats sum) {
    return _mm512_fmadd_ps(a, b, sum);
}

INLINE floats from_halves(halves values) {
    return _mm512_cvtph_ps((__m256i)values);
}

INLINE halves to_halves(floats values) {
    return (halves)_mm512_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT);
}

/// Blocks are an odd number of half floats long, so each scale has its own place in a vector and masked loads merge.
INLINE floats leading_halves(const uint8_t *blocks, int stride) {
    const int step = stride / 2;
    __m512i merged = _mm512_loadu_si512(blocks);
    UNROLLED(line, (LANES - 1) * step / 32) {
        __mmask32 mask = 0;
        UNROLLED(lane, LANES) mask |= (__mmask32)(lane * step / 32 == line + 1) << lane * step % 32;
        merged = _mm512_mask_loadu_epi16(merged, mask, blocks + 64 * (line + 1));
    }
    const halves places = __builtin_convertvector(EACH_LANE(lane * step % 32), halves);
    return from_halves(
        (halves)_mm512_castsi512_si256(_mm512_permutexvar_epi16(_mm512_zextsi256_si512((__m256i)places), merged)));
}

INLINE words look_up(words4 table, words places) {
    return (words)_mm512_shuffle_epi8(_mm512_broadcast_i32x4((__m128i)table), (__m512i)places);
}

INLINE ints dot_centred(int bits, ints minus_sum) {
    return minus_sum * (1 << (bits - 1));
}

INLINE ints dot_step(int bits, ints sum, words weights, words values) {
    return (ints)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)weights, (__m512i)values);
}

INLINE ints dot_end(int bits, ints sum) {
    return sum;
}

#include "generic/kernels.h"
#pragma clang attribute pop
#endif

const tenon_kernels *tenon_avx512_kernels(void) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vnni"))
        return &kernels;
#endif
    return NULL;
}
