#include "steps/databases/file-query.h"
#include "steps/files/csv-source.h"
#include "steps/files/table-settings.h"

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    RfCsvReading reading = {.options.dialect.trim = rf_step_get_boolean(step, "trim"),
                            .encoding = rf_step_get_text(step, "encoding"),
                            .incremental = rf_step_get_boolean(step, "incremental")};
    RfCsvDialect *dialect = &reading.options.dialect;
    if (rf_step_get_text(step, "quote"))
        dialect->quote = RF_CSV_NO_QUOTE;
    if (!rf_character_setting(step, "delimiter", &dialect->delimiter, error) ||
        !rf_character_setting(step, "quote", &dialect->quote, error) ||
        !rf_table_settings_read(step, &reading.options.table, error))
        return NULL;
    if (dialect->delimiter == (dialect->quote ? dialect->quote : '"')) {
        rf_fail(error, RF_ERROR_FLOW, "The settings delimiter and quote must differ");
        return NULL;
    }
    return rf_file_query_wrap(binding, rf_csv_source_new(binding, &reading, error), error);
}

const RfStepType rf_step_read_csv = {
    .name = "read-csv",
    .label = "Read CSV",
    .help =
        "Reads a table from a CSV file, or from several. The file may be compressed with gzip or zstd. Its "
        "delimiter, header and columns' types are detected. A row with extra values, or a last row that is "
        "cut off, is a row error.",
    .keywords = "open import load source input file text tsv glob folder gz zst log",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_ROW_ERRORS,
    .settings =
        (const RfSetting[]){
            RF_SOURCE_PATH_SETTING,
            {"delimiter", RF_SETTING_TEXT, "Delimiter", "The character between values.",
             .empty_label = "Detect", .choices = rf_delimiter_choices},
            RF_TABLE_SETTINGS,
            {"encoding", RF_SETTING_TEXT, "Encoding",
             "The encoding that the file was saved in. It is never guessed.", RF_SETTING_ADVANCED,
             .fallback = "\"UTF-8\"", .choices = rf_encoding_choices},
            {"quote", RF_SETTING_TEXT, "Quote",
             "The character around values that hold a delimiter or a line break; empty for none.",
             RF_SETTING_ADVANCED, .empty_label = "Detect",
             .choices =
                 (const RfChoice[]){{"\"", "Double quote"}, {"'", "Single quote"}, {"", "None"}, {NULL}}},
            {"trim", RF_SETTING_BOOLEAN, "Trim spaces",
             "Removes the spaces around values that are not quoted.", RF_SETTING_ADVANCED,
             .fallback = "true"},
            RF_FILE_SOURCE_SETTINGS,
            {"incremental", RF_SETTING_BOOLEAN, "Read only what was added",
             "Runs read only appended rows and new files, and add to their outputs, as long as that gives "
             "the "
             "same result as reading everything.",
             RF_SETTING_ADVANCED, .fallback = "false"},
            RF_FILE_QUERY_SETTING,
            {NULL},
        },
    .more_flags = rf_file_query_flags,
    .bind = bind_step,
};
