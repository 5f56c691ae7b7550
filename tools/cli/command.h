/* What a command of the program is. It declares its options; parsing, help, the host and the exit
 * status are shared. */
#ifndef SHOAL_CLI_COMMAND_H
#define SHOAL_CLI_COMMAND_H

#include <jansson.h>
#include <shoal.h>
#include <stdio.h>

typedef enum exit_status {
    EXIT_FINE = 0,
    EXIT_MISMATCH = 1,
    EXIT_BAD_INPUT = 2
} exit_status;

typedef enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_INTEGER,
    OPTION_NUMBER
} option_kind;

/* Tables of these end with one that has no name. */
typedef struct option {
    const char *name; /* without its dashes */
    option_kind kind;
    const char *value; /* what help calls its value, such as "FILE" */
    const char *help;
    double low, high; /* the range of an integer or a number */
} option;

typedef struct arguments {
    char **operands;
    int32_t operand_count;
    /* The options that were given, by name: true, a string, an integer or a real. */
    json_t *options;
    shoal_host host; /* from --threads and --isa */
    bool json;       /* print nothing: the report is the output */
} arguments;

typedef struct command {
    const char *name;
    const char *operands; /* for help, such as "SCENE FRAMES..." */
    const char *summary;
    const char *example;
    int32_t least_operands, most_operands;
    const option *options[4]; /* its own table, then any that it shares with other commands */

    /* Puts its results in the report, and prints them for people unless --json was given. With
     * EXIT_BAD_INPUT it says why in the error. */
    exit_status (*run)(const arguments *given, json_t *report, shoal_error *error);
} command;

bool option_given(const arguments *given, const char *name);

/* An option's value, or the fallback where it was not given. */
const char *option_text(const arguments *given, const char *name, const char *fallback);
double option_number(const arguments *given, const char *name, double fallback);
int64_t option_integer(const arguments *given, const char *name, int64_t fallback);

/* Parses what follows the command's name, runs it, and prints its report or its error. */
exit_status command_main(const command *chosen, int32_t count, char **words);

void command_print_help(const command *chosen, FILE *to);

#endif
