// Attention over paged half-float state. Keys are stored transposed, so both of its products have one shape:
// a few rows of floats times a matrix of half floats, with no sums across lanes.
#pragma once

#include "vectors.h"

enum { PAGE = TENON_PAGE_TOKENS, STRIP = STRIP_VECTORS * LANES };

_Static_assert(TILE_QUERIES <= TENON_ATTENTION_SCRATCH, "The scratch space holds a tile's scores.");

typedef floats strip_sums[TILE_QUERIES][STRIP_VECTORS];

INLINE ptrdiff_t value_stride(const tenon_head *head) {
    return (head->size + TENON_HEAD_ALIGNMENT - 1) / TENON_HEAD_ALIGNMENT * TENON_HEAD_ALIGNMENT;
}

INLINE uint16_t *keys_in(const tenon_head *head, ptrdiff_t page) {
    return head->pages[page] + head->offset;
}

INLINE uint16_t *values_in(const tenon_head *head, ptrdiff_t page) {
    return keys_in(head, page) + head->size * PAGE;
}

/// Clamps, since one infinity in the state would spoil even the queries that give it no weight.
INLINE halves finite_halves(const float *values) {
    const floats largest = 65504;
    return to_halves(__builtin_elementwise_min(__builtin_elementwise_max(LOAD(floats, values), -largest), largest));
}

static void store(tenon_head head, ptrdiff_t position, const float *key, const float *value) {
    uint16_t *keys = keys_in(&head, position / PAGE) + position % PAGE;
    uint16_t *values = values_in(&head, position / PAGE) + position % PAGE * value_stride(&head);
    for (ptrdiff_t i = 0; i < head.size; i += LANES) {
        const halves key_part = finite_halves(key + i), value_part = finite_halves(value + i);
        UNROLLED(lane, LANES) keys[(i + lane) * PAGE] = key_part[lane];
        memcpy(values + i, &value_part, sizeof value_part);
    }
}

/// `sums[r] += factors[r][first + i] * strip[i]` for `i < count`, while fetching the same part of `upcoming`.
INLINE void accumulate_strip(int rows, float *const factors[], ptrdiff_t first, ptrdiff_t count, const uint16_t *strip,
                             const uint16_t *upcoming, ptrdiff_t stride, strip_sums sums) {
    for (ptrdiff_t i = 0; i < count; i++) {
        UNROLLED(line, (STRIP + 31) / 32) __builtin_prefetch(upcoming + i * stride + 32 * line);
        floats stored[STRIP_VECTORS];
        UNROLLED(v, STRIP_VECTORS) stored[v] = from_halves(LOAD(halves, strip + i * stride + v * LANES));
        UNROLLED(r, rows)
        UNROLLED(v, STRIP_VECTORS) sums[r][v] = multiply_add(factors[r][first + i], stored[v], sums[r][v]);
    }
}

/// Turns the first `visible` of `count` scores into weights, zeroes the rest, and returns the weights' sum.
INLINE float weigh(float *scores, ptrdiff_t visible, ptrdiff_t count, float scale) {
    for (ptrdiff_t i = visible; i < count; i++)
        scores[i] = scores[0];
    floats peaks = scores[0], total = 0;
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        const floats next = LOAD(floats, scores + i);
        peaks = next > peaks ? next : peaks;
    }
    const float peak = __builtin_reduce_max(peaks);
    for (ptrdiff_t i = 0; i < count; i += LANES) {
        floats weights = exponential((LOAD(floats, scores + i) - peak) * scale);
        weights = (ints)EACH_LANE(lane) < (int)(visible - i) ? weights : (floats)0;
        store_floats(scores + i, weights);
        total += weights;
    }
    return sum_lanes(total);
}

/// How many positions query number `query` sees.
INLINE ptrdiff_t visible_to(const tenon_attention *task, ptrdiff_t query) {
    return task->first_position + (task->is_bidirectional ? task->token_count : query / task->query_count + 1);
}

/// Attends with `rows` queries at once, from number `first` on, counting through the queries of each token in turn.
INLINE void attend_tile(const tenon_attention *task, int rows, ptrdiff_t first, float *scratch) {
    const tenon_head *head = &task->head;
    const ptrdiff_t length = visible_to(task, first + rows - 1);
    const ptrdiff_t pages = (length + PAGE - 1) / PAGE;
    float *queries[TILE_QUERIES], *scores[TILE_QUERIES], totals[TILE_QUERIES];
    UNROLLED(r, rows) {
        const ptrdiff_t token = (first + r) / task->query_count, query = (first + r) % task->query_count;
        queries[r] = task->queries + token * task->token_stride + query * head->size;
        scores[r] = scratch + r * pages * PAGE;
    }
    for (ptrdiff_t start = 0; start < pages * PAGE; start += STRIP) {
        const ptrdiff_t page = start / PAGE, within = start % PAGE;
        const uint16_t *upcoming = page + 1 < pages ? keys_in(head, page + 1) : values_in(head, 0);
        strip_sums sums = {};
        accumulate_strip(rows, queries, 0, head->size, keys_in(head, page) + within, upcoming + within, PAGE, sums);
        UNROLLED(r, rows) UNROLLED(v, STRIP_VECTORS) store_floats(scores[r] + start + v * LANES, sums[r][v]);
    }
    for (int r = 0; r < rows; r++)
        totals[r] = weigh(scores[r], visible_to(task, first + r), pages * PAGE, 1 / __builtin_sqrtf(head->size));
    for (ptrdiff_t start = 0; start < head->size; start += STRIP) {
        strip_sums sums = {};
        for (ptrdiff_t page = 0; page < pages; page++) {
            // After the last page comes the first page of the next head, whose keys follow these values.
            const uint16_t *upcoming =
                page + 1 < pages ? values_in(head, page + 1) : values_in(head, 0) + PAGE * value_stride(head);
            accumulate_strip(rows, scores, page * PAGE, MIN(PAGE, length - page * PAGE), values_in(head, page) + start,
                             upcoming + start, value_stride(head), sums);
        }
        UNROLLED(r, rows) UNROLLED(v, STRIP_VECTORS) if (start + v * LANES < head->size) {
            store_floats(queries[r] + start + v * LANES, sums[r][v] * (1 / totals[r]));
        }
    }
}

static void attend(tenon_attention task, float *scratch) {
    const ptrdiff_t count = task.token_count * task.query_count;
    ptrdiff_t first = 0;
    for (; first + TILE_QUERIES <= count; first += TILE_QUERIES)
        attend_tile(&task, TILE_QUERIES, first, scratch);
    // One token has four queries for each head in many models.
    for (; TILE_QUERIES > 4 && first + 4 <= count; first += 4)
        attend_tile(&task, MIN(4, TILE_QUERIES), first, scratch);
    for (; first + 2 <= count; first += 2)
        attend_tile(&task, 2, first, scratch);
    if (first < count)
        attend_tile(&task, 1, first, scratch);
}
