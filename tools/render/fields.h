/* The planes of a scene that have a plain view, by name. */
#ifndef SHOAL_RENDER_FIELDS_H
#define SHOAL_RENDER_FIELDS_H

#include "render/plain.h"
#include "render/stage.h"

typedef struct named_field named_field;

/* NULL, with the names in the error, if there is no such field. */
const named_field *field_find(const char *name, shoal_error *error);

/* The style that suits it, with no title. */
plain_style field_style(const named_field *field);

/* The field at the stage's time. The title and the mask are added to the style. */
bool field_draw(const named_field *field, const stage *set, plain_style style, picture *made,
                shoal_error *error);

#endif
