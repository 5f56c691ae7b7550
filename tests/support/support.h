/* What every test program shares. */
#ifndef SHOAL_TESTS_SUPPORT_H
#define SHOAL_TESTS_SUPPORT_H

#include <check.h>
#include <math.h>
#include <shoal.h>
#include <string.h>

#include "support/basics.h"

#undef fail /* Check has retired it, and the program has its own */

/* Each test file exports one of these. */
typedef TCase *test_group(void);

/* Runs a list that ends with NULL, and gives main's exit status. */
int run_groups(const char *name, test_group *const *groups);

/* Both need a `shoal_error error` in scope, which the call must use. */
#define assert_ok(call) ck_assert_msg((call) == SHOAL_OK, "%s: %s", #call, error.message)
#define assert_refused(call, status, words)                                                        \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        ck_assert_msg(strstr(error.message, words), "\"%s\" lacks \"%s\"", error.message, words);  \
    } while (0)

/* The largest error so far. Unlike fmax, it lets no NaN through unseen. */
static inline double worse(double worst, double error) {
    return isnan(error) ? INFINITY : fmax(worst, fabs(error));
}

/* An allocator that counts, and that fails once `allowed` allocations have been made. */
typedef struct ledger {
    int32_t allowed, made, live;
    size_t bytes, peak_bytes;
} ledger;

shoal_host host_with_ledger(ledger *book);

/* The path of a file of real data, which is not part of the project: it lies under $SHOAL_DATA. If
 * it is absent this says that the test is skipped and gives NULL. Valid until the next call. */
const char *real_data(const char *name);

#endif
