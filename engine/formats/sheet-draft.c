#include "formats/sheet-draft.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/excel-cell.h"

#include <unistd.h>

enum {
    LONGEST_NAME = 31,
    LONGEST_TEXT = 32767,
    MOST_PLACES = RF_STYLE_GENERAL - 1,
    WIDEST_COLUMN = 60,
};

/* Excel counts in UTF-16. */
static gsize count_characters(RfText text)
{
    gsize count = 0;
    for (gsize i = 0; i < text.length; i++)
        count += ((text.bytes[i] & 0xc0) != 0x80) + ((guint8)text.bytes[i] >= 0xf0);
    return count;
}

static void start_cell(RfBuffer *to, guint style, gsize width)
{
    rf_buffer_append(to, (guint8[]){(guint8)style, (guint8)MIN(width, WIDEST_COLUMN)}, 2);
}

static gboolean prepare_text(RfBuffer *to, RfText text, const char *column, GError **error)
{
    start_cell(to, RF_STYLE_TEXT, text.length);
    gsize start = to->length;
    rf_excel_escape(to, text);
    RfText escaped = {to->bytes + start, to->length - start};
    if (escaped.length > LONGEST_TEXT && count_characters(escaped) > LONGEST_TEXT) {
        g_autofree char *name = rf_text_quote(rf_text(column));
        g_autofree char *shown = rf_text_quote(text);
        return rf_fail(error, RF_ERROR_LIMIT,
                       "In the column %s, %s is longer than Excel's limit of 32,767 characters a cell", name,
                       shown);
    }
    rf_buffer_append(to, "", 1);
    return TRUE;
}

static guint style_of(const RfValue *value)
{
    if (value->type == RF_TYPE_NUMBER)
        return value->detail >= 0 && value->detail <= MOST_PLACES ? (guint)value->detail : RF_STYLE_GENERAL;
    if (value->type == RF_TYPE_DATETIME)
        return value->value % G_USEC_PER_SEC ? RF_STYLE_MILLISECONDS : RF_STYLE_DATETIME;
    return value->type == RF_TYPE_DATE ? RF_STYLE_DATE : RF_STYLE_BOOLEAN;
}

static gboolean prepare_cell(RfBuffer *to, const RfValue *value, const char *column, GError **error)
{
    char scratch[RF_WRITTEN_MAX];
    RfText written = rf_value_written(value, scratch);
    double number = (double)value->value;
    if (rf_state_is_empty(value->state)) {
        start_cell(to, RF_STYLE_EMPTY, 0);
        return TRUE;
    }
    if (value->type == RF_TYPE_TEXT || value->state == RF_MISMATCHED ||
        (value->type != RF_TYPE_BOOLEAN && !rf_excel_number_of(value, &number)))
        return prepare_text(to, written, column, error);
    start_cell(to, style_of(value), written.length + 2 * (gsize)(style_of(value) == RF_STYLE_MILLISECONDS));
    rf_buffer_append(to, &number, sizeof number);
    return TRUE;
}

GBytes *rf_sheet_draft_prepare(const RfSheetDraft *self, RfBatch *batch, GError **error)
{
    g_auto(RfBuffer) cells = {0};
    for (guint row = 0; row < batch->n_rows; row++) {
        for (guint column = 0; column < rf_schema_length(self->schema); column++) {
            RfValue value = rf_column_get(rf_batch_column(batch, column), row);
            if (!prepare_cell(&cells, &value, rf_schema_field(self->schema, column)->name, error))
                return NULL;
        }
    }
    return g_bytes_new(cells.bytes, cells.length);
}

gboolean rf_sheet_draft_add(RfSheetDraft *self, GBytes *rows, guint n_rows, GError **error)
{
    gsize length = 0;
    const char *bytes = g_bytes_get_data(rows, &length);
    if ((self->n_rows += n_rows) > RF_EXCEL_ROWS)
        return rf_fail(
            error, RF_ERROR_LIMIT,
            "There are more rows than Excel's limit of 1,048,576 a sheet, the header included. Write a "
            "CSV file instead, or divide the rows among several sheets");
    if (!rf_write_at(self->fd, bytes, length, self->length))
        return rf_fail_errno(error, "write a temporary file for the sheet", self->name);
    self->length += length;
    g_array_append_val(self->lengths, length);
    return TRUE;
}

static gboolean check_name(const char *name, GError **error)
{
    gboolean allowed = count_characters(rf_text(name)) <= LONGEST_NAME && !strpbrk(name, "[]:*?/\\") &&
                       *name != '\'' && !g_str_has_suffix(name, "'");
    for (const char *at = name; *at; at++)
        allowed &= (guint8)*at >= ' ';
    return allowed ||
           rf_fail(error, RF_ERROR_FLOW,
                   "Excel does not allow the sheet name “%s”: a name is one line of up to 31 characters, "
                   "has none of [ ] : * ? / \\, and neither starts nor ends with '",
                   name);
}

gboolean rf_sheet_check(const char *name, const RfSchema *schema, GError **error)
{
    if (rf_schema_length(schema) > RF_EXCEL_COLUMNS)
        return rf_fail(error, RF_ERROR_LIMIT, "There are %u columns, more than Excel's limit of 16,384",
                       rf_schema_length(schema));
    return check_name(name, error);
}

static gboolean start_draft(RfSheetDraft *self, GError **error)
{
    g_auto(RfBuffer) cells = {0};
    for (guint column = 0; column < rf_schema_length(self->schema); column++) {
        const char *name = rf_schema_field(self->schema, column)->name;
        if (!prepare_text(&cells, rf_text(name), name, error))
            return FALSE;
    }
    g_autoptr(GBytes) header = g_bytes_new(cells.bytes, cells.length);
    return (self->fd = rf_temporary_file(self->temp_dir, error)) >= 0 &&
           rf_sheet_draft_add(self, header, 1, error);
}

RfSheetDraft *rf_sheet_draft_new(const char *name, RfSchema *schema, const char *temp_dir, GError **error)
{
    RfSheetDraft *self = g_new(RfSheetDraft, 1);
    *self = (RfSheetDraft){g_strdup(name), rf_ref(schema), g_strdup(temp_dir), -1,
                           g_array_new(FALSE, FALSE, sizeof(gsize))};
    if (!start_draft(self, error))
        g_clear_pointer(&self, rf_sheet_draft_free);
    return self;
}

void rf_sheet_draft_free(RfSheetDraft *self)
{
    if (self->fd >= 0)
        close(self->fd);
    g_array_unref(self->lengths);
    rf_unref(self->schema);
    g_free(self->temp_dir);
    g_free(self->name);
    g_free(self);
}
