#include "jobs/trace.h"

static void clear_stop(gpointer data)
{
    RfTraceStop *stop = data;
    g_free(stop->step);
    g_free(stop->sentence);
    rf_unref(stop->rows);
}

static void clear_trace(gpointer data)
{
    g_array_unref(((RfTrace *)data)->stops);
}

RfTrace *rf_trace_new(void)
{
    RfTrace *trace = rf_shared_new(sizeof *trace, clear_trace);
    trace->stops = g_array_new(FALSE, FALSE, sizeof(RfTraceStop));
    g_array_set_clear_func(trace->stops, clear_stop);
    return trace;
}

void rf_trace_add(RfTrace *trace, const char *step, char *sentence, RfTable *rows, gboolean dropped)
{
    g_array_append_vals(trace->stops, &(RfTraceStop){g_strdup(step), sentence, rows, dropped}, 1);
}

gint64 rf_table_origin(RfTable *table, guint64 row)
{
    for (guint i = 0; i < table->batches->len; i++) {
        RfBatch *batch = table->batches->pdata[i];
        if (row < batch->n_rows)
            return rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN)->values[row] : 0;
        row -= batch->n_rows;
    }
    return 0;
}
