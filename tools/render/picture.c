#include "render/picture.h"

#include <stdlib.h>

#include "io/io.h"
#include "util/util.h"

/* A byte for each of eight rows, from the top, with five columns in its low bits. */
static const uint64_t font[128] = {
    ['!'] = 0x0404040404000400,  ['"'] = 0x0A0A000000000000, ['%'] = 0x1919020408131300,
    ['\''] = 0x0404000000000000, ['('] = 0x0204080808040200, [')'] = 0x0804020202040800,
    ['*'] = 0x00150E1F0E150000,  ['+'] = 0x0004041F04040000, [','] = 0x0000000000040408,
    ['-'] = 0x0000000F00000000,  ['.'] = 0x0000000000000400, ['/'] = 0x0101020408101000,
    ['0'] = 0x0E11111111110E00,  ['1'] = 0x040C040404040E00, ['2'] = 0x0E11010608101F00,
    ['3'] = 0x0E11010601110E00,  ['4'] = 0x02060A121F020200, ['5'] = 0x1F101E0101110E00,
    ['6'] = 0x0E10101E11110E00,  ['7'] = 0x1F01020204040400, ['8'] = 0x0E11110E11110E00,
    ['9'] = 0x0E11110F01010E00,  [':'] = 0x0000040000040000, [';'] = 0x0000040000040408,
    ['<'] = 0x0102040804020100,  ['='] = 0x00001F001F000000, ['>'] = 0x1008040204081000,
    ['?'] = 0x0E11010604000400,  ['A'] = 0x040A11111F111100, ['B'] = 0x1E11111E11111E00,
    ['C'] = 0x0E11101010110E00,  ['D'] = 0x1E11111111111E00, ['E'] = 0x1F10101E10101F00,
    ['F'] = 0x1F10101E10101000,  ['G'] = 0x0E11101311110E00, ['H'] = 0x1111111F11111100,
    ['I'] = 0x0E04040404040E00,  ['J'] = 0x0101010101110E00, ['K'] = 0x1112141814121100,
    ['L'] = 0x1010101010101F00,  ['M'] = 0x111B151511111100, ['N'] = 0x1119191513131100,
    ['O'] = 0x0E11111111110E00,  ['P'] = 0x1E11111E10101000, ['Q'] = 0x0E11111115120D00,
    ['R'] = 0x1E11111E12111100,  ['S'] = 0x0E11100E01110E00, ['T'] = 0x1F04040404040400,
    ['U'] = 0x1111111111110E00,  ['V'] = 0x1111110A0A040400, ['W'] = 0x11111115151B1100,
    ['X'] = 0x11110A040A111100,  ['Y'] = 0x11110A0404040400, ['Z'] = 0x1F01020408101F00,
    ['['] = 0x0E08080808080E00,  [']'] = 0x0E02020202020E00, ['^'] = 0x040A110000000000,
    ['_'] = 0x000000000000001F,  ['a'] = 0x00000E010F110F00, ['b'] = 0x10101E1111111E00,
    ['c'] = 0x00000F1010100F00,  ['d'] = 0x01010F1111110F00, ['e'] = 0x00000E111F100F00,
    ['f'] = 0x07081E0808080800,  ['g'] = 0x00000F11110F011E, ['h'] = 0x10101E1111111100,
    ['i'] = 0x04000C0404040E00,  ['j'] = 0x020006020202021C, ['k'] = 0x101011121C121100,
    ['l'] = 0x0C04040404040E00,  ['m'] = 0x00001E1515151500, ['n'] = 0x00001E1111111100,
    ['o'] = 0x00000E1111110E00,  ['p'] = 0x00001E11111E1010, ['q'] = 0x00000F11110F0101,
    ['r'] = 0x0000171810101000,  ['s'] = 0x00000F100E011E00, ['t'] = 0x08081E0808080700,
    ['u'] = 0x0000111111110F00,  ['v'] = 0x000011110A0A0400, ['w'] = 0x0000111115150A00,
    ['x'] = 0x0000110A040A1100,  ['y'] = 0x00001111110F011E, ['z'] = 0x00001F0204081F00,
    ['|'] = 0x0404040404040404,
};

bool picture_create(picture *made, int32_t width, int32_t height, shoal_error *error) {
    *made = (picture){calloc((size_t)width * (size_t)height, sizeof(pixel)), width, height};
    return made->pixels ||
           fail(error, "there is no memory for a %d x %d picture; use a smaller one", width,
                height);
}

void picture_free(picture *image) {
    free(image->pixels);
    *image = (picture){0};
}

void picture_fill(picture *image, int32_t x, int32_t y, int32_t width, int32_t height, pixel ink) {
    for (int32_t row = y < 0 ? 0 : y; row < y + height && row < image->height; row++)
        for (int32_t column = x < 0 ? 0 : x; column < x + width && column < image->width; column++)
            image->pixels[(ptrdiff_t)row * image->width + column] = ink;
}

void picture_text(picture *image, int32_t x, int32_t y, int32_t scale, const char *text,
                  pixel ink) {
    for (; *text && x < image->width; text++, x += GLYPH_WIDTH * scale) {
        const uint8_t code = (uint8_t)*text;
        const bool known = code == ' ' || (code < COUNT(font) && font[code]);
        const uint64_t glyph = font[known ? code : '?'];
        for (int32_t row = 0; row < GLYPH_HEIGHT; row++)
            for (int32_t column = 0; column < 5; column++)
                if (glyph >> (8 * (7 - row) + 4 - column) & 1)
                    picture_fill(image, x + column * scale, y + row * scale, scale, scale, ink);
    }
}

bool picture_write(const picture *image, const char *path, shoal_error *error) {
    _Static_assert(sizeof(pixel) == 3, "pixels must pack");
    return write_picture(path, (const uint8_t *)image->pixels, image->width, image->height, error);
}
