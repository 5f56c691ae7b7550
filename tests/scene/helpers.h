#ifndef SHOAL_TESTS_SCENE_HELPERS_H
#define SHOAL_TESTS_SCENE_HELPERS_H

#include "io/io.h"
#include "scene/scene.h"
#include "support/program.h"

/* Writes JSON in which ' stands for ". */
void write_scene(const char *path, const char *text);

/* Writes such a text as scene.json, and loads it. */
scene load_text(const char *text);

/* A plane whose cell (x, y) is first + x + 100 y, in the format of the path's extension. */
void write_ramp(const char *path, int32_t width, int32_t height, float first);

uint64_t hash_of(const shoal_sim *sim, shoal_field field);

#endif
