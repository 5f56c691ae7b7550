#include "io/scanner.h"

#include <string.h>

enum {
    LONGEST_FIELD = 512
};

/* Numbers are ASCII, so each UTF-16 unit becomes one byte. */
static size_t read_utf16(scanner *text, char *to, size_t room) {
    const size_t count = fread(to, 2, room / 2, text->file);
    const size_t low = text->encoding == ENCODING_UTF16_BIG;
    for (size_t i = 0; i < count; i++) {
        const int32_t unit = (uint8_t)to[2 * i + low] | (uint8_t)to[2 * i + 1 - low] << 8;
        to[i] = (char)(unit < 0x80 ? unit : unit == 0x2212 ? '-' : unit == 0xA0 ? ' ' : '?');
    }
    return count;
}

/* Brings at least this many bytes into the window, if the file has them. A NUL follows them. */
static void look_ahead(scanner *text, ptrdiff_t wanted) {
    if (text->end - text->at >= wanted || feof(text->file))
        return;
    size_t held = (size_t)(text->end - text->at);
    memmove(text->window, text->at, held);
    char *to = text->window + held;
    held += text->encoding == ENCODING_BYTES ? fread(to, 1, SCANNER_WINDOW - held, text->file)
                                             : read_utf16(text, to, SCANNER_WINDOW - held);
    text->window[held] = 0;
    text->at = text->window;
    text->end = text->window + held;
}

void scanner_start(scanner *text, FILE *file) {
    char mark[3] = {0};
    rewind(file);
    const size_t length = fread(mark, 1, sizeof mark, file);
    text->encoding = memcmp(mark, "\xFF\xFE", 2) == 0   ? ENCODING_UTF16_LITTLE
                     : memcmp(mark, "\xFE\xFF", 2) == 0 ? ENCODING_UTF16_BIG
                                                        : ENCODING_BYTES;
    if (length < 3 || memcmp(mark, "\xEF\xBB\xBF", 3) != 0)
        fseek(file, text->encoding == ENCODING_BYTES ? 0 : 2, SEEK_SET);
    text->file = file;
    text->line = 0;
    text->line_ended = true;
    text->comma_separates = false;
    text->at = text->end = text->window;
    text->window[0] = 0;
}

static bool is_line_end(char letter) {
    return letter == '\n' || letter == '\r';
}

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t';
}

/* A spreadsheet's #N/A, #VALUE! or #NAME? is a field and no comment. */
static bool starts_comment(const char *at) {
    if (*at != '#')
        return *at == '%' || (*at == '/' && at[1] == '/');
    const size_t capitals = strspn(at + 1, "ADEFILMNRUV/0");
    return !(capitals && (at[1 + capitals] == '!' || at[1 + capitals] == '?')) &&
           strncmp(at, "#N/A", 4) != 0;
}

/* Commas part the fields unless something else does: a semicolon, a bar, or bare white space with
 * no more than one comma to each field. */
void scanner_learn_commas(scanner *text) {
    look_ahead(text, SCANNER_WINDOW / 4);
    int32_t commas = 0, gaps = 0;
    bool quoted = false, spaced = false, others = false;
    char previous = ',';
    for (const char *at = text->at; *at && !is_line_end(*at); at++) {
        if (!quoted && is_blank(*at)) {
            spaced = true;
            continue;
        }
        if (!quoted && spaced && starts_comment(at))
            break;
        if (!quoted) {
            commas += *at == ',';
            gaps += spaced && previous != ',' && *at != ',';
            others = others || *at == ';' || *at == '|';
        }
        quoted = quoted != (*at == '"');
        previous = *at;
        spaced = false;
    }
    text->comma_separates = !others && commas > (gaps ? gaps + 1 : 0);
}

static bool is_separator(const scanner *text, char letter) {
    return letter == ',' ? text->comma_separates : letter == ';' || letter == '|';
}

/* The bytes of padding that start here: white space, a no-break space, or DOS's end of file. */
static int32_t padding_at(const char *at) {
    if (is_blank(*at) || *at == '\x1A' || *at == '\f' || *at == '\xA0')
        return 1;
    return *at == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

static bool ends_field(const scanner *text, const char *at) {
    return padding_at(at) || is_line_end(*at) || is_separator(text, *at) || at == text->end;
}

static bool take_number(scanner *text) {
    const char *at = text->at;
    const bool quoted = *at == '"';
    if (quoted)
        at += 1 + strspn(at + 1, " ");
    at = parse_decimal(at, quoted || !text->comma_separates, &text->number);
    if (at && quoted) {
        at += strspn(at, " ");
        at = *at == '"' ? at + 1 : NULL;
    }
    if (!at || at - text->at >= LONGEST_FIELD - 2 || !ends_field(text, at))
        return false;
    text->at = at;
    return true;
}

/* A key may have an equals sign or a colon after it, which ends the word. */
static void take_word(scanner *text) {
    size_t length = 0;
    char letter;
    do {
        letter = *text->at++;
        if (length + 1 < sizeof text->word && letter != '"')
            text->word[length++] = (char)(letter >= ' ' && letter <= '~' ? letter : '?');
        look_ahead(text, 2);
    } while (!ends_field(text, text->at) && letter != '=' && letter != ':');
    text->word[length] = 0;
}

static void skip_comment(scanner *text) {
    while (text->at < text->end && !is_line_end(*text->at)) {
        text->at++;
        look_ahead(text, 2);
    }
}

token scanner_next(scanner *text) {
    const bool line_start = text->line_ended;
    text->line += line_start;
    text->line_ended = false;
    for (text->separators = 0;;) {
        look_ahead(text, LONGEST_FIELD);
        const char *at = text->at;
        const int32_t padding = padding_at(at);
        if (padding) {
            text->at += padding;
        } else if (is_separator(text, *at)) {
            text->at++;
            text->separators++;
        } else if (is_line_end(*at) || at == text->end) {
            text->line_ended = true;
            if (at == text->end)
                return line_start ? TOKEN_FILE_END : TOKEN_LINE_END;
            text->at += 1 + (*at == '\r' && at[1] == '\n');
            return TOKEN_LINE_END;
        } else if (take_number(text)) {
            return TOKEN_NUMBER;
        } else if (starts_comment(at)) {
            skip_comment(text);
        } else if (*at == '"' && at[1] == '"') { /* an empty field, in quotes */
            text->at += 2;
        } else {
            take_word(text);
            return TOKEN_WORD;
        }
    }
}
