/* What decoded samples mean: which are voids, how they scale to metres, and how far apart they lie.
 * Whatever is in doubt is refused here, with the option that settles it. */
#include <inttypes.h>
#include <math.h>

#include "io/source.h"
#include "util/util.h"

/* Takes the refusal that is worded in the error. A plane that is only being looked at carries on,
 * and keeps the first such doubt. */
static bool tolerated(const source *from, plane *cells, const shoal_error *error) {
    if (!*cells->doubt.message)
        cells->doubt = *error;
    return from->options->role == ROLE_ANY;
}

#define doubt(...) (explain(error, __VA_ARGS__), tolerated(from, cells, error))

static double given_or(double value, double fallback) {
    return isnan(value) ? fallback : value;
}

/* ---- Voids ---- */

static void mark_voids(plane *cells, float marker) {
    for (size_t i = 0, count = plane_cells(cells); i < count; i++)
        cells->data[i] = cells->data[i] == marker ? NAN : cells->data[i];
}

/* Elevation files often use a marker without declaring it. The sea does reach -9999 m, but not
 * without passing through the depths just above. */
static bool is_marker(const plane *cells, float lowest) {
    if (cells->stored == SAMPLE_F16)
        return false;
    if (lowest != -9999)
        return lowest == -32768 || lowest == -32767 || lowest == -99999 || lowest < -3e38f;
    for (size_t i = 0; i < plane_cells(cells); i++)
        if (cells->data[i] > lowest && cells->data[i] < -9000)
            return false;
    return true;
}

static bool settle_voids(const source *from, plane *cells, double marker, shoal_error *error) {
    const read_options *options = from->options;
    if (!cells->voids)
        return true;
    if (cells->voids == (int64_t)plane_cells(cells))
        return doubt("every cell is a void; export an area that has data");
    if (options->fill_voids)
        return fill_from_nearest(cells, error);
    if (isnan(options->void_height))
        return doubt("%" PRId64 " of its cells are voids, marked %g; fill them with --voids "
                     "nearest, or --voids HEIGHT",
                     cells->voids, marker);
    for (size_t i = 0; i < plane_cells(cells); i++)
        cells->data[i] = isfinite(cells->data[i]) ? cells->data[i] : (float)options->void_height;
    return true;
}

/* ---- Heights ---- */

/* The lowest and highest that a type can hold of a range: its codes, or else 0 and 1. */
static value_range codes_of(sample_type type) {
    switch (type) {
    case SAMPLE_U8:
        return (value_range){0, UINT8_MAX};
    case SAMPLE_U16:
        return (value_range){0, UINT16_MAX};
    case SAMPLE_I16:
        return (value_range){INT16_MIN, INT16_MAX};
    default:
        return (value_range){0, 1};
    }
}

/* What those stand for, by the options or else the file; NaN if neither says. */
static bool find_range(const source *from, sample_type type, value_range *range,
                       shoal_error *error) {
    const read_options *options = from->options;
    *range = from->range;
    if (options->preset == PRESET_UNITY) {
        /* Unity divides by the number of codes, so the highest falls one short of the top. */
        const double top = codes_of(type).high, share = top > 1 ? top / (top + 1) : 1;
        range->low = given_or(options->terrain_y, 0);
        range->high = range->low + options->terrain_height * share;
        return !isnan(range->high) ||
               fail(error, "give --terrain-height, the Terrain Height in Unity's terrain settings");
    }
    if (options->preset == PRESET_UNREAL) {
        /* Code 32768 is the landscape's own level, and 128 codes are Scale Z centimetres. */
        const double step = given_or(options->scale_z, 100) / 128 / 100;
        range->low = given_or(options->location_z, 0) / 100 - 32768 * step;
        range->high = range->low + 65535 * step;
        return true;
    }
    if (isnan(options->min_height) && isnan(options->max_height))
        return true;
    *range = (value_range){options->min_height, options->max_height};
    return range->low < range->high ||
           fail(error, "give both --min-height and --max-height, the first below the second");
}

static void rescale(plane *cells, double gain, double bias) {
    if (gain == 1 && bias == 0)
        return;
    for (size_t i = 0, count = plane_cells(cells); i < count; i++)
        cells->data[i] = (float)(cells->data[i] * gain + bias);
}

static bool is_coded(const source *from, const plane *cells) {
    return (cells->stored == SAMPLE_U8 || cells->stored == SAMPLE_U16) && !from->measured;
}

/* Codes that came with no range. */
static bool settle_codes(const source *from, plane *cells, double *gain, shoal_error *error) {
    const plane_role role = from->options->role;
    const int32_t bits = 8 * sample_bytes(cells->stored);
    if (role == ROLE_TEXTURE) {
        /* A mask of zeros and ones is 0..1 already. */
        cells->unorm = plane_summarise(cells).high != 1;
        *gain = cells->unorm ? 1 / codes_of(cells->stored).high : 1;
        return true;
    }
    if (role == ROLE_FRAME)
        return fail(error,
                    "it is a%s picture, which has lost the waves' sign and detail; save the "
                    "texture as EXR, DDS or raw floats, or give --min-height and --max-height",
                    bits == 8 ? "n 8-bit" : " 16-bit");
    return doubt("it holds %d-bit codes, not metres; give --min-height and --max-height, or "
                 "--preset unity or unreal, or --scale 1 if they are metres",
                 bits);
}

static bool scale_heights(const source *from, plane *cells, value_range range, shoal_error *error) {
    double gain = from->gain, bias = from->bias;
    if (!isnan(range.low)) {
        const value_range codes = codes_of(cells->stored);
        const plane_summary held = codes.high == 1 ? plane_summarise(cells) : (plane_summary){0};
        if (held.low < -0.1f || held.high > 1.1f)
            return fail(error,
                        "its values run from %g to %g, so they are not fractions of a range; "
                        "leave out the range or preset, and give --scale if they are not metres",
                        (double)held.low, (double)held.high);
        cells->unorm = codes.high > 1;
        gain = (range.high - range.low) / (codes.high - codes.low);
        bias = range.low - codes.low * gain;
    } else if (is_coded(from, cells) && isnan(from->options->scale) &&
               !settle_codes(from, cells, &gain, error)) {
        return false;
    }
    const double scale = given_or(from->options->scale, 1);
    rescale(cells, gain * scale, bias * scale);
    return true;
}

/* ---- Cells ---- */

static double stated_cell_size(const read_options *options, const plane *cells) {
    if (!isnan(options->cell_size))
        return options->cell_size;
    if (options->preset == PRESET_UNREAL)
        return given_or(options->scale_x, 100) / 100;
    /* Unity's samples are vertices, so one more of them than cells spans the width. */
    return cells->width > 1 ? options->terrain_width / (cells->width - 1) : NAN;
}

/* Degrees become metres on the WGS 84 ellipsoid, at the middle of the grid. */
static void cell_in_metres(const source *from, const plane *cells, double *width, double *height) {
    *width = from->cell_width;
    *height = from->cell_height;
    if (!from->degrees)
        return;
    const double radian = 3.14159265358979323846 / 180, equator = 6378137, squash = 6.69437999e-3;
    const double latitude = (cells->origin_y + *height * (cells->height - 1) / 2) * radian;
    const double bulge = 1 - squash * sin(latitude) * sin(latitude);
    /* To the micrometre, so that no library's last bit of cosine changes the terrain. */
    *width = round(1e6 * *width * radian * equator * cos(latitude) / sqrt(bulge)) / 1e6;
    *height = round(1e6 * *height * radian * equator * (1 - squash) / (bulge * sqrt(bulge))) / 1e6;
}

static bool settle_cells(const source *from, plane *cells, shoal_error *error) {
    const double stated = stated_cell_size(from->options, cells);
    double width, height;
    cell_in_metres(from, cells, &width, &height);
    if (from->degrees) {
        cells->has_origin = false;
        cells->origin_x = cells->origin_y = 0;
    }
    if (from->options->resample) {
        if (!(width > 0 && height > 0))
            return fail(error, "it gives no cell size to resample from; leave --resample out");
        return resample_square(cells, width, height, given_or(stated, fmin(width, height)), error);
    }
    const bool square = fabs(width - height) <= 1e-4 * width;
    cells->cell_size = given_or(stated, square && !from->degrees ? width : 0);
    if (!isnan(stated) || (square && !from->degrees))
        return true;
    return doubt("its cells are %s%.4g by %.4g m; give --resample to make them square metres, or "
                 "--cell-size M to take each as a square of that side",
                 from->degrees ? "in degrees, about " : "not square, but ", width, height);
}

/* Maps of the land record the whole sea as 0, which would be taken for dry ground. */
static bool check_flat_sea(const source *from, plane *cells, shoal_error *error) {
    int32_t level = 0, below = 0, seen = 0;
    for (int32_t y = 0; y < cells->height; y += cells->height / 256 + 1, seen += cells->width) {
        const float *row = plane_row(cells, y);
        for (int32_t x = 0; x < cells->width; x++) {
            level += row[x] == 0;
            below += row[x] < 0;
        }
    }
    const double share = (double)level / seen;
    if (share < 0.25 || level < 20.0 * below)
        return true;
    return doubt("%.0f%% of it is exactly 0, which counts as land but may be a sea with no depths; "
                 "give --sea-level 0 if it is land, or a higher level to flood it",
                 100 * share);
}

static bool check_water(const source *from, plane *cells, plane_summary held, shoal_error *error) {
    if (from->options->allow_dry)
        return true;
    if (held.low < cells->sea_level)
        return !isnan(from->options->sea_level) || held.high <= 0 ||
               check_flat_sea(from, cells, error);
    return doubt("it has no water: its heights run from %g to %g and the sea level is %g; give "
                 "--sea-level, %s, or --allow-dry",
                 (double)held.low, (double)held.high, cells->sea_level,
                 held.low >= 0 && held.high <= 1
                     ? "--min-height and --max-height if they are fractions"
                     : "--scale -1 if they are depths");
}

bool interpret(const source *from, plane *cells, shoal_error *error) {
    const read_options *options = from->options;
    value_range range;
    if (!find_range(from, cells->stored, &range, error))
        return false;
    cells->sea_level = given_or(options->sea_level, 0);
    if (!isnan(from->nodata))
        mark_voids(cells, (float)from->nodata);
    if (!isnan(options->nodata))
        mark_voids(cells, (float)options->nodata);
    if (options->role == ROLE_FRAME || options->role == ROLE_TEXTURE)
        return scale_heights(from, cells, range, error);

    double marker = given_or(options->nodata, from->nodata);
    plane_summary held = plane_summarise(cells);
    if (isnan(range.low) && is_marker(cells, held.low)) {
        marker = held.low;
        mark_voids(cells, held.low);
        held = plane_summarise(cells);
    }
    cells->voids = held.not_finite;
    /* The usual terrain is metres as it stands, and is not gone over again. */
    const bool changes = cells->voids || !isnan(range.low) || !isnan(options->scale) ||
                         from->gain != 1 || from->bias != 0 || options->resample;
    if (!scale_heights(from, cells, range, error) || !settle_voids(from, cells, marker, error) ||
        !settle_cells(from, cells, error))
        return false;
    held = changes ? plane_summarise(cells) : held;
    if (held.not_finite && !doubt("scaling takes its heights past the largest float; scale less"))
        return false;
    return check_water(from, cells, held, error);
}
