#include "scene/snapshot.h"

#include <stdlib.h>
#include <string.h>

#include "io/io.h"
#include "util/util.h"

typedef struct snapshot {
    char *bytes;
    size_t size;
} snapshot;

/* The caller frees the bytes, whatever the result. */
static bool take(const shoal_sim *sim, snapshot *taken, shoal_error *error) {
    taken->size = shoal_sim_snapshot_size(sim);
    taken->bytes = malloc(taken->size);
    if (!taken->bytes)
        return fail(error, "there is no memory for a snapshot of %zu bytes", taken->size);
    return shoal_sim_save(sim, taken->bytes, taken->size, error) == SHOAL_OK;
}

bool snapshot_write(const char *path, const shoal_sim *sim, shoal_error *error) {
    snapshot taken;
    const bool fine = take(sim, &taken, error) && write_file(path, taken.bytes, taken.size, error);
    free(taken.bytes);
    return fine;
}

static bool restore(const char *path, snapshot saved, shoal_sim *sim, shoal_error *error) {
    return shoal_sim_restore(sim, saved.bytes, saved.size, error) == SHOAL_OK ||
           fail(error, "%s: %s", path, error->message);
}

/* Once the water is flat at time 0, only the settings and the bed are left to differ. */
static bool take_flat(shoal_sim *sim, snapshot *taken, shoal_error *error) {
    shoal_sim_reset(sim);
    return take(sim, taken, error);
}

bool snapshot_resume(const char *path, const scene *loaded, shoal_sim *sim, shoal_error *error) {
    snapshot saved = {0}, ours = {0}, theirs = {0};
    bool fine = read_file(path, SIZE_MAX / 2, &saved.bytes, &saved.size, error) &&
                take_flat(sim, &ours, error) && restore(path, saved, sim, error) &&
                take_flat(sim, &theirs, error);
    if (fine && (ours.size != theirs.size || memcmp(ours.bytes, theirs.bytes, ours.size) != 0))
        fine = fail(error,
                    "%s was saved with other settings or planes than %s has; resume it with the "
                    "scene that made it, or carry its heights over as \"initial\" and \"previous\"",
                    path, loaded->name);
    free(ours.bytes);
    free(theirs.bytes);
    fine = fine && restore(path, saved, sim, error);
    free(saved.bytes);
    return fine;
}
