#pragma once

#include "table/value.h"

/* Conditions and totals as people pick them (a column, a comparison, a value), to and from formula text. The
 * flow keeps only the text. */

typedef struct {
    const char *label; /* not yet translated */
    const char
        *pattern;       /* the formula, with %c for the column and %v, %t (text) or %n (days) for the value */
    guint types;        /* a bit for each RfType that it suits */
    const char *prefix; /* of the name of a total's column */
} RfPhrase;

/* Each ends with {NULL}. */
extern const RfPhrase rf_comparisons[];
extern const RfPhrase *const rf_totals;
extern const RfPhrase rf_window_totals[];

gboolean rf_phrase_takes_column(const RfPhrase *phrase);
gboolean rf_phrase_takes_value(const RfPhrase *phrase);
gboolean rf_phrase_takes_days(const RfPhrase *phrase);
gboolean rf_phrase_suits(const RfPhrase *phrase, RfType type);

typedef struct {
    const RfPhrase *phrase;
    char *column;  /* NULL until it is picked */
    char *literal; /* the value as a formula spells it; likewise */
} RfClause;

void rf_clause_clear(RfClause *clause);
/* Spells what was typed to suit a column of `type`. */
void rf_clause_set_value(RfClause *clause, const char *value, RfType type, gboolean is_parameter);
char *rf_clause_dup_value(const RfClause *clause);

/* The RfClauses that `formula` consists of, and whether `or` rather than `and` joins them. NULL if it says
 * more than `phrases` can. */
GArray *rf_clauses_parse(const char *formula, const RfPhrase *phrases, gboolean *any);
/* Adds a clause to a formula, unless a part of it is still to be picked. */
void rf_clause_append(const RfClause *clause, gboolean any, GString *formula);

/* A name for the column of a total, such as sum_price; NULL for any other formula. */
char *rf_total_name(const char *formula);
