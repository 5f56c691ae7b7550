/* The only OpenMP in the library. */
#include <shoal/core.h>

#include "core/error.h"
#include "core/float_mode.h"

#ifdef _OPENMP
#include <omp.h>
#endif

typedef struct work {
    shoal_task *task;
    void *job;
} work;

/* A worker keeps whatever mode it was born with or last given, so each task sets its own. */
static void run_in_default_mode(int32_t index, void *job) {
    const work *todo = job;
    const shoal_float_mode mode = shoal_float_mode_enter();
    todo->task(index, todo->job);
    shoal_float_mode_leave(mode);
}

int32_t shoal_thread_count(void) {
#ifdef _OPENMP
    const int32_t count = omp_get_max_threads();
    return count < SHOAL_MAX_THREADS ? count : SHOAL_MAX_THREADS;
#else
    return 1;
#endif
}

void shoal_parallel_for(const shoal_host *host, shoal_task *task, int32_t count, void *job) {
    shoal_host full = {.threads = 1};
    if (host)
        shoal_read_sized("host", host, &full, sizeof full, NULL);
    work todo = {task, job};
    const int32_t threads = full.threads < count ? full.threads : count;
    if (threads <= 1) {
        for (int32_t index = 0; index < count; index++)
            run_in_default_mode(index, &todo);
    } else if (full.parallel_for) {
        full.parallel_for(run_in_default_mode, count, &todo, full.user);
    } else if (count == threads) {
        /* Task i stays on thread i from call to call, and so finds its rows in that cache. */
#pragma omp parallel for num_threads(threads) schedule(static, 1)
        for (int32_t index = 0; index < count; index++)
            run_in_default_mode(index, &todo);
    } else {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int32_t index = 0; index < count; index++)
            run_in_default_mode(index, &todo);
    }
}
