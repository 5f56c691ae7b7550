/* Swell and shore waves, as a function of place and time. This is the only statement of them: the
 * library compiles it for every vector width, and a shader that includes it gets the same bits.
 *
 * shoal_surface_uniforms fills the uniforms and gives the anchor that x and y are measured from.
 * For the vertex that rests at (x, y):
 *
 *   shoal_shift shift = shoal_waves_shift(uniforms, x, y);
 *   shoal_seabed bed = the bake's textures at (x + shift.x, y + shift.y), or shoal_open_sea();
 *   shoal_water water = shoal_waves_at(uniforms, x, y, bed);
 *
 * and the vertex goes to (x + water.shift_x, y + water.shift_y, sea level + water.height).
 *
 * Only the swell moves water sideways, and the seabed does not change by how much. So no coast can
 * fold or tear the mesh, and the motion can always be inverted. Results are floored, so it cannot
 * matter whether a target flushes a subnormal on the way to one. */
#ifndef SHOAL_GPU_WAVES_H
#define SHOAL_GPU_WAVES_H

#include "exact.h"

#define SHOAL_SWELL_WAVES 16
#define SHOAL_WOBBLES 4
#define SHOAL_TURN 6.28318531f

/* ---- Uniforms: 32-bit scalars, laid out alike in C, std140, std430 and an HLSL cbuffer ---- */

/* A plane wave. Its angle at (x, y) is kx * x + ky * y + phase, in turns. */
SHOAL_STRUCT(shoal_wave_terms) {
    float kx, ky;
    float phase;          /* at the anchor, now; 1 to 2, so that no angle is tiny */
    float rate;           /* radians per second */
    float amplitude;      /* metres; for a wobble, turns */
    float sway_x, sway_y; /* the sideways amplitude */
    float per_depth;      /* 1 / the depth at which it first feels the bottom */
};

SHOAL_STRUCT(shoal_shore_terms) {
    float k, phase, rate; /* of the trains, along the distance to shore */
    float steepness;
    float green;             /* a train's height is this times depth^(-1/4) */
    float per_breaker_depth; /* 1 / the depth at which that height is 0.78 of it */
    float root_gravity;
    float foam;
    float swash, swash_reach, per_swash_reach, per_swash_height;
};

SHOAL_STRUCT(shoal_wave_uniforms) {
    shoal_wave_terms swell[SHOAL_SWELL_WAVES];
    shoal_wave_terms wobbles[SHOAL_WOBBLES];
    shoal_shore_terms shore;
    int swell_count;
    float per_contact_width; /* for shoal_contact_foam */
    float spare_0, spare_1;
};

/* ---- What goes in and what comes out ---- */

/* The bake at one point, filtered bilinearly. Its wave direction turns round at the shoreline, so
 * negate it in the texels whose wave distance is negative before filtering. */
SHOAL_STRUCT(shoal_seabed) {
    shoal_real depth; /* sea level less the height */
    shoal_real slope, distance;
    shoal_real wave_distance, wave_direction_x, wave_direction_y;
};

SHOAL_STRUCT(shoal_water) {
    shoal_real shift_x, shift_y, height;
    shoal_real slope_x, slope_y; /* the normal is (-slope_x, -slope_y, 1), normalised */
    shoal_real velocity_x, velocity_y, velocity_z;
    shoal_real foam, breaking;
};

/* The seabed where nothing is baked. */
SHOAL_FN shoal_seabed shoal_open_sea(void) {
    shoal_seabed bed;
    bed.depth = bed.distance = bed.wave_distance = shoal_splat(1e9f);
    bed.slope = bed.wave_direction_x = bed.wave_direction_y = shoal_splat(0.0f);
    return bed;
}

SHOAL_FN shoal_water shoal_calm_water(void) {
    shoal_water water;
    water.shift_x = water.shift_y = water.height = shoal_splat(0.0f);
    water.slope_x = water.slope_y = water.foam = water.breaking = shoal_splat(0.0f);
    water.velocity_x = water.velocity_y = water.velocity_z = shoal_splat(0.0f);
    return water;
}

/* ---- Maths ---- */

SHOAL_STRUCT(shoal_angle) {
    shoal_real sine, cosine;
};

SHOAL_FN shoal_real shoal_saturate(shoal_real x) {
    return shoal_clamp(x, shoal_splat(0.0f), shoal_splat(1.0f));
}

/* smoothstep(0, 1, x) */
SHOAL_FN shoal_real shoal_ease(shoal_real x) {
    SHOAL_LET t = shoal_saturate(x);
    SHOAL_LET result = t * t * (3.0f - 2.0f * t);
    return result;
}

/* What is left after the nearest whole number of turns: -0.5 to 0.5. */
SHOAL_FN shoal_real shoal_part_turn(shoal_real turns) {
    SHOAL_LET shifted = turns + SHOAL_ROUNDER;
    SHOAL_LET whole = shoal_rounded(shifted);
    SHOAL_LET rest = turns - whole;
    return rest;
}

/* Sine and cosine within 2e-6, for -0.5 to 0.5 turns, in half the work of two shoal_sines. */
SHOAL_FN shoal_angle shoal_angle_of(shoal_real turns) {
    SHOAL_LET u = turns * turns;
    SHOAL_LET uu = u * u;
    SHOAL_LET odd =
        (25.1327304f - 64.8346855f * u) + uu * ((67.0440121f - 38.12418f * u) + 12.2359303f * uu);
    SHOAL_LET even = (-19.7390435f + 64.9300702f * u) +
                     uu * ((-85.2845315f + 58.8421046f * u) - 21.1461384f * uu);
    SHOAL_LET sine = turns * (0.25f - u) * odd;
    SHOAL_LET cosine = 1.0f + u * even;
    shoal_angle angle;
    angle.sine = sine;
    angle.cosine = cosine;
    return angle;
}

/* x^(-1/4) within 4e-7. The integer guess is within 3.2%. */
SHOAL_FN shoal_real shoal_inverse_fourth_root(shoal_real x) {
    SHOAL_LET quarter = 0.25f * x;
    shoal_real root = shoal_from_bits(
        shoal_bits_subtract(shoal_bits_splat(0x4F586000u), shoal_bits_right(shoal_to_bits(x), 2)));
    for (int i = 0; i < 3; i++) {
        SHOAL_LET square = root * root;
        SHOAL_LET better = root * (1.25f - (quarter * square) * square);
        root = better;
    }
    return root;
}

/* The phase comes apart from its wave so that each lane of a vector can have its own anchor. */
SHOAL_FN shoal_angle shoal_wave_angle(shoal_wave_terms wave, shoal_real phase, shoal_real x,
                                      shoal_real y) {
    SHOAL_LET turns = (wave.kx * x + wave.ky * y) + phase;
    return shoal_angle_of(shoal_part_turn(turns));
}

/* ---- The swell: a sum of Gerstner waves ---- */

/* The sideways motion. Its derivatives are -SHOAL_TURN times xx, xy and yy. */
SHOAL_STRUCT(shoal_shift) {
    shoal_real x, y, xx, xy, yy;
};

SHOAL_STRUCT(shoal_vector) {
    shoal_real x, y;
};

SHOAL_FN shoal_shift shoal_no_shift(void) {
    shoal_shift shift;
    shift.x = shift.y = shift.xx = shift.xy = shift.yy = shoal_splat(0.0f);
    return shift;
}

SHOAL_FN shoal_shift shoal_shift_add(shoal_shift sum, shoal_wave_terms wave, shoal_angle angle) {
    SHOAL_LET pinch_x = wave.sway_x * angle.cosine;
    SHOAL_LET pinch_y = wave.sway_y * angle.cosine;
    SHOAL_LET x = sum.x - wave.sway_x * angle.sine;
    SHOAL_LET y = sum.y - wave.sway_y * angle.sine;
    SHOAL_LET xx = sum.xx + pinch_x * wave.kx;
    SHOAL_LET xy = sum.xy + pinch_x * wave.ky;
    SHOAL_LET yy = sum.yy + pinch_y * wave.ky;
    sum.x = x;
    sum.y = y;
    sum.xx = xx;
    sum.xy = xy;
    sum.yy = yy;
    return sum;
}

/* Divides a vector by the Jacobian of the motion, which is symmetric and is kept invertible. */
SHOAL_FN shoal_vector shoal_unshift(shoal_shift shift, shoal_real x, shoal_real y) {
    SHOAL_LET xx = 1.0f - SHOAL_TURN * shift.xx;
    SHOAL_LET xy = SHOAL_TURN * shift.xy;
    SHOAL_LET yy = 1.0f - SHOAL_TURN * shift.yy;
    SHOAL_LET area = xx * yy - xy * xy;
    SHOAL_LET per_area = shoal_reciprocal(area);
    SHOAL_LET result_x = (yy * x + xy * y) * per_area;
    SHOAL_LET result_y = (xx * y + xy * x) * per_area;
    shoal_vector result;
    result.x = result_x;
    result.y = result_y;
    return result;
}

/* A wave keeps about tanh(k d) of its height: all of it past half a wavelength down. The slopes
 * stay in turns and at rest until shoal_swell_finish. */
SHOAL_FN shoal_water shoal_swell_add(shoal_water sum, shoal_wave_terms wave, shoal_angle angle,
                                     shoal_real depth) {
    SHOAL_LET reach = depth * wave.per_depth;
    SHOAL_LET lack = 1.0f - shoal_saturate(reach);
    SHOAL_LET share = 1.0f - (lack * lack) * (lack * lack);
    SHOAL_LET cosine = share * angle.cosine;
    SHOAL_LET fall = wave.amplitude * (share * angle.sine);
    SHOAL_LET surge = wave.rate * cosine;
    SHOAL_LET height = sum.height + wave.amplitude * cosine;
    SHOAL_LET slope_x = sum.slope_x - fall * wave.kx;
    SHOAL_LET slope_y = sum.slope_y - fall * wave.ky;
    SHOAL_LET velocity_x = sum.velocity_x + surge * wave.sway_x;
    SHOAL_LET velocity_y = sum.velocity_y + surge * wave.sway_y;
    SHOAL_LET velocity_z = sum.velocity_z + fall * wave.rate;
    sum.height = height;
    sum.slope_x = slope_x;
    sum.slope_y = slope_y;
    sum.velocity_x = velocity_x;
    sum.velocity_y = velocity_y;
    sum.velocity_z = velocity_z;
    return sum;
}

SHOAL_FN shoal_water shoal_swell_finish(shoal_water sum, shoal_shift shift) {
    SHOAL_LET slope_x = SHOAL_TURN * sum.slope_x;
    SHOAL_LET slope_y = SHOAL_TURN * sum.slope_y;
    shoal_vector slope = shoal_unshift(shift, slope_x, slope_y);
    sum.slope_x = slope.x;
    sum.slope_y = slope.y;
    sum.shift_x = shift.x;
    sum.shift_y = shift.y;
    return sum;
}

/* ---- Shore waves ---- */

/* Slow, long waves that bend the trains' crests and make their foam patchy. */
SHOAL_STRUCT(shoal_wobble) {
    shoal_real turns;
    shoal_real kx, ky, rate; /* what it adds to the trains' own, over SHOAL_TURN */
    shoal_real pattern;      /* -SHOAL_WOBBLES to SHOAL_WOBBLES */
};

SHOAL_FN shoal_wobble shoal_no_wobble(void) {
    shoal_wobble wobble;
    wobble.turns = wobble.kx = wobble.ky = wobble.rate = wobble.pattern = shoal_splat(0.0f);
    return wobble;
}

SHOAL_FN shoal_wobble shoal_wobble_add(shoal_wobble sum, shoal_wave_terms wave, shoal_angle angle) {
    SHOAL_LET swing = wave.amplitude * angle.cosine;
    SHOAL_LET turns = sum.turns + wave.amplitude * angle.sine;
    SHOAL_LET kx = sum.kx + swing * wave.kx;
    SHOAL_LET ky = sum.ky + swing * wave.ky;
    SHOAL_LET rate = sum.rate - swing * wave.rate;
    SHOAL_LET pattern = sum.pattern + angle.cosine;
    sum.turns = turns;
    sum.kx = kx;
    sum.ky = ky;
    sum.rate = rate;
    sum.pattern = pattern;
    return sum;
}

/* 0 to 1, in patches a few wavelengths across. */
SHOAL_FN shoal_real shoal_patches(shoal_wobble wobble) {
    SHOAL_LET level = 0.5f + 0.22f * wobble.pattern;
    return shoal_ease(level);
}

/* Trains live in water under four breaker depths, off a shore that raises waves. */
SHOAL_FN shoal_mask shoal_has_train(shoal_shore_terms shore, shoal_seabed bed) {
    SHOAL_LET depths = bed.depth * shore.per_breaker_depth;
    return shoal_both(
        shoal_both(shoal_less(shoal_splat(1e-6f), depths), shoal_less(depths, shoal_splat(4.0f))),
        shoal_less(shoal_abs(bed.wave_distance), shoal_splat(1e7f)));
}

SHOAL_FN shoal_mask shoal_has_swash(shoal_shore_terms shore, shoal_seabed bed) {
    return shoal_less(shoal_abs(bed.distance), shoal_splat(shore.swash_reach));
}

SHOAL_STRUCT(shoal_breaker) {
    shoal_real height; /* crest to trough */
    shoal_real index;  /* height / (0.78 depth), which the depth limit holds to 1 */
    shoal_real whiteness, steepness;
    shoal_real flow; /* sqrt(g / depth): the water's speed for each metre that it stands up */
};

/* 1 on a shelf, which slopes under 1%, and 0 on a beach face, which slopes over 4%. */
SHOAL_FN shoal_real shoal_flatness(shoal_real slope) {
    SHOAL_LET flatness = (0.04f - slope) * 33.3333333f;
    return shoal_ease(flatness);
}

/* The size and shape of a train, where there is one. A bore's index stays under 0.44 / 0.78, so
 * a flat shelf never reaches the 0.6 at which crests fold and whiten. */
SHOAL_FN shoal_breaker shoal_breaker_at(shoal_shore_terms shore, shoal_seabed bed,
                                        shoal_real patches) {
    SHOAL_LET depth = shoal_max(bed.depth, shoal_splat(1e-12f));
    SHOAL_LET root = shoal_inverse_fourth_root(depth);
    SHOAL_LET inward = 2.0f - 0.5f * (depth * shore.per_breaker_depth);
    SHOAL_LET grown = shore.green * root * shoal_ease(inward);

    /* The mean slope up to the shore is smooth, so it is what breaks the rings of a wide shelf into
     * patches. It also stands in for the slope of an islet's skirt, which is no beach of theirs. */
    SHOAL_LET mean = depth * shoal_reciprocal(shoal_max(bed.wave_distance, shoal_splat(1e-6f)));
    SHOAL_LET islet = (bed.wave_distance - bed.distance) * shore.k;
    SHOAL_LET skirt = 1600.0f * mean * (mean * mean); /* under 1% at 1.8%, and over 4% at 3% */
    SHOAL_LET slope = bed.slope + shoal_ease(islet) * (shoal_min(skirt, bed.slope) - bed.slope);
    SHOAL_LET limit = (0.78f - 0.341f * shoal_flatness(slope)) * depth;
    SHOAL_LET spared = 1.4f * mean; /* so that a 3% beach keeps its crests whole */
    SHOAL_LET unbroken = 1.0f - shoal_flatness(spared) * (0.9f - 0.9f * patches);
    SHOAL_LET height = shoal_min(grown, limit) * unbroken;
    SHOAL_LET per_root_depth = root * root;
    SHOAL_LET index = height * (per_root_depth * per_root_depth) * 1.28205128f;
    SHOAL_LET excess = (index - 0.6f) * 2.5f;
    SHOAL_LET whiteness = shoal_ease(excess);
    SHOAL_LET natural = 3.14159265f * height * shore.k;
    SHOAL_LET gentle = shoal_min(natural, shoal_splat(shore.steepness));
    SHOAL_LET steepness = gentle + whiteness * (shore.steepness - gentle);
    SHOAL_LET flow = shore.root_gravity * per_root_depth;
    shoal_breaker breaker;
    breaker.height = height;
    breaker.index = shoal_min(index, shoal_splat(1.0f));
    breaker.whiteness = whiteness;
    breaker.steepness = steepness;
    breaker.flow = flow;
    return breaker;
}

/* Where the tangent to Kepler's equation at an angle t meets it, given cos t and
 * (sin t - t cos t) / SHOAL_TURN. */
SHOAL_FN shoal_real shoal_kepler_bound(shoal_real turns, shoal_real steepness, float cosine,
                                       float offset) {
    SHOAL_LET slope = 1.0f - steepness * cosine;
    SHOAL_LET bound = (turns + steepness * offset) * shoal_reciprocal(slope);
    return bound;
}

/* The Gerstner angle t of the water that stands 0 to 0.5 turns from a crest, from Kepler's equation
 * t - steepness * sin t = turns. It is convex, so its tangents all overshoot, and from the least of
 * four, two Newton steps leave under 4e-4 of the amplitude at a steepness of 0.98. */
SHOAL_FN shoal_angle shoal_trochoid(shoal_real turns, shoal_real steepness) {
    shoal_real t =
        shoal_min(shoal_min(shoal_kepler_bound(turns, steepness, 1.0f, 0.0f),
                            shoal_kepler_bound(turns, steepness, 0.87758256f, 0.00646714f)),
                  shoal_min(shoal_kepler_bound(turns, steepness, 0.26749883f, 0.09800915f),
                            shoal_kepler_bound(turns, steepness, -1.0f, 0.5f)));
    for (int i = 0; i < 2; i++) {
        shoal_angle angle = shoal_angle_of(t);
        SHOAL_LET miss = (t - turns) - 0.159154943f * steepness * angle.sine;
        SHOAL_LET slope = 1.0f - steepness * angle.cosine;
        SHOAL_LET better = t - miss * shoal_reciprocal(slope);
        t = better;
    }
    return shoal_angle_of(t);
}

/* Adds a train of trochoids that runs down the distance field. It is a height alone, and the
 * distance is continuous, so it stays whole where two shores are equally near. */
SHOAL_FN shoal_water shoal_train_add(shoal_water sum, shoal_shore_terms shore, shoal_seabed bed,
                                     shoal_wobble wobble) {
    shoal_mask here = shoal_has_train(shore, bed);
    SHOAL_LET patches = shoal_patches(wobble);
    shoal_breaker breaker = shoal_breaker_at(shore, bed, patches);
    SHOAL_LET turns = (shore.k * bed.wave_distance + wobble.turns) + shore.phase;
    SHOAL_LET behind = shoal_part_turn(shoal_select(here, turns, shoal_splat(0.0f)));
    shoal_angle angle = shoal_trochoid(shoal_abs(behind), breaker.steepness);

    /* A trochoid's mean is -steepness / 2, which would lower the sea. */
    SHOAL_LET rise = 0.5f * breaker.height * (angle.cosine + 0.5f * breaker.steepness);
    SHOAL_LET stretch = 1.0f - breaker.steepness * angle.cosine;
    SHOAL_LET fall =
        0.5f * breaker.height * shoal_with_sign(angle.sine, behind) * shoal_reciprocal(stretch);
    SHOAL_LET kx = SHOAL_TURN * (SHOAL_TURN * wobble.kx - shore.k * bed.wave_direction_x);
    SHOAL_LET ky = SHOAL_TURN * (SHOAL_TURN * wobble.ky - shore.k * bed.wave_direction_y);
    SHOAL_LET surge = rise * breaker.flow;

    /* Foam starts just ahead of the crest and thins out over half a wave behind it. */
    SHOAL_LET front = 1.0f + 20.0f * behind;
    SHOAL_LET tail = 1.0f - 2.0f * shoal_max(behind, shoal_splat(0.0f));
    SHOAL_LET white =
        breaker.whiteness * shoal_ease(front) * (tail * tail) * (0.55f + 0.45f * patches);

    SHOAL_LET height = sum.height + rise;
    SHOAL_LET slope_x = sum.slope_x - fall * kx;
    SHOAL_LET slope_y = sum.slope_y - fall * ky;
    SHOAL_LET velocity_x = sum.velocity_x + surge * bed.wave_direction_x;
    SHOAL_LET velocity_y = sum.velocity_y + surge * bed.wave_direction_y;
    SHOAL_LET velocity_z = sum.velocity_z - fall * (shore.rate + SHOAL_TURN * wobble.rate);
    sum.height = shoal_select(here, height, sum.height);
    sum.slope_x = shoal_select(here, slope_x, sum.slope_x);
    sum.slope_y = shoal_select(here, slope_y, sum.slope_y);
    sum.velocity_x = shoal_select(here, velocity_x, sum.velocity_x);
    sum.velocity_y = shoal_select(here, velocity_y, sum.velocity_y);
    sum.velocity_z = shoal_select(here, velocity_z, sum.velocity_z);
    sum.foam = shoal_select(here, shoal_max(white, sum.foam), sum.foam);
    sum.breaking = shoal_select(here, breaker.index, sum.breaking);
    return sum;
}

/* Adds a sheet of foam whose edge runs up the sand after each crest and slides back. It keeps
 * within a wave's height of sea level, so on a cliff it is narrow. */
SHOAL_FN shoal_water shoal_swash_add(shoal_water sum, shoal_shore_terms shore, shoal_seabed bed,
                                     shoal_wobble wobble) {
    SHOAL_LET turns = wobble.turns + shore.phase;
    SHOAL_LET run_up = 0.25f - 0.25f * shoal_angle_of(shoal_part_turn(turns)).cosine;
    SHOAL_LET past_edge = bed.distance * shore.per_swash_reach + run_up;
    SHOAL_LET edge = 12.0f * past_edge;
    SHOAL_LET thinning = 1.0f - shoal_saturate(past_edge);
    SHOAL_LET low = 2.0f - 2.0f * (shoal_abs(bed.depth) * shore.per_swash_height);
    SHOAL_LET sheet = shoal_saturate(edge) * (thinning * thinning) * shoal_saturate(low);
    SHOAL_LET white = shore.swash * sheet * (0.6f + 0.4f * shoal_patches(wobble));
    sum.foam = shoal_select(shoal_has_swash(shore, bed), shoal_max(white, sum.foam), sum.foam);
    return sum;
}

/* The foam at a gap from anything that pierces the surface, such as a depth buffer gives. Inside
 * the thing it fades out again, so that a hull seen from above is a line and not a patch. */
SHOAL_FN shoal_real shoal_contact_foam(shoal_shore_terms shore, float per_width, shoal_real gap) {
    SHOAL_LET nearness = 1.0f - shoal_abs(gap) * per_width;
    SHOAL_LET foam = shore.foam * shoal_ease(nearness);
    return shoal_floor(shoal_saturate(foam));
}

SHOAL_FN shoal_water shoal_water_finish(shoal_water water, shoal_shore_terms shore) {
    SHOAL_LET foam = water.foam * shore.foam;
    water.shift_x = shoal_floor(water.shift_x);
    water.shift_y = shoal_floor(water.shift_y);
    water.height = shoal_floor(water.height);
    water.slope_x = shoal_floor(water.slope_x);
    water.slope_y = shoal_floor(water.slope_y);
    water.velocity_x = shoal_floor(water.velocity_x);
    water.velocity_y = shoal_floor(water.velocity_y);
    water.velocity_z = shoal_floor(water.velocity_z);
    water.foam = shoal_floor(shoal_saturate(foam));
    water.breaking = shoal_floor(water.breaking);
    return water;
}

/* ---- The parts in order: what a shader calls ---- */

/* How far the swell carries the water that rests at (x, y). */
SHOAL_FN shoal_shift shoal_waves_shift(shoal_wave_uniforms uniforms, shoal_real x, shoal_real y) {
    shoal_shift shift = shoal_no_shift();
    for (int i = 0; i < uniforms.swell_count; i++) {
        shoal_wave_terms wave = uniforms.swell[i];
        shift = shoal_shift_add(shift, wave, shoal_wave_angle(wave, shoal_splat(wave.phase), x, y));
    }
    return shift;
}

/* The water that rests at (x, y), given the seabed under the place that it is carried to. */
SHOAL_FN shoal_water shoal_waves_at(shoal_wave_uniforms uniforms, shoal_real x, shoal_real y,
                                    shoal_seabed bed) {
    shoal_shift shift = shoal_no_shift();
    shoal_water water = shoal_calm_water();
    for (int i = 0; i < uniforms.swell_count; i++) {
        shoal_wave_terms wave = uniforms.swell[i];
        shoal_angle angle = shoal_wave_angle(wave, shoal_splat(wave.phase), x, y);
        shift = shoal_shift_add(shift, wave, angle);
        water = shoal_swell_add(water, wave, angle, bed.depth);
    }
    water = shoal_swell_finish(water, shift);

    shoal_shore_terms shore = uniforms.shore;
    if (shoal_any(shoal_either(shoal_has_train(shore, bed), shoal_has_swash(shore, bed)))) {
        SHOAL_LET at_x = x + shift.x;
        SHOAL_LET at_y = y + shift.y;
        shoal_wobble wobble = shoal_no_wobble();
        for (int j = 0; j < SHOAL_WOBBLES; j++) {
            shoal_wave_terms wave = uniforms.wobbles[j];
            shoal_angle angle = shoal_wave_angle(wave, shoal_splat(wave.phase), at_x, at_y);
            wobble = shoal_wobble_add(wobble, wave, angle);
        }
        water = shoal_swash_add(shoal_train_add(water, shore, bed, wobble), shore, bed, wobble);
    }
    return shoal_water_finish(water, shore);
}

#endif
