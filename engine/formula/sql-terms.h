#pragma once

#include "formula/sql-writer.h"
#include "formula/tree.h"

/* What formulas and steps do with cells, as SQL. Each works in the plain form and in the exact one. */

/* The most digits of a DECIMAL. */
#define RF_SQL_PRECISION 38

/* ---- sql.c ---- */

typedef struct {
    const RfSqlCell *columns, *calls; /* those of the formula's scope; a NULL value has no translation */
} RfSqlCells;

RfSqlCell rf_sql_formula(RfSqlWriter *self, const RfFormula *formula, RfSqlCells cells);
/* True in the same rows as the formula, and false or NULL in the others. It meets errors only in the rows
 * where `branch` (may be NULL) is true. */
const char *rf_sql_condition(RfSqlWriter *self, const RfFormula *formula, RfSqlCells cells,
                             const char *branch);

/* ---- sql-literals.c ---- */

RfSqlCell rf_sql_constant(RfSqlWriter *self, const RfValue *value);
RfSqlCell rf_sql_empty(RfSqlWriter *self, RfType type);
/* Makes room in the cell's digits and flags for a valid cell with this written form. */
void rf_sql_cell_admit(RfSqlCell *cell, RfText written);

/* ---- sql-cell.c ---- */

static inline RfSqlCell rf_sql_of(RfType type, const char *sql)
{
    return (RfSqlCell){type, sql};
}

RfSqlCell rf_sql_share_cell(RfSqlWriter *self, RfSqlCell cell);
/* The cell with a pattern applied to its value and its text, each as $1. `other` is $2. */
RfSqlCell rf_sql_map(RfSqlWriter *self, RfSqlCell cell, const char *pattern, const char *other);
/* Fails if the cell is opaque. */
RfSqlCell rf_sql_valued(RfSqlWriter *self, RfSqlCell cell);

const char *rf_sql_written(RfSqlWriter *self, RfSqlCell cell);
/* Its value, with NULL for every empty cell. */
const char *rf_sql_nulled(RfSqlWriter *self, RfSqlCell cell);
/* NULL just where it is empty. */
const char *rf_sql_presence(RfSqlWriter *self, RfSqlCell cell);
const char *rf_sql_is_mismatched(RfSqlWriter *self, RfSqlCell cell);
/* As rf_sql_cell_key(). */
const char *rf_sql_key(RfSqlWriter *self, RfSqlCell cell);

/* Gives cells of one type the same SQL type and flags, and a text each if any needs one. */
void rf_sql_unify(RfSqlWriter *self, RfSqlCell *cells, guint count);
/* The first of the cells whose condition is true. The last condition may be NULL, for all other rows. */
RfSqlCell rf_sql_choose(RfSqlWriter *self, const char *const *conditions, RfSqlCell *cells, guint count);
/* The first that is not empty. */
RfSqlCell rf_sql_first_filled(RfSqlWriter *self, RfSqlCell *cells, guint count);

/* ---- sql-faults.c ---- */

/* A message is made of words and of cells in quotes. The plain form keeps to the words. */
typedef struct {
    GString *words;
    GPtrArray *parts;
} RfSqlMessage;

RfSqlMessage rf_sql_message(RfSqlWriter *self, const char *words);
void rf_sql_say(RfSqlMessage *message, const char *words);
/* In the exact form: `before`, and then the cell in quotes or "empty". */
void rf_sql_show(RfSqlWriter *self, RfSqlMessage *message, const char *before, RfSqlCell cell);
/* Frees it. */
const char *rf_sql_message_end(RfSqlWriter *self, RfSqlMessage *message);

/* Notes a row error of the formula at hand, in the rows of the branch at hand where the condition is true. */
void rf_sql_fault(RfSqlWriter *self, const char *condition, const char *message);
/* Ends that formula: gives its result, which is empty or raises where it has a row error. */
RfSqlCell rf_sql_conclude(RfSqlWriter *self, RfSqlCell result);

/* A function with its arguments translated. */
typedef struct {
    RfSqlWriter *writer;
    const RfNode *node;
    const char *name;
    RfSqlCell *arguments;
} RfSqlCall;

/* A row error as rf_work_fail() words it, in rows where no argument is empty. */
void rf_sql_call_fault(const RfSqlCall *call, const char *condition, const char *words);

typedef enum {
    RF_SQL_NEGATIVE = 1 << 0,
    RF_SQL_ZERO = 1 << 1,
} RfSqlSigns;

/* Whether the database raises the errors of this call by itself, and should. */
gboolean rf_sql_call_raises(const RfSqlCall *call);
/* Makes it a row error for a number among the arguments to have one of these signs, and empties it there. */
void rf_sql_forbid(const RfSqlCall *call, guint index, RfSqlSigns signs, const char *words);
/* Makes an argument an INTEGER, held to a range where it is in the exact form. A fraction is a row error. */
void rf_sql_make_whole(const RfSqlCall *call, guint index, gint64 limit, const char *words);
/* Whether the argument is a constant whole number. */
gboolean rf_sql_call_integer(const RfSqlCall *call, guint index, gint64 *integer);

/* ---- sql-numbers.c ---- */

const char *rf_sql_decimal_type(RfSqlWriter *self, RfSqlCell cell);
/* A whole number of at most so many digits, from any SQL number. */
RfSqlCell rf_sql_count(RfSqlWriter *self, const char *sql, int digits);
/* A number's written form without the zeros that end its fraction. */
const char *rf_sql_shortest(RfSqlWriter *self, RfSqlCell number);
/* How many decimal places each cell has. */
const char *rf_sql_places(RfSqlWriter *self, RfSqlCell number);
/* Rounds to the 18 digits of a result, which is then written with `places` (NULL: as its type has them). */
RfSqlCell rf_sql_result(RfSqlWriter *self, RfSqlCell number, const char *places);
/* `b` is never 0. */
RfSqlCell rf_sql_divide(RfSqlWriter *self, RfSqlCell a, RfSqlCell b);
/* A result of 15 digits, from a DOUBLE. */
RfSqlCell rf_sql_from_float(RfSqlWriter *self, const char *sql);
RfSqlCell rf_sql_number_function(const RfSqlCall *call);

/* ---- sql-texts.c ---- */

/* "upper", "lower", "proper" or "trim". */
const char *rf_sql_tidy(RfSqlWriter *self, const char *name, const char *text);
/* What is before the first separator, or all the text; and what is after it, or NULL. */
const char *rf_sql_before(RfSqlWriter *self, const char *text, const char *separator);
const char *rf_sql_after(RfSqlWriter *self, const char *text, const char *separator);
RfSqlCell rf_sql_text_function(const RfSqlCall *call);

/* ---- sql-regex.c ---- */

/* A pattern in the dialect's own syntax, not yet quoted. `picks` says that it matters which match is found.
 */
const char *rf_sql_regex(RfSqlWriter *self, RfText pattern, gboolean picks);
RfSqlCell rf_sql_regex_function(const RfSqlCall *call);

/* ---- sql-dates.c ---- */

/* A date or datetime as its own clock shows it. */
const char *rf_sql_clock(RfSqlWriter *self, RfSqlCell cell);
const char *rf_sql_format_date(RfSqlWriter *self, RfSqlCell cell, RfText format);
RfSqlCell rf_sql_date_function(const RfSqlCall *call);

/* ---- sql-conversions.c ---- */

/* In the exact form: a cell that is known to be written so, where `valid` (may be NULL) is true. It has the
 * type, digits and flags of `like`. */
RfSqlCell rf_sql_parse(RfSqlWriter *self, RfSqlCell like, const char *written, const char *valid);
/* A short text that rf_sql_cell_admit() takes: all that matters of a valid cell for its SQL type. */
const char *rf_sql_shape(RfSqlWriter *self, RfType type, const char *written);

/* Text as rf_value_read() reads it. In the plain form, what would be mismatched is empty. */
RfSqlCell rf_sql_read(RfSqlWriter *self, const char *text, RfType type, RfReading reading);
/* As rf_column_convert(). */
RfSqlCell rf_sql_blend(RfSqlWriter *self, RfSqlCell cell, RfType type);
/* As rf_bind_as(), and as rf_convert(). Both note faults. */
RfSqlCell rf_sql_require(RfSqlWriter *self, RfSqlCell cell, RfType type, RfText name);
RfSqlCell rf_sql_convert(RfSqlWriter *self, RfSqlCell cell, RfType type, const char *format, RfText name);
