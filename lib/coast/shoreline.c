/* Traces each kind of land's shoreline into patches: one pass counts them and one fills them in. */
#include "coast/kernels.h"
#include "core/error.h"
#include "core/host.h"
#include "core/isa.h"
#include "core/view.h"

SHOAL_DISPATCH(shoal_trace_kernels, shoal_trace_kernels)

/* A strip is one row of patches, of one kind of land. */
typedef struct strip_start {
    uint32_t patch, segment;
} strip_start;

typedef struct tracing {
    const bake_job *job;
    /* A map one texel across still has one cell, between that texel and itself. */
    int32_t cells_x, cells_y;
    int32_t strips; /* of each kind */
    strip_start *starts;
} tracing;

/* Sixteen patches of a strip, with a bit for each cell. */
typedef struct stretch {
    uint64_t west[PATCH_SIDE + 1], east[PATCH_SIDE + 1]; /* whether those corners are land */
    uint64_t crossed[PATCH_SIDE];
    uint64_t patches; /* the first bit of each that the shoreline crosses */
} stretch;

static int32_t first_row(const tracing *trace, int32_t strip) {
    return (strip < trace->strips ? strip : strip - trace->strips) * PATCH_SIDE;
}

static inline stretch read_stretch(const tracing *trace, int32_t strip, int32_t word) {
    const bake_job *job = trace->job;
    const int32_t y = first_row(trace, strip);
    stretch cells;
    for (int32_t j = 0; j <= PATCH_SIDE; j++) {
        const uint64_t *row =
            mask_row(job->kinds[strip >= trace->strips], shoal_lesser(y + j, job->height - 1));
        cells.west[j] = row[word];
        cells.east[j] = job->width > 1 ? bits_to_east(row, word) : row[word];
    }
    const uint64_t inside = ~0ull >> (64 - shoal_lesser(64, trace->cells_x - 64 * word));
    uint64_t any = 0;
    for (int32_t j = 0; j < PATCH_SIDE; j++) {
        const uint64_t mixed = (cells.west[j] ^ cells.east[j]) |
                               (cells.west[j] ^ cells.west[j + 1]) |
                               (cells.west[j] ^ cells.east[j + 1]);
        cells.crossed[j] = y + j < trace->cells_y ? mixed & inside : 0;
        any |= cells.crossed[j];
    }
    cells.patches = (any | any >> 1 | any >> 2 | any >> 3) & 0x1111111111111111u;
    return cells;
}

static void count_strip(int32_t strip, void *context) {
    const tracing *trace = context;
    int32_t patches = 0, segments = 0;
    for (int32_t word = 0; word < pieces(trace->cells_x, 64); word++) {
        const stretch cells = read_stretch(trace, strip, word);
        patches += count_bits(cells.patches);
        for (int32_t j = 0; cells.patches && j < PATCH_SIDE; j++) {
            const uint64_t saddles =
                ~(cells.west[j] ^ cells.east[j + 1]) & ~(cells.east[j] ^ cells.west[j + 1]);
            segments += count_bits(cells.crossed[j]) + count_bits(cells.crossed[j] & saddles);
        }
    }
    trace->starts[strip + 1] = (strip_start){(uint32_t)patches, (uint32_t)segments};
}

/* The patch whose first cell is bit `shift` of a stretch. */
static patch_bits bits_of_patch(const stretch *cells, int32_t shift) {
    patch_bits bits = {0, 0};
    for (int32_t j = 0; j <= PATCH_SIDE; j++) {
        const uint64_t row = (cells->west[j] >> shift & 1) | (cells->east[j] >> shift & 15) << 1;
        bits.land |= (uint32_t)row << (PATCH_TEXELS * j);
        if (j < PATCH_SIDE)
            bits.crossed |= (uint32_t)(cells->crossed[j] >> shift & 15) << (PATCH_TEXELS * j);
    }
    return bits;
}

static void trace_strip(int32_t strip, void *context) {
    const tracing *trace = context;
    const bake_job *job = trace->job;
    const shoal_trace_kernels *kernels = shoal_trace_kernels_for(job->host.isa);
    const int32_t y = first_row(trace, strip);
    strip_start next = trace->starts[strip];
    for (int32_t word = 0; next.patch < trace->starts[strip + 1].patch; word++) {
        const stretch cells = read_stretch(trace, strip, word);
        for (uint64_t left = cells.patches; left; left &= left - 1) {
            const int32_t shift = __builtin_ctzll(left);
            next.segment = kernels->trace(job, bits_of_patch(&cells, shift), 64 * word + shift, y,
                                          next.segment, &job->patches[next.patch++]);
        }
    }
}

static shoal_status trace_strips(bake_job *job, tracing *trace, shoal_error *error) {
    const int32_t strips = LAND_KINDS * trace->strips;
    strip_start *starts = trace->starts;
    shoal_parallel_for(&job->host, count_strip, strips, trace);
    starts[0] = (strip_start){0, 0};
    for (int32_t strip = 0; strip < strips; strip++) {
        starts[strip + 1].patch += starts[strip].patch;
        starts[strip + 1].segment += starts[strip].segment;
    }
    const strip_start total = starts[strips];
    job->patch_counts[MAINLAND] = (int32_t)starts[trace->strips].patch;
    job->patch_counts[ISLETS] = (int32_t)total.patch - job->patch_counts[MAINLAND];
    job->coast->info.segments = (int32_t)total.segment;

    /* The slope and radius planes adjoin, and hold two words a texel between them. */
    job->starts = (void *)job->coast->planes[SHOAL_COAST_SLOPE];
    job->ends = shoal_allocate(&job->host, (size_t)total.segment + SEGMENT_COPY, sizeof *job->ends,
                               "the shoreline", error);
    if (job->ends)
        job->patches = shoal_allocate(&job->host, (size_t)total.patch + 1, sizeof *job->patches,
                                      "the shoreline", error);
    if (!job->patches)
        return SHOAL_NO_MEMORY;
    job->patches[total.patch] = (patch){.first = total.segment};
    shoal_parallel_for(&job->host, trace_strip, strips, trace);
    return SHOAL_OK;
}

shoal_status shoal_bake_shoreline(bake_job *job, shoal_error *error) {
    tracing trace = {.job = job,
                     .cells_x = shoal_greater(job->width - 1, 1),
                     .cells_y = shoal_greater(job->height - 1, 1)};
    trace.strips = pieces(trace.cells_y, PATCH_SIDE);
    trace.starts = shoal_allocate(&job->host, LAND_KINDS * (size_t)trace.strips + 1,
                                  sizeof *trace.starts, "the shoreline", error);
    if (!trace.starts)
        return SHOAL_NO_MEMORY;
    const shoal_status status = trace_strips(job, &trace, error);
    shoal_release(&job->host, trace.starts);
    return status;
}
