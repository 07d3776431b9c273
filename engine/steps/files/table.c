#include "steps/files/csv-source.h"

static char *summarize(RfStep *step)
{
    const char *csv = rf_step_get_text(step, "csv");
    return csv ? g_strndup(csv, strcspn(csv, "\r\n")) : NULL;
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    /* Typed rows are never cut off, so the last needs no line end. */
    const char *csv = rf_step_get_text(binding->step, "csv");
    g_autofree char *text = g_strconcat(csv, g_str_has_suffix(csv, "\n") ? "" : "\n", NULL);
    g_autoptr(RfInput) input = rf_input_new_text("the typed table", rf_text(text));
    RfCsvReading reading = {{.dialect = {.quote = '"', .trim = TRUE}, .table = RF_DETECT_TABLE},
                            .input = input};
    char *delimiter = &reading.options.dialect.delimiter;
    if (!rf_character_setting(binding->step, "delimiter", delimiter, error))
        return NULL;
    if (*delimiter == '"') {
        rf_fail(error, RF_ERROR_FLOW, "The delimiter cannot be the quote");
        return NULL;
    }
    return rf_csv_source_new(binding, &reading, error);
}

const RfStepType rf_step_table = {
    .name = "table",
    .label = "Typed Table",
    .help = "A small table that is typed or pasted into the flow. It is read like a CSV file.",
    .keywords = "paste enter manual inline rows source",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_ROW_ERRORS,
    .settings =
        (const RfSetting[]){
            {"csv", RF_SETTING_LONG_TEXT, "Rows",
             "The column names on the first line, then a line for each row, with commas or tabs between "
             "values.",
             RF_SETTING_REQUIRED},
            {"delimiter", RF_SETTING_TEXT, "Delimiter", "The character between values.", RF_SETTING_ADVANCED,
             .empty_label = "Detect", .choices = rf_delimiter_choices},
            RF_TYPES_SETTING,
            {NULL},
        },
    .summarize = summarize,
    .bind = bind_step,
};
