#include "cli/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "util/util.h"

static const option common_options[] = {
    {"threads", OPTION_INTEGER, "N", "threads to use (default: all)", 1, SHOAL_MAX_THREADS},
    {"isa", OPTION_TEXT, "NAME", "scalar, sse2, avx2, avx512 or neon (default: the best)", 0, 0},
    {"json", OPTION_FLAG, NULL, "print one JSON object", 0, 0},
    {"help", OPTION_FLAG, NULL, "print this help", 0, 0},
    {0},
};

bool option_given(const arguments *given, const char *name) {
    return json_object_get(given->options, name) != NULL;
}

const char *option_text(const arguments *given, const char *name, const char *fallback) {
    const json_t *value = json_object_get(given->options, name);
    return value ? json_string_value(value) : fallback;
}

double option_number(const arguments *given, const char *name, double fallback) {
    const json_t *value = json_object_get(given->options, name);
    return value ? json_number_value(value) : fallback;
}

int64_t option_integer(const arguments *given, const char *name, int64_t fallback) {
    const json_t *value = json_object_get(given->options, name);
    return value ? json_integer_value(value) : fallback;
}

/* The command's options and then the common ones, by number; NULL past the last. */
static const option *option_at(const command *chosen, size_t index) {
    for (size_t table = 0; table <= COUNT(chosen->options); table++) {
        const option *entry =
            table < COUNT(chosen->options) ? chosen->options[table] : common_options;
        for (; entry && entry->name; entry++)
            if (index-- == 0)
                return entry;
    }
    return NULL;
}

void command_print_help(const command *chosen, FILE *to) {
    fprintf(to, "Usage: shoal %s %s%s[OPTION...]\n\n%s\n\n", chosen->name, chosen->operands,
            *chosen->operands ? " " : "", chosen->summary);
    const option *entry;
    for (size_t i = 0; (entry = option_at(chosen, i)); i++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", entry->name, entry->value ? entry->value : "");
        fprintf(to, "  %-24s  %s\n", usage, entry->help);
    }
    fprintf(to, "\nExample:\n  %s\n", chosen->example);
}

static const option *find_option(const command *chosen, const char *name, size_t length) {
    const option *entry;
    for (size_t i = 0; (entry = option_at(chosen, i)); i++)
        if (strlen(entry->name) == length && strncmp(entry->name, name, length) == 0)
            break;
    return entry;
}

static bool store_value(const option *entry, const char *text, json_t *options,
                        shoal_error *error) {
    if (entry->kind == OPTION_TEXT) {
        /* A path need not be UTF-8. */
        json_object_set_new(options, entry->name, json_string_nocheck(text));
        return true;
    }
    char *end;
    const double number = strtod(text, &end);
    const bool integer = entry->kind == OPTION_INTEGER;
    if (end == text || *end || !(number >= entry->low && number <= entry->high) ||
        (integer && number != floor(number)))
        return fail(error, "--%s is \"%s\"; use a %snumber from %.15g to %.15g", entry->name, text,
                    integer ? "whole " : "", entry->low, entry->high);
    json_object_set_new(options, entry->name,
                        integer ? json_integer((json_int_t)number) : json_real(number));
    return true;
}

/* Operands are gathered at the front of words. */
static bool parse(const command *chosen, int32_t count, char **words, arguments *given,
                  shoal_error *error) {
    bool options_ended = false;
    for (int32_t i = 0; i < count; i++) {
        const char *word = strcmp(words[i], "-h") == 0 ? "--help" : words[i];
        if (options_ended || strncmp(word, "--", 2) != 0) {
            words[given->operand_count++] = words[i];
            continue;
        }
        if (!word[2]) {
            options_ended = true;
            continue;
        }
        const char *equals = strchr(word, '=');
        const option *entry = find_option(chosen, word + 2, strcspn(word + 2, "="));
        if (!entry)
            return fail(error, "%s is not an option; see shoal %s --help", word, chosen->name);
        if (entry->kind == OPTION_FLAG) {
            if (equals)
                return fail(error, "--%s takes no value", entry->name);
            json_object_set_new(given->options, entry->name, json_true());
        } else if (!equals && i + 1 == count) {
            return fail(error, "--%s needs a value: %s", entry->name, entry->help);
        } else if (!store_value(entry, equals ? equals + 1 : words[++i], given->options, error)) {
            return false;
        }
    }
    return true;
}

static bool choose_host(arguments *given, shoal_error *error) {
    shoal_host_defaults(&given->host, sizeof given->host);
    given->host.threads = (int32_t)option_integer(given, "threads", shoal_thread_count());
    const char *name = option_text(given, "isa", "auto");
    const char *best = shoal_isa_name(shoal_isa_best());
    for (shoal_isa isa = SHOAL_ISA_AUTO; shoal_isa_name(isa); isa++) {
        if (strcmp(name, shoal_isa_name(isa)) != 0)
            continue;
        given->host.isa = isa == SHOAL_ISA_AUTO ? shoal_isa_best() : isa;
        return shoal_isa_available(isa) ||
               fail(error, "this CPU lacks %s; use %s, or leave --isa out", name, best);
    }
    return fail(error, "--isa is \"%s\"; use scalar, sse2, avx2, avx512 or neon", name);
}

static bool check_operands(const command *chosen, const arguments *given, shoal_error *error) {
    if (given->operand_count < chosen->least_operands)
        return fail(error, "it needs %s, as in: %s", chosen->operands, chosen->example);
    if (given->operand_count > chosen->most_operands)
        return fail(error, "\"%s\" is one argument too many; see shoal %s --help",
                    given->operands[chosen->most_operands], chosen->name);
    return true;
}

exit_status command_main(const command *chosen, int32_t count, char **words) {
    arguments given = {.operands = words, .options = json_object()};
    /* Looked for first, so that even a usage error is reported in JSON. */
    for (int32_t i = 0; i < count; i++)
        given.json = given.json || strcmp(words[i], "--json") == 0;

    shoal_error error = {{0}};
    json_t *report = json_object();
    exit_status status = EXIT_BAD_INPUT;
    const bool parsed = parse(chosen, count, words, &given, &error);
    if (parsed && option_given(&given, "help")) {
        command_print_help(chosen, stdout);
        given.json = false;
        status = EXIT_FINE;
    } else if (parsed && check_operands(chosen, &given, &error) && choose_host(&given, &error)) {
        status = chosen->run(&given, report, &error);
    }

    if (status == EXIT_BAD_INPUT) {
        fprintf(stderr, "shoal %s: %s\n", chosen->name, error.message);
        json_object_set_new(report, "error", json_text(error.message));
    }
    if (given.json) {
        json_dumpf(report, stdout, JSON_INDENT(2));
        putchar('\n');
    }
    json_decref(report);
    json_decref(given.options);
    return status;
}
