/* The shader model's breaking, for the step kernel.
 *
 * It costs more than the rest of the rule, but only the few cells along a crest need it, and which
 * those are is hard to predict. So stepping only lists the vectors that hold some, with no branch.
 * Afterwards their high cells are packed side by side, broken together and put back. */
#ifndef SHOAL_SIM_BREAKERS_H
#define SHOAL_SIM_BREAKERS_H

#include "core/pack.h"
#include "sim/rows.h"

enum {
    MOST_PACKED = 1024 / SHOAL_LANES /* vectors */
};

/* Each has room for a last vector that is not full. */
typedef struct packed_cells {
    _Alignas(64) float heights[(MOST_PACKED + 1) * SHOAL_LANES];
    _Alignas(64) float depths[(MOST_PACKED + 1) * SHOAL_LANES];
    _Alignas(64) float shares[(MOST_PACKED + 1) * SHOAL_LANES];
} packed_cells;

SHOAL_FN void break_packed(const shoal_shader_terms *terms, packed_cells *cells, ptrdiff_t count) {
    shoal_store(cells->heights + count, shoal_splat(0.0f));
    shoal_store(cells->depths + count, shoal_splat(0.0f));
    /* As one loop, the chain of dependent operations is too long for a processor to overlap. */
    for (ptrdiff_t at = 0; at < count; at += SHOAL_LANES) {
        const shoal_real steepness =
            shoal_shader_steepness(*terms, shoal_load(cells->heights + at));
        shoal_store(cells->shares + at, shoal_tanh_begin(steepness));
    }
    for (ptrdiff_t at = 0; at < count; at += SHOAL_LANES)
        shoal_store(cells->shares + at, shoal_tanh_end(shoal_load(cells->shares + at)));
    for (ptrdiff_t at = 0; at < count; at += SHOAL_LANES)
        shoal_store(cells->heights + at,
                    shoal_shader_squeeze(*terms, shoal_load(cells->depths + at),
                                         shoal_load(cells->heights + at),
                                         shoal_load(cells->shares + at)));
}

/* The list holds the places of vectors in a plane. */
static SHOAL_NOINLINE void break_listed(const shoal_sim *sim, float *next, const int32_t *places,
                                        const int32_t *end) {
    const shoal_shader_terms terms = terms_of(sim)->shader;
    const float *depths = sim->depth;
    packed_cells cells;
    uint32_t high[MOST_PACKED];
    for (ptrdiff_t vectors; places < end; places += vectors) {
        vectors = end - places < MOST_PACKED ? end - places : MOST_PACKED;
        ptrdiff_t count = 0;
        for (ptrdiff_t i = 0; i < vectors; i++) {
            const shoal_real height = shoal_load(next + places[i]);
            high[i] = shoal_mask_to_bits(shoal_shader_is_high(terms, height));
            shoal_pack(cells.depths + count, high[i], shoal_load(depths + places[i]));
            count += shoal_pack(cells.heights + count, high[i], height);
        }
        break_packed(&terms, &cells, count);
        const float *broken = cells.heights;
        for (ptrdiff_t i = 0; i < vectors; i++)
            broken += shoal_unpack(next + places[i], high[i], broken);
    }
}

#endif
