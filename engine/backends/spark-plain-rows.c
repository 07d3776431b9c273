#include "backends/spark-plain-rows.h"

#include "formula/sql-cell.h"

#define MARKER "(?i:NA|N/A|NULL|NaN|#N/A)"
#define NUMBER(mark) "(?:-(?=[0" mark "]*[1-9]))?(?:0|[1-9][0-9]{0,17})(?:[" mark "][0-9]{1,18})?"
#define YEAR "[1-9][0-9]{3}"
/* The 29th of February is left to the full reading. */
#define ANY_MONTH "(?:0[1-9]|1[0-2])"
#define ANY_DAY "(?:0[1-9]|1[0-9]|2[0-8])"
#define NOT_FEBRUARY "(?:0[13-9]|1[0-2])"
#define LONG_MONTH "(?:0[13578]|1[02])"
#define MONTH_DAY(gap) "(?:" ANY_MONTH gap ANY_DAY "|" NOT_FEBRUARY gap "(?:29|30)|" LONG_MONTH gap "31)"
#define DAY_MONTH(gap) "(?:" ANY_DAY gap ANY_MONTH "|(?:29|30)" gap NOT_FEBRUARY "|31" gap LONG_MONTH ")"
#define ISO_DATE YEAR "-" MONTH_DAY("-")
#define EITHER_GAP(order) "(?:" ISO_DATE "|" order("/") "/" YEAR "|" order("[.]") "[.]" YEAR ")"
#define TIME \
    "[ " \
    "T](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.][0-9]{1,9})?(?:Z|(?!-00:00)[-+](?:0[0-9]|1[0-3]):[0-" \
    "5][0-9])?"

static const char *date_pattern(RfDateOrder order)
{
    return order == RF_DATE_ORDER_DMY   ? EITHER_GAP(DAY_MONTH)
           : order == RF_DATE_ORDER_MDY ? EITHER_GAP(MONTH_DAY)
                                        : ISO_DATE;
}

/* What may stand for a value of a column that is not text, but for quotes. */
static void append_spellings(GString *pattern, const RfCsvLayout *layout, guint column, gboolean quoted)
{
    const RfRule *rule = &layout->rules[column];
    g_string_append(pattern, "(?:" MARKER);
    for (GStrv empty = layout->empty_values; empty && *empty; empty++) {
        g_autofree char *escaped = g_regex_escape_string(*empty, -1);
        if (g_regex_match_simple("^[-\\w\\\\.?]+$", *empty, G_REGEX_DOLLAR_ENDONLY, 0) &&
            g_str_is_ascii(*empty))
            g_string_append_printf(pattern, "|%s", escaped);
    }
    if (rule->type == RF_TYPE_BOOLEAN)
        g_string_append(pattern, "|(?i:true|false)");
    else if (rule->type == RF_TYPE_DATE || rule->type == RF_TYPE_DATETIME)
        g_string_append_printf(pattern, "|%s%s", date_pattern(rule->date_order),
                               rule->type == RF_TYPE_DATE ? "" : TIME);
    else if (rule->type == RF_TYPE_NUMBER && rf_rule_keeps_written(rule))
        g_string_append(pattern, "|" NUMBER("."));
    else if (rule->type == RF_TYPE_NUMBER && rule->unit != RF_UNIT_PERCENT &&
             (quoted || layout->dialect.delimiter != ','))
        g_string_append(pattern, "|" NUMBER(","));
    g_string_append(pattern, ")?");
}

static gboolean has_quotes(const RfCsvLayout *layout)
{
    return layout->dialect.quote != RF_CSV_NO_QUOTE;
}

/* A character as it is spelled in a pattern. Without quotes, a line end stands in, which no line holds. */
typedef struct {
    char delimiter[8], quote[8];
} Marks;

static Marks spell_marks(const RfCsvLayout *layout)
{
    Marks marks;
    g_snprintf(marks.delimiter, sizeof marks.delimiter, "\\x%02x", (guint8)layout->dialect.delimiter);
    g_snprintf(marks.quote, sizeof marks.quote, "\\x%02x",
               has_quotes(layout) ? (guint8)layout->dialect.quote : '\n');
    return marks;
}

static void append_value(GString *pattern, const RfCsvLayout *layout, guint column, const char *barred)
{
    Marks marks = spell_marks(layout);
    const char *quote = marks.quote;
    const RfField *field = rf_schema_field(layout->schema, column);
    if (field->type != RF_TYPE_TEXT || field->untyped) {
        append_spellings(g_string_append(pattern, "(?:"), layout, column, FALSE);
        g_string_append_printf(pattern, "|%s", quote);
        append_spellings(pattern, layout, column, TRUE);
        g_string_append_printf(pattern, "%s)", quote);
        return;
    }
    g_string_append_printf(pattern, "(?:%s[^%s%s]*+(?:%s%s[^%s%s]*+)*+%s|", quote, quote, barred, quote,
                           quote, quote, barred, quote);
    g_string_append_printf(pattern,
                           layout->dialect.trim ? "(?:(?![ \\t])[^%s%s%s]++(?<![ \\t]))?+)" : "[^%s%s%s]*+)",
                           marks.delimiter, quote, barred);
}

char *rf_plain_rows_pattern(const RfCsvLayout *layout, gboolean is_utf8)
{
    /* Others could be part of a number or a date. */
    if (!strchr(",;\t|\001", layout->dialect.delimiter) ||
        (has_quotes(layout) && !strchr("\"'", layout->dialect.quote)))
        return NULL;
    Marks marks = spell_marks(layout);
    /* Bytes that are not UTF-8 reach a pattern as U+FFFD. */
    const char *barred = is_utf8 ? "\\r\\x00\\x{fffd}" : "\\r\\x00\\x{80}-\\x{10ffff}";
    GString *pattern = g_string_new(NULL);
    g_string_printf(pattern, "\\A(?![%s%s\\r]*+\\z)", marks.delimiter, marks.quote);
    for (guint column = 0; column < layout->n_columns; column++)
        append_value(g_string_append(pattern, column ? marks.delimiter : ""), layout, column, barred);
    g_string_append_printf(pattern, "%s*+\\r?\\z", marks.delimiter);
    return g_string_free(pattern, FALSE);
}

#define BARE_LINE "trim(TRAILING '\\r' FROM line)"

char *rf_plain_rows_values(const RfCsvLayout *layout)
{
    Marks marks = spell_marks(layout);
    g_autofree char *delimiter = rf_sql_spark_text((char[2]){layout->dialect.delimiter});
    g_autofree char *separator =
        rf_sql_spark_text(layout->dialect.delimiter == '|' ? "\\|" : (char[2]){layout->dialect.delimiter});
    if (!has_quotes(layout))
        return g_strdup_printf("split(" BARE_LINE ", %s)", separator);
    g_autofree char *quote = rf_sql_spark_text((char[2]){layout->dialect.quote});
    g_autofree char *value = g_strdup_printf("((?:%s[^%s]*+%s)++|[^%s]*+)%s", marks.quote, marks.quote,
                                             marks.quote, marks.delimiter, marks.delimiter);
    g_autofree char *literal = rf_sql_spark_text(value);
    return g_strdup_printf(
        "if(contains(line, %s), transform(regexp_extract_all(concat(" BARE_LINE ", %s), %s), v -> "
        "if(startswith(v, %s), replace(substr(v, 2, length(v) - 2), repeat(%s, 2), %s), v)), "
        "split(" BARE_LINE ", %s))",
        quote, delimiter, literal, quote, quote, quote, separator);
}

static void wrap(GString *cell, const char *before, const char *after)
{
    g_string_append(g_string_prepend(cell, before), after);
}

static void respell(GString *cell, const RfRule *rule)
{
    if (rule->type == RF_TYPE_BOOLEAN)
        wrap(cell, "lower(", ")");
    if (rule->type == RF_TYPE_NUMBER && !rf_rule_keeps_written(rule))
        wrap(cell, "replace(", ", ',', '.')");
    if ((rule->type == RF_TYPE_DATE || rule->type == RF_TYPE_DATETIME) && rule->date_order)
        wrap(cell, "regexp_replace(",
             rule->date_order == RF_DATE_ORDER_DMY ? ", '^(..)[/.](..)[/.](....)', '$3-$2-$1')"
                                                   : ", '^(..)[/.](..)[/.](....)', '$3-$1-$2')");
    if (rule->type != RF_TYPE_DATETIME)
        return;
    /* A T goes with a zone, and a fraction has no zeros at its end. */
    wrap(cell, "regexp_replace(", ", '(?:[.]0+|([.][0-9]*[1-9])0*)(?![0-9])', '$1')");
    wrap(cell, "regexp_replace(replace(", ", 'T', ' '), ' (?=.*[-+Z])', 'T')");
}

char *rf_plain_rows_cell(const RfCsvLayout *layout, guint column, RfType united)
{
    g_autoptr(GString) empty = g_string_new(NULL);
    g_string_printf(empty, "cells[%u] IN (''", column);
    for (GStrv each = layout->empty_values; each && *each; each++) {
        g_autofree char *literal = rf_sql_spark_text(*each);
        g_string_append_printf(empty, ", %s", literal);
    }
    g_string_append_c(empty, ')');
    g_autoptr(GString) cell = g_string_new(NULL);
    g_string_printf(cell, "cells[%u]", column);
    if (united != RF_TYPE_TEXT) {
        /* No value starts as a marker does. */
        g_string_append_printf(empty, " OR left(cells[%u], 1) IN ('N', 'n', '#')", column);
        respell(cell, &layout->rules[column]);
    }
    return g_strdup_printf("if(%s, NULL, %s)", empty->str, cell->str);
}
