/* shoal: the CPU twin of a GPU water simulation. This header includes the whole library. */
#ifndef SHOAL_H
#define SHOAL_H

#include <shoal/core.h>

#include <shoal/coast.h>
#include <shoal/sim.h>
#include <shoal/surface.h>
#include <shoal/validate.h>

#endif
