#include "steps/files/write-csv.h"

#include "flow/json.h"
#include "formats/encoder.h"
#include "formula/date-format.h"
#include "steps/files/csv-parts.h"
#include "steps/files/csv-source.h"
#include "steps/files/file-writer.h"
#include "steps/files/table-settings.h"

typedef struct {
    RfFileWriter writer;
    char *date_format;
    RfCsvStyle style;
    RfEncoder *encoder; /* in turn */
} CsvWriter;

static void clear(RfOperator *op)
{
    CsvWriter *self = (CsvWriter *)op;
    rf_file_writer_clear(op);
    rf_encoder_free(self->encoder);
    g_free(self->date_format);
}

/* Not at the start: on standard output, a run that fails before its first row then prints nothing. The header
 * is encoded even where the file has it, which takes the encoder past the byte-order mark. */
static gboolean begin(CsvWriter *self, GError **error)
{
    if (self->writer.begun)
        return TRUE;
    g_auto(RfBuffer) line = {0};
    rf_csv_write_styled_header(&line, self->writer.op.inputs[0], &self->style);
    RfText header = {line.bytes, line.length};
    if (!rf_encoder_encode(self->encoder, &header))
        return rf_encoder_fail(self->encoder, self->writer.op.inputs[0], NULL, error);
    return self->writer.adds || rf_file_writer_write(&self->writer, header, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    CsvWriter *self = (CsvWriter *)op;
    g_auto(RfBuffer) lines = {0};
    rf_csv_write_styled_rows(&lines, op->inputs[0], batch, &self->style, NULL);
    RfText text = {lines.bytes, lines.length};
    rf_task_enter(task);
    if (!rf_task_check(task, error) || !begin(self, error))
        return FALSE;
    if (!rf_encoder_encode(self->encoder, &text))
        return rf_encoder_fail(self->encoder, op->inputs[0], batch, error);
    return rf_file_writer_write(&self->writer, text, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    CsvWriter *self = (CsvWriter *)op;
    return begin(self, error) && rf_file_writer_end(&self->writer, error);
}

/* Takes over `encoder`. */
static CsvWriter *new_writer(RfSchema *schema, const char *path, const RfCsvStyle *style, RfEncoder *encoder)
{
    static const RfOperatorClass class = {.size = sizeof(CsvWriter),
                                          .start = rf_file_writer_start,
                                          .push = push,
                                          .end_input = end_input,
                                          .commit = rf_file_writer_commit,
                                          .clear = clear};
    CsvWriter *self = rf_operator_new(&class, &schema, 1, 0);
    self->writer.path = g_strdup(path);
    self->style = *style;
    self->style.date_format = self->date_format = g_strdup(style->date_format);
    self->encoder = encoder;
    return self;
}

RfOperator *rf_csv_writer_new(RfSchema *schema, const char *path, char delimiter)
{
    return &new_writer(schema, path, &(RfCsvStyle){delimiter}, rf_encoder_new(NULL, FALSE, NULL))->writer.op;
}

static gboolean read_style(RfStep *step, RfCsvStyle *style, GError **error)
{
    const char *format = rf_step_get_text(step, "date_format");
    *style = (RfCsvStyle){',', g_strcmp0(rf_step_get_text(step, "decimal"), ",") == 0,
                          format && *format ? format : NULL, rf_step_get_boolean(step, "for_excel")};
    if (!rf_character_setting(step, "delimiter", &style->delimiter, error))
        return FALSE;
    if (style->delimiter == '"')
        return rf_fail(error, RF_ERROR_FLOW, "The delimiter cannot be the quote");
    if (!style->date_format)
        return TRUE;
    /* Without a code, every date would be written as the format itself. */
    return ((strchr(style->date_format, '%') ||
             rf_fail(error, RF_ERROR_FLOW, "It needs codes, as in %%d/%%m/%%Y")) &&
            rf_date_format_check(rf_text(style->date_format), FALSE, error)) ||
           rf_step_prefix_error(step, "date_format", error);
}

static gboolean is_partitioned(RfStep *step)
{
    return !rf_json_is_empty(rf_step_get(step, "partition_by"));
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    RfCsvStyle style;
    if (!read_style(step, &style, error))
        return NULL;
    g_autoptr(RfEncoder) encoder = rf_encoder_new(rf_step_get_text(step, "encoding"), style.for_excel, error);
    g_autofree char *path = encoder ? rf_environment_path(binding->environment, step, "path", error) : NULL;
    if (!path)
        return NULL;
    if (is_partitioned(step))
        return rf_csv_parts_new(binding, path, &style, error);
    CsvWriter *self = new_writer(binding->inputs[0], path, &style, g_steal_pointer(&encoder));
    self->writer.adds = binding->writing == RF_WRITE_ADDED;
    return &self->writer.op;
}

/* Nothing shows whether a folder's parts are still as they were written, and a stream keeps nothing. */
static RfStepFlags more_flags(RfStep *step)
{
    return is_partitioned(step) || g_strcmp0(rf_step_get_text(step, "path"), "/dev/stdout") == 0
               ? 0
               : RF_STEP_ROW_WISE;
}

const RfStepType rf_step_write_csv = {
    .name = "write-csv",
    .label = "Write CSV",
    .help =
        "Saves the rows as a CSV file, or as a folder of them. It has a header, and replaces the old file "
        "whole or not at all.",
    .keywords = "save export output file excel partition",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_OUTPUT,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_OUTPUT_PATH, "File",
             "The file to write; - is standard output. Missing folders are made.", RF_SETTING_REQUIRED},
            {"delimiter", RF_SETTING_TEXT, "Delimiter", "The character between values.", .fallback = "\",\"",
             .choices = rf_delimiter_choices},
            {"for_excel", RF_SETTING_BOOLEAN, "For Excel",
             "Adds a byte-order mark, ends lines as Windows does, and puts an apostrophe before text that "
             "would "
             "start a formula.",
             .fallback = "false"},
            {"decimal", RF_SETTING_CHOICE, "Decimal mark", "The character before a number's fraction.",
             RF_SETTING_ADVANCED, .fallback = "\".\"", .choices = rf_decimal_choices},
            {"date_format", RF_SETTING_TEXT, "Date format",
             "How dates are written, such as %d/%m/%Y. If it shows no time, a datetime's time follows it.",
             RF_SETTING_ADVANCED, .empty_label = "2024-01-31",
             .choices = (const RfChoice[]){{"%d/%m/%Y", "31/01/2024"},
                                           {"%m/%d/%Y", "01/31/2024"},
                                           {"%d.%m.%Y", "31.01.2024"},
                                           {NULL}}},
            {"encoding", RF_SETTING_TEXT, "Encoding", "A character that the encoding lacks fails the step.",
             RF_SETTING_ADVANCED, .fallback = "\"UTF-8\"", .choices = rf_encoding_choices},
            {"partition_by", RF_SETTING_COLUMNS, "A file for each",
             "Makes the path a folder with a file key=value/part.csv for each value of these columns.",
             RF_SETTING_ADVANCED, .empty_label = "One file"},
            {NULL},
        },
    .more_flags = more_flags,
    .bind = bind_step,
};
