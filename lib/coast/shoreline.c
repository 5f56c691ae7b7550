/* Traces each kind of land's shoreline into patches: one pass counts them and one fills them in. */
#include "coast/shoreline.h"

#include "core/error.h"
#include "core/host.h"
#include "core/view.h"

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

static stretch read_stretch(const tracing *trace, int32_t strip, int32_t word) {
    const bake_job *job = trace->job;
    const int32_t y = strip % trace->strips * PATCH_SIDE;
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

/* In the fixed point of a segment's end. */
typedef struct extent {
    uint32_t low_x, low_y, high_x, high_y;
} extent;

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t most(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* Where the shoreline crosses an edge of cell (i, j) of a patch. Cells that share the edge find the
 * same point, so the shoreline has no gaps. */
static inline uint32_t crossing(const float heights[4], float sea_level, int32_t edge, uint32_t i,
                                uint32_t j, extent *box) {
    const float start = heights[edge_start(edge)], end = heights[edge_end(edge)];
    const float share = (sea_level - start) / (end - start);
    const uint32_t fraction = ((uint32_t)(share * (2 << POINT_FRACTION_BITS)) + 1) / 2;
    const uint32_t column = (uint32_t)edge >> 1, far = (uint32_t)edge & 1;
    const uint32_t x = ((i + (far & column)) << POINT_FRACTION_BITS) + (fraction & (column - 1));
    const uint32_t y = ((j + (far & ~column)) << POINT_FRACTION_BITS) + (fraction & -column);
    *box = (extent){least(box->low_x, x), least(box->low_y, y), most(box->high_x, x),
                    most(box->high_y, y)};
    const uint32_t swap = (x ^ y) & -column;
    return (x ^ swap) | (y ^ swap) << (POINT_LINE_SHIFT - POINT_FRACTION_BITS) |
           column << POINT_COLUMN_SHIFT;
}

/* Rounded outward. */
static uint32_t pack_box(extent box) {
    const uint32_t step = (1u << POINT_FRACTION_BITS) / BOX_STEPS;
    return box.low_x / step | box.low_y / step << 8 | (box.high_x + step - 1) / step << 16 |
           (box.high_y + step - 1) / step << 24;
}

/* Traces the patch whose first texel is (x, y), and moves the cursor past it. */
static void trace_patch(const bake_job *job, const stretch *cells, int32_t x, int32_t y,
                        strip_start *cursor) {
    const ptrdiff_t east = job->width > 1, north = job->height > 1 ? job->width : 0;
    const float *origin = job->heights + (ptrdiff_t)y * job->width + x;
    const float sea_level = job->sea_level;
    const uint32_t shift = (uint32_t)x % 64, first = cursor->segment;
    uint32_t crossed = 0, next = first;
    for (int32_t j = 0; j < PATCH_SIDE; j++)
        crossed |= (uint32_t)(cells->crossed[j] >> shift & 15) << (PATCH_SIDE * j);

    extent box = {UINT32_MAX, UINT32_MAX, 0, 0};
    for (; crossed; crossed &= crossed - 1) {
        const uint32_t cell = (uint32_t)__builtin_ctz(crossed);
        const uint32_t i = cell % PATCH_SIDE, j = cell / PATCH_SIDE, bit = shift + i;
        const float *at = origin + (ptrdiff_t)j * north + i;
        const float heights[4] = {at[0], at[east], at[north], at[north + east]};
        const uint64_t land = (cells->west[j] >> bit & 1) | (cells->east[j] >> bit & 1) << 1 |
                              (cells->west[j + 1] >> bit & 1) << 2 |
                              (cells->east[j + 1] >> bit & 1) << 3;
        const cell_shape *shape = shape_of_cell((uint32_t)land, heights, sea_level);
        for (int32_t k = 0; k < shape->count; k++, next++) {
            job->starts[next] = crossing(heights, sea_level, shape->edges[k][0], i, j, &box);
            job->ends[next] = crossing(heights, sea_level, shape->edges[k][1], i, j, &box);
        }
    }
    job->patches[cursor->patch] =
        (patch){(uint32_t)(x + (y << 16)), pack_box(box), job->ends[(first + next) / 2], first};
    *cursor = (strip_start){cursor->patch + 1, next};
}

static void trace_strip(int32_t strip, void *context) {
    const tracing *trace = context;
    strip_start cursor = trace->starts[strip];
    for (int32_t word = 0; cursor.patch < trace->starts[strip + 1].patch; word++) {
        const stretch cells = read_stretch(trace, strip, word);
        for (uint64_t left = cells.patches; left; left &= left - 1)
            trace_patch(trace->job, &cells, 64 * word + __builtin_ctzll(left),
                        strip % trace->strips * PATCH_SIDE, &cursor);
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
