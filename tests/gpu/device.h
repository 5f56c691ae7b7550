/* The shipped shaders on a real device, in each language. The environment says where:
 *   SHOAL_GPU     part of a Vulkan device's name. Unset takes the first, or skips if there is none.
 *   SHOAL_SPIRV   the folder that tests/gpu/compile wrote; tests/gpu/spirv
 *   SHOAL_CUDA    cuda.cu as a shared object. Unset leaves CUDA out. */
#ifndef SHOAL_TESTS_GPU_DEVICE_H
#define SHOAL_TESTS_GPU_DEVICE_H

#include "job.h"
#include "support/support.h"

typedef enum language {
    HLSL,
    GLSL,
    CUDA,
    GODOT /* the GLSL, as the one file that Godot imports */
} language;

#define LANGUAGES 4

const char *language_name(language which);
bool language_available(language which);

/* The heights after some steps, for the caller to free. */
float *run_on_device(language which, const gpu_job *job, int32_t steps);

/* Fails the test at the first cell whose bits differ. */
void assert_same_bits(const float *found, shoal_view expected, language which, const char *what);

#endif
