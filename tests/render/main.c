#include "support/support.h"

test_group plain_tests, ray_tests, shaded_tests, builtin_tests, command_tests;

int main(void) {
    return run_groups("render", (test_group *[]){plain_tests, ray_tests, shaded_tests,
                                                 builtin_tests, command_tests, NULL});
}
