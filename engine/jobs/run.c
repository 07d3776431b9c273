#include "jobs/run.h"

#include "flow/json.h"
#include "inspect/report-files.h"
#include "jobs/history.h"
#include "jobs/inspection-private.h"
#include "jobs/progress.h"
#include "plan/plan.h"
#include "plan/resources.h"

struct _RfRun {
    GObject parent;
    RfFlow *flow;
    RfRunOptions options;
    GStrv assignments;
    GStrv only;
    char *spark_profile;
    gboolean on_spark;
    RfSparkProgress spark_progress;
    RfProgress progress;
    _Atomic guint64 source_bytes;
    GHashTable *row_counters; /* as RfPlanOptions has them */
    RfRunRecord record;
    RfReport *report;
    char *report_path;
    GError *report_error;
};

G_DEFINE_FINAL_TYPE(RfRun, rf_run, G_TYPE_OBJECT)

static void rf_run_finalize(GObject *object)
{
    RfRun *self = RF_RUN(object);
    g_hash_table_unref(self->row_counters);
    rf_unref(self->options.workspace);
    g_object_unref(self->flow);
    g_strfreev(self->assignments);
    g_strfreev(self->only);
    g_free(self->spark_profile);
    rf_run_record_clear(&self->record);
    g_clear_object(&self->report);
    g_free(self->report_path);
    g_clear_error(&self->report_error);
    G_OBJECT_CLASS(rf_run_parent_class)->finalize(object);
}

static void rf_run_class_init(RfRunClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_run_finalize;
    g_signal_new("progress", RF_TYPE_RUN, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_run_init(RfRun *self)
{
}

RfRun *rf_run_new(RfFlow *flow, const RfRunOptions *options)
{
    RfRun *self = g_object_new(RF_TYPE_RUN, NULL);
    self->flow = rf_flow_freeze(flow);
    if (options)
        self->options = *options;
    self->assignments = g_strdupv((GStrv)self->options.assignments);
    self->only = g_strdupv((GStrv)self->options.only);
    self->spark_profile = g_strdup(self->options.spark_profile);
    self->on_spark = !self->options.sample.coefficient && rf_backend_is_spark(self->options.backend, flow);
    rf_ref(self->options.workspace);
    self->row_counters = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (guint i = 0; i < rf_flow_n_steps(self->flow); i++) {
        RfStep *step = rf_flow_step(self->flow, i);
        g_hash_table_insert(self->row_counters, (gpointer)rf_step_id(step),
                            g_new0(guint64, rf_step_n_ports(step)));
    }
    return self;
}

static void execute(RfRun *self, RfEnvironment *environment)
{
    RfSparkRequest spark = {self->options.workspace, self->spark_profile, &self->spark_progress};
    RfPlanOptions options = {
        .executor = rf_resources_for(environment, self->options.workers, self->options.memory),
        .only = (const char *const *)self->only,
        .unplanned = self->options.unplanned,
        .workspace = self->options.sample.coefficient ? NULL : self->options.workspace,
        .full_refresh = self->options.full_refresh,
        .sample = self->options.sample,
        .backend = self->on_spark ? rf_spark_compute : NULL,
        .backend_data = &spark,
        .source_bytes = &self->source_bytes,
        .row_counters = self->row_counters,
    };
    g_autofree char *outputs = rf_json_written(rf_flow_get_setting(self->flow, "outputs"));
    options.executor.all_or_nothing = g_strcmp0(outputs, "together") == 0;
    options.executor.progress = &self->progress;
    environment->trusted = TRUE;
    if (self->options.sample.coefficient) {
        g_autofree char *key = rf_workspace_key(rf_flow_path(self->flow), "");
        g_autofree char *folder = rf_workspace_path(self->options.workspace, "trials", key);
        rf_workspace_prepare(folder, NULL);
        environment->output_folder = g_steal_pointer(&folder);
    }
    g_autoptr(RfLinks) links = rf_links_new(environment, NULL);
    rf_plan_run(links, &options, &self->record);
    self->report = rf_inspect_run(links, &self->record, self->options.workspace);
    rf_unref(options.executor.budget);
}

const RfRunRecord *rf_run_execute(RfRun *self, GCancellable *cancellable)
{
    gint64 started = g_get_monotonic_time();
    self->record.started = g_get_real_time();
    g_autoptr(GError) error = NULL;
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(self->flow, (const char *const *)self->assignments, cancellable, &error);
    if (environment) {
        execute(self, environment);
    } else {
        self->record.error = g_strdup(error->message);
        self->report = rf_inspect_failure(self->flow, NULL, error->message);
    }
    self->record.seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    /* A workspace that cannot be written does not undo a run. */
    if (self->options.workspace && rf_flow_path(self->flow))
        rf_history_add(self->options.workspace, rf_flow_path(self->flow), &self->record, NULL);
    if (self->options.workspace && !self->record.cancelled)
        rf_report_files_add(self->options.workspace, self->report, &self->report_path, &self->report_error);
    return &self->record;
}

RfReport *rf_run_report(RfRun *self)
{
    return self->report;
}

const char *rf_run_report_path(RfRun *self, GError **error)
{
    if (self->report_error)
        g_propagate_error(error, g_error_copy(self->report_error));
    return self->report_path;
}

static void execute_in_thread(GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
    rf_run_execute(self, cancellable);
    g_task_return_boolean(task, TRUE);
}

void rf_run_start(RfRun *self, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);
    rf_report_progress(task);
    g_task_run_in_thread(task, execute_in_thread);
}

const RfRunRecord *rf_run_finish(RfRun *self, GAsyncResult *result)
{
    g_return_val_if_fail(g_task_is_valid(result, self), NULL);
    return &self->record;
}

double rf_run_progress(RfRun *self, guint64 *rows_written)
{
    guint64 total = self->source_bytes;
    guint64 done = self->progress.source_bytes;
    if (rows_written)
        *rows_written = self->progress.rows_written;
    if (self->on_spark)
        return rf_spark_progress_share(&self->spark_progress);
    return total ? (double)MIN(done, total) / (double)total : 0;
}

guint64 rf_run_rows(RfRun *self, const char *step, guint port)
{
    RfStep *found = rf_flow_find(self->flow, step);
    const _Atomic guint64 *counters = g_hash_table_lookup(self->row_counters, step);
    return found && port < rf_step_n_ports(found) ? counters[port] : 0;
}

const RfSparkProgress *rf_run_spark_progress(RfRun *self)
{
    return self->on_spark ? &self->spark_progress : NULL;
}
