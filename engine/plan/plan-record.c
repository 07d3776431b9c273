/* Fills in the record of a run as its plan goes along. */
#include "plan/plan-private.h"

void rf_plan_warn(RfPlan *self, guint index, const char *message)
{
    RfStepRecord *record = &self->record->steps[index];
    if (!record->warning)
        record->warning = g_strdup_printf("Step %s: %s", self->links->steps[index].described, message);
}

void rf_plan_warn_missing(RfPlan *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    g_autofree char *path = rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *message = g_strdup_printf("%s is missing, so what depends on it was left out", name);
    rf_plan_warn(self, index, message);
}

void rf_plan_start_record(RfPlan *self)
{
    self->record->on_sample = self->options->sample.coefficient != 0;
    self->record->n_steps = self->n_steps;
    self->record->steps = g_new0(RfStepRecord, self->n_steps + 1);
    for (guint i = 0; i < self->n_steps; i++) {
        const RfLinkedStep *linked = &self->links->steps[i];
        self->record->steps[i] =
            (RfStepRecord){.id = g_strdup(linked->id),
                           .title = g_strdup(linked->step ? rf_step_title(linked->step) : linked->id),
                           .fingerprint = g_strdup(linked->fingerprint),
                           .is_output = (linked->flags & RF_STEP_OUTPUT) != 0,
                           .path = g_strdup(linked->output_file)};
        if (linked->files && linked->presence == RF_ABSENT)
            rf_plan_warn_missing(self, i);
    }
}

void rf_plan_fail_step(RfPlan *self, guint index, const char *message)
{
    RfStepRecord *record = &self->record->steps[index];
    self->lost[index] = TRUE;
    self->failed = TRUE;
    if (record->error || g_cancellable_is_cancelled(self->options->executor.cancellable))
        return;
    record->status = RF_STATUS_FAILED;
    record->error = g_strdup_printf("Step %s: %s", self->links->steps[index].described, message);
}

void rf_plan_record_binding(RfPlan *self, guint index)
{
    const RfOperator *op = self->steps[index].op;
    RfStepRecord *record = &self->record->steps[index];
    record->source_bytes = op->source_bytes;
    if (self->options->source_bytes)
        *self->options->source_bytes += op->source_bytes;
    if (op->not_resumed && !record->reason)
        record->reason = g_strdup(op->not_resumed);
    const RfSchema *schema = op->schemas[RF_PORT_MAIN];
    if (self->links->steps[index].flags & RF_STEP_LATE_COLUMNS)
        return;
    rf_unref(record->schema);
    record->schema = rf_ref(op->schemas[RF_PORT_MAIN]);
    if (op->n_inputs || !schema)
        return;
    g_strfreev(record->columns);
    record->columns = g_new0(char *, rf_schema_length(schema) + 1);
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        const RfField *field = rf_schema_field(schema, i);
        record->columns[i] =
            g_strconcat(field->untyped ? "untyped" : rf_type_name(field->type), " ", field->name, NULL);
    }
}

void rf_plan_record_outcome(RfPlan *self, guint index, const RfOutcome *outcome)
{
    RfStepRecord *record = &self->record->steps[index];
    record->rows_in = outcome->rows_in;
    record->rows_out = record->is_output ? outcome->rows_in : outcome->rows_out;
    record->rejected = outcome->rejected;
    record->emptied = outcome->emptied;
    record->spilled_bytes = outcome->spilled_bytes;
    record->files_read = outcome->files_read;
    /* A source is read once for each job that needs it. */
    g_free(record->query);
    g_free(record->remarks);
    g_clear_pointer(&record->measures, g_array_unref);
    record->query = g_strdup(outcome->query);
    record->measures = outcome->measures ? g_array_ref(outcome->measures) : NULL;
    record->seconds = (double)outcome->nanoseconds / 1e9;
    record->remarks = rf_outcome_remarks(outcome);
    record->status = outcome->ran && !record->is_output ? RF_STATUS_RAN : RF_STATUS_SKIPPED;
    self->steps[index].complete = outcome->complete;
    self->done[index] = TRUE;
    RfStep *step = self->links->steps[index].step;
    if (outcome->first_row_error && step && rf_step_on_error(step) == RF_ON_ERROR_STOP)
        rf_plan_warn(self, index, outcome->first_row_error);
    if (outcome->error)
        rf_plan_fail_step(self, index, outcome->error->message);
}

/* An output's time is that of the steps which it needs, each shared out among the outputs that need it. */
static void share_out_time(RfPlan *self)
{
    RfStepRecord *records = self->record->steps;
    g_autofree guint *n_outputs = g_new0(guint, self->n_steps + 1);
    for (int counted = FALSE; counted <= TRUE; counted++) {
        for (guint output = 0; output < self->n_steps; output++) {
            if (!records[output].is_output || !self->done[output])
                continue;
            g_autofree guint8 *needed = rf_links_lineage(self->links, output);
            for (guint i = 0; i < self->n_steps; i++) {
                if (needed[i] && counted)
                    records[output].output_seconds += records[i].seconds / n_outputs[i];
                n_outputs[i] += needed[i] && !counted;
            }
        }
    }
}

/* A subflow step stands for the steps in it, which come after it. */
static void sum_up_subflows(RfPlan *self)
{
    static const int weights[] = {
        [RF_STATUS_SKIPPED] = 0, [RF_STATUS_CACHED] = 1, [RF_STATUS_RAN] = 2, [RF_STATUS_FAILED] = 3};
    for (guint i = self->n_steps; i-- > 0;) {
        const RfLinkedStep *linked = &self->links->steps[i];
        const RfStepRecord *inner = &self->record->steps[i];
        if (linked->parent == RF_NO_STEP)
            continue;
        RfStepRecord *outer = &self->record->steps[linked->parent];
        outer->seconds += inner->seconds;
        outer->spilled_bytes += inner->spilled_bytes;
        if (weights[inner->status] > weights[outer->status])
            outer->status = inner->status;
        if (!rf_step_type(linked->step)->n_inputs)
            outer->rows_in += inner->rows_in;
        if (rf_links_rows_at(self->links, linked->parent, RF_PORT_MAIN).step == i) {
            outer->rows_out = inner->rows_out;
            outer->reason = g_strdup(inner->reason);
        }
    }
}

void rf_plan_finish_record(RfPlan *self)
{
    share_out_time(self);
    sum_up_subflows(self);
    self->record->ok = !self->failed && !self->record->error && !self->record->cancelled;
}
