/* shoal's step for CUDA. It gives the CPU's bits under any of nvcc's floating-point flags.
 *
 * Fill a shoal_shader_step, shoal_ripple_step or shoal_ocean_step, whose members are the planes
 * below and the uniforms in step.h, and launch a thread for each cell in blocks of any 2-D shape:
 *     shoal_step_kernel<<<blocks, threads>>>(step); */
#ifndef SHOAL_GPU_STEP_CUH
#define SHOAL_GPU_STEP_CUH

#include "rule.h"

/* Packed rows in device memory. A plane that the kernel does not read may be null. */
struct shoal_planes {
    typedef unsigned int uint;
    const float *PState, *State, *Sources, *Obstacles, *Depth;
    float *NState;
};

#define SHOAL_UNIFORMS struct
#define SHOAL_STEP_FN __device__ __forceinline__
#define shoal_uniform(name) name
#define shoal_read(plane, x, y) plane[size_t(y) * Width + (x)]

struct shoal_shader_step : shoal_planes {
#include "step.h"
};

#define SHOAL_STEP_RIPPLE
struct shoal_ripple_step : shoal_planes {
#include "step.h"
};
#undef SHOAL_STEP_RIPPLE

#define SHOAL_STEP_OCEAN
struct shoal_ocean_step : shoal_planes {
#include "step.h"
};
#undef SHOAL_STEP_OCEAN

template <class Step> __global__ void shoal_step_kernel(Step step) {
    const unsigned int x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (step.shoal_on_grid(x, y))
        step.NState[size_t(y) * step.Width + x] = step.shoal_next(int(x), int(y)).value;
}

template <class Step> __global__ void shoal_combine_kernel(Step step) {
    const unsigned int x = blockIdx.x * blockDim.x + threadIdx.x;
    const unsigned int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (step.shoal_on_grid(x, y))
        step.NState[size_t(y) * step.Width + x] = step.shoal_combined(int(x), int(y)).value;
}

#endif
