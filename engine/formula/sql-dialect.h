#pragma once

#include "formula/sql.h"

/* How an operator or function is written. In a pattern, $1 to $9 are the arguments, $* is all of them with
 * commas between, and ${…} is all of them with that text between. Text arguments come as the function's
 * declaration takes them: an empty one as '' for a capital letter, and else as NULL.
 *
 * Some names are no function's:
 *
 *   same       equality that takes two NULLs for equal        ordered     text that compares by code point
 *   TYPE       a literal of that type, from its written form  null TYPE   an empty cell of that type
 *   A to B     a conversion between two types */
typedef struct {
    const char *name;
    guint n_arguments; /* 0 for any number */
    const char *pattern;
    const char *difference; /* as for rf_formula_to_sql() */
} RfSqlForm;

struct RfSqlDialect {
    const char *label;
    char name_quote;
    gboolean escapes_backslash; /* in text */
    gboolean binary_numbers;    /* fractions are binary floats */
    gboolean globs;             /* LIKE ignores case, so a fixed pattern is written for GLOB */
    const RfSqlForm *forms;     /* ends with {NULL}; they come before the standard ones */
};

/* NULL if the dialect has no way to write it. */
const RfSqlForm *rf_sql_find_form(const RfSqlDialect *dialect, const char *name, guint n_arguments);
