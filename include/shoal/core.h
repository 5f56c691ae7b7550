/* What every part of shoal shares: errors, planes and the host.
 *
 * The library has no globals and no init call, does no I/O and never aborts. A call that can fail
 * returns a shoal_status and, unless its last argument is NULL, says there what was wrong and what
 * to do about it. A refused call changes nothing. Results do not depend on the caller's
 * floating-point mode, which every call leaves as it found it.
 *
 * Row 0 of a plane is y = 0, the south, and x runs east. */
#ifndef SHOAL_CORE_H
#define SHOAL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#if defined(SHOAL_BUILDING) && defined(DLL_EXPORT)
#define SHOAL_API __declspec(dllexport)
#else
#define SHOAL_API
#endif
#elif defined(__GNUC__)
#define SHOAL_API __attribute__((visibility("default")))
#else
#define SHOAL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The most cells along either side of a plane. */
#define SHOAL_MAX_SIDE 16384
#define SHOAL_MAX_THREADS 1024

/* The release, such as "1.2.0". */
SHOAL_API const char *shoal_version(void);

/* Rises whenever a release changes any output bit. Peers in lockstep must agree on it. */
SHOAL_API int32_t shoal_numerics_version(void);

/* ---- Errors ---- */

typedef enum shoal_status {
    SHOAL_OK = 0,
    SHOAL_BAD_ARGUMENT = 1,
    SHOAL_UNSTABLE = 2,    /* the parameters would blow up */
    SHOAL_UNSUPPORTED = 3, /* not on this CPU, or not in this build */
    SHOAL_NO_MEMORY = 4,
    SHOAL_BLOWN_UP = 5, /* heights grew without bound; reset or restore to go on */
    SHOAL_BAD_DATA = 6, /* stored data is cut short, corrupt or from a later release */
    SHOAL_FULL = 7      /* a fixed-size queue has no room */
} shoal_status;

typedef struct shoal_error {
    char message[512];
} shoal_error;

/* ---- Planes ---- */

typedef enum shoal_format {
    SHOAL_FLOAT32 = 0,
    SHOAL_FLOAT16 = 1
} shoal_format;

/* A borrowed plane, never kept past the call that takes it. Cell (x, y) lies at
 * data + x * x_stride + y * y_stride, in bytes and at any alignment. So one channel of a padded
 * RGBA readback needs no copy, a negative y_stride flips the rows, and strides of 0 make one number
 * a whole plane. A view whose data is NULL means "none". */
typedef struct shoal_view {
    const void *data;
    int32_t width, height;
    ptrdiff_t x_stride, y_stride;
    shoal_format format;
} shoal_view;

/* A plane that shoal writes, laid out like a view. Halves are rounded to nearest, ties to even. */
typedef struct shoal_buffer {
    void *data;
    int32_t width, height;
    ptrdiff_t x_stride, y_stride;
    shoal_format format;
} shoal_buffer;

/* Packed rows of floats. */
SHOAL_API shoal_view shoal_view_of(const float *data, int32_t width, int32_t height);
SHOAL_API shoal_buffer shoal_buffer_of(float *data, int32_t width, int32_t height);

/* A plane that is *value everywhere. */
SHOAL_API shoal_view shoal_view_constant(const float *value, int32_t width, int32_t height);

/* Copies between planes of one size, changing layout and format. They must not overlap. */
SHOAL_API shoal_status shoal_copy(shoal_view from, shoal_buffer to, shoal_error *error);

/* A fingerprint of a plane's size and float32 bits, whatever its layout; 0 for an invalid view.
 * It is the same on every machine and in every release. It is not cryptographic. */
SHOAL_API uint64_t shoal_hash(shoal_view view);

/* ---- The host: how work is done. Nothing here changes a result. ---- */

typedef enum shoal_isa {
    SHOAL_ISA_AUTO = 0, /* the fastest that this CPU has */
    SHOAL_ISA_SCALAR = 1,
    SHOAL_ISA_SSE2 = 2,
    SHOAL_ISA_AVX2 = 3, /* with FMA */
    SHOAL_ISA_AVX512 = 4,
    SHOAL_ISA_NEON = 5,
    SHOAL_ISA_WASM = 6
} shoal_isa;

#define SHOAL_ISA_COUNT 7

/* "auto", "scalar", "sse2", "avx2", "avx512", "neon" or "wasm"; NULL for any other value. */
SHOAL_API const char *shoal_isa_name(shoal_isa isa);
SHOAL_API bool shoal_isa_available(shoal_isa isa);
SHOAL_API shoal_isa shoal_isa_best(void);

/* The threads that OpenMP would use here; 1 in a build without it. */
SHOAL_API int32_t shoal_thread_count(void);

typedef void shoal_task(int32_t index, void *job);

/* Wherever a host is asked for, NULL means the defaults. The struct is copied. */
typedef struct shoal_host {
    uint32_t size; /* set by shoal_host_defaults */
    shoal_isa isa;

    /* The most threads to use; 1 by default. Small jobs use fewer. */
    int32_t threads;

    /* Cache blocking of a batch of steps: a tile's width in cells, and the steps taken in one pass
     * over the grid. 0 sizes them to the caches. */
    int32_t tile_width, tile_steps;

    /* Both or neither. allocate returns NULL when it cannot. They are called only on the thread
     * that called into shoal, and never while stepping. */
    void *(*allocate)(size_t bytes, size_t alignment, void *user);
    void (*release)(void *memory, void *user);

    /* The engine's own job system, in place of OpenMP. It must call task(i, job) once for each i
     * in 0..count-1, in any order and on any threads, and return when all have. Tasks never wait
     * for each other. Set threads to its number of workers. A step takes up to 32 KiB of stack. */
    void (*parallel_for)(shoal_task *task, int32_t count, void *job, void *user);

    void *user;
} shoal_host;

/* Pass sizeof *host, so that the program keeps working when a later release grows the struct. */
SHOAL_API void shoal_host_defaults(shoal_host *host, size_t size);

/* Runs task(i, job) for i in 0..count-1 on the host's threads, in the default floating-point
 * mode. */
SHOAL_API void shoal_parallel_for(const shoal_host *host, shoal_task *task, int32_t count,
                                  void *job);

#ifdef __cplusplus
}
#endif
#endif
