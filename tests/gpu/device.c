#include "device.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "vulkan.h"

#define EXIT_SKIPPED 77
#define PATH_BYTES 4096

test_group step_tests, waves_tests;

static const char *setting(const char *name, const char *fallback) {
    const char *value = getenv(name);
    return value ? value : fallback;
}

const char *language_name(language which) {
    static const char *const names[LANGUAGES] = {"hlsl", "glsl", "cuda", "godot"};
    return names[which];
}

bool language_available(language which) {
    return which != CUDA || getenv("SHOAL_CUDA");
}

static void run_cuda(const gpu_job *job, int32_t steps, float *heights) {
    void *library = dlopen(setting("SHOAL_CUDA", ""), RTLD_NOW);
    ck_assert_msg(library, "%s", dlerror());
    const char *(*run)(const gpu_job *, int32_t, float *);
    *(void **)&run = dlsym(library, "cuda_run");
    ck_assert(run);
    const char *failure = run(job, steps, heights);
    ck_assert_msg(!failure, "CUDA: %s", failure);
}

/* Opening a device takes far longer than a job, so the last one is kept. */
static struct {
    vulkan *gpu;
    language which;
    int32_t model;
} kept;

static void close_kept(void) {
    if (kept.gpu)
        vulkan_close(kept.gpu);
    kept.gpu = NULL;
}

static vulkan *device_for(language which, int32_t model) {
    if (kept.gpu && kept.which == which && kept.model == model)
        return kept.gpu;
    close_kept();
    kept.gpu = vulkan_open(setting("SHOAL_GPU", ""));
    kept.which = which;
    kept.model = model;
    ck_assert(kept.gpu);
    char paths[2][PATH_BYTES];
    for (int32_t i = 0; i < 2; i++)
        snprintf(paths[i], PATH_BYTES, "%s/%s-%s-%s.spv", setting("SHOAL_SPIRV", "tests/gpu/spirv"),
                 model == WAVES_PROBE ? "waves" : shoal_model_name((shoal_model)model),
                 language_name(which), i == 0 ? "CSMain" : "Combine");
    vulkan_load(kept.gpu, paths[0], model == WAVES_PROBE ? NULL : paths[1]);
    return kept.gpu;
}

float *run_on_device(language which, const gpu_job *job, int32_t steps) {
    float *heights = new_plane(job->width, job->height);
    if (which == CUDA) {
        run_cuda(job, steps, heights);
        return heights;
    }
    vulkan *gpu = device_for(which, job->model);
    vulkan_start(gpu, job);
    vulkan_step(gpu, steps);
    vulkan_read(gpu, heights);
    return heights;
}

void assert_same_bits(const float *found, shoal_view expected, language which, const char *what) {
    shoal_error error;
    float *wanted = new_plane(expected.width, expected.height);
    assert_ok(
        shoal_copy(expected, shoal_buffer_of(wanted, expected.width, expected.height), &error));
    for (int32_t i = 0; i < expected.width * expected.height; i++)
        if (bits_of(found[i]) != bits_of(wanted[i]))
            ck_abort_msg("%s, %s: cell (%d, %d) is %a, and %a on the CPU", language_name(which),
                         what, i % expected.width, i / expected.width, found[i], wanted[i]);
    free(wanted);
}

int main(void) {
    /* Never closed, so that the driver stays loaded: Mesa leaks a little at each unloading. */
    static vulkan *volatile gpu;
    gpu = vulkan_open(setting("SHOAL_GPU", ""));
    if (!gpu) {
        fprintf(stderr, "There is no Vulkan device whose name holds \"%s\".\n",
                setting("SHOAL_GPU", ""));
        return getenv("SHOAL_GPU") ? EXIT_FAILURE : EXIT_SKIPPED;
    }
    printf("Vulkan device: %s\n", vulkan_name(gpu));

    /* Drivers do not survive a fork. */
    setenv("CK_FORK", "no", 1);
    const int status = run_groups("shaders", (test_group *[]){step_tests, waves_tests, NULL});
    close_kept();
    return status;
}
