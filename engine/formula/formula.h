#pragma once

#include "table/batch.h"
#include "table/row-errors.h"
#include "table/schema.h"

/* A parsed and type-checked formula. Immutable: any number of threads may evaluate it. Shared: rf_ref(). */
typedef struct RfFormula RfFormula;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfFormula, rf_unref)

/* Functions over many rows. The formula only finds and checks their calls; steps compute them. */
typedef enum {
    RF_CALL_COUNT_ROWS,
    RF_CALL_COUNT,
    RF_CALL_COUNT_DISTINCT,
    RF_CALL_SUM,
    RF_CALL_AVG,
    RF_CALL_MIN,
    RF_CALL_MAX,
    RF_CALL_MEDIAN,
    RF_CALL_STDDEV,
    RF_CALL_FIRST,
    RF_CALL_LAST,
    RF_CALL_STRING_AGG,
    /* From here on, only in a window. */
    RF_CALL_ROW_NUMBER,
    RF_CALL_RANK,
    RF_CALL_DENSE_RANK,
    RF_CALL_LAG,
    RF_CALL_LEAD,
    RF_CALL_RUNNING_SUM,
} RfCallKind;

typedef struct {
    RfCallKind kind;
    RfType type; /* of the result */
    /* Over `row_schema`; NULL if there is none. It includes what the function demands of its argument: for
     * sum, avg, median, stddev and running_sum it gives numbers, for string_agg text, and for those and min
     * and max a mismatched cell is a row error and comes out empty. */
    RfFormula *argument;
    char *separator; /* string_agg */
    guint64 offset;  /* lag, lead */
} RfCall;

void rf_call_free(RfCall *call);

/* As a scope's `now`, for formulas that are only translated: the database reads its own clock. */
#define RF_LIVE_CLOCK G_MININT64

/* What the names in a formula mean. The formula keeps no pointer into it. */
typedef struct {
    RfSchema *schema;
    GHashTable *parameters; /* name to RfValue; may be NULL */
    gint64 now;             /* the run's one instant, in microseconds */

    /* Where aggregates are allowed: the calls found are added to `calls` (of RfCall; one for equal calls),
     * and their arguments are columns of `row_schema`. */
    GPtrArray *calls;
    RfSchema *row_schema;
    gboolean window; /* window functions are allowed too */
} RfScope;

/* An error says what is wrong and at which character, and suggests the nearest name. */
RfFormula *rf_formula_new(const char *text, const RfScope *scope, GError **error);
/* The same for a formula that must give true or false. */
RfFormula *rf_formula_new_condition(const char *text, const RfScope *scope, GError **error);

/* The characters of `text`, from 0, that such an error's message points at. */
gboolean rf_formula_find_fault(const char *text, const char *message, int *first, int *count);

/* The type of the result; the name is NULL. */
RfField rf_formula_field(const RfFormula *formula);
/* The column that the formula is nothing more than, or -1. */
int rf_formula_as_column(const RfFormula *formula);
/* The same for a call of the scope. */
int rf_formula_as_call(const RfFormula *formula);
/* Sets the flag of each column of `schema` that it reads, outside calls. */
void rf_formula_need(const RfFormula *formula, guint8 *needed);
/* Sets the flag of each of the scope's calls that it uses; the other columns of `results` may be absent. */
void rf_formula_need_calls(const RfFormula *formula, guint8 *needed);
/* Whether it matches a regular expression, which can take any time. */
gboolean rf_formula_may_run_away(const RfFormula *formula);
/* At most how many ordinary cells' worth of text it makes of a row, given that figure for each column. It may
 * be infinite. */
double rf_formula_growth(const RfFormula *formula, const double *of_columns);
/* Whether a formula, which need not be checked yet, calls now() or today(). */
gboolean rf_formula_text_uses_clock(const char *text);
/* The conditions that `and` joins at its top, or else itself: an array of RfFormula. */
GPtrArray *rf_formula_conjuncts(RfFormula *formula);

/* A sealed column with a cell for each row. `results` has a column for each of the scope's calls, and is NULL
 * without them. A row with an error is added to `errors` and comes out empty. It gives up as base/cancel.h
 * says. */
RfColumn *rf_formula_evaluate(const RfFormula *formula, RfBatch *batch, RfBatch *results,
                              RfRowErrors *errors);

/* How many bytes of text formulas may make for a batch. One row has room for a few of the longest texts. */
static inline gssize rf_formula_room(guint n_rows)
{
    return (gssize)(n_rows > 1 ? 8 : 256) << 20;
}
#define RF_TOO_MUCH_TEXT "The text that is computed for one row goes past the limit of 256 MB"

/* As rf_formula_evaluate(), but it takes the text that it makes off `*room`, and is NULL once that is
 * negative. The caller then tries fewer rows at a time. */
RfColumn *rf_formula_try(const RfFormula *formula, RfBatch *batch, RfBatch *results, gssize *room,
                         RfRowErrors *errors);

/* A column's name as a formula must spell it. */
char *rf_formula_quote_column(const char *name);
/* Text as a literal. */
char *rf_formula_quote_text(const char *text);
