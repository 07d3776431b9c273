#pragma once

#include "inspect/inspect.h"

/* What rules are written with. A rule is one file in rules/, and a line in rules.c. */

typedef struct RfInspection RfInspection;

/* A step as a rule sees it. */
typedef struct RfInspected RfInspected;
struct RfInspected {
    RfInspection *inspection;
    guint index; /* among the links */
    RfStep *step;
    const RfLinkedStep *linked;
    const RfEvidence *evidence;
    guint n_readers;           /* links from any of its ports */
    const RfInspected *reader; /* if there is just one, and it reads the main port */
};

typedef struct {
    const char *name;
    RfSeverity severity;
    const char *type;
    const char *when; /* for the reference */
    const char *why;
    const char *suggestion;
    gboolean measured; /* it needs a run or a preview */

    /* One of these. The first is called for each step that is not disabled. */
    void (*check_step)(const RfInspected *at);
    void (*check_flow)(RfInspection *inspection);
} RfInspectionRule;

#define RF_STRUCTURE "STRUCTURE"
#define RF_PERFORMANCE "PERFORMANCE"

/* Less time than this is not worth a finding. */
#define RF_NOTABLE_SECONDS 1.0

/* Worst first, ending with NULL. */
const RfInspectionRule *const *rf_rules(void);

struct RfInspection {
    const RfSubject *subject;
    const RfLinks *links;
    RfInspected *steps;
    const RfInspectionRule *rule; /* the one at work */
    GPtrArray *findings;
    GPtrArray *texts; /* see rf_keep() */
};

/* Adds a finding with this description, and the rule's why and suggestion. The inspection keeps it. */
RfFinding *rf_find(const RfInspected *at, const char *column, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* The same about the outermost flow as a whole. */
RfFinding *rf_find_in_flow(RfInspection *inspection, const char *description);
void rf_finding_suggest(RfFinding *finding, const char *suggestion);
/* Gives it "For example: “…”." if there is an example. */
void rf_finding_quote(RfFinding *finding, const char *example);
/* Takes over `where`, which may be NULL. */
void rf_finding_show(RfFinding *finding, const RfInspection *inspection, RfSource source, char *where);
/* The condition that a column has a measure's example; NULL if there is none. */
char *rf_where_example(const char *column, const char *example);

/* Takes over `text`, which lasts as long as the inspection. So does the text of the functions after it. */
const char *rf_keep(const RfInspected *at, char *text);
/* "1 row", "1,200 rows" */
const char *rf_counted(const RfInspected *at, guint64 count, const char *one, const char *many);
const char *rf_rows(const RfInspected *at, guint64 count);
const char *rf_seconds(const RfInspected *at, double seconds);
const char *rf_bytes(const RfInspected *at, guint64 bytes);
/* The step as the canvas calls it, with its id: “Sort” [second]. */
const char *rf_named(const RfInspected *at);
/* " in a sample" where the step's figures are partial; else nothing. */
const char *rf_in_sample(const RfInspected *at);

gboolean rf_is(const RfInspected *at, const char *type);
/* `types` ends with NULL. */
gboolean rf_is_any(const RfInspected *at, const char *const *types);
const RfInspected *rf_input(const RfInspected *at, guint input);
/* Whether it reads data, and not another step. */
gboolean rf_is_source(const RfInspected *at);
/* Its entry in the run that the evidence is from, if it ran to its end; or NULL. */
const RfStepRecord *rf_ran(const RfInspected *at);
/* The `back`th newest run before that one in which it ran, from 0; or NULL. */
const RfRunRecord *rf_earlier_run(const RfInspected *at, guint back);
/* Whether it, or any step that it comes from, passes `test`. */
gboolean rf_any_before(const RfInspected *at, gboolean (*test)(const RfInspected *, gconstpointer),
                       gconstpointer data);

/* NULL, or 0, if there is no such measure. */
const RfMeasure *rf_measure(const RfInspected *at, const char *name, const char *column);
guint64 rf_measured(const RfInspected *at, const char *name, const char *column);
/* Loops over the measures of that name, whatever their column. */
#define RF_FOR_MEASURES(measure, at, name) \
    for (const RfMeasure *measure = NULL; ((measure) = rf_next_measure(at, name, measure));)
const RfMeasure *rf_next_measure(const RfInspected *at, const char *name, const RfMeasure *after);
