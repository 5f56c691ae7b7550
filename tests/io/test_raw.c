/* Raw heightmaps, GPU readbacks and DDS. */
#include <unistd.h>

#include "io/files.h"

/* Exact in a half. */
static float wave_at(int32_t x, int32_t y) {
    return roundf(500 * sinf(0.21f * (float)x + 0.13f * (float)y)) / 1024;
}

typedef struct dump {
    int32_t width, height;
    sample_type type;
    int32_t channels, pitch; /* the waves are in the last channel; a pitch of 0 is packed */
    bool big_endian;
} dump;

static void put_dump(FILE *file, dump shape) {
    for (int32_t y = 0; y < shape.height; y++) {
        for (int32_t i = 0; i < shape.width * shape.channels; i++)
            put_sample(file, shape.type, shape.big_endian,
                       (i + 1) % shape.channels ? 7 : wave_at(i / shape.channels, y));
        while (shape.pitch && ftell(file) % shape.pitch)
            fputc(0, file);
    }
}

static void save_dump(dump shape) {
    FILE *file = create("a.bin");
    put_dump(file, shape);
    fclose(file);
}

static void expect_waves(const char *path, dump shape, bool flipped, const char *json) {
    const plane *cells = expect_read(path, ROLE_FRAME, json);
    ck_assert(cells->width == shape.width && cells->height == shape.height);
    ck_assert_int_eq(cells->stored, shape.type);
    for (int32_t y = 0; y < shape.height; y++)
        for (int32_t x = 0; x < shape.width; x++)
            if (cells->data[y * shape.width + x] != wave_at(x, flipped ? shape.height - 1 - y : y))
                ck_abort_msg("{%s}: cell (%d, %d) is wrong", json, x, y);
}

START_TEST(a_webgpu_readback_needs_only_its_size) {
    static const int32_t cases[][3] = {{SAMPLE_F32, 0, 40000},   {SAMPLE_F32, 512, 51088},
                                       {SAMPLE_F32, 512, 51200}, {SAMPLE_F16, 0, 20000},
                                       {SAMPLE_F16, 256, 25544}, {SAMPLE_F16, 256, 25600}};
    const dump shape = {100, 100, (sample_type)cases[_i][0], 1, cases[_i][1], false};
    save_dump(shape);
    ck_assert_int_eq(truncate("a.bin", cases[_i][2]), 0);
    expect_waves("a.bin", shape, false, "'width': 100, 'height': 100");
    expect_waves("a.bin", shape, true, "'width': 100, 'height': 100, 'flip': true");
    ck_assert_int_eq(truncate("a.bin", cases[_i][2] - 4), 0);
    expect_refusal("a.bin", ROLE_FRAME, "'width': 100, 'height': 100", "do not fit 100x100");
}
END_TEST

START_TEST(narrow_padded_halves_are_not_taken_for_floats) {
    dump shape = {64, 8, SAMPLE_F32, 1, 0, false};
    save_dump(shape);
    expect_waves("a.bin", shape, false, "'width': 64, 'height': 8");
    shape = (dump){64, 8, SAMPLE_F16, 1, 256, false};
    save_dump(shape);
    expect_refusal("a.bin", ROLE_FRAME, "'width': 64, 'height': 8", "or --type float16");
    expect_waves("a.bin", shape, false, "'width': 64, 'height': 8, 'type': 'f16'");
}
END_TEST

START_TEST(channels_pitch_and_offset_are_followed) {
    dump shape = {30, 9, SAMPLE_F32, 4, 0, false};
    save_dump(shape);
    expect_refusal("a.bin", ROLE_FRAME, "'width': 30, 'height': 9", "4 channels");
    expect_waves("a.bin", shape, false, "'width': 30, 'height': 9, 'channel': 'a'");
    shape = (dump){30, 9, SAMPLE_F16, 4, 0, false};
    save_dump(shape);
    expect_refusal("a.bin", ROLE_FRAME, "'width': 30, 'height': 9, 'channel': 'r'",
                   "--type float32 --channels 2 (30x9), or --type float16 --channels 4");
    shape = (dump){30, 9, SAMPLE_F32, 2, 300, false};
    FILE *file = create("a.bin");
    fprintf(file, "%300s", "a header");
    put_dump(file, shape);
    fclose(file);
    expect_waves("a.bin", shape, false,
                 "'width': 30, 'type': 'float32', 'channels': 2, 'channel': 1, 'pitch': 300, "
                 "'offset': 300");
    expect_refusal("a.bin", ROLE_FRAME, "'width': 30, 'height': 10, 'pitch': 75", "pixels");
    expect_refusal("a.bin", ROLE_FRAME, "'offset': 3000", "--offset");
}
END_TEST

START_TEST(mips_after_the_texture_are_passed_over) {
    FILE *file = create("a.bin");
    for (int32_t side = 16; side; side /= 2)
        put_dump(file, (dump){side, side > 1 ? side / 2 : 1, SAMPLE_F32, 1, 0, false});
    fclose(file);
    expect_waves("a.bin", (dump){16, 8, SAMPLE_F32, 1, 0, false}, false,
                 "'width': 16, 'height': 8");
}
END_TEST

START_TEST(swapped_floats_are_refused) {
    const dump shape = {50, 50, _i ? SAMPLE_F16 : SAMPLE_F32, 1, 0, true};
    save_dump(shape);
    expect_refusal("a.bin", ROLE_FRAME, "", "--byte-order big");
    expect_waves("a.bin", shape, false, "'byte_order': 'big'");
    expect_read("a.bin", ROLE_FRAME, "'byte_order': 'little'");
}
END_TEST

static int32_t code_at(int32_t x, int32_t y) {
    return 20000 + 613 * x + 97 * y;
}

static void save_heightmap(const char *path, int32_t width, int32_t height, bool big_endian) {
    FILE *file = create(path);
    for (int32_t i = 0; i < width * height; i++)
        put_sample(file, SAMPLE_U16, big_endian, code_at(i % width, i / width));
    fclose(file);
}

START_TEST(unity_needs_only_its_inspectors_numbers) {
    save_heightmap("a.raw", 33, 33, false);
    expect_refusal("a.raw", ROLE_TERRAIN, "", "--preset unity");
    expect_refusal("a.raw", ROLE_TERRAIN, "'preset': 'unity'", "--terrain-height");
    const plane *cells = expect_read(
        "a.raw", ROLE_TERRAIN, "'terrainWidth': 1000, 'terrainHeight': 600, 'terrainY': -200");
    ck_assert(cells->width == 33 && cells->unorm && cells->cell_size == 31.25);
    for (int32_t i = 0; i < 33 * 33; i++)
        ck_assert_double_eq_tol(cells->data[i], code_at(i % 33, i / 33) / 65536.0 * 600 - 200,
                                2e-5);

    save_heightmap("mac.raw", 33, 33, true);
    expect_refusal("mac.raw", ROLE_ANY, "", "--byte-order big");
    ck_assert_float_eq(expect_read("mac.raw", ROLE_ANY, "'byte-order': 'Mac'")->data[1], 20613);
}
END_TEST

START_TEST(unreal_needs_only_its_details_panels_numbers) {
    save_heightmap("a.r16", 22, 22, false);
    const plane *cells =
        expect_read("a.r16", ROLE_TERRAIN, "'scale-x': 50, 'scale-z': 200, 'location-z': 300");
    ck_assert_double_eq(cells->cell_size, 0.5);
    for (int32_t i = 0; i < 22 * 22; i++)
        ck_assert_double_eq_tol(cells->data[i],
                                ((code_at(i % 22, 21 - i / 22) - 32768) / 128.0 * 200 + 300) / 100,
                                2e-5);
    cells = expect_read("a.r16", ROLE_TERRAIN, "'preset': 'unreal'");
    ck_assert(cells->cell_size == 1 && cells->data[0] == (float)(code_at(0, 21) - 32768) / 128);
}
END_TEST

START_TEST(a_length_that_fits_no_shape_or_two_is_refused) {
    save_heightmap("a.raw", 33, 20, false);
    expect_refusal("a.raw", ROLE_ANY, "", "1320 bytes fit no square");
    ck_assert_int_eq(expect_read("a.raw", ROLE_ANY, "'width': 33, 'height': 20")->stored,
                     SAMPLE_U16);
    save_heightmap("a.raw", 32, 16, false);
    expect_refusal("a.raw", ROLE_ANY, "", "--type float32 (16x16), or --type uint8 (32x32)");
}
END_TEST

START_TEST(a_small_swapped_island_is_noticed) {
    FILE *file = create("a.r16");
    for (int32_t y = -128; y <= 128; y++)
        for (int32_t x = -128; x <= 128; x++)
            put_sample(file, SAMPLE_U16, true, fmax(0, 9000 - 7 * (x * x + y * y)));
    fclose(file);
    expect_refusal("a.r16", ROLE_ANY, "", "--byte-order big");
}
END_TEST

/* Noise, a flat plain, and 8-bit art widened to 16 bits are all in the order that they seem. */
START_TEST(honest_files_are_not_called_swapped) {
    rng stream = {3};
    FILE *file = create("a.r16");
    for (int32_t i = 0; i < 64 * 64; i++) {
        const int32_t noise = random_int(&stream, 0, 255);
        const int32_t codes[] = {random_int(&stream, 0, 65535), 1234, noise * 256, 30000 + noise};
        put_sample(file, SAMPLE_U16, false, codes[_i]);
    }
    fclose(file);
    ck_assert_int_eq(expect_read("a.r16", ROLE_ANY, "")->width, 64);
}
END_TEST

/* A four_cc of 0 asks for the DX10 header. Places are those of Microsoft's DDS_HEADER. */
static void save_dds(dump shape, uint32_t four_cc, uint32_t dxgi, uint32_t slices) {
    const uint32_t words[37] = {0x20534444,
                                124,
                                0x1007,
                                (uint32_t)shape.height,
                                (uint32_t)shape.width,
                                [19] = 32,
                                4,
                                four_cc ? four_cc : 0x30315844,
                                [32] = dxgi,
                                3,
                                0,
                                slices};
    FILE *file = create("a.dds");
    fwrite(words, 4, four_cc ? 32 : 37, file);
    put_dump(file, shape);
    fputs("a mip", file);
    fclose(file);
}

START_TEST(dds_is_read_top_row_first) {
    static const uint32_t cases[][4] = {{SAMPLE_F32, 1, 114, 41}, {SAMPLE_F32, 2, 115, 16},
                                        {SAMPLE_F32, 4, 116, 2},  {SAMPLE_F16, 1, 111, 54},
                                        {SAMPLE_F16, 2, 112, 34}, {SAMPLE_F16, 4, 113, 10}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const dump shape = {13, 7, (sample_type)cases[i][0], (int32_t)cases[i][1], 0, false};
        char json[32];
        snprintf(json, sizeof json, "'channel': %d", shape.channels - 1);
        save_dds(shape, _i ? cases[i][2] : 0, cases[i][3], 1);
        expect_waves("a.dds", shape, true, json);
    }
}
END_TEST

START_TEST(other_dds_is_refused) {
    const dump shape = {13, 7, SAMPLE_F32, 1, 0, false};
    save_dds(shape, 0, 95, 1);
    expect_refusal("a.dds", ROLE_FRAME, "", "DXGI 95");
    save_dds(shape, 0, 41, 6);
    expect_refusal("a.dds", ROLE_FRAME, "", "one slice");
    save_dds(shape, 0, 2, 1);
    expect_refusal("a.dds", ROLE_FRAME, "'channel': 'r'", "cut short");
    save_dds(shape, 0, 61, 1);
    expect_refusal("a.dds", ROLE_FRAME, "", "8-bit picture");
}
END_TEST

TCase *raw_tests(void) {
    TCase *group = scratch_group("raw");
    tcase_add_loop_test(group, a_webgpu_readback_needs_only_its_size, 0, 6);
    tcase_add_test(group, narrow_padded_halves_are_not_taken_for_floats);
    tcase_add_test(group, channels_pitch_and_offset_are_followed);
    tcase_add_test(group, mips_after_the_texture_are_passed_over);
    tcase_add_loop_test(group, swapped_floats_are_refused, 0, 2);
    tcase_add_test(group, unity_needs_only_its_inspectors_numbers);
    tcase_add_test(group, unreal_needs_only_its_details_panels_numbers);
    tcase_add_test(group, a_length_that_fits_no_shape_or_two_is_refused);
    tcase_add_test(group, a_small_swapped_island_is_noticed);
    tcase_add_loop_test(group, honest_files_are_not_called_swapped, 0, 4);
    tcase_add_loop_test(group, dds_is_read_top_row_first, 0, 2);
    tcase_add_test(group, other_dds_is_refused);
    return group;
}
