/* Splits a text file into numbers, words and line ends, whatever the locale. It holds a fixed
 * window of the file, so a line may be of any length. */
#ifndef SHOAL_IO_SCANNER_H
#define SHOAL_IO_SCANNER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* digits * 10^exponent, keeping the first 19 digits. */
typedef struct decimal {
    uint64_t digits;
    int32_t exponent;
    bool negative;
    double special; /* NaN or an infinity that was spelled out; else 0 */
    char mark;      /* the decimal point or comma; 0 if there was none */
    bool grouped;   /* written like 1,234, whose comma might mark thousands */
} decimal;

/* Reads a number with a point, or a comma if that is allowed. Returns its end, or NULL. */
const char *parse_decimal(const char *text, bool comma_allowed, decimal *number);
double decimal_to_double(const decimal *number);
float decimal_to_float(const decimal *number); /* the double, rounded; but faster */

typedef enum token {
    TOKEN_NUMBER,
    TOKEN_WORD,
    TOKEN_LINE_END,
    TOKEN_FILE_END /* always comes after a line end */
} token;

enum {
    SCANNER_WINDOW = 1 << 16
};

typedef struct scanner {
    /* The latest token. */
    int64_t line; /* from 1 */
    decimal number;
    char word[40];      /* the start of a word, fit to print */
    int64_t separators; /* the commas, semicolons and bars that came just before it */

    FILE *file;
    enum {
        ENCODING_BYTES,
        ENCODING_UTF16_LITTLE,
        ENCODING_UTF16_BIG
    } encoding;
    bool comma_separates, line_ended;
    const char *at, *end;
    char window[SCANNER_WINDOW + 8];
} scanner;

/* Starts at the file's beginning, past any byte-order mark. */
void scanner_start(scanner *text, FILE *file);

/* Decides from the coming line whether commas part fields or are decimal marks. */
void scanner_learn_commas(scanner *text);

/* Comments, from # or % or // to the end of the line, are passed over. */
token scanner_next(scanner *text);

#endif
