#include "io/files.h"
#include "io/scanner.h"

static void expect_sample(const char *path) {
    static const float wanted[] = {-1.5f, 2, 300.25f, 4, -0.125f, 6};
    const plane *cells = expect_read(path, ROLE_TERRAIN, "");
    ck_assert_msg(cells->width == 3 && cells->height == 2, "%dx%d", cells->width, cells->height);
    ck_assert_mem_eq(cells->data, wanted, sizeof wanted);
}

static const char *const dialects[] = {
    "-1.5 2 300.25\n4 -0.125 6\n",
    "-1.5 2 300.25\r\n4 -0.125 6",
    "-1.5 2 300.25\r4 -0.125 6\r\x1A",
    "\xEF\xBB\xBF-1.5,2,300.25\n4,-.125,6.\n",
    "\n  -1.5\t\t2\t300.25 \n\n\n+4\t-0.125\t6\t\n\n",
    "-1.5, 2, 300.25,\n,,,\n4 , -0.125 , 6,\n",
    "-1.5;2;300.25\n4;-0.125;6\n",
    "sep=;\n-1,5;2;300,25\n4;-0,125;6\n",
    "-1,5\t2\t300,25\n4\t-0,125\t6\n",
    "\"-1,5\",\"2\",\"300,25\"\n4,\"-0,125\",6\n",
    "Survey of the bay, 2024\nwest,middle,east\n-1.5,2,300.25\n4,-0.125,6\n",
    "# 3 2\n-1.5,2,300.25 # south row\n% 1 2 3\n4,-0.125,6\n// end\n",
    "-1.5D0 2.000000000000000000000000 3.0025E+002\n4e0 -125e-3 0.06d2\n",
    "\u22121.5\u00A02 300.25\n4 \u22120.125 6\n",
    "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n4 -0.125 6\n-1.5 2 300.25\n",
    "NROWS\t2\r\nNCols = 3\r\nCELLSIZE: 0,5\r\n\r\n4 -0,125 6 -1,5\r\n2\r\n300,25",
    "The bay\nncols,3,\nnrows,2,\nnodata_value,nan,\n4,-0.125,6\n-1.5,2,300.25\n",
};

START_TEST(a_matrix_reads_alike_however_it_was_saved) {
    write_text("a.dat", dialects[_i]);
    expect_sample("a.dat");
}
END_TEST

START_TEST(utf16_is_read) {
    FILE *file = create("a.txt");
    put_sample(file, SAMPLE_U16, _i, 0xFEFF);
    for (const char *at = dialects[1]; *at; at++)
        put_sample(file, SAMPLE_U16, _i, *at);
    fclose(file);
    expect_sample("a.txt");
}
END_TEST

START_TEST(what_is_damaged_or_ambiguous_is_refused) {
    static const char *const cases[][2] = {
        {"1 2 3\n\n4 5\n", "line 3 has 2 numbers, but line 1 has 3"},
        {"1 2\r\n3 4 5\r\n", "line 2 has 3 numbers"},
        {"1 2 3\n4 five 6\n", "line 2 has \"five\""},
        {"1 2 3x\n4 5 6\n", "line 1 has \"3x\""},
        {"#DIV/0!,2,3\n4,5,6\n", "line 1 has \"#DIV/0!\""},
        {"about 1,2,3\n4,5,6\n", "line 1 has \"about\""},
        {"(1.5),(2),3\n4,5,6\n", "line 1 has \"(1.5)\""},
        {"1,,3\n,5,6\n", "line 1 has an empty field"},
        {",0,1\n0,-1.5,2\n1,3,4\n", "labels"},
        {"0,1,2\n-1.5,2,3\n", "header=False"},
        {"1 200,5;2 300,5\n", "space inside a field"},
        {"1,234\t987\n", "thousands or decimals"},
        {"1,5;2.5\n", "some a comma"},
        {"no numbers here\n", "no rows of numbers"},
        {"ncols 2\n1 2\n", "only one of ncols and nrows"},
        {"ncols 2\nnrows 2\n1 2 3\n", "but it has 3"},
        {"ncols 2\nnrows 1\n1 2 3\n", "at least 3"},
        {"ncols 2.5\nnrows 1\n1 2\n", "whole numbers"},
        {"ncols 16000\nnrows 16000\n1 2\n", "cut short"},
        {"ncols 100000\nnrows 100000\n1 2\n", "limit is 16384"},
        {"ncols 1\nnrows 1\ncellsize -1\n1\n", "cellsize above 0"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_text("a.txt", cases[i][0]);
        expect_refusal("a.txt", ROLE_ANY, "", cases[i][1]);
    }
}
END_TEST

START_TEST(points_and_sides_past_the_limit_are_refused) {
    FILE *points = create("points.txt"), *wide = create("wide.txt"), *tall = create("tall.txt");
    for (int32_t i = 0; i < 40; i++)
        fprintf(points, "%d %d -1\n", i % 8, i / 8);
    for (int32_t i = 0; i <= SHOAL_MAX_SIDE; i++) {
        fputs("1 ", wide);
        fputs("1\n", tall);
    }
    ck_assert(fclose(points) == 0 && fclose(wide) == 0 && fclose(tall) == 0);
    expect_refusal("points.txt", ROLE_ANY, "", "x, y, z points");
    expect_refusal("wide.txt", ROLE_ANY, "", "16384");
    expect_refusal("tall.txt", ROLE_ANY, "", "16384");
}
END_TEST

START_TEST(esri_origins_are_cell_centres) {
    write_text("a.asc", _i ? "ncols 2\nnrows 1\nxllcenter 500001\nYLLCENTER -7\ndx 2\ndy 2\n-1 2"
                           : "ncols 2\nnrows 1\nxllcorner 5e5\nyllcorner -8\ncellsize 2\n-1 2");
    const plane *cells = expect_read("a.asc", ROLE_TERRAIN, "");
    ck_assert(cells->has_origin && cells->origin_x == 500001 && cells->origin_y == -7);
    ck_assert_double_eq(cells->cell_size, 2);
}
END_TEST

/* Rows far longer than the scanner's window, with every kind of field falling across its edge. */
START_TEST(long_lines_read_back_exactly) {
    enum {
        WIDTH = 9000,
        HEIGHT = 4
    };
    float *cells = new_plane(WIDTH, HEIGHT);
    rng stream = {7};
    FILE *file = create("a.txt");
    for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
        cells[i] = ldexpf(random_float(&stream, -1, 1), random_int(&stream, -40, 40));
        fprintf(file, "%.*g%s", random_int(&stream, 9, 24), (double)cells[i],
                (i + 1) % WIDTH ? ", " : "\r\n");
    }
    fclose(file);
    ck_assert_mem_eq(expect_read("a.txt", ROLE_FRAME, "")->data, cells,
                     sizeof *cells * WIDTH * HEIGHT);
    free(cells);
}
END_TEST

/* Half of the cases lie next to a tie between two floats, where a quick estimate would go wrong. */
START_TEST(decimals_agree_with_strtod) {
    rng stream = {11};
    for (int32_t i = 0; i < 200000; i++) {
        const float low = ldexpf(random_float(&stream, -1, 1), random_int(&stream, -70, 70));
        const double share = i % 2 ? 0.5 : random_float(&stream, 0, 1);
        const double value = low + share * ((double)nextafterf(low, INFINITY) - low);
        char text[64];
        snprintf(text, sizeof text, "%.*e", random_int(&stream, 0, 18), value);
        decimal number;
        const char *end = parse_decimal(text, false, &number);
        const double wanted = strtod(text, NULL);
        if (!end || *end || decimal_to_double(&number) != wanted ||
            bits_of(decimal_to_float(&number)) != bits_of((float)wanted))
            ck_abort_msg("%s is misread", text);
    }
}
END_TEST

TCase *text_tests(void) {
    TCase *group = scratch_group("text");
    tcase_add_loop_test(group, a_matrix_reads_alike_however_it_was_saved, 0, COUNT(dialects));
    tcase_add_loop_test(group, utf16_is_read, 0, 2);
    tcase_add_test(group, what_is_damaged_or_ambiguous_is_refused);
    tcase_add_test(group, points_and_sides_past_the_limit_are_refused);
    tcase_add_loop_test(group, esri_origins_are_cell_centres, 0, 2);
    tcase_add_test(group, long_lines_read_back_exactly);
    tcase_add_test(group, decimals_agree_with_strtod);
    return group;
}
