/* How far apart two planes are. */
#include <math.h>
#include <shoal/gpu/portable.h>
#include <shoal/validate.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/float_mode.h"
#include "core/half.h"
#include "core/view.h"

/* A number's place among those that can be stored, counted from 0. */
static int64_t rank_of(float value, bool halves) {
    const int64_t size = halves ? shoal_float_to_half(fabsf(value)) : shoal_to_bits(fabsf(value));
    return value < 0 ? -size : size;
}

/* Gives the square of the difference. */
static double compare_cell(float a, float b, int32_t x, int32_t y, bool halves,
                           shoal_difference *found) {
    found->different++;
    const double gap = fabs((double)a - (double)b);
    if (!isfinite(gap)) {
        if (found->not_finite++ == 0) {
            found->not_finite_x = x;
            found->not_finite_y = y;
        }
        return 0;
    }
    if (gap > found->largest || found->largest_x < 0) {
        found->largest = gap;
        found->largest_x = x;
        found->largest_y = y;
    }
    const int64_t ulps = llabs(rank_of(a, halves) - rank_of(b, halves));
    if (ulps > found->ulps || found->ulps_x < 0) {
        found->ulps = ulps;
        found->ulps_x = x;
        found->ulps_y = y;
    }
    return gap * gap;
}

static SHOAL_NOINLINE void compare(shoal_view first, shoal_view second, shoal_difference *found) {
    const bool halves = first.format == SHOAL_FLOAT16 || second.format == SHOAL_FLOAT16;
    double squares = 0;
    for (int32_t y = 0; y < first.height; y++) {
        for (int32_t x = 0; x < first.width; x += SHOAL_RUN) {
            const int32_t count = shoal_lesser(SHOAL_RUN, first.width - x);
            float a[SHOAL_RUN], b[SHOAL_RUN];
            shoal_view_read(first, x, y, count, a);
            shoal_view_read(second, x, y, count, b);
            for (int32_t i = 0; i < count; i++)
                if (shoal_to_bits(a[i]) != shoal_to_bits(b[i]) || isnan(a[i]))
                    squares += compare_cell(a[i], b[i], x + i, y, halves, found);
        }
    }
    const int64_t finite = (int64_t)first.width * first.height - found->not_finite;
    found->rms = finite > 0 ? sqrt(squares / (double)finite) : 0;
}

shoal_status shoal_compare(shoal_view first, shoal_view second, shoal_difference *difference,
                           size_t size, shoal_error *error) {
    SHOAL_TRY(shoal_view_check("the first plane", first, 0, 0, error));
    SHOAL_TRY(shoal_view_check("the second plane", second, first.width, first.height, error));
    if (!difference)
        return shoal_fail(error, SHOAL_BAD_ARGUMENT, "difference is NULL; give one to fill");
    shoal_difference found = {.not_finite_x = -1,
                              .not_finite_y = -1,
                              .largest_x = -1,
                              .largest_y = -1,
                              .ulps_x = -1,
                              .ulps_y = -1};
    const shoal_float_mode mode = shoal_float_mode_enter();
    compare(first, second, &found);
    shoal_float_mode_leave(mode);
    shoal_write_sized(&found, sizeof found, difference, size);
    return SHOAL_OK;
}
