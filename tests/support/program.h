/* Running the program from a test. */
#ifndef SHOAL_TESTS_PROGRAM_H
#define SHOAL_TESTS_PROGRAM_H

#include <jansson.h>

#include "support/support.h"

/* A group that runs each test in an empty folder of its own, and removes the folder after. */
TCase *scratch_group(const char *name);

void write_bytes(const char *path, const void *bytes, size_t count);
void write_text(const char *path, const char *text);

/* A whole file with a NUL after it, for the caller to free. count may be NULL. */
char *read_bytes(const char *path, size_t *count);

bool file_exists(const char *path);

typedef struct outcome {
    int32_t status; /* of exit, or 128 plus a signal */
    char *out, *err;
    json_t *json; /* standard output, if it is JSON */
} outcome;

/* Runs $SHOAL with these arguments, which go through the shell. Valid until the next call. */
const outcome *run_shoal(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Each runs the program as run_shoal does. The first gives its outcome. */
#define assert_runs(...) expect_status(run_shoal(__VA_ARGS__), 0, "")
#define assert_fails(words, ...) expect_status(run_shoal(__VA_ARGS__), 2, words)

/* Fails the test unless the status is this and standard error holds the words. */
const outcome *expect_status(const outcome *ran, int32_t status, const char *words);

/* A key of the JSON output. The test fails if it is absent or of another type. */
const char *reported_text(const outcome *ran, const char *key);
double reported_number(const outcome *ran, const char *key);

#endif
