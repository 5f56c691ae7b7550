/* The cell rule in float64, as a table of terms, and how far float32 can stray from it. The verdict
 * and the diagnosis both rest on this. docs/error-bound.md derives its constants. */
#ifndef SHOAL_VALIDATE_TERMS_H
#define SHOAL_VALIDATE_TERMS_H

#include "validate/variant.h"

/* The relative error of one float32 operation that may round either way. */
#define SHOAL_EPSILON 0x1p-23

/* Arrays of five are by shoal_side, and then the cell itself. */
#define SHOAL_CENTRE 4

/* What one cell's step reads. */
typedef struct shoal_inputs {
    double u[5], previous, diagonals;
    double depth[5]; /* in the ocean model, measured from height 0, not from sea level */
    bool blocked[5]; /* by an obstacle */
    double a, b, k;  /* factors on the ripple model's numbers */
    double source;
    double found; /* the GPU's result */

    double depth_doubt, height_doubt; /* how far what the GPU read may be from these */
    int32_t step;                     /* of the evidence */
} shoal_inputs;

typedef struct shoal_outcome {
    double expected;
    double allowed; /* the most that rounding could put between that and the GPU's result */
    double error;   /* the result minus expected */
    double cut;     /* the mean loss if stores round toward zero, signed as the result is */
    double terms[TERM_COUNT];
    bool solid;
    bool limited; /* it broke, or was clamped */
    bool leaked;  /* it is solid, and holds its source */
    bool excused; /* the variant needs a frame that was not kept */
} shoal_outcome;

/* Where two results would both be right, this takes the one nearer to what was found. */
void shoal_predict(const shoal_variant *rule, const shoal_inputs *in, shoal_outcome *out);

/* The gap between stored values of this size; 0 for float32, whose rounding is in the bound. */
double shoal_quantum(const shoal_variant *rule, double size);

/* The most that is lost of a value which is stored on the way to a result, and so never seen.
 * The value is known only to within the doubt. */
double shoal_lost_in_store(const shoal_variant *rule, double value, double doubt);

/* NaN does not fit. */
static inline bool shoal_fits(const shoal_outcome *out) {
    return out->error <= out->allowed && -out->error <= out->allowed;
}

/* Built-in fmin and fmax are calls on x86, and hide NaN. These give b if either is NaN. */
static inline double shoal_least(double a, double b) {
    return a < b ? a : b;
}

static inline double shoal_most(double a, double b) {
    return a > b ? a : b;
}

#endif
