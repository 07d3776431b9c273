#include "steps/files/csv-source.h"

enum {
    FORCED_BYTES_A_ROW = 16
};

const RfChoice rf_delimiter_choices[] = {
    {",", "Comma"}, {";", "Semicolon"}, {"\t", "Tab"}, {"|", "Bar"}, {NULL},
};

typedef struct {
    RfOperator op;
    RfInput *input;
    RfCsvLayout *layout;
    gsize chunk_size;
    guint64 limit; /* no row that starts at or after it is read */

    /* In turn. */
    guint64 next; /* where the next row starts */
    gint64 next_origin;
    guint64 next_line;
    guint64 short_rows;
    gboolean ended;
} CsvSource;

static void clear(RfOperator *op)
{
    CsvSource *self = (CsvSource *)op;
    rf_unref(self->input);
    rf_unref(self->layout);
}

/* Takes the block as the file's next, in turn. */
static gboolean accept(CsvSource *self, RfTask *task, RfCsvBlock *block, RfRowErrors *errors, GError **error)
{
    if (block->failure)
        return rf_input_check_unchanged(self->input, error) &&
               rf_csv_block_fail(block, self->input, self->next_line, error);
    block->origin = self->next_origin;
    self->next = block->end;
    self->next_origin += block->n_lines;
    self->next_line += block->n_lines;
    self->short_rows += block->short_rows;
    self->ended = block->last || block->end >= self->limit;
    self->op.partial = !block->last;

    errors->n_rows = block->n_rows;
    for (guint i = 0; block->problems && i < block->problems->len; i++) {
        const RfCsvProblem *problem = &g_array_index(block->problems, RfCsvProblem, i);
        rf_row_errors_add(errors, problem->row, "%s", problem->message);
    }
    gboolean cut_off = block->ends_short && self->short_rows == 1;
    if (cut_off)
        rf_row_errors_add(errors, block->n_rows - 1,
                          "The file seems cut off: its last row has too few values and no line end");
    rf_task_remark(task, "blank row skipped", "blank rows skipped", block->blank_rows);
    rf_task_remark(task, "short row padded", "short rows padded", block->short_rows - cut_off);
    rf_task_progress(task, block->end - block->start);
    return !self->ended || rf_input_check_unchanged(self->input, error);
}

static gboolean emit(CsvSource *self, RfTask *task, RfCsvBlock *block, const RfRowErrors *errors,
                     GError **error)
{
    const guint8 *needed = self->op.needed[RF_PORT_ERRORS] ? NULL : self->op.needed[RF_PORT_MAIN];
    g_autoptr(RfBatch) batch = rf_csv_block_batch(block, needed);
    g_autoptr(RfBatch) result = rf_ref(batch);
    if (!rf_task_settle(task, batch, errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

/* Workers read their chunks at the same time, each from a guess of where its first row starts. In turn, a
 * guess is checked against where the chunk before ended, and the chunk is read again if it was wrong. */
static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    CsvSource *self = (CsvSource *)op;
    guint64 from = self->layout->start + rf_task_chunk(task) * self->chunk_size;
    guint64 boundary = MIN(from + self->chunk_size, self->limit);
    if (from >= boundary)
        return RF_PRODUCE_DONE;
    g_autoptr(RfCsvBlock) guess =
        rf_task_chunk(task) ? rf_csv_guess(self->input, self->layout, from, boundary) : NULL;

    rf_task_enter(task);
    while (!self->ended && self->next < boundary) {
        g_auto(RfRowErrors) errors = {0};
        g_autoptr(RfCsvBlock) block =
            guess && guess->start == self->next
                ? g_steal_pointer(&guess)
                : rf_csv_read(self->input, self->layout, self->next, boundary, error);
        if (!block || !accept(self, task, block, &errors, error) ||
            !emit(self, task, block, &errors, error)) {
            self->ended = TRUE;
            return RF_PRODUCE_FAILED;
        }
    }
    return self->ended ? RF_PRODUCE_DONE : RF_PRODUCE_MORE;
}

gboolean rf_character_setting(RfStep *step, const char *setting, char *character, GError **error)
{
    const char *text = rf_step_get_text(step, setting);
    if (!text || !*text)
        return TRUE;
    if (g_str_equal(text, "\\t"))
        text = "\t";
    if (text[1] || *text == '\n' || *text == '\r')
        return rf_fail(error, RF_ERROR_FLOW, "The setting %s must be one ASCII character, and not a line end",
                       setting);
    *character = *text;
    return TRUE;
}

RfOperator *rf_csv_source_new(RfBinding *binding, RfInput *input, RfCsvOptions options, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(CsvSource), .produce = produce, .clear = clear};
    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, "types");
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        RfType type = RF_TYPE_TEXT;
        rf_type_from_name(entry->value, &type);
        g_hash_table_insert(types, (gpointer)entry->name, GUINT_TO_POINTER(type));
    }
    options.table.types = types;
    RfCsvLayout *layout = rf_csv_layout_new(input, &options, binding->environment->cancellable, error);
    if (!layout)
        return NULL;

    CsvSource *self = rf_binding_new_operator(binding, &class);
    guint64 most = binding->environment->source_bytes;
    self->input = rf_ref(input);
    self->layout = layout;
    self->chunk_size = rf_batch_forced_rows() ? (gsize)rf_batch_forced_rows() * FORCED_BYTES_A_ROW
                                              : rf_csv_chunk_size(layout);
    self->limit = most ? MAX(most, layout->start + 1) : G_MAXUINT64;
    self->next = layout->start;
    self->next_line = layout->start_line;
    self->next_origin = rf_origin(rf_input_name(input), layout->start_line);
    self->op.source_bytes = rf_input_size(input);
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_ref(layout->schema));
    return &self->op;
}

const RfCsvLayout *rf_csv_source_layout(RfOperator *op)
{
    return ((CsvSource *)op)->layout;
}
