#pragma once

#include "exec/operator.h"
#include "sql/rows.h"

/* What a step type's `translate` is given. It takes the rows of its inputs, changes their cells or narrows
 * them, settles the row errors that this has noted, and emits rows at each port but errors. It need not check
 * for failure: see RfSqlWriter. */
typedef struct RfSqlStep RfSqlStep;

typedef struct {
    const char *query; /* NULL if nothing was emitted */
    RfSqlRelation relation;
} RfSqlPort;

struct RfSqlStep {
    RfSqlWriter writer;
    RfOperator *op;
    const char *described; /* as messages call it */
    const RfSqlRelation **inputs;

    /* In the plain form, which asks the database nothing: the different cells of a column of the first input,
     * in order of appearance. */
    RfColumn *(*list_cells)(guint column, gpointer data, GError **error);
    gpointer data;

    RfSqlPort *ports;
    /* Private. */
    GPtrArray *checks;
    GArray *rejected;
};

/* Refers to `op`. The caller goes on to set the inputs. */
RfSqlStep *rf_sql_step_new(const RfSqlDialect *dialect, RfOperator *op, const char *described);
void rf_sql_step_free(RfSqlStep *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSqlStep, rf_sql_step_free)
/* After `translate`: emits the errors port. In the exact form it returns a query for rf_sql_script_errors().
 */
const char *rf_sql_step_finish(RfSqlStep *self);

RfSqlRows rf_sql_input(RfSqlStep *self, guint input);
/* The first cells become the columns of the operator's port, or of `schema`. */
void rf_sql_emit(RfSqlStep *self, guint port, const RfSqlRows *rows);
void rf_sql_emit_as(RfSqlStep *self, guint port, const RfSqlRows *rows, RfSchema *schema);

/* Deals with the row errors noted so far as on_error says. `rejected` is over the same rows, and has the
 * cells for the errors port. Returns the condition for the rows that go on, or NULL for all. */
const char *rf_sql_settle(RfSqlStep *self, const RfSqlRows *rejected);
/* For a step that changes cells of its first input: settles, and emits at the main port. */
void rf_sql_emit_settled(RfSqlStep *self, const RfSqlRows *rows);

/* A `translate` for a step that passes on its first input's cells. */
void rf_sql_translate_passing(RfOperator *op, RfSqlStep *sql);

/* For a source, in the plain form: emits the columns of a table, in an order that may be NULL. `collated`
 * says that its text may have been declared with collations. */
void rf_sql_emit_table(RfSqlStep *self, const char *table, RfSchema *schema, const char *order,
                       gboolean collated);
