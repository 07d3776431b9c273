/* Names and values as SQL spells them. */
#include "formula/sql-terms.h"
#include "table/calendar.h"
#include "table/number.h"

enum {
    FLOAT_DIGITS = 15,
    /* SQLite rounds a literal twice, which can give the wrong float from this many places on. */
    RISKY_PLACES = 5,
};

static char *quote(RfText text, char mark)
{
    GString *quoted = g_string_append_c(g_string_sized_new(text.length + 2), mark);
    for (gsize i = 0; i < text.length; i++) {
        if (text.bytes[i] == mark)
            g_string_append_c(quoted, mark);
        g_string_append_c(quoted, text.bytes[i]);
    }
    return g_string_free(g_string_append_c(quoted, mark), FALSE);
}

char *rf_sql_name(const RfSqlDialect *dialect, const char *name)
{
    return quote(rf_text(name), dialect->name_quote);
}

/* spark-sql replaces ${…} and looks for semicolons before it parses anything. */
static char *quote_for_spark(RfText text, gboolean only_ascii)
{
    GString *quoted = g_string_new("'");
    for (const char *at = text.bytes; at < text.bytes + text.length; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        gboolean opens = character == '{' && at > text.bytes && at[-1] == '$';
        if (character == '\\' || (character == '\'' && !only_ascii))
            g_string_append_printf(quoted, "\\%c", *at);
        else if (character >= ' ' && !opens && !(only_ascii && (character > '~' || strchr("';$", *at))))
            g_string_append_unichar(quoted, character);
        else
            g_string_append_printf(quoted, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    }
    return g_string_free(g_string_append_c(quoted, '\''), FALSE);
}

char *rf_sql_spark_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return quote_for_spark(rf_text(valid), TRUE);
}

static gboolean is_short_number(const RfValue *value)
{
    return !value->text.length && ABS(value->value) < rf_powers_of_ten[FLOAT_DIGITS] && value->detail >= 0 &&
           value->detail <= FLOAT_DIGITS;
}

static char *quote_text(const RfSqlDialect *dialect, RfText text)
{
    if (dialect->escapes_backslash)
        return quote_for_spark(text, dialect->exact);
    return memchr(text.bytes, 0, text.length) ? NULL : quote(text, '\'');
}

char *rf_sql_literal(const RfSqlDialect *dialect, const RfValue *value)
{
    if (rf_state_is_empty(value->state)) {
        g_autofree char *name = g_strconcat("null ", rf_type_name(value->type), NULL);
        return g_strdup(rf_sql_find_form(dialect, name, 0)->pattern);
    }
    RfValue shown = *value;
    if (shown.type == RF_TYPE_DATETIME)
        shown.detail &= RF_NANOSECONDS_MASK; /* the instant, on the clock of UTC */
    char scratch[RF_WRITTEN_MAX];
    RfText text = rf_value_written(&shown, scratch);
    if (value->type == RF_TYPE_TEXT || value->state == RF_MISMATCHED)
        return quote_text(dialect, text);
    g_autofree char *written = g_strndup(text.bytes, text.length);
    if (value->type != RF_TYPE_NUMBER) {
        GString *literal = g_string_new(rf_sql_find_form(dialect, rf_type_name(value->type), 1)->pattern);
        g_string_replace(literal, "$1", written, 1);
        return g_string_free(literal, FALSE);
    }
    if (dialect->binary_numbers && is_short_number(value) && value->detail >= RISKY_PLACES)
        return g_strdup_printf("(%" G_GINT64_FORMAT " / 1e%d)", value->value, value->detail);
    return g_strconcat(written, dialect->exact ? "BD" : "", NULL);
}

void rf_sql_cell_admit(RfSqlCell *cell, RfText written)
{
    const char *point = memchr(written.bytes, '.', written.length);
    const char *end = written.bytes + written.length;
    int places = 0;
    while (point && point + 1 + places < end && g_ascii_isdigit(point[1 + places]))
        places++;
    if (cell->type == RF_TYPE_NUMBER) {
        cell->digits =
            MAX(cell->digits, (int)((point ? point : end) - written.bytes) - (*written.bytes == '-'));
        cell->scale = MAX(cell->scale, places);
        cell->opaque |= cell->digits + cell->scale > RF_SQL_PRECISION;
    } else if (cell->type == RF_TYPE_DATETIME) {
        cell->zoned |= memchr(written.bytes, 'T', written.length) != NULL;
        cell->opaque |= places > 6;
    }
}

RfSqlCell rf_sql_empty(RfSqlWriter *self, RfType type)
{
    RfValue empty = rf_value_empty(type);
    return (RfSqlCell){type, rf_sql_keep(self, rf_sql_literal(self->dialect, &empty)), .digits = 1};
}

RfSqlCell rf_sql_constant(RfSqlWriter *self, const RfValue *value)
{
    if (rf_state_is_empty(value->state))
        return rf_sql_empty(self, value->type);
    gboolean exact = self->dialect->exact;
    char *literal = rf_sql_literal(self->dialect, value);
    RfSqlCell cell = {value->type,
                      literal ? rf_sql_keep(self, literal) : rf_sql_refuse(self, "text with a NUL in it")};
    if (value->state == RF_MISMATCHED) {
        RfSqlCell mismatched = rf_sql_empty(self, value->type);
        mismatched.text = exact ? cell.value : rf_sql_refuse(self, "a mismatched value");
        mismatched.may_mismatch = TRUE;
        return mismatched;
    }
    char scratch[RF_WRITTEN_MAX];
    RfText written = rf_value_written(value, scratch);
    rf_sql_cell_admit(&cell, written);
    if (exact && cell.opaque)
        rf_sql_refuse(self, "%.*s, which has too many digits", (int)written.length, written.bytes);
    if (exact && cell.zoned)
        cell.text = rf_sql_keep(self, quote_text(self->dialect, written));
    if (exact)
        return cell;
    if (value->type == RF_TYPE_NUMBER && self->dialect->binary_numbers && !is_short_number(value))
        rf_sql_differ(self, "the database keeps 15 digits of a number");
    if (value->type == RF_TYPE_DATETIME && (value->detail & RF_NANOSECONDS_MASK))
        rf_sql_differ(self, "the database keeps no nanoseconds");
    return (RfSqlCell){cell.type, cell.value, .digits = cell.scale ? 0 : cell.digits};
}
