#include "table/table.h"

static void clear_table(gpointer data)
{
    RfTable *table = data;
    rf_unref(table->schema);
    g_ptr_array_unref(table->batches);
    g_array_unref(table->ends);
    rf_unref(table->memo);
}

RfTable *rf_table_new(RfSchema *schema)
{
    RfTable *table = rf_shared_new(sizeof *table, clear_table);
    table->schema = rf_ref(schema);
    table->batches = g_ptr_array_new_with_free_func(rf_unref);
    table->ends = g_array_new(FALSE, FALSE, sizeof(guint64));
    return table;
}

void rf_table_append(RfTable *table, RfBatch *batch)
{
    if (!batch->n_rows)
        return;
    table->n_rows += batch->n_rows;
    g_ptr_array_add(table->batches, rf_ref(batch));
    g_array_append_val(table->ends, table->n_rows);
}

RfText rf_table_cell(RfTable *table, guint64 row, guint column, RfState *state)
{
    g_assert(row < table->n_rows);
    guint low = 0;
    for (guint high = table->ends->len - 1; low < high;) {
        guint middle = (low + high) / 2;
        if (g_array_index(table->ends, guint64, middle) <= row)
            low = middle + 1;
        else
            high = middle;
    }
    RfBatch *batch = table->batches->pdata[low];
    guint64 index = row + batch->n_rows - g_array_index(table->ends, guint64, low);
    const RfColumn *written = rf_batch_written(batch, column);
    if (state)
        *state = written->states[index];
    return written->texts[index];
}
