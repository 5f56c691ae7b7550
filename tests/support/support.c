#include "support/support.h"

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
