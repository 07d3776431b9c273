#pragma once

#include "exec/operator.h"
#include "sql/relation.h"

/* Rows on their way to or from Spark are lines of written forms with tabs between them. A missing cell is
 * nothing, a blank one %b, and a mismatched one starts with %m; %09, %0A and %25 stand for a tab, a line end
 * and a percent sign. On the way there, a row starts with its position and its origin. */

/* An operator that writes its input to a new file. The position is the row's number; or, with `files` (a
 * name to its number plus one), its file's number and its line, as in an origin. */
RfOperator *rf_lines_writer_new(const char *path, GHashTable *files);
/* Once it is done: a query for RF_SQL_ORDER, RF_SQL_ORIGIN, and t<i> and m<i> for each column, from a view
 * whose `value` is a line. Flags in `mismatches` the columns that have any. */
char *rf_lines_writer_query(RfOperator *writer, const char *view, guint n_columns, guint8 *mismatches);

/* The expression for a row's line. */
char *rf_lines_expression(const RfSqlRelation *relation);
/* A source that reads such lines from `files`, and fails unless there are `n_rows`. */
RfOperator *rf_lines_reader_new(RfSchema *schema, GPtrArray *files, guint64 n_rows);

/* The lines of several files in turn, without their ends. */
typedef struct RfLines RfLines;
RfLines *rf_lines_new(GPtrArray *files);
/* FALSE at the end, or with `error`. The line lasts until the next. */
gboolean rf_lines_next(RfLines *lines, RfText *line, GError **error);
void rf_lines_free(RfLines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfLines, rf_lines_free)
