/* The CUDA back end of the tests. tests/gpu/on-nvidia builds it as a shared object. */
#include <shoal/gpu/step.cuh>
#include <shoal/sim.h>

#include <cstring>
#include <utility>

#include "job.h"
#include "waves_probe.h"

namespace {

struct plane {
    float *cells = nullptr;

    plane(const float *from, size_t bytes) {
        cudaMalloc(&cells, bytes);
        if (from)
            cudaMemcpy(cells, from, bytes, cudaMemcpyHostToDevice);
        else
            cudaMemset(cells, 0, bytes);
    }
    plane(const plane &) = delete;
    ~plane() {
        cudaFree(cells);
    }
};

/* The uniforms follow the planes in a step, in the order of the job's words. */
template <class Step> Step step_of(const gpu_job *job) {
    Step step{};
    static_assert(sizeof step - sizeof(shoal_planes) <= sizeof job->uniforms, "too many uniforms");
    memcpy(reinterpret_cast<char *>(&step) + sizeof(shoal_planes), job->uniforms,
           sizeof step - sizeof(shoal_planes));
    return step;
}

template <class Step> void run(const gpu_job *job, int32_t steps, float *heights) {
    const size_t bytes = size_t(job->width) * size_t(job->height) * sizeof(float);
    plane previous(job->previous, bytes), current(job->current, bytes), next(nullptr, bytes);
    plane sources(job->sources, bytes), obstacles(job->obstacles, bytes), depth(job->depth, bytes);
    Step step = step_of<Step>(job);
    step.Sources = sources.cells;
    step.Obstacles = obstacles.cells;
    step.Depth = depth.cells;
    const dim3 threads(32, 4), blocks((job->width + 31) / 32, (job->height + 3) / 4);
    const auto launch = [&](void (*kernel)(Step)) {
        step.PState = previous.cells;
        step.State = current.cells;
        step.NState = next.cells;
        kernel<<<blocks, threads>>>(step);
        std::swap(current.cells, next.cells);
    };
    for (int32_t i = 0; i < steps; i++) {
        for (int32_t substep = 0; substep < job->substeps; substep++) {
            launch(shoal_step_kernel<Step>);
            std::swap(previous.cells, next.cells);
        }
        if (job->sources)
            launch(shoal_combine_kernel<Step>);
    }
    cudaMemcpy(heights, current.cells, bytes, cudaMemcpyDeviceToHost);
}

__global__ void waves_kernel(shoal_wave_uniforms uniforms, const float *x, const float *y,
                             const float *slope, const float *depth, float *results) {
    const unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    results[i] = waves_probe(uniforms, int(threadIdx.x), x[i], y[i], slope[i], depth[i]).value;
}

void run_waves(const gpu_job *job, float *heights) {
    const size_t bytes = size_t(job->width) * size_t(job->height) * sizeof(float);
    plane x(job->previous, bytes), y(job->current, bytes), results(nullptr, bytes);
    plane slope(job->obstacles, bytes), depth(job->depth, bytes);
    shoal_wave_uniforms uniforms;
    memcpy(&uniforms, job->uniforms, sizeof uniforms);
    waves_kernel<<<job->height, job->width>>>(uniforms, x.cells, y.cells, slope.cells, depth.cells,
                                              results.cells);
    cudaMemcpy(heights, results.cells, bytes, cudaMemcpyDeviceToHost);
}

} // namespace

/* Gives NULL, or what went wrong. */
extern "C" const char *cuda_run(const gpu_job *job, int32_t steps, float *heights) {
    if (job->model == WAVES_PROBE)
        run_waves(job, heights);
    else if (job->model == SHOAL_MODEL_RIPPLE)
        run<shoal_ripple_step>(job, steps, heights);
    else if (job->model == SHOAL_MODEL_OCEAN)
        run<shoal_ocean_step>(job, steps, heights);
    else
        run<shoal_shader_step>(job, steps, heights);
    const cudaError_t status = cudaGetLastError();
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
