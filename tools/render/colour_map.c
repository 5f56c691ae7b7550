#include "render/colour_map.h"

#include <math.h>

#include "util/util.h"

/* Evenly spaced stops. Lightness changes one way along each ramp (each half, for the diverging
 * one), so they read in grey and without red-green vision. */
static const pixel diverging[] = {{12, 44, 104},   {36, 100, 174},  {96, 160, 208},
                                  {180, 212, 232}, {246, 246, 244}, {248, 204, 176},
                                  {230, 136, 104}, {190, 58, 54},   {108, 8, 32}};
static const pixel sequential[] = {{44, 14, 84},   {62, 66, 134},  {44, 114, 142},
                                   {34, 158, 136}, {106, 200, 96}, {248, 232, 56}};
static const pixel heat[] = {{0, 0, 0},     {62, 14, 100},  {146, 38, 102},
                             {220, 80, 58}, {250, 164, 20}, {252, 252, 170}};
static const pixel sea[] = {
    {8, 26, 72}, {18, 70, 134}, {38, 124, 180}, {96, 180, 208}, {186, 230, 232}};
static const pixel land[] = {{58, 112, 62},   {112, 146, 76},  {172, 168, 104},
                             {206, 184, 140}, {228, 212, 190}, {250, 248, 244}};

pixel pixel_mix(pixel from, pixel to, double share) {
    return (pixel){(uint8_t)(from.r + share * (to.r - from.r) + 0.5),
                   (uint8_t)(from.g + share * (to.g - from.g) + 0.5),
                   (uint8_t)(from.b + share * (to.b - from.b) + 0.5)};
}

static pixel along(const pixel *stops, size_t count, double value, double low, double high) {
    const double share = value <= low ? 0 : value >= high ? 1 : (value - low) / (high - low);
    const double place = share * (double)(count - 1);
    const size_t stop = share == 1 ? count - 2 : (size_t)place;
    return pixel_mix(stops[stop], stops[stop + 1], place - (double)stop);
}

pixel colour_of(colour_map map, double value, double low, double high) {
    if (!isfinite(value))
        return map == MAP_HEAT ? (pixel){0, 255, 96} : (pixel){255, 0, 255};
    switch (map) {
    case MAP_SEQUENTIAL:
        return along(sequential, COUNT(sequential), value, low, high);
    case MAP_HEAT:
        return along(heat, COUNT(heat), value, low, high);
    case MAP_TERRAIN:
        return value < 0 ? along(sea, COUNT(sea), value, low, fmin(high, 0))
                         : along(land, COUNT(land), value, fmax(low, 0), high);
    case MAP_DIVERGING:
        break;
    }
    const double reach = fmax(fabs(low), fabs(high));
    return along(diverging, COUNT(diverging), fmin(fmax(value, low), high), -reach, reach);
}
