/* Samples the whole surface at a bundle of points. It calls the parts of shoal/gpu/waves.h in the
 * order of shoal_waves_at, keeping each wave's angle from the inversion. Work is skipped only where
 * it would change no lane, so a point's bits do not depend on its neighbours. */
#include "surface/ground.h"
#include "surface/surface.h"
#include "surface/swell.h"

/* Pads the bundle, and moves the points that are nowhere to a place where they can do no harm. */
static void admit_points(const shoal_world *world, shoal_bundle *bundle, workspace *work) {
    const int32_t count = (bundle->count + SHOAL_LANES - 1) / SHOAL_LANES * SHOAL_LANES;
    work->count = count;
    for (int32_t i = bundle->count; i < count; i++) {
        bundle->x[i] = bundle->x[0];
        bundle->y[i] = bundle->y[0];
    }
    uint32_t lost = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t somewhere =
            (fabs(bundle->x[i]) <= SHOAL_FURTHEST) & (fabs(bundle->y[i]) <= SHOAL_FURTHEST);
        work->flags[i] = somewhere ? 0 : SHOAL_NOWHERE;
        lost |= work->flags[i];
    }
    for (int32_t i = 0; lost && i < count; i++) {
        if (work->flags[i]) {
            bundle->x[i] = world->origin_x;
            bundle->y[i] = world->origin_y;
        }
    }
}

static float gap_to(const shoal_contact *contact, double x, double y) {
    const double along_x = contact->to_x - contact->from_x,
                 along_y = contact->to_y - contact->from_y;
    const double from_x = x - contact->from_x, from_y = y - contact->from_y;
    const double reach = from_x * along_x + from_y * along_y;
    const double length = along_x * along_x + along_y * along_y;
    const double part = reach <= 0 ? 0 : reach >= length ? 1 : reach / length;
    const double off_x = from_x - part * along_x, off_y = from_y - part * along_y;
    return (float)(sqrt(off_x * off_x + off_y * off_y) - contact->radius);
}

/* Few points are near any one contact, so its box is tested first. Rounding to float keeps order,
 * so that test loses none. */
static void measure_contacts(const shoal_world *world, const shoal_bundle *bundle,
                             workspace *work) {
    if (!world->contact_count)
        return;
    shoal_column xs, ys;
    const int32_t count = work->count;
    for (int32_t i = 0; i < count; i++) {
        xs[i] = (float)bundle->x[i];
        ys[i] = (float)bundle->y[i];
    }
    for (int32_t n = 0; n < world->contact_count; n++) {
        const shoal_piercer *piercer = &world->contacts[n];
        uint64_t hits = 0;
        EACH_VECTOR (i, work) {
            const shoal_real x = shoal_load(xs + i), y = shoal_load(ys + i);
            const shoal_mask within =
                shoal_both(shoal_both(shoal_less(shoal_splat(piercer->west), x),
                                      shoal_less(x, shoal_splat(piercer->east))),
                           shoal_both(shoal_less(shoal_splat(piercer->south), y),
                                      shoal_less(y, shoal_splat(piercer->north))));
            hits |= (uint64_t)shoal_mask_to_bits(within) << i;
        }
        for (; hits; hits &= hits - 1) {
            const int32_t i = __builtin_ctzll(hits);
            const float gap = gap_to(&piercer->shape, bundle->x[i], bundle->y[i]);
            work->gap[i] = gap < work->gap[i] ? gap : work->gap[i];
        }
    }
}

SHOAL_FN shoal_water waves_at(const shoal_wave_uniforms *uniforms, const shoal_bundle *bundle,
                              const workspace *work, int32_t i) {
    const shoal_seabed bed = seabed_of(work, i);
    const shoal_shift shift = work->shifts[i / SHOAL_LANES];
    shoal_water water = shoal_calm_water();
    for (int32_t wave = 0; wave < uniforms->swell_count; wave++) {
        const shoal_angle angle = {shoal_load(work->sines[wave] + i),
                                   shoal_load(work->cosines[wave] + i)};
        water = shoal_swell_add(water, uniforms->swell[wave], angle, bed.depth);
    }
    water = shoal_swell_finish(water, shift);

    const shoal_shore_terms shore = uniforms->shore;
    const bool train = shoal_any(shoal_has_train(shore, bed));
    const bool swash = shoal_any(shoal_has_swash(shore, bed));
    if (train || swash) {
        const shoal_real x = shoal_load(work->x + i) + shift.x;
        const shoal_real y = shoal_load(work->y + i) + shift.y;
        shoal_wobble wobble = shoal_no_wobble();
        for (int32_t wave = 0; wave < SHOAL_WOBBLES; wave++) {
            const shoal_wave_terms terms = uniforms->wobbles[wave];
            const shoal_real phase = shoal_load(bundle->phases[SHOAL_SWELL_WAVES + wave] + i);
            wobble = shoal_wobble_add(wobble, terms, shoal_wave_angle(terms, phase, x, y));
        }
        if (train)
            water = shoal_train_add(water, shore, bed, wobble);
        if (swash)
            water = shoal_swash_add(water, shore, bed, wobble);
    }
    return shoal_water_finish(water, shore);
}

static void compose(const shoal_world *world, shoal_bundle *bundle, const workspace *work) {
    const shoal_wave_uniforms *uniforms = &world->sea.uniforms;
    EACH_VECTOR (i, work) {
        const shoal_water water =
            uniforms->swell_count ? waves_at(uniforms, bundle, work, i) : shoal_calm_water();
        const shoal_normal normal =
            shoal_normal_of(0.0f - (water.slope_x + shoal_load(work->ripple_x + i)),
                            0.0f - (water.slope_y + shoal_load(work->ripple_y + i)));
        const shoal_real contact = shoal_contact_foam(uniforms->shore, uniforms->per_contact_width,
                                                      shoal_load(work->gap + i));
        const shoal_real values[] = {
            normal.x,
            normal.y,
            normal.z,
            water.shift_x,
            water.shift_y,
            water.height + shoal_load(work->ripple + i),
            water.velocity_x,
            water.velocity_y,
            water.velocity_z + shoal_load(work->ripple_rate + i),
            shoal_max(shoal_load(work->ripple_foam + i), shoal_max(contact, water.foam)),
            shoal_load(work->coast[SHOAL_COAST_HEIGHT] + i),
            shoal_load(work->coast[SHOAL_COAST_DISTANCE] + i),
            water.breaking};
        for (int32_t channel = 0; channel < SHOAL_CHANNEL_FLAGS; channel++)
            shoal_store(bundle->channels[channel] + i, values[channel]);
    }
}

static void report_flags(shoal_bundle *restrict bundle, const workspace *work) {
    static const float nowhere[SHOAL_CHANNEL_COUNT] = {[SHOAL_CHANNEL_NORMAL + 2] = 1,
                                                       [SHOAL_CHANNEL_DEPTH] = SHOAL_DEEP,
                                                       [SHOAL_CHANNEL_DISTANCE] = SHOAL_NO_SHORE,
                                                       [SHOAL_CHANNEL_FLAGS] = SHOAL_NOWHERE};
    uint32_t all = 0;
    for (int32_t i = 0; i < work->count; i++) {
        bundle->channels[SHOAL_CHANNEL_FLAGS][i] = (float)(int32_t)work->flags[i];
        all |= work->flags[i];
    }
    for (int32_t i = 0; all & SHOAL_NOWHERE && i < work->count; i++)
        for (int32_t channel = 0; work->flags[i] & SHOAL_NOWHERE && channel < SHOAL_CHANNEL_COUNT;
             channel++)
            bundle->channels[channel][i] = nowhere[channel];
}

static void sample(const shoal_world *world, shoal_bundle *bundle) {
    workspace work;
    admit_points(world, bundle, &work);
    if (world->sea.uniforms.swell_count)
        follow_swell(world, bundle, &work);
    read_coast(world, bundle, &work);
    read_sim(world, bundle, &work);
    measure_contacts(world, bundle, &work);
    compose(world, bundle, &work);
    report_flags(bundle, &work);
}

const shoal_sampler SHOAL_PER_ISA(shoal_sampler) = {sample};
