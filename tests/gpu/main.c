#include "support/support.h"

test_group pack_tests;

int main(void) {
    return run_groups("gpu", (test_group *[]){pack_tests, NULL});
}
