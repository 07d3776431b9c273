#include "table/packed.h"
#include "table/table.h"

static RfColumn *column_of(RfType type, const char *cells)
{
    g_auto(GStrv) texts = g_strsplit(cells, ",", -1);
    RfColumn *column = rf_column_new(type, g_strv_length(texts));
    for (guint row = 0; texts[row]; row++) {
        RfValue value = rf_value_read(rf_text(texts[row]), type, RF_READ_STRICTLY, &column->arena);
        rf_column_set(column, row, &value);
    }
    return rf_column_seal(column);
}

static void assert_cells(RfBatch *batch, guint column, const char *expected)
{
    const RfColumn *written = rf_batch_written(batch, column);
    g_autoptr(GString) cells = g_string_new(NULL);
    for (guint row = 0; row < batch->n_rows; row++) {
        g_string_append_printf(cells, "%s%s", row ? "," : "",
                               written->states[row] == RF_MISMATCHED ? "!" : "");
        g_string_append_len(cells, written->texts[row].bytes, (gssize)written->texts[row].length);
        g_assert_cmpint(rf_batch_column(batch, column)->states[row], ==, written->states[row]);
    }
    g_assert_cmpstr(cells->str, ==, expected);
}

static void test_packed_rows_keep_states_and_origins(void)
{
    g_autoptr(RfSchema) schema = rf_schema_new();
    rf_schema_add(schema, &(RfField){"amount", RF_TYPE_NUMBER});
    rf_schema_add(schema, &(RfField){"unneeded", RF_TYPE_TEXT});
    g_autoptr(RfBatch) batch = rf_batch_new(4, 2);
    rf_batch_set(batch, 0, column_of(RF_TYPE_NUMBER, "1.50,007,,0.1234567890123456789012345678901234567"));
    rf_batch_set(batch, RF_ORIGIN, column_of(RF_TYPE_NUMBER, "11,12,,14"));
    g_autoptr(RfPacking) packing = rf_packing_new(schema, (const guint8[]){TRUE, FALSE}, TRUE);
    g_autoptr(RfColumn) packed = rf_pack(packing, batch);
    const char *rows[4];
    for (guint row = 0; row < 4; row++)
        rows[row] = packed->texts[row].bytes;

    g_autoptr(RfBatch) unpacked = rf_unpack(packing, rows, 4, packed);
    g_assert_true(rows[0] == packed->texts[0].bytes + packed->texts[0].length);
    g_assert_false(rf_batch_has(unpacked, 1));
    g_autoptr(RfBatch) reversed = rf_batch_take(unpacked, (const guint32[]){3, 2, 1, 0, 0}, 5);
    g_autoptr(RfBatch) last = rf_batch_slice(reversed, 1, 3);
    assert_cells(last, 0, ",!007,1.50");
    assert_cells(reversed, 0, "0.1234567890123456789012345678901234567,,!007,1.50,1.50");
    g_assert_cmpint(rf_batch_column(last, RF_ORIGIN)->states[0], ==, RF_MISSING);
    g_assert_cmpint(rf_batch_column(last, RF_ORIGIN)->values[2], ==, 11);
}

static void test_tables_find_a_cell_across_batches(void)
{
    g_autoptr(RfSchema) schema = rf_schema_new();
    g_autoptr(RfTable) table = rf_table_new(schema);
    g_autoptr(RfBatch) batch = rf_batch_new(3, 1);
    rf_batch_set(batch, 0, column_of(RF_TYPE_TEXT, "a,b,c"));
    for (int i = 0; i < 5; i++)
        rf_table_append(table, batch);
    for (guint row = 0; row < 15; row++)
        g_assert_true(rf_table_cell(table, row, 0, NULL).bytes[0] == "abc"[row % 3]);
}

static void test_names_match_exactly_and_then_loosely(void)
{
    g_autoptr(RfSchema) schema = rf_schema_new();
    static const char *const names[] = {"Price", "price", "Café ", "price"};
    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
        rf_schema_add(schema, &(RfField){names[i]});
    g_autoptr(RfSchema) copy = rf_schema_copy(schema);
    rf_schema_add(schema, &(RfField){"only in the first"});
    rf_schema_add(copy, &(RfField){"only in the copy"});
    g_assert_cmpint(rf_schema_find(copy, "price", NULL), ==, 1);
    g_assert_cmpint(rf_schema_find(copy, "price_2", NULL), ==, 3);
    g_assert_cmpint(rf_schema_find(copy, "CAFE\xcc\x81", NULL), ==, 2);
    g_assert_cmpint(rf_schema_find(copy, "PRICE", NULL), ==, -1);
    g_assert_cmpint(rf_schema_find(copy, "only in the first", NULL), ==, -1);
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(rf_schema_find(schema, "pirce_2", &error), ==, -1);
    g_assert_nonnull(strstr(error->message, "Did you mean “price_2”"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/batch/packed-rows-keep-states-and-origins", test_packed_rows_keep_states_and_origins);
    g_test_add_func("/batch/tables-find-a-cell-across-batches", test_tables_find_a_cell_across_batches);
    g_test_add_func("/batch/names-match-exactly-and-then-loosely", test_names_match_exactly_and_then_loosely);
    return g_test_run();
}
