/* The search for a mismatch's cause.
 *
 * A theory is a variant of the rule, with the words for how it differs from the scene's. Suspects
 * propose theories. Each is tried on a sample of cells, and one that fits the sample is tried on
 * every cell of the evidence; only then is it a cause. One that merely helps is a lead, and becomes
 * the base of another inquiry, which is how two faults at once are found. */
#ifndef SHOAL_VALIDATE_INQUIRY_H
#define SHOAL_VALIDATE_INQUIRY_H

#include "validate/validator.h"

#define SHOAL_SAMPLES 384   /* of wrong cells, and as many of right ones */
#define SHOAL_OBJECTIONS 64 /* cells outside the sample that a fit is told about, in one round */
#define SHOAL_FIT_ROUNDS 3
#define SHOAL_MAX_SAMPLES (2 * SHOAL_SAMPLES + SHOAL_FIT_ROUNDS * SHOAL_OBJECTIONS)
#define SHOAL_MAX_CHARGES 3
#define SHOAL_MAX_KNOBS 9
#define SHOAL_MAX_FOUND 12
#define SHOAL_MAX_LEADS 3

/* What a fit turns as one: a number, or a factor on several. */
typedef uint64_t shoal_knob;
#define KNOB(number) ((shoal_knob)1 << (number))
#define GAIN(term) KNOB(NUMBER_GAIN + (term))

#define MODEL_BIT(model) (1u << (model))
#define FOR_SHADER MODEL_BIT(SHOAL_MODEL_SHADER)
#define FOR_RIPPLE MODEL_BIT(SHOAL_MODEL_RIPPLE)
#define FOR_OCEAN MODEL_BIT(SHOAL_MODEL_OCEAN)
#define FOR_ALL (FOR_SHADER | FOR_RIPPLE | FOR_OCEAN)

#define COUNT_OF(array) ((int32_t)(sizeof(array) / sizeof *(array)))

/* A fault whose size is found by fitting. */
typedef struct shoal_fitting {
    uint32_t models;
    shoal_fault fault;
    const char *subject; /* for one knob, what is too large or small; for more, a whole clause */
    shoal_knob knobs[SHOAL_MAX_KNOBS];
} shoal_fitting;

/* One fault of a theory. A fitted one is put into words last, when its numbers are final. */
typedef struct shoal_charge {
    shoal_fault fault;
    const shoal_fitting *fitting;
    char text[SHOAL_SENTENCE_BYTES / 2];
} shoal_charge;

typedef struct shoal_theory {
    shoal_variant rule;
    shoal_charge charges[SHOAL_MAX_CHARGES];
    int32_t charge_count;
    shoal_knob knobs[SHOAL_MAX_KNOBS];
    int32_t knob_count;
    double score; /* lower is better: of a cause, its misfit; of a lead, the error that it leaves */
} shoal_theory;

typedef struct shoal_sample {
    int32_t step, x, y;
    double expected, error, badness; /* under the base */
} shoal_sample;

/* How the base fares on all of the evidence. */
typedef struct shoal_census {
    int64_t moving, wrong;
    int64_t wrong_in[SHOAL_EVIDENCE_STEPS];
    int32_t spots; /* places that are ever wrong, counted up to SHOAL_SAMPLES */
    double misfit;
    double badness; /* the mean, of wrong cells */
    shoal_region region;
    shoal_box wrong_box;
    shoal_box fresh_box; /* round the cells that have certainly been written */
    bool all_halves, all_bytes;
} shoal_census;

/* How a theory fares on a band of the evidence. */
typedef struct shoal_trial {
    int64_t cells;
    double squares[2]; /* of errors, as if stores rounded to nearest and toward zero */
    shoal_sample objections[SHOAL_OBJECTIONS];
    int32_t objection_count;
} shoal_trial;

typedef struct shoal_inquiry {
    const shoal_validator *validator;
    shoal_theory base;
    shoal_census census;

    /* Wrong cells, in no order, then right ones, then the objections to the theory at hand. */
    shoal_sample samples[SHOAL_MAX_SAMPLES];
    int32_t wrong_samples, sample_count;

    shoal_theory found[SHOAL_MAX_FOUND], leads[SHOAL_MAX_LEADS];
    int32_t found_count, lead_count;

    /* Working space. */
    shoal_inputs inputs[SHOAL_MAX_SAMPLES];
    double slopes[SHOAL_MAX_SAMPLES][SHOAL_MAX_KNOBS + 1]; /* by each knob, and then the error */
    shoal_trial trials[SHOAL_MAX_BANDS];
} shoal_inquiry;

/* ---- census.c ---- */

/* Judges a cell of the evidence. Cells that NaN has reached are excused. */
void shoal_examine(const shoal_validator *validator, const shoal_variant *rule, int32_t step,
                   int32_t x, int32_t y, shoal_outcome *out);

/* 0 if a cell fits, and else 1 plus the logarithm of how far out it is. */
double shoal_badness(const shoal_outcome *out);

/* Fills in the census and the samples from the base. */
void shoal_take_census(shoal_inquiry *inquiry);

/* Tries a rule on all of the evidence. Gives whether every cell fits; if so the mean square of the
 * errors is in *misfit, and if not, some cells that object are in trials[0]. */
bool shoal_try_everywhere(shoal_inquiry *inquiry, const shoal_variant *rule, double *misfit);

/* ---- inquiry.c ---- */

/* Each proposes the base with one more fault, of which `rule` is the result. */
void shoal_suspect(shoal_inquiry *inquiry, const shoal_variant *rule, shoal_fault fault,
                   const char *format, ...) __attribute__((format(printf, 4, 5)));
void shoal_suspect_fit(shoal_inquiry *inquiry, const shoal_variant *start,
                       const shoal_fitting *fitting);

/* ---- fit.c ---- */

/* Turns a theory's knobs to fit the first `count` samples. False if they run away. */
bool shoal_fit(shoal_inquiry *inquiry, shoal_theory *theory, int32_t count);

/* ---- The suspects ---- */

/* suspect_reads.c. The last takes whatever box the written cells fill, so it fits many things. */
void shoal_suspect_reads(shoal_inquiry *inquiry);
void shoal_suspect_dispatch(shoal_inquiry *inquiry);
void shoal_suspect_any_box(shoal_inquiry *inquiry);

/* suspect_planes.c */
void shoal_suspect_planes(shoal_inquiry *inquiry);

/* suspect_rule.c: faults with nothing to fit, then one knob, a few, and all. */
void shoal_suspect_rule(shoal_inquiry *inquiry);
void shoal_suspect_one_number(shoal_inquiry *inquiry);
void shoal_suspect_few_numbers(shoal_inquiry *inquiry);
void shoal_suspect_all_numbers(shoal_inquiry *inquiry);

/* Theories loose enough to hide another fault, for when all else has failed. */
void shoal_suspect_loosely(shoal_inquiry *inquiry);

/* suspect_stride.c: how many steps lie between frames; 0 if no number fits. */
int32_t shoal_find_stride(const shoal_inquiry *inquiry);

/* ---- words.c ---- */

/* Adds to a sentence of SHOAL_SENTENCE_BYTES, as far as it has room. */
void shoal_say(char *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

void shoal_say_theory(char *text, const shoal_validator *validator, const shoal_theory *theory);
void shoal_say_where(char *text, const shoal_inquiry *inquiry);

#endif
