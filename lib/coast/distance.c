/* The search for each texel's nearest shore, from the whole map down. Each tile takes from its
 * parent the patches that it still needs. A level of tiles is sized before it is filled, so tasks
 * never allocate, and it covers one row of parents at a time, so the lists stay small. */
#include "coast/kernels.h"
#include "core/error.h"
#include "core/host.h"
#include "core/isa.h"
#include "core/view.h"

SHOAL_DISPATCH(shoal_nearest_kernels, shoal_nearest_kernels)

typedef struct level {
    const bake_job *job;
    const tile *parents; /* NULL for the one tile that covers the map */
    int32_t side, across, rows;
    tile *tiles;
    verdicts *lists; /* the memory of all of them */
} level;

static const patch_list *parent_list(const level *here, const tile *part, int32_t kind) {
    return &here->parents[part->x / (FAN * part->side)].lists[kind];
}

static int32_t child_number(const tile *part) {
    return part->y / part->side % FAN * FAN + part->x / part->side % FAN;
}

static int32_t count_inherited(const level *here, const tile *part, int32_t kind) {
    if (!here->parents)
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
    if (!here->parents) {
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

/* A list's verdicts and then its patches, in units of the first. */
static size_t list_room(int32_t count) {
    return (size_t)pieces(count, GROUP) + (size_t)pieces(count, CHILDREN);
}

/* Gives the room that its lists need. */
static size_t size_tile(const level *here, int32_t index) {
    tile *part = &here->tiles[index];
    *part = (tile){.x = index % here->across * here->side,
                   .y = (here->parents ? here->parents->y : 0) + index / here->across * here->side,
                   .side = here->side};
    size_t room = 0;
    for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
        part->lists[kind].count = count_inherited(here, part, kind);
        room += list_room(part->lists[kind].count);
    }
    return room;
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

static shoal_status search_level(level *here, shoal_error *error) {
    const bake_job *job = here->job;
    const int32_t count = here->across * here->rows;
    here->tiles = shoal_allocate(&job->host, (size_t)count, sizeof *here->tiles,
                                 "the search for the shore", error);
    if (!here->tiles)
        return SHOAL_NO_MEMORY;
    size_t room = 0;
    for (int32_t i = 0; i < count; i++)
        room += size_tile(here, i);
    here->lists =
        shoal_allocate(&job->host, room, sizeof *here->lists, "the search for the shore", error);
    if (!here->lists)
        return SHOAL_NO_MEMORY;
    verdicts *next = here->lists;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
            patch_list *list = &here->tiles[i].lists[kind];
            list->groups = next;
            list->patches = (void *)(next + pieces(list->count, GROUP));
            next += list_room(list->count);
        }
    }
    shoal_parallel_for(&job->host, search_tile, count, here);
    return SHOAL_OK;
}

/* Searches everything under a row of tiles. */
static shoal_status descend(const bake_job *job, const tile *parents, int32_t side,
                            shoal_error *error) {
    const int32_t rows = shoal_lesser(FAN, pieces(job->height - (parents ? parents->y : 0), side));
    level here = {job, parents, side, pieces(job->width, side), rows, NULL, NULL};
    shoal_status status = search_level(&here, error);
    for (ptrdiff_t row = 0; row < rows && side > LEAST_TILE && status == SHOAL_OK; row++)
        status = descend(job, here.tiles + row * here.across, side / FAN, error);
    shoal_release(&job->host, here.lists);
    shoal_release(&job->host, here.tiles);
    return status;
}

shoal_status shoal_bake_distances(const bake_job *job, shoal_error *error) {
    int32_t side = LEAST_TILE;
    while (side < job->width || side < job->height)
        side *= FAN;
    return descend(job, NULL, side, error);
}
