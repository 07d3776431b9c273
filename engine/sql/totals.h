#pragma once

#include "sql/rows.h"

/* Aggregates and window functions over the groups or partitions of some rows. */
typedef enum {
    RF_SQL_GROUPED,  /* the results are columns of a subquery */
    RF_SQL_IN_PLACE, /* they are aggregates of one SELECT, which no condition can use. For the plain form */
    RF_SQL_WINDOWED,
} RfSqlTotaling;

typedef struct {
    const RfSqlRows *rows;
    RfSqlTotaling way;
    const char *keys;  /* for GROUP BY or PARTITION BY; may be NULL */
    const char *order; /* of a window, for ORDER BY; may be NULL */
    GPtrArray *items;  /* private */
} RfSqlTotals;

/* `argument` is ignored where the call has none. */
RfSqlCell rf_sql_total(RfSqlTotals *self, const RfCall *call, RfSqlCell argument);
/* The earliest spelling of a cell that is one of the keys. */
RfSqlCell rf_sql_total_key(RfSqlTotals *self, RfSqlCell key);
/* The cell that is not empty and comes first by a list of ascending keys. */
RfSqlCell rf_sql_total_first(RfSqlTotals *self, RfSqlCell cell, const char *keys);
/* A cell that is empty in all rows but one at most. */
RfSqlCell rf_sql_total_only(RfSqlTotals *self, RfSqlCell cell);

/* After those, unless it is windowed: a row for each group, with no cells yet. The results are over these. */
RfSqlRows rf_sql_totals_rows(RfSqlTotals *self);
