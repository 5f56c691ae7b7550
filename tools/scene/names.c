/* Matching the names of keys, and saying what was meant by one that matches none. */
#include <ctype.h>
#include <string.h>

#include "scene/parts.h"
#include "util/util.h"

/* Longer than any key. */
enum {
    LONGEST_NAME = 47
};

typedef struct folded {
    char letters[LONGEST_NAME + 1];
} folded;

static folded fold(const char *name) {
    folded plain = {{0}};
    for (size_t length = 0; *name && length < LONGEST_NAME; name++)
        if (*name != '_')
            plain.letters[length++] = (char)tolower((unsigned char)*name);
    return plain;
}

bool key_has_name(const scene_key *key, const char *name) {
    return same_name(key->name, name) || (key->alias && same_name(key->alias, name));
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Slips of the finger from one name to the other, a swap of neighbours being one. A name inside
 * another, as "period" is in "wave_period", counts as two. */
static size_t slips(const char *from, const char *to) {
    const folded first = fold(from), second = fold(to);
    const char *a = first.letters, *b = second.letters;
    const size_t rows = strlen(a), columns = strlen(b);
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i > 0 && j > 0)
                cost[i][j] = least(cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]),
                                   least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    const bool inside = least(rows, columns) >= 4 && (strstr(a, b) || strstr(b, a));
    return inside ? least(cost[rows][columns], 2) : cost[rows][columns];
}

static bool in_model(const scene_key *key, shoal_model model) {
    return !key->models || (key->models & KEY_MODEL(model));
}

static const scene_key *find_key(const scene_key *const *tables, const char *name) {
    for (; *tables; tables++)
        for (const scene_key *key = *tables; key->name; key++)
            if (key_has_name(key, name))
                return key;
    return NULL;
}

static const char *nearest_name(const scene_key *const *tables, shoal_model model,
                                const char *name) {
    const char *nearest = "";
    size_t best = SIZE_MAX;
    for (; *tables; tables++)
        for (const scene_key *key = *tables; key->name; key++) {
            const char *spellings[] = {key->name, key->alias};
            for (size_t i = 0; i < COUNT(spellings) && spellings[i]; i++) {
                const size_t score = 2 * slips(name, spellings[i]) + (in_model(key, model) ? 0 : 3);
                if (score < best) {
                    best = score;
                    nearest = spellings[i];
                }
            }
        }
    return nearest;
}

static const char *a_model_of(const scene_key *key) {
    shoal_model model = SHOAL_MODEL_OCEAN;
    while (model > SHOAL_MODEL_SHADER && !in_model(key, model))
        model--;
    return shoal_model_name(model);
}

/* The name that the object gave a key first. */
static const char *first_spelling(const scene_key *key, json_t *object) {
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        if (key_has_name(key, name))
            break;
    }
    return name;
}

bool check_names(const key_place *place, const scene_key *const *tables, json_t *object,
                 shoal_error *error) {
    const shoal_model model = place->loaded->def.model;
    const char *in = *place->path ? " in " : "", *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        const scene_key *key = find_key(tables, name);
        if (!key)
            return fail(error, "\"%.60s\"%s%s is not a key; the nearest is \"%s\"", name, in,
                        place->path, nearest_name(tables, model, name));
        if (!in_model(key, model))
            return fail(error,
                        "\"%s\" is not a key of the %s model; remove it, or set \"model\": \"%s\"",
                        name, shoal_model_name(model), a_model_of(key));
        const char *first = first_spelling(key, object);
        if (first != name)
            return fail(error, "\"%s\" and \"%s\"%s%s are the same key; keep one", first, name, in,
                        place->path);
    }
    return true;
}
