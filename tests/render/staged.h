/* Scenes, stages and pictures for the tests. A step that goes wrong fails the test. */
#ifndef SHOAL_TESTS_STAGED_H
#define SHOAL_TESTS_STAGED_H

#include "render/shaded.h"
#include "support/program.h"

/* Check has a `fail` of its own. */
#undef fail
#include "util/util.h"

/* Needs a `shoal_error error` in scope, which the call must use. */
#define assert_done(call) ck_assert_msg(call, "%s: %s", #call, error.message)

/* A scene by name or path, and the dials that it sets. */
scene load_scene(const char *name, look *dials);

/* An ocean scene with no simulation, as a terrain file gives. It borrows the heights. */
scene terrain_scene(const float *heights, int32_t width, int32_t height, double cell_size);

/* At the scene's own time, and from its first view unless one is given. host may be NULL. */
stage open_stage(const scene *script, const look *dials, const viewpoint *view,
                 const shoal_host *host);

/* A small picture of such a stage. */
picture snap(const scene *script, const look *dials, const viewpoint *view, const shoal_host *host);

/* The mean difference of two pictures' codes. Frees the second. */
double difference_from(const picture *kept, picture other);

#endif
