/* An editor loads and unloads its plug-ins many times. This links neither shoal nor OpenMP, since
 * that would keep them loaded. */
#include <dlfcn.h>
#include <shoal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY ".libs/libshoal.so"
#define FIND(name) ((__typeof__(&(name)))dlsym(library, #name))

enum {
    ROUNDS = 100,
    SIDE = 512, /* large enough to be shared between threads */
    SKIPPED = 77
};

/* The hash after some threaded steps, or 0. */
static uint64_t simulate(void *library) {
    shoal_host host;
    FIND(shoal_host_defaults)(&host, sizeof host);
    host.threads = 4;
    shoal_sim_def def;
    FIND(shoal_sim_defaults)(&def, sizeof def);
    def.width = def.height = SIDE;
    const shoal_ripple ripple = {.x = 256, .y = 256, .radius = 250, .height = 1};

    shoal_sim *sim;
    shoal_error error;
    uint64_t hash = 0;
    if (FIND(shoal_sim_create)(&def, &host, &sim, &error) == SHOAL_OK &&
        FIND(shoal_sim_add_ripple)(sim, &ripple, &error) == SHOAL_OK &&
        FIND(shoal_sim_step)(sim, 8, &error) == SHOAL_OK)
        hash = FIND(shoal_hash)(FIND(shoal_sim_view)(sim, SHOAL_FIELD_HEIGHT));
    else
        puts(error.message);
    FIND(shoal_sim_destroy)(sim);
    return hash;
}

int main(void) {
    if (access(LIBRARY, F_OK) != 0) {
        puts("skipped: reloading, since there is no libshoal.so");
        return SKIPPED;
    }
    uint64_t first = 0;
    for (int32_t round = 0; round < ROUNDS; round++) {
        void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL);
        if (!library) {
            puts(dlerror());
            return 1;
        }
        const uint64_t hash = simulate(library);
        first = round == 0 ? hash : first;
        if (dlclose(library) != 0 || hash == 0 || hash != first) {
            printf("round %d failed\n", round);
            return 1;
        }
    }
    return 0;
}
