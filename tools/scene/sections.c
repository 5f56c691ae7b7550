/* The keys that other parts of the program add to scenes. */
#include "scene/keys.h"

const scene_section *const scene_sections[] = {
    NULL,
};
