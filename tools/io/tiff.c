/* Reads TIFF through libtiff, and the few GeoTIFF tags that place and scale a grid of heights. */
#include "io/source.h"
#include "util/util.h"

#if HAVE_LIBTIFF

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tiffio.h>

#include "io/scanner.h"

enum {
    TAG_PIXEL_SCALE = 33550,
    TAG_TIE_POINT = 33922,
    TAG_TRANSFORM = 34264,
    TAG_GEO_KEYS = 34735,
    TAG_GDAL_METADATA = 42112,
    TAG_GDAL_NODATA = 42113,

    KEY_MODEL_TYPE = 1024,
    KEY_RASTER_TYPE = 1025,
    KEY_PROJECTION = 3072,
    KEY_LINEAR_UNITS = 3076,
    KEY_VERTICAL_UNITS = 4099,

    MODEL_GEOGRAPHIC = 2,
    RASTER_IS_POINT = 2,
    WEB_MERCATOR = 3857,
    UNIT_FOOT = 9002,
    UNIT_SURVEY_FOOT = 9003
};

/* libtiff's handlers are global and take no argument of ours. */
static _Thread_local char complaint[160];

__attribute__((format(printf, 2, 0))) static void on_error(const char *module, const char *format,
                                                           va_list values) {
    (void)module;
    if (!*complaint)
        vsnprintf(complaint, sizeof complaint, format, values);
}

static bool refuse(shoal_error *error) {
    return fail(error, "it is damaged or cut short (%s); copy or export it again",
                *complaint ? complaint : "a block is incomplete");
}

/* ---- Tags ---- */

/* A tag's values, or NULL. How they are handed over depends on whether libtiff knows the tag. */
static const void *get_tag(TIFF *tiff, uint32_t tag, TIFFDataType type, uint32_t *count) {
    const TIFFField *field = TIFFFindField(tiff, tag, type);
    void *values = NULL;
    uint16_t short_count = 0;
    *count = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(tiff, tag, &values))
            *count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(tiff, tag, count, &values);
    } else if (TIFFGetField(tiff, tag, &short_count, &values)) {
        *count = short_count;
    }
    return values;
}

static int32_t geo_key(TIFF *tiff, uint16_t key) {
    uint32_t count;
    const uint16_t *words = get_tag(tiff, TAG_GEO_KEYS, TIFF_SHORT, &count);
    for (uint32_t i = 4; words && i + 4 <= count; i += 4)
        if (words[i] == key && words[i + 1] == 0)
            return words[i + 3];
    return 0;
}

static double metres_per(int32_t unit) {
    return unit == UNIT_FOOT ? 0.3048 : unit == UNIT_SURVEY_FOOT ? 1200.0 / 3937 : 1;
}

/* The number that follows `lead` in a tag's text. */
static double number_in(TIFF *tiff, uint32_t tag, const char *lead, double fallback) {
    uint32_t count;
    const char *stored = get_tag(tiff, tag, TIFF_ASCII, &count);
    char *text = stored ? calloc((size_t)count + 1, 1) : NULL;
    const char *at = text ? strstr(memcpy(text, stored, count), lead) : NULL;
    decimal number;
    if (at && parse_decimal(at + strlen(lead) + strspn(at + strlen(lead), " "), true, &number))
        fallback = decimal_to_double(&number);
    free(text);
    return fallback;
}

/* The place of raster point (0, 0), and the step to the next column and the next row. */
typedef struct placement {
    double x, y, step_x, step_y;
    bool rotated;
} placement;

static bool find_placement(TIFF *tiff, placement *found) {
    uint32_t count, tie_count;
    const double *matrix = get_tag(tiff, TAG_TRANSFORM, TIFF_DOUBLE, &count);
    if (matrix && count == 16) {
        *found = (placement){matrix[3], matrix[7], matrix[0], matrix[5],
                             matrix[1] != 0 || matrix[4] != 0};
        return true;
    }
    const double *scale = get_tag(tiff, TAG_PIXEL_SCALE, TIFF_DOUBLE, &count);
    const double *tie = get_tag(tiff, TAG_TIE_POINT, TIFF_DOUBLE, &tie_count);
    if (!scale || count < 2)
        return false;
    *found = (placement){NAN, NAN, scale[0], -scale[1], false};
    if (tie && tie_count >= 6) {
        found->x = tie[3] - tie[0] * found->step_x;
        found->y = tie[4] - tie[1] * found->step_y;
    }
    return true;
}

static bool read_geography(source *from, TIFF *tiff, plane *into, shoal_error *error) {
    const double vertical = metres_per(geo_key(tiff, KEY_VERTICAL_UNITS));
    from->nodata = number_in(tiff, TAG_GDAL_NODATA, "", NAN);
    from->gain = vertical * number_in(tiff, TAG_GDAL_METADATA, "role=\"scale\">", 1);
    from->bias = vertical * number_in(tiff, TAG_GDAL_METADATA, "role=\"offset\">", 0);
    placement grid;
    if (!find_placement(tiff, &grid))
        return true;
    if (grid.rotated || !(grid.step_x > 0) || !isnormal(grid.step_x * grid.step_y))
        return fail(error, "its grid is rotated or mirrored; make it north-up with gdalwarp");
    into->format = "GeoTIFF";
    from->measured = into->stored != SAMPLE_U8 || from->gain != 1;
    from->top_first = grid.step_y < 0;
    from->degrees = geo_key(tiff, KEY_MODEL_TYPE) == MODEL_GEOGRAPHIC;
    double unit = from->degrees ? 1 : metres_per(geo_key(tiff, KEY_LINEAR_UNITS));
    if (geo_key(tiff, KEY_PROJECTION) == WEB_MERCATOR && isfinite(grid.y)) {
        /* Its metres are true only on the equator. Rounded, so that every libm agrees. */
        const double middle = grid.y + grid.step_y * into->height / 2;
        unit = round(1e9 / cosh(middle / 6378137)) / 1e9;
    }
    from->cell_width = unit * grid.step_x;
    from->cell_height = unit * fabs(grid.step_y);
    const double centre = geo_key(tiff, KEY_RASTER_TYPE) == RASTER_IS_POINT ? 0 : 0.5;
    const double south_row = from->top_first ? into->height - 1 : 0;
    into->has_origin = isfinite(grid.x + grid.y);
    if (into->has_origin) {
        into->origin_x = unit * (grid.x + centre * grid.step_x);
        into->origin_y = unit * (grid.y + (south_row + centre) * grid.step_y);
    }
    return true;
}

/* ---- Samples ---- */

/* Strips are taken as tiles that span the picture. */
typedef struct blocks {
    uint32_t width, height, block_width, block_height;
    uint16_t channels;
    bool tiled, separate; /* each channel has blocks of its own */
    sample_type type;
    int64_t bytes; /* in one block */
} blocks;

static uint16_t short_tag(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static sample_type type_of(TIFF *tiff) {
    const uint16_t format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT);
    const int32_t initial = format == SAMPLEFORMAT_IEEEFP ? 'f'
                            : format == SAMPLEFORMAT_INT  ? 'i'
                            : format == SAMPLEFORMAT_UINT ? 'u'
                                                          : 0;
    for (sample_type type = SAMPLE_U8; type <= SAMPLE_F64; type++)
        if (*sample_name(type) == initial &&
            8 * sample_bytes(type) == short_tag(tiff, TIFFTAG_BITSPERSAMPLE))
            return type;
    return SAMPLE_UNKNOWN;
}

static bool check_claim(const source *from, TIFF *tiff, const blocks *shape, shoal_error *error) {
    const uint16_t method = short_tag(tiff, TIFFTAG_COMPRESSION);
    if (!TIFFIsCODECConfigured(method))
        return fail(error, "this libtiff lacks its compression (%d); use deflate or LZW", method);
    /* LZW and deflate stay under 4096 to 1; newer methods can shrink a flat block to nothing. */
    const double ratio = method == COMPRESSION_NONE      ? 1
                         : method <= COMPRESSION_DEFLATE ? 4096
                                                         : 1 << 18;
    const double total =
        (double)shape->width * shape->height * shape->channels * sample_bytes(shape->type);
    bool held = fmax(total, (double)shape->bytes) <= ratio * (double)from->size;
    const uint32_t count = shape->tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (uint32_t i = 0; held && i < count; i++) {
        const uint64_t start = TIFFGetStrileOffset(tiff, i), size = TIFFGetStrileByteCount(tiff, i);
        held = size && start < (uint64_t)from->size && size <= (uint64_t)from->size - start;
    }
    return held || fail(error,
                        "it is cut short or sparse: its %" PRId64 " bytes do not hold %" PRIu32
                        "x%" PRIu32 "; copy or export it again",
                        from->size, shape->width, shape->height);
}

static bool describe(const source *from, TIFF *tiff, blocks *shape, shoal_error *error) {
    *shape = (blocks){.channels = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL),
                      .tiled = TIFFIsTiled(tiff),
                      .separate = short_tag(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
                      .type = type_of(tiff)};
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &shape->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &shape->height);
    if (!check_sides(shape->width, shape->height, error))
        return false;
    if (!shape->type || short_tag(tiff, TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_RGB)
        return fail(error, "it has a palette, video colour or an odd number of bits; export it as "
                           "16-bit or float grey");
    if (shape->tiled) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &shape->block_width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &shape->block_height);
    } else {
        TIFFGetFieldDefaulted(tiff, TIFFTAG_ROWSPERSTRIP, &shape->block_height);
        shape->block_width = shape->width;
        if (shape->block_height > shape->height)
            shape->block_height = shape->height;
    }
    if (!check_sides(shape->block_width, shape->block_height, error))
        return false;
    shape->bytes = (int64_t)shape->block_width * shape->block_height * sample_bytes(shape->type) *
                   (shape->separate ? 1 : shape->channels);
    return check_claim(from, tiff, shape, error);
}

static bool read_block(TIFF *tiff, const blocks *shape, uint32_t x, uint32_t y, int32_t channel,
                       uint8_t *scratch, plane *into) {
    const uint16_t layer = (uint16_t)(shape->separate ? channel : 0);
    const tmsize_t got =
        shape->tiled
            ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, layer), scratch,
                                  shape->bytes)
            : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, layer), scratch, shape->bytes);
    const int64_t bytes = sample_bytes(shape->type), pitch = shape->bytes / shape->block_height;
    const int64_t rows = (int64_t)fmin(shape->block_height, shape->height - y);
    const int32_t columns = (int32_t)fmin(shape->block_width, shape->width - x);
    if (got < rows * pitch)
        return false;
    for (int64_t row = 0; row < rows; row++)
        convert_samples(shape->type, scratch + row * pitch + (channel - layer) * bytes,
                        (size_t)(pitch / shape->block_width), columns,
                        plane_row(into, y + row) + x);
    return true;
}

static bool decode(source *from, TIFF *tiff, plane *into, shoal_error *error) {
    const uint16_t orientation = short_tag(tiff, TIFFTAG_ORIENTATION);
    if (orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT)
        return fail(error, "its orientation tag (%d) turns it; export it upright", orientation);
    blocks shape;
    int32_t channel;
    if (!describe(from, tiff, &shape, error) ||
        !choose_channel(from->options, shape.channels, &channel, error) ||
        !plane_reserve(into, shape.width, shape.height, error))
        return false;
    into->format = "TIFF";
    into->stored = shape.type;
    from->top_first = orientation == ORIENTATION_TOPLEFT;
    uint8_t *scratch = allocate_large((size_t)shape.bytes);
    bool ok = scratch || fail(error, "there is no memory to read it");
    for (uint32_t y = 0; ok && y < shape.height; y += shape.block_height)
        for (uint32_t x = 0; ok && x < shape.width; x += shape.block_width)
            ok = read_block(tiff, &shape, x, y, channel, scratch, into) || refuse(error);
    free(scratch);
    return ok && read_geography(from, tiff, into, error);
}

bool read_tiff(source *from, plane *into, shoal_error *error) {
    TIFFSetWarningHandler(NULL); /* it warns of every GeoTIFF tag */
    TIFFSetErrorHandler(on_error);
    *complaint = 0;
    TIFF *tiff = TIFFOpen(from->path, "rm");
    if (!tiff)
        return refuse(error);
    const bool ok = decode(from, tiff, into, error);
    TIFFClose(tiff);
    return ok;
}

#else

bool read_tiff(source *from, plane *into, shoal_error *error) {
    (void)from, (void)into;
    return fail(error, "TIFF needs libtiff, which this build lacks; install it (Debian: "
                       "libtiff-dev) and configure again, or use ESRI ASCII");
}

#endif
