/* The solver against known answers. Each test prints its figure, for the table in docs/models.md.
 */
#include "support/support.h"

test_group basin_tests, wave_tests, island_tests, beach_tests, flume_tests;

int main(void) {
    return run_groups("physics", (test_group *[]){basin_tests, wave_tests, island_tests,
                                                  beach_tests, flume_tests, NULL});
}
