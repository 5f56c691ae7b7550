/* Small things that every part of the program needs. Outside the library, a function that can fail
 * returns false and explains in a shoal_error. */
#ifndef SHOAL_UTIL_UTIL_H
#define SHOAL_UTIL_UTIL_H

#include <jansson.h>
#include <shoal/core.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Words the message. The arguments may include the error's own message, to add context to it. */
void explain(shoal_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return fail(...)`. A message names the bad value and the way out. */
#define fail(error, ...) (explain(error, __VA_ARGS__), false)

/* Whatever their case, dashes and underscores. */
bool same_name(const char *one, const char *other);

/* On a clock that only goes forward. */
double seconds_now(void);

/* A JSON string of any bytes: if they are not UTF-8, those past ASCII become '?'. */
json_t *json_text(const char *text);

/* Sixteen hex digits, since JSON numbers lose bits. */
json_t *json_hash(uint64_t hash);

#endif
