#include "steps/columns/rewriter.h"
#include "steps/summarize/summary-private.h"

static void clear_result(gpointer result)
{
    rf_unref(((Result *)result)->formula);
}

static RfSchema *new_base_schema(const RfSummary *self, RfSchema *input)
{
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < self->n_base; i++)
        rf_schema_add(schema, rf_schema_field(input, input_column(self, i)));
    return schema;
}

RfSummary *rf_summary_new(RfBinding *binding, const GArray *by)
{
    RfSchema *input = binding->inputs[0];
    RfSummary *self = g_new0(RfSummary, 1);
    self->by = by ? g_array_copy((GArray *)by) : NULL;
    self->n_base = by ? by->len : rf_schema_length(input);
    self->scope = rf_binding_scope(binding, new_base_schema(self, input));
    self->scope.row_schema = rf_ref(input);
    self->scope.calls = g_ptr_array_new_with_free_func((GDestroyNotify)rf_call_free);
    self->scope.window = !by;
    self->results = g_array_new(FALSE, FALSE, sizeof(Result));
    g_array_set_clear_func(self->results, clear_result);
    self->chosen = g_array_new(FALSE, FALSE, sizeof(ChosenCall));
    self->aggregates = g_array_new(FALSE, FALSE, sizeof(RfAggregate));
    return self;
}

void rf_summary_free(RfSummary *self)
{
    rf_unref(self->plan.schema);
    g_free(self->parts);
    g_array_unref(self->aggregates);
    g_array_unref(self->chosen);
    g_free(self->needed);
    g_array_unref(self->results);
    g_clear_pointer(&self->by, g_array_unref);
    g_ptr_array_unref(self->scope.calls);
    rf_unref(self->scope.row_schema);
    rf_unref(self->scope.schema);
    g_free(self);
}

RfSchema *rf_summary_schema(const RfSummary *self)
{
    return self->scope.schema;
}

gboolean rf_summary_add(RfSummary *self, const char *name, const char *text, GError **error)
{
    RfSchema *schema = self->scope.schema;
    Result result = {rf_formula_new(text, &self->scope, error)};
    if (!result.formula)
        return FALSE;
    RfField field = rf_formula_field(result.formula);
    field.name = name;
    int replaced = self->by ? -1 : rf_schema_find(schema, name, NULL);
    if (replaced >= 0)
        rf_schema_set_field(schema, replaced, &field);
    result.column = replaced >= 0 ? (guint)replaced : rf_schema_add(schema, &field);
    g_array_append_val(self->results, result);
    return TRUE;
}

gboolean rf_summary_add_all(RfSummary *self, RfStep *step, const char *setting, GError **error)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, setting);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_autofree char *name = rf_text_quote(rf_text(entry->name));
        if (!rf_text_trim(rf_text(entry->name)).length)
            return rf_fail(error, RF_ERROR_FLOW, "Formula %u needs a name for its column", i + 1);
        if (self->by && rf_schema_find_exact(self->scope.schema, entry->name) >= 0)
            return rf_fail(error, RF_ERROR_FLOW, "The result would have two columns called %s: rename one",
                           name);
        if (!rf_summary_add(self, entry->name, entry->value, error)) {
            g_prefix_error(error, "Formula %s: ", name);
            return FALSE;
        }
    }
    return TRUE;
}

int rf_summary_trace_key(const RfSummary *self, guint column)
{
    RfType type = rf_schema_field(self->scope.schema, column)->type;
    for (guint i = 0; i < self->results->len; i++) {
        if (g_array_index(self->results, Result, i).column == column)
            return -1;
    }
    return type == RF_TYPE_NUMBER || type == RF_TYPE_DATETIME ? -1 : (int)input_column(self, column);
}

/* Goes backwards, so that `needed` ends up as the base columns that are read. Sets a user for each call. */
static void choose_results(RfSummary *self, gboolean all, const Result **users)
{
    guint n_calls = self->scope.calls->len;
    g_autofree guint8 *used = g_new0(guint8, n_calls + 1);
    for (guint i = self->results->len; i--;) {
        Result *result = &g_array_index(self->results, Result, i);
        result->chosen = all || self->needed[result->column];
        if (!result->chosen)
            continue;
        self->needed[result->column] = FALSE;
        rf_formula_need(result->formula, self->needed);
        rf_formula_need_calls(result->formula, used);
        for (guint call = 0; call < n_calls; call++) {
            users[call] = used[call] ? result : users[call];
            used[call] = FALSE;
        }
    }
}

static void choose_calls(RfSummary *self, gboolean window_functions, const Result **users, guint8 *input)
{
    for (guint i = 0; i < self->scope.calls->len; i++) {
        const RfCall *call = self->scope.calls->pdata[i];
        if (!users[i] || window_functions != (call->kind >= RF_CALL_ROW_NUMBER))
            continue;
        RfAggregate aggregate = {call->kind, call->type, RF_NO_ARGUMENT, call->separator, call->offset};
        if (call->argument) {
            g_autofree char *name = g_strdup_printf("argument %u", i);
            aggregate.column =
                rf_schema_add(self->plan.schema, &(RfField){name, rf_formula_field(call->argument).type});
            rf_formula_need(call->argument, input);
        }
        ChosenCall chosen = {i, users[i]};
        g_array_append_val(self->chosen, chosen);
        g_array_append_val(self->aggregates, aggregate);
    }
}

void rf_summary_need(RfSummary *self, const RfOperator *step, const guint8 *wanted, guint8 *input)
{
    guint n_columns = rf_schema_length(self->scope.schema);
    self->needed = g_new0(guint8, n_columns + 1);
    if (wanted)
        memcpy(self->needed, wanted, n_columns);
    g_autofree const Result **users = g_new0(const Result *, self->scope.calls->len + 1);
    choose_results(self, rf_operator_shows_errors(step), users);

    const guint8 *rejected = step->needed[RF_PORT_ERRORS];
    self->parts = g_new0(RfKeyPart, self->n_base);
    for (guint i = 0; i < self->n_base; i++) {
        self->needed[i] |= self->by || (rejected && rejected[i]);
        input[input_column(self, i)] |= self->needed[i];
        self->parts[i].column = i;
    }

    self->plan = (RfGroupingPlan){new_base_schema(self, self->scope.row_schema), self->n_base, self->parts,
                                  self->n_base};
    choose_calls(self, FALSE, users, input);
    self->plan.n_aggregates = self->aggregates->len;
    choose_calls(self, TRUE, users, input);
    self->plan.aggregates = (const RfAggregate *)self->aggregates->data;
}

const RfGroupingPlan *rf_summary_plan(const RfSummary *self)
{
    return &self->plan;
}

const guint8 *rf_summary_base_needed(const RfSummary *self)
{
    return self->needed;
}

guint rf_summary_n_calls(const RfSummary *self)
{
    return self->chosen->len;
}

typedef struct {
    const RfSummary *summary;
    RfOperator *step;
    RfTakeRows *take;
} Pushing;

static gboolean push_part(gpointer data, RfTask *task, RfBatchPart *part, GError **error)
{
    const Pushing *pushing = data;
    const RfSummary *self = pushing->summary;
    RfBatch *input = part->rows;
    g_autoptr(RfBatch) rows = rf_batch_new(input->n_rows, rf_schema_length(self->plan.schema));
    for (guint i = 0; i < self->n_base; i++)
        rf_batch_share(rows, i, input, input_column(self, i));
    if (!self->by)
        rf_batch_share(rows, RF_ORIGIN, input, RF_ORIGIN);
    g_auto(RfRowErrors) errors = {.n_rows = input->n_rows};
    for (guint i = 0; i < self->chosen->len; i++) {
        const RfCall *call = self->scope.calls->pdata[g_array_index(self->chosen, ChosenCall, i).index];
        if (!call->argument)
            continue;
        guint column = self->plan.aggregates[i].column;
        int same = rf_formula_as_column(call->argument);
        if (same >= 0) {
            rf_batch_share(rows, column, input, same);
            continue;
        }
        RfColumn *cells = rf_formula_try(call->argument, input, NULL, &part->room, &errors);
        if (!cells)
            return TRUE;
        rf_batch_set(rows, column, cells);
    }
    return rf_task_settle(task, input, &errors, &rows, error) &&
           (!rows->n_rows || pushing->take(pushing->step, task, rows, error));
}

gboolean rf_summary_push(const RfSummary *self, RfOperator *step, RfTask *task, RfBatch *input,
                         RfTakeRows *take, GError **error)
{
    return rf_task_in_parts(task, input, NULL, push_part, &(Pushing){self, step, take}, error);
}

/* Numbers that were too large to compute become row errors; see rf_aggregate_number(). */
static RfColumn *without_overflow(RfColumn *numbers, const char *name, RfRowErrors *errors)
{
    g_autofree char *quoted = rf_text_quote(rf_text(name));
    RfColumn *column = rf_column_new(RF_TYPE_NUMBER, numbers->length);
    for (guint row = 0; row < numbers->length; row++) {
        RfValue value = rf_column_get(numbers, row);
        if (value.state == RF_MISMATCHED) {
            rf_row_errors_add(errors, row, "The total for %s is beyond 1e308", quoted);
            value = rf_value_empty(RF_TYPE_NUMBER);
        }
        rf_column_set(column, row, &value);
    }
    return rf_column_seal(column);
}

static gboolean has_overflow(RfCallKind kind, RfBatch *results, guint index)
{
    if (kind != RF_CALL_SUM && kind != RF_CALL_AVG && kind != RF_CALL_MEDIAN && kind != RF_CALL_STDDEV &&
        kind != RF_CALL_RUNNING_SUM)
        return FALSE;
    /* Results that were packed are at hand as text, and may never need decoding. */
    gboolean packed = rf_batch_cells(results, index, &(guint){0}, &(const guint32 *){NULL}) != NULL;
    const RfColumn *cells = packed ? rf_batch_written(results, index) : rf_batch_column(results, index);
    return memchr(cells->states, RF_MISMATCHED, cells->length) != NULL;
}

RfBatch *rf_summary_evaluate(const RfSummary *self, RfBatch *base, RfBatch *results, gssize *room,
                             RfRowErrors *errors)
{
    guint first_result = self->by ? self->n_base : 0;
    g_autoptr(RfBatch) by_call = rf_batch_new(base->n_rows, self->scope.calls->len);
    for (guint i = 0; i < self->chosen->len; i++) {
        const ChosenCall *call = &g_array_index(self->chosen, ChosenCall, i);
        const char *name = rf_schema_field(self->scope.schema, call->user->column)->name;
        if (has_overflow(self->plan.aggregates[i].kind, results, first_result + i))
            rf_batch_set(by_call, call->index,
                         without_overflow(rf_batch_column(results, first_result + i), name, errors));
        else
            rf_batch_share(by_call, call->index, results, first_result + i);
    }
    g_autoptr(RfBatch) batch = rf_batch_new(base->n_rows, rf_schema_length(self->scope.schema));
    for (guint i = 0; i < self->n_base; i++)
        rf_batch_share(batch, i, base, i);
    rf_batch_share(batch, RF_ORIGIN, base, RF_ORIGIN);
    for (guint i = 0; i < self->results->len; i++) {
        const Result *result = &g_array_index(self->results, Result, i);
        int call = rf_formula_as_call(result->formula);
        if (result->chosen && call >= 0) {
            rf_batch_share(batch, result->column, by_call, call);
        } else if (result->chosen) {
            RfColumn *cells = rf_formula_try(result->formula, batch, by_call, room, errors);
            if (!cells)
                return NULL;
            rf_batch_set(batch, result->column, cells);
        }
    }
    return g_steal_pointer(&batch);
}

static gboolean emit_part(gpointer data, RfTask *task, RfBatchPart *part, GError **error)
{
    const RfSummary *self = data;
    g_auto(RfRowErrors) errors = {.n_rows = part->rows->n_rows};
    g_autoptr(RfBatch) result = rf_summary_evaluate(self, part->rows, part->results, &part->room, &errors);
    if (!result)
        return TRUE;
    if (!(self->by ? rf_summary_settle_groups(self, task, part->rows, &errors, &result, error)
                   : rf_task_settle(task, part->rows, &errors, &result, error)))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

gboolean rf_summary_emit(RfSummary *self, RfTask *task, RfBatch *base, RfBatch *results, GError **error)
{
    return rf_task_in_parts(task, base, results, emit_part, self, error);
}

static void name_group(const RfSummary *self, RfBatch *groups, guint row, GString *message)
{
    for (guint i = 0; i < self->n_base; i++) {
        RfText key = rf_batch_written(groups, i)->texts[row];
        g_autofree char *name =
            rf_text_quote(rf_text(rf_schema_field(self->scope.row_schema, input_column(self, i))->name));
        g_autofree char *value = key.length ? rf_text_quote(key) : g_strdup("empty");
        g_string_append_printf(message, "%s %s is %s", i ? " and" : ", where", name, value);
    }
}

gboolean rf_summary_settle_groups(const RfSummary *self, RfTask *task, RfBatch *groups,
                                  const RfRowErrors *errors, RfBatch **result, GError **error)
{
    if (!errors->count)
        return TRUE;
    g_auto(RfRowErrors) named = {.n_rows = groups->n_rows};
    for (guint row = 0; row < groups->n_rows; row++) {
        if (!rf_row_errors_has(errors, row))
            continue;
        g_autoptr(GString) message = g_string_new(errors->messages[row]);
        name_group(self, groups, row, message);
        rf_row_errors_add(&named, row, "%s", message->str);
    }

    RfSchema *schema = self->scope.row_schema;
    g_autoptr(RfBatch) blanks = rf_batch_new(groups->n_rows, RF_N_TYPES);
    for (guint type = 0; type < RF_N_TYPES; type++) {
        RfValue empty = rf_value_empty(type);
        rf_batch_set(blanks, type, rf_column_new_repeated(&empty, groups->n_rows));
    }
    g_autoptr(RfBatch) input = rf_batch_new(groups->n_rows, rf_schema_length(schema));
    for (guint i = 0; i < input->n_columns; i++)
        rf_batch_share(input, i, blanks, rf_schema_field(schema, i)->type);
    for (guint i = 0; i < self->n_base; i++)
        rf_batch_share(input, input_column(self, i), groups, i);
    return rf_task_settle(task, input, &named, result, error);
}
