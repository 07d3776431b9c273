#include "steps/files/table-settings.h"

#include "flow/json.h"

enum {
    MOST_HEADER_ROWS = 1000
};

const RfChoice rf_header_choices[] = {{"true", "First row"}, {"2", "Two rows"}, {"false", "None"}, {NULL}};
const RfChoice rf_decimal_choices[] = {{".", "Point"}, {",", "Comma"}, {NULL}};
const RfChoice rf_date_order_choices[] = {{"dmy", "Day First"}, {"mdy", "Month First"}, {NULL}};

static gint64 count_or_detect(RfStep *step, const char *setting)
{
    return rf_json_is_empty(rf_step_get(step, setting)) ? RF_DETECT : rf_step_get_integer(step, setting);
}

gboolean rf_table_settings_read(RfStep *step, RfTableOptions *options, GError **error)
{
    *options = RF_DETECT_TABLE;
    options->skip_rows = count_or_detect(step, "skip_rows");
    options->skip_footer = count_or_detect(step, "skip_footer");
    options->decimal = rf_decimal_from_name(rf_step_get_text(step, "decimal"));
    options->date_order = rf_date_order_from_name(rf_step_get_text(step, "date_order"));

    g_autofree char *header = rf_step_dup_written(step, "header");
    if (!header || !*header)
        return TRUE;
    if (g_str_equal(header, "true") || g_str_equal(header, "false"))
        options->header_rows = *header == 't';
    else if (!g_ascii_string_to_signed(header, 10, 0, MOST_HEADER_ROWS, &options->header_rows, NULL))
        return rf_fail(error, RF_ERROR_FLOW, "It must be true, false or a number of rows up to 1,000") ||
               rf_step_prefix_error(step, "header", error);
    return TRUE;
}

RfTableOptions rf_source_file_table_options(const RfSourceFile *file, const RfTableOptions *settings)
{
    RfTableOptions options = *settings;
    options.empty_values = (const char *const *)file->source->empty_values;
    options.types = file->source->types;
    return options;
}

void rf_source_file_detected_text(RfSourceFile *file, const char *setting, const char *text)
{
    g_autoptr(JsonNode) node = text ? rf_json_new_text(text) : NULL;
    if (node)
        rf_detected_add(&file->detected, setting, rf_json_to_line(node));
}

static void add_convention(RfSourceFile *file, const char *setting, RfDoubt doubt, const char *value)
{
    for (guint column = 0; column < rf_schema_length(file->schema); column++) {
        if (rf_schema_field(file->schema, column)->doubt == doubt) {
            rf_detected_add(&file->detected, setting, NULL);
            return;
        }
    }
    rf_source_file_detected_text(file, setting, value);
}

void rf_source_file_detected_table(RfSourceFile *file, guint header_rows, guint64 skip_rows,
                                   const RfConventions *conventions)
{
    rf_detected_add(&file->detected, "skip_rows", g_strdup_printf("%" G_GUINT64_FORMAT, skip_rows));
    rf_detected_add(&file->detected, "header",
                    header_rows > 1 ? g_strdup_printf("%u", header_rows)
                                    : g_strdup(header_rows ? "true" : "false"));
    add_convention(file, "decimal", RF_DOUBT_DECIMAL, rf_decimal_name(conventions->decimal));
    add_convention(file, "date_order", RF_DOUBT_DATE_ORDER, rf_date_order_name(conventions->date_order));
}
