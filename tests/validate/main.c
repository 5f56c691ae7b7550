#include "support/support.h"

test_group bound_tests, verdict_tests, cause_tests, wild_tests, program_tests;

int main(void) {
    return run_groups("validate", (test_group *[]){bound_tests, verdict_tests, cause_tests,
                                                   wild_tests, program_tests, NULL});
}
