#include "support/support.h"

test_group rule_tests, same_bits_tests, refusal_tests, event_tests, world_tests, snapshot_tests,
    host_tests, thread_tests;

int main(void) {
    return run_groups("sim", (test_group *[]){rule_tests, same_bits_tests, refusal_tests,
                                              event_tests, world_tests, snapshot_tests, host_tests,
                                              thread_tests, NULL});
}
