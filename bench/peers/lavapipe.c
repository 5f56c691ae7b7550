/* The GLSL shader on Mesa's software Vulkan device, which is what a game falls back to today.
 * $PEER_SPIRV is the path of the compiled shader. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/vulkan.h"
#include "peer.h"

/* A scene starts with the shader's uniforms, in their order. */
#define SHADER_UNIFORMS 11

struct peer {
    vulkan *gpu;
    gpu_job job;
};

peer *peer_create(const peer_scene *scene) {
    char threads[16];
    snprintf(threads, sizeof threads, "%d", scene->threads);
    setenv("LP_NUM_THREADS", threads, 1);
    peer *self = malloc(sizeof *self);
    vulkan *gpu = self ? vulkan_open("llvmpipe") : NULL;
    if (!gpu) {
        free(self);
        return NULL;
    }
    vulkan_load(gpu, getenv("PEER_SPIRV"), NULL);
    *self = (peer){gpu,
                   {.width = scene->width,
                    .height = scene->height,
                    .substeps = 1,
                    .previous = scene->previous,
                    .current = scene->initial,
                    .obstacles = scene->obstacles,
                    .depth = scene->depth}};
    memcpy(self->job.uniforms, scene, SHADER_UNIFORMS * sizeof(uint32_t));
    return self;
}

void peer_destroy(peer *self) {
    vulkan_close(self->gpu);
    free(self);
}

void peer_reset(peer *self) {
    vulkan_start(self->gpu, &self->job);
}

void peer_step(peer *self, int32_t calls, int32_t steps) {
    for (int32_t call = 0; call < calls; call++)
        vulkan_step(self->gpu, steps);
}

void peer_read(peer *self, float *heights) {
    vulkan_read(self->gpu, heights);
}
