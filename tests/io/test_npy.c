#include <unistd.h>

#include "io/files.h"

START_TEST(every_type_and_order_reads_alike) {
    static const struct {
        const char *code;
        sample_type type;
    } types[] = {{"f2", SAMPLE_F16}, {"f4", SAMPLE_F32}, {"f8", SAMPLE_F64}, {"i1", SAMPLE_I8},
                 {"i2", SAMPLE_I16}, {"i4", SAMPLE_I32}, {"i8", SAMPLE_I64}};
    const bool big = _i & 1, fortran = _i & 2;
    for (size_t t = 0; t < COUNT(types); t++) {
        char descr[8];
        snprintf(descr, sizeof descr, "%c%s", big ? '>' : '<', types[t].code);
        FILE *file = start_npy("a.npy", descr, fortran, "(21, 37)");
        for (int32_t i = 0; i < COAST_CELLS; i++)
            put_sample(file, types[t].type, big,
                       fortran ? coast_at(i / COAST_HEIGHT, i % COAST_HEIGHT)
                               : coast_at(i % COAST_WIDTH, i / COAST_WIDTH));
        fclose(file);
        ck_assert_int_eq(expect_coast("a.npy", "")->stored, types[t].type);
    }
}
END_TEST

/* Each sample is its own index, as (frame, row, column, channel) in decimal digits. */
START_TEST(frames_and_channels_are_picked_in_either_order) {
    const bool fortran = _i;
    FILE *file = start_npy("a.npy", ">f4", fortran, "(3, 5, 6, 2)");
    for (int32_t i = 0; i < 180; i++) {
        const int32_t index = fortran ? i % 3 * 1000 + i / 3 % 5 * 100 + i / 15 % 6 * 10 + i / 90
                                      : i / 60 * 1000 + i / 12 % 5 * 100 + i / 2 % 6 * 10 + i % 2;
        put_sample(file, SAMPLE_F32, true, index);
    }
    fclose(file);
    const plane *cells = expect_read("a.npy", ROLE_FRAME, "'frame': -2, 'channel': 'G'");
    ck_assert(cells->width == 6 && cells->height == 5 && cells->frames == 3);
    for (int32_t i = 0; i < 30; i++)
        ck_assert_int_eq((int32_t)cells->data[i], 1001 + i / 6 * 100 + i % 6 * 10);
    expect_refusal("a.npy", ROLE_FRAME, "'channel': 0", "--frame 0 to 2");
    expect_refusal("a.npy", ROLE_FRAME, "'channel': 0, 'frame': 3", "--frame 0 to 2");
    expect_refusal("a.npy", ROLE_FRAME, "'frame': 0", "--channel");
    expect_refusal("a.npy", ROLE_FRAME, "'frame': 0, 'channel': 'b'", "no channel \"b\"");
}
END_TEST

/* More than one batch of rows, and of columns. */
START_TEST(a_large_array_is_read_whole) {
    FILE *file = start_npy("a.npy", "<f8", _i, "(333, 301)");
    for (int32_t i = 0; i < 333 * 301; i++) {
        const int32_t cell = _i ? i % 333 * 301 + i / 333 : i;
        put_sample(file, SAMPLE_F64, false, cell);
    }
    fclose(file);
    const plane *cells = expect_read("a.npy", ROLE_FRAME, "");
    int32_t wrong = 0;
    for (int32_t i = 0; i < 333 * 301; i++)
        wrong += cells->data[i] != (float)i;
    ck_assert_int_eq(wrong, 0);
}
END_TEST

START_TEST(a_frame_keeps_every_bit) {
    const uint32_t bits[] = {0x80000000, 0x00000001, 0x7FC01234,
                             0xFF800000, 0xC7000000, 0x3F800001};
    float cells[COUNT(bits)];
    memcpy(cells, bits, sizeof bits);
    save_npy("a.npy", cells, 3, 2);
    ck_assert_mem_eq(expect_read("a.npy", ROLE_FRAME, "")->data, bits, sizeof bits);
}
END_TEST

START_TEST(bad_headers_are_refused) {
    static const char *const cases[][3] = {
        {"<f4", "(16384, 16384)", "cut short"},
        {"<f4", "(99999999999999999999, 8, 8)", "cut short"},
        {"<f4", "(2, 16385)", "limit is 16384"},
        {"<f4", "(0, 4)", "no cells"},
        {"<f4", "(0, 4, 5)", "no frames"},
        {"<f4", "(4,)", "shape"},
        {"<f4", "(-2, -2)", "shape"},
        {"<f4", "(1, 1, 1, 2, 2)", "shape"},
        {"<f4", "(1, 2)", "8 bytes after its array"},
        {"<c8", "(1, 2)", "float32"},
        {"|O", "(1, 2)", "float32"},
        {"<f16", "(1, 1)", "float32"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        FILE *file = start_npy("a.npy", cases[i][0], false, cases[i][1]);
        fputs("sixteen bytes...", file);
        fclose(file);
        expect_refusal("a.npy", ROLE_FRAME, "", cases[i][2]);
    }
}
END_TEST

START_TEST(every_truncation_is_refused) {
    save_npy("a.npy", coast_rows(false, 0), 3, 2);
    size_t size;
    free(read_bytes("a.npy", &size));
    while (size-- > 0) {
        ck_assert_int_eq(truncate("a.npy", (off_t)size), 0);
        expect_refusal("a.npy", ROLE_FRAME, "", "again");
    }
}
END_TEST

START_TEST(a_sequence_runs_across_files_and_stacks) {
    FILE *file = start_npy("stack.npy", "<f2", false, "(3, 1, 5)");
    for (int32_t i = 5; i < 20; i++)
        put_sample(file, SAMPLE_F16, false, i);
    fclose(file);
    write_text("first.txt", "0 1 2 3 4");
    write_text("last.csv", "20,21,22,23,24");
    write_text("odd.txt", "1 2");
    char *paths[] = {"first.txt", "stack.npy", "last.csv", "odd.txt", "absent.npy"};
    const read_options options = read_defaults(ROLE_FRAME);
    frame_reader *reader;
    shoal_error error;
    ck_assert(!frames_open(paths, 5, &options, &reader, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "absent.npy"));
    ck_assert(frames_open(paths, 4, &options, &reader, &error));
    ck_assert_int_eq(frames_count(reader), 6);

    plane frame = {0};
    const float *memory = NULL;
    for (int64_t i = 4; i >= 0; i--) {
        ck_assert_msg(frames_read(reader, i, &frame, &error), "%s", error.message);
        ck_assert_float_eq(frame.data[2], (float)(5 * i + 2));
        ck_assert_int_eq(frame.stored, i % 4 ? SAMPLE_F16 : SAMPLE_TEXT);
        ck_assert_str_eq(frames_path(reader, i), paths[(i + 2) / 3]);
        if (i == 1 || i == 2)
            ck_assert_ptr_eq(frame.data, memory);
        memory = frame.data;
    }
    ck_assert(!frames_read(reader, 5, &frame, &error));
    ck_assert_ptr_nonnull(
        strstr(error.message, "odd.txt: it is 2x1, but the other frames are 5x1"));
    ck_assert(!frames_read(reader, 6, &frame, &error));
    frames_close(reader);
}
END_TEST

START_TEST(other_kinds_of_file_are_named) {
    static const char *const cases[][3] = {
        {"a.jpg", "\xFF\xD8\xFF\xE0", "JPEG"},
        {"a.hdr", "#?RADIANCE\n", "no negative numbers"},
        {"a.nc", "CDF\x01", "gdal_translate"},
        {"a.npz", "PK\x03\x04", "zip"},
        {"a.r16", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
        {"a.PNG", "1 2\n3 4\n", "does not start as a .PNG"},
        {"a.txt", "", "empty"},
        {"a.csv", "\x01\x02", "not text"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text(cases[i][0], cases[i][1]);
        expect_refusal(cases[i][0], ROLE_ANY, "", cases[i][2]);
    }
    expect_refusal(".", ROLE_ANY, "", "directory");
    save_npy("renamed.raw", coast_rows(false, 0), COAST_WIDTH, COAST_HEIGHT);
    expect_coast("renamed.raw", "");
}
END_TEST

TCase *npy_tests(void) {
    TCase *group = scratch_group("npy");
    tcase_add_loop_test(group, every_type_and_order_reads_alike, 0, 4);
    tcase_add_loop_test(group, frames_and_channels_are_picked_in_either_order, 0, 2);
    tcase_add_loop_test(group, a_large_array_is_read_whole, 0, 2);
    tcase_add_test(group, a_frame_keeps_every_bit);
    tcase_add_test(group, bad_headers_are_refused);
    tcase_add_test(group, every_truncation_is_refused);
    tcase_add_test(group, a_sequence_runs_across_files_and_stacks);
    tcase_add_test(group, other_kinds_of_file_are_named);
    return group;
}
