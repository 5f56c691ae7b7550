/* shoal render: shaded and plain pictures of a scene or a terrain. */
#include <stdlib.h>
#include <string.h>

#include "io/io.h"
#include "render/fields.h"
#include "render/shaded.h"
#include "util/util.h"

enum {
    MOST_PIXELS_A_SIDE = 8192,
    LONGEST_PATH = 4096,
    MOST_WAITING = 16
};

static const option own_options[] = {
    {"out", OPTION_TEXT, "FILE", "the PNG to write (default: render.png)", 0, 0},
    {"size", OPTION_TEXT, "WxH", "in pixels (default: 1280x720)", 0, 0},
    {"samples", OPTION_INTEGER, "N", "rays to a pixel (default: 2)", 1, 64},
    {"frames", OPTION_INTEGER, "N", "write a sequence: render-0000.png and on", 1, 100000},
    {"fps", OPTION_NUMBER, "N", "its frames a second (default: 30)", 1e-3, 1e4},
    {"view", OPTION_TEXT, "NAME", "one of the scene's views, auto or top", 0, 0},
    {"from", OPTION_TEXT, "X,Y,Z", "where the camera is", 0, 0},
    {"at", OPTION_TEXT, "X,Y,Z", "what it looks at", 0, 0},
    {"fov", OPTION_NUMBER, "DEGREES", "its angle across the picture", 1, 140},
    {"field", OPTION_TEXT, "NAME", "a plain view: height, surface, terrain, values and more", 0, 0},
    {"map", OPTION_TEXT, "NAME", "its colours: diverging, sequential, terrain or heat", 0, 0},
    {"range", OPTION_TEXT, "LOW,HIGH", "the ends of its scale", 0, 0},
    {"contours", OPTION_FLAG, NULL, "draw contours on it", 0, 0},
    {"setting", OPTION_TEXT, "NAME", "coast or pool (default: by the model)", 0, 0},
    {0},
};

#define DIAL_OPTION(key, name, value, low, high, help) {name, OPTION_NUMBER, "X", help, low, high},
#define COLOUR_OPTION(key, name, red, green, blue, help)                                           \
    {name, OPTION_TEXT, "R,G,B", "colour " help, 0, 0},

static const option dial_options[] = {SEA_DIALS(DIAL_OPTION) LOOK_DIALS(DIAL_OPTION)
                                          LOOK_COLOURS(COLOUR_OPTION){0}};

/* What the options ask for. */
typedef struct request {
    const char *out;
    shot frame;
    bool numbered;
    double fps;
    const named_field *field; /* NULL for the shaded view */
    plain_style style;
} request;

/* ---- Options ---- */

/* Finite numbers with a separator between them. They are left alone if the option is absent. */
static bool read_numbers(const arguments *given, const char *name, const char *example,
                         double *numbers, int32_t count, shoal_error *error) {
    const char *text = option_text(given, name, NULL), *next = text;
    for (int32_t i = 0; text && i < count; i++) {
        /* Only decimals, or "0x5" would be one number. */
        char word[40] = {0}, *end;
        const size_t length = strcspn(next, ",xX");
        memcpy(word, next, length < sizeof word ? length : 0);
        numbers[i] = strtod(word, &end);
        next += length;
        if (end == word || *end || !isfinite(numbers[i]) || !*next++ != (i == count - 1))
            return fail(error, "--%s is \"%s\"; use %d numbers, as in %s", name, text, count,
                        example);
    }
    return true;
}

static bool read_colour(const arguments *given, const char *name, float colour[3],
                        shoal_error *error) {
    double parts[3] = {colour[0], colour[1], colour[2]};
    if (!read_numbers(given, name, "0.1,0.5,0.6", parts, 3, error))
        return false;
    for (int32_t c = 0; c < 3; c++) {
        if (parts[c] < 0 || parts[c] > 1)
            return fail(error, "--%s has %g; use numbers from 0 to 1", name, parts[c]);
        colour[c] = (float)parts[c];
    }
    return true;
}

static bool read_choice(const arguments *given, const char *name, const char *const *choices,
                        void *field, shoal_error *error) {
    key_place place = {0};
    snprintf(place.path, sizeof place.path, "--%s", name);
    json_t *value = json_object_get(given->options, name);
    return !value || key_read(&place, &(scene_key){.kind = KEY_CHOICE, .choices = choices}, value,
                              field, error);
}

#define READ_DIAL(key, name, ...) dials->key = (float)option_number(given, name, dials->key);
#define READ_COLOUR(key, name, ...) &&read_colour(given, name, dials->key, error)

static bool read_dials(const arguments *given, look *dials, shoal_error *error) {
    SEA_DIALS(READ_DIAL)
    LOOK_DIALS(READ_DIAL)
    return read_choice(given, "setting", setting_names, &dials->setting, error)
        LOOK_COLOURS(READ_COLOUR);
}

static bool read_style(const arguments *given, request *asked, shoal_error *error) {
    static const char *const map_names[] = {"diverging", "sequential", "terrain", "heat", NULL};
    static const char *const plain_only[] = {"map", "range", "contours"};
    const char *field = option_text(given, "field", NULL);
    for (size_t i = 0; !field && i < COUNT(plain_only); i++)
        if (option_given(given, plain_only[i]))
            return fail(error, "--%s is for plain views; add --field height", plain_only[i]);
    if (field && strcmp(field, "values") != 0) {
        if (!(asked->field = field_find(field, error)))
            return false;
        asked->style = field_style(asked->field);
    }
    double range[2] = {0, 0};
    if (!read_numbers(given, "range", "-0.5,0.5", range, 2, error))
        return false;
    if (option_given(given, "range") && range[0] >= range[1])
        return fail(error, "--range is %g,%g; put the lower end first", range[0], range[1]);
    asked->style.low = range[0];
    asked->style.high = range[1];
    asked->style.contours |= option_given(given, "contours");
    if (option_given(given, "size"))
        asked->style.longest_side =
            asked->frame.width > asked->frame.height ? asked->frame.width : asked->frame.height;
    return read_choice(given, "map", map_names, &asked->style.map, error);
}

static bool read_request(const arguments *given, request *asked, shoal_error *error) {
    double size[2] = {1280, 720};
    if (!read_numbers(given, "size", "1280x720", size, 2, error))
        return false;
    for (size_t i = 0; i < COUNT(size); i++)
        if (size[i] < 1 || size[i] > MOST_PIXELS_A_SIDE || size[i] != floor(size[i]))
            return fail(error, "--size has %g; use whole numbers from 1 to %d", size[i],
                        MOST_PIXELS_A_SIDE);
    *asked = (request){.out = option_text(given, "out", "render.png"),
                       .frame = {(int32_t)size[0], (int32_t)size[1],
                                 (int32_t)option_integer(given, "samples", 2), 0,
                                 (int32_t)option_integer(given, "frames", 1)},
                       .numbered = option_given(given, "frames"),
                       .fps = option_number(given, "fps", 30)};
    if (strlen(asked->out) > LONGEST_PATH)
        return fail(error, "--out is over %d bytes long; use a shorter name", LONGEST_PATH);
    if (!has_extension(asked->out, ".png"))
        return fail(error, "--out is \"%s\"; use a name that ends in .png", asked->out);
    return read_style(given, asked, error);
}

static bool aim(const arguments *given, const request *asked, stage *set, json_t *report,
                shoal_error *error) {
    viewpoint view;
    if (!stage_find_view(set, option_text(given, "view", NULL),
                         (float)asked->frame.width / (float)asked->frame.height, &view, error) ||
        !read_numbers(given, "from", "-50,-120,30", view.from, 3, error) ||
        !read_numbers(given, "at", "0,0,0", view.at, 3, error))
        return false;
    view.fov = (float)option_number(given, "fov", view.fov);
    json_object_set_new(report, "view",
                        json_pack("{s:[fff],s:[fff],s:f}", "from", view.from[X], view.from[Y],
                                  view.from[Z], "at", view.at[X], view.at[Y], view.at[Z], "fov",
                                  (double)view.fov));
    return stage_set_view(set, &view, error);
}

/* ---- Files ---- */

/* All the numbers of a sequence are of one length, so the names sort. */
static void frame_path(const request *asked, int32_t frame, char path[LONGEST_PATH + 16]) {
    const size_t stem = strlen(asked->out) - strlen(".png");
    char number[16] = "";
    if (asked->numbered)
        snprintf(number, sizeof number, "-%0*d", asked->frame.frames > 10000 ? 5 : 4, frame);
    snprintf(path, LONGEST_PATH + 16, "%.*s%s%s", (int)stem, asked->out, number, asked->out + stem);
}

/* Before the work, not after it. A terrain can be a PNG too. */
static bool check_output(const request *asked, const char *input, shoal_error *error) {
    bool ok = true;
    for (int32_t frame = 0; ok && frame < asked->frame.frames; frame++) {
        char path[LONGEST_PATH + 16];
        frame_path(asked, frame, path);
        ok = same_file(path, input)
                 ? fail(error, "the picture would replace %s; give --out another name", input)
                 : frame > 0 || check_writable(path, error);
    }
    return ok;
}

/* Pictures wait until there is one for each thread to compress. */
typedef struct reel {
    const request *asked;
    int32_t first, count;
    picture images[MOST_WAITING];
    shoal_error errors[MOST_WAITING];
} reel;

static void write_image(int32_t index, void *job) {
    reel *waiting = job;
    char path[LONGEST_PATH + 16];
    frame_path(waiting->asked, waiting->first + index, path);
    picture_write(&waiting->images[index], path, &waiting->errors[index]);
    picture_free(&waiting->images[index]);
}

static bool write_reel(reel *waiting, const shoal_host *host, shoal_error *error) {
    shoal_parallel_for(host, write_image, waiting->count, waiting);
    for (int32_t i = 0; i < waiting->count; i++)
        if (*waiting->errors[i].message)
            return fail(error, "%s", waiting->errors[i].message);
    *waiting = (reel){.asked = waiting->asked, .first = waiting->first + waiting->count};
    return true;
}

static bool draw_frame(const request *asked, shot wanted, stage *set, progress *bar, picture *made,
                       shoal_error *error) {
    if (!stage_advance(set, set->dials.time + wanted.frame / asked->fps, error))
        return false;
    progress_update(bar, (double)wanted.frame / wanted.frames);
    return asked->field ? field_draw(asked->field, set, asked->style, made, error)
                        : shaded_draw(set, &wanted, bar, made, error);
}

/* If a frame fails, those before it are still written. */
static bool write_frames(const request *asked, stage *set, shoal_error *error) {
    progress bar = progress_start("rendering");
    reel waiting = {.asked = asked};
    bool ok = true;
    for (shot wanted = asked->frame; ok && wanted.frame < wanted.frames; wanted.frame++) {
        ok = draw_frame(asked, wanted, set, &bar, &waiting.images[waiting.count], error);
        waiting.count += ok;
        if (!ok || wanted.frame + 1 == wanted.frames || waiting.count == set->host.threads ||
            waiting.count == MOST_WAITING)
            ok = write_reel(&waiting, &set->host, error) && ok;
    }
    progress_end(&bar);
    return ok;
}

/* ---- The three kinds of input ---- */

static bool render_scene(const arguments *given, const request *asked, scene *script,
                         json_t *report, shoal_error *error) {

    look dials = look_defaults();
    stage set;
    if ((script->json && !scene_read_section(script, &look_section, &dials, error)) ||
        !read_dials(given, &dials, error) ||
        !stage_create(&set, script, &dials, &given->host, error))
        return false;
    json_object_set_new(report, "time", json_real(set.dials.time));
    const bool ok = (asked->field || aim(given, asked, &set, report, error)) &&
                    write_frames(asked, &set, error);
    if (ok && set.ripples && !asked->field) {
        json_object_set_new(report, "ripple_height", json_real(set.ripple_height));
        json_object_set_new(report, "ripple_normal", json_real(set.ripple_normal));
    }
    stage_free(&set);
    return ok;
}

static bool read_input(const arguments *given, plane_role role, plane *cells, shoal_error *error) {
    read_options options = read_defaults(role);
    return read_options_from_json(&options, given->options, false, error) &&
           read_plane(given->operands[0], &options, cells, error);
}

static bool render_terrain(const arguments *given, const request *asked, json_t *report,
                           shoal_error *error) {
    plane cells;
    if (!read_input(given, ROLE_TERRAIN, &cells, error))
        return false;
    if (cells.cell_size == 0)
        fprintf(stderr,
                "shoal render: %s gives no cell size, so it is drawn at 1 m a cell; "
                "set it with --cell-size\n",
                given->operands[0]);
    scene script = scene_of_terrain(given->operands[0], &cells);
    const bool ok = render_scene(given, asked, &script, report, error);
    plane_free(&cells);
    return ok;
}

static bool render_values(const arguments *given, const request *asked, shoal_error *error) {
    plane cells;
    if (names_scene(given->operands[0]))
        return fail(error,
                    "--field values is for a file of numbers; for a scene, use --field height");
    if (asked->numbered)
        return fail(error, "--field values draws one plane; use --frame N in place of --frames");
    if (!read_input(given, ROLE_ANY, &cells, error))
        return false;
    plain_style style = asked->style;
    if (!option_given(given, "map") && plane_summarise(&cells).low >= 0)
        style.map = MAP_SEQUENTIAL;
    const bool ok = plain_write(asked->out, plane_view(&cells), &style, error);

    plane_free(&cells);
    return ok;
}

static bool render_input(const arguments *given, const request *asked, json_t *report,
                         shoal_error *error) {
    const char *input = given->operands[0];
    if (option_given(given, "field") && !asked->field)
        return render_values(given, asked, error);
    /* A bare word is more likely a slip in a built-in scene's name than a terrain. */
    if (!names_scene(input) && strpbrk(input, "./\\"))
        return render_terrain(given, asked, report, error);
    const option *const file_options[] = {layout_options, terrain_options};
    for (size_t table = 0; table < COUNT(file_options); table++)
        for (const option *each = file_options[table]; each->name; each++)
            if (option_given(given, each->name))
                return fail(error,
                            "--%s is for reading a terrain file, and %s is a scene; "
                            "for the picture's size, use --size WxH",
                            each->name, input);
    scene script;
    if (!scene_load(input, &script, error))
        return false;
    bool ok = true;
    for (int32_t frame = 0; ok && frame < asked->frame.frames; frame++) {
        char path[LONGEST_PATH + 16];
        frame_path(asked, frame, path);
        ok = scene_check_output(&script, path, error);
    }
    ok = ok && render_scene(given, asked, &script, report, error);
    scene_free(&script);
    return ok;
}

static exit_status run(const arguments *given, json_t *report, shoal_error *error) {
    const double started = seconds_now();

    request asked;
    if (!read_request(given, &asked, error) || !check_output(&asked, given->operands[0], error) ||
        !render_input(given, &asked, report, error))
        return EXIT_BAD_INPUT;
    const double seconds = seconds_now() - started;
    json_object_set_new(report, "render_seconds", json_real(seconds));
    json_t *files = json_array();
    json_object_set_new(report, "files", files);
    for (int32_t frame = 0; frame < asked.frame.frames; frame++) {
        char path[LONGEST_PATH + 16];
        frame_path(&asked, frame, path);
        json_array_append_new(files, json_text(path));
    }
    const size_t count = json_array_size(files);
    if (!given->json)
        printf("Wrote %s%s%s in %.1f s\n", json_string_value(json_array_get(files, 0)),
               count > 1 ? " to " : "",
               count > 1 ? json_string_value(json_array_get(files, count - 1)) : "", seconds);
    return EXIT_FINE;
}

const command render_command = {
    .name = "render",
    .operands = "SCENE|TERRAIN",
    .summary = "Draw a scene or a terrain as water, or one of its fields as a map.",
    .example = "shoal render lagoon --out lagoon.png",
    .least_operands = 1,
    .most_operands = 1,
    .options = {own_options, dial_options, layout_options, terrain_options},
    .run = run,
};
