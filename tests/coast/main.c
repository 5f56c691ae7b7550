#include "support/support.h"

test_group distance_tests, field_tests, contract_tests;

int main(void) {
    return run_groups("coast", (test_group *[]){distance_tests, field_tests, contract_tests, NULL});
}
