/* The cell rule: one step of one cell, for each of the three models. This is the only statement of
 * it. The library compiles it for every vector width, and the shaders include it.
 *
 * A model comes in parts, so that a CPU can keep or skip what does not change:
 *   prepare   uniforms to terms, once
 *   weigh     depth to the cell's weights, which may be cached
 *   sum       the linear update
 *   break     the model's limit, if it has one, on the floored sum
 *   cell      all but prepare, in order and with the floor: what a shader calls
 * Heights and depths must be floored before they come in. A solid cell's result is +0 instead.
 *
 * The order of operations is part of the contract: changing it raises shoal_numerics_version. */
#ifndef SHOAL_GPU_RULE_H
#define SHOAL_GPU_RULE_H

#include "exact.h"

/* A value at a cell, and at its neighbours to the west, east, south and north. */
SHOAL_STRUCT(shoal_cross) {
    shoal_real c, l, r, d, t;
};

/* Built from differences, it is exactly 0 on flat water. "Sum minus 4u" moves a pool's level. */
SHOAL_FN shoal_real shoal_laplacian(shoal_cross u) {
    SHOAL_LET across = u.l + u.r;
    SHOAL_LET along = u.d + u.t;
    SHOAL_LET result = shoal_minus_twice(across, u.c) + shoal_minus_twice(along, u.c);
    return result;
}

/* What follows every step where there are sources. */
SHOAL_FN shoal_real shoal_combine(shoal_real next, shoal_real source) {
    SHOAL_LET sum = next + source;
    return shoal_floor(sum);
}

/* ---- shader: speed and damping by depth, advection and breaking ---- */

SHOAL_STRUCT(shoal_shader_uniforms) {
    shoal_real dt, c_shallow, c_deep, damping_shallow, damping_deep, advection;
    shoal_real break_depth, break_amplitude, break_sharpness;
};

SHOAL_STRUCT(shoal_shader_terms) {
    shoal_real courant, courant_slope, keep, keep_slope, drift;
    shoal_real break_depth, per_break_depth, amplitude, squeeze;
};

SHOAL_STRUCT(shoal_shader_weights) {
    shoal_real keep, k;
    shoal_real slope_x, slope_y; /* of the depth, over two cells */
};

/* All that the update needs of the heights round a cell. */
SHOAL_STRUCT(shoal_shader_shape) {
    shoal_real height, laplacian, slope_x, slope_y;
};

SHOAL_FN shoal_real shoal_floored_product(shoal_real a, shoal_real b) {
    SHOAL_LET product = shoal_floor(a) * shoal_floor(b);
    return shoal_floor(product);
}

SHOAL_FN shoal_shader_terms shoal_shader_prepare(shoal_shader_uniforms given) {
    SHOAL_LET speed_range = shoal_floor(given.c_deep) - shoal_floor(given.c_shallow);
    SHOAL_LET damping_range = shoal_floor(given.damping_shallow) - shoal_floor(given.damping_deep);
    SHOAL_LET keep = 1.0f - shoal_floored_product(given.damping_shallow, given.dt);
    /* Two central differences, each over two cells. */
    SHOAL_LET strength = 0.25f * given.advection;
    shoal_shader_terms terms;
    /* From 2^-30, any sum with the slope is 0 or has a normal square. */
    terms.courant = shoal_max(shoal_floored_product(given.c_shallow, given.dt),
                              shoal_splat(9.313225746154785e-10f));
    terms.courant_slope = shoal_floored_product(speed_range, given.dt);
    terms.keep = keep;
    terms.keep_slope = shoal_floored_product(damping_range, given.dt);
    terms.drift = shoal_floored_product(strength, given.dt);
    terms.break_depth = shoal_floor(given.break_depth);
    terms.per_break_depth = shoal_reciprocal(shoal_max(given.break_depth, shoal_splat(1e-4f)));
    terms.amplitude = shoal_floor(given.break_amplitude);
    SHOAL_LET squeeze = shoal_floor(given.break_sharpness) *
                        shoal_reciprocal(shoal_max(terms.amplitude, shoal_splat(SHOAL_FLOOR)));
    terms.squeeze = shoal_floor(squeeze);
    return terms;
}

SHOAL_FN shoal_shader_weights shoal_shader_weigh(shoal_shader_terms terms, shoal_cross depth) {
    SHOAL_LET courant = terms.courant + terms.courant_slope * depth.c;
    SHOAL_LET keep = terms.keep + terms.keep_slope * depth.c;
    SHOAL_LET k = courant * courant;
    SHOAL_LET slope_x = depth.r - depth.l;
    SHOAL_LET slope_y = depth.t - depth.d;
    shoal_shader_weights weights;
    weights.keep = keep;
    weights.k = k;
    weights.slope_x = slope_x;
    weights.slope_y = slope_y;
    return weights;
}

SHOAL_FN shoal_shader_shape shoal_shader_measure(shoal_cross u) {
    SHOAL_LET slope_x = u.r - u.l;
    SHOAL_LET slope_y = u.t - u.d;
    shoal_shader_shape shape;
    shape.height = u.c;
    shape.laplacian = shoal_laplacian(u);
    shape.slope_x = slope_x;
    shape.slope_y = slope_y;
    return shape;
}

/* A product here can be subnormal, but flushing it cannot change the result: it is lost in any sum
 * over 2^-100, and a change that small is lost in u, or is floored. */
SHOAL_FN shoal_real shoal_shader_sum(shoal_shader_terms terms, shoal_shader_weights weights,
                                     shoal_shader_shape u, shoal_real previous) {
    SHOAL_LET wave = weights.keep * (u.height - previous) + weights.k * u.laplacian;
    SHOAL_LET slopes = weights.slope_x * u.slope_x + weights.slope_y * u.slope_y;
    SHOAL_LET next = u.height + (wave - terms.drift * slopes);
    return next;
}

SHOAL_FN shoal_mask shoal_shader_is_high(shoal_shader_terms terms, shoal_real next) {
    return shoal_less(terms.amplitude, shoal_abs(next));
}

SHOAL_FN shoal_mask shoal_shader_breaks(shoal_shader_terms terms, shoal_real depth,
                                        shoal_real next) {
    return shoal_both(shoal_less(depth, terms.break_depth), shoal_shader_is_high(terms, next));
}

SHOAL_FN shoal_real shoal_shader_steepness(shoal_shader_terms terms, shoal_real next) {
    SHOAL_LET steepness = shoal_abs(next) * terms.squeeze;
    return steepness;
}

/* For a high cell, given the tanh of its steepness. It moves the height toward that share of the
 * amplitude: the more so the shallower the water, and not at all from the breaking depth on. */
SHOAL_FN shoal_real shoal_shader_squeeze(shoal_shader_terms terms, shoal_real depth,
                                         shoal_real next, shoal_real share) {
    SHOAL_LET size = shoal_abs(next);
    SHOAL_LET ramp = (terms.break_depth - depth) * terms.per_break_depth;
    SHOAL_LET pull = terms.amplitude * share - size;
    SHOAL_LET blend = size + shoal_clamp(ramp, shoal_splat(0.0f), shoal_splat(1.0f)) * pull;
    return shoal_floor(shoal_with_sign(blend, next));
}

SHOAL_FN shoal_real shoal_shader_break(shoal_shader_terms terms, shoal_real depth,
                                       shoal_real next) {
    SHOAL_LET share = shoal_tanh(shoal_shader_steepness(terms, next));
    return shoal_select(shoal_shader_breaks(terms, depth, next),
                        shoal_shader_squeeze(terms, depth, next, share), next);
}

SHOAL_FN shoal_real shoal_shader_cell(shoal_shader_terms terms, shoal_cross depth, shoal_cross u,
                                      shoal_real previous) {
    SHOAL_LET next = shoal_floor(shoal_shader_sum(terms, shoal_shader_weigh(terms, depth),
                                                  shoal_shader_measure(u), previous));
    if (shoal_any(shoal_shader_breaks(terms, depth.c, next)))
        return shoal_shader_break(terms, depth.c, next);
    return next;
}

/* ---- ripple: a*u - b*p + k*laplacian, clamped ---- */

SHOAL_STRUCT(shoal_ripple_uniforms) {
    shoal_real a, b, k, clamp_low, clamp_high;
};

SHOAL_STRUCT(shoal_ripple_terms) {
    shoal_real decay, keep, k, low, high;
};

SHOAL_FN shoal_ripple_terms shoal_ripple_prepare(shoal_ripple_uniforms given) {
    /* a = 1.995 and b = 0.995 mean a decay of 1, but round apart by up to 2^-23. Taken as they
     * come, half of such pairs would raise a flat pool without end. */
    SHOAL_LET decay = shoal_floor(given.a) - shoal_floor(given.b);
    SHOAL_LET gap = decay - 1.0f;
    shoal_ripple_terms terms;
    terms.decay = shoal_select(shoal_less(shoal_abs(gap), shoal_splat(2.384185791e-7f)),
                               shoal_splat(1.0f), shoal_floor(decay));
    terms.keep = shoal_floor(given.b);
    terms.k = shoal_floor(given.k);
    terms.low = shoal_floor(given.clamp_low);
    terms.high = shoal_floor(given.clamp_high);
    return terms;
}

SHOAL_FN shoal_real shoal_ripple_sum(shoal_ripple_terms terms, shoal_cross u, shoal_real previous) {
    SHOAL_LET change = terms.keep * (u.c - previous) + terms.k * shoal_laplacian(u);
    SHOAL_LET next = terms.decay * u.c + change;
    return next;
}

SHOAL_FN shoal_real shoal_ripple_break(shoal_ripple_terms terms, shoal_real next) {
    return shoal_clamp(next, terms.low, terms.high);
}

SHOAL_FN shoal_real shoal_ripple_cell(shoal_ripple_terms terms, shoal_cross u,
                                      shoal_real previous) {
    return shoal_ripple_break(terms, shoal_floor(shoal_ripple_sum(terms, u, previous)));
}

/* ---- ocean: u_tt = div(g h grad u), in metres. Depth is 0 on solid cells. ---- */

/* A wave breaks when its height passes 0.78 of the depth, so its crest passes half of that. */
#define SHOAL_OCEAN_CREST_LIMIT 0.39f

SHOAL_STRUCT(shoal_ocean_uniforms) {
    shoal_real dt; /* of one substep */
    shoal_real cell_size, gravity, damping, settle, breaking;
};

SHOAL_STRUCT(shoal_ocean_terms) {
    shoal_real scale, decay;
    shoal_real keep;     /* the share of its motion that breaking water keeps */
    shoal_real breaking; /* and how much more other water does */
};

/* Twice the depth at each face of the cell. */
SHOAL_STRUCT(shoal_ocean_weights) {
    shoal_real l, r, d, t;
};

SHOAL_FN shoal_ocean_terms shoal_ocean_prepare(shoal_ocean_uniforms given) {
    SHOAL_LET slowness = shoal_floored_product(given.dt, shoal_reciprocal(given.cell_size));
    SHOAL_LET half_gravity = 0.5f * given.gravity;
    SHOAL_LET settle = shoal_floored_product(given.settle, given.dt);
    SHOAL_LET decay = 1.0f - settle * settle;
    SHOAL_LET keep = 1.0f - shoal_floored_product(given.damping, given.dt);
    /* More than 0.45 a step would overshoot. */
    SHOAL_LET breaking =
        shoal_min(shoal_floored_product(given.breaking, given.dt), shoal_splat(0.45f));
    SHOAL_LET keep_broken = keep - breaking;
    /* Not `breaking` itself: the two must add up to `keep`, or undamped water would gain or lose.
     */
    SHOAL_LET given_back = keep - keep_broken;
    shoal_ocean_terms terms;
    terms.scale = shoal_floored_product(shoal_floored_product(half_gravity, slowness), slowness);
    terms.decay = decay;
    terms.keep = keep_broken;
    terms.breaking = given_back;
    return terms;
}

/* For a cell with water on every side. */
SHOAL_FN shoal_ocean_weights shoal_ocean_weigh_open(shoal_cross depth) {
    SHOAL_LET l = depth.c + depth.l;
    SHOAL_LET r = depth.c + depth.r;
    SHOAL_LET d = depth.c + depth.d;
    SHOAL_LET t = depth.c + depth.t;
    shoal_ocean_weights weights;
    weights.l = l;
    weights.r = r;
    weights.d = d;
    weights.t = t;
    return weights;
}

/* Nothing flows through a face with land on either side. */
SHOAL_FN shoal_real shoal_ocean_face(shoal_real open, shoal_real depth, shoal_real neighbour) {
    return shoal_zero_where(shoal_less(shoal_min(depth, neighbour), shoal_splat(SHOAL_FLOOR)),
                            open);
}

SHOAL_FN shoal_ocean_weights shoal_ocean_weigh(shoal_cross depth) {
    shoal_ocean_weights weights = shoal_ocean_weigh_open(depth);
    weights.l = shoal_ocean_face(weights.l, depth.c, depth.l);
    weights.r = shoal_ocean_face(weights.r, depth.c, depth.r);
    weights.d = shoal_ocean_face(weights.d, depth.c, depth.d);
    weights.t = shoal_ocean_face(weights.t, depth.c, depth.t);
    return weights;
}

/* How far a cell moved in its last step, leaving out what it did past the height of breaking. */
SHOAL_FN shoal_real shoal_ocean_unbroken(shoal_real depth, shoal_real height, shoal_real previous) {
    SHOAL_LET limit = SHOAL_OCEAN_CREST_LIMIT * depth;
    SHOAL_LET moved = shoal_within(height, limit) - shoal_within(previous, limit);
    return moved;
}

/* Breaking damps only the motion of what stands past the limit: all motion is damped, and the rest
 * is given back. Squeezing the height, as the shader model does, would pump energy in here, and a
 * hard clamp would reflect waves and drain the sea.
 *
 * scale * flow can be subnormal, and is then lost in the sums or floored, as the drift is above. */
SHOAL_FN shoal_real shoal_ocean_sum(shoal_ocean_terms terms, shoal_ocean_weights weights,
                                    shoal_real depth, shoal_cross u, shoal_real previous) {
    SHOAL_LET across = weights.l * (u.l - u.c) + weights.r * (u.r - u.c);
    SHOAL_LET along = weights.d * (u.d - u.c) + weights.t * (u.t - u.c);
    SHOAL_LET kept =
        terms.keep * (u.c - previous) + terms.breaking * shoal_ocean_unbroken(depth, u.c, previous);
    SHOAL_LET next = terms.decay * u.c + (kept + terms.scale * (across + along));
    return next;
}

SHOAL_FN shoal_real shoal_ocean_cell(shoal_ocean_terms terms, shoal_cross depth, shoal_cross u,
                                     shoal_real previous) {
    return shoal_floor(shoal_ocean_sum(terms, shoal_ocean_weigh(depth), depth.c, u, previous));
}

#endif
