#pragma once

#include "formula/sql.h"

/* How an operator or function is written. The pattern is as for RF_SQL(). Text arguments come with '' for an
 * empty cell where the function's declaration has a capital letter.
 *
 * Some names are no function's:
 *
 *   same, differs  equality that takes two NULLs for equal     ordered     text that compares by code point
 *   TYPE           a literal, from its written form            null TYPE   an empty cell of that type
 *   A to B         a conversion between two types              reads TYPE  whether text converts
 *   code X         the database's own code for %X in a date's format, or else
 *   field X        that part of a date as text
 *   assert         true if its argument is NULL; else it raises an error that shows the argument */
typedef struct {
    const char *name;
    guint n_arguments;      /* 0 for any number */
    const char *pattern;    /* NULL if the dialect lacks a form that its base has */
    const char *difference; /* as for rf_formula_to_sql() */
    gboolean raises;        /* it raises an error by itself wherever the formula has one */
} RfSqlForm;

/* A difference that is not worth telling: in rare cells, or not known to be absent. */
#define RF_SQL_SLIGHT ""

struct RfSqlDialect {
    const char *label;
    char name_quote;
    gboolean escapes_backslash; /* in text */
    gboolean binary_numbers;    /* fractions are binary floats */
    gboolean globs;             /* LIKE ignores case, so a fixed pattern is written for GLOB */
    gboolean names_ignore_case;
    gsize longest_name;       /* in bytes; 0 for no limit */
    gboolean exact;           /* cells are in the exact form: see sql-cell.h */
    const RfSqlForm *forms;   /* ends with {NULL} */
    const RfSqlDialect *base; /* has the forms that are not among those */
};

/* NULL if the dialect has no way to write it. */
const RfSqlForm *rf_sql_find_form(const RfSqlDialect *dialect, const char *name, guint n_arguments);

static inline gboolean rf_sql_is_spark(const RfSqlDialect *dialect)
{
    return dialect == &rf_sql_spark || dialect == &rf_sql_spark_exact;
}
