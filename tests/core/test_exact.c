/* The home-made maths, against libm in double precision. */
#include <shoal/gpu/exact.h>

#include "support/support.h"

/* The largest error over floats from low to high, both positive, taking every stride-th one. */
static double worst_error(float (*ours)(float), double (*truth)(double), float low, float high,
                          uint32_t stride, bool relative) {
    double worst = 0;
    for (uint32_t bits = bits_of(low); bits <= bits_of(high); bits += stride) {
        const float x = shoal_from_bits(bits);
        const double error = fabs(ours(x) - truth(x)) / (relative ? truth(x) : 1);
        if (isnan(error))
            return INFINITY;
        worst = fmax(worst, error);
    }
    return worst;
}

static double inverse(double x) {
    return 1 / x;
}

static double sine_of_turns(double turns) {
    return sin(2 * M_PI * turns);
}

START_TEST(tanh_is_within_its_bound_everywhere) {
    ck_assert_double_le(worst_error(shoal_tanh, tanh, 0x1p-6f, 16, 7, false), 3e-7);
    ck_assert_double_le(worst_error(shoal_tanh, tanh, 0, INFINITY, 1024, false), 3e-7);
}
END_TEST

START_TEST(reciprocal_and_exp2_are_within_two_ulp) {
    ck_assert_double_le(worst_error(shoal_reciprocal, inverse, 0x1p-100f, 0x1p100f, 997, true),
                        0x1p-22);
    ck_assert_double_le(worst_error(shoal_exp2, exp2, 0x1p-20f, 125, 211, true), 0x1p-22);
}
END_TEST

START_TEST(sine_is_within_its_bound_and_odd) {
    ck_assert_double_le(worst_error(shoal_sine, sine_of_turns, 0, 4e6f, 499, false), 3e-7);
    ck_assert(shoal_sine(-3.3f) == -shoal_sine(3.3f));
}
END_TEST

START_TEST(floor_zeroes_only_tiny_values) {
    ck_assert_uint_eq(bits_of(shoal_floor(-0x1.fffffep-41f)), 0);
    ck_assert_uint_eq(bits_of(shoal_floor(-0.0f)), 0);
    ck_assert(shoal_floor(-0x1p-40f) == -0x1p-40f);
    ck_assert(isnan(shoal_floor(NAN)));
}
END_TEST

TCase *exact_tests(void) {
    TCase *tests = tcase_create("exact");
    tcase_add_test(tests, tanh_is_within_its_bound_everywhere);
    tcase_add_test(tests, reciprocal_and_exp2_are_within_two_ulp);
    tcase_add_test(tests, sine_is_within_its_bound_and_odd);
    tcase_add_test(tests, floor_zeroes_only_tiny_values);
    return tests;
}
