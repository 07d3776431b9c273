#pragma once

#include "formula/formula.h"

/* Formulas as SQL. In what is written here an empty cell is NULL or, for text, either NULL or ''. */

typedef struct RfSqlDialect RfSqlDialect;
extern const RfSqlDialect rf_sql_sqlite, rf_sql_postgres, rf_sql_spark;
/* The dialect of jobs on Spark: see sql-cell.h. */
extern const RfSqlDialect rf_sql_spark_exact;

/* A name and a value as SQL must spell them. Text with a NUL in it has no spelling, and gives NULL. */
char *rf_sql_name(const RfSqlDialect *dialect, const char *name);
char *rf_sql_literal(const RfSqlDialect *dialect, const RfValue *value);

typedef struct {
    const RfSqlDialect *dialect;
    /* The SQL for each column of the formula's scope; NULL for one that has none. Text must be in a collation
     * that takes only the same bytes for equal. */
    const char *const *columns;
} RfSqlScope;

/* A condition as SQL that is true in the same rows. Fails if it has no translation. `*difference` is NULL if
 * that holds for every row without a mismatched cell, and neither raises an error. Else it is a static phrase
 * for the first way in which they may differ. */
char *rf_formula_to_sql(const RfFormula *formula, const RfSqlScope *scope, const char **difference,
                        GError **error);
