#include "render/shaded.h"

#include <stdlib.h>

#include "render/light.h"
#include "render/post.h"
#include "util/util.h"

typedef struct exposure {
    const stage *set;
    const shot *wanted;
    vec *light;
    int32_t first_row;
    float spread; /* the angle that one sample covers */
} exposure;

/* Samples step across a pixel evenly and down it by the golden ratio, which spreads any number of
 * them well. */
static ray ray_through(const exposure *job, int32_t x, int32_t y, int32_t sample) {
    const shot *wanted = job->wanted;
    const camera *eye = &job->set->eye;
    const float from_middle = (float)sample - 0.5f * (float)(wanted->samples - 1);
    const float across = (float)x + 0.5f + from_middle / (float)wanted->samples;
    const float golden = 0.5f + 0.618034f * from_middle;
    const float down = (float)y + golden - (float)round_down(golden);
    const float half = 0.5f * (float)wanted->width;
    return (ray){eye->from, unit(eye->forward + eye->right * (across / half - 1) +
                                 eye->up * ((0.5f * (float)wanted->height - down) / half))};
}

static vec seen_along(const exposure *job, ray line, float ground_distance, const water_hit *hit) {
    const stage *set = job->set;
    prop_hit nearest = {.distance = lesser(ground_distance, hit->distance)};
    vec light;
    if (props_trace(&set->bodies, line, &nearest)) {
        light = prop_light(set, line, &nearest);
    } else if (hit->distance < NO_HIT) {
        light = water_light(set, line, hit, job->spread);
    } else if (ground_distance < NO_HIT && ray_at(line, ground_distance)[Z] > -set->reach) {
        const float blur = job->spread * ground_distance / sqrtf(greater(-line.along[Z], 0.1f));
        light = ground_light(set, line, ground_distance, blur, &hit->water);
    } else {
        const float disc = smoothstep(0.99990f, 0.99996f, dot(line.along, set->sun));
        return sky_light(set, line.along, job->spread) + 40 * disc * set->sunlight;
    }
    return through_haze(set, light, line.along, nearest.distance);
}

static void expose_batch(const exposure *job, int32_t x, int32_t y, int32_t count, int32_t sample) {
    ray rays[BATCH];
    float limits[BATCH];
    water_hit hits[BATCH];
    for (int32_t i = 0; i < count; i++) {
        rays[i] = ray_through(job, x + i, y, sample);
        /* The bed is found through the water, so this ray need go no lower than the troughs. */
        const float fall = -rays[i].along[Z], drop = rays[i].from[Z] + job->set->reach;
        limits[i] = ground_trace(&job->set->land, rays[i], fall > 1e-9f ? drop / fall : NO_HIT);
    }
    water_trace(job->set, rays, limits, count, job->spread, hits);
    vec *light = job->light + (ptrdiff_t)y * job->wanted->width + x;
    for (int32_t i = 0; i < count; i++)
        light[i] += seen_along(job, rays[i], limits[i], &hits[i]) / (float)job->wanted->samples;
}

static void expose_row(int32_t index, void *pointer) {
    const exposure *job = pointer;
    const int32_t width = job->wanted->width;
    for (int32_t x = 0; x < width; x += BATCH)
        for (int32_t sample = 0; sample < job->wanted->samples; sample++)
            expose_batch(job, x, job->first_row + index, width - x < BATCH ? width - x : BATCH,
                         sample);
}

bool shaded_draw(const stage *set, const shot *wanted, progress *bar, picture *made,
                 shoal_error *error) {
    if (!picture_create(made, wanted->width, wanted->height, error))
        return false;
    const float pixel_angle = 2 * sqrtf(dot(set->eye.right, set->eye.right)) / (float)wanted->width;
    exposure job = {set, wanted,
                    calloc((size_t)wanted->width * (size_t)wanted->height, sizeof(vec)), 0,
                    pixel_angle / sqrtf(sqrtf((float)wanted->samples))};
    /* In bands, so that the bar can move between them. */
    const int32_t band = 16 * set->host.threads;
    for (; job.light && job.first_row < wanted->height; job.first_row += band) {
        const int32_t left = wanted->height - job.first_row;
        shoal_parallel_for(&set->host, expose_row, left < band ? left : band, &job);
        if (bar)
            progress_update(bar, (wanted->frame + (double)job.first_row / wanted->height) /
                                     wanted->frames);
    }
    const bool ok = job.light
                        ? develop(job.light, &set->dials, wanted->frame, &set->host, made, error)
                        : fail(error, "there is no memory for the picture; use a smaller --size");
    free(job.light);
    if (!ok)
        picture_free(made);
    return ok;
}
