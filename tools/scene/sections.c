/* The keys that other parts of the program add to scenes. */
#include "render/look.h"

const scene_section *const scene_sections[] = {
    &look_section,
    NULL,
};
