/* A progress bar on standard error. It shows only on a terminal, and only once a job has taken long
 * enough to need one. */
#ifndef SHOAL_UTIL_PROGRESS_H
#define SHOAL_UTIL_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    const char *label;
    double started, drawn;
} progress;

progress progress_start(const char *label);
void progress_update(progress *bar, double fraction);
void progress_end(const progress *bar);

#endif
