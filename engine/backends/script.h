#pragma once

#include "plan/links.h"
#include "sql/relation.h"

/* A flow as Spark SQL, in the exact form: a temporary view for each port of each step. Whoever runs it goes
 * through the steps that it needs in the links' order, and for each one either
 *
 *   reads a source                rf_sql_script_read()
 *   stands stored rows in for it  rf_sql_script_restore()
 *   or has it translated          rf_sql_script_add()
 *
 * and may then cache, count, store or write the relation at any of its ports. Outputs are the runner's own.
 *
 * No view raises a row error, since Spark would meet them in any order, and in rows that the step never gets.
 * A step that should stop goes on as with on_error `empty`; ask rf_sql_script_errors() before anything lands.
 * A view does raise where Spark cannot hold a number exactly. */
typedef struct RfSqlScript RfSqlScript;

/* Statements are one line of ASCII each, without the closing semicolon. */
typedef struct {
    /* A statement that gives no rows and starts no job. It may be put off until the next `ask`. */
    void (*tell)(const char *statement, gpointer data);
    /* Runs a query with one STRING column, whose cells are printable ASCII and never NULL, and returns them
     * in order. Sources ask for the sizes of their numbers, and a pivot for its names. */
    GStrv (*ask)(const char *query, gpointer data, GError **error);
    gpointer data;
} RfSqlSession;

/* First tells the session the SET statements that the views rely on. `links` must outlast the script.
 *
 * With a NULL `session` it is a rehearsal, which finds what cannot run on Spark before anything is submitted:
 * make the same calls. The ports of a pivot, and of all after it, then have no relation, and those steps are
 * checked as far as can be without their columns. */
RfSqlScript *rf_sql_script_new(RfLinks *links, const RfSqlSession *session);
void rf_sql_script_free(RfSqlScript *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSqlScript, rf_sql_script_free)

/* A source's rows as text. */
typedef struct {
    /* A view, best a cached one, with a BIGINT RF_SQL_ORDER and the STRING columns t0, t1 and so on: each
     * cell's written form, or its text if it is mismatched. */
    const char *view;
    RfSchema *schema;
    /* A flag for each column; may be NULL. Where it is set, the view also has the BOOLEAN m0, m1 and so on.
     */
    const guint8 *may_mismatch;
    gboolean has_origin; /* the view has RF_SQL_ORIGIN */
} RfSqlTexts;

/* Errors of these three do not name the step. */

/* Types the texts. If there are numbers or datetimes, it asks one query over the view. */
gboolean rf_sql_script_read(RfSqlScript *self, RfSource port, const RfSqlTexts *texts, GError **error);
/* `view` has the rows of SELECT * over a relation, and `description` is its rf_sql_relation_to_json(). */
gboolean rf_sql_script_restore(RfSqlScript *self, RfSource port, const char *view, JsonNode *description,
                               GError **error);
/* Binds and translates a step that has inputs. Inputs that are not RF_PRESENT are left out. The error
 * is RF_ERROR_UNTRANSLATABLE where the step is sound but Spark cannot do it. */
gboolean rf_sql_script_add(RfSqlScript *self, guint step, GError **error);

/* NULL if there is none. It lasts as long as the script. To compute it once for all its readers, tell the
 * session CACHE LAZY TABLE and its name before adding them. */
const RfSqlRelation *rf_sql_script_relation(RfSqlScript *self, RfSource port);

/* A query for one row: `n`, a BIGINT, counts the step's row errors, and `message`, a STRING, is the first in
 * row order (with its origin, without the step's name) or NULL. NULL if the step can have none. */
const char *rf_sql_script_errors(RfSqlScript *self, guint step);

/* The rows of `relation` for which a condition is true; a row error counts as false. */
const RfSqlRelation *rf_sql_script_filter(RfSqlScript *self, const RfSqlRelation *relation,
                                          const RfFormula *condition, GError **error);

/* The same rows, with their positions from 0 as RF_SQL_ORDER, and with RF_SQL_DRAW, which a filter keeps. */
const RfSqlRelation *rf_sql_script_draw(RfSqlScript *self, const RfSqlRelation *relation, guint64 seed,
                                        GError **error);
