/* Runs compute shaders that have the bindings of step.comp. A Vulkan call that fails ends the
 * process, with its name. */
#ifndef SHOAL_TESTS_GPU_VULKAN_H
#define SHOAL_TESTS_GPU_VULKAN_H

#include "job.h"

typedef struct vulkan vulkan;

/* The first device whose name holds these letters, or NULL. */
vulkan *vulkan_open(const char *name);
const char *vulkan_name(const vulkan *gpu);
void vulkan_close(vulkan *gpu);

/* Takes the paths of SPIR-V files whose entry point is main; combine may be NULL for a job with no
 * sources. The kernels serve every later job. Call it once. */
void vulkan_load(vulkan *gpu, const char *step, const char *combine);

/* Uploads a job, in place of the last. */
void vulkan_start(vulkan *gpu, const gpu_job *job);

/* Returns when the device has finished. */
void vulkan_step(vulkan *gpu, int32_t steps);
void vulkan_read(vulkan *gpu, float *heights);

#endif
