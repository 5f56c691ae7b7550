#include "support/support.h"

test_group npy_tests, text_tests, raw_tests, png_tests, exr_tests, tiff_tests, meaning_tests,
    output_tests, info_tests;

int main(void) {
    return run_groups("io",
                      (test_group *[]){npy_tests, text_tests, raw_tests, png_tests, exr_tests,
                                       tiff_tests, meaning_tests, output_tests, info_tests, NULL});
}
