/* Reads grids of numbers in text: a bare matrix, or ESRI ASCII, which is one with a header. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/scanner.h"
#include "io/source.h"
#include "util/util.h"

typedef enum header_key {
    KEY_COLUMNS,
    KEY_ROWS,
    KEY_X_CORNER,
    KEY_Y_CORNER,
    KEY_X_CENTRE,
    KEY_Y_CENTRE,
    KEY_CELL,
    KEY_DX,
    KEY_DY,
    KEY_NODATA,
    KEY_COUNT
} header_key;

typedef struct line {
    int64_t number; /* in the file */
    int64_t numbers, words;
    int64_t garbled;        /* numbers inside its words, as in (1.5), 1.5m or 1,2,3 */
    int64_t plain;          /* words with none */
    bool gap;               /* a field before a number is empty */
    bool separated, spaced; /* some numbers are parted by a separator, or by space alone */
    bool last;              /* there was no line left to read */
    header_key key;         /* that it starts with, or KEY_COUNT */
    char word[40];          /* its first */
    decimal initial;        /* its first number */
} line;

typedef struct grid_text {
    scanner scan;
    double header[KEY_COUNT]; /* NaN where a key is absent */
    bool has_header;
    line title;                     /* the last line above the numbers that had words */
    int64_t points, commas, groups; /* numbers with each decimal mark, and those like 1,234 */
    int64_t numbers;
    float first_row[SHOAL_MAX_SIDE];
} grid_text;

static header_key key_of(const char *word) {
    static const struct {
        const char *name;
        header_key key;
    } keys[] = {{"ncols", KEY_COLUMNS},
                {"nrows", KEY_ROWS},
                {"xllcorner", KEY_X_CORNER},
                {"yllcorner", KEY_Y_CORNER},
                {"xllcenter", KEY_X_CENTRE},
                {"yllcenter", KEY_Y_CENTRE},
                {"xllcentre", KEY_X_CENTRE},
                {"yllcentre", KEY_Y_CENTRE},
                {"cellsize", KEY_CELL},
                {"dx", KEY_DX},
                {"dy", KEY_DY},
                {"nodata_value", KEY_NODATA},
                {"nodata", KEY_NODATA}};
    const size_t length = strcspn(word, "=:");
    for (size_t i = 0; i < COUNT(keys); i++)
        if (strlen(keys[i].name) == length && strncasecmp(word, keys[i].name, length) == 0)
            return keys[i].key;
    return KEY_COUNT;
}

static int64_t numbers_inside(const char *word) {
    int64_t count = 0;
    for (; word; word = strchr(word, ',')) {
        word += strspn(word, ",(+-.'");
        count += isdigit((unsigned char)*word) != 0;
    }
    return count;
}

/* Reads a line, and stores as many of its numbers as there is room for. */
static line read_line(grid_text *text, float *to, int64_t room) {
    scanner *scan = &text->scan;
    line read = {.key = KEY_COUNT};
    token next;
    while ((next = scanner_next(scan)) < TOKEN_LINE_END) {
        if (next == TOKEN_WORD) {
            const int64_t inside = numbers_inside(scan->word);
            read.garbled += inside;
            read.plain += !inside;
            if (read.words++ == 0) {
                memcpy(read.word, scan->word, sizeof read.word);
                read.key = read.numbers ? KEY_COUNT : key_of(scan->word);
            }
            continue;
        }
        if (read.numbers == 0)
            read.initial = scan->number;
        if (read.numbers < room)
            to[read.numbers] = decimal_to_float(&scan->number);
        read.gap |= scan->separators > (read.numbers > 0);
        read.separated |= scan->separators > 0;
        read.spaced |= scan->separators == 0 && read.numbers > 0;
        read.numbers++;
        text->points += scan->number.mark == '.';
        text->commas += scan->number.mark == ',';
        text->groups += scan->number.grouped;
    }
    text->numbers += read.numbers;
    read.number = scan->line;
    read.last = next == TOKEN_FILE_END;
    return read;
}

static bool check_line(const line *read, shoal_error *error) {
    if (read->words)
        return fail(error, "line %" PRId64 " has \"%s\" among its numbers; correct or remove it",
                    read->number, read->word);
    if (read->gap)
        return fail(error,
                    "line %" PRId64 " has an empty field; write nan for a void, and save no row "
                    "or column labels",
                    read->number);
    if (read->separated && read->spaced)
        return fail(error,
                    "line %" PRId64
                    " has a space inside a field; save it with no thousands separators",
                    read->number);
    return true;
}

/* Passes over titles and takes in header keys, up to and including the first line of numbers. It
 * goes to `first_row`, unless ESRI's header has sized the plane and it can go straight there. */
static bool read_preamble(const source *from, grid_text *text, plane *into, line *first,
                          shoal_error *error) {
    for (;;) {
        scanner_learn_commas(&text->scan);
        text->points = text->commas = text->groups = text->numbers = 0;
        *first = text->has_header ? read_line(text, into->data, (int64_t)plane_cells(into))
                                  : read_line(text, text->first_row, SHOAL_MAX_SIDE);
        if (first->last && text->title.numbers && !check_line(&text->title, error))
            return false;
        if (first->last)
            return fail(error, "it has no rows of numbers; is it the right file?");
        if (first->numbers && !first->words)
            return true;
        if (first->key == KEY_COUNT || !first->numbers) {
            text->title = first->words ? *first : text->title;
            continue;
        }
        text->header[first->key] = decimal_to_double(&first->initial);
        const double width = text->header[KEY_COLUMNS], height = text->header[KEY_ROWS];
        if (first->key > KEY_ROWS || isnan(width) || isnan(height))
            continue;
        if (width != floor(width) || height != floor(height) || fabs(width) + fabs(height) > 1e18)
            return fail(error, "ncols and nrows are %g and %g; use whole numbers up to %d", width,
                        height, SHOAL_MAX_SIDE);
        if (!check_sides((int64_t)width, (int64_t)height, error))
            return false;
        if (2 * width * height > (double)from->size)
            return fail(error,
                        "it is cut short: its header claims %gx%g cells and it has only %" PRId64
                        " bytes; copy or export it again",
                        width, height, from->size);
        if (!plane_reserve(into, (int64_t)width, (int64_t)height, error))
            return false;
        text->has_header = true;
    }
}

/* ESRI ASCII cannot say that it is in degrees. But a place that could be on the globe, with tiny
 * cells and more height than width, is not in metres. */
static bool looks_like_degrees(const source *from, const plane *cells) {
    if (from->cell_width >= 0.1 || fabs(cells->origin_x) > 360 || fabs(cells->origin_y) > 90 ||
        fabs(cells->origin_x) + fabs(cells->origin_y) <= from->cell_width + from->cell_height)
        return false;
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < plane_cells(cells); i++) {
        const float height = cells->data[i];
        low = height < low && height != (float)from->nodata ? height : low;
        high = height > high && height != (float)from->nodata ? height : high;
    }
    return high - low > from->cell_width * fmax(cells->width, cells->height);
}

static bool place_esri(source *from, const double *header, plane *into, shoal_error *error) {
    const double width = isnan(header[KEY_DX]) ? header[KEY_CELL] : header[KEY_DX];
    const double height = isnan(header[KEY_DY]) ? header[KEY_CELL] : header[KEY_DY];
    into->format = "ESRI ASCII";
    from->top_first = true;
    from->nodata = header[KEY_NODATA];
    if (isnan(width) && isnan(height))
        return true;
    if (!(width > 0 && height > 0 && isfinite(width + height)))
        return fail(error, "its cells are %g by %g; give it a cellsize above 0", width, height);
    from->cell_width = width;
    from->cell_height = height;
    const double x =
        isnan(header[KEY_X_CENTRE]) ? header[KEY_X_CORNER] + width / 2 : header[KEY_X_CENTRE];
    const double y =
        isnan(header[KEY_Y_CENTRE]) ? header[KEY_Y_CORNER] + height / 2 : header[KEY_Y_CENTRE];
    into->has_origin = isfinite(x + y);
    into->origin_x = into->has_origin ? x : 0;
    into->origin_y = into->has_origin ? y : 0;
    from->degrees = looks_like_degrees(from, into);
    return true;
}

/* Line breaks mean nothing here: only the count of numbers must be right. */
static bool read_esri(source *from, grid_text *text, line read, plane *into, shoal_error *error) {
    const int64_t cells = (int64_t)plane_cells(into);
    while (!read.last && text->numbers <= cells) {
        if (!check_line(&read, error))
            return false;
        read = read_line(text, into->data + text->numbers, cells - text->numbers);
    }
    if (text->numbers != cells)
        return fail(error,
                    "its header claims %dx%d, or %" PRId64 " numbers, but it has %s%" PRId64
                    "; correct ncols and nrows, or export it again",
                    into->width, into->height, cells, read.last ? "" : "at least ", text->numbers);
    return place_esri(from, text->header, into, error);
}

static bool refuse_points(shoal_error *error) {
    return fail(error, "it looks like a list of x, y, z points and not a grid; convert it with: "
                       "gdal_translate -of GTiff IN OUT.tif");
}

/* pandas heads its columns 0, 1, 2 and so on, which are not heights. */
static bool counts_columns(const float *row, int64_t width) {
    int64_t x = 0;
    while (x < width && row[x] == (float)x)
        x++;
    return x == width && width >= 3;
}

static bool read_matrix(const source *from, grid_text *text, line read, plane *into,
                        shoal_error *error) {
    const int64_t width = read.numbers, first = read.number;
    const line *title = &text->title;
    const int64_t numeric = title->numbers + title->garbled;
    if (numeric > title->plain && numeric + title->plain >= width)
        return check_line(title, error); /* a damaged row, and no title */
    if (!isnan(text->header[KEY_COLUMNS]) || !isnan(text->header[KEY_ROWS]))
        return fail(error, "its header has only one of ncols and nrows; give it both");
    const bool numbered = !text->points && !text->commas && counts_columns(text->first_row, width);
    /* No number takes under two bytes. Rows that are never written cost no memory. */
    const int64_t most = (from->size + 1) / (2 * width);
    const int64_t room = most > SHOAL_MAX_SIDE ? SHOAL_MAX_SIDE : most;
    if (!plane_reserve(into, width, room > 1 ? room : 1, error))
        return false;
    memcpy(into->data, text->first_row, (size_t)width * sizeof *into->data);
    int32_t rows = 0;
    while (!read.last) {
        if (!check_line(&read, error))
            return false;
        if (read.numbers && read.numbers != width)
            return fail(error,
                        "line %" PRId64 " has %" PRId64 " numbers, but line %" PRId64
                        " has %" PRId64 "; make every row one length, and start notes with #",
                        read.number, read.numbers, first, width);
        if (read.numbers && rows++ == into->height)
            return width == 3 ? refuse_points(error)
                              : fail(error, "it has over %d rows, the limit; crop or shrink it",
                                     SHOAL_MAX_SIDE);
        read = read_line(text, plane_row(into, rows), rows < into->height ? width : 0);
    }
    into->height = rows;
    into->format = "text matrix";
    if (numbered && (text->points || text->commas))
        return fail(error,
                    "line %" PRId64
                    " only numbers the columns; remove it, or save with header=False",
                    first);
    const float *cell = into->data;
    if (width == 3 && (has_extension(from->path, ".xyz") ||
                       (rows >= 16 && (cell[0] == cell[3]) != (cell[1] == cell[4]))))
        return refuse_points(error);
    return true;
}

static bool check_marks(const grid_text *text, shoal_error *error) {
    if (text->commas && text->points)
        return fail(error, "some of its numbers have a decimal point and some a comma; save them "
                           "one way, with no thousands separators");
    if (text->commas && text->groups == text->commas && text->commas < text->numbers)
        return fail(error, "the commas in numbers like 1,234 may mark thousands or decimals; save "
                           "it with decimal points and no thousands separators");
    return true;
}

bool read_text(source *from, plane *into, shoal_error *error) {
    int32_t channel;
    if (!choose_channel(from->options, 1, &channel, error))
        return false;
    grid_text *text = calloc(1, sizeof *text);
    if (!text)
        return fail(error, "there is no memory to read it");
    scanner_start(&text->scan, from->file);
    for (header_key key = 0; key < KEY_COUNT; key++)
        text->header[key] = NAN;
    into->stored = SAMPLE_TEXT;
    line first;
    bool ok = read_preamble(from, text, into, &first, error) &&
              (text->has_header ? read_esri(from, text, first, into, error)
                                : read_matrix(from, text, first, into, error)) &&
              check_marks(text, error);
    if (ferror(from->file))
        ok = fail(error, "reading it failed part of the way through; check the disk");
    free(text);
    return ok;
}
