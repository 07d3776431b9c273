#include "jobs/lineage.h"

#include "jobs/step-results.h"
#include "plan/resources.h"

#define POSITIONS "input"

RfTable *rf_rows_given(const RfPreview *preview, guint step, guint input)
{
    if (input == 1 && preview->facts[step].right)
        return preview->facts[step].right;
    RfSource from = preview->links->steps[step].inputs[input];
    return preview->facts[from.step].tables[from.port];
}

RfTable *rf_table_take(RfTable *table, const GArray *rows)
{
    RfTable *taken = rf_table_new(table->schema);
    g_autofree guint32 *own = g_new(guint32, rows->len + 1);
    guint32 first = 0;
    for (guint i = 0, next = 0; i < table->batches->len && next < rows->len; i++) {
        RfBatch *batch = table->batches->pdata[i];
        guint count = 0;
        for (; next < rows->len && g_array_index(rows, guint32, next) < first + batch->n_rows; next++)
            own[count++] = g_array_index(rows, guint32, next) - first;
        g_autoptr(RfBatch) some = rf_batch_take(batch, own, count);
        rf_table_append(taken, some);
        first += batch->n_rows;
    }
    return taken;
}

/* The inputs' rows are numbered on from one input to the next, as the lines of one made-up file. */
static RfTable *number_rows(RfTable *table, gint64 *next)
{
    RfTable *numbered = rf_table_new(table->schema);
    for (guint i = 0; i < table->batches->len; i++) {
        RfBatch *batch = table->batches->pdata[i];
        g_autoptr(RfBatch) copy = rf_batch_new_from(batch, batch->n_columns);
        RfColumn *positions = rf_column_new(RF_TYPE_NUMBER, batch->n_rows);
        for (guint row = 0; row < batch->n_rows; row++)
            positions->values[row] = (*next)++;
        rf_batch_set(copy, RF_ORIGIN, rf_column_seal(positions));
        rf_table_append(numbered, copy);
    }
    return numbered;
}

static GArray *read_positions(RfTable *table, RfTable *const *inputs)
{
    GArray *parents = g_array_sized_new(FALSE, FALSE, sizeof(RfParent), (guint)table->n_rows);
    for (guint i = 0; i < table->batches->len; i++) {
        RfBatch *batch = table->batches->pdata[i];
        const RfColumn *origins = rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN) : NULL;
        for (guint row = 0; row < batch->n_rows; row++) {
            RfParent parent = {RF_NO_INPUT};
            if (origins && origins->states[row] == RF_VALID)
                for (parent = (RfParent){0, (guint32)origins->values[row]};
                     parent.row >= inputs[parent.input]->n_rows;)
                    parent.row -= (guint32)inputs[parent.input++]->n_rows;
            g_array_append_val(parents, parent);
        }
    }
    return parents;
}

/* `first`, unless NULL, stands in for the first input. */
static GArray *run_again(const RfPreview *preview, RfSource source, RfTable *first, GCancellable *cancellable)
{
    const RfLinkedStep *linked = &preview->links->steps[source.step];
    if (!linked->n_inputs || linked->is_subflow || preview->facts[source.step].sampled ||
        (linked->flags & (RF_STEP_VOLATILE | RF_STEP_NEEDS_TRUST | RF_STEP_OUTPUT)))
        return NULL;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(rf_unref);
    g_autofree RfSchema **schemas = g_new(RfSchema *, linked->n_inputs);
    gint64 next = rf_origin(POSITIONS, 0);
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfTable *table = first && !input ? first : rf_rows_given(preview, source.step, input);
        if (!table)
            return NULL;
        g_ptr_array_add(inputs, number_rows(table, &next));
        schemas[input] = table->schema;
    }
    RfExecutorOptions options = rf_resources_for(linked->environment, 0, 0);
    g_autoptr(RfBudget) budget = options.budget;
    options.cancellable = cancellable;
    RfBinding binding = {linked->environment, linked->step, linked->n_inputs, schemas, linked->input_ids};
    g_autoptr(RfStepResult) result =
        rf_step_result_compute(&binding, (RfTable **)inputs->pdata, RF_EFFORT_FULL, &options);
    gboolean computed =
        result && !result->error && !g_cancellable_is_cancelled(cancellable) && result->tables[source.port];
    return computed ? read_positions(result->tables[source.port], (RfTable **)inputs->pdata) : NULL;
}

GArray *rf_find_parents(const RfPreview *preview, RfSource source, GCancellable *cancellable)
{
    const RfLinkedStep *linked = &preview->links->steps[source.step];
    RfTable *shown = preview->facts[source.step].tables[source.port];
    if (shown && linked->n_inputs && shown == rf_rows_given(preview, source.step, 0)) {
        GArray *same = g_array_new(FALSE, FALSE, sizeof(RfParent));
        for (RfParent parent = {0}; parent.row < shown->n_rows; parent.row++)
            g_array_append_val(same, parent);
        return same;
    }
    g_autoptr(GArray) parents = shown ? run_again(preview, source, NULL, cancellable) : NULL;
    return parents && parents->len == shown->n_rows ? g_steal_pointer(&parents) : NULL;
}

/* They are the rows that the join does not give as unmatched when it has only those. */
GArray *rf_find_matches(const RfPreview *preview, guint step, const GArray *rows, GCancellable *cancellable)
{
    RfTable *left = rf_rows_given(preview, step, 0);
    g_autoptr(RfTable) some = left ? rf_table_take(left, rows) : NULL;
    g_autoptr(GArray) unmatched =
        some ? run_again(preview, (RfSource){step, RF_PORT_EXTRA + 1}, some, cancellable) : NULL;
    if (!unmatched)
        return NULL;
    GArray *partners = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint next = 0;
    for (guint32 row = 0; row < rf_rows_given(preview, step, 1)->n_rows; row++) {
        if (next < unmatched->len && g_array_index(unmatched, RfParent, next).row == row)
            next++;
        else
            g_array_append_val(partners, row);
    }
    return partners;
}
