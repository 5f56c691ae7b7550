#include "support/support.h"

test_group swell_tests, shore_tests, ripple_tests, normals_tests, floating_tests, bits_tests,
    call_tests;

int main(void) {
    return run_groups("surface",
                      (test_group *[]){swell_tests, shore_tests, ripple_tests, normals_tests,
                                       floating_tests, bits_tests, call_tests, NULL});
}
