/* What a surface holds. */
#ifndef SHOAL_SURFACE_SURFACE_H
#define SHOAL_SURFACE_SURFACE_H

#include "surface/kernels.h"

/* Metres. Past this a double no longer places a point to 0.1 mm. */
#define SHOAL_FURTHEST 1e12

struct shoal_surface {
    shoal_host host;
    shoal_surface_def def; /* less its waves, which are in the sea */

    /* Which of them applies is decided in each call, since a restore can open or close an edge. */
    shoal_sea sea, calm;

    int32_t contact_count;
    shoal_piercer contacts[SHOAL_MAX_CONTACTS];
};

#endif
