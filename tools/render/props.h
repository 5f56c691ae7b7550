/* A scene's bodies, drawn so that their wakes have a cause: balls in a pool, and boats at sea. */
#ifndef SHOAL_RENDER_PROPS_H
#define SHOAL_RENDER_PROPS_H

#include <stdbool.h>

#include "render/vec.h"

#define MOST_PROPS 64

typedef struct prop {
    vec centre;
    vec heading; /* level, and of unit length */
    float radius;
} prop;

typedef struct props {
    prop items[MOST_PROPS];
    int32_t count;
    bool boats;
} props;

typedef struct prop_hit {
    float distance;
    vec normal, colour;
} prop_hit;

/* Replaces *hit, and says so, if a prop is nearer than its distance. */
bool props_trace(const props *all, ray line, prop_hit *hit);

#endif
