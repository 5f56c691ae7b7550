/* The scenes that can be asked for by name. */
#include "scene/scene.h"

const scene_builtin scene_builtins[] = {
    {0},
};
