/* Runs the kernels of halide_kernels.py over the grid. What is done here, and not in Halide, is
 * there to make it faster:
 *  - A wall is a mirror, so mirrored margins stand in for clamped taps and no loop has a border.
 *  - OpenMP shares out the tiles, as it does for the other contenders.
 *  - A single step writes over the previous heights.
 *  - If asked, tiles are sorted as shoal sorts them: land is skipped, and open water runs a kernel
 *    with no solid cells or breaking. No schedule can do that. */
#include <HalideRuntime.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <xmmintrin.h>

#include "peer.h"

#define LANES 16 /* the widest vector */
#define MOST_FUSED 16
#define MARGIN 160 /* columns: aligned steps each reach a vector further */
#define FLUSH_SUBNORMALS 0x8040u
#define HUGE_PAGE ((size_t)2 << 20)

#define KERNEL_INPUTS                                                                              \
    halide_buffer_t *, halide_buffer_t *, halide_buffer_t *, halide_buffer_t *, float, float,      \
        float, float, float, float, float, float, float
typedef int single_kernel(KERNEL_INPUTS, halide_buffer_t *);
typedef int fused_kernel(KERNEL_INPUTS, halide_buffer_t *, halide_buffer_t *);

typedef struct schedule {
    void (*open)(void), (*surf)(void); /* with no open kernel, tiles are not sorted */
    int32_t fused, tile_width, tile_height;
} schedule;

/* Each is the rough cost of a cell. */
typedef enum tile_kind {
    LAND = 0,
    OPEN = 1,
    SURF = 2
} tile_kind;

typedef struct tile {
    int32_t x, y, width, height;
    tile_kind kind;
    int64_t work_before; /* in all earlier tiles */
} tile;

enum {
    CURRENT,
    PREVIOUS,
    NEXT,
    BEFORE_NEXT,
    DEPTH,
    SOLID, /* of bytes */
    PLANES
};

struct peer {
    peer_scene scene;
    schedule plan;
    ptrdiff_t pitch;
    void *memory;
    float *planes[PLANES]; /* each at its cell (0, 0) */
    tile *tiles;
    int32_t tile_count;
    int64_t work;
    float terms[9];
};

static int32_t lesser(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t whole_vectors(int32_t cells) {
    return (cells + LANES - 1) / LANES * LANES;
}

/* Copies what the tile has within `reach` of a wall to the far side of it. */
static void mirror(const peer *self, float *cells, tile at, int32_t reach) {
    const int32_t width = self->scene.width, height = self->scene.height;
    const int32_t west = at.x == 0 ? reach : 0, east = at.x + at.width == width ? reach : 0;
    for (int32_t y = at.y; (west || east) && y < at.y + at.height; y++) {
        float *row = cells + y * self->pitch;
        for (int32_t i = 0; i < west; i++)
            row[-1 - i] = row[i];
        for (int32_t i = 0; i < east; i++)
            row[width + i] = row[width - 1 - i];
    }
    float *column = cells + at.x - west;
    const size_t bytes = (size_t)(west + at.width + east) * sizeof *cells;
    for (int32_t i = 0; at.y == 0 && i < reach; i++)
        memcpy(column + (-1 - i) * self->pitch, column + i * self->pitch, bytes);
    for (int32_t i = 0; at.y + at.height == height && i < reach; i++)
        memcpy(column + (height + i) * self->pitch, column + (height - 1 - i) * self->pitch, bytes);
}

static void load(const peer *self, float *to, const float *from) {
    const int32_t width = self->scene.width, height = self->scene.height;
    for (ptrdiff_t y = 0; y < height; y++)
        memcpy(to + y * self->pitch, from + y * width, (size_t)width * sizeof *to);
    mirror(self, to, (tile){.width = width, .height = height}, MOST_FUSED);
}

static void load_bed(const peer *self) {
    load(self, self->planes[DEPTH], self->scene.depth);
    load(self, self->planes[NEXT], self->scene.obstacles);
    uint8_t *solid = (uint8_t *)self->planes[SOLID];
    for (ptrdiff_t y = -MOST_FUSED; y < self->scene.height + MOST_FUSED; y++)
        for (ptrdiff_t x = -MOST_FUSED; x < self->scene.width + MOST_FUSED; x++)
            solid[y * self->pitch + x] = self->planes[NEXT][y * self->pitch + x] > 0.5f;
}

peer *peer_create(const peer_scene *scene) {
    /* An odd number of cache lines to a row, and planes that start apart, so that few alias. */
    const size_t pitch = (size_t)whole_vectors(scene->width + 2 * MARGIN) | LANES;
    const size_t rows = (size_t)scene->height + (size_t)2 * MOST_FUSED;
    const size_t plane = (pitch * rows / 1024 + 1) * 1024 + (size_t)11 * LANES;
    const size_t bytes = (PLANES * plane * sizeof(float) / HUGE_PAGE + 1) * HUGE_PAGE;
    peer *self = malloc(sizeof *self);
    float *memory = aligned_alloc(HUGE_PAGE, bytes);
    if (!self || !memory || lesser(scene->width, scene->height) < 2 * MOST_FUSED) {
        free(self);
        free(memory);
        return NULL;
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    memset(memory, 0, bytes);
    const float dt = scene->dt;
    *self = (peer){.scene = *scene,
                   .pitch = (ptrdiff_t)pitch,
                   .memory = memory,
                   .terms = {scene->c_shallow * dt, (scene->c_deep - scene->c_shallow) * dt,
                             1 - scene->damping_shallow * dt,
                             (scene->damping_shallow - scene->damping_deep) * dt,
                             0.25f * scene->advection * dt, scene->break_depth,
                             1 / fmaxf(scene->break_depth, 1e-4f), scene->break_amplitude,
                             scene->break_sharpness / scene->break_amplitude}};
    for (size_t i = 0; i < PLANES; i++)
        self->planes[i] = memory + i * plane + MOST_FUSED * pitch + MARGIN;
    load_bed(self);
    return self;
}

void peer_destroy(peer *self) {
    free(self->tiles);
    free(self->memory);
    free(self);
}

void peer_reset(peer *self) {
    /* Tiles of land are never written, so the spare planes need the scene's zeros there too. */
    for (int32_t spare = NEXT; self->plan.fused > 1 && spare <= BEFORE_NEXT; spare++)
        load(self, self->planes[spare], self->scene.initial);
    load(self, self->planes[CURRENT], self->scene.initial);
    load(self, self->planes[PREVIOUS], self->scene.previous);
}

/* By every cell that its steps compute. */
static tile_kind kind_of(const peer *self, tile at) {
    const int32_t reach = self->plan.fused - 1;
    const uint8_t *solid = (const uint8_t *)self->planes[SOLID];
    const float *depth = self->planes[DEPTH], break_depth = self->scene.break_depth;
    int32_t water = 0, surf = 0;
    for (ptrdiff_t y = at.y - reach; y < at.y + at.height + reach; y++) {
        for (ptrdiff_t x = at.x - reach; x < at.x + at.width + reach; x++) {
            water |= !solid[y * self->pitch + x];
            surf |= solid[y * self->pitch + x] | (depth[y * self->pitch + x] < break_depth);
        }
    }
    return !water ? LAND : surf ? SURF : OPEN;
}

/* Call it before the first step. A call's steps must be a multiple of plan->fused. */
void peer_schedule(peer *self, const schedule *plan) {
    const int32_t width = self->scene.width, height = self->scene.height;
    const int32_t across = width / lesser(plan->tile_width, width);
    const int32_t down = height / lesser(plan->tile_height, height);
    self->plan = *plan;
    self->tile_count = across * down;
    self->work = 0;
    free(self->tiles);
    self->tiles = calloc((size_t)self->tile_count, sizeof *self->tiles);
    if (!self->tiles)
        abort();
    for (int32_t i = 0; i < self->tile_count; i++) {
        const int32_t column = i % across, row = i / across;
        tile at = {.x = column * plan->tile_width, .y = row * plan->tile_height};
        at.width = column == across - 1 ? width - at.x : plan->tile_width;
        at.height = row == down - 1 ? height - at.y : plan->tile_height;
        at.kind = plan->open ? kind_of(self, at) : SURF;
        at.work_before = self->work;
        self->work += (int64_t)at.kind * at.width * at.height;
        self->tiles[i] = at;
    }
}

typedef struct window {
    halide_buffer_t buffer;
    halide_dimension_t dimensions[2];
} window;

static halide_buffer_t *open_window(window *made, const peer *self, int32_t plane, tile at) {
    const ptrdiff_t cell_bytes = plane == SOLID ? 1 : sizeof(float);
    made->dimensions[0] = (halide_dimension_t){at.x, whole_vectors(at.width), 1, 0};
    made->dimensions[1] = (halide_dimension_t){at.y, at.height, (int32_t)self->pitch, 0};
    made->buffer = (halide_buffer_t){.host = (uint8_t *)self->planes[plane] +
                                             (at.y * self->pitch + at.x) * cell_bytes,
                                     .dimensions = 2,
                                     .dim = made->dimensions};
    return &made->buffer;
}

static void run_tile(const peer *self, tile at) {
    const tile all = {.x = -MARGIN,
                      .y = -MOST_FUSED,
                      .width = (int32_t)self->pitch,
                      .height = self->scene.height + 2 * MOST_FUSED};
    window windows[PLANES];
    halide_buffer_t *u = open_window(&windows[CURRENT], self, CURRENT, all);
    halide_buffer_t *p = open_window(&windows[PREVIOUS], self, PREVIOUS, all);
    halide_buffer_t *depth = open_window(&windows[DEPTH], self, DEPTH, all);
    halide_buffer_t *solid = open_window(&windows[SOLID], self, SOLID, all);
    void (*kernel)(void) = at.kind == OPEN ? self->plan.open : self->plan.surf;
    const float *t = self->terms;
#define INPUTS u, p, depth, solid, t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7], t[8]
    if (self->plan.fused == 1) {
        ((single_kernel *)kernel)(INPUTS, open_window(&windows[NEXT], self, PREVIOUS, at));
        mirror(self, self->planes[PREVIOUS], at, 1);
        return;
    }
    ((fused_kernel *)kernel)(INPUTS, open_window(&windows[NEXT], self, NEXT, at),
                             open_window(&windows[BEFORE_NEXT], self, BEFORE_NEXT, at));
    mirror(self, self->planes[NEXT], at, self->plan.fused);
    mirror(self, self->planes[BEFORE_NEXT], at, self->plan.fused);
}

/* A tile stays with one thread, and so in one core's cache, from pass to pass. */
static void run_share(const peer *self, int32_t share) {
    /* The spare lanes of a row's last vector hold junk, which must not be slow. */
    const uint32_t mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_SUBNORMALS);
    for (int32_t i = 0; i < self->tile_count; i++) {
        const tile at = self->tiles[i];
        if (at.kind != LAND && at.work_before * self->scene.threads / self->work == share)
            run_tile(self, at);
    }
    _mm_setcsr(mode);
}

static void swap(peer *self, int32_t one, int32_t other) {
    float *kept = self->planes[one];
    self->planes[one] = self->planes[other];
    self->planes[other] = kept;
}

void peer_step(peer *self, int32_t calls, int32_t steps) {
    const int32_t threads = self->scene.threads;
    for (int32_t done = 0; done < calls * steps; done += self->plan.fused) {
#pragma omp parallel for num_threads(threads) if (threads > 1)
        for (int32_t share = 0; share < threads; share++)
            run_share(self, share);
        if (self->plan.fused == 1) {
            swap(self, CURRENT, PREVIOUS);
        } else {
            swap(self, CURRENT, NEXT);
            swap(self, PREVIOUS, BEFORE_NEXT);
        }
    }
}

void peer_read(peer *self, float *heights) {
    const int32_t width = self->scene.width;
    for (ptrdiff_t y = 0; y < self->scene.height; y++)
        memcpy(heights + y * width, self->planes[CURRENT] + y * self->pitch,
               (size_t)width * sizeof *heights);
}
