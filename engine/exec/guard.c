#include "exec/guard.h"

static void clear_guard(gpointer data)
{
    RfGuard *self = data;
    rf_unref(self->formula);
    g_array_unref(self->columns);
}

RfGuard *rf_guard_copy(const RfGuard *guard)
{
    RfGuard *self = rf_shared_new(sizeof *self, clear_guard);
    self->formula = rf_ref(guard->formula);
    self->removes = guard->removes;
    self->n_filter_columns = guard->n_filter_columns;
    self->columns = g_array_copy(guard->columns);
    return self;
}

RfGuard *rf_guard_new(RfFormula *formula, gboolean removes, guint n_filter_columns)
{
    g_autofree guint8 *flags = g_new0(guint8, n_filter_columns + 1);
    rf_formula_need(formula, flags);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(RfGuardColumn));
    for (guint i = 0; i < n_filter_columns; i++)
        if (flags[i])
            g_array_append_vals(columns, &(RfGuardColumn){i, i}, 1);
    return rf_guard_copy(&(RfGuard){.formula = formula, removes, n_filter_columns, columns});
}

RfBatch *rf_guard_apply(const RfGuard *self, RfBatch *batch)
{
    g_autoptr(RfBatch) as_in_filter = rf_batch_new(batch->n_rows, self->n_filter_columns);
    for (guint i = 0; i < self->columns->len; i++) {
        RfGuardColumn column = g_array_index(self->columns, RfGuardColumn, i);
        rf_batch_share(as_in_filter, column.in_filter, batch, column.here);
    }
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    g_autoptr(RfColumn) truth = rf_formula_evaluate(self->formula, as_in_filter, NULL, &errors);
    g_autofree guint32 *kept = g_new(guint32, batch->n_rows + 1);
    guint count = 0;
    for (guint row = 0; row < batch->n_rows; row++) {
        gboolean unknown = truth->states[row] == RF_MISMATCHED || rf_row_errors_has(&errors, row);
        kept[count] = row;
        count += unknown | ((truth->values[row] != 0) != self->removes);
    }
    return count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, kept, count);
}
