#include "steps/files/write-csv.h"

#include "base/replacement.h"
#include "formats/csv-write.h"
#include "steps/files/csv-source.h"

typedef struct {
    RfOperator op;
    char *path;
    char delimiter;
    RfReplacement *file;
    gboolean has_header;
} CsvWriter;

static void clear(RfOperator *op)
{
    CsvWriter *self = (CsvWriter *)op;
    rf_replacement_free(self->file);
    g_free(self->path);
}

static gboolean start(RfOperator *op, GError **error)
{
    CsvWriter *self = (CsvWriter *)op;
    self->file = rf_replacement_new(self->path, error);
    return self->file != NULL;
}

/* Not at the start: on standard output, a run that fails before its first row then prints nothing. */
static gboolean write_header(CsvWriter *self, GError **error)
{
    if (self->has_header)
        return TRUE;
    self->has_header = TRUE;
    g_auto(RfBuffer) line = {0};
    rf_csv_write_header(&line, self->op.inputs[0], self->delimiter);
    return rf_replacement_write(self->file, line.bytes, line.length, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    CsvWriter *self = (CsvWriter *)op;
    g_auto(RfBuffer) lines = {0};
    rf_csv_write_rows(&lines, op->inputs[0], batch, self->delimiter);
    rf_task_enter(task);
    return rf_task_check(task, error) && write_header(self, error) &&
           rf_replacement_write(self->file, lines.bytes, lines.length, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    CsvWriter *self = (CsvWriter *)op;
    return write_header(self, error) && rf_replacement_sync(self->file, error);
}

static gboolean commit(RfOperator *op, GError **error)
{
    return rf_replacement_commit(((CsvWriter *)op)->file, error);
}

RfOperator *rf_csv_writer_new(RfSchema *schema, const char *path, char delimiter)
{
    static const RfOperatorClass class = {.size = sizeof(CsvWriter),
                                          .start = start,
                                          .push = push,
                                          .end_input = end_input,
                                          .commit = commit,
                                          .clear = clear};
    CsvWriter *self = rf_operator_new(&class, &schema, 1, 0);
    self->path = g_strdup(path);
    self->delimiter = delimiter;
    return &self->op;
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    char delimiter = ',';
    if (!rf_character_setting(binding->step, "delimiter", &delimiter, error))
        return NULL;
    if (delimiter == '"') {
        rf_fail(error, RF_ERROR_FLOW, "The delimiter cannot be the quote");
        return NULL;
    }
    g_autofree char *path = rf_environment_path(binding->environment, binding->step, "path", error);
    return path ? rf_csv_writer_new(binding->inputs[0], path, delimiter) : NULL;
}

const RfStepType rf_step_write_csv = {
    .name = "write-csv",
    .label = "Write CSV",
    .help = "Saves the rows as a CSV file. It is UTF-8 with a header, and replaces the old file whole or not "
            "at all.",
    .keywords = "save export output file",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_OUTPUT,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_OUTPUT_PATH, "File",
             "The file to write; - is standard output. Missing folders are made.", RF_SETTING_REQUIRED},
            {"delimiter", RF_SETTING_TEXT, "Delimiter", "The character between values.", .fallback = "\",\"",
             .choices = rf_delimiter_choices},
            {NULL},
        },
    .bind = bind_step,
};
