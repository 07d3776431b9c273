#include "base/error.h"
#include "formats/shortest.h"
#include "formats/sqlite.h"
#include "table/number.h"

RfSqliteCursor *rf_sqlite_cursor_new(RfSqlite *sqlite, sqlite3_stmt *statement)
{
    if (!statement)
        return NULL;
    guint count = (guint)sqlite3_column_count(statement);
    RfSqliteCursor *self = g_new(RfSqliteCursor, 1);
    *self = (RfSqliteCursor){
        sqlite, statement, count, g_new(RfType, count), g_new0(RfTypeFit, count), g_new0(gboolean, count)};
    for (guint i = 0; i < count; i++) {
        self->types[i] = rf_sqlite_declared_type(sqlite3_column_decltype(statement, (int)i));
        /* SQLite tells numbers from text, but keeps dates as text. */
        if (self->types[i] == RF_N_TYPES)
            self->fits[i].types = RF_TYPE_BIT(RF_TYPE_DATE) | RF_TYPE_BIT(RF_TYPE_DATETIME);
    }
    return self;
}

void rf_sqlite_cursor_free(RfSqliteCursor *self)
{
    if (!self)
        return;
    sqlite3_finalize(self->statement);
    g_free(self->types);
    g_free(self->fits);
    g_free(self->has_text);
    g_free(self);
}

static RfText write_integer(gint64 number, RfType type, char scratch[RF_WRITTEN_MAX])
{
    if (type == RF_TYPE_BOOLEAN && (number == 0 || number == 1))
        return rf_text(number ? "true" : "false");
    gint64 limit = rf_powers_of_ten[RF_NUMBER_DIGITS];
    if (number > -limit && number < limit)
        return (RfText){scratch, rf_number_write((RfNumber){number, 0}, scratch)};
    return (RfText){scratch, (gsize)g_snprintf(scratch, RF_WRITTEN_MAX, "%" G_GINT64_FORMAT, number)};
}

/* As PostgreSQL shows bytes. */
static void add_blob(RfBuffer *row, sqlite3_value *value)
{
    const guint8 *bytes = sqlite3_value_blob(value);
    g_autoptr(GString) text = g_string_new("\\x");
    for (int i = 0, count = sqlite3_value_bytes(value); i < count; i++)
        g_string_append_c(g_string_append_c(text, "0123456789abcdef"[bytes[i] >> 4]),
                          "0123456789abcdef"[bytes[i] & 15]);
    rf_text_row_add(row, RF_VALID, (RfText){text->str, text->len});
}

static gboolean add_text(RfSqliteCursor *self, guint column, RfBuffer *row, sqlite3_value *value,
                         GError **error)
{
    RfText text = {(const char *)sqlite3_value_text(value)};
    text.length = (gsize)sqlite3_value_bytes(value);
    if (!rf_cell_is_utf8(text))
        return rf_fail(error, RF_ERROR_DATA, "The column “%s” has text that is not valid UTF-8",
                       sqlite3_column_name(self->statement, (int)column));
    RfNumber number;
    gboolean code = self->types[column] == RF_TYPE_NUMBER && (rf_number_read(text, &number) & RF_NUMBER_CODE);
    self->has_text[column] |= text.length > 0;
    rf_text_row_add(row, !text.length ? RF_BLANK : code ? RF_MISMATCHED : RF_VALID, text);
    return TRUE;
}

static gboolean add_cell(RfSqliteCursor *self, guint column, RfBuffer *row, GError **error)
{
    sqlite3_value *value = sqlite3_column_value(self->statement, (int)column);
    char scratch[RF_WRITTEN_MAX];
    switch (sqlite3_value_type(value)) {
    case SQLITE_NULL:
        rf_text_row_add(row, RF_MISSING, RF_NO_TEXT);
        return TRUE;
    case SQLITE_INTEGER:
        rf_text_row_add(row, RF_VALID,
                        write_integer(sqlite3_value_int64(value), self->types[column], scratch));
        return TRUE;
    case SQLITE_FLOAT:
        rf_text_row_add(row, RF_VALID,
                        (RfText){scratch, rf_double_write(sqlite3_value_double(value), scratch)});
        return TRUE;
    case SQLITE_BLOB:
        self->has_text[column] = TRUE;
        add_blob(row, value);
        return TRUE;
    default:
        return add_text(self, column, row, value, error);
    }
}

RfTextRows *rf_sqlite_cursor_read(RfSqliteCursor *self, GError **error)
{
    g_autoptr(RfTextRows) rows = rf_text_rows_new();
    while (!self->ended && !rf_text_rows_are_full(rows)) {
        int status = sqlite3_step(self->statement);
        self->ended = status != SQLITE_ROW;
        if (status == SQLITE_DONE)
            break;
        gboolean added = status == SQLITE_ROW || rf_sqlite_fail(self->sqlite, error);
        for (guint column = 0; added && column < self->n_columns; column++)
            added = add_cell(self, column, &rows->bytes, error);
        if (!added || !rf_text_rows_end(rows, error))
            return NULL;
    }
    for (guint column = 0; column < self->n_columns; column++) {
        if (self->types[column] == RF_N_TYPES && self->fits[column].types) {
            rf_text_rows_fit(rows, self->fits, self->n_columns);
            break;
        }
    }
    return g_steal_pointer(&rows);
}

RfSchema *rf_sqlite_cursor_schema(const RfSqliteCursor *self)
{
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < self->n_columns; i++) {
        RfField field = {.type = self->types[i]};
        if (field.type == RF_N_TYPES)
            field = self->fits[i].has_values && !self->has_text[i] ? (RfField){.type = RF_TYPE_NUMBER}
                                                                   : rf_type_fit_result(&self->fits[i], NULL);
        g_autofree char *name = g_utf8_make_valid(sqlite3_column_name(self->statement, (int)i), -1);
        field.name = name;
        rf_schema_add(schema, &field);
    }
    return schema;
}
