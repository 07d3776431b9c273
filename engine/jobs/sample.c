#include "jobs/sample.h"

#include "jobs/ancestry.h"
#include "jobs/progress.h"
#include "jobs/sampler.h"
#include "jobs/scan.h"
#include "plan/resources.h"

struct _RfSampleJob {
    GObject parent;
    RfFlow *flow;
    RfFlow *edited;
    RfSampleStore *store;
    RfSample *draft; /* with the step, the port and the options */
    char *replaces;
    GStrv assignments;
    gboolean trusted;
    guint workers;
    GPtrArray *warnings;

    RfSparkProgress spark_progress;
    RfProgress progress;
    _Atomic guint64 source_bytes;
    _Atomic guint64 most_source_bytes; /* of a quick scan */
    _Atomic guint64 rows_seen;
};

G_DEFINE_FINAL_TYPE(RfSampleJob, rf_sample_job, G_TYPE_OBJECT)

static void rf_sample_job_finalize(GObject *object)
{
    RfSampleJob *self = RF_SAMPLE_JOB(object);
    g_object_unref(self->flow);
    g_clear_object(&self->edited);
    rf_unref(self->store);
    g_object_unref(self->draft);
    g_free(self->replaces);
    g_strfreev(self->assignments);
    g_ptr_array_unref(self->warnings);
    G_OBJECT_CLASS(rf_sample_job_parent_class)->finalize(object);
}

static void rf_sample_job_class_init(RfSampleJobClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_sample_job_finalize;
    g_signal_new("progress", RF_TYPE_SAMPLE_JOB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_sample_job_init(RfSampleJob *self)
{
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->most_source_bytes = G_MAXUINT64;
}

RfSampleJob *rf_sample_job_new(const RfSampleRequest *request)
{
    RfSampleJob *self = g_object_new(RF_TYPE_SAMPLE_JOB, NULL);
    self->flow = rf_flow_freeze(request->flow);
    self->edited = request->edited ? rf_flow_freeze(request->edited) : NULL;
    self->store = rf_ref(request->store);
    self->draft = rf_sample_new(&request->options);
    self->draft->step = g_strdup(request->step);
    self->draft->port = g_strdup(request->port);
    self->replaces = g_strdup(request->replaces);
    self->assignments = g_strdupv((GStrv)request->assignments);
    self->trusted = request->trusted;
    self->workers = request->workers;
    return self;
}

typedef struct {
    RfSampleJob *job;
    RfLinks *links;
    RfSource source;
    RfExtent room;
    RfPlanOptions options;
    RfRunRecord record;
    RfOperator *sampler;
    RfSparkDraw draw;
    RfSparkRequest spark;
} Taking;

static void clear_taking(Taking *self)
{
    rf_unref(self->sampler);
    rf_run_record_clear(&self->record);
    rf_unref(self->options.executor.budget);
    rf_links_free(self->links);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Taking, clear_taking)

static RfOperator *make_sampler(RfSchema *schema, gpointer data, GError **error)
{
    Taking *self = data;
    RfScope scope = rf_binding_scope(&(RfBinding){self->links->steps[self->source.step].environment}, schema);
    const RfSampleOptions *options = &self->job->draft->options;
    /* All the rows that come from Spark are the sample. */
    self->sampler = rf_sampler_new(options->on_spark ? &(RfSampleOptions){RF_SAMPLE_FIRST} : options,
                                   options->on_spark ? (RfExtent){G_MAXUINT64, G_MAXUINT64} : self->room,
                                   &scope, &self->job->rows_seen, error);
    if (!self->sampler)
        g_prefix_error(error, "It cannot be sampled so. ");
    return rf_ref(self->sampler);
}

static gboolean find_source(Taking *self, GError **error)
{
    RfSample *draft = self->job->draft;
    int step = rf_links_find(self->links, draft->step, error);
    int port = step >= 0 ? rf_find_port(self->links, (guint)step, draft->port, error) : -1;
    if (port < 0)
        return FALSE;
    const RfLinkedStep *linked = &self->links->steps[step];
    draft->step_title = g_strdup(rf_step_title(linked->step));
    self->source = rf_links_rows_at(self->links, (guint)step, (guint)port);
    if (linked->problem || (linked->is_subflow && !linked->n_inputs))
        return rf_fail(error, RF_ERROR_FLOW, "Step %s: %s", linked->described,
                       linked->problem ? linked->problem : "Its flow has no output step");
    return TRUE;
}

/* Notes the files' versions before they are read, so that one which changes meanwhile makes the sample stale.
 */
static gboolean look_at_sources(Taking *self, GError **error)
{
    g_autofree guint8 *lineage = rf_links_lineage(self->links, self->source.step);
    json_node_unref(rf_links_versions(self->links, lineage));
    guint n_sources = 0;
    for (guint i = 0; i < self->links->n_steps; i++) {
        const RfLinkedStep *linked = &self->links->steps[i];
        n_sources += lineage[i] && !linked->n_inputs;
        if (lineage[i] && (linked->flags & RF_STEP_NEEDS_TRUST) && !self->job->trusted)
            return rf_fail(
                error, RF_ERROR_TRUST,
                "Step %s: It runs a program or contacts a server, which needs your trust in this flow",
                linked->described);
    }
    if (self->job->draft->options.quick)
        self->job->most_source_bytes = n_sources * RF_QUICK_SCAN_BYTES;
    return TRUE;
}

static gboolean prepare(Taking *self, RfEnvironment *environment, GError **error)
{
    RfSampleJob *job = self->job;
    const RfSampleOptions *options = &job->draft->options;
    environment->trusted = job->trusted;
    environment->source_bytes = options->quick ? RF_QUICK_SCAN_BYTES : 0;
    self->links = rf_links_new(environment, job->edited);
    self->options = (RfPlanOptions){
        .executor = rf_resources_for(environment, job->workers, 0),
        .workspace = options->quick ? NULL : rf_sample_store_workspace(job->store),
        .source_bytes = &job->source_bytes,
    };
    self->options.executor.progress = &job->progress;
    self->room = (RfExtent){options->rows ? options->rows : G_MAXUINT64,
                            options->bytes ? options->bytes : RF_ROW_LIMITED_SAMPLE_BYTES};
    return rf_sample_options_check(options, error) &&
           (options->rows || options->bytes || rf_sample_size(job->flow, &self->room.bytes, error)) &&
           find_source(self, error) && look_at_sources(self, error);
}

static gboolean scan(Taking *self, GError **error)
{
    RfSampleJob *job = self->job;
    const RfSampleOptions *options = &job->draft->options;
    if (options->on_spark) {
        self->draw = (RfSparkDraw){options, self->room.rows, self->room.bytes, .warnings = job->warnings};
        self->spark = (RfSparkRequest){rf_sample_store_workspace(job->store), options->spark_profile,
                                       &job->spark_progress, &self->draw};
        self->options.backend = rf_spark_compute;
        self->options.backend_data = &self->spark;
    }
    if (!rf_scan(self->links, self->source, make_sampler, self, &self->options, &self->record, error))
        return FALSE;
    if (options->on_spark)
        job->rows_seen = self->draw.rows_seen;
    return TRUE;
}

static RfSample *store(Taking *self, GError **error)
{
    RfSampleJob *job = self->job;
    RfSample *draft = job->draft;
    for (guint i = 0; i < self->record.n_steps; i++)
        if (self->record.steps[i].warning)
            g_ptr_array_add(job->warnings, g_strdup(self->record.steps[i].warning));
    g_autoptr(RfTable) rows = rf_sampler_finish(self->sampler, &draft->whole, job->warnings, error);
    if (!rows)
        return NULL;
    draft->whole &= !draft->options.quick;
    draft->rows = rows->n_rows;
    draft->rows_seen = job->rows_seen;
    draft->created = g_get_real_time();
    JsonObject *description = rf_sample_describe(draft);
    rf_ancestry_describe(description, self->links, self->source, &self->record);
    g_autoptr(JsonNode) about = rf_json_seal_object(description);
    g_autofree char *id =
        rf_sample_store_add(job->store, job->replaces, rows, about, &self->options.executor, error);
    if (!id)
        return NULL;

    g_autoptr(GPtrArray) samples = rf_samples_list(job->store, self->links);
    RfSample *sample = rf_samples_find(samples, id, error);
    return sample ? g_object_ref(sample) : NULL;
}

RfSample *rf_sample_job_execute(RfSampleJob *self, GCancellable *cancellable, GError **error)
{
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(self->flow, (const char *const *)self->assignments, cancellable, error);
    g_auto(Taking) taking = {self};
    return environment && prepare(&taking, environment, error) && scan(&taking, error) ? store(&taking, error)
                                                                                       : NULL;
}

static void execute_in_thread(GTask *task, gpointer self, gpointer data, GCancellable *cancellable)
{
    GError *error = NULL;
    RfSample *sample = rf_sample_job_execute(self, cancellable, &error);
    if (sample)
        g_task_return_pointer(task, sample, g_object_unref);
    else
        g_task_return_error(task, error);
}

void rf_sample_job_start(RfSampleJob *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                         gpointer data)
{
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);
    /* A sample that was stored is reported, even if Cancel came just after. */
    g_task_set_check_cancellable(task, FALSE);
    rf_report_progress(task);
    g_task_run_in_thread(task, execute_in_thread);
}

RfSample *rf_sample_job_finish(RfSampleJob *self, GAsyncResult *result, GError **error)
{
    g_return_val_if_fail(g_task_is_valid(result, self), NULL);
    return g_task_propagate_pointer(G_TASK(result), error);
}

double rf_sample_job_progress(RfSampleJob *self, guint64 *rows_seen)
{
    guint64 total = MIN(self->source_bytes, self->most_source_bytes);
    guint64 done = self->progress.source_bytes;
    if (rows_seen)
        *rows_seen = self->rows_seen;
    if (self->draft->options.on_spark)
        return rf_spark_progress_share(&self->spark_progress);
    return total ? (double)MIN(done, total) / (double)total : 0;
}

const RfSparkProgress *rf_sample_job_spark_progress(RfSampleJob *self)
{
    return self->draft->options.on_spark ? &self->spark_progress : NULL;
}

const GPtrArray *rf_sample_job_warnings(RfSampleJob *self)
{
    return self->warnings;
}

RfSample *rf_samples_find(const GPtrArray *samples, const char *id, GError **error)
{
    for (guint i = 0; i < samples->len; i++)
        if (g_str_equal(((RfSample *)samples->pdata[i])->id, id))
            return samples->pdata[i];
    rf_fail(error, RF_ERROR_FLOW, "This flow has no sample “%s”", id);
    return NULL;
}
