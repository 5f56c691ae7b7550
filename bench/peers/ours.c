/* shoal itself, through its public interface. The driver loads libshoal.so first. */
#include <shoal.h>
#include <stdio.h>
#include <stdlib.h>

#include "peer.h"

struct peer {
    peer_scene scene;
    shoal_sim *sim;
    shoal_error error;
};

static void require(const peer *self, shoal_status status) {
    if (status == SHOAL_OK)
        return;
    fprintf(stderr, "shoal: %s\n", self->error.message);
    exit(EXIT_FAILURE);
}

static shoal_view view(const peer *self, const float *cells) {
    return shoal_view_of(cells, self->scene.width, self->scene.height);
}

peer *peer_create(const peer_scene *scene) {
    peer *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->scene = *scene;
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.dt = scene->dt;
    def.c_shallow = scene->c_shallow;
    def.c_deep = scene->c_deep;
    def.damping_shallow = scene->damping_shallow;
    def.damping_deep = scene->damping_deep;
    def.advection = scene->advection;
    def.break_depth = scene->break_depth;
    def.break_amplitude = scene->break_amplitude;
    def.break_sharpness = scene->break_sharpness;
    def.bed.depth = view(self, scene->depth);
    def.bed.obstacles = view(self, scene->obstacles);
    shoal_host host;
    shoal_host_defaults(&host, sizeof host);
    host.isa = (shoal_isa)scene->isa;
    host.threads = scene->threads;
    require(self, shoal_sim_create(&def, &host, &self->sim, &self->error));
    return self;
}

void peer_destroy(peer *self) {
    shoal_sim_destroy(self->sim);
    free(self);
}

void peer_reset(peer *self) {
    require(self, shoal_sim_set_state(self->sim, view(self, self->scene.initial),
                                      view(self, self->scene.previous), &self->error));
}

void peer_step(peer *self, int32_t calls, int32_t steps) {
    for (int32_t call = 0; call < calls; call++)
        require(self, shoal_sim_step(self->sim, steps, &self->error));
}

void peer_read(peer *self, float *heights) {
    require(self, shoal_copy(shoal_sim_view(self->sim, SHOAL_FIELD_HEIGHT),
                             shoal_buffer_of(heights, self->scene.width, self->scene.height),
                             &self->error));
}
