#include "support/support.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/system.h"

int run_groups(const char *name, test_group *const *groups) {
    Suite *suite = suite_create(name);
    for (; *groups; groups++)
        suite_add_tcase(suite, (*groups)());
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* A Weyl sequence through a multiply-and-fold. */
uint32_t random_bits(rng *stream) {
    stream->state += 0x9E3779B97F4A7C15u;
    uint64_t bits = stream->state;
    for (int32_t round = 0; round < 2; round++)
        bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93u;
    return (uint32_t)(bits >> 32);
}

int32_t random_int(rng *stream, int32_t low, int32_t high) {
    return low + (int32_t)(random_bits(stream) % (uint32_t)(high - low + 1));
}

float random_float(rng *stream, float low, float high) {
    return low + (high - low) * ((float)(random_bits(stream) >> 8) * 0x1p-24f);
}

float *new_plane(int32_t width, int32_t height) {
    float *plane = calloc((size_t)width * (size_t)height, sizeof *plane);
    if (!plane)
        abort();
    return plane;
}

uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

shoal_host host_with(shoal_isa isa, int32_t threads) {
    shoal_host host;
    shoal_host_defaults(&host, sizeof host);
    host.isa = isa;
    host.threads = threads;
    return host;
}

void set_hostile_float_mode(bool hostile) {
    fesetenv(FE_DFL_ENV);
    if (!hostile)
        return;
    fesetround(FE_UPWARD);
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040u);
#elif defined(__aarch64__)
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(control | 1u << 24));
#endif
}

bool float_mode_is_hostile(void) {
    volatile float one = 1, tiny = 0x1p-126f;
    return one + tiny > 1 && bits_of(tiny * 0.5f) == 0;
}

/* A block's size is kept this far before it, which keeps the block aligned. */
enum {
    LEDGER_HEADER = 64
};

static void *ledger_allocate(size_t bytes, size_t alignment, void *user) {
    ledger *book = user;
    ck_assert_uint_eq(LEDGER_HEADER % alignment, 0);
    if (book->made == book->allowed)
        return NULL;
    char *block = shoal_system_allocate(bytes + LEDGER_HEADER, LEDGER_HEADER, NULL);
    if (!block)
        return NULL;
    memcpy(block, &bytes, sizeof bytes);
    memset(block + LEDGER_HEADER, 0xFF, bytes); /* NaN, to show up reads of unset memory */
    book->made++;
    book->live++;
    book->bytes += bytes;
    book->peak_bytes = book->bytes > book->peak_bytes ? book->bytes : book->peak_bytes;
    return block + LEDGER_HEADER;
}

static void ledger_release(void *memory, void *user) {
    ledger *book = user;
    char *block = (char *)memory - LEDGER_HEADER;
    size_t bytes;
    memcpy(&bytes, block, sizeof bytes);
    book->live--;
    book->bytes -= bytes;
    shoal_system_release(block, NULL);
}

shoal_host host_with_ledger(ledger *book) {
    shoal_host host = host_with(SHOAL_ISA_AUTO, 1);
    host.allocate = ledger_allocate;
    host.release = ledger_release;
    host.user = book;
    return host;
}

const char *real_data(const char *name) {
    static char path[4096];
    const char *root = getenv("SHOAL_DATA");
    snprintf(path, sizeof path, "%s/%s", root ? root : "", name);
    if (root && access(path, R_OK) == 0)
        return path;
    printf("skipped: %s is not under $SHOAL_DATA\n", name);
    fflush(stdout);
    return NULL;
}
