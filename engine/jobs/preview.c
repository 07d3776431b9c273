#include "jobs/preview-private.h"
#include "jobs/sample.h"
#include "jobs/scan.h"
#include "plan/resources.h"

struct _RfPreviewer {
    GObject parent;
    _Atomic guint64 n_refreshes;
    GMutex lock; /* held for the whole of a preview */
    RfStepResults results;
    guint64 n_previews;
};

G_DEFINE_FINAL_TYPE(RfPreviewer, rf_previewer, G_TYPE_OBJECT)

static void rf_previewer_finalize(GObject *object)
{
    RfPreviewer *self = RF_PREVIEWER(object);
    rf_step_results_clear(&self->results);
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
    rf_step_results_init(&self->results);
}

RfPreviewer *rf_previewer_new(void)
{
    return g_object_new(RF_TYPE_PREVIEWER, NULL);
}

void rf_previewer_set_limit(RfPreviewer *self, gsize bytes)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    self->results.limit = bytes;
}

static void clear_facts(RfStepFacts *facts)
{
    for (guint port = 0; port < facts->n_ports; port++) {
        rf_unref(facts->schemas[port]);
        rf_unref(facts->tables[port]);
    }
    rf_unref(facts->right);
    g_free(facts->tables);
    g_free(facts->schemas);
    g_free(facts->counts);
    g_free(facts->error);
    rf_result_status_clear(&facts->result);
    g_clear_pointer(&facts->measures, g_array_unref);
    g_clear_pointer(&facts->detected, g_array_unref);
}

static void clear_preview(gpointer data)
{
    RfPreview *self = data;
    for (guint input = 0; input < self->n_inputs; input++)
        rf_unref(self->inputs[input]);
    for (guint port = 0; port < self->n_ports; port++)
        rf_unref(self->ports[port]);
    for (guint i = 0; self->facts && i < self->links->n_steps; i++)
        clear_facts(&self->facts[i]);
    g_free(self->facts);
    rf_links_free(self->links);
    g_free(self->inputs);
    g_free(self->ports);
    g_free(self->step);
    g_free(self->error);
    g_free(self->failed_step);
    g_ptr_array_unref(self->warnings);
    g_ptr_array_unref(self->samples);
    g_ptr_array_unref(self->usable);
    g_ptr_array_unref(self->used);
    g_hash_table_unref(self->problems);
}

static RfPreview *new_preview(const RfPreviewRequest *request, RfEnvironment *environment)
{
    RfPreview *self = rf_shared_new(sizeof *self, clear_preview);
    self->step = g_strdup(request->step);
    self->whole = TRUE;
    self->sample_bytes = environment->source_bytes;
    self->links = rf_links_new(environment, request->edited);
    self->samples = request->store ? rf_samples_list(request->store, self->links) : g_ptr_array_new();
    self->usable = g_ptr_array_new_with_free_func(g_object_unref);
    self->used = g_ptr_array_new_with_free_func(g_object_unref);
    self->warnings = g_ptr_array_new_with_free_func(g_free);
    self->problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return self;
}

const RfStepFacts *rf_preview_facts(const RfPreview *preview, const char *step)
{
    int index = rf_links_find(preview->links, step, NULL);
    return index >= 0 ? &preview->facts[index] : NULL;
}

gboolean rf_preview_count(const RfPreview *preview, const char *step, guint port, guint64 *rows)
{
    const RfStepFacts *facts = rf_preview_facts(preview, step);
    gboolean known = facts && port < facts->n_ports && facts->counts[port] >= 0;
    if (known)
        *rows = (guint64)facts->counts[port];
    return known;
}

static gboolean find_step(RfPreviewing *self, GError **error)
{
    const RfPreviewRequest *request = self->request;
    int index = rf_links_find(self->links, request->step, error);
    if (index < 0)
        return FALSE;
    const RfLinkedStep *linked = &self->links->steps[index];
    int port = request->port_name ? rf_find_port(self->links, (guint)index, request->port_name, error)
               : request->port < linked->n_ports ? (int)request->port
                                                 : RF_PORT_MAIN;
    self->step = (guint)index;
    self->preview->port = (guint)port;
    self->preview->n_inputs = rf_step_n_inputs(linked->step);
    self->preview->inputs = g_new0(RfTable *, self->preview->n_inputs + 1);
    return port >= 0;
}

static void free_visits(RfPreviewing *self)
{
    for (guint i = 0; i < self->links->n_steps; i++) {
        RfVisit *visit = &self->visits[i];
        for (guint port = 0; port < self->links->steps[i].n_ports; port++) {
            g_free(visit->stand_ins[port].key);
            rf_unref(visit->stand_ins[port].result);
        }
        g_free(visit->stand_ins);
        g_free(visit->key);
        g_free(visit->data_key);
        rf_unref(visit->result);
    }
    g_free(self->visits);
}

static GPtrArray *list_shown_tables(const RfPreview *preview)
{
    GPtrArray *tables = g_ptr_array_new_with_free_func(rf_unref);
    if (preview->n_ports)
        g_ptr_array_add(tables, rf_ref(preview->ports[preview->port]));
    if (preview->n_inputs && preview->error)
        g_ptr_array_add(tables, rf_ref(preview->inputs[0]));
    return tables;
}

static gboolean failed_at_a_glance(const RfPreviewing *self)
{
    for (guint i = 0; i < self->links->n_steps; i++) {
        const RfStepResult *result = self->visits[i].result;
        if (result && result->glanced && (result->error || result->run_error))
            return TRUE;
    }
    return FALSE;
}

/* NULL without an error if a step failed that may only have lacked a column which a glance did not find. */
static RfPreview *try_preview(RfPreviewer *previewer, const RfPreviewRequest *request, gboolean may_glance,
                              gboolean may_read_standard_input, GCancellable *cancellable, GError **error)
{
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(request->flow, request->assignments, cancellable, error);
    if (!environment || !rf_sample_size(request->flow, &environment->source_bytes, error))
        return NULL;
    g_autoptr(RfPreview) preview = new_preview(request, environment);
    RfPreviewing self = {request,
                         may_read_standard_input,
                         may_glance,
                         .results = &previewer->results,
                         .links = preview->links,
                         .step = RF_NO_STEP,
                         .preview = preview};
    if (request->step && !find_step(&self, error))
        return NULL;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&previewer->lock);
    self.number = ++previewer->n_previews;
    self.n_refreshes = previewer->n_refreshes;
    self.options = rf_resources_for(environment, 0, 0);
    self.visits = g_new0(RfVisit, self.links->n_steps + 1);
    rf_step_results_watch(self.results, NULL);
    rf_preview_find_path(&self);
    rf_preview_visit_steps(&self);
    gboolean ok = !g_cancellable_set_error_if_cancelled(cancellable, error) && !failed_at_a_glance(&self);
    if (ok) {
        rf_preview_report(&self);
        rf_step_results_watch(self.results, list_shown_tables(preview));
    }
    free_visits(&self);
    rf_unref(self.options.budget);
    return ok ? g_steal_pointer(&preview) : NULL;
}

static RfPreview *make_preview(RfPreviewer *previewer, const RfPreviewRequest *request,
                               gboolean may_read_standard_input, GCancellable *cancellable, GError **error)
{
    gboolean may_glance = request->lazy && !request->complete;
    GError *failure = NULL;
    RfPreview *preview =
        try_preview(previewer, request, may_glance, may_read_standard_input, cancellable, &failure);
    if (preview || !rf_succeeded(failure, error))
        return preview;
    return try_preview(previewer, request, FALSE, may_read_standard_input, cancellable, error);
}

RfPreview *rf_previewer_request(RfPreviewer *self, const RfPreviewRequest *request, GCancellable *cancellable,
                                GError **error)
{
    self->n_refreshes += request->refresh != FALSE;
    return make_preview(self, request, TRUE, cancellable, error);
}

RfPreviewRequest *rf_preview_request_copy(const RfPreviewRequest *request)
{
    RfPreviewRequest *copy = g_memdup2(request, sizeof *request);
    copy->flow = rf_flow_freeze(request->flow);
    copy->edited = request->edited ? rf_flow_freeze(request->edited) : NULL;
    copy->step = g_strdup(request->step);
    copy->port_name = g_strdup(request->port_name);
    copy->assignments = (const char *const *)g_strdupv((GStrv)request->assignments);
    copy->store = rf_ref(request->store);
    copy->sample = g_strdup(request->sample);
    return copy;
}

void rf_preview_request_free(gpointer data)
{
    RfPreviewRequest *copy = data;
    g_object_unref(copy->flow);
    g_clear_object(&copy->edited);
    g_free((char *)copy->step);
    g_free((char *)copy->port_name);
    g_strfreev((GStrv)copy->assignments);
    rf_unref(copy->store);
    g_free((char *)copy->sample);
    g_free(copy);
}

static void preview_in_thread(GTask *task, gpointer self, gpointer request, GCancellable *cancellable)
{
    GError *error = NULL;
    RfPreview *preview = make_preview(self, request, FALSE, cancellable, &error);
    if (preview)
        g_task_return_pointer(task, preview, rf_unref);
    else
        g_task_return_error(task, error);
}

void rf_previewer_request_async(RfPreviewer *self, const RfPreviewRequest *request, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer data)
{
    self->n_refreshes += request->refresh != FALSE;
    g_autoptr(GTask) task = g_task_new(self, cancellable, callback, data);
    g_task_set_task_data(task, rf_preview_request_copy(request), rf_preview_request_free);
    g_task_run_in_thread(task, preview_in_thread);
}

RfPreview *rf_previewer_preview_finish(RfPreviewer *self, GAsyncResult *result, GError **error)
{
    g_return_val_if_fail(g_task_is_valid(result, self), NULL);
    return g_task_propagate_pointer(G_TASK(result), error);
}
