/* shoal bench: what this machine can do. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/machine.h"
#include "bench/measure.h"
#include "cli/command.h"
#include "util/util.h"

static const option bench_options[] = {
    {"features", OPTION_TEXT, "LIST", "what to time, such as shader,tick (default: all)", 0, 0},
    {"size", OPTION_TEXT, "LIST", "grids, such as 512,1000x777 (default: 64 to 4096)", 0, 0},
    {"every-isa", OPTION_FLAG, NULL, "time each instruction set that this CPU has", 0, 0},
    {"seconds", OPTION_NUMBER, "S", "how long to repeat each timing (default: 0.1)", 0, 3600},
    {"budget", OPTION_NUMBER, "MS", "find the largest grid that fits this (default: 2)", 0.001,
     100},
    {"terrain", OPTION_TEXT, "FILE", "time on this, stretched to each size (default: a beach)", 0,
     0},
    {"list", OPTION_FLAG, NULL, "list the features", 0, 0},
    {"scene-out", OPTION_TEXT, "DIR", "only write the scene there, at one --size", 0, 0},
    {0},
};

enum {
    MOST_CHOICES = 64
};

typedef struct choices {
    const feature *features[MOST_CHOICES];
    int32_t sizes[MOST_CHOICES][2];
    shoal_host hosts[2 * SHOAL_ISA_COUNT];
    int32_t feature_count, size_count, host_count;
    const plane *terrain; /* or NULL for the beach */
} choices;

static const feature *find_feature(const char *name, size_t length) {
    for (const feature *each = features; each->name; each++)
        if (strlen(each->name) == length && strncmp(each->name, name, length) == 0)
            return each;
    return NULL;
}

static bool choose_features(const char *list, choices *chosen, shoal_error *error) {
    for (const feature *each = features; !list && each->name; each++)
        chosen->features[chosen->feature_count++] = each;
    while (list) {
        const size_t length = strcspn(list, ",");
        const feature *found = find_feature(list, length);
        if (!found || chosen->feature_count == MOST_CHOICES)
            return fail(error,
                        "\"%.*s\" is not a feature, or is one too many; see shoal bench --list",
                        (int)length, list);
        chosen->features[chosen->feature_count++] = found;
        list = list[length] ? list + length + 1 : NULL;
    }
    return true;
}

static bool choose_sizes(const char *list, choices *chosen, shoal_error *error) {
    for (const char *at = list; at;) {
        char *end;
        const long width = strtol(at, &end, 10);
        const long height = *end == 'x' ? strtol(end + 1, &end, 10) : width;
        if ((*end && *end != ',') || width < 1 || height < 1 || width > SHOAL_COAST_MAX_SIDE ||
            height > SHOAL_COAST_MAX_SIDE || chosen->size_count == MOST_CHOICES)
            return fail(error,
                        "--size is \"%s\"; use up to %d sizes such as 512,1000x777, with "
                        "sides from 1 to %d",
                        list, MOST_CHOICES, SHOAL_COAST_MAX_SIDE);
        chosen->sizes[chosen->size_count][0] = (int32_t)width;
        chosen->sizes[chosen->size_count++][1] = (int32_t)height;
        at = *end ? end + 1 : NULL;
    }
    return true;
}

/* One thread and all of them, unless told how many. */
static void choose_hosts(const arguments *given, choices *chosen) {
    for (shoal_isa isa = SHOAL_ISA_SCALAR; isa < SHOAL_ISA_COUNT; isa++) {
        if (option_given(given, "every-isa") ? !shoal_isa_available(isa) : isa != given->host.isa)
            continue;
        shoal_host host = given->host;
        host.isa = isa;
        if (!option_given(given, "threads") && host.threads > 1) {
            chosen->hosts[chosen->host_count] = host;
            chosen->hosts[chosen->host_count++].threads = 1;
        }
        chosen->hosts[chosen->host_count++] = host;
    }
}

static bool time_features(const arguments *given, const choices *chosen, const beach *scene,
                          const shoal_host *host, json_t *results, shoal_error *error) {
    const double operations = machine_operations(host);
    const double bandwidth = machine_bandwidth(host, (int64_t)scene->width * scene->height);
    if (!given->json)
        printf("\n%dx%d, %s, %d thread%s: at most %.0f Gop/s and %.1f GB/s\n"
               "  feature    median ms     p99 ms    Mcell/s  B/cell  of the limit     hash\n",
               scene->width, scene->height, shoal_isa_name(host->isa), host->threads,
               host->threads > 1 ? "s" : "", operations / 1e9, bandwidth / 1e9);
    for (int32_t i = 0; i < chosen->feature_count; i++) {
        const feature *what = chosen->features[i];
        timing result;
        if (!measure(what, scene, host, option_number(given, "seconds", 0.1), &result, error))
            return false;
        const double arithmetic = result.cells_per_second * what->operations / operations;
        const double memory =
            bandwidth > 0 ? result.cells_per_second * what->traffic / bandwidth : 0;
        const double share = fmax(arithmetic, memory);
        const char *limit = share == 0 ? NULL : arithmetic > memory ? "arithmetic" : "memory";
        json_array_append_new(
            results,
            json_pack(
                "{s:s, s:i, s:i, s:s, s:i, s:f, s:f, s:i, s:f, s:f, s:s?, s:o, s:f, s:f, s:o}",
                "feature", what->name, "width", scene->width, "height", scene->height, "isa",
                shoal_isa_name(host->isa), "threads", host->threads, "median_seconds",
                result.median, "p99_seconds", result.p99, "samples", result.samples,
                "cells_per_second", result.cells_per_second, "bytes_per_cell",
                result.bytes_per_cell, "limit", limit, "share_of_limit",
                limit ? json_real(share) : json_null(), "machine_operations_per_second", operations,
                "machine_bytes_per_second", bandwidth, "hash", json_hash(result.hash)));
        if (given->json)
            continue;
        char used[32] = "";
        if (limit)
            snprintf(used, sizeof used, "%3.0f%% %s", 100 * share, limit);
        printf("  %-9s %10.4f %10.4f %10.1f %7.1f  %-15s  %016" PRIx64 "\n", what->name,
               1e3 * result.median, 1e3 * result.p99, result.cells_per_second / 1e6,
               result.bytes_per_cell, used, result.hash);
        fflush(stdout);
    }
    return true;
}

static bool find_largest(const arguments *given, const choices *chosen, json_t *report,
                         shoal_error *error) {
    const double budget = option_number(given, "budget", 2);
    json_t *grids = json_array();
    json_object_set_new(report, "budget_ms", json_real(budget));
    json_object_set_new(report, "largest_grids", grids);
    if (!given->json)
        printf("\nThe largest grid that fits %g ms a frame:\n", budget);
    for (int32_t i = 0; i < chosen->host_count; i++) {
        const shoal_host *host = &chosen->hosts[i];
        int32_t step, tick;
        if (!largest_grid(find_feature("shader-1", 8), chosen->terrain, host, budget / 1e3, &step,
                          error) ||
            !largest_grid(find_feature("tick", 4), chosen->terrain, host, budget / 1e3, &tick,
                          error))
            return false;
        json_array_append_new(grids,
                              json_pack("{s:s, s:i, s:i, s:i}", "isa", shoal_isa_name(host->isa),
                                        "threads", host->threads, "step", step, "tick", tick));
        if (!given->json)
            printf("  %s, %d thread%s: %dx%d for a step, %dx%d for a whole tick\n",
                   shoal_isa_name(host->isa), host->threads, host->threads > 1 ? "s" : "", step,
                   step, tick, tick);
    }
    return true;
}

static void list_features(const arguments *given, json_t *report) {
    for (const feature *each = features; each->name; each++) {
        json_object_set_new(report, each->name, json_string(each->summary));
        if (!given->json)
            printf("%-9s %s\n", each->name, each->summary);
    }
}

static bool bench(const arguments *given, const plane *terrain, json_t *report,
                  shoal_error *error) {
    choices chosen = {.terrain = terrain};
    const char *directory = option_text(given, "scene-out", NULL);
    const char *sizes = option_text(given, "size", directory ? "512" : "64,256,512,1000x777,4096");
    if (!choose_features(option_text(given, "features", NULL), &chosen, error) ||
        !choose_sizes(sizes, &chosen, error))
        return false;
    if (directory && chosen.size_count > 1)
        return fail(error, "--size is \"%s\", and --scene-out writes one scene; give one size",
                    sizes);
    if (!directory)
        choose_hosts(given, &chosen);

    json_t *results = json_array();
    json_object_set_new(report, "results", results);
    bool fine = true;
    for (int32_t i = 0; fine && i < chosen.size_count; i++) {
        beach scene;
        fine = beach_create(&scene, chosen.sizes[i][0], chosen.sizes[i][1], terrain, error) &&
               (!directory || beach_write(&scene, directory, error));
        for (int32_t host = 0; fine && host < chosen.host_count; host++)
            fine = time_features(given, &chosen, &scene, &chosen.hosts[host], results, error);
        beach_free(&scene);
    }
    /* Someone who has picked features or sizes wants only those. */
    const bool picked = directory || option_given(given, "features") || option_given(given, "size");
    if (!fine || (picked && !option_given(given, "budget")))
        return fine;
    return find_largest(given, &chosen, report, error);
}

static exit_status run(const arguments *given, json_t *report, shoal_error *error) {
    if (option_given(given, "list")) {
        list_features(given, report);
        return EXIT_FINE;
    }
    const char *path = option_text(given, "terrain", NULL);
    plane terrain = {0};
    read_options options = read_defaults(ROLE_TERRAIN);
    const bool fine = read_options_from_json(&options, given->options, false, error) &&
                      (!path || read_plane(path, &options, &terrain, error)) &&
                      bench(given, path ? &terrain : NULL, report, error);
    plane_free(&terrain);
    return fine ? EXIT_FINE : EXIT_BAD_INPUT;
}

const command bench_command = {
    .name = "bench",
    .operands = "",
    .summary = "Time each feature on this machine.",
    .example = "shoal bench --features shader,tick --size 512 --budget 2",
    .options = {bench_options, layout_options, terrain_options},
    .run = run,
};
