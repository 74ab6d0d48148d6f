// Compares each NEON kernel with the portable one on seeded inputs. Exits with 2 on a processor that lacks them.
#include "CTenonKernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 37, COLUMNS = 2304, TOKENS = 11, HEAD = 128, POSITIONS = 70, QUERIES = 4, MOST = TOKENS * COLUMNS };

/// A block format, and where in a block its half floats lie.
typedef struct {
    uint32_t type;
    int length, size, first_half, halves;
} format;

static const format formats[] = {
    {1, 1, 2, 0, 1},      {30, 1, 2, 0, 1},     {0, 1, 4, 2, 1},        {2, 32, 18, 0, 1},    {3, 32, 20, 0, 2},
    {6, 32, 22, 0, 1},    {7, 32, 24, 0, 2},    {8, 32, 34, 0, 1},      {10, 256, 84, 80, 2}, {11, 256, 110, 108, 1},
    {12, 256, 144, 0, 2}, {13, 256, 176, 0, 2}, {14, 256, 210, 208, 1}, {20, 32, 18, 0, 1},   {23, 256, 136, 0, 1}};

/// How far apart two kernels may be, and how far from exact arithmetic once their inputs have eight bits.
static const double CLOSE = 1e-3, ROUNDED = 2e-2;

static float inputs[MOST], outputs[2][MOST];
static _Alignas(64) uint8_t quantized[4 * MOST], scratch[TENON_MULTIPLY_SCRATCH];
static int faults;

static void compare(const char *name, uint32_t type, int count, double tolerance) {
    double error = 0, size = 0;
    for (int i = 0; i < count; i++) {
        error += pow(outputs[0][i] - outputs[1][i], 2);
        size += pow(outputs[1][i], 2);
    }
    const double distance = sqrt(error / size);
    printf("%-10s %2u  %.1e\n", name, type, distance);
    faults += !(distance <= tolerance);
}

static void multiply(const tenon_kernels *kernels, tenon_product product) {
    const ptrdiff_t columns = product.matrix.columns;
    for (int t = 0; t < product.token_count; t++)
        kernels->quantize(inputs + t * columns, columns, quantized + t * kernels->quantized_size(columns));
    kernels->multiply(product, scratch);
}

/// The same product in plain arithmetic, which shares only `read_row` with the kernels.
static void multiply_plainly(const tenon_kernels *kernels, tenon_product product) {
    static float weights[COLUMNS];
    const ptrdiff_t columns = product.matrix.columns;
    for (int row = 0; row < product.row_count; row++) {
        kernels->read_row(product.matrix, row, weights);
        for (int t = 0; t < product.token_count; t++) {
            double sum = 0;
            for (int i = 0; i < columns; i++)
                sum += weights[i] * inputs[t * columns + i];
            product.output[t * ROWS + row] = (float)sum;
        }
    }
}

static void check_products(const tenon_kernels *const kernels[2], format format, int columns) {
    static uint8_t bytes[4 * ROWS * COLUMNS];
    const tenon_matrix matrix = {bytes, format.type, ROWS, columns, columns / format.length * format.size};
    for (ptrdiff_t i = 0; i < ROWS * matrix.row_bytes; i++)
        bytes[i] = (uint8_t)rand();
    for (ptrdiff_t block = 0; block < ROWS * matrix.row_bytes; block += format.size)
        for (int half = 0; half < format.halves; half++)
            bytes[block + format.first_half + 2 * half + 1] &= 0xA7;

    for (int tokens = 1; tokens <= TOKENS; tokens += 5) {
        for (int k = 0; k < 2; k++)
            multiply(kernels[k], (tenon_product){matrix, 0, ROWS, NULL, quantized, tokens, outputs[k], ROWS});
        compare("multiply", format.type, tokens * ROWS, CLOSE);
    }
    multiply_plainly(kernels[1], (tenon_product){matrix, 0, ROWS, NULL, quantized, TOKENS, outputs[1], ROWS});
    compare("plainly", format.type, TOKENS * ROWS, ROUNDED);

    // Drafts and masks rely on a score that is the same in a batch, alone, and among chosen rows in two stretches.
    int32_t backwards[ROWS];
    float chosen[ROWS];
    for (int row = 0; row < ROWS; row++)
        backwards[row] = ROWS - 1 - row;
    multiply(kernels[0], (tenon_product){matrix, 0, 16, backwards, quantized, 1, chosen, ROWS});
    multiply(kernels[0], (tenon_product){matrix, 16, ROWS - 16, backwards, quantized, 1, chosen, ROWS});
    for (int row = 0; row < ROWS; row++)
        outputs[1][backwards[row]] = chosen[row];
    compare("selection", format.type, ROWS, 0);

    for (int k = 0; k < 2; k++)
        kernels[k]->read_row(matrix, ROWS - 1, outputs[k]);
    compare("read_row", format.type, columns, CLOSE);
}

static void attend(const tenon_kernels *kernels, float *output) {
    static _Alignas(64) uint16_t state[2][2 * HEAD * TENON_PAGE_TOKENS];
    const tenon_head head = {(uint16_t *const[]){state[0], state[1]}, 0, HEAD};
    for (int position = 0; position < POSITIONS; position++)
        kernels->store(head, position, inputs + position * HEAD, inputs + (POSITIONS + position) * HEAD);
    memcpy(output, inputs + 7, sizeof(float) * 3 * QUERIES * HEAD);
    kernels->attend((tenon_attention){head, output, QUERIES, QUERIES * HEAD, POSITIONS - 3, 3, false},
                    (float *)scratch);
}

static void transform(const tenon_kernels *kernels, float *output) {
    kernels->normalize(inputs, inputs + COLUMNS, COLUMNS, 1e-5f, output);
    kernels->center(output, COLUMNS);
    kernels->gelu(output, COLUMNS);
    kernels->gate(output, inputs, COLUMNS);
    kernels->add(output, inputs, COLUMNS);
    kernels->rotate(output, HEAD, inputs, false);
    kernels->rotate(output, HEAD, inputs, true);
}

int main(void) {
    const tenon_kernels *const kernels[2] = {tenon_neon_kernels(), tenon_portable_kernels()};
    if (!kernels[0])
        return 2;
    for (int i = 0; i < MOST; i++)
        inputs[i] = (float)(rand() % 4001 - 2000) / 1000;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        check_products(kernels, formats[i], COLUMNS);
        // This width ends in part of a group.
        if (formats[i].length <= 32)
            check_products(kernels, formats[i], 576);
    }
    for (int k = 0; k < 2; k++)
        attend(kernels[k], outputs[k]);
    compare("attend", 0, 3 * QUERIES * HEAD, CLOSE);
    for (int k = 0; k < 2; k++)
        transform(kernels[k], outputs[k]);
    compare("elements", 0, COLUMNS, CLOSE);
    return faults > 0;
}
