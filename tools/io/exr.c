/* OpenEXR, through tinyexr. */
#include "io/sink.h"
#include "io/source.h"
#include "util/util.h"

#if HAVE_TINYEXR

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <tinyexr.h>

enum {
    BEST_RATIO = 1032 /* deflate's; RLE and PIZ do less */
};

bool have_exr(shoal_error *error) {
    (void)error;
    return true;
}

/* ---- Reading ---- */

static bool refuse(int status, const char *reason, shoal_error *error) {
    const char *words = reason ? reason : "no reason given";
    explain(error, "it is %s (%.*s); export it again, with ZIP, PIZ or no compression",
            status == TINYEXR_ERROR_UNSUPPORTED_FORMAT || strstr(words, "ompression")
                ? "a kind of EXR that tinyexr cannot read"
                : "damaged or cut short",
            (int)strcspn(words, "\n"), words);
    if (reason)
        FreeEXRErrorMessage(reason);
    return false;
}

static int32_t channel_named(const EXRHeader *header, const char *name) {
    int32_t found = -1;
    for (int32_t i = 0; i < header->num_channels; i++)
        if (strcmp(header->channels[i].name, name) == 0 ||
            (found < 0 && strcasecmp(header->channels[i].name, name) == 0))
            found = i;
    return found;
}

/* Always by name: files list channels alphabetically, so the first is usually alpha. */
static bool find_channel(const EXRHeader *header, const char *wanted, int32_t *channel,
                         shoal_error *error) {
    static const char *const numbered[] = {"R", "G", "B", "A"};
    const bool is_number = *wanted >= '0' && *wanted <= '3' && !wanted[1];
    const char *name = is_number ? numbered[*wanted - '0'] : *wanted ? wanted : "R";
    *channel = channel_named(header, name);
    if (*channel < 0 && strcasecmp(name, "R") == 0)
        *channel = header->num_channels == 1 ? 0 : channel_named(header, "Y");
    if (*channel >= 0)
        return true;
    explain(error, "it has no channel %s; give --channel one of:", name);
    for (int32_t i = 0; i < header->num_channels && i < 16; i++)
        explain(error, "%s %.40s", error->message, header->channels[i].name);
    return false;
}

static sample_type type_of(const EXRChannelInfo *channel) {
    return channel->pixel_type == TINYEXR_PIXELTYPE_HALF    ? SAMPLE_F16
           : channel->pixel_type == TINYEXR_PIXELTYPE_FLOAT ? SAMPLE_F32
                                                            : SAMPLE_U32;
}

/* tinyexr allocates whatever the header claims, so the claim is checked first. */
static bool check_header(const source *from, const EXRHeader *header, shoal_error *error) {
    const EXRBox2i *window = &header->data_window;
    const int64_t width = (int64_t)window->max_x - window->min_x + 1;
    const int64_t height = (int64_t)window->max_y - window->min_y + 1;
    if (!check_sides(width, height, error) ||
        (header->tiled && !check_sides(header->tile_size_x, header->tile_size_y, error)))
        return false;
    int64_t cell = 0;
    for (int32_t i = 0; i < header->num_channels; i++) {
        const EXRChannelInfo *channel = &header->channels[i];
        if (channel->x_sampling != 1 || channel->y_sampling != 1 || channel->pixel_type < 0 ||
            channel->pixel_type > TINYEXR_PIXELTYPE_FLOAT)
            return fail(error,
                        "a channel is subsampled or of no known type; export plain RGB or Y");
        cell += sample_bytes(type_of(channel));
    }
    const int64_t ratio = header->compression_type == TINYEXR_COMPRESSIONTYPE_NONE ? 1 : BEST_RATIO;
    if (width * height * cell > from->size * ratio || header->chunk_count > from->size / 8)
        return fail(error,
                    "it is cut short: %" PRId64 " bytes cannot hold %" PRId64 "x%" PRId64
                    "; copy or export it again",
                    from->size, width, height);
    return true;
}

/* A picture in scanlines is taken as one tile. */
static bool gather(const EXRHeader *header, const EXRImage *image, int32_t channel, plane *into,
                   shoal_error *error) {
    const EXRTile whole = {.width = image->width, .height = image->height, .images = image->images};
    const EXRTile *tiles = header->tiled ? image->tiles : &whole;
    const int64_t pitch = header->tiled ? header->tile_size_x : image->width;
    const int64_t bytes = sample_bytes(into->stored);
    int64_t covered = 0;
    for (int32_t i = 0; tiles && i < (header->tiled ? image->num_tiles : 1); i++) {
        const EXRTile *tile = &tiles[i];
        const int64_t x = tile->offset_x * pitch, y = (int64_t)tile->offset_y * header->tile_size_y;
        if (!tile->images || x < 0 || y < 0 || tile->width < 1 || x + tile->width > into->width ||
            y + tile->height > into->height)
            break;
        for (int64_t row = 0; row < tile->height; row++)
            convert_samples(into->stored, tile->images[channel] + row * pitch * bytes,
                            (size_t)bytes, tile->width, plane_row(into, y + row) + x);
        covered += (int64_t)tile->width * tile->height;
    }
    return covered == (int64_t)plane_cells(into) ||
           fail(error, "its tiles do not cover it; export it again");
}

static bool is_text(const uint8_t *value, size_t size, const char *text) {
    return size == strlen(text) && memcmp(value, text, size) == 0;
}

/* tinyexr aborts the program if either of two attributes is damaged, so they are looked at first.
 * After 8 bytes, each attribute is a name, a type, a 32-bit size and a value. */
static bool attributes_are_sound(const uint8_t *bytes, size_t size, bool tiled) {
    bool has_tiles = false;
    for (size_t at = 8; at < size && bytes[at];) {
        const char *name = (const char *)bytes + at;
        for (int32_t i = 0; i < 2 && at < size; i++)
            at += strnlen((const char *)bytes + at, size - at) + 1;
        uint32_t length;
        if (at + sizeof length > size)
            return false;
        memcpy(&length, bytes + at, sizeof length);
        const uint8_t *value = bytes + at + sizeof length;
        at += sizeof length + length;
        if (at > size)
            return false;
        if (strcmp(name, "type") == 0 &&
            !is_text(value, length, tiled ? "tiledimage" : "scanlineimage"))
            return false;
        if (strcmp(name, "tiles") == 0) {
            /* The last byte is two modes: of levels, 0 to 2, and of rounding, 0 or 1. */
            if (length != 9 || (value[8] & 0x0F) > 2 || value[8] >> 4 > 1)
                return false;
            has_tiles = true;
        }
    }
    return has_tiles || !tiled;
}

/* A table of offsets runs from the header to the first block. A block starts with its place (one
 * word, or four for a tile) and its length. */
static bool blocks_are_present(const uint8_t *bytes, size_t size, const EXRHeader *header) {
    const size_t lead = header->tiled ? 20 : 8;
    uint64_t first = size, offset;
    for (size_t at = 8 + (size_t)header->header_len; at < first; at += sizeof offset) {
        uint32_t length;
        if (at + sizeof offset > first)
            return false;
        memcpy(&offset, bytes + at, sizeof offset);
        if (offset <= at || offset > size - lead)
            return false;
        memcpy(&length, bytes + offset + lead - sizeof length, sizeof length);
        if (length > size - lead - offset)
            return false;
        first = offset < first ? offset : first;
    }
    return first < size;
}

static bool decode(const source *from, const uint8_t *bytes, EXRHeader *header, plane *into,
                   shoal_error *error) {
    const size_t size = (size_t)from->size;
    const char *reason = NULL;
    EXRVersion version;
    int status = ParseEXRVersionFromMemory(&version, bytes, size);
    if (status == TINYEXR_SUCCESS && (version.multipart || version.non_image))
        return fail(error, "it is a multi-part or deep EXR; export one flat picture");
    if (status == TINYEXR_SUCCESS && !attributes_are_sound(bytes, size, version.tiled))
        return fail(error, "its header is damaged or cut short; copy or export it again");
    if (status == TINYEXR_SUCCESS)
        status = ParseEXRHeaderFromMemory(header, &version, bytes, size, &reason);
    if (status != TINYEXR_SUCCESS)
        return refuse(status, reason, error);
    int32_t channel;
    if (!check_header(from, header, error) ||
        !find_channel(header, from->options->channel, &channel, error))
        return false;
    if (!blocks_are_present(bytes, size, header))
        return fail(error, "it is cut short; copy or export it again");
    into->stored = type_of(&header->channels[channel]);
    /* Line order is only the order of storage, but tinyexr would turn the picture over for it. */
    header->line_order = 0;
    EXRImage image;
    InitEXRImage(&image);
    status = LoadEXRImageFromMemory(&image, header, bytes, size, &reason);
    if (status != TINYEXR_SUCCESS) /* it has freed the image itself */
        return refuse(status, reason, error);
    const bool ok = plane_reserve(into, image.width, image.height, error) &&
                    gather(header, &image, channel, into, error);
    FreeEXRImage(&image);
    return ok;
}

bool read_exr(source *from, plane *into, shoal_error *error) {
    uint8_t *bytes = allocate_large((size_t)from->size);
    if (!bytes)
        return fail(error, "there is no memory to read it");
    EXRHeader header;
    InitEXRHeader(&header);
    into->format = "EXR";
    from->top_first = true;
    const bool ok = source_read_at(from, 0, bytes, (size_t)from->size, error) &&
                    decode(from, bytes, &header, into, error);
    FreeEXRHeader(&header);
    free(bytes);
    return ok;
}

/* ---- Writing ---- */

static bool save(FILE *file, const plane *planes, int32_t count, shoal_error *error) {
    EXRChannelInfo channels[4] = {0};
    unsigned char *images[4];
    int types[4];
    for (int32_t i = 0; i < count; i++) {
        /* Names must be in alphabetical order, which is RGBA backwards. */
        const int32_t layer = count - 1 - i;
        channels[i].name[0] = "RGBA"[layer];
        images[i] = (unsigned char *)planes[layer].data;
        types[i] = TINYEXR_PIXELTYPE_FLOAT;
    }
    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = count;
    header.channels = channels;
    header.pixel_types = header.requested_pixel_types = types;
    header.compression_type = TINYEXR_COMPRESSIONTYPE_NONE; /* ZIP saves little on floats */
    const EXRImage image = {
        .images = images, .width = planes->width, .height = planes->height, .num_channels = count};
    unsigned char *bytes = NULL;
    const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, NULL);
    if (!bytes)
        return fail(error, "tinyexr could not encode it; use .npy");
    fwrite(bytes, 1, size, file);
    free(bytes);
    return true;
}

bool encode_exr(FILE *file, const layers *image, shoal_error *error) {
    plane planes[4] = {0};
    bool ok = true;
    for (int32_t i = 0; ok && i < image->count; i++) {
        ok = plane_create(&planes[i], image->width, image->height, error);
        const layers one = {&image->views[i], 1, image->width, image->height};
        for (int32_t y = 0; ok && y < image->height; y++)
            interleave_row(&one, image->height - 1 - y, SHOAL_FLOAT32, plane_row(&planes[i], y));
    }
    ok = ok && save(file, planes, image->count, error);
    for (int32_t i = 0; i < image->count; i++)
        plane_free(&planes[i]);
    return ok;
}

#else

bool have_exr(shoal_error *error) {
    return fail(error, "EXR needs tinyexr, which this build lacks; install it (Debian: "
                       "libtinyexr-dev) and configure again, or use .npy or raw");
}

bool read_exr(source *from, plane *into, shoal_error *error) {
    (void)from, (void)into;
    return have_exr(error);
}

bool encode_exr(FILE *file, const layers *image, shoal_error *error) {
    (void)file, (void)image;
    return have_exr(error);
}

#endif
