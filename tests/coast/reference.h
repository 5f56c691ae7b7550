/* The bake again, the slow and plain way, in float64: a flood fill, a walk round each cell, and
 * every texel against every segment. It shares no code with the library. */
#ifndef SHOAL_TESTS_COAST_REFERENCE_H
#define SHOAL_TESTS_COAST_REFERENCE_H

#include "coast/terrains.h"

/* Bakes, and fails the test unless the counts agree, and the radii, distances and directions of
 * every step-th texel. The label goes in the message. */
void assert_matches_brute_force(const shoal_coast_def *def, int32_t step, int32_t label);

#endif
