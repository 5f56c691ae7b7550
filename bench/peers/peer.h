/* What each contender written in C exports to bench/step.py, as a shared object of its own. */
#ifndef SHOAL_BENCH_PEER_H
#define SHOAL_BENCH_PEER_H

#include <stdint.h>

/* The `shader` model between walls. The planes are packed rows, and outlive the peer. */
typedef struct peer_scene {
    float dt, c_shallow, c_deep, damping_shallow, damping_deep, advection;
    float break_depth, break_amplitude, break_sharpness;
    int32_t width, height;
    int32_t threads;
    int32_t isa; /* a shoal_isa */
    const float *depth, *obstacles, *initial, *previous;
} peer_scene;

typedef struct peer peer;

/* NULL if it cannot run here. */
peer *peer_create(const peer_scene *scene);
void peer_destroy(peer *self);

/* Back to the scene's start. */
void peer_reset(peer *self);

/* Takes calls * steps steps. Every call leaves a whole frame, as a game needs. */
void peer_step(peer *self, int32_t calls, int32_t steps);
void peer_read(peer *self, float *heights);

#endif
