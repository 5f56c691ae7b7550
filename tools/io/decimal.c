/* Decimal numbers in text. strtod follows the locale and is slow, so it gets only the hard cases,
 * rewritten with no decimal mark. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/scanner.h"
#include "util/util.h"

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

/* Adds the digits that fit, and counts those that did not. */
static const char *take_digits(const char *at, uint64_t *digits, int32_t *dropped) {
    const uint64_t full = 1000000000000000000u;
    uint64_t sum = *digits;
    for (; is_digit(*at) && sum < full; at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    for (*dropped = 0; is_digit(*at); at++)
        ++*dropped;
    *digits = sum;
    return at;
}

/* Fortran writes a D for the E. */
static const char *take_exponent(const char *at, int32_t *exponent) {
    if ((*at | 0x20) != 'e' && (*at | 0x20) != 'd')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    int32_t size = 0;
    for (; is_digit(*digit); digit++)
        size = size < 100000 ? size * 10 + (*digit - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

/* How C, Python, R and spreadsheets write what is not a number. */
static const char *take_special(const char *at, decimal *number) {
    static const char *const names[] = {"infinity", "inf",  "nan(ind)", "nan",
                                        "#n/a",     "null", "n/a",      "na"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strncasecmp(at, names[i], strlen(names[i])) == 0) {
            number->special = i < 2 ? INFINITY : NAN;
            return at + strlen(names[i]);
        }
    }
    return NULL;
}

const char *parse_decimal(const char *text, bool comma_allowed, decimal *number) {
    *number = (decimal){.negative = *text == '-'};
    const char *first = text + (*text == '-' || *text == '+');
    if (*text == '\xE2' && strncmp(text, "\xE2\x88\x92", 3) == 0) { /* a typeset minus */
        number->negative = true;
        first += 3;
    }
    int32_t dropped;
    const char *at = take_digits(first, &number->digits, &dropped);
    const ptrdiff_t whole = at - first;
    ptrdiff_t places = 0;
    number->exponent = dropped;
    if (*at == '.' || (*at == ',' && comma_allowed && is_digit(at[1]))) {
        number->mark = *at++;
        const char *fraction = at;
        at = take_digits(fraction, &number->digits, &dropped);
        places = at - fraction;
        number->exponent -= (int32_t)places - dropped;
        number->grouped =
            number->mark == ',' && places == 3 && whole >= 1 && whole <= 3 && *first != '0';
    }
    return whole + places ? take_exponent(at, &number->exponent) : take_special(first, number);
}

/* Within two units in the last place, and exactly rounded if the digits fit a double. NaN if the
 * power of ten does not. */
static double estimate(const decimal *number) {
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (abs(number->exponent) >= (int32_t)COUNT(tens) || number->special != 0)
        return NAN;
    const double digits = (double)number->digits;
    const double size =
        number->exponent < 0 ? digits / tens[-number->exponent] : digits * tens[number->exponent];
    return number->negative ? -size : size;
}

double decimal_to_double(const decimal *number) {
    if (number->special != 0)
        return number->negative ? -number->special : number->special;
    const double quick = estimate(number);
    if (!isnan(quick) && number->digits < (uint64_t)1 << 53)
        return quick;
    char plain[48];
    snprintf(plain, sizeof plain, "%s%" PRIu64 "e%" PRId32, number->negative ? "-" : "",
             number->digits, number->exponent);
    return strtod(plain, NULL);
}

float decimal_to_float(const decimal *number) {
    const double quick = estimate(number);
    uint64_t bits;
    memcpy(&bits, &quick, sizeof bits);
    /* The estimate's error shows only when the 29 bits that a float drops are close to a half. */
    const bool near_tie = ((bits - 0x0FFFFFF8) & 0x1FFFFFFF) <= 16;
    return (float)(isnan(quick) || near_tie ? decimal_to_double(number) : quick);
}
