#include "surface/sea.h"

#include <math.h>

#define TURN 6.283185307179586

/* The most that the swell's Q k a may sum to. At 1 a crest could fold over. */
#define MOST_PINCH 0.8

/* The sharpest trochoid that shoal_trochoid solves well. At 1 the crest is a cusp. */
#define MOST_STEEPNESS 0.98f

/* Metres. Anything lower is left out, which also keeps products clear of subnormals. */
#define LEAST_AMPLITUDE 1e-7

/* The default swell: lengths as shares of the wavelength, and headings as shares of the spread.
 * Energy peaks at the wavelength, and the short waves stray furthest. No two lengths are in a
 * simple ratio, so the sea does not repeat. */
static const struct {
    float length, weight, heading, phase;
} spectrum[] = {
    {1.0f, 1.0f, 0.0f, 0},       {1.271f, 0.62f, -0.31f, 137}, {0.813f, 0.78f, 0.43f, 275},
    {0.659f, 0.58f, -0.62f, 52}, {1.587f, 0.33f, 0.19f, 190},  {0.523f, 0.42f, 0.81f, 327},
    {0.409f, 0.29f, -1.0f, 105}, {0.307f, 0.19f, 0.57f, 242},
};

/* Lengths in train wavelengths, headings in degrees, periods in train periods, sizes in turns. */
static const struct {
    double length, heading, period, size;
} wobbles[SHOAL_WOBBLES] = {
    {13.7, 71, 47, 0.30}, {8.3, 163, -31, 0.16}, {5.1, 112, 23, 0.08}, {3.3, 24, -17, 0.04}};

static double part_turn(double turns) {
    return turns - floor(turns);
}

static float floored(double value) {
    return shoal_floor((float)value);
}

static double deep_water_frequency(double gravity, double wavelength) {
    return sqrt(gravity / (TURN * wavelength));
}

/* The platform's sine would differ between machines. */
static shoal_point heading_of(double degrees) {
    const double turns = part_turn(degrees / 360);
    const double x = shoal_sine((float)(0.25 - turns)), y = shoal_sine((float)turns);
    const double length = sqrt(x * x + y * y);
    return (shoal_point){x / length, y / length};
}

static shoal_wave_terms terms_of(shoal_wave_clock clock, double amplitude) {
    return (shoal_wave_terms){.kx = floored(clock.kx),
                              .ky = floored(clock.ky),
                              .rate = floored(TURN * clock.frequency),
                              .amplitude = (float)amplitude};
}

/* The significant height is four standard deviations, and a sine's variance is a^2 / 2. */
static double significant_height(const shoal_wave *waves, int32_t count) {
    double squares = 0;
    for (int32_t i = 0; i < count; i++)
        squares += (double)waves[i].amplitude * waves[i].amplitude;
    return sqrt(8 * squares);
}

static int32_t spread_swell(const shoal_surface_def *def, shoal_wave *waves) {
    const int32_t count = sizeof spectrum / sizeof *spectrum;
    const float direction = 360 * (float)part_turn(def->wave_direction / 360.0);
    for (int32_t i = 0; i < count; i++)
        waves[i] = (shoal_wave){.amplitude = spectrum[i].weight,
                                .wavelength = spectrum[i].length * def->wavelength,
                                .direction = direction + spectrum[i].heading * def->wave_spread,
                                .phase = spectrum[i].phase,
                                .choppiness = def->choppiness};
    const double scale = def->wave_height / significant_height(waves, count);
    for (int32_t i = 0; i < count; i++)
        waves[i].amplitude = (float)(scale * waves[i].amplitude);
    return count;
}

static void make_swell(const shoal_wave *waves, int32_t count, double gravity, shoal_sea *sea) {
    double pinch = 0;
    for (int32_t i = 0; i < count; i++)
        pinch += TURN * waves[i].choppiness * waves[i].amplitude / waves[i].wavelength;
    const double calming = pinch > MOST_PINCH ? MOST_PINCH / pinch : 1;
    for (const shoal_wave *wave = waves; wave < waves + count; wave++) {
        if (wave->amplitude < LEAST_AMPLITUDE)
            continue;
        const double length = wave->wavelength;
        const double sway = calming * wave->choppiness * wave->amplitude;
        const shoal_point heading = heading_of(wave->direction);
        const shoal_wave_clock clock = {heading.x / length, heading.y / length, wave->phase / 360.0,
                                        wave->speed > 0 ? wave->speed / length
                                                        : deep_water_frequency(gravity, length)};
        shoal_wave_terms terms = terms_of(clock, wave->amplitude);
        terms.sway_x = floored(sway * heading.x);
        terms.sway_y = floored(sway * heading.y);
        terms.per_depth = (float)(2 / length);
        sea->clocks[sea->uniforms.swell_count] = clock;
        sea->uniforms.swell[sea->uniforms.swell_count++] = terms;
        sea->sway += floored(sway);
    }
}

/* The trains' pace depends on their length alone, so their height can change without a jump. */
static void make_trains(const shoal_surface_def *def, double height, double swell_length,
                        shoal_sea *sea) {
    const double length = fmin(fmax(0.4 * swell_length, 7), 30);
    const double frequency = deep_water_frequency(def->gravity, length);
    sea->train_clock.frequency = -frequency; /* down the distance, not up it */
    for (int32_t i = 0; i < SHOAL_WOBBLES; i++) {
        const shoal_point heading = heading_of(wobbles[i].heading);
        const double span = wobbles[i].length * length;
        const shoal_wave_clock clock = {heading.x / span, heading.y / span, 0.37 * i,
                                        frequency / wobbles[i].period};
        sea->clocks[SHOAL_SWELL_WAVES + i] = clock;
        sea->uniforms.wobbles[i] = terms_of(clock, wobbles[i].size);
    }

    shoal_shore_terms *shore = &sea->uniforms.shore;
    shore->k = (float)(1 / length);
    shore->rate = (float)(TURN * frequency);
    shore->steepness = floored(fminf(def->shore_steepness, MOST_STEEPNESS));
    shore->root_gravity = sqrtf(def->gravity);
    const double breaker_height = def->shore_waves * height;
    if (breaker_height >= LEAST_AMPLITUDE) {
        const double breaker_depth = breaker_height / 0.78;
        shore->green = (float)(breaker_height * sqrt(sqrt(breaker_depth)));
        shore->per_breaker_depth = (float)(1 / breaker_depth);
    }
}

/* Swash comes from the swell itself, so it also washes islets that raise no trains. */
static void make_swash(double height, shoal_shore_terms *shore) {
    const double reach = fmin(fmax(4 + 4 * height, 6), 18);
    shore->swash = (float)fmin(2 * height, 1);
    shore->swash_reach = (float)reach;
    shore->per_swash_reach = (float)(1 / reach);
    shore->per_swash_height = (float)(1 / height);
}

static double length_of_tallest(const shoal_wave *waves, int32_t count) {
    const shoal_wave *tallest = waves;
    for (const shoal_wave *wave = waves; wave < waves + count; wave++)
        tallest = wave->amplitude > tallest->amplitude ? wave : tallest;
    return tallest->wavelength;
}

void shoal_sea_make(const shoal_surface_def *def, bool calm, shoal_sea *sea) {
    *sea = (shoal_sea){0};
    sea->uniforms.shore.foam = floored(def->shore_foam);
    sea->uniforms.per_contact_width = 1 / fmaxf(def->contact_width, SHOAL_FLOOR);

    shoal_wave spread[SHOAL_MAX_WAVES];
    const shoal_wave *waves = def->wave_count ? def->waves : spread;
    const int32_t count = def->wave_count ? def->wave_count : spread_swell(def, spread);
    const double height = def->wave_count ? significant_height(waves, count) : def->wave_height;
    if (calm || height < LEAST_AMPLITUDE)
        return;
    make_swell(waves, count, def->gravity, sea);
    make_trains(def, height, def->wave_count ? length_of_tallest(waves, count) : def->wavelength,
                sea);
    make_swash(height, &sea->uniforms.shore);
}

static void advance_clock(shoal_wave_clock *clock, double time) {
    clock->phase = part_turn(clock->phase - clock->frequency * time);
}

void shoal_sea_advance(shoal_sea *sea, double time) {
    for (int32_t i = 0; i < sea->uniforms.swell_count; i++)
        advance_clock(&sea->clocks[i], time);
    for (int32_t i = SHOAL_SWELL_WAVES; i < SHOAL_PLANE_WAVES; i++)
        advance_clock(&sea->clocks[i], time);
    advance_clock(&sea->train_clock, time);
    sea->uniforms.shore.phase = shoal_phase_at(sea->train_clock, 0, 0);
}
