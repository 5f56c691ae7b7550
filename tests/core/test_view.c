/* Planes: layouts, halves and the hash. */
#include <math.h>

#include "core/half.h"
#include "support/support.h"

/* From the format's definition. The first pattern past the finite ones comes out as 65536. */
static float half_value(int32_t half) {
    const int32_t exponent = half >> 10, fraction = half & 1023;
    return exponent ? ldexpf((float)(1024 + fraction), exponent - 25)
                    : ldexpf((float)fraction, -24);
}

START_TEST(every_half_converts_and_rounds_to_nearest_even) {
    int32_t wrong = 0;
    for (int32_t half = 0; half < 0x7C00; half++) {
        const float value = half_value(half), tie = (value + half_value(half + 1)) / 2;
        wrong += shoal_half_to_float((uint16_t)half) != value;
        wrong += shoal_float_to_half(-value) != (half | 0x8000);
        wrong += shoal_float_to_half(tie) != half + (half & 1);
        wrong += shoal_float_to_half(nextafterf(tie, 0)) != half;
        wrong += shoal_float_to_half(nextafterf(tie, INFINITY)) != half + 1;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert_uint_eq(shoal_float_to_half(1e30f), 0x7C00);
    ck_assert(isinf(shoal_half_to_float(0xFC00)));
    ck_assert(isnan(shoal_half_to_float(shoal_float_to_half(NAN))));
}
END_TEST

START_TEST(a_flipped_channel_of_a_padded_texture_is_a_plane) {
    const float packed[2][3] = {{1, 2, 3}, {4, 5, 6}};
    uint16_t texture[2][16] = {{0}};
    const shoal_buffer green = {&texture[1][1], 3, 2, 8, -32, SHOAL_FLOAT16};
    shoal_error error;
    assert_ok(shoal_copy(shoal_view_of(packed[0], 3, 2), green, &error));
    ck_assert_uint_eq(texture[0][1], 0x4400);
    ck_assert_uint_eq(texture[1][9], 0x4200);
    ck_assert_uint_eq(texture[1][8], 0);
    const shoal_view view = {green.data, 3, 2, 8, -32, SHOAL_FLOAT16};
    ck_assert_uint_eq(shoal_hash(view), shoal_hash(shoal_view_of(packed[0], 3, 2)));
    assert_refused(shoal_copy(shoal_view_of(packed[0], 2, 3), green, &error), SHOAL_BAD_ARGUMENT,
                   "3x2, not 2x3");
}
END_TEST

START_TEST(the_hash_sees_every_cell_and_the_shape) {
    float cells[1200] = {0};
    const uint64_t flat = shoal_hash(shoal_view_of(cells, 600, 2));
    ck_assert_uint_ne(flat, shoal_hash(shoal_view_of(cells, 2, 600)));
    for (int32_t i = 0; i < 1200; i++) {
        cells[i] = -0.0f;
        ck_assert_uint_ne(flat, shoal_hash(shoal_view_of(cells, 600, 2)));
        cells[i] = 0;
    }
}
END_TEST

TCase *view_tests(void) {
    TCase *tests = tcase_create("view");
    tcase_add_test(tests, every_half_converts_and_rounds_to_nearest_even);
    tcase_add_test(tests, a_flipped_channel_of_a_padded_texture_is_a_plane);
    tcase_add_test(tests, the_hash_sees_every_cell_and_the_shape);
    return tests;
}
