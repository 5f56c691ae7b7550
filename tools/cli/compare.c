/* shoal compare: how far apart two planes are. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/command.h"
#include "io/io.h"
#include "render/plain.h"
#include "util/util.h"

/* A turned plane is worth a mention if it is this many times nearer. */
#define FAR_NEARER 10

typedef struct operand {
    plane cells;
    uint16_t *halves; /* as it was stored, so that ULPs are of that format */
    shoal_view view;
} operand;

static bool read_operand(const char *path, const read_options *options, operand *into,
                         shoal_error *error) {
    if (!read_plane(path, options, &into->cells, error))
        return false;
    into->view = plane_view(&into->cells);
    if (into->cells.stored != SAMPLE_F16 || !isnan(options->scale) || !isnan(options->min_height))
        return true;
    const int32_t width = into->cells.width, height = into->cells.height;
    const ptrdiff_t cell = sizeof *into->halves;
    into->halves = malloc((size_t)(cell * width * height));
    if (!into->halves)
        return fail(error, "%s: there is no memory for its %dx%d cells", path, width, height);
    into->view = (shoal_view){into->halves, width, height, cell, cell * width, SHOAL_FLOAT16};
    const shoal_buffer to = {into->halves, width, height, cell, cell * width, SHOAL_FLOAT16};
    return shoal_copy(plane_view(&into->cells), to, error) == SHOAL_OK;
}

/* The second is the reference: it gives a raw first file its size, and is never flipped. */
static bool read_both(const arguments *given, operand *both, shoal_error *error) {
    read_options first = read_defaults(ROLE_ANY);
    if (!read_options_from_json(&first, given->options, false, error))
        return false;
    read_options second = first;
    second.flip = false;
    if (!read_operand(given->operands[1], &second, &both[1], error))
        return false;
    const plane *a = &both[0].cells, *b = &both[1].cells;
    first.width = first.width ? first.width : b->width;
    first.height = first.height ? first.height : b->height;
    if (!read_operand(given->operands[0], &first, &both[0], error))
        return false;
    return (a->width == b->width && a->height == b->height) ||
           fail(error, "%s is %dx%d and %s is %dx%d; %s", given->operands[0], a->width, a->height,
                given->operands[1], b->width, b->height,
                a->width == b->height && a->height == b->width ? "transpose one"
                                                               : "give planes of one size");
}

static shoal_view flipped(shoal_view view, bool in_x, bool in_y) {
    view.data = (const char *)view.data + (in_x ? view.x_stride * (view.width - 1) : 0) +
                (in_y ? view.y_stride * (view.height - 1) : 0);
    view.x_stride *= in_x ? -1 : 1;
    view.y_stride *= in_y ? -1 : 1;
    return view;
}

/* How the first plane might be turned to come far nearer to the second; NULL if no way does. */
static const char *find_turn(shoal_view first, shoal_view second, double rms) {
    static const char *const names[] = {"upside down", "mirrored left to right",
                                        "turned half round", "transposed"};
    const shoal_view turned[] = {
        flipped(first, false, true),
        flipped(first, true, false),
        flipped(first, true, true),
        {first.data, first.height, first.width, first.y_stride, first.x_stride, first.format}};
    for (size_t i = 0; i < COUNT(turned); i++) {
        shoal_difference other;
        if (shoal_compare(turned[i], second, &other, sizeof other, NULL) == SHOAL_OK &&
            other.not_finite == 0 && other.rms * FAR_NEARER < rms)
            return names[i];
    }
    return NULL;
}

static double value_at(const operand *from, int32_t x, int32_t y) {
    return from->cells.data[(int64_t)y * from->cells.width + x];
}

static json_t *json_place(const operand *both, int32_t x, int32_t y) {
    if (x < 0)
        return json_null();
    return json_pack("{si si so? so?}", "x", x, "y", y, "first",
                     json_real(value_at(&both[0], x, y)), "second",
                     json_real(value_at(&both[1], x, y)));
}

static void print_place(const operand *both, int32_t x, int32_t y) {
    printf(" at (%d, %d): %.9g and %.9g\n", x, y, value_at(&both[0], x, y),
           value_at(&both[1], x, y));
}

static void print_difference(const operand *both, const shoal_difference *found, bool near,
                             const char *turn) {
    const int64_t cells = (int64_t)both->cells.width * both->cells.height;
    if (found->different == 0) {
        printf("exact: all %" PRId64 " cells have the same bits\n", cells);
        return;
    }
    printf("%s: %" PRId64 " of %" PRId64 " cells differ\n", near ? "within tolerance" : "mismatch",
           found->different, cells);
    if (found->largest_x >= 0) {
        printf("  largest    %.4g", found->largest);
        print_place(both, found->largest_x, found->largest_y);
        printf("  ULPs       %" PRId64 "%s", found->ulps,
               both[0].halves || both[1].halves ? " of float16" : "");
        print_place(both, found->ulps_x, found->ulps_y);
        printf("  rms        %.4g\n", found->rms);
    }
    if (found->not_finite > 0) {
        printf("  not finite %" PRId64 ", first", found->not_finite);
        print_place(both, found->not_finite_x, found->not_finite_y);
    }
    if (turn)
        printf("  cause      One is %s.\n", turn);
}

/* Leaves the difference in the first plane. */
static bool write_difference(const char *path, operand *both, const shoal_difference *found,
                             shoal_error *error) {
    plane *cells = &both[0].cells;
    for (int64_t i = 0; i < (int64_t)cells->width * cells->height; i++)
        cells->data[i] =
            cells->data[i] == both[1].cells.data[i] ? 0 : cells->data[i] - both[1].cells.data[i];
    const plain_style style = {.title = "first - second",
                               .marked = found->largest_x >= 0,
                               .mark_x = found->largest_x,
                               .mark_y = found->largest_y};
    return plain_write(path, plane_view(cells), &style, error);
}

static exit_status compare_both(const arguments *given, operand *both, json_t *report,
                                shoal_error *error) {
    shoal_difference found;
    if (shoal_compare(both[0].view, both[1].view, &found, sizeof found, error) != SHOAL_OK)
        return EXIT_BAD_INPUT;
    const bool near = found.not_finite == 0 &&
                      (found.different == 0 || found.ulps <= option_integer(given, "ulps", -1) ||
                       found.largest <= option_number(given, "tolerance", -1));
    const char *turn = near ? NULL : find_turn(both[0].view, both[1].view, found.rms);
    const char *verdict = found.different == 0 ? "exact" : near ? "within" : "mismatch";
    json_object_update_new(
        report,
        json_pack("{ss si si sI sf so sI so sf sI so ss?}", "verdict", verdict, "width",
                  both->cells.width, "height", both->cells.height, "different",
                  (json_int_t)found.different, "largest", found.largest, "largest_at",
                  json_place(both, found.largest_x, found.largest_y), "ulps",
                  (json_int_t)found.ulps, "ulps_at", json_place(both, found.ulps_x, found.ulps_y),
                  "rms", found.rms, "not_finite", (json_int_t)found.not_finite, "not_finite_at",
                  json_place(both, found.not_finite_x, found.not_finite_y), "turned", turn));
    if (!given->json)
        print_difference(both, &found, near, turn);
    const char *map = option_text(given, "heat-map", NULL);
    if (map && !write_difference(map, both, &found, error))
        return EXIT_BAD_INPUT;
    return near ? EXIT_FINE : EXIT_MISMATCH;
}

static exit_status run_compare(const arguments *given, json_t *report, shoal_error *error) {
    const char *map = option_text(given, "heat-map", NULL);
    bool ok = !map || has_extension(map, ".png") ||
              fail(error, "--heat-map is \"%s\"; end the name in .png", map);
    for (int32_t i = 0; i < 2; i++)
        ok = ok && (!map || check_not_input(map, given->operands[i], error));
    operand both[2] = {0};
    const exit_status status = ok && read_both(given, both, error)
                                   ? compare_both(given, both, report, error)
                                   : EXIT_BAD_INPUT;
    for (int32_t i = 0; i < 2; i++) {
        plane_free(&both[i].cells);
        free(both[i].halves);
    }
    return status;
}

static const option compare_options[] = {
    {"ulps", OPTION_INTEGER, "N", "pass if no cell differs by more ULPs", 0, 1e10},
    {"tolerance", OPTION_NUMBER, "X", "pass if no cell differs by more, in the planes' units", 0,
     1e38},
    {"heat-map", OPTION_TEXT, "FILE", "draw the difference as a .png", 0, 0},
    {0},
};

const command compare_command = {
    .name = "compare",
    .operands = "FIRST SECOND",
    .summary = "Measure how far apart two planes are, in their units and in ULPs.",
    .example = "shoal compare gpu-distance.exr bake/distance.npy --tolerance 0.01",
    .least_operands = 2,
    .most_operands = 2,
    .options = {compare_options, layout_options},
    .run = run_compare,
};
