#include "support/support.h"

test_group exact_tests, view_tests;

int main(void) {
    return run_groups("core", (test_group *[]){exact_tests, view_tests, NULL});
}
