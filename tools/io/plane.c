/* Owned planes. */
#include <inttypes.h>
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

/* A float's bits as an integer of the same order, and back. Compilers vectorise the least and
 * greatest of integers, but not of floats. */
static int32_t ordered(int32_t bits) {
    return bits < 0 ? bits ^ INT32_MAX : bits;
}

typedef union float_bits {
    float value;
    int32_t bits;
} float_bits;

plane_summary plane_summarise(const plane *cells) {
    const int32_t infinity = 0x7F800000;
    int32_t low = infinity, high = ~infinity, not_finite = 0;
    for (size_t i = 0, count = plane_cells(cells); i < count; i++) {
        const int32_t bits = (float_bits){cells->data[i]}.bits, key = ordered(bits);
        const int32_t skip = -((bits & infinity) == infinity);
        const int32_t for_low = (key & ~skip) | (infinity & skip);
        const int32_t for_high = (key & ~skip) | (~infinity & skip);
        low = for_low < low ? for_low : low;
        high = for_high > high ? for_high : high;
        not_finite -= skip;
    }
    return (plane_summary){(float_bits){.bits = ordered(low)}.value,
                           (float_bits){.bits = ordered(high)}.value, not_finite};
}
