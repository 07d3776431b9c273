#include "formats/json-read.h"
#include "steps/files/csv-source.h"
#include "steps/files/table-settings.h"

typedef struct {
    RfShared shared;
    char *encoding;
    RfTableOptions table;
} Settings;

typedef struct {
    RfSourceFile file;
    RfJsonLayout layout;

    /* In turn. */
    RfJsonCutter cutter;
    guint64 progress;
} JsonFile;

static void clear_settings(gpointer data)
{
    g_free(((Settings *)data)->encoding);
}

static gboolean examine(RfSourceFile *file, GError **error)
{
    JsonFile *self = (JsonFile *)file;
    const Settings *settings = file->source->options;
    RfTableOptions options = rf_source_file_table_options(file, &settings->table);
    if (!rf_source_file_open(file, settings->encoding, error) ||
        !rf_json_layout_find(&self->layout, file->input, &options, file->source->environment->cancellable,
                             error))
        return FALSE;
    file->schema = rf_ref(self->layout.schema);
    file->n_chunks = self->layout.n_blocks;
    self->cutter.input = file->input;
    rf_source_file_detected_table(file, 0, 0, &self->layout.conventions);
    /* JSON has no use for the first two, skip_rows and header. */
    g_array_remove_range(file->detected, 0, 2);
    return rf_schema_length(file->schema) || file->source->files->len > 1 ||
           rf_fail(error, RF_ERROR_DATA, "%s is empty: it has no keys to make columns of", file->name);
}

/* In turn. */
static gboolean cut(JsonFile *self, RfTask *task, gboolean last, RfJsonBlock *block, GError **error)
{
    RfJsonCutter *cutter = &self->cutter;
    if (!rf_json_cut(cutter, block, error)) {
        cutter->ended = TRUE;
        return FALSE;
    }
    guint64 progress = MAX(rf_input_progress(cutter->input, cutter->offset), self->progress);
    rf_task_progress(task, progress - self->progress);
    self->progress = progress;
    if (!cutter->ended && cutter->offset >= self->file.limit)
        cutter->ended = self->file.source->op.partial = TRUE;
    return !(cutter->ended || last) || rf_input_check_unchanged(cutter->input, error);
}

static gboolean emit(JsonFile *self, RfTask *task, RfGridRows rows, const int *columns, GError **error)
{
    g_autofree guint *repeats = g_new0(guint, rows.count);
    g_autoptr(RfBatch) batch = rf_grid_batch(rows, columns, self->layout.rules, self->file.name, repeats);
    g_auto(RfRowErrors) errors = {.n_rows = rows.count};
    for (guint row = 0; row < rows.count; row++)
        if (repeats[row])
            rf_row_errors_add(&errors, row, "The object has the key “%s” twice",
                              rf_schema_field(self->file.schema, repeats[row] - 1)->name);
    return rf_source_file_emit(&self->file, task, batch, &errors, error);
}

static RfProduce read_chunk(RfSourceFile *file, RfTask *task, guint64 chunk, GError **error)
{
    JsonFile *self = (JsonFile *)file;
    g_auto(RfJsonBlock) block = {0};
    rf_task_enter(task);
    if (self->cutter.ended)
        return RF_PRODUCE_DONE;
    if (!cut(self, task, chunk + 1 == self->layout.n_blocks, &block, error))
        return RF_PRODUCE_FAILED;
    rf_task_leave(task);
    if (!rf_json_block_parse(&block, error))
        return RF_PRODUCE_FAILED;
    g_autofree int *columns = rf_json_layout_columns(&self->layout, &block);
    guint n_rows = block.grid->rows->len;
    guint most = rf_batch_rows_for(rf_schema_length(file->schema));
    for (guint first = 0; first < n_rows; first += most)
        if (!emit(self, task, (RfGridRows){block.grid, first, MIN(most, n_rows - first)}, columns, error))
            return RF_PRODUCE_FAILED;
    return RF_PRODUCE_MORE;
}

static RfColumn *texts(RfSourceFile *file, RfBatch *batch, guint column)
{
    return rf_grid_batch_texts(batch, column);
}

static void clear_file(RfSourceFile *file)
{
    rf_json_layout_clear(&((JsonFile *)file)->layout);
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfFileFormat format = {sizeof(JsonFile), .examine = examine, .read = read_chunk,
                                        .texts = texts, .clear = clear_file};
    Settings *settings = rf_shared_new(sizeof *settings, clear_settings);
    settings->encoding = g_strdup(rf_step_get_text(binding->step, "encoding"));
    settings->table.decimal = rf_decimal_from_name(rf_step_get_text(binding->step, "decimal"));
    settings->table.date_order = rf_date_order_from_name(rf_step_get_text(binding->step, "date_order"));
    return rf_file_source_new(binding, &format, settings, error);
}

const RfStepType rf_step_read_json = {
    .name = "read-json",
    .label = "Read JSON",
    .help =
        "Reads a table from an array of objects, or from JSON Lines. Every key in the file is a column; the "
        "keys of nested objects become a.b, and arrays stay JSON text. A key that an object has twice is a "
        "row error.",
    .keywords = "open import load source input file jsonl ndjson lines",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_ROW_ERRORS,
    .settings =
        (const RfSetting[]){
            RF_SOURCE_PATH_SETTING,
            {"date_order", RF_SETTING_CHOICE, "Date order",
             "Whether the string 02/03/2024 is in March or in February.", RF_SETTING_ADVANCED,
             .empty_label = "Detect", .choices = rf_date_order_choices},
            {"decimal", RF_SETTING_CHOICE, "Decimal mark",
             "The mark in strings, where their column is declared a number.", RF_SETTING_ADVANCED,
             .empty_label = "Detect", .choices = rf_decimal_choices},
            {"encoding", RF_SETTING_TEXT, "Encoding", "JSON is nearly always UTF-8. No other is guessed.",
             RF_SETTING_ADVANCED, .fallback = "\"UTF-8\"", .choices = rf_encoding_choices},
            RF_FILE_SOURCE_SETTINGS,
            {NULL},
        },
    .bind = bind_step,
};
