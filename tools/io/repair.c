/* Mends a terrain when asked to: fills its voids, and makes its cells square. */
#include <math.h>
#include <stdlib.h>

#include "io/source.h"
#include "util/util.h"

/* The cells beside one, where the grid has them. */
static int32_t list_neighbours(const plane *cells, int32_t cell, int32_t *beside) {
    const int32_t x = cell % cells->width, y = cell / cells->width;
    int32_t count = 0;
    if (x > 0)
        beside[count++] = cell - 1;
    if (x + 1 < cells->width)
        beside[count++] = cell + 1;
    if (y > 0)
        beside[count++] = cell - cells->width;
    if (y + 1 < cells->height)
        beside[count++] = cell + cells->width;
    return count;
}

/* Breadth first from every cell that has data, so "nearest" counts steps along rows and columns. */
bool fill_from_nearest(plane *cells, shoal_error *error) {
    int32_t *queue = allocate_large(plane_cells(cells) * sizeof *queue), queued = 0;
    if (!queue)
        return fail(error, "there is no memory to fill its voids; give --voids HEIGHT");
    for (int32_t cell = 0; cell < (int32_t)plane_cells(cells); cell++)
        if (isfinite(cells->data[cell]))
            queue[queued++] = cell;
    for (int32_t next = 0; next < queued; next++) {
        int32_t beside[4];
        for (int32_t i = list_neighbours(cells, queue[next], beside); i-- > 0;) {
            if (!isfinite(cells->data[beside[i]])) {
                cells->data[beside[i]] = cells->data[queue[next]];
                queue[queued++] = beside[i];
            }
        }
    }
    free(queue);
    return true;
}

/* The two samples either side of a place along an axis, and the second one's weight. */
typedef struct bracket {
    int32_t before, after;
    double weight;
} bracket;

static bracket bracket_of(double place, int32_t samples) {
    const int32_t before = (int32_t)place < samples ? (int32_t)place : samples - 1;
    return (bracket){before, before + 1 < samples ? before + 1 : before, place - before};
}

static double blend(const float *row, bracket x) {
    return row[x.before] + ((double)row[x.after] - row[x.before]) * x.weight;
}

double plane_sample(const plane *cells, double column, double row) {
    const bracket x = bracket_of(column, cells->width), y = bracket_of(row, cells->height);
    const double south = blend(plane_row(cells, y.before), x);
    const double north = blend(plane_row(cells, y.after), x);
    return south + (north - south) * y.weight;
}

/* Cell (0, 0) stays where it is. */
bool resample_square(plane *cells, double cell_width, double cell_height, double cell_size,
                     shoal_error *error) {
    const double step_x = cell_size / cell_width, step_y = cell_size / cell_height;
    const double width = floor((cells->width - 1) / step_x + 1e-6) + 1;
    const double height = floor((cells->height - 1) / step_y + 1e-6) + 1;
    if (!(width <= SHOAL_MAX_SIDE && height <= SHOAL_MAX_SIDE && isfinite(step_x + step_y)))
        return fail(error,
                    "with cells of %g m it would be %.0fx%.0f, and the limit is %d a side; give a "
                    "larger --cell-size",
                    cell_size, width, height, SHOAL_MAX_SIDE);
    plane square = *cells;
    square.data = NULL;
    square.cell_size = cell_size;
    if (!plane_reserve(&square, (int64_t)width, (int64_t)height, error))
        return false;
    for (int32_t j = 0; j < square.height; j++)
        for (int32_t i = 0; i < square.width; i++)
            plane_row(&square, j)[i] = (float)plane_sample(cells, i * step_x, j * step_y);
    plane_free(cells);
    *cells = square;
    return true;
}
