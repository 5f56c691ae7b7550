/* A libFuzzer target for every reader; fuzz.sh builds and runs it. Each input is tried as a file,
 * as a raw dump laid out by its own first bytes, and as a scene's read options. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/io.h"

static void require(bool promise) {
    if (!promise)
        abort();
}

/* A reader either refuses, naming the file, or gives cells that can all be used. */
static void try_reading(const char *path, const read_options *options) {
    plane cells;
    shoal_error error = {{0}};
    if (!read_plane(path, options, &cells, &error)) {
        require(!cells.data && strncmp(error.message, path, strlen(path)) == 0);
        return;
    }
    require(shoal_hash(plane_view(&cells)) != 0 && cells.format && cells.stored);
    require(isfinite(cells.cell_size + cells.origin_x + cells.origin_y) && cells.cell_size >= 0);
    require(options->role != ROLE_TERRAIN || plane_summarise(&cells).not_finite == 0);
    plane_free(&cells);
}

static read_options raw_options(const uint8_t *choices) {
    read_options options = read_defaults((plane_role)(choices[0] % 4));
    options.width = choices[1] % 70;
    options.height = choices[2] % 20;
    options.type = (sample_type)(choices[3] % SAMPLE_TEXT);
    options.channels = choices[4] % 5;
    options.pitch = choices[5];
    options.offset = choices[6] % 16;
    options.order = (byte_order)(choices[7] % 3);
    options.channel[0] = "\0rgba"[choices[7] / 3 % 5];
    return options;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    shoal_error error;
    require(write_file("input", data, size, &error));
    read_options options = read_defaults(ROLE_TERRAIN);
    options.fill_voids = true;
    try_reading("input", &options);
    options = read_defaults(ROLE_ANY);
    options.channel[0] = size % 2 ? 'g' : 'r';
    options.has_frame = true;
    options.frame = -1;
    try_reading("input", &options);

    require(rename("input", "input.bin") == 0);
    if (size >= 8) {
        options = raw_options(data);
        try_reading("input.bin", &options);
    }
    json_t *object = json_loadb((const char *)data, size, 0, NULL);
    options = read_defaults(ROLE_TERRAIN);
    if (object && read_options_from_json(&options, object, true, &error))
        try_reading("input.bin", &options);
    json_decref(object);
    return 0;
}
