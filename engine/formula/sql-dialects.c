#include "formula/sql-dialect.h"

#define ROUNDING "the database rounds numbers in its own way"
#define LETTERS "the database decides the case of letters beyond ASCII in its own way"
#define SPELLING "the database spells numbers and datetimes in its own way"
#define READING "the database reads only plain numbers and ISO dates from text"
#define PATTERNS "the database has its own character classes in regular expressions"
#define CLOCK "now() and today() are by the database's clock and time zone"
#define SLIGHT RF_SQL_SLIGHT

static const RfSqlDialect standard = {
    .forms =
        (const RfSqlForm[]){
            {"not", 1, "(NOT $1)"},
            {"<", 2, "($1 < $2)"},
            {"<=", 2, "($1 <= $2)"},
            {">", 2, "($1 > $2)"},
            {">=", 2, "($1 >= $2)"},
            {"between", 3, "($1 BETWEEN $2 AND $3)"},
            {"same", 2, "($1 IS NOT DISTINCT FROM $2)"},
            {"differs", 2, "($1 IS DISTINCT FROM $2)"},
            {"ordered", 1, "$1"},
            {"least", 0, "least($*)", SLIGHT},
            {"greatest", 0, "greatest($*)", SLIGHT},

            {"+", 2, "($1 + $2)", SLIGHT},
            {"-", 2, "($1 - $2)", SLIGHT},
            {"-", 1, "(- $1)", SLIGHT},
            {"*", 2, "($1 * $2)", SLIGHT},
            {"%", 2, "mod($1, $2)", SLIGHT, TRUE},
            {"abs", 1, "abs($1)", SLIGHT},
            {"round", 2, "round($1, $2)", SLIGHT},
            {"floor", 1, "floor($1)", SLIGHT},
            {"ceil", 1, "ceil($1)", SLIGHT},
            {"sqrt", 1, "sqrt($1)", ROUNDING},
            {"power", 2, "power($*)", ROUNDING},
            {"ln", 1, "ln($1)", ROUNDING},
            {"log10", 1, "log10($1)", ROUNDING},
            {"exp", 1, "exp($1)", ROUNDING},
            {"whole", 1, "CAST($1 AS INTEGER)", SLIGHT},

            {"||", 0, "(${ || })"},
            {"length", 1, "length($1)"},
            {"upper", 1, "upper($1)", LETTERS},
            {"lower", 1, "lower($1)", LETTERS},
            {"left", 2, "left($*)", SLIGHT},
            {"right", 2, "right($*)", SLIGHT},
            {"substr", 0, "substr($*)", SLIGHT},
            {"replace", 3, "replace($*)", SLIGHT},
            {"position", 2, "instr($*)", SLIGHT},
            {"split_part", 3, "split_part($*)", SLIGHT},
            {"lpad", 3, "CASE WHEN length($1) >= $2 THEN $1 ELSE lpad(nullif($1, ''), $2, $3) END", SLIGHT},
            {"rpad", 3, "CASE WHEN length($1) >= $2 THEN $1 ELSE rpad(nullif($1, ''), $2, $3) END", SLIGHT},
            {"like escaped", 2, "($1 LIKE $2)", SLIGHT},
            {"ilike escaped", 2, "($1 ILIKE $2)", LETTERS},

            {"now", 0, "LOCALTIMESTAMP", CLOCK},
            {"today", 0, "CURRENT_DATE", CLOCK},

            {"min boolean", 1, "min($1)"},
            {"max boolean", 1, "max($1)"},
            {"stddev", 1, "stddev_samp($1)", ROUNDING},
            {"avg", 1, "avg($1)", ROUNDING},
            {"first of values", 0, "column1"},

            {"boolean", 1, "$1"},
            {"date", 1, "DATE '$1'"},
            {"datetime", 1, "TIMESTAMP '$1'"},
            {"null text", 0, "CAST(NULL AS TEXT)"},
            {"null number", 0, "CAST(NULL AS NUMERIC)"},
            {"null boolean", 0, "CAST(NULL AS BOOLEAN)"},
            {"null date", 0, "CAST(NULL AS DATE)"},
            {"null datetime", 0, "CAST(NULL AS TIMESTAMP)"},
            {"number to text", 1, "CAST($1 AS TEXT)", SPELLING},
            {"boolean to text", 1, "CASE WHEN $1 THEN 'true' WHEN NOT $1 THEN 'false' END"},
            {"date to text", 1, "CAST($1 AS TEXT)"},
            {"datetime to text", 1, "CAST($1 AS TEXT)", SPELLING},
            {"date to datetime", 1, "CAST($1 AS TIMESTAMP)"},
            {"datetime to date", 1, "CAST($1 AS DATE)"},
            {"text to number", 1, "CAST($1 AS NUMERIC)", READING},
            {"text to boolean", 1, "(lower($1) = 'true')", SLIGHT},
            {"text to date", 1, "CAST($1 AS DATE)", READING},
            {"text to datetime", 1, "CAST($1 AS TIMESTAMP)", READING},
            {"reads boolean", 1, "(lower($1) IN ('true', 'false'))"},
            {NULL},
        },
};

#define SQLITE_PART(code) "CAST(strftime('" code "', $1) AS INTEGER)"
#define SQLITE_THURSDAY(code) "strftime('" code "', $1, '-3 days', 'weekday 4')"
#define FLOATS "SQLite computes in binary floats, so 0.1 + 0.2 is not 0.3"

const RfSqlDialect rf_sql_sqlite = {
    "SQLite",
    '"',
    .binary_numbers = TRUE,
    .globs = TRUE,
    .names_ignore_case = TRUE,
    .base = &standard,
    .forms =
        (const RfSqlForm[]){
            {"same", 2, "($1 IS $2)"},
            {"differs", 2, "($1 IS NOT $2)"},
            {"ordered", 1, "$1 COLLATE BINARY"},
            {"assert", 1, "json_extract('{}', $1) IS NULL"},
            {"least", 0, NULL},
            {"greatest", 0, NULL},

            {"+", 2, "($1 + $2)", FLOATS},
            {"-", 2, "($1 - $2)", FLOATS},
            {"*", 2, "($1 * $2)", FLOATS},
            {"/", 2, "(CAST($1 AS REAL) / $2)", FLOATS},
            {"%", 2, "mod($1, $2)", FLOATS},
            {"round", 2, "round($1, $2)", FLOATS},

            {"like", 2, "($1 GLOB $2)"},
            {"like escaped", 2, "($1 GLOB $2)", SLIGHT},
            {"ilike", 2, "($1 LIKE $2)", LETTERS},
            {"ilike escaped", 2, "($1 LIKE $2 ESCAPE '\\')", LETTERS},
            {"trim", 1, "trim($1, char(32, 9, 10, 13, 160))", SLIGHT},
            {"contains", 2, "(instr($1, $2) > 0)"},
            {"starts_with", 2, "(instr($1, $2) = 1)"},
            {"ends_with", 2, "(substr($1, length($1) - length($2) + 1) = $2)"},
            {"left", 2, "substr($1, 1, $2)", SLIGHT},
            {"right", 2, "substr($1, max(length($1) - $2, 0) + 1)", SLIGHT},
            {"split_part", 3, NULL},
            {"lpad", 3,
             "(substr(replace(hex(zeroblob($2)), '00', $3), 1, max($2 - length($1), 0)) || nullif($1, ''))",
             SLIGHT},
            {"rpad", 3,
             "(nullif($1, '') || substr(replace(hex(zeroblob($2)), '00', $3), 1, max($2 - length($1), 0)))",
             SLIGHT},

            {"year", 1, "CAST(substr($1, 1, 4) AS INTEGER)"},
            {"quarter", 1, "((" SQLITE_PART("%m") " + 2) / 3)", SLIGHT},
            {"month", 1, "CAST(substr($1, 6, 2) AS INTEGER)"},
            {"day", 1, "CAST(substr($1, 9, 2) AS INTEGER)"},
            {"weekday", 1, "((" SQLITE_PART("%w") " + 6) % 7 + 1)", SLIGHT},
            {"week", 1, "((" SQLITE_THURSDAY("%j") " + 6) / 7)", SLIGHT},
            {"hour", 1, SQLITE_PART("%H"), SLIGHT},
            {"minute", 1, SQLITE_PART("%M"), SLIGHT},
            {"second", 1, SQLITE_PART("%S"), SLIGHT},
            {"start of year", 1, "datetime($1, 'start of year')", SLIGHT},
            {"start of quarter", 1,
             "datetime($1, 'start of month', -((strftime('%m', $1) - 1) % 3) || ' months')", SLIGHT},
            {"start of month", 1, "datetime($1, 'start of month')", SLIGHT},
            {"start of week", 1, "datetime($1, 'start of day', '-6 days', 'weekday 1')", SLIGHT},
            {"start of day", 1, "datetime($1, 'start of day')", SLIGHT},
            {"start of hour", 1, "strftime('%Y-%m-%d %H:00:00', $1)", SLIGHT},
            {"start of minute", 1, "strftime('%Y-%m-%d %H:%M:00', $1)", SLIGHT},
            {"start of second", 1, "datetime($1)", SLIGHT},
            {"date plus days", 2, "date($1, $2 || ' days')", SLIGHT},
            {"datetime plus days", 2, "(date($1, $2 || ' days') || substr($1, 11))", SLIGHT},
            {"plus months", 2,
             "(min(date($1, $2 || ' months'), date($1, 'start of month', ($2 + 1) || ' months', '-1 day')) "
             "|| substr($1, 11))",
             SLIGHT},
            {"plus seconds", 2, "rtrim(rtrim(strftime('%Y-%m-%d %H:%M:%f', $1, $2 || ' seconds'), '0'), '.')",
             "SQLite moves datetimes to the millisecond"},
            {"days between", 2, "CAST(julianday($1) - julianday($2) AS INTEGER)", SLIGHT},
            {"seconds between", 2, "round((julianday($1) - julianday($2)) * 86400, 3)", SLIGHT},
            {"make_date", 3, "printf('%04d-%02d-%02d', $*)", SLIGHT},
            {"format", 2, "strftime($2, $1)", SLIGHT},
            {"code Y", 0, "%Y"},
            {"code m", 0, "%m"},
            {"code d", 0, "%d"},
            {"code j", 0, "%j"},
            {"code H", 0, "%H"},
            {"code M", 0, "%M"},
            {"code S", 0, "%S"},
            {"field y", 1, "substr($1, 3, 2)", SLIGHT},
            {"field b", 1, "substr('JanFebMarAprMayJunJulAugSepOctNovDec', strftime('%m', $1) * 3 - 2, 3)",
             SLIGHT},
            {"field a", 1, "substr('SunMonTueWedThuFriSat', strftime('%w', $1) * 3 + 1, 3)", SLIGHT},
            {"field B", 1,
             "rtrim(substr('January  February March    April    May      June     July     August   "
             "SeptemberOctober  November December', strftime('%m', $1) * 9 - 8, 9))",
             SLIGHT},
            {"field A", 1,
             "rtrim(substr('Sunday   Monday   Tuesday  WednesdayThursday Friday   Saturday', "
             "strftime('%w', $1) * 9 + 1, 9))",
             SLIGHT},
            {"field I", 1, "substr('0' || ((strftime('%H', $1) + 11) % 12 + 1), -2)", SLIGHT},
            {"field p", 1, "substr('AMPM', strftime('%H', $1) / 12 * 2 + 1, 2)", SLIGHT},
            {"field G", 1, SQLITE_THURSDAY("%Y"), SLIGHT},
            {"now", 0, "datetime('now', 'localtime')", CLOCK},
            {"today", 0, "date('now', 'localtime')", CLOCK},

            {"stddev", 1, NULL},
            {"string_agg in frame", 2, "group_concat($*)"},

            {"date", 1, "'$1'"},
            {"datetime", 1, "'$1'"},
            {"null text", 0, "NULL"},
            {"null number", 0, "NULL"},
            {"null boolean", 0, "NULL"},
            {"null date", 0, "NULL"},
            {"null datetime", 0, "NULL"},
            {"date to datetime", 1, "($1 || ' 00:00:00')"},
            {"datetime to date", 1, "substr($1, 1, 10)"},
            {"text to date", 1, "substr($1, 1, 10)", READING},
            {"text to datetime", 1, "datetime($1)", READING},
            {"reads number", 1, "(CAST($1 AS NUMERIC) = $1)"},
            {"reads date", 1, "(date($1, '+0 days') IS substr($1, 1, 10))"},
            {"reads datetime", 1, "(date($1, '+0 days') IS substr($1, 1, 10))"},
            {NULL},
        },
};

#define POSTGRES_PART(part) "CAST(extract(" part " FROM $1) AS INTEGER)"
#define POSTGRES_READS_DATE \
    "($1 ~ '^\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])([ T]\\d\\d:\\d\\d(:[0-9.]+)?)?$$')"

const RfSqlDialect rf_sql_postgres = {
    "PostgreSQL",
    '"',
    .longest_name = 63,
    .base = &standard,
    .forms =
        (const RfSqlForm[]){
            {"ordered", 1, "$1 COLLATE \"C\""},
            {"assert", 1, "CAST($1 AS INTEGER) IS NULL"},
            {"/", 2, "(CAST($1 AS NUMERIC) / $2)", ROUNDING, TRUE},
            {"round", 2, "round(CAST($1 AS NUMERIC), $2)", SLIGHT},
            {"sqrt", 1, "sqrt(CAST($1 AS NUMERIC))", ROUNDING, TRUE},
            {"power", 2, "power(CAST($1 AS NUMERIC), $2)", ROUNDING, TRUE},
            {"ln", 1, "ln(CAST($1 AS NUMERIC))", ROUNDING, TRUE},
            {"log10", 1, "log(CAST($1 AS NUMERIC))", ROUNDING, TRUE},

            {"like", 2, "($1 LIKE $2 ESCAPE '')"},
            {"ilike", 2, "($1 ILIKE $2 ESCAPE '')", LETTERS},
            {"trim", 1, "btrim($1, E' \\t\\n\\r\\u00a0')", SLIGHT},
            {"position", 2, "strpos($*)", SLIGHT},
            {"contains", 2, "(strpos($1, $2) > 0)"},
            {"starts_with", 2, "(left($1, length($2)) = $2)"},
            {"ends_with", 2, "(right($1, length($2)) = $2)"},
            {"regex_matches", 2, "($1 ~ $2)", PATTERNS},
            {"regex_extract", 3, "regexp_substr($1, $2, 1, 1, '', $3)", PATTERNS},
            {"regex_replace", 3, "regexp_replace($*, 'g')", PATTERNS},
            {"parts", 2,
             "LEFT JOIN LATERAL unnest(string_to_array($1, $2)) WITH ORDINALITY AS parts (_part, _place) ON "
             "true"},

            {"year", 1, POSTGRES_PART("year")},
            {"quarter", 1, POSTGRES_PART("quarter"), SLIGHT},
            {"month", 1, POSTGRES_PART("month")},
            {"day", 1, POSTGRES_PART("day")},
            {"weekday", 1, POSTGRES_PART("isodow"), SLIGHT},
            {"week", 1, POSTGRES_PART("week"), SLIGHT},
            {"hour", 1, POSTGRES_PART("hour"), SLIGHT},
            {"minute", 1, POSTGRES_PART("minute"), SLIGHT},
            {"second", 1, "CAST(floor(extract(second FROM $1)) AS INTEGER)", SLIGHT},
            {"date_trunc", 2, "date_trunc($1, CAST($2 AS TIMESTAMP))", SLIGHT},
            {"date plus days", 2, "($1 + $2)", SLIGHT},
            {"datetime plus days", 2, "($1 + $2 * INTERVAL '1 day')", SLIGHT},
            {"date plus months", 2, "CAST($1 + $2 * INTERVAL '1 month' AS DATE)", SLIGHT},
            {"plus months", 2, "($1 + $2 * INTERVAL '1 month')", SLIGHT},
            {"plus seconds", 2, "($1 + $2 * INTERVAL '1 second')", SLIGHT},
            {"days between", 2, "($1 - $2)", SLIGHT},
            {"seconds between", 2, "extract(epoch FROM $1 - $2)", SLIGHT},
            {"make_date", 3, "make_date($*)", SLIGHT, TRUE},
            {"format", 2, "to_char($1, $2)", SLIGHT},
            {"code Y", 0, "YYYY"},
            {"code y", 0, "YY"},
            {"code m", 0, "MM"},
            {"code b", 0, "Mon"},
            {"code B", 0, "FMMonth"},
            {"code d", 0, "DD"},
            {"code j", 0, "DDD"},
            {"code a", 0, "Dy"},
            {"code A", 0, "FMDay"},
            {"code H", 0, "HH24"},
            {"code I", 0, "HH12"},
            {"code p", 0, "AM"},
            {"code M", 0, "MI"},
            {"code S", 0, "SS"},
            {"code f", 0, "US"},
            {"code G", 0, "IYYY"},

            {"min boolean", 1, "bool_and($1)"},
            {"max boolean", 1, "bool_or($1)"},
            {"string_agg", 3, "string_agg($1, $2 ORDER BY $3)"},
            {"string_agg in frame", 2, "string_agg($*)"},

            {"reads number", 1, "($1 ~ '^[-+]?(\\d+[.]?\\d*|[.]\\d+)([eE][-+]?\\d+)?$$')"},
            {"reads date", 1, POSTGRES_READS_DATE},
            {"reads datetime", 1, POSTGRES_READS_DATE},
            {NULL},
        },
};

#define SPARK_READS_DATE \
    "($1 RLIKE '^\\\\d{4}-\\\\d\\\\d-\\\\d\\\\d' AND try_cast($1 AS TIMESTAMP_NTZ) IS NOT NULL)"

const RfSqlDialect rf_sql_spark = {
    "Spark",
    '`',
    .escapes_backslash = TRUE,
    .names_ignore_case = TRUE,
    .base = &standard,
    .forms =
        (const RfSqlForm[]){
            {"same", 2, "($1 <=> $2)"},
            {"assert", 1, "($1 IS NULL OR raise_error($1) IS NULL)"},
            {"/", 2, "($1 / $2)", ROUNDING, TRUE},

            {"like", 2, "($1 LIKE replace($2, '\\\\', '\\\\\\\\'))"},
            {"ilike", 2, "($1 ILIKE replace($2, '\\\\', '\\\\\\\\'))", LETTERS},
            {"upper", 1, "upper($1)"},
            {"lower", 1, "lower($1)"},
            {"trim", 1,
             "btrim($1, ' "
             "\\t\\n\\r\\u000c\\u00a0\\u1680\\u2000\\u2001\\u2002\\u2003\\u2004\\u2005\\u2006\\u2007"
             "\\u2008\\u2009\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000')"},
            /* $2 is a pattern for words and what is between them. */
            {"proper", 2,
             "array_join(transform(regexp_extract_all($1, $2, 0), w -> concat("
             "if(length(upper(left(w, 1))) > 1, left(w, 1), upper(left(w, 1))), "
             "substr(lower(w), length(lower(left(w, 1))) + 1))), '')"},
            {"contains", 2, "contains($*)"},
            {"starts_with", 2, "startswith($*)"},
            {"ends_with", 2, "endswith($*)"},
            {"regex_matches", 2, "($1 RLIKE $2)"},
            {"regex_extract", 3, "regexp_extract($*)"},
            {"regex_replace", 3, "regexp_replace($*)"},
            {"split", 3, "split($*)"},
            {"parts of list", 1, "LATERAL VIEW OUTER posexplode($1) parts AS _place, _part"},

            {"year", 1, "year($1)"},
            {"quarter", 1, "quarter($1)"},
            {"month", 1, "month($1)"},
            {"day", 1, "day($1)"},
            {"weekday", 1, "(weekday($1) + 1)"},
            {"week", 1, "weekofyear($1)"},
            {"hour", 1, "hour($1)"},
            {"minute", 1, "minute($1)"},
            {"second", 1, "second($1)"},
            {"date_trunc", 2, "CAST(date_trunc($1, $2) AS TIMESTAMP_NTZ)"},
            {"date plus days", 2, "date_add($1, $2)"},
            {"datetime plus days", 2, "($1 + make_dt_interval($2))"},
            {"date plus months", 2, "add_months($1, $2)"},
            {"plus months", 2, "($1 + make_ym_interval(0, $2))"},
            {"plus seconds", 2, "($1 + make_dt_interval(0, 0, 0, $2))"},
            {"days between", 2, "datediff($1, $2)"},
            {"seconds between", 2, "CAST($1 - $2 AS DECIMAL(18, 6))"},
            {"make_date", 3, "make_date($*)", NULL, TRUE},
            {"format", 2, "date_format($1, $2)"},
            {"code Y", 0, "yyyy"},
            {"code y", 0, "yy"},
            {"code m", 0, "MM"},
            {"code b", 0, "MMM"},
            {"code B", 0, "MMMM"},
            {"code d", 0, "dd"},
            {"code j", 0, "DDD"},
            {"code a", 0, "EEE"},
            {"code A", 0, "EEEE"},
            {"code H", 0, "HH"},
            {"code I", 0, "hh"},
            {"code p", 0, "a"},
            {"code M", 0, "mm"},
            {"code S", 0, "ss"},
            {"code f", 0, "SSSSSS"},
            {"field G", 1, "lpad(CAST(extract(YEAROFWEEK FROM $1) AS STRING), 4, '0')"},
            {"now", 0, "localtimestamp()", CLOCK},

            {"first", 2, "min_by($*)"},
            {"last", 2, "max_by($*)"},
            {"string_agg of list", 2, "nullif(array_join(transform(array_sort($1), s -> s.text), $2), '')"},
            {"first of values", 0, "col1"},

            {"datetime", 1, "TIMESTAMP_NTZ '$1'"},
            {"null text", 0, "CAST(NULL AS STRING)"},
            {"null number", 0, "CAST(NULL AS DECIMAL(1, 0))"},
            {"null datetime", 0, "CAST(NULL AS TIMESTAMP_NTZ)"},
            {"number to text", 1, "CAST($1 AS STRING)", SPELLING},
            {"boolean to text", 1, "CAST($1 AS STRING)"},
            {"date to text", 1, "CAST($1 AS STRING)"},
            {"datetime to text", 1, "CAST($1 AS STRING)"},
            {"date to datetime", 1, "CAST($1 AS TIMESTAMP_NTZ)"},
            {"text to number", 1, "CAST($1 AS DECIMAL(28, 10))", READING},
            {"text to datetime", 1, "CAST($1 AS TIMESTAMP_NTZ)", READING},
            {"reads number", 1, "(try_cast($1 AS DECIMAL(28, 10)) IS NOT NULL)"},
            {"reads date", 1, SPARK_READS_DATE},
            {"reads datetime", 1, SPARK_READS_DATE},
            {NULL},
        },
};

/* Where lower() puts a final sigma depends on what follows it, which a pattern leaves open. */
#define FOLDED(argument) "translate(lower(" argument "), '\\u03c2', '\\u03c3')"

const RfSqlDialect rf_sql_spark_exact = {
    "Spark",
    '`',
    .escapes_backslash = TRUE,
    .exact = TRUE,
    .base = &rf_sql_spark,
    .forms =
        (const RfSqlForm[]){
            {"ilike", 2, "(" FOLDED("$1") " LIKE replace(" FOLDED("$2") ", '\\\\', '\\\\\\\\'))"},
            {"ilike escaped", 2, "(" FOLDED("$1") " LIKE " FOLDED("$2") ")"},
            {NULL},
        },
};

const RfSqlForm *rf_sql_find_form(const RfSqlDialect *dialect, const char *name, guint n_arguments)
{
    for (; dialect; dialect = dialect->base)
        for (const RfSqlForm *form = dialect->forms; form->name; form++)
            if (g_str_equal(form->name, name) && (!form->n_arguments || form->n_arguments == n_arguments))
                return form->pattern ? form : NULL;
    return NULL;
}
