/* The shader model's breaking, for the step kernel.
 *
 * It costs more than the rest of the rule, but only the few cells along a crest need it, and
 * which those are is hard to predict. So stepping only marks the vectors that hold some, with no
 * branch, and they are broken together afterwards. */
#ifndef SHOAL_SIM_BREAKERS_H
#define SHOAL_SIM_BREAKERS_H

#include "core/simd.h"

#include <shoal/gpu/rule.h>

#include "core/pack.h"
#include "sim/state.h"

enum {
    MARKED_GROUPS = 64 * SHOAL_LANES / SHOAL_GROUP, /* that one word of marks can cover */
    MOST_MARKED_RUNS = 32,
    PACKED_VECTORS = 48,
    BROKEN_TOGETHER = 2
};

typedef struct marked_run {
    int32_t last;   /* the place of its last vector in a plane */
    uint64_t marks; /* bit i is for the vector i before that */
} marked_run;

/* The cells that break, side by side, and where they came from. */
typedef struct packed_cells {
    _Alignas(64) float heights[(PACKED_VECTORS + BROKEN_TOGETHER) * SHOAL_LANES];
    _Alignas(64) float depths[(PACKED_VECTORS + BROKEN_TOGETHER) * SHOAL_LANES];
    int32_t places[PACKED_VECTORS];
    shoal_mask masks[PACKED_VECTORS];
} packed_cells;

SHOAL_FN void break_packed(const shoal_shader_terms *terms, packed_cells *cells, int32_t vectors,
                           ptrdiff_t count, float *next) {
    for (ptrdiff_t i = 0; i < BROKEN_TOGETHER; i++) {
        shoal_store(cells->heights + count + i * SHOAL_LANES, shoal_splat(0.0f));
        shoal_store(cells->depths + count + i * SHOAL_LANES, shoal_splat(0.0f));
    }
    /* Several at once, so that their long chains of operations overlap. */
    for (ptrdiff_t first = 0; first < count; first += (ptrdiff_t)BROKEN_TOGETHER * SHOAL_LANES) {
        for (ptrdiff_t i = 0; i < BROKEN_TOGETHER; i++) {
            const ptrdiff_t at = first + i * SHOAL_LANES;
            shoal_store(cells->heights + at,
                        shoal_shader_break(*terms, shoal_load(cells->depths + at),
                                           shoal_load(cells->heights + at)));
        }
    }
    const float *broken = cells->heights;
    for (int32_t i = 0; i < vectors; i++)
        broken += shoal_unpack(next + cells->places[i], cells->masks[i], broken);
}

static SHOAL_NOINLINE void break_marked(const shoal_sim *sim, float *next, const marked_run *runs,
                                        int32_t run_count) {
    const shoal_shader_terms terms = *(const shoal_shader_terms *)(const void *)sim->terms;
    const float *depths = sim->depth;
    packed_cells cells;
    int32_t vectors = 0;
    ptrdiff_t count = 0;
    for (const marked_run *run = runs; run < runs + run_count; run++) {
        for (uint64_t marks = run->marks; marks; marks &= marks - 1) {
            const int32_t place = run->last - __builtin_ctzll(marks) * SHOAL_LANES;
            const shoal_real height = shoal_load(next + place), depth = shoal_load(depths + place);
            const shoal_mask high = shoal_less(terms.amplitude, shoal_abs(height));
            cells.places[vectors] = place;
            cells.masks[vectors++] = high;
            shoal_pack(cells.depths + count, high, depth);
            count += shoal_pack(cells.heights + count, high, height);
            if (vectors == PACKED_VECTORS) {
                break_packed(&terms, &cells, vectors, count, next);
                count = vectors = 0;
            }
        }
    }
    if (vectors > 0)
        break_packed(&terms, &cells, vectors, count, next);
}

#endif
