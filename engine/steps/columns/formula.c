#include "sql/step.h"
#include "steps/columns/rewriter.h"

#include "base/cancel.h"
#include "exec/parts.h"
#include "table/spelling.h"

/* Reading a deferred column reads those that it is made from, so such chains are kept short. */
enum {
    MOST_DEFERRED = 8,
    /* Nothing can stop or measure what it makes once it is read, so it must be little. */
    MOST_GROWTH = 16,
    BYTES_A_CELL = 32
};

typedef struct {
    RfFormula *formula;
    guint column;
    gboolean skipped;
} Assignment;

typedef struct {
    RfOperator parent;
    GArray *assignments;
} Formulas;

static void need(RfOperator *op, guint8 **inputs)
{
    Formulas *self = (Formulas *)op;
    guint n_columns = rf_schema_length(op->schemas[RF_PORT_MAIN]);
    const guint8 *needed = op->needed[RF_PORT_MAIN];
    g_autofree guint8 *live = needed ? g_memdup2(needed, n_columns) : g_new0(guint8, n_columns);
    op->deferred =
        op->may_defer && op->on_error != RF_ON_ERROR_REJECT && self->assignments->len <= MOST_DEFERRED;
    for (guint i = self->assignments->len; i-- > 0;) {
        Assignment *assignment = &g_array_index(self->assignments, Assignment, i);
        assignment->skipped = !live[assignment->column] && !rf_operator_shows_errors(op);
        live[assignment->column] = FALSE;
        op->deferred &= !rf_formula_may_run_away(assignment->formula);
        if (!assignment->skipped)
            rf_formula_need(assignment->formula, live);
    }
    for (guint column = 0, count = rf_schema_length(op->inputs[0]); column < count; column++)
        inputs[0][column] |= live[column];
}

static int trace(RfOperator *op, guint input, guint column)
{
    Formulas *self = (Formulas *)op;
    for (guint i = 0; i < self->assignments->len; i++) {
        if (g_array_index(self->assignments, Assignment, i).column == column)
            return -1;
    }
    return (int)column;
}

typedef struct {
    RfCells cells;
    RfFormula *formula;
    RfBatch *input;
    double growth;
    RfColumn *values; /* set once, atomically */
} Deferred;

static void clear_deferred(gpointer data)
{
    Deferred *self = data;
    rf_unref(self->formula);
    rf_unref(self->input);
    rf_unref(self->values);
}

static RfColumn *read_deferred(RfCells *cells, guint field, const guint32 *rows, guint count,
                               gboolean written)
{
    Deferred *self = (Deferred *)cells;
    if (!g_atomic_pointer_get(&self->values)) {
        g_auto(RfRowErrors) errors = {.n_rows = self->input->n_rows};
        /* The cells outlast the job that happens to read them first, so it cannot cancel this. */
        GCancellable *reader = rf_thread_set_cancellable(NULL);
        RfColumn *computed = rf_formula_evaluate(self->formula, self->input, NULL, &errors);
        rf_thread_set_cancellable(reader);
        if (!g_atomic_pointer_compare_and_exchange(&self->values, NULL, computed))
            rf_unref(computed);
    }
    RfColumn *all = g_atomic_pointer_get(&self->values);
    g_autoptr(RfColumn) values = rows ? rf_column_take(all, rows, count) : rf_ref(all);
    return written ? rf_column_write(values) : g_steal_pointer(&values);
}

static double find_growth(RfBatch *batch, const RfFormula *formula)
{
    g_autofree double *of_columns = g_new(double, batch->n_columns);
    for (guint i = 0; i < batch->n_columns; i++) {
        const RfCells *cells =
            rf_batch_has(batch, i) ? rf_batch_cells(batch, i, &(guint){0}, &(const guint32 *){NULL}) : NULL;
        of_columns[i] = cells && cells->read == read_deferred ? ((const Deferred *)cells)->growth : 1;
    }
    return rf_formula_growth(formula, of_columns);
}

static gboolean try_to_defer(RfBatch *batch, const Assignment *assignment)
{
    double growth = find_growth(batch, assignment->formula);
    if (growth > MOST_GROWTH)
        return FALSE;
    Deferred *deferred = rf_shared_new(sizeof *deferred, clear_deferred);
    deferred->cells.read = read_deferred;
    deferred->cells.footprint = (gsize)batch->n_rows * BYTES_A_CELL;
    deferred->formula = rf_ref(assignment->formula);
    deferred->input = rf_batch_new_from(batch, batch->n_columns);
    deferred->growth = rf_formula_field(assignment->formula).type == RF_TYPE_TEXT ? growth : 1;
    rf_batch_defer(batch, assignment->column, &deferred->cells, 0);
    rf_unref(deferred);
    return TRUE;
}

static gboolean assign(gpointer data, RfTask *task, RfBatchPart *part, GError **error)
{
    Formulas *self = data;
    g_auto(RfRowErrors) errors = {.n_rows = part->rows->n_rows};
    g_autoptr(RfBatch) result =
        rf_batch_new_from(part->rows, rf_schema_length(self->parent.schemas[RF_PORT_MAIN]));
    for (guint i = 0; i < self->assignments->len; i++) {
        const Assignment *assignment = &g_array_index(self->assignments, Assignment, i);
        if (assignment->skipped)
            continue;
        int copied = rf_formula_as_column(assignment->formula);
        if (copied >= 0) {
            rf_batch_share(result, assignment->column, result, copied);
        } else if (!self->parent.deferred || !try_to_defer(result, assignment)) {
            RfColumn *column = rf_formula_try(assignment->formula, result, NULL, &part->room, &errors);
            if (!column)
                return TRUE;
            rf_batch_set(result, assignment->column, column);
        }
    }
    if (!rf_task_settle(task, part->rows, &errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    return rf_task_in_parts(task, batch, NULL, assign, op, error);
}

static void clear_assignment(gpointer data)
{
    rf_unref(((Assignment *)data)->formula);
}

static void clear(RfOperator *op)
{
    g_array_unref(((Formulas *)op)->assignments);
}

static const RfOperatorClass formulas_class = {
    .size = sizeof(Formulas),
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .push = push,
    .clear = clear,
};

/* The input's schema serves for as long as no column is added or changes its type. */
static guint place_column(RfOperator *op, const RfField *field)
{
    RfSchema *schema = op->schemas[RF_PORT_MAIN];
    int column = rf_schema_find(schema, field->name, NULL);
    const RfField *old = column >= 0 ? rf_schema_field(schema, column) : NULL;
    if (old && old->type == field->type && old->untyped == field->untyped && old->doubt == field->doubt)
        return column;

    if (schema == op->inputs[0]) {
        schema = rf_schema_copy(schema);
        rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    }
    if (column < 0)
        return rf_schema_add(schema, field);
    rf_schema_set_field(schema, column, field);
    return column;
}

static gboolean add_assignment(Formulas *self, RfBinding *binding, const RfEntry *entry, GError **error)
{
    if (rf_text_trim(rf_text(entry->name)).length == 0)
        return rf_fail(error, RF_ERROR_FLOW, "Formula %u needs a name for its column",
                       self->assignments->len + 1);
    RfScope scope = rf_binding_scope(binding, self->parent.schemas[RF_PORT_MAIN]);
    Assignment assignment = {rf_formula_new(entry->value, &scope, error)};
    if (!assignment.formula) {
        g_prefix_error(error, "Formula “%s”: ", entry->name);
        return FALSE;
    }
    RfField field = rf_formula_field(assignment.formula);
    field.name = entry->name;
    assignment.column = place_column(&self->parent, &field);
    g_array_append_val(self->assignments, assignment);
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &formulas_class);
    Formulas *self = (Formulas *)op;
    self->assignments = g_array_new(FALSE, FALSE, sizeof(Assignment));
    g_array_set_clear_func(self->assignments, clear_assignment);

    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, "columns");
    for (guint i = 0; i < entries->len; i++) {
        if (!add_assignment(self, binding, &g_array_index(entries, RfEntry, i), error))
            return NULL;
    }
    return g_steal_pointer(&op);
}

static gboolean is_read_later(const Formulas *self, guint index)
{
    g_autofree guint8 *read = g_new0(guint8, rf_schema_length(self->parent.schemas[RF_PORT_MAIN]));
    for (guint i = index + 1; i < self->assignments->len; i++)
        rf_formula_need(g_array_index(self->assignments, Assignment, i).formula, read);
    return read[g_array_index(self->assignments, Assignment, index).column];
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Formulas *self = (Formulas *)op;
    RfSqlRows rows = rf_sql_input(sql, 0);
    for (guint i = 0; i < self->assignments->len; i++) {
        const Assignment *assignment = &g_array_index(self->assignments, Assignment, i);
        const char *name = rf_schema_field(op->schemas[RF_PORT_MAIN], assignment->column)->name;
        RfSqlCell cell = rf_sql_rows_formula(&rows, assignment->formula);
        if (!sql->writer.dialect->exact && is_read_later(self, i))
            cell.value = rf_sql_let(&sql->writer, cell.value, name);
        if (assignment->column == rows.n_cells)
            rf_sql_rows_add(&rows, cell, name);
        rows.cells[assignment->column] = cell;
    }
    rf_sql_emit_settled(sql, &rows);
}

static char *summarize(RfStep *step)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, "columns");
    const RfEntry *only = entries->len == 1 ? &g_array_index(entries, RfEntry, 0) : NULL;
    if (only && *only->name && *only->value)
        return g_strdup_printf("%s = %s", only->name, only->value);
    return rf_step_list_names(step, "columns");
}

static const RfSetting settings[] = {
    {.name = "columns",
     .kind = RF_SETTING_FORMULAS,
     .label = "Columns",
     .help = "A name and a formula for each column, such as total and quantity * price.",
     .flags = RF_SETTING_REQUIRED},
    {NULL},
};

const RfStepType rf_step_formula = {
    .name = "formula",
    .label = "Formula",
    .help =
        "Calculates new columns from the others. Each formula can use the ones above it, and one with the "
        "name of an existing column replaces that column where it stands.",
    .keywords = "calculate calculated field compute add new column expression derive",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
