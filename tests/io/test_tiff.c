#include "io/files.h"

#if HAVE_LIBTIFF

#include <tiffio.h>

typedef struct tiff_layout {
    const char *mode; /* libtiff's: b is big-endian, and 8 is BigTIFF */
    bool integer, tiled;
    uint16_t compression;
} tiff_layout;

static TIFF *start_tiff(tiff_layout shape, uint32_t width, uint32_t height) {
    static const TIFFFieldInfo geo_tags[] = {
        {33550, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
        {33922, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "tie point"},
        {34735, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
        {42112, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
        {42113, TIFF_VARIABLE, TIFF_VARIABLE, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "no data"}};
    TIFF *tiff = TIFFOpen("a.tif", shape.mode);
    ck_assert_ptr_nonnull(tiff);
    TIFFMergeFieldInfo(tiff, geo_tags, COUNT(geo_tags));
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, height);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, shape.integer ? 16 : 32);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                 shape.integer ? SAMPLEFORMAT_INT : SAMPLEFORMAT_IEEEFP);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, shape.compression);
    if (shape.compression == COMPRESSION_ADOBE_DEFLATE)
        TIFFSetField(tiff, TIFFTAG_PREDICTOR, shape.integer ? 2 : 3);
    TIFFSetField(tiff, shape.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, 16);
    if (shape.tiled)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
    return tiff;
}

static void finish_with_coast(TIFF *tiff, tiff_layout shape) {
    const int32_t width = shape.tiled ? 16 : COAST_WIDTH;
    uint32_t block = 0;
    for (int32_t top = 0; top < COAST_HEIGHT; top += 16) {
        for (int32_t left = 0; left < COAST_WIDTH; left += width) {
            float reals[16 * COAST_WIDTH];
            int16_t integers[16 * COAST_WIDTH];
            const int32_t count = width * (shape.tiled || !top ? 16 : COAST_HEIGHT - top);
            for (int32_t i = 0; i < count; i++) {
                reals[i] = coast_at(left + i % width, COAST_HEIGHT - 1 - top - i / width);
                integers[i] = (int16_t)reals[i];
            }
            (shape.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                tiff, block++, shape.integer ? (void *)integers : reals,
                (tmsize_t)count * (shape.integer ? 2 : 4));
        }
    }
    TIFFClose(tiff);
}

static const tiff_layout layouts[] = {
    {"w", false, false, COMPRESSION_NONE},
    {"wb", true, false, COMPRESSION_ADOBE_DEFLATE},
    {"w8", false, true, COMPRESSION_ADOBE_DEFLATE},
    {"wb", false, true, COMPRESSION_LZW},
};

START_TEST(strips_tiles_and_compression_read_alike) {
    finish_with_coast(start_tiff(layouts[_i], COAST_WIDTH, COAST_HEIGHT), layouts[_i]);
    const plane *cells = expect_coast("a.tif", "");
    ck_assert(cells->cell_size == 0 && !cells->has_origin);
}
END_TEST

/* The coast with its top left at (x, y), and one GeoTIFF key. */
static TIFF *start_geotiff(double x, double y, double cell, uint16_t key, uint16_t value) {
    TIFF *tiff = start_tiff(layouts[0], COAST_WIDTH, COAST_HEIGHT);
    TIFFSetField(tiff, 33550, 3, (double[]){cell, cell, 0});
    TIFFSetField(tiff, 33922, 6, (double[]){0, 0, 0, x, y, 0});
    TIFFSetField(tiff, 34735, 8, (uint16_t[]){1, 1, 0, 1, key, 0, 1, value});
    return tiff;
}

START_TEST(a_geotiff_is_placed_by_its_south_west_cell) {
    /* Cells as areas, cells as points, and feet. */
    static const double cases[][5] = {{1025, 1, 10, 1005, 1795},
                                      {1025, 2, 10, 1000, 1800},
                                      {3076, 9002, 3.048, 306.324, 547.116}};
    const double *each = cases[_i];
    finish_with_coast(start_geotiff(1000, 2000, 10, (uint16_t)each[0], (uint16_t)each[1]),
                      layouts[0]);
    const plane *cells = expect_coast("a.tif", "");
    ck_assert_double_eq_tol(cells->cell_size, each[2], 1e-9);
    ck_assert_double_eq_tol(cells->origin_x, each[3], 1e-9);
    ck_assert_double_eq_tol(cells->origin_y, each[4], 1e-9);
}
END_TEST

/* At 60 degrees north a degree is 55,800 m east and 111,412 m north. */
START_TEST(degrees_are_refused_until_settled) {
    finish_with_coast(start_geotiff(5, 60.0105, 0.001, 1024, 2), layouts[0]);
    expect_refusal("a.tif", ROLE_TERRAIN, "", "in degrees, about 55.8 by 111.4 m");
    ck_assert(!expect_coast("a.tif", "'cell_size': 80")->has_origin);
    const plane *cells = expect_read("a.tif", ROLE_TERRAIN, "'resample': true");
    ck_assert(cells->width == COAST_WIDTH && cells->height == 40);
    ck_assert_double_eq_tol(cells->cell_size, 55.8, 1e-3);
}
END_TEST

START_TEST(web_mercator_is_shrunk_to_the_ground) {
    const double sixty_north = 8399737.89;
    finish_with_coast(start_geotiff(0, sixty_north + 105, 10, 3072, 3857), layouts[0]);
    ck_assert_double_eq_tol(expect_coast("a.tif", "")->cell_size, 5, 1e-6);
}
END_TEST

START_TEST(gdal_no_data_and_scale_are_followed) {
    TIFF *tiff = start_geotiff(0, 0, 1, 1024, 1);
    TIFFSetField(tiff, 42113, "-99");
    TIFFSetField(tiff, 42112,
                 "<GDALMetadata><Item role=\"offset\">2</Item>"
                 "<Item role=\"scale\">0.5</Item></GDALMetadata>");
    finish_with_coast(tiff, layouts[0]);
    expect_refusal("a.tif", ROLE_TERRAIN, "", "1 of its cells are voids, marked -99");
    const plane *cells = expect_read("a.tif", ROLE_TERRAIN, "'voids': -7");
    ck_assert(cells->data[0] == -7 && cells->data[1] == coast_at(1, 0) / 2 + 2);
}
END_TEST

START_TEST(a_claim_beyond_the_file_is_refused) {
    TIFF *tiff = start_tiff(layouts[3], 16000, _i ? 20000 : 160);
    TIFFWriteRawTile(tiff, 0, "not much", 8);
    TIFFClose(tiff);
    expect_refusal("a.tif", ROLE_ANY, "", _i ? "limit is 16384" : "do not hold 16000x160");
    write_bytes("a.tif", "II*\0\xFF\0\0\0", 8);
    expect_refusal("a.tif", ROLE_ANY, "", "damaged or cut short");
}
END_TEST

#else

START_TEST(the_missing_library_is_named) {
    write_bytes("a.tif", "II*", 4);
    expect_refusal("a.tif", ROLE_ANY, "", "libtiff");
}
END_TEST

#endif

TCase *tiff_tests(void) {
    TCase *group = scratch_group("tiff");
#if HAVE_LIBTIFF
    tcase_add_loop_test(group, strips_tiles_and_compression_read_alike, 0, COUNT(layouts));
    tcase_add_loop_test(group, a_geotiff_is_placed_by_its_south_west_cell, 0, 3);
    tcase_add_test(group, degrees_are_refused_until_settled);
    tcase_add_test(group, web_mercator_is_shrunk_to_the_ground);
    tcase_add_test(group, gdal_no_data_and_scale_are_followed);
    tcase_add_loop_test(group, a_claim_beyond_the_file_is_refused, 0, 2);
#else
    tcase_add_test(group, the_missing_library_is_named);
#endif
    return group;
}
