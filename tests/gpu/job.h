/* A run of the shipped shaders, as every back end takes it. It is plain data, so that CUDA and
 * Python can fill it too. */
#ifndef SHOAL_TESTS_GPU_JOB_H
#define SHOAL_TESTS_GPU_JOB_H

#include <stdint.h>

/* Enough for the uniforms of waves.h too. */
#define UNIFORM_WORDS 192

/* As a model, the probe of waves.h in place of a step. */
#define WAVES_PROBE 3

typedef struct gpu_job {
    int32_t model; /* a shoal_model */
    int32_t width, height;
    int32_t substeps;                 /* dispatches of CSMain in a step */
    uint32_t uniforms[UNIFORM_WORDS]; /* the block in step.h */

    /* Packed rows. An absent plane is zeros, and without sources Combine is not run. */
    const float *previous, *current, *sources, *obstacles, *depth;
} gpu_job;

#endif
