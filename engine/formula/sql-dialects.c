#include "formula/sql-dialect.h"

#define ROUNDING "the database rounds, and meets errors, in its own way"
#define LETTERS "the database decides the case of letters beyond ASCII in its own way"
#define SPACES "the database trims only plain spaces"
#define SPELLING "the database spells values in its own way"
#define READING "the database reads text as a value in its own way"
#define POSITIONS "the database takes a position or count below 1 in its own way"
#define ZONES "the database keeps no offset with a datetime"

static const RfSqlForm standard_forms[] = {
    {"and", 0, "(${ AND })"},
    {"or", 0, "(${ OR })"},
    {"not", 1, "(NOT $1)"},
    {"<", 2, "($1 < $2)"},
    {"<=", 2, "($1 <= $2)"},
    {">", 2, "($1 > $2)"},
    {">=", 2, "($1 >= $2)"},
    {"between", 3, "($1 BETWEEN $2 AND $3)"},
    {"same", 2, "($1 IS NOT DISTINCT FROM $2)"},
    {"||", 0, "(${ || })"},
    {"length", 1, "length($1)"},
    {"+", 2, "($1 + $2)", ROUNDING},
    {"-", 2, "($1 - $2)", ROUNDING},
    {"-", 1, "(- $1)", ROUNDING},
    {"*", 2, "($1 * $2)", ROUNDING},
    {"%", 2, "mod($1, $2)", ROUNDING},
    {"abs", 1, "abs($1)", ROUNDING},
    {"round", 0, "round($*)", ROUNDING},
    {"floor", 1, "floor($1)", ROUNDING},
    {"ceil", 1, "ceil($1)", ROUNDING},
    {"sqrt", 1, "sqrt($1)", ROUNDING},
    {"power", 2, "power($*)", ROUNDING},
    {"ln", 1, "ln($1)", ROUNDING},
    {"exp", 1, "exp($1)", ROUNDING},
    {"upper", 1, "upper($1)", LETTERS},
    {"lower", 1, "lower($1)", LETTERS},
    {"trim", 1, "trim($1)", SPACES},
    {"substr", 0, "substr($*)", POSITIONS},
    {"replace", 3, "replace($*)", "the database has its own limit on the length of text"},
    {"ilike", 2, "(lower($1) LIKE lower($2))", LETTERS},
    {"boolean", 1, "$1"},
    {"date", 1, "DATE '$1'"},
    {"datetime", 1, "TIMESTAMP '$1'"},
    {"null text", 0, "NULL"},
    {"null number", 0, "NULL"},
    {"null boolean", 0, "NULL"},
    {"null date", 0, "NULL"},
    {"null datetime", 0, "NULL"},
    {"number to text", 1, "CAST($1 AS TEXT)", SPELLING},
    {"boolean to text", 1, "(CASE WHEN $1 THEN 'true' WHEN NOT $1 THEN 'false' END)"},
    {"date to text", 1, "CAST($1 AS TEXT)"},
    {"datetime to text", 1, "CAST($1 AS TEXT)", SPELLING},
    {"text to number", 1, "CAST(nullif($1, '') AS NUMERIC)", READING},
    {NULL},
};

const RfSqlDialect rf_sql_sqlite = {
    "SQLite",
    '"',
    .binary_numbers = TRUE,
    .globs = TRUE,
    .forms =
        (const RfSqlForm[]){
            {"same", 2, "($1 IS $2)"},
            {"ordered", 1, "$1 COLLATE BINARY"},
            {"/", 2, "(CAST($1 AS REAL) / $2)", ROUNDING},
            {"like", 2, "($1 GLOB $2)"},
            {"contains", 2, "(instr($1, $2) > 0)"},
            {"starts_with", 2, "(instr($1, $2) = 1)"},
            {"ends_with", 2, "(substr($1, length($1) - length($2) + 1) = $2)"},
            {"left", 2, "substr($1, 1, $2)", POSITIONS},
            {"year", 1, "CAST(substr($1, 1, 4) AS INTEGER)"},
            {"month", 1, "CAST(substr($1, 6, 2) AS INTEGER)"},
            {"day", 1, "CAST(substr($1, 9, 2) AS INTEGER)"},
            {"date", 1, "'$1'"},
            {"datetime", 1, "'$1'"},
            {"date to datetime", 1, "($1 || ' 00:00:00')"},
            {"datetime to date", 1, "substr($1, 1, 10)"},
            {"text to date", 1, "date($1)", READING},
            {"text to datetime", 1, "datetime($1)", READING},
            {NULL},
        },
};

const RfSqlDialect rf_sql_postgres = {
    "PostgreSQL",
    '"',
    .forms =
        (const RfSqlForm[]){
            {"ordered", 1, "$1 COLLATE \"C\""},
            {"/", 2, "(CAST($1 AS NUMERIC) / $2)", ROUNDING},
            {"like", 2, "($1 LIKE $2 ESCAPE '')"},
            {"ilike", 2, "($1 ILIKE $2 ESCAPE '')", LETTERS},
            {"contains", 2, "(strpos($1, $2) > 0)"},
            {"starts_with", 2, "(left($1, length($2)) = $2)"},
            {"ends_with", 2, "(right($1, length($2)) = $2)"},
            {"left", 2, "left($*)", POSITIONS},
            {"right", 2, "right($*)", POSITIONS},
            {"year", 1, "CAST(extract(year FROM $1) AS INTEGER)"},
            {"month", 1, "CAST(extract(month FROM $1) AS INTEGER)"},
            {"day", 1, "CAST(extract(day FROM $1) AS INTEGER)"},
            {"hour", 1, "CAST(extract(hour FROM $1) AS INTEGER)", ZONES},
            {"null text", 0, "CAST(NULL AS TEXT)"},
            {"null number", 0, "CAST(NULL AS NUMERIC)"},
            {"null boolean", 0, "CAST(NULL AS BOOLEAN)"},
            {"null date", 0, "CAST(NULL AS DATE)"},
            {"null datetime", 0, "CAST(NULL AS TIMESTAMP)"},
            {"date to datetime", 1, "CAST($1 AS TIMESTAMP)"},
            {"datetime to date", 1, "CAST($1 AS DATE)"},
            {"text to date", 1, "CAST(nullif($1, '') AS DATE)", READING},
            {"text to datetime", 1, "CAST(nullif($1, '') AS TIMESTAMP)", READING},
            {NULL},
        },
};

static const RfSqlForm *find_in(const RfSqlForm *forms, const char *name, guint n_arguments)
{
    for (const RfSqlForm *form = forms; form->name; form++)
        if (g_str_equal(form->name, name) && (!form->n_arguments || form->n_arguments == n_arguments))
            return form;
    return NULL;
}

const RfSqlForm *rf_sql_find_form(const RfSqlDialect *dialect, const char *name, guint n_arguments)
{
    const RfSqlForm *own = find_in(dialect->forms, name, n_arguments);
    return own ? own : find_in(standard_forms, name, n_arguments);
}
