/* A simulation's snapshot as a file. It holds the library's own bytes, so a game can load it. */
#ifndef SHOAL_SCENE_SNAPSHOT_H
#define SHOAL_SCENE_SNAPSHOT_H

#include "scene/scene.h"

bool snapshot_write(const char *path, const shoal_sim *sim, shoal_error *error);

/* Moves a scene's new simulation on to a snapshot, or refuses one whose settings or bed are not the
 * scene's: it would override them unseen. */
bool snapshot_resume(const char *path, const scene *loaded, shoal_sim *sim, shoal_error *error);

#endif
