/* The shader's kernel as an engineer would port it: one cell at a time, rows shared by OpenMP. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "peer.h"

struct peer {
    peer_scene scene;
    size_t cells;
    float *current, *previous;
    float planes[];
};

peer *peer_create(const peer_scene *scene) {
    const size_t cells = (size_t)scene->width * (size_t)scene->height;
    peer *self = malloc(sizeof *self + 2 * cells * sizeof(float));
    if (self)
        *self = (peer){*scene, cells, self->planes, self->planes + cells};
    return self;
}

void peer_destroy(peer *self) {
    free(self);
}

void peer_reset(peer *self) {
    memcpy(self->current, self->scene.initial, self->cells * sizeof(float));
    memcpy(self->previous, self->scene.previous, self->cells * sizeof(float));
}

static float lerp(float from, float to, float share) {
    return from + share * (to - from);
}

static float broken(const peer_scene *scene, float next, float depth) {
    const float size = fabsf(next), limit = scene->break_amplitude;
    if (depth >= scene->break_depth || size <= limit)
        return next;
    const float ramp = fminf((scene->break_depth - depth) / fmaxf(scene->break_depth, 1e-4f), 1);
    return copysignf(lerp(size, limit * tanhf(size / limit * scene->break_sharpness), ramp), next);
}

/* Writes the next heights over the previous ones. */
static void step_row(peer_scene scene, const float *restrict u, float *restrict previous,
                     int32_t y) {
    const float *depth = scene.depth;
    const int32_t below = y > 0 ? scene.width : 0, above = y < scene.height - 1 ? scene.width : 0;
    for (int32_t x = 0; x < scene.width; x++) {
        const int32_t c = y * scene.width + x, d = c - below, t = c + above;
        const int32_t l = x > 0 ? c - 1 : c, r = x < scene.width - 1 ? c + 1 : c;
        if (scene.obstacles[c] > 0.5f) {
            previous[c] = 0;
            continue;
        }
        const float courant = lerp(scene.c_shallow, scene.c_deep, depth[c]) * scene.dt;
        const float loss = lerp(scene.damping_shallow, scene.damping_deep, depth[c]) * scene.dt;
        const float slopes =
            (depth[r] - depth[l]) * (u[r] - u[l]) + (depth[t] - depth[d]) * (u[t] - u[d]);
        const float next = (2 - loss) * u[c] - (1 - loss) * previous[c] +
                           courant * courant * (u[l] + u[r] + u[d] + u[t] - 4 * u[c]) -
                           0.25f * scene.advection * scene.dt * slopes;
        previous[c] = broken(&scene, next, depth[c]);
    }
}

void peer_step(peer *self, int32_t calls, int32_t steps) {
    for (int32_t step = 0; step < calls * steps; step++) {
#pragma omp parallel for num_threads(self->scene.threads) schedule(static, 16)
        for (int32_t y = 0; y < self->scene.height; y++)
            step_row(self->scene, self->current, self->previous, y);
        float *next = self->previous;
        self->previous = self->current;
        self->current = next;
    }
}

void peer_read(peer *self, float *heights) {
    memcpy(heights, self->current, self->cells * sizeof(float));
}
