/* Each model as its mathematics reads, in double precision, sharing nothing with the library. */
#ifndef SHOAL_TESTS_SIM_REFERENCE_H
#define SHOAL_TESTS_SIM_REFERENCE_H

#include "support/random_scene.h"

typedef struct reference_cell {
    double next;
    bool broke;
    bool on_threshold; /* rounding could decide whether it breaks */
} reference_cell;

/* One substep from the scene's two frames. It knows no open edges. */
reference_cell reference_step(const random_scene *scene, int32_t x, int32_t y);

#endif
