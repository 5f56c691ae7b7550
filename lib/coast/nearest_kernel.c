/* Splitting a tile, and measuring the texels of a block. Everything streams through batches of a
 * fixed size, so the centre of a round lagoon, which needs the whole shore, takes no more memory
 * than any other block. */
#include "coast/crowd.h"
#include "coast/lanes.h"

enum {
    GROUPS = BATCH / GROUP,
    SAMPLE_STEP = 4,
    ALL_LEAVES = (1 << CHILDREN) - 1
};

/* ---- Tiles ---- */

/* Takes entry `first` and those after it, or with a step over 1, one in every step. The jitter
 * keeps the sample from lining up with the rows of the map. */
static void load_patches(patch_batch *batch, const bake_job *job, const frame *in,
                         const patch_list *list, int32_t first, int32_t step) {
    batch->count = shoal_lesser(BATCH, (list->count - first) / step);
    for (int32_t i = 0; i < batch->count; i++) {
        const int32_t jitter =
            (int32_t)((uint64_t)((uint32_t)i * 0x9E3779B9u) * (uint32_t)step >> 32);
        put_patch(batch, i, job->patches, list->patches[first + i * step + jitter]);
    }
    unpack_patches(batch, in);
}

static void split(const bake_job *job, const tile *whole) {
    const frame in = frame_of(job, whole->x, whole->y, whole->side);
    nearest guide = nothing_near();
    patch_batch batch = {0};
    for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
        const patch_list *list = &whole->lists[kind];
        /* Any point of the shore is a sound guide, so a sample of a long list will do. */
        const int32_t step = shoal_lesser(SAMPLE_STEP, pieces(list->count, BATCH));
        for (int32_t first = 0; first < list->count; first += step * BATCH) {
            load_patches(&batch, job, &in, list, first, step);
            offer_patches(&batch, &in, &guide);
        }
        for (int32_t first = 0; first < list->count; first += BATCH) {
            if (step > 1)
                load_patches(&batch, job, &in, list, first, 1);
            cull_patches(&batch, &in, &guide, list->groups + first / GROUP);
        }
    }
}

/* ---- Blocks ---- */

typedef struct block {
    const bake_job *job;
    int32_t x, y;
    frame in;
    points texels[CHILDREN]; /* of each leaf */
    nearest guide;           /* for the leaves' centres */
    nearest *leaves;         /* of the kind of land that is being searched */
    nearest found[LAND_KINDS][CHILDREN];
    uint32_t open_leaves; /* a bit for each that may yet find nearer shore */
    bool changed;         /* since the leaves were last written out */
    patch_batch patches;
    segment_batch segments;
} block;

/* Offers a leaf the segments from `first` on that have a bit. */
SHOAL_FN void search_leaf(block *here, int32_t leaf, int32_t first, uint64_t segments) {
    if (!segments)
        return;
    const points at = here->texels[leaf];
    nearest best = here->leaves[leaf];
    for (; segments; segments &= segments - 1)
        EACH_VECTOR (v)
            offer_segment(&here->segments, first + __builtin_ctzll(segments), &at, &best, v);
    here->leaves[leaf] = best;
    here->changed = true;
}

static void search_segments(block *here) {
    segment_batch *batch = &here->segments;
    verdicts groups[GROUPS] = {0};
    unpack_segments(batch, &here->in);
    offer_segments(batch, &here->in, &here->guide);
    cull_segments(batch, &here->in, &here->guide, groups);
    for (int32_t first = 0; first < batch->count; first += 2 * GROUP) {
        const verdicts *pair = groups + first / GROUP;
        for (uint32_t left = here->open_leaves; left; left &= left - 1) {
            const int32_t leaf = __builtin_ctz(left);
            search_leaf(here, leaf, first,
                        pair[0].needs[leaf] | (uint64_t)pair[1].needs[leaf] << GROUP);
        }
    }
    batch->count = 0;
}

static void open_patch(block *here, const patch *chosen) {
    segment_batch *batch = &here->segments;
    const int32_t count = (int32_t)(chosen[1].first - chosen->first);
    if (batch->count + count > BATCH)
        search_segments(here);
    for (int32_t i = 0; i < count; i += SEGMENT_COPY) {
        const int32_t to = batch->count + i;
        const size_t bytes = SEGMENT_COPY * sizeof *batch->starts;
        memcpy(batch->starts + to, here->job->starts + chosen->first + i, bytes);
        memcpy(batch->ends + to, here->job->ends + chosen->first + i, bytes);
        for (int32_t k = 0; k < SEGMENT_COPY; k++)
            batch->places[to + k] = chosen->place;
    }
    batch->count += count;
}

static void search_patches(block *here) {
    patch_batch *batch = &here->patches;
    verdicts groups[GROUPS];
    unpack_patches(batch, &here->in);
    offer_patches(batch, &here->in, &here->guide);
    cull_patches(batch, &here->in, &here->guide, groups);
    for (int32_t first = 0; first < batch->count; first += GROUP) {
        uint32_t left = 0;
        for (int32_t leaf = 0; leaf < CHILDREN; leaf++)
            left |= groups[first / GROUP].needs[leaf] & -(here->open_leaves >> leaf & 1);
        for (; left; left &= left - 1)
            open_patch(here, here->job->patches + batch->numbers[first + __builtin_ctz(left)]);
    }
    batch->count = 0;
}

static void search_list(block *here, const patch_list *list, int32_t child) {
    patch_batch *batch = &here->patches;
    for (int32_t first = 0; first < list->count; first += GROUP) {
        if (batch->count + GROUP > BATCH)
            search_patches(here);
        int32_t count = batch->count;
        for (uint32_t left = list->groups[first / GROUP].needs[child]; left; left &= left - 1)
            put_patch(batch, count++, here->job->patches,
                      list->patches[first + __builtin_ctz(left)]);
        batch->count = count;
    }
    if (batch->count)
        search_patches(here);
    if (here->segments.count)
        search_segments(here);
}

/* After the first look round a crowded block, those that have a texel with no shore in reach. */
static uint32_t unfinished_leaves(const block *here) {
    const float reach = REACH * here->job->least_cell;
    uint32_t unfinished = 0;
    for (int32_t leaf = 0; leaf < CHILDREN; leaf++) {
        shoal_real furthest = shoal_splat(0.0f);
        EACH_VECTOR (v)
            furthest = shoal_max(furthest, here->leaves[leaf].square[v]);
        unfinished |= (uint32_t)shoal_any(shoal_less(shoal_splat(reach * reach), furthest)) << leaf;
    }
    return unfinished;
}

/* Chooses where the search for a kind of land starts from. Islets must beat the mainland. */
static void start_kind(block *here, int32_t kind, bool crowded) {
    here->open_leaves = ALL_LEAVES;
    here->changed = crowded && (kind == ISLETS || here->job->patch_counts[MAINLAND]);
    here->leaves = here->found[crowded ? kind : MAINLAND];
    for (int32_t leaf = 0; leaf < CHILDREN; leaf++) {
        const nearest *mainland = &here->found[MAINLAND][leaf];
        if (!crowded && kind == MAINLAND)
            here->leaves[leaf] = nothing_near();
        else if (crowded && kind == ISLETS)
            EACH_VECTOR (v)
                keep_nearer(&here->leaves[leaf], v, (position){mainland->x[v], mainland->y[v]},
                            mainland->square[v]);
    }
    if (crowded)
        here->open_leaves = unfinished_leaves(here);
}

/* Distance, then direction, as they go in the planes. */
typedef float block_fields[3][BLOCK_SIDE][BLOCK_SIDE];

/* A leaf is a square, and the planes want rows. */
static void gather_rows(const block *here, block_fields fields) {
    const size_t bytes = FAN * sizeof(float);
    for (size_t leaf = 0; leaf < CHILDREN; leaf++) {
        const size_t x = leaf % FAN * FAN, y = leaf / FAN * FAN;
        for (size_t j = 0; j < FAN; j++) {
            memcpy(&fields[1][y + j][x], (const char *)here->leaves[leaf].x + j * bytes, bytes);
            memcpy(&fields[2][y + j][x], (const char *)here->leaves[leaf].y + j * bytes, bytes);
        }
    }
}

static void remeasure_close(const block *here, land_mask land, int32_t j, uint32_t close,
                            block_fields fields) {
    for (; close; close &= close - 1) {
        const int32_t i = __builtin_ctz(close);
        if (here->x + i >= here->job->width)
            return;
        float found[3];
        shoal_measure_close(here->job, land, here->x + i, here->y + j, found);
        for (int32_t k = 0; k < 3; k++)
            fields[k][j][i] = found[k];
    }
}

static void finish_fields(const block *here, land_mask land, block_fields fields) {
    const bake_job *job = here->job;
    const shoal_real hair = shoal_splat(0x1p-10f * job->least_cell);
    gather_rows(here, fields);
    for (int32_t j = 0; j < shoal_lesser(BLOCK_SIDE, job->height - here->y); j++) {
        const uint32_t on_land =
            (uint32_t)(mask_row(land, here->y + j)[here->x / 64] >> here->x % 64);
        uint32_t close = 0;
        for (int32_t i = 0; i < BLOCK_SIDE; i += SHOAL_LANES) {
            const shoal_real x = shoal_load(&fields[1][j][i]), y = shoal_load(&fields[2][j][i]);
            const shoal_real length = shoal_sqrt(x * x + y * y), per_length = 1.0f / length;
            close |= shoal_mask_to_bits(shoal_less(length, hair)) << i;
            shoal_store(&fields[0][j][i],
                        shoal_select(shoal_mask_from_bits(on_land >> i), -length, length));
            shoal_store(&fields[1][j][i], x * per_length);
            shoal_store(&fields[2][j][i], y * per_length);
        }
        if (close)
            remeasure_close(here, land, j, close, fields);
    }
}

static void fill_no_shore(const block *here, land_mask land, block_fields fields) {
    const float distance = mask_at(land, here->x, here->y) ? -SHOAL_NO_SHORE : SHOAL_NO_SHORE;
    memset(fields, 0, sizeof(block_fields));
    for (int32_t j = 0; j < BLOCK_SIDE; j++)
        for (int32_t i = 0; i < BLOCK_SIDE; i++)
            fields[0][j][i] = distance;
}

static void write_fields(const block *here, block_fields fields, shoal_coast_field first) {
    const bake_job *job = here->job;
    const ptrdiff_t stride = job->width;
    const int32_t width = shoal_lesser(BLOCK_SIDE, job->width - here->x);
    const int32_t height = shoal_lesser(BLOCK_SIDE, job->height - here->y);
    for (int32_t k = 0; k < 3; k++) {
        float *to = job->coast->planes[(int32_t)first + k] + here->y * stride + here->x;
        for (int32_t j = 0; j < height; j++, to += stride) {
            if (width == BLOCK_SIDE)
                memcpy(to, fields[k][j], sizeof fields[k][j]);
            else
                memcpy(to, fields[k][j], (size_t)width * sizeof *to);
        }
    }
}

static void measure_block(block *here, const tile *whole, int32_t child) {
    const bake_job *job = here->job;
    here->in = frame_of(job, here->x, here->y, BLOCK_SIDE);
    here->guide = nothing_near();
    const bool crowded = is_crowded(job, here->x, here->y);
    if (crowded)
        search_crowd(job, here->x, here->y, here->found);

    _Alignas(64) block_fields fields;
    for (int32_t kind = 0; kind < LAND_KINDS; kind++) {
        const land_mask land = kind == MAINLAND ? job->kinds[MAINLAND] : job->land;
        start_kind(here, kind, crowded);
        if (here->open_leaves)
            search_list(here, &whole->lists[kind], child);
        if (here->changed)
            finish_fields(here, land, fields);
        else if (!job->patch_counts[MAINLAND])
            fill_no_shore(here, land, fields);
        /* With no islets, the wave fields are the same planes as the others. */
        if (kind == ISLETS || job->coast->info.islets)
            write_fields(here, fields,
                         kind == ISLETS ? SHOAL_COAST_DISTANCE : SHOAL_COAST_WAVE_DISTANCE);
    }
}

static void measure(const bake_job *job, const tile *whole) {
    block here = {.job = job};
    for (int32_t leaf = 0; leaf < CHILDREN; leaf++) {
        const int32_t back = (BLOCK_SIDE - FAN) / 2; /* from the block's middle to leaf 0's */
        const int32_t x = leaf % FAN * FAN - back, y = leaf / FAN * FAN - back;
        here.texels[leaf] = square_of_points((float)x, (float)y, 1, job->cell_x, job->cell_y);
    }
    for (int32_t child = 0; child < CHILDREN; child++) {
        here.x = whole->x + child % FAN * BLOCK_SIDE;
        here.y = whole->y + child / FAN * BLOCK_SIDE;
        if (here.x < job->width && here.y < job->height)
            measure_block(&here, whole, child);
    }
}

const shoal_nearest_kernels SHOAL_PER_ISA(shoal_nearest_kernels) = {split, measure};
