/* The machine's own limits, measured, to judge a timing by. */
#ifndef SHOAL_BENCH_MACHINE_H
#define SHOAL_BENCH_MACHINE_H

#include <shoal/core.h>

/* Float additions and multiplications a second, in equal parts and never fused, with the host's
 * instruction set and threads. */
double machine_operations(const shoal_host *host);

/* Bytes a second, reading three planes of that many cells and writing one of them back: the least
 * that a step can move. Small planes measure a cache. 0 if there is no memory for them. */
double machine_bandwidth(const shoal_host *host, int64_t cells);

#endif
