#include "flow/binding.h"
#include "flow/json.h"
#include "formats/csv-write.h"
#include "steps/databases/late-rows.h"
#include "steps/databases/process.h"

#include <csv.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What a script prints is read as plain CSV with a header. Nothing of it is guessed at or skipped, as it
 * would be in a file. All but `op` is touched in turn. */
typedef struct {
    RfOperator op;
    GStrv arguments;
    char *folder;
    RfProcess *process;
    gboolean has_sent_header;
    guint64 *mismatches; /* by input column: sent, and not yet allowed for in what comes back */

    struct csv_parser parser;
    GError *failure; /* the first fault in the output; a failure of the script itself says more */
    gsize ignored;   /* bytes since then */
    GPtrArray *names;
    guint64 n_rows; /* the header too */
    guint n_values; /* of the row at hand */
    guint64 short_rows;
    RfTextRows *rows;
    RfTypeFit *fits;
    RfLateRows late;
} Script;

static void clear(RfOperator *op)
{
    Script *self = (Script *)op;
    rf_process_free(self->process);
    csv_free(&self->parser);
    g_strfreev(self->arguments);
    g_free(self->folder);
    g_clear_error(&self->failure);
    g_ptr_array_unref(self->names);
    rf_unref(self->rows);
    g_free(self->fits);
    g_free(self->mismatches);
    rf_late_rows_clear(&self->late);
}

static void fail_output(Script *self, const char *problem)
{
    if (!self->failure)
        rf_fail(&self->failure, RF_ERROR_DATA, "Row %" G_GUINT64_FORMAT " of what the script printed %s",
                self->n_rows + 1, problem);
}

static void take_value(void *bytes, size_t length, void *data)
{
    Script *self = data;
    RfText text = length ? (RfText){bytes, length} : RF_NO_TEXT;
    if (!rf_cell_is_utf8(text))
        fail_output(self, "is not valid UTF-8");
    else if (self->n_values == (self->n_rows ? self->names->len : RF_MAX_COLUMNS))
        fail_output(self, self->n_rows ? "has more values than its header"
                                       : "is past the limit of 100,000 columns");
    if (self->failure)
        return;
    self->n_values++;
    if (self->n_rows)
        rf_text_row_add(&self->rows->bytes, length ? RF_VALID : RF_MISSING, text);
    else
        g_ptr_array_add(self->names, length ? g_strndup(text.bytes, length)
                                            : g_strdup_printf("column_%u", self->n_values));
}

static void keep_rows(Script *self)
{
    g_autoptr(RfTextRows) rows = self->rows;
    self->rows = rf_text_rows_new();
    for (guint i = 0; i < self->names->len; i++) {
        int sent = rf_schema_find_exact(self->op.inputs[0], self->names->pdata[i]);
        if (sent >= 0) {
            self->fits[i].lenient_type = rf_schema_field(self->op.inputs[0], (guint)sent)->type;
            self->fits[i].allowance += self->mismatches[sent];
            self->mismatches[sent] = 0;
        }
    }
    rf_text_rows_fit(rows, self->fits, self->names->len);
    rf_late_rows_add(&self->late, &self->op, rows, &self->failure);
}

static void take_row(int terminator, void *data)
{
    Script *self = data;
    if (self->failure)
        return;
    self->short_rows += self->n_values < self->names->len;
    for (; self->n_values < self->names->len; self->n_values++)
        rf_text_row_add(&self->rows->bytes, RF_MISSING, RF_NO_TEXT);
    self->n_values = 0;
    if (!self->n_rows++) {
        self->fits = g_new0(RfTypeFit, self->names->len);
        for (guint i = 0; i < self->names->len; i++)
            self->fits[i].types = RF_ALL_TYPES;
    } else if (rf_text_rows_end(self->rows, &self->failure) && rf_text_rows_are_full(self->rows)) {
        keep_rows(self);
    }
}

static gboolean take_output(gpointer data, RfText bytes, GError **error)
{
    Script *self = data;
    gsize mark = strlen(BYTE_ORDER_MARK);
    if (!self->names->len && bytes.length >= mark && memcmp(bytes.bytes, BYTE_ORDER_MARK, mark) == 0)
        bytes = (RfText){bytes.bytes + mark, bytes.length - mark};
    if (!self->failure &&
        csv_parse(&self->parser, bytes.bytes, bytes.length, take_value, take_row, self) < bytes.length)
        fail_output(self, "is not CSV: a value with a quote in it must be in quotes, with that one doubled");
    if (csv_get_buffer_size(&self->parser) > RF_MAX_ROW_BYTES)
        fail_output(self, "is longer than the limit of 64 MB");
    /* After a fault, a script that is about to say why it fails is heard out, but not an endless one. */
    self->ignored += self->failure ? bytes.length : 0;
    if (!self->failure || self->ignored < RF_MAX_ROW_BYTES)
        return TRUE;
    g_propagate_error(error, g_error_copy(self->failure));
    return FALSE;
}

static gboolean start(RfOperator *op, GError **error)
{
    Script *self = (Script *)op;
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PWD", self->folder, TRUE);
    environment = g_environ_setenv(environment, "PYTHONIOENCODING", "utf-8", TRUE);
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
    rf_task_enter(task);
    for (guint i = 0; i < rf_schema_length(op->inputs[0]); i++)
        if (rf_schema_field(op->inputs[0], i)->type != RF_TYPE_TEXT)
            self->mismatches[i] += count_mismatches(batch, i);
    return send_header(self, task, error) &&
           rf_process_feed(self->process, (RfText){lines.bytes, lines.length}, task, error);
}

/* A column with the name of one that went in keeps that one's type if it can. */
static RfSchema *decide_columns(const Script *self)
{
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < self->names->len; i++) {
        int sent = rf_schema_find_exact(self->op.inputs[0], self->names->pdata[i]);
        RfField field = rf_type_fit_result(
            &self->fits[i], sent < 0 ? NULL : rf_schema_field(self->op.inputs[0], (guint)sent));
        field.name = self->names->pdata[i];
        rf_schema_add(schema, &field);
    }
    return schema;
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Script *self = (Script *)op;
    if (!send_header(self, task, error) || !rf_process_finish(self->process, task, error))
        return FALSE;
    g_clear_pointer(&self->process, rf_process_free);
    if (csv_fini(&self->parser, take_value, take_row, self) != 0)
        fail_output(self, "has a quote that is never closed");
    if (!self->failure && !self->n_rows)
        return rf_fail(error, RF_ERROR_DATA,
                       "The script printed nothing. It must print CSV, starting with the columns' names");
    if (!self->failure)
        keep_rows(self);
    if (self->failure) {
        g_propagate_error(error, g_steal_pointer(&self->failure));
        return FALSE;
    }
    rf_task_remark(task, "short row padded", "short rows padded", self->short_rows);
    return rf_late_rows_close(&self->late, op, decide_columns(self), error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    return rf_late_rows_produce(&((Script *)op)->late, task, error);
}

static int is_never_space(unsigned char byte)
{
    return FALSE;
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
    self->names = g_ptr_array_new_with_free_func(g_free);
    self->mismatches = g_new0(guint64, rf_schema_length(binding->inputs[0]) + 1);
    self->rows = rf_text_rows_new();
    csv_init(&self->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_space_func(&self->parser, is_never_space);
    csv_set_blk_size(&self->parser, 1 << 16);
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
