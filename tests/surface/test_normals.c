/* Normal maps and the ripple mask, in every layout. */
#include "core/half.h"
#include "surface/scenes.h"

static shoal_buffer *map_of(shoal_normal_maps *maps, int32_t index) {
    return index < 3 ? &maps->normal[index] : &maps->mask;
}

/* Four packed planes, one after another. */
static float *packed_maps(const shoal_surface *surface, int32_t width, int32_t height) {
    shoal_error error;
    float *planes = new_plane(width, 4 * height);
    shoal_normal_maps maps;
    for (ptrdiff_t i = 0; i < 4; i++)
        *map_of(&maps, (int32_t)i) = shoal_buffer_of(planes + i * width * height, width, height);
    assert_ok(shoal_surface_normals(surface, 0, 0, &maps, &error));
    return planes;
}

static double tap(const float *heights, const shoal_sim_def *def, int32_t x, int32_t y) {
    const int32_t width = def->width, height = def->height;
    const bool inside = x >= 0 && x < width && y >= 0 && y < height;
    if (inside || def->edges[0] == SHOAL_EDGE_WRAP)
        return heights[(y + height) % height * width + (x + width) % width];
    if (def->edges[0] == SHOAL_EDGE_ZERO)
        return 0;
    return heights[(y + (y < 0) - (y == height)) * width + x + (x < 0) - (x == width)];
}

/* A strength of twice the cell size gives the common shader's normalize(l - r, d - u, 1). */
START_TEST(normals_come_from_four_neighbours_by_each_edges_rule) {
    shoal_error error;
    const int32_t width = (int32_t[]){1, 7, 33, 530}[_i % 4], height = 1 + _i % 5;
    shoal_sim_def def = pool_of(SHOAL_MODEL_RIPPLE, width, height);
    def.cell_size = 0.25;
    for (int32_t side = 0; side < 4; side++)
        def.edges[side] = (shoal_edge)(_i % 3);
    shoal_sim *sim = new_sim(&def);
    float *heights = stir(sim, 0.5f, &(rng){(uint64_t)_i});
    assert_ok(shoal_sim_step(sim, _i / 12, &error));
    assert_ok(shoal_copy(shoal_sim_view(sim, SHOAL_FIELD_HEIGHT),
                         shoal_buffer_of(heights, width, height), &error));
    shoal_surface_def sea = sea_of(3, NULL);
    sea.sim = sim;
    sea.normal_strength = 0.5f;
    sea.ripple_mask_strength = 3;
    shoal_surface *surface = new_surface(&sea);
    float *planes = packed_maps(surface, width, height);
    double worst = 0;
    for (int32_t i = 0; i < width * height; i++) {
        const int32_t x = i % width, y = i / width;
        const double across = tap(heights, &def, x - 1, y) - tap(heights, &def, x + 1, y);
        const double along = tap(heights, &def, x, y - 1) - tap(heights, &def, x, y + 1);
        const double length = sqrt(across * across + along * along + 1);
        const double truth[] = {across / length, along / length, 1 / length,
                                fmin(3.0 * fabsf(heights[i]), 1)};
        for (int32_t map = 0; map < 4; map++)
            worst = worse(worst, planes[map * width * height + i] - truth[map]);
    }
    ck_assert_double_le(worst, 3e-7);
    free(planes);
    free(heights);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

/* Planes or channels, either format, any alignment, maybe upside down, and maybe some absent. */
static shoal_normal_maps random_layout(rng *stream, char *memory, int32_t width, int32_t height) {
    const shoal_format format = (shoal_format)random_int(stream, 0, 1);
    const ptrdiff_t bytes = format == SHOAL_FLOAT16 ? 2 : 4;
    const ptrdiff_t channels = (ptrdiff_t[]){1, 4, 5}[random_int(stream, 0, 2)];
    const ptrdiff_t row = (width * channels + random_int(stream, 0, 3)) * bytes;
    const bool flipped = random_int(stream, 0, 1);
    const int32_t present = random_int(stream, 0, 1) ? 15 : random_int(stream, 1, 15);
    char *start = memory + (random_int(stream, 0, 3) ? 8 : 9) + (flipped ? (height - 1) * row : 0);
    shoal_normal_maps maps = {0};
    for (int32_t i = 0; i < 4; i++)
        if (present >> i & 1)
            *map_of(&maps, i) = (shoal_buffer){start + i * (channels > 1 ? bytes : row * height),
                                               width,
                                               height,
                                               channels * bytes,
                                               flipped ? -row : row,
                                               format};
    return maps;
}

START_TEST(every_layout_cpu_and_thread_count_writes_the_same_and_nothing_else) {
    enum {
        WIDTH = 540,
        HEIGHT = 250,
        BYTES = (WIDTH + 4) * HEIGHT * 20 + 64
    };
    static char got[BYTES], wanted[BYTES];
    if (!shoal_isa_available((shoal_isa)_i))
        return;
    shoal_error error;
    rng stream = {(uint64_t)_i};
    const shoal_sim_def def = pool_of(SHOAL_MODEL_SHADER, WIDTH, HEIGHT);
    shoal_sim *sim = new_sim(&def);
    free(stir(sim, _i % 2 ? 1e-4f : 0.3f, &stream));
    shoal_surface_def sea = sea_of(0, NULL);
    sea.sim = sim;
    const shoal_host plain = host_with(SHOAL_ISA_SCALAR, 1), host = host_with((shoal_isa)_i, 3);
    shoal_surface *reference, *surface;
    assert_ok(shoal_surface_create(&sea, &plain, &reference, &error));
    assert_ok(shoal_surface_create(&sea, &host, &surface, &error));
    float *planes = packed_maps(reference, WIDTH, HEIGHT);
    for (int32_t trial = 0; trial < 60; trial++) {
        const int32_t width =
            trial % 3 ? random_int(&stream, 1, 40) : random_int(&stream, 530, WIDTH);
        const int32_t height = trial ? random_int(&stream, 1, 5) : HEIGHT;
        const int32_t x = random_int(&stream, 0, WIDTH - width);
        const int32_t y = random_int(&stream, 0, HEIGHT - height);
        const size_t used = (size_t)(width + 4) * (size_t)height * 20 + 64;
        memset(got, 0x55, used);
        memset(wanted, 0x55, used);
        rng same = stream;
        shoal_normal_maps maps = random_layout(&stream, got, width, height);
        shoal_normal_maps copies = random_layout(&same, wanted, width, height);
        set_hostile_float_mode(true);
        assert_ok(shoal_surface_normals(surface, x, y, &maps, &error));
        set_hostile_float_mode(false);
        for (ptrdiff_t i = 0; i < 4; i++) {
            shoal_view part = shoal_view_of(planes + (i * HEIGHT + y) * WIDTH + x, WIDTH, height);
            part.width = width;
            if (map_of(&copies, (int32_t)i)->data)
                assert_ok(shoal_copy(part, *map_of(&copies, (int32_t)i), &error));
        }
        ck_assert_msg(memcmp(got, wanted, used) == 0, "trial %d, %dx%d", trial, width, height);
    }
    free(planes);
    shoal_surface_destroy(reference);
    shoal_surface_destroy(surface);
    shoal_sim_destroy(sim);
}
END_TEST

/* Every half, every tie between two, and the floats on either side of each. */
START_TEST(the_quick_half_is_the_careful_one) {
    int32_t wrong = 0;
    for (uint32_t bits = 0; bits < 0x477FF000u; bits += 0x1000) {
        for (uint32_t nudge = bits ? 0 : 2; nudge < 6; nudge++) {
            const uint32_t near = (bits + nudge / 2 - 1) | nudge << 31;
            float value;
            memcpy(&value, &near, sizeof value);
            wrong += shoal_small_float_to_half(value) != shoal_float_to_half(value);
        }
    }
    ck_assert_int_eq(wrong, 0);
}
END_TEST

TCase *normals_tests(void) {
    TCase *group = tcase_create("normals");
    tcase_add_loop_test(group, normals_come_from_four_neighbours_by_each_edges_rule, 0, 24);
    tcase_add_loop_test(group, every_layout_cpu_and_thread_count_writes_the_same_and_nothing_else,
                        SHOAL_ISA_SCALAR, SHOAL_ISA_COUNT);
    tcase_add_test(group, the_quick_half_is_the_careful_one);
    return group;
}
