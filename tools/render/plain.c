#include "render/plain.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "render/colour_map.h"
#include "util/util.h"

enum {
    TEXT_SCALE = 2,
    LETTER = GLYPH_WIDTH * TEXT_SCALE,
    LINE = GLYPH_HEIGHT * TEXT_SCALE,
    MARGIN = 16,
    BAR_WIDTH = 20,
    LEAST_BAR_HEIGHT = 240,
    MOST_TICKS = 16,
    LONGEST_TITLE = 100
};

static const pixel paper = {250, 250, 248}, ink = {32, 34, 40}, stone = {150, 146, 138};

/* The cells behind one pixel of a reduced plane, or else one cell. */
typedef struct block {
    double sum;
    float peak;
    int32_t water, solid;
    bool broken; /* it holds a NaN or an infinity */
} block;

typedef struct reduction {
    block *blocks; /* row 0 is the south */
    int32_t width, height;
    float low, high; /* of the finite cells that are not solid; low > high if there are none */
} reduction;

/* The numbers on the scale are the multiples of step from first * step. */
typedef struct ticks {
    double step, first;
    int32_t count, longest;
    char labels[MOST_TICKS][32];
} ticks;

static int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static int32_t divide_up(int32_t a, int32_t b) {
    return (a + b - 1) / b;
}

static bool read_row(shoal_view plane, int32_t y, float *row, shoal_error *error) {
    plane.data = (const char *)plane.data + y * plane.y_stride;
    plane.height = 1;
    return shoal_copy(plane, shoal_buffer_of(row, plane.width, 1), error) == SHOAL_OK;
}

static void gather(reduction *to, block *into, const float *values, const float *solid,
                   int32_t count) {
    block sums = *into;
    float low = to->low, high = to->high;
    for (int32_t i = 0; i < count; i++) {
        const float value = values[i];
        if (!isfinite(value)) {
            sums.broken = true;
        } else if (solid[i] > 0.5f) {
            sums.solid++;
        } else {
            sums.water++;
            sums.sum += value;
            sums.peak = fabsf(value) > fabsf(sums.peak) ? value : sums.peak;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    }
    *into = sums;
    to->low = low;
    to->high = high;
}

static bool reduce(shoal_view plane, shoal_view solid, int32_t factor, reduction *to,
                   shoal_error *error) {
    const int32_t width = divide_up(plane.width, factor), height = divide_up(plane.height, factor);
    *to = (reduction){calloc((size_t)width * (size_t)height, sizeof(block)), width, height,
                      INFINITY, -INFINITY};
    float *values = calloc(2 * (size_t)plane.width, sizeof *values);
    bool ok = (to->blocks && values) || fail(error, "there is no memory for the picture");
    for (int32_t y = 0; ok && y < plane.height; y++) {
        float *mask = values + plane.width;
        ok = read_row(plane, y, values, error) && (!solid.data || read_row(solid, y, mask, error));
        block *into = to->blocks + (ptrdiff_t)(y / factor) * width;
        for (int32_t x = 0; ok && x < plane.width; x += factor)
            gather(to, into++, values + x, mask + x,
                   plane.width - x < factor ? plane.width - x : factor);
    }
    free(values);
    return ok;
}

static double value_of(const block *cells, colour_map map) {
    if (cells->broken)
        return NAN;
    return map == MAP_DIVERGING || map == MAP_HEAT ? cells->peak
                                                   : cells->sum / larger(cells->water, 1);
}

/* An error beside a wall matters more than the wall. */
static bool shows_solid(const block *cells, colour_map map) {
    return !cells->broken && cells->solid > cells->water && (map != MAP_HEAT || cells->peak == 0);
}

static void choose_range(const plain_style *style, const reduction *data, plain_layout *layout) {
    double low = style->low, high = style->high;
    if (low == high) {
        const bool empty = data->low > data->high;
        low = empty ? 0 : data->low;
        high = empty ? 0 : data->high;
        if (style->map == MAP_DIVERGING) {
            high = fmax(fabs(low), fabs(high));
            low = -high;
        } else if (style->map == MAP_HEAT) {
            low = fmin(low, 0);
        }
    }
    if (low == high) {
        high += fmax(1, fabs(high));
        low = style->map == MAP_DIVERGING ? -high : low;
    }
    layout->low = low;
    layout->high = high;
}

/* Steps of 1, 2 or 5 times a power of ten, four to ten of them. */
static ticks choose_ticks(double low, double high) {
    const double rough = (high - low) / 10, decade = pow(10, floor(log10(rough)));
    const double ratio = rough / decade;
    ticks made = {.step = decade * (ratio > 5 ? 10 : ratio > 2 ? 5 : ratio > 1 ? 2 : 1)};
    made.first = ceil(low / made.step - 1e-6);
    const double reach = fmax(fabs(low), fabs(high));
    const int32_t digits = (int32_t)fmin(fmax(6, log10(reach / made.step) + 2), 15);
    for (; made.count < MOST_TICKS; made.count++) {
        const double multiple = made.first + made.count;
        if (multiple > high / made.step + 1e-6)
            break;
        const int32_t length = snprintf(made.labels[made.count], sizeof made.labels[0], "%.*g",
                                        digits, multiple * made.step);
        made.longest = larger(made.longest, length);
    }
    return made;
}

static const block *block_at(const reduction *data, const plain_layout *layout, int32_t x,
                             int32_t y) {
    return data->blocks + (ptrdiff_t)(data->height - 1 - y / layout->enlarged) * data->width +
           x / layout->enlarged;
}

static bool contour_between(const block *a, const block *b, colour_map map, double step) {
    return a != b && a->water && b->water &&
           fabs(floor(value_of(a, map) / step) - floor(value_of(b, map) / step)) >= 1;
}

static void draw_map(picture *image, const reduction *data, const plain_style *style,
                     const plain_layout *layout, double step) {
    picture_fill(image, layout->left - 1, layout->top - 1, layout->width + 2, layout->height + 2,
                 ink);
    for (int32_t y = 0; y < layout->height; y++) {
        pixel *row = image->pixels + (ptrdiff_t)(layout->top + y) * image->width + layout->left;
        for (int32_t x = 0; x < layout->width; x++) {
            const block *here = block_at(data, layout, x, y);
            row[x] =
                shows_solid(here, style->map)
                    ? stone
                    : colour_of(style->map, value_of(here, style->map), layout->low, layout->high);
            if (style->contours && x > 0 && y > 0 &&
                (contour_between(here, block_at(data, layout, x - 1, y), style->map, step) ||
                 contour_between(here, block_at(data, layout, x, y - 1), style->map, step)))
                row[x] = pixel_mix(row[x], ink, 0.45);
        }
    }
}

static void draw_mark(picture *image, const plain_style *style, const plain_layout *layout) {
    const int32_t size = layout->enlarged, radius = size + 10;
    const int32_t centre_x = layout->left + style->mark_x / layout->reduced * size + size / 2;
    const int32_t centre_y =
        layout->top + layout->height - 1 - style->mark_y / layout->reduced * size - size / 2;
    for (int32_t y = -radius - 1; y <= radius + 1; y++)
        for (int32_t x = -radius - 1; x <= radius + 1; x++)
            if (fabs(hypot(x, y) - radius) < 1)
                picture_fill(image, centre_x + x, centre_y + y, 1, 1, (pixel){0, 200, 255});
}

static void draw_scale(picture *image, colour_map map, const plain_layout *layout, int32_t height,
                       const ticks *numbers) {
    const int32_t left = layout->left + layout->width + MARGIN;
    const double span = layout->high - layout->low;
    picture_fill(image, left - 1, layout->top - 1, BAR_WIDTH + 2, height + 2, ink);
    for (int32_t y = 0; y < height; y++)
        picture_fill(
            image, left, layout->top + y, BAR_WIDTH, 1,
            colour_of(map, layout->high - span * y / (height - 1), layout->low, layout->high));
    for (int32_t i = 0; i < numbers->count; i++) {
        const double value = (numbers->first + i) * numbers->step;
        const int32_t y =
            layout->top + (int32_t)lround((layout->high - value) / span * (height - 1));
        picture_fill(image, left + BAR_WIDTH, y, 6, 1, ink);
        picture_text(image, left + BAR_WIDTH + 10, y - LINE / 2 + 1, TEXT_SCALE, numbers->labels[i],
                     ink);
    }
}

static bool compose(shoal_view plane, const reduction *data, const plain_style *style,
                    plain_layout *layout, picture *made, shoal_error *error) {
    char title[LONGEST_TITLE + 1], caption[96];
    snprintf(title, sizeof title, "%s", style->title ? style->title : "");
    if (data->low <= data->high)
        snprintf(caption, sizeof caption, "%d x %d, from %.4g to %.4g", plane.width, plane.height,
                 data->low, data->high);
    else
        snprintf(caption, sizeof caption, "%d x %d, with no values", plane.width, plane.height);

    choose_range(style, data, layout);
    const ticks numbers = choose_ticks(layout->low, layout->high);
    layout->left = MARGIN;
    layout->top = *title ? 2 * MARGIN + LINE : MARGIN;
    layout->width = data->width * layout->enlarged;
    layout->height = data->height * layout->enlarged;
    const int32_t bar_height = larger(layout->height, LEAST_BAR_HEIGHT);
    const int32_t width = larger(layout->width + MARGIN + BAR_WIDTH + 10 + numbers.longest * LETTER,
                                 larger((int32_t)strlen(title), (int32_t)strlen(caption)) * LETTER);
    const int32_t caption_top = layout->top + bar_height + MARGIN;
    if (!picture_create(made, width + 2 * MARGIN, caption_top + LINE + MARGIN, error))
        return false;

    picture_fill(made, 0, 0, made->width, made->height, paper);
    picture_text(made, MARGIN, MARGIN, TEXT_SCALE, title, ink);
    picture_text(made, MARGIN, caption_top, TEXT_SCALE, caption, pixel_mix(ink, paper, 0.35));
    draw_map(made, data, style, layout, numbers.step);
    draw_scale(made, style->map, layout, bar_height, &numbers);
    if (style->marked)
        draw_mark(made, style, layout);
    return true;
}

static bool check_request(shoal_view plane, const plain_style *style, shoal_error *error) {
    if (!plane.data || plane.width < 1 || plane.height < 1)
        return fail(error, "there is no plane to draw");
    const shoal_view solid = style->solid;
    if (solid.data && (solid.width != plane.width || solid.height != plane.height))
        return fail(error, "the mask is %d x %d but the plane is %d x %d; give them one size",
                    solid.width, solid.height, plane.width, plane.height);
    if (!(style->low <= style->high) || !isfinite(style->high - style->low))
        return fail(error, "the scale runs from %g to %g; give two finite numbers, the lower first",
                    style->low, style->high);
    return true;
}

bool plain_draw(shoal_view plane, const plain_style *style, picture *made, plain_layout *layout,
                shoal_error *error) {
    *made = (picture){0};
    if (!check_request(plane, style, error))
        return false;
    const int32_t cells = larger(plane.width, plane.height);
    const int32_t limit = style->longest_side > 0 ? style->longest_side : 1024;
    /* Unless asked, a handful of cells is not blown up to fill a screen. */
    const int32_t enlarged = larger(limit / cells, 1);
    plain_layout chosen = {.enlarged = !style->longest_side && enlarged > 32 ? 32 : enlarged,
                           .reduced = divide_up(cells, limit)};
    reduction data;
    const bool ok = reduce(plane, style->solid, chosen.reduced, &data, error) &&
                    compose(plane, &data, style, &chosen, made, error);
    free(data.blocks);
    if (layout)
        *layout = chosen;
    return ok;
}

bool plain_write(const char *path, shoal_view plane, const plain_style *style, shoal_error *error) {
    picture image;
    const bool ok =
        plain_draw(plane, style, &image, NULL, error) && picture_write(&image, path, error);
    picture_free(&image);
    return ok;
}
