#include "base/file.h"
#include "formats/json-read.h"
#include "steps/files/csv-source.h"
#include "steps/files/table-settings.h"

enum {
    MOST_REMEMBERED = 64
};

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

/* All that a file's layout depends on. */
static char *describe_reading(const RfSourceFile *file, const RfTableOptions *options)
{
    const Settings *settings = file->source->options;
    g_autofree char *version = rf_file_version(file->path);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s %d %d %u", version, settings->encoding, options->decimal,
                    options->date_order, rf_batch_forced_rows());
    for (const char *const *value = options->empty_values; value && *value; value++)
        g_string_append_printf(text, "\xfe%s", *value);
    GHashTableIter each;
    gpointer name = NULL, type = NULL;
    for (g_hash_table_iter_init(&each, options->types); g_hash_table_iter_next(&each, &name, &type);)
        g_string_append_printf(text, "\xff%u%s", GPOINTER_TO_UINT(type), (char *)name);
    return g_string_free(text, FALSE);
}

static void free_layout(gpointer layout)
{
    rf_json_layout_clear(layout);
    g_free(layout);
}

/* The editor binds a source again and again, so the pass over a large file is made once a process. */
static gboolean find_layout(JsonFile *self, const char *reading, const RfTableOptions *options,
                            GError **error)
{
    static GMutex lock;
    static GHashTable *remembered;
    RfSourceFile *file = &self->file;
    g_mutex_lock(&lock);
    if (!remembered)
        remembered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_layout);
    const RfJsonLayout *known = reading ? g_hash_table_lookup(remembered, reading) : NULL;
    if (known)
        self->layout = rf_json_layout_share(known);
    g_mutex_unlock(&lock);
    if (known)
        return TRUE;
    RfEnvironment *environment = file->source->environment;
    guint64 limit =
        reading && environment->may_glance ? MAX(environment->source_bytes, RF_DETECTED_BYTES) : G_MAXUINT64;
    if (!rf_json_layout_find(&self->layout, file->input, options, limit, environment->cancellable, error))
        return FALSE;
    if (self->layout.partial)
        environment->glanced = TRUE;
    if (!reading || self->layout.partial)
        return TRUE;
    RfJsonLayout shared = rf_json_layout_share(&self->layout);
    g_mutex_lock(&lock);
    if (g_hash_table_size(remembered) == MOST_REMEMBERED)
        g_hash_table_remove_all(remembered);
    g_hash_table_insert(remembered, g_strdup(reading), g_memdup2(&shared, sizeof shared));
    g_mutex_unlock(&lock);
    return TRUE;
}

static gboolean examine(RfSourceFile *file, GError **error)
{
    JsonFile *self = (JsonFile *)file;
    const Settings *settings = file->source->options;
    RfTableOptions options = rf_source_file_table_options(file, &settings->table);
    g_autofree char *before = file->size > RF_DETECTED_BYTES ? describe_reading(file, &options) : NULL;
    if (!rf_source_file_open(file, settings->encoding, error))
        return FALSE;
    g_autofree char *opened = before ? describe_reading(file, &options) : NULL;
    if (!find_layout(self, g_strcmp0(before, opened) == 0 ? opened : NULL, &options, error))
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
static gboolean cut(JsonFile *self, RfTask *task, RfJsonBlock *block, GError **error)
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
    return rf_input_check_unchanged(cutter->input, error);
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
    if (!cut(self, task, &block, error))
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
