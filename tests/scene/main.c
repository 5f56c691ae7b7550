#include <stdlib.h>

#include "scene/helpers.h"

void write_scene(const char *path, const char *text) {
    char *json = strdup(text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    write_text(path, json);
    free(json);
}

scene load_text(const char *text) {
    write_scene("scene.json", text);
    scene loaded;
    shoal_error error;
    ck_assert_msg(scene_load("scene.json", &loaded, &error), "%s", error.message);
    return loaded;
}

void write_ramp(const char *path, int32_t width, int32_t height, float first) {
    float *cells = new_plane(width, height);
    for (int32_t y = 0; y < height; y++)
        for (int32_t x = 0; x < width; x++)
            cells[y * width + x] = first + (float)(x + 100 * y);
    shoal_error error;
    ck_assert(write_plane(path, shoal_view_of(cells, width, height), &error));
    free(cells);
}

uint64_t hash_of(const shoal_sim *sim, shoal_field field) {
    return shoal_hash(shoal_sim_view(sim, field));
}

test_group format_tests, script_tests, run_tests;

int main(void) {
    return run_groups("scene", (test_group *[]){format_tests, script_tests, run_tests, NULL});
}
