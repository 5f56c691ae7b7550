#include "support/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[4096], home[4096];

static int32_t shell(const char *line) {
    const int status = system(line); // NOLINT(cert-env33-c): the tests' own words
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static void enter_scratch(void) {
    const char *root = getenv("TMPDIR");
    snprintf(scratch, sizeof scratch, "%s/shoal-test-XXXXXX", root ? root : "/tmp");
    ck_assert(getcwd(home, sizeof home) && mkdtemp(scratch) && chdir(scratch) == 0);
}

static void leave_scratch(void) {
    ck_assert(chdir(home) == 0 && setenv("SHOAL_SCRATCH", scratch, 1) == 0);
    ck_assert_int_eq(shell("rm -r -f -- \"$SHOAL_SCRATCH\""), 0);
}

TCase *scratch_group(const char *name) {
    TCase *group = tcase_create(name);
    tcase_add_checked_fixture(group, enter_scratch, leave_scratch);
    return group;
}

void write_bytes(const char *path, const void *bytes, size_t count) {
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, count, file), count);
    ck_assert_int_eq(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

/* Closes the file. */
static char *read_whole(FILE *file, size_t *count) {
    fseek(file, 0, SEEK_END);
    const size_t size = (size_t)ftell(file);
    char *bytes = calloc(size + 1, 1);
    fseek(file, 0, SEEK_SET);
    if (!bytes || fread(bytes, 1, size, file) != size)
        abort();
    fclose(file);
    if (count)
        *count = size;
    return bytes;
}

char *read_bytes(const char *path, size_t *count) {
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    return read_whole(file, count);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

const outcome *run_shoal(const char *format, ...) {
    static outcome ran;
    free(ran.out);
    free(ran.err);
    json_decref(ran.json);

    char words[8192], line[sizeof words + 128];
    va_list values;
    va_start(values, format);
    vsnprintf(words, sizeof words, format, values);
    va_end(values);

    FILE *out = tmpfile(), *err = tmpfile();
    ck_assert_msg(getenv("SHOAL") && out && err, "set $SHOAL to the program's full path");
    snprintf(line, sizeof line, "exec >/dev/fd/%d 2>/dev/fd/%d; \"$SHOAL\" %s", fileno(out),
             fileno(err), words);
    ran.status = shell(line);
    ran.out = read_whole(out, NULL);
    ran.err = read_whole(err, NULL);
    ran.json = json_loads(ran.out, 0, NULL);
    return &ran;
}

const outcome *expect_status(const outcome *ran, int32_t status, const char *words) {
    ck_assert_msg(ran->status == status && strstr(ran->err, words),
                  "wanted status %d and \"%s\"; got %d and \"%.1000s\"", status, words, ran->status,
                  ran->err);
    return ran;
}

const char *reported_text(const outcome *ran, const char *key) {
    const char *text = json_string_value(json_object_get(ran->json, key));
    ck_assert_msg(text, "no text \"%s\" in: %.1000s", key, ran->out);
    return text;
}

double reported_number(const outcome *ran, const char *key) {
    const json_t *number = json_object_get(ran->json, key);
    ck_assert_msg(json_is_number(number), "no number \"%s\" in: %.1000s", key, ran->out);
    return json_number_value(number);
}
