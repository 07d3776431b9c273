#include "steps/databases/script-output.h"

#include "base/utf8.h"
#include "formats/plain-csv.h"
#include "formats/type-fit.h"
#include "table/spelling.h"

enum {
    BLOCK_BYTES = 256 << 10,
    FORCED_BYTES_A_ROW = 16,
};

struct RfScriptOutput {
    RfSchema *sent;
    RfAccount *account;
    gsize block_bytes;
    RfBuffer pending; /* from the start of a row */
    gsize wanted;     /* how much must be pending before it is worth a try */
    gboolean has_begun;
    RfCsvLayout *layout; /* without columns until the header is read */
    GStrv names;
    RfTypeFit *fits;
    GArray *pages;  /* of RfPage, each with the bytes of a block */
    guint64 n_rows; /* the header too */
    guint64 short_rows;
};

RfScriptOutput *rf_script_output_new(RfSchema *sent, RfAccount *account)
{
    RfScriptOutput *self = g_new0(RfScriptOutput, 1);
    self->sent = rf_ref(sent);
    self->account = rf_ref(account);
    self->block_bytes =
        rf_batch_forced_rows() ? (gsize)rf_batch_forced_rows() * FORCED_BYTES_A_ROW : BLOCK_BYTES;
    self->wanted = strlen(RF_BYTE_ORDER_MARK);
    self->layout = rf_plain_csv_layout_new(0);
    self->pages = g_array_new(FALSE, FALSE, sizeof(RfPage));
    return self;
}

void rf_script_output_free(RfScriptOutput *self)
{
    for (guint i = 0; i < self->pages->len; i++)
        rf_account_free_page(self->account, g_array_index(self->pages, RfPage, i));
    g_array_unref(self->pages);
    rf_buffer_clear(&self->pending);
    g_strfreev(self->names);
    g_free(self->fits);
    rf_unref(self->layout);
    rf_unref(self->account);
    rf_unref(self->sent);
    g_free(self);
}

static void take_header(RfScriptOutput *self, const RfCsvBlock *block)
{
    rf_unref(self->layout);
    self->layout = rf_plain_csv_layout_new(block->stride);
    self->names = g_new0(char *, block->stride + 1);
    self->fits = g_new0(RfTypeFit, block->stride);
    for (guint i = 0; i < block->stride; i++) {
        RfText name = rf_csv_block_span(block, 0, i, i);
        self->names[i] =
            name.length ? g_strndup(name.bytes, name.length) : g_strdup_printf("column_%u", i + 1);
        int sent = rf_schema_find_exact(self->sent, self->names[i]);
        const RfField *field = sent < 0 ? NULL : rf_schema_field(self->sent, (guint)sent);
        if (!field || field->untyped)
            self->fits[i] = (RfTypeFit){RF_ALL_TYPES};
        else if (field->type != RF_TYPE_TEXT)
            self->fits[i] = (RfTypeFit){RF_ALL_TYPES, .lenient_type = field->type};
    }
}

static gboolean take_rows(RfScriptOutput *self, RfCsvBlock *block, const char *bytes, GError **error)
{
    for (guint i = 0; i < self->layout->n_columns; i++) {
        if (!rf_type_fit_is_open(&self->fits[i]))
            continue;
        g_autoptr(RfColumn) texts = rf_csv_block_texts(block, i, NULL, block->n_rows);
        rf_type_fit_add(&self->fits[i], texts->texts, texts->length);
    }
    self->short_rows += block->short_rows;
    RfPage page;
    gboolean written = rf_account_write_page(self->account, bytes, block->end, &page, error);
    g_array_append_val(self->pages, page);
    return written;
}

/* Takes the whole blocks that are pending or, with `last`, everything. */
static gboolean take_pending(RfScriptOutput *self, gboolean last, GError **error)
{
    RfCsvWindow window = {self->pending.bytes, self->pending.length, last};
    memset(self->pending.bytes + self->pending.length, 0, RF_PADDING);
    gsize mark = !self->has_begun && g_str_has_prefix(window.bytes, RF_BYTE_ORDER_MARK)
                     ? strlen(RF_BYTE_ORDER_MARK)
                     : 0;
    self->has_begun = TRUE;
    window.bytes += mark;
    window.length -= mark;
    /* Enough for the row that crosses a block's end, nearly always. */
    self->wanted = self->block_bytes + self->block_bytes / 32;
    while (window.length >= (last ? 1 : self->wanted)) {
        g_autoptr(RfCsvBlock) block = rf_plain_csv_read(self->layout, &window, self->block_bytes);
        if (!block) {
            self->wanted = MIN(2 * window.length, self->block_bytes + RF_MAX_ROW_BYTES + 1);
            break;
        }
        self->n_rows += block->n_rows;
        if (block->failure)
            return rf_fail(error, RF_ERROR_DATA, "Row %" G_GUINT64_FORMAT " of what the script printed %s",
                           self->n_rows + 1, block->failure);
        if (block->n_rows && !self->names)
            take_header(self, block);
        else if (block->n_rows && !take_rows(self, block, window.bytes, error))
            return FALSE;
        window.bytes += block->end;
        window.length -= block->end;
    }
    memmove(self->pending.bytes, window.bytes, window.length);
    self->pending.length = window.length;
    return TRUE;
}

gboolean rf_script_output_add(RfScriptOutput *self, RfText bytes, GError **error)
{
    rf_buffer_append(&self->pending, bytes.bytes, bytes.length);
    return self->pending.length < self->wanted || take_pending(self, FALSE, error);
}

/* A column with the name of one that went in keeps that one's type if no more of its cells are mismatched. */
static RfField decide_column(RfScriptOutput *self, guint column, const _Atomic guint64 *mismatches)
{
    RfTypeFit *fit = &self->fits[column];
    int sent = rf_schema_find_exact(self->sent, self->names[column]);
    if (fit->misfits && fit->misfits > mismatches[sent]) {
        fit->types &= ~RF_TYPE_BIT(fit->lenient_type);
        fit->misfits = 0;
    }
    RfField field = rf_type_fit_result(fit, sent < 0 ? NULL : rf_schema_field(self->sent, (guint)sent));
    field.name = self->names[column];
    /* Where a column has misfits its cells are read from text, lest a rule make numbers of 5% or 007. */
    self->layout->rules[column] = (RfRule){fit->misfits ? RF_TYPE_TEXT : field.type, RF_READ_DECLARED};
    return field;
}

RfSchema *rf_script_output_close(RfScriptOutput *self, const _Atomic guint64 *mismatches, RfTask *task,
                                 GError **error)
{
    if (!self->pending.length || self->pending.bytes[self->pending.length - 1] != '\n')
        rf_buffer_append(&self->pending, "\n", 1);
    if (!take_pending(self, TRUE, error))
        return NULL;
    rf_buffer_clear(&self->pending);
    if (!self->names) {
        rf_fail(error, RF_ERROR_DATA,
                "The script printed nothing. It must print CSV, starting with the columns' names");
        return NULL;
    }
    rf_task_remark(task, "short row padded", "short rows padded", self->short_rows);
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < self->layout->n_columns; i++) {
        RfField field = decide_column(self, i, mismatches);
        rf_schema_add(schema, &field);
    }
    return schema;
}

RfProduce rf_script_output_produce(RfScriptOutput *self, RfTask *task, GError **error)
{
    if (rf_task_chunk(task) >= self->pages->len)
        return RF_PRODUCE_DONE;
    RfPage page = g_array_index(self->pages, RfPage, rf_task_chunk(task));
    g_auto(RfBuffer) buffer = {0};
    if (!rf_account_read_page(self->account, page, rf_buffer_reserve(&buffer, page.length), error))
        return RF_PRODUCE_FAILED;
    memset(buffer.bytes + page.length, 0, RF_PADDING);
    g_autoptr(RfCsvBlock) block =
        rf_plain_csv_read(self->layout, &(RfCsvWindow){buffer.bytes, page.length, TRUE}, page.length);
    g_assert(block->end == page.length);
    if (block->indexed) {
        block->buffer = buffer;
        buffer = (RfBuffer){0};
    }
    block->cells.footprint = block->buffer.capacity + sizeof(gint32) * block->n_rows * block->stride;

    RfBatch *batch = rf_batch_new(block->n_rows, self->layout->n_columns);
    for (guint i = 0; i < batch->n_columns; i++) {
        const RfTypeFit *fit = &self->fits[i];
        g_autoptr(RfColumn) texts = fit->misfits ? rf_csv_block_texts(block, i, NULL, block->n_rows) : NULL;
        if (texts)
            rf_batch_set(batch, i,
                         rf_column_read(rf_column_seal(texts), fit->lenient_type, RF_READ_STRICTLY));
        else
            rf_batch_defer(batch, i, &block->cells, i);
    }
    rf_task_emit(task, RF_PORT_MAIN, batch);
    return RF_PRODUCE_MORE;
}
