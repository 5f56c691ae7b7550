/* Opening files, and getting bytes from them. */
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library's own switch for files past 2 GiB */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "io/source.h"
#include "util/util.h"

bool has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && strcasecmp(path + length - tail, extension) == 0;
}

bool source_open(source *from, const char *path, const read_options *options, shoal_error *error) {
    *from =
        (source){.path = path, .options = options, .nodata = NAN, .range = {NAN, NAN}, .gain = 1};
    struct stat status;
    if (stat(path, &status) != 0)
        return fail(error, "cannot read it: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, S_ISDIR(status.st_mode) ? "it is a directory; name a file in it"
                                                   : "it is a pipe or a device; save it as a file");
    if (status.st_size == 0)
        return fail(error, "it is empty; copy or export it again");
    from->size = status.st_size;
    from->file = fopen(path, "rb");
    return from->file || fail(error, "cannot read it: %s", strerror(errno));
}

bool source_read_at(const source *from, int64_t offset, void *to, size_t bytes,
                    shoal_error *error) {
    if (fseeko(from->file, offset, SEEK_SET) == 0 && fread(to, 1, bytes, from->file) == bytes)
        return true;
    return feof(from->file) ? fail(error, "it is cut short; copy or export it again")
                            : fail(error, "cannot read it: %s", strerror(errno));
}

/* A pipe has no size, so the buffer grows as it goes. */
static bool read_stream(FILE *file, size_t limit, char **bytes, size_t *size, shoal_error *error) {
    for (size_t capacity = 1 << 16; !feof(file); capacity *= 2) {
        char *grown = realloc(*bytes, capacity + 1);
        if (!grown)
            return fail(error, "there is no memory to read it");
        *bytes = grown;
        *size += fread(grown + *size, 1, capacity - *size, file);
        grown[*size] = 0;
        if (ferror(file))
            return fail(error, "cannot read it: %s", strerror(errno));
        if (*size > limit)
            break;
    }
    return true;
}

bool read_file(const char *path, size_t limit, char **bytes, size_t *size, shoal_error *error) {
    *bytes = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return fail(error, "%s: cannot read it: %s", path, strerror(errno));
    struct stat status;
    const bool too_large = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) &&
                           (uint64_t)status.st_size > limit;
    bool ok = too_large || read_stream(file, limit, bytes, size, error);
    fclose(file);
    if (ok && (too_large || *size > limit))
        ok =
            fail(error, "it is over the limit of %.0f bytes; is it the right file?", (double)limit);
    if (ok)
        return true;
    free(*bytes);
    *bytes = NULL;
    return fail(error, "%s: %s", path, error->message);
}
