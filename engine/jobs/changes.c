#include "jobs/changes.h"

#include "jobs/lineage.h"

static void clear_changes(gpointer data)
{
    RfChanges *self = data;
    for (guint column = 0; column < self->n_columns; column++)
        g_free(self->changed[column]);
    g_free(self->changed);
    g_free(self->added);
}

gboolean rf_changes_column_is_added(const RfChanges *changes, guint column)
{
    return column < changes->n_columns && changes->added[column];
}

gboolean rf_changes_cell_is_changed(const RfChanges *changes, guint64 row, guint column)
{
    return column < changes->n_columns && changes->changed[column] && changes->changed[column][row];
}

static void count_rows(RfChanges *self, const GArray *parents, guint64 n_given)
{
    g_autofree guint8 *used = g_new0(guint8, n_given + 1);
    self->rows_removed = n_given;
    for (guint row = 0; row < parents->len; row++) {
        RfParent parent = g_array_index(parents, RfParent, row);
        gboolean first = parent.input == 0 && !used[parent.row];
        self->rows_known |= parent.input != RF_NO_INPUT;
        self->rows_removed -= first;
        self->rows_added += !first;
        if (first)
            used[parent.row] = TRUE;
    }
    self->rows_known |= !parents->len;
    if (!self->rows_known)
        self->rows_added = self->rows_removed = 0;
}

static void compare_cells(RfChanges *self, RfTable *before, guint old, RfTable *after, guint column,
                          const GArray *parents)
{
    for (guint row = 0; row < parents->len; row++) {
        RfParent parent = g_array_index(parents, RfParent, row);
        if (parent.input != 0 || rf_text_equal(rf_table_cell(before, parent.row, old, NULL),
                                               rf_table_cell(after, row, column, NULL)))
            continue;
        if (!self->changed[column])
            self->changed[column] = g_new0(guint8, parents->len);
        self->changed[column][row] = TRUE;
        self->cells_changed++;
    }
}

/* Binding again tells which columns the step only copies, under whatever name. */
static RfOperator *bind_again(const RfPreview *preview, guint step)
{
    const RfLinkedStep *linked = &preview->links->steps[step];
    if (linked->is_subflow || (linked->flags & (RF_STEP_LATE_COLUMNS | RF_STEP_NEEDS_TRUST)) ||
        preview->port != RF_PORT_MAIN)
        return NULL;
    g_autofree RfSchema **schemas = g_new(RfSchema *, linked->n_inputs);
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfTable *table = rf_rows_given(preview, step, input);
        if (!table)
            return NULL;
        schemas[input] = table->schema;
    }
    return rf_binding_bind(
        &(RfBinding){linked->environment, linked->step, linked->n_inputs, schemas, linked->input_ids}, NULL);
}

RfChanges *rf_find_changes(const RfPreview *preview, GCancellable *cancellable)
{
    RfTable *before = preview->n_inputs && !preview->at_sample ? preview->inputs[0] : NULL;
    RfTable *after = before ? preview->ports[preview->port] : NULL;
    if (!after || after == before)
        return NULL;
    guint step = (guint)rf_links_find(preview->links, preview->step, NULL);
    g_autoptr(RfChanges) self = rf_shared_new(sizeof *self, clear_changes);
    self->n_columns = rf_schema_length(after->schema);
    self->added = g_new0(guint8, self->n_columns + 1);
    self->changed = g_new0(guint8 *, self->n_columns + 1);
    /* Parents are rows of what the step was given, which for a subflow step is not its input. */
    g_autoptr(GArray) parents =
        preview->links->steps[step].n_inputs && before == rf_rows_given(preview, step, 0)
            ? rf_find_parents(preview, (RfSource){step, preview->port}, cancellable)
            : NULL;
    if (parents)
        count_rows(self, parents, before->n_rows);

    g_autoptr(RfOperator) op = bind_again(preview, step);
    self->columns_removed = rf_schema_length(before->schema);
    for (guint column = 0; column < self->n_columns && !g_cancellable_is_cancelled(cancellable); column++) {
        int copied =
            op && op->class->trace && op->schemas[RF_PORT_MAIN] ? op->class->trace(op, 0, column) : -1;
        int old = copied >= 0
                      ? copied
                      : rf_schema_find_exact(before->schema, rf_schema_field(after->schema, column)->name);
        self->added[column] = old < 0;
        self->columns_added += old < 0;
        self->columns_removed -= old >= 0 && self->columns_removed;
        if (old >= 0 && copied < 0 && parents && self->rows_known && preview->port == RF_PORT_MAIN)
            compare_cells(self, before, (guint)old, after, column, parents);
    }
    return g_cancellable_is_cancelled(cancellable) ? NULL : g_steal_pointer(&self);
}
