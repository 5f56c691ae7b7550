/* What every test program shares. */
#ifndef SHOAL_TESTS_SUPPORT_H
#define SHOAL_TESTS_SUPPORT_H

#include <check.h>
#include <shoal.h>
#include <string.h>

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

/* A repeatable stream of random numbers. Any state will do to start it. */
typedef struct rng {
    uint64_t state;
} rng;

uint32_t random_bits(rng *stream);
int32_t random_int(rng *stream, int32_t low, int32_t high); /* both ends included */
float random_float(rng *stream, float low, float high);

/* Zeros, for the caller to free. */
float *new_plane(int32_t width, int32_t height);

/* Check's own float comparison takes -0 for +0. */
uint32_t bits_of(float value);

shoal_host host_with(shoal_isa isa, int32_t threads);

/* Flush-to-zero, and rounding upward: the mode of a caller that shoal must not be swayed by. */
void set_hostile_float_mode(bool hostile);
bool float_mode_is_hostile(void);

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
