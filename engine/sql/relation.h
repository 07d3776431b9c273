#pragma once

#include "formula/sql-writer.h"
#include "table/schema.h"

#include <json-glib/json-glib.h>

/* Rows in a database: the view or common table expression that holds them, and how its columns stand for
 * theirs. */

/* Ordering by this column gives the rows' order. Its values mean nothing else, and may differ between two
 * evaluations of one relation. */
#define RF_SQL_ORDER "_row"
/* Text such as "orders.csv, line 21", for messages; NULL in a row that has none. */
#define RF_SQL_ORIGIN "_origin"
/* A BIGINT that sorts as the row's rf_draw_priority() does. */
#define RF_SQL_DRAW "_draw"

/* Immutable. Whoever made it owns it, and all that it points to. */
typedef struct {
    const char *name; /* as SQL spells it */
    RfSchema *schema;
    /* One for each column. Their `value` and `text` are the names of columns of `name`. In the exact form
     * those are made up, so no user's name is ever an identifier. */
    const RfSqlCell *cells;
    gboolean order_is_list; /* RF_SQL_ORDER is an ARRAY<BIGINT>; else a BIGINT */
    gboolean has_origin;    /* it has RF_SQL_ORIGIN */
    gboolean has_draw;      /* and RF_SQL_DRAW */
    gboolean sorted;        /* a sort has decided its order */
} RfSqlRelation;

/* All of it but its name, to keep beside a stored copy of its rows. */
JsonNode *rf_sql_relation_to_json(const RfSqlRelation *relation);
/* Fills in all of it but its name, with text that `writer` owns and a new schema. FALSE if it is not sound.
 */
gboolean rf_sql_relation_from_json(RfSqlRelation *relation, RfSqlWriter *writer, JsonNode *description);
