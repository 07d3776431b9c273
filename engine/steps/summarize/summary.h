#pragma once

#include "aggregates/grouping.h"
#include "exec/parts.h"
#include "flow/binding.h"
#include "sql/step.h"

/* The named formulas of a group, a pivot or a window. Their calls read the step's input; outside the calls
 * they see some base columns and the results before them. */
typedef struct RfSummary RfSummary;

/* For a group or a pivot, the base is the input's columns in `by` (of guint), and a name may be used once.
 * For a window `by` is NULL: the base is the input, and a result replaces the column whose name it has. */
RfSummary *rf_summary_new(RfBinding *binding, const GArray *by);
void rf_summary_free(RfSummary *self);

/* Both are for use while binding: all the named formulas of a setting, or one more column. */
gboolean rf_summary_add_all(RfSummary *self, RfStep *step, const char *setting, GError **error);
gboolean rf_summary_add(RfSummary *self, const char *name, const char *text, GError **error);
/* The base columns and the results. The summary keeps the reference. */
RfSchema *rf_summary_schema(const RfSummary *self);

/* For `trace`: the input's column that `column` is a copy of, if all its equal cells are alike to every
 * formula, as 1.0 and 1 are not. A filter on such a key keeps or drops whole groups. Else -1. */
int rf_summary_trace_key(const RfSummary *self, guint column);

/* For `need`: chooses the formulas behind the `wanted` columns (NULL: none), or all of them where their
 * errors can be seen, and flags the columns of the input that they read. */
void rf_summary_need(RfSummary *self, const RfOperator *step, const guint8 *wanted, guint8 *input);

/* From then on: how to group by the `by` columns, and which of the base columns are read. The plan's rows
 * are the base columns and then the arguments of the chosen calls. */
const RfGroupingPlan *rf_summary_plan(const RfSummary *self);
const guint8 *rf_summary_base_needed(const RfSummary *self);
/* The plan's aggregates are followed by the window functions, up to this many in all. */
guint rf_summary_n_calls(const RfSummary *self);

/* Makes those rows, settles their row errors, so that rejected rows are gone, and gives any others to `take`,
 * in parts as rf_task_in_parts() does. */
typedef gboolean RfTakeRows(RfOperator *step, RfTask *task, RfBatch *rows, GError **error);
gboolean rf_summary_push(const RfSummary *self, RfOperator *step, RfTask *task, RfBatch *input,
                         RfTakeRows *take, GError **error);

/* Evaluates the formulas. `results` has a column for each chosen call: in a window from its first column on,
 * and else after the base columns. NULL if `room` runs out, as for rf_formula_try(). */
RfBatch *rf_summary_evaluate(const RfSummary *self, RfBatch *base, RfBatch *results, gssize *room,
                             RfRowErrors *errors);
/* The same in parts that fit, which it settles and emits. */
gboolean rf_summary_emit(RfSummary *self, RfTask *task, RfBatch *base, RfBatch *results, GError **error);

/* rf_task_settle() for the errors of groups: a message names the group, and a rejected group is a row of the
 * input that is empty but for its keys. */
gboolean rf_summary_settle_groups(const RfSummary *self, RfTask *task, RfBatch *groups,
                                  const RfRowErrors *errors, RfBatch **result, GError **error);

/* ---- summary-sql.c ---- */

/* The base columns and the results, as SQL. A window has its `keys` (of RfKeyPart), which start with those of
 * its partition; for others they are NULL. With `in_cells`, a group that is rejected stays, with empty
 * results. */
RfSqlRows rf_summary_translate(const RfSummary *self, RfSqlStep *sql, const GArray *keys, guint n_partition,
                               gboolean in_cells);
