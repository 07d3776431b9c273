#include "flow/binding.h"
#include "flow/json.h"
#include "formats/csv-write.h"
#include "steps/databases/process.h"
#include "steps/databases/script-output.h"

typedef struct {
    RfOperator op;
    GStrv arguments;
    char *folder;
    _Atomic guint64 *mismatches; /* by input column: how many were sent */

    /* In turn. */
    RfProcess *process;
    gboolean has_sent_header;
    RfScriptOutput *output;
    GError *failure; /* the first fault in the output; a failure of the script itself says more */
    gsize ignored;   /* bytes since then */
} Script;

static void clear(RfOperator *op)
{
    Script *self = (Script *)op;
    rf_process_free(self->process);
    g_clear_pointer(&self->output, rf_script_output_free);
    g_strfreev(self->arguments);
    g_free(self->folder);
    g_clear_error(&self->failure);
    g_free((gpointer)self->mismatches);
}

static gboolean take_output(gpointer data, RfText bytes, GError **error)
{
    Script *self = data;
    if (!self->failure && rf_script_output_add(self->output, bytes, &self->failure))
        return TRUE;
    /* After a fault, a script that is about to say why it fails is heard out, but not an endless one. */
    self->ignored += bytes.length;
    if (self->ignored < RF_MAX_ROW_BYTES)
        return TRUE;
    g_propagate_error(error, g_error_copy(self->failure));
    return FALSE;
}

static gboolean start(RfOperator *op, GError **error)
{
    Script *self = (Script *)op;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PWD", self->folder, TRUE);
    environment = g_environ_setenv(environment, "PYTHONIOENCODING", "utf-8", TRUE);
    self->output = rf_script_output_new(op->inputs[0], op->account);
    self->process = rf_process_start((const char *const *)self->arguments, self->folder, environment,
                                     take_output, self, error);
    return self->process != NULL;
}

static gboolean send_header(Script *self, RfTask *task, GError **error)
{
    if (self->has_sent_header)
        return TRUE;
    self->has_sent_header = TRUE;
    g_auto(RfBuffer) line = {0};
    rf_csv_write_header(&line, self->op.inputs[0], ',');
    return rf_process_feed(self->process, (RfText){line.bytes, line.length}, task, error);
}

static guint count_mismatches(RfBatch *batch, guint column)
{
    const RfColumn *written = rf_batch_written(batch, column);
    guint count = 0;
    for (guint row = 0; !written->all_valid && row < written->length; row++)
        count += written->states[row] == RF_MISMATCHED;
    return count;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Script *self = (Script *)op;
    g_auto(RfBuffer) lines = {0};
    rf_csv_write_rows(&lines, op->inputs[0], batch, ',');
    for (guint i = 0; i < rf_schema_length(op->inputs[0]); i++)
        if (rf_schema_field(op->inputs[0], i)->type != RF_TYPE_TEXT)
            self->mismatches[i] += count_mismatches(batch, i);
    rf_task_enter(task);
    return send_header(self, task, error) &&
           rf_process_feed(self->process, (RfText){lines.bytes, lines.length}, task, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Script *self = (Script *)op;
    if (!send_header(self, task, error) || !rf_process_finish(self->process, task, error))
        return FALSE;
    g_clear_pointer(&self->process, rf_process_free);
    if (self->failure) {
        g_propagate_error(error, g_steal_pointer(&self->failure));
        return FALSE;
    }
    RfSchema *schema = rf_script_output_close(self->output, self->mismatches, task, error);
    if (schema)
        rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    return schema != NULL;
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    return rf_script_output_produce(((Script *)op)->output, task, error);
}

static GStrv list_arguments(RfStep *step)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autoptr(GArray) entries = rf_step_get_entries(step, "command");
    for (guint i = 0; i < entries->len; i++)
        g_strv_builder_add(arguments, g_array_index(entries, RfEntry, i).name);
    if (!entries->len)
        g_strv_builder_add_many(arguments, "python3", "-c", rf_step_get_text(step, "python"), NULL);
    return g_strv_builder_end(arguments);
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Script),
                                          .replays = TRUE,
                                          .start = start,
                                          .push = push,
                                          .end_input = end_input,
                                          .produce = produce,
                                          .clear = clear};
    if (rf_json_is_empty(rf_step_get(binding->step, "command")) ==
        rf_json_is_empty(rf_step_get(binding->step, "python"))) {
        rf_fail(error, RF_ERROR_FLOW, "Fill in one of “Command” (command) and “Python code” (python)");
        return NULL;
    }
    Script *self = rf_binding_new_operator(binding, &class);
    self->arguments = list_arguments(binding->step);
    self->folder = g_strdup(rf_flow_folder(binding->environment->flow));
    self->mismatches = g_new0(_Atomic guint64, rf_schema_length(binding->inputs[0]) + 1);
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_schema_new());
    return &self->op;
}

static char *summarize(RfStep *step)
{
    if (rf_json_is_empty(rf_step_get(step, "command")))
        return rf_json_is_empty(rf_step_get(step, "python")) ? NULL : g_strdup("Python");
    g_auto(GStrv) arguments = list_arguments(step);
    return g_strjoinv(" ", arguments);
}

const RfStepType rf_step_script = {
    .name = "script",
    .label = "Script",
    .help =
        "Passes the rows through a program or Python code. It gets them as CSV on its standard input, and "
        "prints CSV with a header. It runs in the flow's folder, and only in a flow that you trust.",
    .keywords = "python command program shell code run",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_LATE_COLUMNS | RF_STEP_VOLATILE | RF_STEP_NEEDS_TRUST,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            {"python", RF_SETTING_LONG_TEXT, "Python code",
             "Code for python3 that reads sys.stdin and writes sys.stdout. Give this or a command.",
             RF_SETTING_PYTHON},
            {"command", RF_SETTING_TEXTS, "Command",
             "A program and its arguments, one an entry. No shell reads them.", RF_SETTING_COMMAND},
            {NULL},
        },
    .summarize = summarize,
    .bind = bind_step,
};
