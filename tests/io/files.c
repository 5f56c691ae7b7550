#include "io/files.h"

#include "core/half.h"

float coast_at(int32_t x, int32_t y) {
    const int32_t bend = x * y / 16;
    return (float)(2 * x + 3 * y + bend - 99);
}

const float *coast_rows(bool top_first, float lift) {
    static float rows[COAST_HEIGHT][COAST_WIDTH];
    for (int32_t y = 0; y < COAST_HEIGHT; y++)
        for (int32_t x = 0; x < COAST_WIDTH; x++)
            rows[y][x] = coast_at(x, top_first ? COAST_HEIGHT - 1 - y : y) + lift;
    return *rows;
}

void put_sample(FILE *file, sample_type type, bool big_endian, double value) {
    static const int32_t sizes[] = {
        [SAMPLE_U8] = 1,   [SAMPLE_I8] = 1,  [SAMPLE_U16] = 2, [SAMPLE_I16] = 2,
        [SAMPLE_U32] = 4,  [SAMPLE_I32] = 4, [SAMPLE_U64] = 8, [SAMPLE_I64] = 8,
        [SAMPLE_BOOL] = 1, [SAMPLE_F16] = 2, [SAMPLE_F32] = 4, [SAMPLE_F64] = 8};
    uint64_t bits;
    if (type == SAMPLE_F64)
        memcpy(&bits, &value, sizeof bits);
    else if (type == SAMPLE_F32)
        bits = bits_of((float)value);
    else
        bits = type == SAMPLE_F16 ? shoal_float_to_half((float)value) : (uint64_t)(int64_t)value;
    for (int32_t i = 0; i < sizes[type]; i++)
        fputc((uint8_t)(bits >> 8 * (big_endian ? sizes[type] - 1 - i : i)), file);
}

FILE *create(const char *path) {
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    return file;
}

FILE *start_npy(const char *path, const char *descr, bool fortran, const char *shape) {
    char text[200];
    const int length =
        snprintf(text, sizeof text, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", descr,
                 fortran ? "True" : "False", shape);
    FILE *file = create(path);
    fprintf(file, "\x93NUMPY%c%c%c%c%s", 1, 0, length, 0, text);
    return file;
}

void save_npy(const char *path, const float *cells, int32_t width, int32_t height) {
    char shape[32];
    snprintf(shape, sizeof shape, "(%d, %d)", height, width);
    FILE *file = start_npy(path, "<f4", false, shape);
    fwrite(cells, sizeof *cells, (size_t)width * (size_t)height, file);
    fclose(file);
}

read_options options_of(plane_role role, const char *json) {
    char text[512];
    snprintf(text, sizeof text, "{%s}", json);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    json_t *object = json_loads(text, 0, NULL);
    ck_assert_msg(object, "not JSON: %s", text);
    read_options options = read_defaults(role);
    shoal_error error;
    ck_assert_msg(read_options_from_json(&options, object, true, &error), "%s", error.message);
    json_decref(object);
    return options;
}

const plane *expect_read(const char *path, plane_role role, const char *json) {
    static plane cells;
    const read_options options = options_of(role, json);
    shoal_error error;
    plane_free(&cells);
    ck_assert_msg(read_plane(path, &options, &cells, &error), "%s", error.message);
    return &cells;
}

const plane *expect_coast(const char *path, const char *json) {
    const plane *cells = expect_read(path, ROLE_TERRAIN, json);
    ck_assert_int_eq(cells->width, COAST_WIDTH);
    ck_assert_int_eq(cells->height, COAST_HEIGHT);
    for (int32_t i = 0; i < COAST_CELLS; i++)
        if (bits_of(cells->data[i]) != bits_of(coast_at(i % COAST_WIDTH, i / COAST_WIDTH)))
            ck_abort_msg("%s {%s}: cell %d is %.9g", path, json, i, (double)cells->data[i]);
    return cells;
}

void expect_refusal(const char *path, plane_role role, const char *json, const char *words) {
    const read_options options = options_of(role, json);
    plane cells;
    shoal_error error;
    ck_assert_msg(!read_plane(path, &options, &cells, &error),
                  "%s was read, not refused for \"%s\"", path, words);
    ck_assert_ptr_null(cells.data);
    ck_assert_msg(strstr(error.message, path) == error.message && strstr(error.message, words),
                  "\"%s\" lacks \"%s\"", error.message, words);
}
