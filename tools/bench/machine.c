#include "bench/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

enum {
    CHAINS = 6, /* of each operation: enough to hide its latency, and to fit in 16 registers */
    ROUNDS = 100000,
    WIDEST = 16
};

typedef struct planes {
    float *first;
    ptrdiff_t cells; /* for each thread, in each plane */
    ptrdiff_t apart;
    int32_t sweeps;
} planes;

typedef struct probes {
    int32_t lanes;
    shoal_task *arithmetic, *stream;
} probes;

/* The two loops for one vector width. The volatiles keep the compiler from working them out. */
/* NOLINTBEGIN(bugprone-macro-parentheses): attributes cannot be bracketed */
#define PROBES(name, lanes, attributes)                                                            \
    typedef float name##_vector __attribute__((vector_size(4 * (lanes)), aligned(4)));             \
    attributes static void name##_arithmetic(int32_t index, void *job) {                           \
        volatile name##_vector kept[2 * CHAINS] = {{0}};                                           \
        name##_vector values[2 * CHAINS];                                                          \
        const name##_vector one = kept[0] + 1.0f;                                                  \
        for (int32_t i = 0; i < 2 * CHAINS; i++)                                                   \
            values[i] = kept[i];                                                                   \
        for (int32_t round = 0; round < ROUNDS; round++) {                                         \
            _Pragma("GCC unroll 6") for (int32_t i = 0; i < CHAINS; i++) {                         \
                values[i] += one;                                                                  \
                values[CHAINS + i] *= one;                                                         \
            }                                                                                      \
        }                                                                                          \
        for (int32_t i = 0; i < 2 * CHAINS; i++)                                                   \
            kept[i] = values[i];                                                                   \
        (void)index;                                                                               \
        (void)job;                                                                                 \
    }                                                                                              \
    attributes static void name##_stream(int32_t index, void *job) {                               \
        const planes all = *(const planes *)job;                                                   \
        float *first = all.first + index * all.cells;                                              \
        for (int32_t sweep = 0; sweep < all.sweeps; sweep++)                                       \
            for (float *cell = first; cell < first + all.cells; cell += (lanes))                   \
                *(name##_vector *)cell += *(name##_vector *)(cell + all.apart) *                   \
                                          *(name##_vector *)(cell + 2 * all.apart);                \
    }                                                                                              \
    static const probes name##_probes = {lanes, name##_arithmetic, name##_stream};
/* NOLINTEND(bugprone-macro-parentheses) */

PROBES(narrow, 4, )
#if defined(__x86_64__)
PROBES(avx2, 8, __attribute__((target("avx2"))))
PROBES(avx512, 16, __attribute__((target("avx512f"))))
#endif

static const probes *probes_for(shoal_isa isa) {
#if defined(__x86_64__)
    if (isa == SHOAL_ISA_AVX2 || isa == SHOAL_ISA_AVX512)
        return isa == SHOAL_ISA_AVX2 ? &avx2_probes : &avx512_probes;
#endif
    (void)isa; /* compilers vectorise the scalar code too */
    return &narrow_probes;
}

/* A limit is the best that the machine did, where a feature's timing is its median. */
static double best_seconds(const shoal_host *host, shoal_task *task, void *job) {
    double best = INFINITY;
    const double started = seconds_now();
    for (int32_t run = 0; run < 5 || seconds_now() - started < 0.03; run++) {
        const double before = seconds_now();
        shoal_parallel_for(host, task, host->threads, job);
        best = fmin(best, seconds_now() - before);
    }
    return best;
}

double machine_operations(const shoal_host *host) {
    const probes *chosen = probes_for(host->isa);
    return 2.0 * CHAINS * ROUNDS * chosen->lanes * host->threads /
           best_seconds(host, chosen->arithmetic, NULL);
}

double machine_bandwidth(const shoal_host *host, int64_t cells) {
    const probes *chosen = probes_for(host->isa);
    planes all = {.cells = (ptrdiff_t)(cells / host->threads / WIDEST + 1) * WIDEST,
                  .sweeps = (int32_t)((1 << 22) / cells + 1)};
    /* The planes start a third of a page apart, so that they do not alias in the cache. */
    all.apart = (all.cells * host->threads / 1024 + 1) * 1024 + 336;
    const size_t bytes = (size_t)(3 * all.apart + WIDEST) * sizeof(float);
    char *memory = malloc(bytes);
    if (!memory)
        return 0;
    memset(memory, 0x3C, bytes); /* small normal floats, on pages of their own */
    all.first = (float *)(memory + (-(uintptr_t)memory) % (WIDEST * sizeof(float)));
    const double seconds = best_seconds(host, chosen->stream, &all);
    free(memory);
    return 16.0 * (double)all.cells * host->threads * all.sweeps / seconds;
}
