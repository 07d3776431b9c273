#pragma once

#include "flow/flow.h"
#include "formula/sql.h"

/* A step as one SELECT for people to read, with a common table expression for each step that it needs. */
typedef struct {
    RfFlow *flow;   /* frozen */
    RfFlow *edited; /* as for rf_links_new() */
    const char *step;
    const char *port; /* NULL for the main one */
    const RfSqlDialect *dialect;
    const char *const *assignments; /* may be NULL */
    gboolean trusted;               /* it may contact the flow's servers, to learn their columns */
} RfSqlExport;

/* It reads the start of each source and, for a pivot, runs the flow up to there. Errors name the step. */
char *rf_sql_export(const RfSqlExport *request, GCancellable *cancellable, GError **error);

/* By "sqlite", "postgresql" or "spark"; else NULL. */
const RfSqlDialect *rf_sql_dialect_find(const char *name);
