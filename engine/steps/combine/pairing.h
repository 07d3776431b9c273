#pragma once

#include "flow/binding.h"

/* What join and lookup share: an operator that pairs each row of its left input with rows of its right. */

enum {
    RF_LEFT,
    RF_RIGHT,
    RF_N_SIDES
};

/* Which of a left row's matches it is paired with. */
typedef enum {
    RF_PICK_ALL,
    RF_PICK_FIRST,
    RF_PICK_LAST,
    RF_PICK_AGREED, /* the first; it is a row error if they differ in an added column */
} RfPick;

typedef struct {
    /* What the main port has. */
    gboolean pairs;
    gboolean left_only;
    gboolean right_only;
    gboolean adds_columns;

    RfPick pick;
    gboolean keyless; /* every row matches every row */
} RfPairingRule;

/* Reads the settings "on" and "ignore_case". `columns` (of guint) are the right ones to add; NULL means all
 * but the keys. */
RfOperator *rf_pairing_bind(RfBinding *binding, const RfPairingRule *rule, GArray *columns, GError **error);

void rf_pairing_translate(RfOperator *op, RfSqlStep *sql);

/* Such as "on id, sku = code"; NULL if there are no keys yet. */
char *rf_pairing_describe_keys(RfStep *step);

#define RF_PAIRING_KEYS_HELP \
    "Rows match when they are equal in these columns. An empty cell matches nothing, and columns of " \
    "different types are compared as they are written."
