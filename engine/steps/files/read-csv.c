#include "steps/files/csv-source.h"

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    RfEnvironment *environment = binding->environment;
    g_autoptr(GArray) entries = rf_step_get_entries(step, "empty_values");
    g_autofree const char **empty_values = g_new0(const char *, entries->len + 1);
    for (guint i = 0; i < entries->len; i++)
        empty_values[i] = g_array_index(entries, RfEntry, i).name;
    RfCsvOptions options = {
        .dialect = {.quote = RF_CSV_NO_QUOTE, .trim = rf_step_get_boolean(step, "trim")},
        .table.skip_rows = rf_step_get_integer(step, "skip_rows"),
        .table.header_rows = rf_step_get_boolean(step, "header"),
        .table.empty_values = entries->len ? empty_values : NULL,
    };
    if (!rf_character_setting(step, "delimiter", &options.dialect.delimiter, error) ||
        !rf_character_setting(step, "quote", &options.dialect.quote, error))
        return NULL;
    if (options.dialect.delimiter == options.dialect.quote) {
        rf_fail(error, RF_ERROR_FLOW, "The settings delimiter and quote must differ");
        return NULL;
    }

    g_autofree char *path = rf_environment_path(environment, step, "path", error);
    g_autoptr(RfInput) input = path ? rf_input_open(path, rf_step_get_text(step, "encoding"),
                                                    environment->temp_dir, environment->cancellable, error)
                                    : NULL;
    RfOperator *op = input ? rf_csv_source_new(binding, input, options, error) : NULL;
    if (op)
        op->files_read = 1;
    return op;
}

const RfStepType rf_step_read_csv = {
    .name = "read-csv",
    .label = "Read CSV",
    .help =
        "Reads a table from a CSV file. The delimiter and the columns' types are detected. A row with extra "
        "values, or a last row that is cut off, is a row error.",
    .keywords = "open import load source input file text tsv",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_ROW_ERRORS,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_SOURCE_PATH, "File", "The file to read; - is standard input.",
             RF_SETTING_REQUIRED},
            {"header", RF_SETTING_BOOLEAN, "First row has the names",
             "Without a header, the columns are column_1, column_2 and so on.", .fallback = "true"},
            {"delimiter", RF_SETTING_TEXT, "Delimiter", "The character between values.",
             .empty_label = "Detect", .choices = rf_delimiter_choices},
            RF_TYPES_SETTING,
            {"skip_rows", RF_SETTING_INTEGER, "Lines to skip",
             "How many lines, such as titles, come before the table.", RF_SETTING_ADVANCED, .fallback = "0"},
            {"encoding", RF_SETTING_TEXT, "Encoding",
             "The encoding that the file was saved in. It is never guessed.", RF_SETTING_ADVANCED,
             .fallback = "\"UTF-8\"",
             .choices =
                 (const RfChoice[]){
                     {"UTF-8", "UTF-8"}, {"windows-1252", "Windows-1252"}, {"UTF-16", "UTF-16"}, {NULL}}},
            {"quote", RF_SETTING_TEXT, "Quote",
             "The character around values that hold a delimiter or a line break; empty for none.",
             RF_SETTING_ADVANCED, .fallback = "\"\\\"\"",
             .choices =
                 (const RfChoice[]){{"\"", "Double quote"}, {"'", "Single quote"}, {"", "None"}, {NULL}}},
            {"trim", RF_SETTING_BOOLEAN, "Trim spaces",
             "Removes the spaces around values that are not quoted.", RF_SETTING_ADVANCED,
             .fallback = "true"},
            {"empty_values", RF_SETTING_TEXTS, "Values that mean empty",
             "Cells with exactly this text are empty, in every column.", RF_SETTING_ADVANCED},
            {NULL},
        },
    .bind = bind_step,
};
