/* A user's program, in what C and C++ have in common. It prints the hash of pond.json. */
#include <inttypes.h>
#include <shoal.h>
#include <stdio.h>

int main(void) {
    shoal_sim_def def;
    shoal_sim_defaults(&def, sizeof def);
    def.model = SHOAL_MODEL_RIPPLE;
    def.width = 96;
    def.height = 64;
    const shoal_ripple ripple = {0, 40, 30, 5, 0.5f, 0, false};

    shoal_sim *sim;
    shoal_error error;
    const bool fine = shoal_sim_create(&def, NULL, &sim, &error) == SHOAL_OK &&
                      shoal_sim_add_ripple(sim, &ripple, &error) == SHOAL_OK &&
                      shoal_sim_step(sim, 200, &error) == SHOAL_OK;
    if (fine)
        printf("hash %016" PRIx64 "\n", shoal_hash(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT)));
    else
        puts(error.message);
    shoal_sim_destroy(sim);
    return !fine;
}
