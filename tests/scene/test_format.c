/* What a scene's text means, and what is said about one that is wrong. */
#include <math.h>
#include <stdlib.h>

#include "scene/helpers.h"
#include "util/util.h"

static float cell(shoal_view view, int32_t x, int32_t y) {
    float value;
    memcpy(&value, (const char *)view.data + x * view.x_stride + y * view.y_stride, sizeof value);
    return value;
}

static void assert_counts_from(const float *first, size_t count, float from) {
    for (size_t i = 0; i < count; i++)
        ck_assert_float_eq(first[i], from + (float)i);
}

static const char *const spellings[] = {
    "{'Width': 5, 'Height': 4, 'dt': 0.25, 'cShallow': 1, 'cDeep': 2, 'DShallow': 3, 'DDeep': 4,"
    " 'DepthAdvectionStrength': 5, 'BreakDepth': 6, 'BreakMaxAmplitude': 7, 'BreakSharpness': 8,"
    " 'State': 9, 'PState': 10}",
    "\xEF\xBB\xBF{'version': 1, 'comment': 'as Notepad saves it',\r\n'MODEL': 'Shader', 'width': "
    "5.0,"
    " 'height': 4, 'D_T': 0.25, 'c_shallow': 1, 'c_deep': 2, 'damping_shallow': 3, 'dampingDeep': "
    "4,"
    " 'advection': 5, 'break_depth': 6, 'break_amplitude': 7, '_BREAK_SHARPNESS': 8, 'initial': 9,"
    " 'previous': 10}\r\n",
};

/* These values are unstable, which must not stop them loading. */
START_TEST(shader_keys_take_any_spelling) {
    scene loaded = load_text(spellings[_i]);
    const shoal_sim_def d = loaded.def;
    ck_assert(d.model == SHOAL_MODEL_SHADER && d.width == 5 && d.height == 4 && d.dt == 0.25);
    const float got[] = {d.c_shallow,
                         d.c_deep,
                         d.damping_shallow,
                         d.damping_deep,
                         d.advection,
                         d.break_depth,
                         d.break_amplitude,
                         d.break_sharpness,
                         cell(loaded.initial, 4, 3),
                         cell(loaded.previous, 4, 3)};
    assert_counts_from(got, COUNT(got), 1);
    scene_free(&loaded);
}
END_TEST

START_TEST(ocean_and_common_keys_reach_their_fields) {
    scene loaded = load_text(
        "{'model': 'ocean', 'gravity': 1, 'damping': 2, 'settle': 3, 'breaking': 4, 'wave_height': "
        "5,"
        " 'wave_period': 6, 'wave_direction': 7, 'wave_depth': 8, 'rest_height': 9,"
        " 'foam_lifetime': 10, 'foam_gain': 11, 'max_steps': 12, 'max_events': 13, 'cell_size': 14,"
        " 'origin_x': 15, 'origin_y': 16, 'sea_level': 17, 'edges': {'east': 'open', 'North': "
        "'OPEN'}}");
    const shoal_sim_def d = loaded.def;
    const float got[] = {d.gravity,           d.damping,          d.settle,
                         d.breaking,          d.wave_height,      d.wave_period,
                         d.wave_direction,    d.wave_depth,       d.rest_height,
                         d.foam_lifetime,     d.foam_gain,        (float)d.max_steps,
                         (float)d.max_events, (float)d.cell_size, (float)d.origin_x,
                         (float)d.origin_y,   (float)d.sea_level};
    assert_counts_from(got, COUNT(got), 1);
    const shoal_edge edges[] = {SHOAL_EDGE_WALL, SHOAL_EDGE_OPEN, SHOAL_EDGE_WALL, SHOAL_EDGE_OPEN};
    ck_assert_mem_eq(d.edges, edges, sizeof edges);
    scene_free(&loaded);
}
END_TEST

START_TEST(ripple_keys_reach_their_fields) {
    scene loaded = load_text(
        "{'model': 'ripple', 'a': 1, 'b': 2, 'k': 3, 'clamp': [null, 4], 'edges': 'wrap'}");
    const shoal_sim_def d = loaded.def;
    assert_counts_from((const float[]){d.a, d.b, d.k, d.clamp_high}, 4, 1);
    ck_assert(d.clamp_low == -INFINITY);
    for (size_t side = 0; side < COUNT(d.edges); side++)
        ck_assert_int_eq(d.edges[side], SHOAL_EDGE_WRAP);
    scene_free(&loaded);
}
END_TEST

START_TEST(planes_lie_beside_the_scene_and_give_its_size) {
    shoal_error error;
    ck_assert(make_directory("level/maps", &error));
    write_ramp("level/maps/start.npy", 7, 5, 1);
    write_ramp("level/sources.raw", 7, 5, 2);
    write_ramp("level/depth.npy", 7, 5, 3);
    write_scene("level/scene.json", "{'depth': 'depth.npy', 'obstacles': 0, 'sources': {'path': "
                                    "'sources.raw', 'type': 'float32', 'flip': true}, "
                                    "'initial': 'maps\\\\start.npy'}");
    scene loaded;
    ck_assert_msg(scene_load("level/scene.json", &loaded, &error), "%s", error.message);
    ck_assert(loaded.def.width == 7 && loaded.def.height == 5);
    ck_assert(loaded.def.bed.obstacles.width == 7 && loaded.def.bed.obstacles.height == 5);
    ck_assert_float_eq(cell(loaded.initial, 6, 1), 107);
    ck_assert_float_eq(cell(loaded.def.bed.sources, 6, 1), 308);
    ck_assert_ptr_null(loaded.previous.data);
    scene_free(&loaded);
}
END_TEST

START_TEST(a_size_can_come_later) {
    scene loaded = load_text("{'depth': 0.5}");
    shoal_error error;
    shoal_sim *sim;
    ck_assert(!scene_create_sim(&loaded, NULL, &sim, &error) && strstr(error.message, "no size"));
    ck_assert(scene_set_size(&loaded, 9, 3, "the frame", &error));
    ck_assert(!scene_set_size(&loaded, 3, 9, "the frame", &error));
    ck_assert(scene_create_sim(&loaded, NULL, &sim, &error));
    ck_assert_float_eq(cell(shoal_sim_view(sim, SHOAL_FIELD_DEPTH), 8, 2), 0.5f);
    shoal_sim_destroy(sim);
    scene_free(&loaded);
}
END_TEST

START_TEST(a_terrain_places_the_scene_unless_the_scene_does) {
    write_text("bay.asc",
               "ncols 2\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 4\n-1 2\n-3 -4\n");
    scene loaded = load_text("{'model': 'ocean', 'terrain': {'path': 'bay.asc', 'sea_level': 1}}");
    ck_assert(loaded.def.cell_size == 4 && loaded.def.sea_level == 1);
    ck_assert(loaded.def.origin_x == 102 && loaded.def.origin_y == 202);
    ck_assert_float_eq(cell(loaded.def.bed.terrain, 0, 0), -3);
    scene_free(&loaded);

    loaded = load_text("{'model': 'ocean', 'terrain': 'bay.asc', 'cell_size': 8, 'origin_x': 0, "
                       "'sea_level': -2}");
    ck_assert(loaded.def.cell_size == 8 && loaded.def.origin_x == 0 && loaded.def.sea_level == -2);
    scene_free(&loaded);
}
END_TEST

#define OPEN_SEA "{'model': 'ocean', 'edges': 'open', "

static const char *const series[] = {
    OPEN_SEA "'wave_series': [1, 2, 3], 'wave_series_interval': 0.5}",
    OPEN_SEA "'wave_series': 'heights.txt', 'wave_series_interval': 0.5}",
    OPEN_SEA "'wave_series': 'timed.csv'}",
};

START_TEST(a_record_is_a_list_or_a_file) {
    write_text("heights.txt", "1\n2\n3\n");
    write_text("timed.csv", "10,1\n10.5,2\n11,3\n");
    scene loaded = load_text(series[_i]);
    ck_assert(loaded.def.wave_series_count == 3 && loaded.def.wave_series_interval == 0.5);
    assert_counts_from(loaded.def.wave_series, 3, 1);
    scene_free(&loaded);
}
END_TEST

static const struct {
    const char *text, *words;
} mistakes[] = {
    {"{'cShalow': 1}", "\"cShalow\" is not a key; the nearest is \"c_shallow\""},
    {"{'BreakMaxAmp': 1}", "nearest is \"BreakMaxAmplitude\""},
    {"{'widht': 1}", "nearest is \"width\""},
    {"{'model': 'ocean', 'period': 1}", "nearest is \"wave_period\""},
    {"{'edges': {'wets': 'open'}}", "\"wets\" in edges is not a key; the nearest is \"west\""},
    {"{'dt': 1, 'dt': 2}", "duplicate"},
    {"{'DDeep': 1, 'damping_deep': 2}", "\"DDeep\" and \"damping_deep\" are the same key"},
    {"{'terrain': -1}", "not a key of the shader model; remove it, or set \"model\": \"ocean\""},
    {"{'model': 'ocean', 'k': 1}", "set \"model\": \"ripple\""},
    {"{'model': 'lake'}", "model is \"lake\"; use \"shader\", \"ripple\" or \"ocean\""},
    {"{'version': 2, 'novelty': 1}", "version is 2; use 1, or a later shoal"},
    {"{'width': 0, 'height': 4}", "width is 0; use a whole number from 1 to 16384"},
    {"{'width': 16385, 'height': 4}", "width is 16385"},
    {"{'width': 4.5, 'height': 4}", "width is 4.5"},
    {"{'width': 4}", "give both"},
    {"{'dt': '0.1'}", "no quotes"},
    {"{'dt': 0}", "dt is 0"},
    {"{'c_deep': 1e39}", "c_deep is 1e39"},
    {"{'c_deep': NaN}", "use a finite number"},
    {"{'model': 'ripple', 'clamp': 1}", "[low, high]"},
    {"{'depth': true}", "depth is true; use a path"},
    {"{'depth': 'absent.npy'}", "depth: absent.npy"},
    {"{'depth': {'path': 'a.npy', 'flop': true}}", "flop"},
    {"{'width': 3, 'height': 4, 'initial': 'a.npy'}", "swapped"},
    {"{'initial': 'a.npy', 'previous': 'b.npy'}", "previous is 2 x 2, but the scene is 4 x 3"},
    {"{'model': 'ocean', 'cell_size': 1, 'terrain': {'path': 'b.npy', 'cell_size': 2}}",
     "keep one"},
    {"{'model': 'ocean', 'wave_series': [1]}", "needs wave_series_interval"},
    {"{'model': 'ocean', 'wave_series': 'a.npy'}", "has 4 columns"},
    {"{'model': 'ocean', 'wave_series': 'uneven.txt'}", "has time 1 in row 2"},
    {"{'model': 'ocean', 'wave_height': 1}", "no edge is open"},
    {"{'ripples': {}}", "use a list"},
    {"{'ripples': [{'x': 1, 'height': 1}]}", "ripples[0] needs \"y\""},
    {"{'ripples': [{'time': -1}]}", "ripples[0].time is -1"},
    {"{'bodies': [{'draft': 1, 'path': []}]}", "two or more"},
    {"{'bodies': [{'draft': 1, 'path': [{'time': 2, 'x': 0, 'y': 0}, {'time': 2, 'x': 1, 'y': "
     "0}]}]}",
     "bodies[0].path[1].time is 2"},
    {"{'gauges': [{'name': 'a', 'x': 0, 'y': 0}, {'name': 'a', 'x': 1, 'y': 0}]}", "rename it"},
    {"{'dt': 1,\n}", "no comma after the last"},
    {"{\n// calm\n}", "line 2"},
    {"{'depth': 'maps\\depth.npy'}", "in place of \\"},
    {"{'comment': 'caf\xE9 '}", "UTF-8"},
    {"\xFF\xFE{", "UTF-16"},
    {"[]", "one JSON object"},
    {"", "a scene is a JSON object"},
};

START_TEST(mistakes_are_named) {
    write_ramp("a.npy", 4, 3, 0);
    write_ramp("b.npy", 2, 2, -50);
    write_text("uneven.txt", "0 1\n1 1\n5 1\n");
    write_scene("scene.json", mistakes[_i].text);
    scene loaded;
    shoal_error error;
    ck_assert(!scene_load("scene.json", &loaded, &error));
    ck_assert_msg(strstr(error.message, "scene.json: ") &&
                      strstr(error.message, mistakes[_i].words),
                  "\"%s\" lacks \"%s\"", error.message, mistakes[_i].words);
}
END_TEST

/* Whatever the damage, the answer is a scene or a message. */
START_TEST(damaged_text_is_survived) {
    const char *whole =
        "{'model':'ocean','width':9,'height':8,'terrain':-3,'edges':{'west':'open'},'wave_series':["
        "1,2],"
        "'wave_series_interval':1,'ripples':[{'x':1,'y':2,'height':3}],'gauges':[{'name':'a','x':1,"
        "'y':1}],"
        "'bodies':[{'draft':1,'path':[{'time':0,'x':0,'y':0},{'time':1,'x':5,'y':5}]}]}";
    static const char letters[] = "{}[]',:-0179eax_ ";
    rng stream = {5};
    int32_t accepted = 0;
    for (int32_t round = 0; round < 1000; round++) {
        char *text = strdup(whole);
        text[random_bits(&stream) % strlen(whole)] =
            letters[random_bits(&stream) % strlen(letters)];
        write_scene("scene.json", text);
        free(text);
        scene loaded;
        shoal_error error = {{0}};
        if (scene_load("scene.json", &loaded, &error)) {
            accepted++;
            scene_free(&loaded);
        } else {
            ck_assert_uint_gt(strlen(error.message), strlen("scene.json: "));
        }
    }
    ck_assert(accepted > 0 && accepted < 500);
}
END_TEST

TCase *format_tests(void) {
    TCase *group = scratch_group("format");
    tcase_add_loop_test(group, shader_keys_take_any_spelling, 0, COUNT(spellings));
    tcase_add_test(group, ocean_and_common_keys_reach_their_fields);
    tcase_add_test(group, ripple_keys_reach_their_fields);
    tcase_add_test(group, planes_lie_beside_the_scene_and_give_its_size);
    tcase_add_test(group, a_size_can_come_later);
    tcase_add_test(group, a_terrain_places_the_scene_unless_the_scene_does);
    tcase_add_loop_test(group, a_record_is_a_list_or_a_file, 0, COUNT(series));
    tcase_add_loop_test(group, mistakes_are_named, 0, COUNT(mistakes));
    tcase_add_test(group, damaged_text_is_survived);
    return group;
}
