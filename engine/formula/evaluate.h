#pragma once

#include "base/buffer.h"
#include "formula/tree.h"
#include "table/number.h"

/* Evaluation, a column at a time. Here a column of one cell may stand for that cell in every row. */

/* The rows that a node is evaluated for: those of a batch, or the ones that take a branch. */
struct RfFrame {
    guint n_rows;        /* at least 1 */
    const guint32 *rows; /* in the batch; NULL for all */
    RfTree *tree;
    RfBatch *batch;
    RfBatch *results;
    RfRowErrors *errors; /* by row of the batch */
    GHashTable *taken;   /* the columns that were narrowed to `rows` so far */
    gssize *room;        /* for text, as in rf_formula_try(); once it is negative, any result will do */
};

/* Counts text that is about to be made, and returns whether there is room for it. */
static inline gboolean rf_frame_take_room(RfFrame *frame, gsize bytes)
{
    return (*frame->room -= (gssize)bytes) >= 0;
}

/* Both return a reference to a sealed column. `rows` are rising rows of the frame, at least one. */
RfColumn *rf_evaluate(const RfNode *node, RfFrame *frame);
RfColumn *rf_evaluate_rows(const RfNode *node, RfFrame *frame, const guint32 *rows, guint count);

/* 0 to count - 1. */
guint32 *rf_all_rows(guint count);

/* Index a column with `row & mask`. */
static inline guint rf_row_mask(const RfColumn *column)
{
    return column->length == 1 ? 0 : G_MAXUINT;
}

static inline RfValue rf_cell(const RfColumn *column, guint row)
{
    return rf_column_get(column, row & rf_row_mask(column));
}

/* A reference to the column with `length` cells of its own. */
RfColumn *rf_spread(RfColumn *column, guint length);

/* A column's arrays as local variables, which the compiler need not read again after each store. */
typedef struct {
    guint8 *states;
    gint64 *values;
    gint32 *details;
    RfText *texts;
    guint mask;
} RfArrays;

static inline RfArrays rf_arrays(const RfColumn *column)
{
    return (RfArrays){column->states, column->values, column->details, column->texts, rf_row_mask(column)};
}

/* Sets a cell that has no text, without a branch. `state` is anything but RF_VALID for an empty one. */
static inline void rf_arrays_set(RfArrays arrays, guint row, guint state, gint64 value, gint32 detail)
{
    gint64 keep = -(gint64)(state == RF_VALID);
    arrays.states[row] = state == RF_VALID ? RF_VALID : RF_MISSING;
    arrays.values[row] = value & keep;
    arrays.details[row] = detail & (gint32)keep;
}

/* Whether a sealed column that is not text may have cells with text: mismatched ones, or long numbers. */
static inline gboolean rf_keeps_text(const RfColumn *column)
{
    return column->texts && !column->all_valid;
}

static inline RfNumber rf_number_of(const RfValue *value)
{
    return (RfNumber){value->value, value->detail};
}

static inline RfValue rf_value_of_integer(gint64 integer)
{
    return rf_value_of(RF_TYPE_NUMBER, integer, 0);
}

static inline RfValue rf_value_of_truth(gboolean truth)
{
    return rf_value_of(RF_TYPE_BOOLEAN, truth != 0, 0);
}

/* One function being applied to the rows of a frame. */
struct RfWork {
    const RfNode *node;
    int option; /* the function's */
    RfFrame *frame;
    guint n_rows;
    guint n_arguments;
    RfColumn **arguments;
    RfColumn *result;
    gboolean sealed;
    guint row;       /* that `cell` is at */
    RfBuffer buffer; /* empty when `cell` is called */
    gpointer state;  /* whatever `cell` keeps from row to row */
    GDestroyNotify free_state;
    gsize effort;     /* private */
    RfValue *cells;   /* private */
    char *parameters; /* private */
};

/* Sets one row of the result, or all, with the function's `cell`. */
void rf_work_cell(RfWork *work, guint row);
void rf_work_cells(RfWork *work);
/* Takes over the reference to a sealed column. */
void rf_work_replace(RfWork *work, RfColumn *result);
/* Passes on errors that are by row of the frame. */
void rf_work_report(RfWork *work, const RfRowErrors *errors);

/* These return what `cell` should. A row error's message goes on to name the arguments and their values. */
RfValue rf_work_fail(RfWork *work, const char *format, ...) G_GNUC_PRINTF(2, 3);
RfValue rf_work_fail_too_long(RfWork *work);
/* The buffer's contents as a text value. */
RfValue rf_work_text(RfWork *work);
/* `number` if it `fits`, as the functions of decimal.h report. */
RfValue rf_work_number(RfWork *work, gboolean fits, const RfNumber *number);
