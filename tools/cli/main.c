/* The program: finds the command and hands over to it. */
#include <string.h>

#include "cli/command.h"

/* Each is defined in the file of its name. */
extern const command run_command, render_command, validate_command, compare_command, pack_command,
    bake_command, info_command, bench_command;

static const command *const commands[] = {&run_command,     &render_command, &validate_command,
                                          &compare_command, &pack_command,   &bake_command,
                                          &info_command,    &bench_command,  NULL};

static void print_help(FILE *to) {
    fputs("Usage: shoal COMMAND [ARGUMENT...]\n\n"
          "The CPU twin of a GPU water simulation.\n\n",
          to);
    for (const command *const *each = commands; *each; each++)
        fprintf(to, "  %-10s %s\n  %-10s   %s\n", (*each)->name, (*each)->summary, "",
                (*each)->example);
    fputs("\n`shoal COMMAND --help` lists a command's options, and `shoal --version` the build.\n"
          "Exit status: 0 fine, 1 a mismatch, 2 bad input or usage.\n",
          to);
}

static exit_status run(int32_t count, char **words) {
    if (count == 0) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0) {
        print_help(stdout);
        return EXIT_FINE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("shoal %s (numerics version %d, %s)\n", shoal_version(), shoal_numerics_version(),
               shoal_isa_name(shoal_isa_best()));
        return EXIT_FINE;
    }
    for (const command *const *each = commands; *each; each++)
        if (strcmp(words[0], (*each)->name) == 0)
            return command_main(*each, count - 1, words + 1);
    fprintf(stderr, "shoal: \"%s\" is not a command; see shoal --help\n", words[0]);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    const exit_status status = run(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("shoal: cannot write the output");
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}
