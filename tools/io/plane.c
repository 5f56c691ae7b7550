/* Owned planes. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#include "io/source.h"
#include "util/util.h"

void *allocate_large(size_t bytes) {
#if defined(__linux__)
    /* Faulting in small pages takes longer than reading a cached file into them. */
    const size_t huge_page = (size_t)2 << 20;
    if (bytes >= huge_page) {
        void *memory;
        if (posix_memalign(&memory, huge_page, bytes) != 0)
            return NULL;
        madvise(memory, bytes, MADV_HUGEPAGE);
        return memory;
    }
#endif
    return malloc(bytes);
}

bool check_sides(int64_t width, int64_t height, shoal_error *error) {
    if (width < 1 || height < 1)
        return fail(error, "it is %" PRId64 "x%" PRId64 ", which is no cells; export it again",
                    width, height);
    if (width > SHOAL_MAX_SIDE || height > SHOAL_MAX_SIDE)
        return fail(error,
                    "it is %" PRId64 "x%" PRId64 ", and the limit is %d a side; crop or shrink it",
                    width, height, SHOAL_MAX_SIDE);
    return true;
}

bool plane_reserve(plane *into, int64_t width, int64_t height, shoal_error *error) {
    if (!check_sides(width, height, error))
        return false;
    if (into->data && into->width == width && into->height == height)
        return true;
    free(into->data);
    into->width = (int32_t)width;
    into->height = (int32_t)height;
    into->data = allocate_large(plane_cells(into) * sizeof *into->data);
    return into->data || fail(error, "there is no memory for %dx%d cells; use a smaller grid",
                              into->width, into->height);
}

bool plane_create(plane *made, int32_t width, int32_t height, shoal_error *error) {
    *made = (plane){.stored = SAMPLE_F32};
    return plane_reserve(made, width, height, error);
}

void plane_free(plane *owned) {
    free(owned->data);
    *owned = (plane){0};
}

shoal_view plane_view(const plane *owned) {
    return shoal_view_of(owned->data, owned->width, owned->height);
}

shoal_buffer plane_buffer(plane *owned) {
    return shoal_buffer_of(owned->data, owned->width, owned->height);
}

enum {
    LANES = 128
};

/* Compilers vectorise the least and greatest of floats only if each lane keeps its own. Adding
 * 0 * x turns an infinity into NaN, which no comparison then takes. */
static void summarise_lanes(const float *cells, size_t count, float *restrict low,
                            float *restrict high, int32_t *restrict not_finite) {
    for (size_t i = 0; i < count; i++) {
        const float value = cells[i] + 0 * cells[i];
        low[i] = value < low[i] ? value : low[i];
        high[i] = value > high[i] ? value : high[i];
        not_finite[i] += isnan(value) != 0;
    }
}

plane_summary plane_summarise(const plane *cells) {
    float low[LANES], high[LANES];
    int32_t not_finite[LANES] = {0};
    for (size_t i = 0; i < LANES; i++) {
        low[i] = INFINITY;
        high[i] = -INFINITY;
    }
    const size_t count = plane_cells(cells), whole = count - count % LANES;
    for (size_t i = 0; i < whole; i += LANES)
        summarise_lanes(cells->data + i, LANES, low, high, not_finite);
    if (whole < count)
        summarise_lanes(cells->data + whole, count - whole, low, high, not_finite);
    plane_summary all = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < LANES; i++)
        all = (plane_summary){fminf(all.low, low[i]), fmaxf(all.high, high[i]),
                              all.not_finite + not_finite[i]};
    return all;
}
