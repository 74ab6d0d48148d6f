// Prints how many bytes a second two threads can read from memory, each in eight places at once.
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/// Memory comes in whole cache lines, so reading one word of each draws it all.
typedef struct {
    uint64_t words[8];
} line;

enum { THREADS = 2, STREAMS = 8, LINES = 1 << 20, COUNT = THREADS * STREAMS * LINES };

int main(void) {
    line *memory = aligned_alloc(2 << 20, sizeof(line) * COUNT);
    if (!memory)
        return 1;
    madvise(memory, sizeof(line) * COUNT, MADV_HUGEPAGE);
    // A virtual machine's host may merge pages that are alike, and they would then all come from the cache.
    for (uint64_t index = 0; index < COUNT; index++)
        memory[index].words[0] = index;
    double best = 1e9;
    for (int run = 0; run < 10; run++) {
        const double start = omp_get_wtime();
        uint64_t sum = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
        {
            const line *own = memory + omp_get_thread_num() * STREAMS * LINES;
            for (int index = 0; index < LINES; index++)
                for (int stream = 0; stream < STREAMS; stream++) {
                    __builtin_prefetch(own + stream * LINES + index + 16);
                    sum += own[stream * LINES + index].words[0];
                }
        }
        const double seconds = omp_get_wtime() - start;
        // Only a sum that is used keeps the compiler from leaving out the reads.
        if (sum != (uint64_t)COUNT * (COUNT - 1) / 2) {
            fputs("Not all of the memory was read. Let OpenMP have two threads.\n", stderr);
            return 1;
        }
        best = seconds < best ? seconds : best;
    }
    printf("%.0f\n", sizeof(line) * COUNT / best);
}
