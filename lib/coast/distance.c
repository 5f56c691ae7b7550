/* The search for each texel's nearest shore, from the whole map down. Each level of tiles takes
 * from the level above the patches that its tiles still need. A level is sized before it is filled,
 * so tasks never allocate. */
#include <string.h>

#include "coast/kernels.h"
#include "core/error.h"
#include "core/host.h"
#include "core/isa.h"

SHOAL_DISPATCH(shoal_nearest_kernels, shoal_nearest_kernels)

typedef struct level {
    const bake_job *job;
    const struct level *above; /* NULL for the one tile that covers the map */
    int32_t side, across, count;
    tile *tiles;
    verdicts *lists; /* the memory of all of them */
} level;

static const patch_list *parent_list(const level *here, const tile *part, int32_t kind) {
    const level *above = here->above;
    return &above->tiles[part->y / above->side * above->across + part->x / above->side].lists[kind];
}

static int32_t child_number(const tile *part) {
    return part->y / part->side % FAN * FAN + part->x / part->side % FAN;
}

static int32_t count_inherited(const level *here, const tile *part, int32_t kind) {
    if (!here->above)
        return here->job->patch_counts[kind];
    const patch_list *parent = parent_list(here, part, kind);
    const int32_t child = child_number(part);
    int32_t count = 0;
    for (int32_t group = 0; group < pieces(parent->count, GROUP); group++)
        count += count_bits(parent->groups[group].needs[child]);
    return count;
}

static void inherit(const level *here, const tile *part, int32_t kind) {
    uint32_t *to = part->lists[kind].patches;
    if (!here->above) {
        const int32_t first = kind == ISLETS ? here->job->patch_counts[MAINLAND] : 0;
        for (int32_t i = 0; i < part->lists[kind].count; i++)
            to[i] = (uint32_t)(first + i);
        return;
    }
    const patch_list *parent = parent_list(here, part, kind);
    const int32_t child = child_number(part);
    for (int32_t group = 0; group < pieces(parent->count, GROUP); group++)
        for (uint32_t left = parent->groups[group].needs[child]; left; left &= left - 1)
            *to++ = parent->patches[group * GROUP + __builtin_ctz(left)];
}

static void size_tile(int32_t index, void *context) {
    const level *here = context;
    tile *part = &here->tiles[index];
    *part = (tile){.x = index % here->across * here->side,
                   .y = index / here->across * here->side,
                   .side = here->side};
    for (int32_t kind = 0; kind < LAND_KINDS; kind++)
        part->lists[kind].count = count_inherited(here, part, kind);
}

static void search_tile(int32_t index, void *context) {
    const level *here = context;
    const tile *part = &here->tiles[index];
    const shoal_nearest_kernels *kernels = shoal_nearest_kernels_for(here->job->host.isa);
    for (int32_t kind = 0; kind < LAND_KINDS; kind++)
        inherit(here, part, kind);
    kernels->split(here->job, part);
    if (part->side == LEAST_TILE)
        kernels->measure(here->job, part);
}

/* A list's verdicts and then its patches, in units of the first. */
static size_t list_room(int32_t count) {
    return (size_t)pieces(count, GROUP) + (size_t)pieces(count, CHILDREN);
}

static shoal_status search_level(level *here, shoal_error *error) {
    const bake_job *job = here->job;
    here->across = pieces(job->width, here->side);
    here->count = here->across * pieces(job->height, here->side);
    here->tiles = shoal_allocate(&job->host, (size_t)here->count, sizeof *here->tiles,
                                 "the search for the shore", error);
    if (!here->tiles)
        return SHOAL_NO_MEMORY;
    shoal_parallel_for(&job->host, size_tile, here->count, here);

    size_t room = 0;
    for (int32_t i = 0; i < here->count; i++)
        for (int32_t kind = 0; kind < LAND_KINDS; kind++)
            room += list_room(here->tiles[i].lists[kind].count);
    here->lists =
        shoal_allocate(&job->host, room, sizeof *here->lists, "the search for the shore", error);
    if (!here->lists)
        return SHOAL_NO_MEMORY;
    verdicts *next = here->lists;
    for (int32_t i = 0; i < here->count; i++) {
        for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
            patch_list *list = &here->tiles[i].lists[kind];
            list->groups = next;
            list->patches = (void *)(next + pieces(list->count, GROUP));
            next += list_room(list->count);
        }
    }
    shoal_parallel_for(&job->host, search_tile, here->count, here);
    return SHOAL_OK;
}

static void release_level(const level *done) {
    shoal_release(&done->job->host, done->tiles);
    shoal_release(&done->job->host, done->lists);
}

shoal_status shoal_bake_distances(const bake_job *job, shoal_error *error) {
    int32_t side = LEAST_TILE;
    while (side < job->width || side < job->height)
        side *= FAN;
    level above = {.job = job};
    shoal_status status = SHOAL_OK;
    for (; side >= LEAST_TILE && status == SHOAL_OK; side /= FAN) {
        level here = {.job = job, .above = above.tiles ? &above : NULL, .side = side};
        status = search_level(&here, error);
        release_level(&above);
        above = here;
    }
    release_level(&above);
    return status;
}
