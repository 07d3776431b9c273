#include "jobs/preview.h"

#include "base/file.h"
#include "base/size.h"
#include "flow/fingerprint.h"
#include "flow/json.h"
#include "jobs/step-results.h"
#include "plan/clash.h"
#include "plan/links.h"
#include "plan/resources.h"
#include "table/calendar.h"

/* Measuring what is kept takes a walk over all of it, so it is not done after every edit. */
enum {
    COMPUTED_BETWEEN_TRIMS = 8
};

struct _RfPreviewer {
    GObject parent;
    GMutex lock; /* held for the whole of a preview */
    GHashTable *results;
    guint64 n_previews;
    guint computed_since_trim;
};

G_DEFINE_FINAL_TYPE(RfPreviewer, rf_previewer, G_TYPE_OBJECT)

static void rf_previewer_finalize(GObject *object)
{
    RfPreviewer *self = RF_PREVIEWER(object);
    g_hash_table_unref(self->results);
    g_mutex_clear(&self->lock);
    G_OBJECT_CLASS(rf_previewer_parent_class)->finalize(object);
}

static void rf_previewer_class_init(RfPreviewerClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_previewer_finalize;
}

static void rf_previewer_init(RfPreviewer *self)
{
    g_mutex_init(&self->lock);
    self->results = rf_step_results_new();
}

RfPreviewer *rf_previewer_new(void)
{
    return g_object_new(RF_TYPE_PREVIEWER, NULL);
}

static void clear_preview(gpointer data)
{
    RfPreview *self = data;
    for (guint input = 0; input < self->n_inputs; input++)
        rf_unref(self->inputs[input]);
    for (guint port = 0; port < self->n_ports; port++)
        rf_unref(self->ports[port]);
    g_free(self->inputs);
    g_free(self->ports);
    g_free(self->step);
    g_free(self->error);
    g_free(self->failed_step);
    g_ptr_array_unref(self->warnings);
    g_hash_table_unref(self->problems);
    g_hash_table_unref(self->counts);
}

static RfPreview *new_preview(const char *step)
{
    RfPreview *self = rf_shared_new(sizeof *self, clear_preview);
    self->step = g_strdup(step);
    self->whole = TRUE;
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

static char *port_key(const char *step, guint port)
{
    return g_strdup_printf("%u %s", port, step);
}

gboolean rf_preview_count(const RfPreview *preview, const char *step, guint port, guint64 *rows)
{
    g_autofree char *key = port_key(step, port);
    const guint64 *count = g_hash_table_lookup(preview->counts, key);
    if (count)
        *rows = *count;
    return count != NULL;
}

/* One preview in the making. Arrays are by step. */
typedef struct {
    RfPreviewer *previewer;
    RfEnvironment *environment;
    RfExecutorOptions options;
    gboolean may_read_standard_input;
    RfLinks *links;
    guint8 *shown; /* its rows lead to the step that is asked for */
    GPtrArray *keys;
    GPtrArray *results; /* NULL where a step cannot even be bound yet */
    RfPreview *preview;
} Request;

static void clear_request(Request *self)
{
    rf_unref(self->environment);
    rf_unref(self->options.budget);
    rf_links_free(self->links);
    g_free(self->shown);
    g_clear_pointer(&self->keys, g_ptr_array_unref);
    g_clear_pointer(&self->results, g_ptr_array_unref);
    rf_unref(self->preview);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, clear_request)

/* The fingerprint, with what it leaves out: the source's data, how much of it is read, and today's date. */
static char *make_key(Request *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    g_autoptr(GString) parts = g_string_new(linked->fingerprint);
    g_string_append_printf(parts, " %s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT,
                           rf_step_type(linked->step)->name, self->environment->source_bytes,
                           self->environment->now / RF_DAY);
    for (guint input = 0; input < linked->n_inputs; input++)
        g_string_append(parts, self->keys->pdata[linked->inputs[input].step]);
    for (guint i = 0; linked->files && i < linked->files->len; i++) {
        g_autofree char *version = rf_file_version(linked->files->pdata[i]);
        g_string_append_printf(parts, " %s %s", (char *)linked->files->pdata[i], version);
    }
    return rf_hash_text(parts->str);
}

static void add_problem(Request *self, guint index, const char *message, gboolean stops_preview)
{
    RfPreview *preview = self->preview;
    const char *id = self->links->steps[index].id;
    g_hash_table_insert(preview->problems, g_strdup(id), g_strdup(message));
    if (stops_preview && self->shown[index] && !preview->error) {
        preview->error = g_strdup(message);
        preview->failed_step = g_strdup(id);
    }
}

static void add_warning(Request *self, guint index, const char *message)
{
    const char *described = self->links->steps[index].described;
    if (self->shown[index])
        g_ptr_array_add(self->preview->warnings, g_strdup_printf("Step %s: %s", described, message));
}

static void report(Request *self, guint index, const RfStepResult *result)
{
    RfPreview *preview = self->preview;
    if (result->error) {
        add_problem(self, index, result->error, TRUE);
        return;
    }
    for (guint i = 0; i < result->warnings->len; i++)
        add_warning(self, index, result->warnings->pdata[i]);
    if (result->tables[RF_PORT_MAIN] && result->tables[RF_PORT_MAIN]->cut)
        add_warning(self, index, "It gives more rows than a preview keeps, so only the first are used");
    for (guint port = 0; port < result->n_ports; port++) {
        const RfTable *table = result->tables[port];
        if (table)
            g_hash_table_insert(preview->counts, port_key(self->links->steps[index].id, port),
                                g_memdup2(&table->n_rows, sizeof table->n_rows));
        if (table && self->shown[index])
            preview->whole &= !table->cut && !result->partial;
    }
}

/* Computes the step if it is shown, and else only binds it, to learn its problems. FALSE if cancelled. */
static gboolean visit(Request *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (linked->loses_rows) {
        add_problem(self, index, RF_LOSES_ROWS_MESSAGE, FALSE);
        add_warning(self, index, RF_LOSES_ROWS_MESSAGE);
    }
    g_autofree char *file = rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
    gboolean piped = g_strcmp0(file, "-") == 0 && !(self->may_read_standard_input && self->shown[index]);
    if (linked->problem || piped) {
        add_problem(self, index,
                    piped ? "Standard input can be read only from the command line" : linked->problem, TRUE);
        return TRUE;
    }
    if (linked->is_subflow)
        return TRUE;
    g_autofree RfSchema **schemas = g_new(RfSchema *, linked->n_inputs + 1);
    g_autofree RfTable **tables = g_new(RfTable *, linked->n_inputs + 1);
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfSource source = linked->inputs[input];
        const RfStepResult *from = self->results->pdata[source.step];
        if (!from || !from->schemas[source.port])
            return TRUE;
        schemas[input] = from->schemas[source.port];
        tables[input] = from->tables[source.port];
    }

    const char *key = self->keys->pdata[index] = make_key(self, index);
    RfStepResult *result = g_hash_table_lookup(self->previewer->results, key);
    if (!result || (self->shown[index] && !result->computed)) {
        RfBinding binding = {linked->environment, linked->step, linked->n_inputs, schemas, linked->input_ids};
        result = rf_step_result_new(&binding, self->shown[index] ? tables : NULL, &self->options);
        if (!result)
            return FALSE;
        g_hash_table_insert(self->previewer->results, g_strdup(key), result);
        self->previewer->computed_since_trim++;
        self->preview->steps_computed += self->shown[index] && linked->n_inputs;
    }
    result->last_used = self->previewer->n_previews;
    self->results->pdata[index] = rf_ref(result);
    report(self, index, result);
    return TRUE;
}

static RfTable *table_at(const Request *self, guint index, guint port)
{
    RfSource source = rf_links_rows_at(self->links, index, port);
    const RfStepResult *result = self->results->pdata[source.step];
    return result && !result->error && source.port < result->n_ports ? rf_ref(result->tables[source.port])
                                                                     : NULL;
}

static void take_tables(Request *self, guint index)
{
    RfPreview *preview = self->preview;
    RfStep *step = self->links->steps[index].step;
    preview->n_inputs = rf_step_n_inputs(step);
    preview->inputs = g_new0(RfTable *, preview->n_inputs + 1);
    for (guint input = 0; input < preview->n_inputs; input++) {
        RfLink link = rf_step_input(step, input);
        int from = link.step ? rf_links_find(self->links, link.step, NULL) : -1;
        int port = from >= 0 ? rf_step_find_port(self->links->steps[from].step, link.port) : -1;
        if (port >= 0)
            preview->inputs[input] = table_at(self, (guint)from, (guint)port);
    }
    preview->n_ports = MAX(rf_step_n_ports(step), RF_PORT_EXTRA);
    preview->ports = g_new0(RfTable *, preview->n_ports);
    for (guint port = 0; !preview->error && port < preview->n_ports; port++)
        preview->ports[port] = table_at(self, index, port);
}

static gboolean visit_all(Request *self, GError **error)
{
    RfPreviewer *previewer = self->previewer;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&previewer->lock);
    previewer->n_previews++;
    for (guint i = 0; i < self->links->n_steps && !g_cancellable_is_cancelled(self->options.cancellable); i++)
        if (!visit(self, self->links->order[i]))
            break;
    if (previewer->computed_since_trim >= COMPUTED_BETWEEN_TRIMS) {
        rf_step_results_trim(previewer->results, previewer->n_previews);
        previewer->computed_since_trim = 0;
    }
    return !g_cancellable_set_error_if_cancelled(self->options.cancellable, error);
}

static RfPreview *make_preview(Request *self, const char *step, GError **error)
{
    RfFlow *flow = self->environment->flow;
    g_autofree char *sample_size = rf_json_written(rf_flow_get_setting(flow, "sample_size"));
    if (!rf_size_parse(sample_size, &self->environment->source_bytes, error))
        return NULL;
    self->options = rf_resources_for(self->environment, 0, 0);
    self->links = rf_links_new(self->environment, NULL);
    guint count = self->links->n_steps;
    self->shown = g_new0(guint8, count + 1);
    self->keys = g_ptr_array_new_with_free_func(g_free);
    self->results = g_ptr_array_new_with_free_func(rf_unref);
    g_ptr_array_set_size(self->keys, (gint)count);
    g_ptr_array_set_size(self->results, (gint)count);
    self->preview = new_preview(step);
    self->preview->sample_bytes = self->environment->source_bytes;

    int index = step ? rf_links_find(self->links, step, error) : -1;
    if (step && index < 0)
        return NULL;
    if (step)
        self->shown[index] = TRUE;
    rf_links_flag_ancestors(self->links, self->shown, NULL);
    if (!visit_all(self, error))
        return NULL;

    g_autoptr(GPtrArray) clashes = rf_find_clashes(self->links);
    for (guint i = 0; i < count; i++) {
        const char *clash = clashes->pdata[i];
        if (clash) {
            add_problem(self, i, clash, FALSE);
            add_warning(self, i, clash);
        }
    }
    if (step)
        take_tables(self, (guint)index);
    return g_steal_pointer(&self->preview);
}

RfPreview *rf_previewer_preview(RfPreviewer *self, RfFlow *flow, const char *step,
                                const char *const *assignments, GCancellable *cancellable, GError **error)
{
    g_auto(Request) request = {self, rf_environment_new(flow, assignments, cancellable, error),
                               .may_read_standard_input = TRUE};
    return request.environment ? make_preview(&request, step, error) : NULL;
}

static void preview_in_thread(GTask *task, gpointer self, gpointer flow, GCancellable *cancellable)
{
    GError *error = NULL;
    g_auto(Request) request = {self, rf_environment_new(flow, NULL, cancellable, &error)};
    RfPreview *preview = request.environment
                             ? make_preview(&request, g_object_get_data(G_OBJECT(task), "step"), &error)
                             : NULL;
    if (preview)
        g_task_return_pointer(task, preview, rf_unref);
    else
        g_task_return_error(task, error);
}

void rf_previewer_preview_async(RfPreviewer *self, RfFlow *flow, const char *step, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);
    g_task_set_task_data(task, rf_flow_freeze(flow), g_object_unref);
    g_object_set_data_full(G_OBJECT(task), "step", g_strdup(step), g_free);
    g_task_run_in_thread(task, preview_in_thread);
}

RfPreview *rf_previewer_preview_finish(RfPreviewer *self, GAsyncResult *result, GError **error)
{
    g_return_val_if_fail(g_task_is_valid(result, self), NULL);
    return g_task_propagate_pointer(G_TASK(result), error);
}
