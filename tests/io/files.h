/* Files for the tests, made without the code under test, and checks on what is read from them. */
#ifndef SHOAL_TESTS_IO_FILES_H
#define SHOAL_TESTS_IO_FILES_H

#include <math.h>
#include <stdlib.h>

#include "io/io.h"
#include "support/program.h"

#undef fail /* Check has one too */
#include "util/util.h"

/* A small coast with no symmetry. Its heights are whole numbers from -100 to 100, which every
 * signed type holds exactly. */
enum {
    COAST_WIDTH = 37,
    COAST_HEIGHT = 21,
    COAST_CELLS = COAST_WIDTH * COAST_HEIGHT
};

float coast_at(int32_t x, int32_t y);

/* The coast plus `lift`, in packed rows. Valid until the next call. */
const float *coast_rows(bool top_first, float lift);

/* Appends one value as a type, in either byte order. */
void put_sample(FILE *file, sample_type type, bool big_endian, double value);

FILE *create(const char *path);

/* Starts a .npy from the three values of its header. */
FILE *start_npy(const char *path, const char *descr, bool fortran, const char *shape);
void save_npy(const char *path, const float *cells, int32_t width, int32_t height);

/* Options are JSON with ' for ", and without the braces. */
read_options options_of(plane_role role, const char *json);

/* The plane is valid until the next call. */
const plane *expect_read(const char *path, plane_role role, const char *json);
const plane *expect_coast(const char *path, const char *json); /* as a terrain, bit for bit */
void expect_refusal(const char *path, plane_role role, const char *json, const char *words);

#endif
