/* What every shader does round the cell rule: its uniforms, taps, edges and solid cells. The model
 * is `shader`, unless SHOAL_STEP_RIPPLE or SHOAL_STEP_OCEAN is defined.
 *
 * A language's wrapper includes rule.h, declares the planes PState, State, Sources, Obstacles and
 * Depth, and defines:
 *   SHOAL_UNIFORMS            what opens the block of uniforms, each of which is 4 bytes
 *   SHOAL_STEP_FN             what opens a function that reads planes or uniforms
 *   shoal_uniform(name)       one of them
 *   shoal_read(plane, x, y)   a cell that is on the grid
 * Its two kernels store shoal_next and shoal_combined in NState.
 *
 * There is no include guard, because CUDA includes this once for each model. */

#if defined(SHOAL_STEP_RIPPLE)
SHOAL_UNIFORMS {
    float a, b, k, ClampLow, ClampHigh;
    uint Width, Height;
    uint EdgeWest, EdgeEast, EdgeSouth, EdgeNorth; /* 0 wall, 1 zero, 2 wrap */
};
#elif defined(SHOAL_STEP_OCEAN)
SHOAL_UNIFORMS {
    float dt; /* of one substep */
    float CellSize, Gravity, Damping, Settle, Breaking;
    uint Width, Height;
};
#else
SHOAL_UNIFORMS {
    float dt, cShallow, cDeep, DShallow, DDeep, DepthAdvectionStrength;
    float BreakDepth, BreakMaxAmplitude, BreakSharpness;
    uint Width, Height;
};
#endif

#define shoal_tap(plane, x, y) shoal_floor(shoal_read(plane, x, y))

/* Fills a shoal_cross. A tap past a wall reads the cell itself. */
#define shoal_gather(taps, plane, x, y)                                                            \
    taps.c = shoal_tap(plane, x, y);                                                               \
    taps.l = shoal_tap(plane, max(x - 1, 0), y);                                                   \
    taps.r = shoal_tap(plane, min(x + 1, int(shoal_uniform(Width)) - 1), y);                       \
    taps.d = shoal_tap(plane, x, max(y - 1, 0));                                                   \
    taps.t = shoal_tap(plane, x, min(y + 1, int(shoal_uniform(Height)) - 1))

SHOAL_STEP_FN bool shoal_on_grid(uint x, uint y) {
    return shoal_both(shoal_less(x, shoal_uniform(Width)), shoal_less(y, shoal_uniform(Height)));
}

SHOAL_STEP_FN bool shoal_solid(int x, int y) {
#ifdef SHOAL_STEP_OCEAN
    return shoal_less(shoal_read(Depth, x, y), SHOAL_FLOOR);
#else
    return shoal_less(0.5f, shoal_read(Obstacles, x, y));
#endif
}

#if defined(SHOAL_STEP_RIPPLE)
/* The tap past an edge, given what a wall would read and where the opposite edge is. */
SHOAL_STEP_FN shoal_real shoal_past_edge(uint edge, shoal_real wall, int x, int y) {
    return shoal_select(edge == 2u, shoal_tap(State, x, y), shoal_zero_where(edge == 1u, wall));
}

SHOAL_STEP_FN shoal_real shoal_wet_cell(shoal_cross inside, shoal_real previous, int x, int y) {
    int east = int(shoal_uniform(Width)) - 1;
    int north = int(shoal_uniform(Height)) - 1;
    shoal_cross u = inside;
    if (x == 0)
        u.l = shoal_past_edge(shoal_uniform(EdgeWest), u.l, east, y);
    if (x == east)
        u.r = shoal_past_edge(shoal_uniform(EdgeEast), u.r, 0, y);
    if (y == 0)
        u.d = shoal_past_edge(shoal_uniform(EdgeSouth), u.d, x, north);
    if (y == north)
        u.t = shoal_past_edge(shoal_uniform(EdgeNorth), u.t, x, 0);
    shoal_ripple_uniforms given;
    given.a = shoal_uniform(a);
    given.b = shoal_uniform(b);
    given.k = shoal_uniform(k);
    given.clamp_low = shoal_uniform(ClampLow);
    given.clamp_high = shoal_uniform(ClampHigh);
    return shoal_ripple_cell(shoal_ripple_prepare(given), u, previous);
}

#elif defined(SHOAL_STEP_OCEAN)
SHOAL_STEP_FN shoal_real shoal_wet_cell(shoal_cross u, shoal_real previous, int x, int y) {
    shoal_cross depth;
    shoal_gather(depth, Depth, x, y);
    shoal_ocean_uniforms given;
    given.dt = shoal_uniform(dt);
    given.cell_size = shoal_uniform(CellSize);
    given.gravity = shoal_uniform(Gravity);
    given.damping = shoal_uniform(Damping);
    given.settle = shoal_uniform(Settle);
    given.breaking = shoal_uniform(Breaking);
    return shoal_ocean_cell(shoal_ocean_prepare(given), depth, u, previous);
}

#else
SHOAL_STEP_FN shoal_real shoal_wet_cell(shoal_cross u, shoal_real previous, int x, int y) {
    shoal_cross depth;
    shoal_gather(depth, Depth, x, y);
    shoal_shader_uniforms given;
    given.dt = shoal_uniform(dt);
    given.c_shallow = shoal_uniform(cShallow);
    given.c_deep = shoal_uniform(cDeep);
    given.damping_shallow = shoal_uniform(DShallow);
    given.damping_deep = shoal_uniform(DDeep);
    given.advection = shoal_uniform(DepthAdvectionStrength);
    given.break_depth = shoal_uniform(BreakDepth);
    given.break_amplitude = shoal_uniform(BreakMaxAmplitude);
    given.break_sharpness = shoal_uniform(BreakSharpness);
    return shoal_shader_cell(shoal_shader_prepare(given), depth, u, previous);
}
#endif

/* CSMain: the cell's next height, from State and PState. */
SHOAL_STEP_FN shoal_real shoal_next(int x, int y) {
    shoal_cross u;
    shoal_gather(u, State, x, y);
    return shoal_zero_where(shoal_solid(x, y), shoal_wet_cell(u, shoal_tap(PState, x, y), x, y));
}

/* Combine: State, which is what CSMain has just written, plus Sources. */
SHOAL_STEP_FN shoal_real shoal_combined(int x, int y) {
    return shoal_zero_where(shoal_solid(x, y),
                            shoal_combine(shoal_tap(State, x, y), shoal_tap(Sources, x, y)));
}
