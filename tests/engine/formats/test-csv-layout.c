#include "formats/csv.h"

static char *read_all(RfInput *input, RfCsvLayout *layout)
{
    g_autoptr(RfCsvBlock) block = rf_csv_read(input, layout, layout->start, layout->start + 4096, NULL);
    g_assert_true(rf_csv_block_finish(block, input, NULL, NULL));
    g_autoptr(RfBatch) batch = rf_csv_block_batch(block, NULL);
    GString *read = g_string_new(NULL);
    for (guint column = 0; column < batch->n_columns; column++) {
        const RfField *field = rf_schema_field(layout->schema, column);
        g_string_append_printf(read, "[%s %s", field->name,
                               field->doubt ? rf_doubt_name(field->doubt) : rf_type_name(field->type));
        for (guint row = 0; row < batch->n_rows; row++) {
            RfText text = rf_batch_written(batch, column)->texts[row];
            g_string_append_printf(read, " %.*s", (int)text.length, text.bytes);
        }
        g_string_append_c(read, ']');
    }
    return g_string_free(read, FALSE);
}

static void test_a_saved_layout_reads_the_same(void)
{
    static const char file[] = "Title\n\nå;å;day;note\n1.000,5 €;5%;02/03/2024;-\n2 €;6%;04/05/2024;x\n"
                               "1.002,5 €;11%;Total;\n";
    g_autoptr(RfInput) input = rf_input_new_text("file", rf_text(file));
    RfCsvOptions options = {{.quote = RF_CSV_NO_QUOTE, .trim = TRUE}, RF_DETECT_TABLE};
    options.table.empty_values = (const char *[]){"-", NULL};
    g_autoptr(RfCsvLayout) layout = rf_csv_layout_new(input, &options, NULL, NULL);
    g_autofree char *json = rf_csv_layout_to_json(layout);
    g_autoptr(RfCsvLayout) restored = rf_csv_layout_from_json(json);

    RfCsvLayout *both[] = {layout, restored};
    for (guint i = 0; i < G_N_ELEMENTS(both); i++) {
        g_autofree char *read = read_all(input, both[i]);
        g_assert_cmpstr(read, ==,
                        "[å number 1000.5 2][å_2 number 0.05 0.06][day date_order 02/03/2024 04/05/2024]"
                        "[note text  x]");
        g_assert_cmpuint(both[i]->start_line, ==, 4);
        g_assert_cmpint(both[i]->conventions.decimal, ==, RF_DECIMAL_COMMA);
    }
    g_autofree char *again = rf_csv_layout_to_json(restored);
    g_assert_cmpstr(again, ==, json);
}

static void test_other_text_is_no_layout(void)
{
    static const char *const texts[] = {"", "{", "{}", "[]", "[1]", "null"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_null(rf_csv_layout_from_json(texts[i]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/csv/a-saved-layout-reads-the-same", test_a_saved_layout_reads_the_same);
    g_test_add_func("/csv/other-text-is-no-layout", test_other_text_is_no_layout);
    return g_test_run();
}
