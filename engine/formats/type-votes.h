#pragma once

#include "formats/table-options.h"
#include "table/column.h"
#include "table/schema.h"

/* How much of a source decides its columns' types. */
#define RF_DETECTED_BYTES ((guint64)10 << 20)

/* How many cells read in one way (a decimal point; the day first), in the other, or in both. */
typedef struct {
    guint64 one, other;
    guint64 ambiguous; /* in both ways, with different values */
} RfWayVotes;

/* What the cells of one column of text read as. Starts zeroed. */
typedef struct {
    guint64 cells;            /* that are not empty */
    guint64 values;           /* those that are not markers either */
    guint64 fits[RF_N_TYPES]; /* in some spelling */
    gboolean codes;
    RfWayVotes decimal, date_order;
    guint64 thousandths; /* the like of 1.234, which is a plain decimal unless the file shows otherwise */
    guint64 zeros;       /* 0 without a unit */
    /* The dates that would be dates with the year first too, and a bit for each of their years and days. */
    guint64 year_first;
    guint32 years, days;
    guint32 units[RF_N_UNITS];
} RfTypeVotes;

/* `texts` is padded, and need not be sealed. */
void rf_type_votes_add(RfTypeVotes *votes, const RfColumn *texts);
void rf_type_votes_add_cell(RfTypeVotes *votes, RfText text);
void rf_type_votes_merge(RfTypeVotes *votes, const RfTypeVotes *more);

/* The type that one cell has in some spelling: a date for a datetime too, and RF_N_TYPES for no value. */
RfType rf_kind_of_text(RfText text);

/* The settings decimal and date_order, for all the columns of a file. */
typedef struct {
    RfDecimal decimal;
    RfDateOrder date_order;
    gboolean given_decimal, given_date_order; /* by the user, and so they hold against any cell */
    gboolean mixed_decimals;                  /* some columns show points and others commas */
} RfConventions;

/* What `options` say, or else what the columns show and agree on; unknown if nothing shows it. Saving a known
 * one as the setting leaves the reading as it is. */
RfConventions rf_conventions_find(const RfTypeVotes *votes, guint n_columns, const RfTableOptions *options);

/* Sets `rule` to the one that nine in ten of the values fit, or else to text, and returns the column's field
 * with a NULL name. If `rule->reading` is RF_READ_DECLARED, `rule->type` is the user's and only its spelling
 * is chosen. A column that stays ambiguous is text with a `doubt`. Read cells with rf_column_read_by() or
 * rf_rule_read(). */
RfField rf_type_votes_decide(const RfTypeVotes *votes, const RfConventions *conventions, RfRule *rule);

/* Sets the rules of the columns that `types` (may be NULL) declares. Names that `schema` lacks are passed
 * over, since another file of the source may have them. */
void rf_rules_declare(RfRule *rules, const RfSchema *schema, GHashTable *types);
