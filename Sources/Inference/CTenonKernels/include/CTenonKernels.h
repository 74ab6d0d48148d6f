// The embedded engine's vector kernels. They are in C because Swift cannot compile one function for several
// instruction sets and choose at run time. Each runs on the calling thread, allocates nothing and trusts its arguments.
//
// A token's results never depend on which other tokens share the call: every path adds in the same order.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma clang assume_nonnull begin

enum {
    /// Tokens in one page of attention state.
    TENON_PAGE_TOKENS = 64,
    /// The stored size of a value head is rounded up to a multiple of this.
    TENON_HEAD_ALIGNMENT = 64,
    /// Floats of scratch space that `attend` needs for each position.
    TENON_ATTENTION_SCRATCH = 6,
    /// The most tokens in one call of `multiply`.
    TENON_BATCH_TOKENS = 192,
    /// Bytes of scratch space that `multiply` needs.
    TENON_MULTIPLY_SCRATCH = 512 << 10,
};

/// Weights, exactly as a GGUF file holds them.
typedef struct {
    const uint8_t *bytes;
    /// ggml's number for one of the formats in generic/weights.h. A row is a multiple of 32 weights.
    uint32_t type;
    ptrdiff_t rows, columns, row_bytes;
} tenon_matrix;

/// Some rows of a matrix, times some tokens: `output[token * output_stride + row]`.
typedef struct {
    tenon_matrix matrix;
    ptrdiff_t first_row, row_count;
    /// If present, row `r` of the product comes from row `selection[r]` of the matrix.
    const int32_t *_Nullable selection;
    /// What `quantize` wrote for each token, back to back.
    const void *input;
    ptrdiff_t token_count;
    float *output;
    ptrdiff_t output_stride;
} tenon_product;

/// One key-value head of one layer of one sequence.
///
/// At `offset` in each page are its keys, as half floats `[size][TENON_PAGE_TOKENS]`, and then its values,
/// `[TENON_PAGE_TOKENS][size rounded up to TENON_HEAD_ALIGNMENT]`.
typedef struct {
    uint16_t *const _Nonnull *_Nonnull pages;
    ptrdiff_t offset, size;
} tenon_head;

/// Consecutive tokens that attend to a head, each with `query_count` adjacent queries. Results replace the queries.
typedef struct {
    tenon_head head;
    float *queries;
    ptrdiff_t query_count, token_stride;
    ptrdiff_t first_position, token_count;
    /// Whether each token also sees the later ones of this call, as in an encoder.
    bool is_bidirectional;
} tenon_attention;

/// Scratch space and quantized input must be aligned to 64 bytes.
typedef struct {
    /// The bytes that `quantize` writes for `count` values.
    ptrdiff_t (*quantized_size)(ptrdiff_t count);
    /// Rounds a multiple of 32 values to 8 bits, with a scale for each 32.
    void (*quantize)(const float *values, ptrdiff_t count, void *output);
    void (*multiply)(tenon_product product, void *scratch);
    void (*read_row)(tenon_matrix matrix, ptrdiff_t row, float *output);

    void (*store)(tenon_head head, ptrdiff_t position, const float *key, const float *value);
    void (*attend)(tenon_attention attention, float *scratch);

    /// RMS normalization of a multiple of 16 values. `output` may be `values`.
    void (*normalize)(const float *values, const float *weights, ptrdiff_t count, float epsilon, float *output);
    /// Takes their mean from a multiple of 16 values. `normalize` then makes that layer normalization.
    void (*center)(float *values, ptrdiff_t count);
    /// GELU on a multiple of 16 values, in its exact form with the error function.
    void (*gelu)(float *values, ptrdiff_t count);
    /// SwiGLU on a multiple of 16 values: `gates = silu(gates) * values`.
    void (*gate)(float *gates, const float *values, ptrdiff_t count);
    void (*add)(float *totals, const float *values, ptrdiff_t count);
    /// Rotary embedding. `turns` holds `size / 2` cosines and then as many sines. A pair is two neighbours or, if
    /// `in_halves`, the same place in each half.
    void (*rotate)(float *values, ptrdiff_t size, const float *turns, bool in_halves);
} tenon_kernels;

/// Each is null if this processor lacks the instructions.
const tenon_kernels *_Nullable tenon_avx512_kernels(void);
const tenon_kernels *_Nullable tenon_avx2_kernels(void);
const tenon_kernels *_Nullable tenon_neon_kernels(void);
const tenon_kernels *_Nullable tenon_portable_kernels(void);

/// Tells the processor that this thread is spinning.
static inline void tenon_spin_hint(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#pragma clang assume_nonnull end
