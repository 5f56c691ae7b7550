/* Stepping water that has no sources or open edge, for the step kernel. The time goes here.
 *
 * A vector is one long chain of dependent operations, and few of those fit in flight, so each is
 * finished a group after it is begun. Kinds of group differ only in how they are finished, so that
 * overlap carries on from one run to the next. Loops over a group are unrolled to keep what is
 * begun in registers. */
#ifndef SHOAL_SIM_PLAIN_H
#define SHOAL_SIM_PLAIN_H

#include "sim/rows.h"

enum {
    LONGEST_SPAN = 512 / GROUP_VECTORS, /* in groups; the list of breakers must have room for one */
    FETCH_AHEAD = 256                   /* in cells */
};

/* A sleeping group's kind includes SHOAL_ASLEEP, so it is not plain. */
SHOAL_FN bool is_plain(uint32_t kind) {
    return kind >= SHOAL_KIND_DEEP && kind <= SHOAL_KIND_SHORE;
}

/* Whether the loop works out the ocean's faces. If so a shore is begun in its own way too, and a
 * span holds only one kind. */
SHOAL_FN bool weighs_faces(method how) {
    return how.model == SHOAL_MODEL_OCEAN && !how.stored;
}

/* Starts loading what a group needs that the row below has not. */
SHOAL_FN void fetch(method how, const row *at, ptrdiff_t x) {
    __builtin_prefetch(at->heights.above + x);
    __builtin_prefetch(at->next + x, 1);
    if (how.model != SHOAL_MODEL_RIPPLE && !how.stored)
        __builtin_prefetch(at->depth.above + x);
}

/* The processor's own prefetching falls behind when there is so much arithmetic between loads. */
SHOAL_FN void fetch_ahead(method how, const row *at, ptrdiff_t x) {
    if (how.streams)
        fetch(how, at, x + FETCH_AHEAD);
}

/* Finishes a vector, and lists it if it may break. Nearly all of a surf group is shallow, so height
 * alone is a good enough test. */
SHOAL_FN void put(method how, shoal_kind kind, const model_terms *terms, const row *at, ptrdiff_t x,
                  ptrdiff_t lane, shoal_real begun, int32_t **list) {
    const shoal_real next = finish(how, terms, begun);
    shoal_store(at->next + x + lane, kind == SHOAL_KIND_SHORE ? dried(at, x, lane, next) : next);
    if (how.model == SHOAL_MODEL_SHADER && kind != SHOAL_KIND_DEEP) {
        **list = at->start + (int32_t)(x + lane);
        *list += shoal_any(shoal_shader_is_high(terms->shader, begun));
    }
}

/* Finishes each group from first to end - 1, and begins the one after it. */
SHOAL_FN void step_run(method how, shoal_kind kind, const model_terms *terms, const row *at,
                       ptrdiff_t first, ptrdiff_t end, shoal_real *begun, int32_t **list) {
    for (ptrdiff_t x = first * SHOAL_GROUP; x != end * SHOAL_GROUP; x += SHOAL_GROUP) {
        fetch_ahead(how, at, x + SHOAL_GROUP);
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < GROUP_VECTORS; i++) {
            const shoal_real later = begin(how, terms, at, x + SHOAL_GROUP + i * SHOAL_LANES);
            put(how, kind, terms, at, x, i * SHOAL_LANES, begun[i], list);
            begun[i] = later;
        }
    }
}

/* Steps plain groups from `first` on, stopping by `limit`, and gives the first that it left. */
SHOAL_FN ptrdiff_t step_span(method how, const model_terms *terms, const row *at, ptrdiff_t first,
                             ptrdiff_t limit, int32_t **list) {
    /* A shore's way of finishing is right for any group. */
    const shoal_kind any = weighs_faces(how) && !how.by_land ? SHOAL_KIND_DEEP : SHOAL_KIND_SHORE;
    shoal_real begun[GROUP_VECTORS];
    fetch_ahead(how, at, first * SHOAL_GROUP);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < GROUP_VECTORS; i++)
        begun[i] = begin(how, terms, at, first * SHOAL_GROUP + i * SHOAL_LANES);
    for (bool goes_on = true; goes_on;) {
        const shoal_group group = at->groups[first];
        const ptrdiff_t end = first + group.run < limit ? first + group.run : limit;
        goes_on = !weighs_faces(how) && end < limit && is_plain(at->groups[end].kind);
        const ptrdiff_t stop = goes_on ? end : end - 1;
        if (!weighs_faces(how) && group.kind == SHOAL_KIND_DEEP)
            step_run(how, SHOAL_KIND_DEEP, terms, at, first, stop, begun, list);
        else if (how.model == SHOAL_MODEL_SHADER && group.kind == SHOAL_KIND_SURF)
            step_run(how, SHOAL_KIND_SURF, terms, at, first, stop, begun, list);
        else
            step_run(how, any, terms, at, first, stop, begun, list);
        first = stop;
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < GROUP_VECTORS; i++)
        put(how, any, terms, at, first * SHOAL_GROUP, i * SHOAL_LANES, begun[i], list);
    return first + 1;
}

#endif
