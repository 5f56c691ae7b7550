#include "staged.h"

#include <stdlib.h>

scene load_scene(const char *name, look *dials) {
    shoal_error error;
    scene script;
    *dials = look_defaults();
    assert_done(scene_load(name, &script, &error));
    assert_done(scene_read_section(&script, &look_section, dials, &error));
    return script;
}

scene terrain_scene(const float *heights, int32_t width, int32_t height, double cell_size) {
    plane cells = {(float *)heights, width, height, .cell_size = cell_size};
    return scene_of_terrain("terrain", &cells);
}

stage open_stage(const scene *script, const look *dials, const viewpoint *view,
                 const shoal_host *host) {
    const shoal_host usual = host_with(SHOAL_ISA_AUTO, 1);
    shoal_error error;
    stage set;
    viewpoint first;
    assert_done(stage_create(&set, script, dials, host ? host : &usual, &error));
    assert_done(stage_find_view(&set, NULL, 1.5f, &first, &error));
    assert_done(stage_set_view(&set, view ? view : &first, &error));
    assert_done(stage_advance(&set, set.dials.time, &error));
    return set;
}

picture snap(const scene *script, const look *dials, const viewpoint *view,
             const shoal_host *host) {
    shoal_error error;
    picture image;
    stage set = open_stage(script, dials, view, host);
    assert_done(shaded_draw(&set, &(shot){72, 48, 1, 0, 1}, NULL, &image, &error));
    stage_free(&set);
    return image;
}

double difference_from(const picture *kept, picture other) {
    const int32_t count = kept->width * kept->height;
    ck_assert_int_eq(count, (intmax_t)other.width * other.height);
    double sum = 0;
    for (int32_t i = 0; i < count; i++) {
        const pixel a = kept->pixels[i], b = other.pixels[i];
        sum += abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b);
    }
    picture_free(&other);
    return sum / (3.0 * count);
}
