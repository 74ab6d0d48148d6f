// The element-wise kernels, and the table of all of them.
#pragma once

#include "attention.h"
#include "multiply.h"

static void normalize(const float *values, const float *weights, ptrdiff_t count, float epsilon, float *output) {
    floats squares = 0;
    for (ptrdiff_t i = 0; i < count; i += LANES)
        squares = multiply_add(LOAD(floats, values + i), LOAD(floats, values + i), squares);
    const float factor = 1 / __builtin_sqrtf(sum_lanes(squares) / count + epsilon);
    for (ptrdiff_t i = 0; i < count; i++)
        output[i] = values[i] * factor * weights[i];
}

static void center(float *values, ptrdiff_t count) {
    floats sums = 0;
    for (ptrdiff_t i = 0; i < count; i += LANES)
        sums += LOAD(floats, values + i);
    const float mean = sum_lanes(sums) / count;
    for (ptrdiff_t i = 0; i < count; i++)
        values[i] -= mean;
}

/// The normal distribution's tail is formula 7.1.26 of Abramowitz and Stegun, which is right to seven places.
static void gelu(float *values, ptrdiff_t count) {
    static const float coefficients[] = {-1.453152027f, 1.421413741f, -0.284496736f, 0.254829592f};
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        const floats x = LOAD(floats, values + i), z = __builtin_elementwise_abs(x) * 0.707106781f;
        const floats t = 1 / multiply_add(z, 0.3275911f, 1);
        floats series = 1.061405429f;
        UNROLLED(term, 4) series = multiply_add(series, t, coefficients[term]);
        const floats tail = 0.5f * t * series * exponential(-z * z);
        store_floats(values + i, x * (x < 0 ? tail : 1 - tail));
    }
}

static void gate(float *gates, const float *values, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        const floats x = LOAD(floats, gates + i);
        store_floats(gates + i, x / (1 + exponential(-x)) * LOAD(floats, values + i));
    }
}

static void add(float *totals, const float *values, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i++)
        totals[i] += values[i];
}

INLINE void rotate_pairs(float *restrict values, ptrdiff_t pairs, const float *turns, int step, ptrdiff_t gap) {
    for (ptrdiff_t i = 0; i < pairs; i++) {
        const float x = values[i * step], y = values[i * step + gap], cosine = turns[i], sine = turns[pairs + i];
        values[i * step] = x * cosine - y * sine;
        values[i * step + gap] = x * sine + y * cosine;
    }
}

static void rotate(float *values, ptrdiff_t size, const float *turns, bool in_halves) {
    if (in_halves)
        rotate_pairs(values, size / 2, turns, 1, size / 2);
    else
        rotate_pairs(values, size / 2, turns, 2, 1);
}

static const tenon_kernels kernels = {
    .quantized_size = quantized_size,
    .quantize = quantize,
    .multiply = multiply,
    .read_row = read_row,
    .store = store,
    .attend = attend,
    .normalize = normalize,
    .center = center,
    .gelu = gelu,
    .gate = gate,
    .add = add,
    .rotate = rotate,
};
