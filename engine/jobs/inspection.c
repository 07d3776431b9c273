/* Gathers the evidence for an inspection, from previews and from runs. */
#include "jobs/inspection.h"

#include "jobs/history.h"
#include "jobs/inspection-private.h"
#include "jobs/sample.h"

enum {
    RUNS_COMPARED = 3
};

/* What rules may ask of the workspace. */
typedef struct {
    RfLinks *links;
    RfWorkspace *workspace;
    const RfRunRecord *own; /* the run that is inspected, which is not in the history yet; or NULL */
    GPtrArray *samples;     /* NULL until they are listed */
    RfHistoryReader history;
} Past;

static Past open_past(RfLinks *links, RfWorkspace *workspace, const RfRunRecord *own, GPtrArray *samples)
{
    Past past = {links, workspace, own, samples ? g_ptr_array_ref(samples) : NULL};
    rf_history_reader_init(&past.history, workspace, rf_flow_path(rf_links_flow(links)));
    return past;
}

static void clear_past(Past *self)
{
    g_clear_pointer(&self->samples, g_ptr_array_unref);
    rf_history_reader_clear(&self->history);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Past, clear_past)

static const GPtrArray *get_samples(gpointer data)
{
    Past *self = data;
    const char *path = rf_flow_path(rf_links_flow(self->links));
    if (!self->samples && self->workspace && path) {
        g_autoptr(RfSampleStore) store = rf_sample_store_new(self->workspace, path);
        self->samples = rf_samples_list(store, self->links);
    }
    return self->samples;
}

static const RfRunRecord *get_run(guint back, gpointer data)
{
    Past *self = data;
    if (self->own && !back--)
        return self->own;
    for (guint i = 0; i < RUNS_COMPARED; i++) {
        const RfRunRecord *run = rf_history_reader_get(&self->history, i);
        if (!run || (!run->on_sample && !back--))
            return run;
    }
    return NULL;
}

/* For the steps that are flagged in `valid`, or with NULL for all. */
static void take_from_run(RfEvidence *evidence, const RfLinks *links, const RfRunRecord *run,
                          const guint8 *valid)
{
    g_autofree guint8 *partial = g_new0(guint8, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfStepRecord *record = rf_record_of(links, i, run);
        partial[i] =
            run->on_sample || (record && !record->reason && rf_step_reads_increments(links->steps[i].step));
    }
    rf_links_flag_descendants(links, partial);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfStepRecord *record = !valid || valid[i] ? rf_record_of(links, i, run) : NULL;
        if (!record || (record->status != RF_STATUS_RAN && !record->measures))
            continue;
        evidence[i].record = record;
        evidence[i].measures = record->measures;
        evidence[i].counted = record->status == RF_STATUS_RAN;
        evidence[i].rows_out = record->rows_out;
        evidence[i].partial = partial[i];
    }
}

RfReport *rf_inspect_run(RfLinks *links, const RfRunRecord *record, RfWorkspace *workspace)
{
    g_autofree RfEvidence *evidence = g_new0(RfEvidence, links->n_steps + 1);
    for (guint i = 0; i < MIN(links->n_steps, record->n_steps); i++)
        evidence[i] = (RfEvidence){record->steps[i].schema, record->steps[i].bind_error};
    take_from_run(evidence, links, record, NULL);

    g_auto(Past) past = open_past(links, workspace, record, NULL);
    return rf_inspect_subject(&(RfSubject){links, evidence, get_samples, get_run, &past});
}

/* The steps whose previews may lack rows. */
static guint8 *flag_sampled(const RfPreview *preview)
{
    const RfLinks *links = preview->links;
    guint8 *sampled = g_new0(guint8, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        sampled[i] = rf_source_bytes(linked) > preview->sample_bytes ||
                     (linked->is_volatile && !linked->n_inputs) || rf_step_get_text(linked->step, "url") ||
                     g_strcmp0(rf_step_get_text(linked->step, "mode"), "run-only") == 0;
    }
    for (guint i = 0; preview->samples && i < preview->samples->len; i++) {
        RfSample *sample = preview->samples->pdata[i];
        guint step = rf_sample_source(sample, links).step;
        if (step != RF_NO_STEP && !sample->whole)
            sampled[step] = TRUE;
    }
    rf_links_flag_descendants(links, sampled);
    return sampled;
}

static RfReport *inspect_preview(const RfPreview *preview, const RfFullCheck *check, RfWorkspace *workspace)
{
    const RfLinks *links = preview->links;
    g_autofree RfEvidence *evidence = g_new0(RfEvidence, links->n_steps + 1);
    g_autofree guint8 *sampled = flag_sampled(preview);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfStepFacts *facts = &preview->facts[i];
        RfSource rows = rf_links_rows_at(links, i, RF_PORT_MAIN);
        evidence[i] = (RfEvidence){facts->n_ports ? facts->schemas[RF_PORT_MAIN] : NULL, facts->error,
                                   facts->measures, .partial = sampled[i]};
        evidence[i].counted =
            rf_preview_count(preview, links->steps[rows.step].id, rows.port, &evidence[i].rows_out);
    }
    g_auto(Past) past = open_past(preview->links, workspace, NULL, preview->samples);
    const RfRunRecord *records[] = {get_run(0, &past), check ? &check->record : NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(records); i++) {
        g_autofree guint8 *unchanged = records[i] ? rf_flag_unchanged_since(links, records[i]) : NULL;
        if (unchanged)
            take_from_run(evidence, links, records[i], unchanged);
    }
    for (guint i = 0; check && i < links->n_steps; i++)
        evidence[i].of_check = evidence[i].record == rf_record_of(links, i, &check->record);
    return rf_inspect_subject(&(RfSubject){links, evidence, get_samples, get_run, &past});
}

RfReport *rf_inspect(RfPreviewer *previewer, const RfPreviewRequest *request, const RfFullCheck *check,
                     GCancellable *cancellable, GError **error)
{
    RfPreviewRequest overview = {request->flow, request->edited, .assignments = request->assignments,
                                 .store = request->store};
    g_autoptr(RfPreview) preview = rf_previewer_request(previewer, &overview, cancellable, error);
    return preview ? inspect_preview(preview, check,
                                     request->store ? rf_sample_store_workspace(request->store) : NULL)
                   : NULL;
}

static void inspect_in_thread(GTask *task, gpointer previewer, gpointer request, GCancellable *cancellable)
{
    GError *error = NULL;
    RfReport *report =
        rf_inspect(previewer, request, g_object_get_data(G_OBJECT(task), "check"), cancellable, &error);
    if (report)
        g_task_return_pointer(task, report, g_object_unref);
    else
        g_task_return_error(task, error);
}

void rf_inspect_async(RfPreviewer *previewer, const RfPreviewRequest *request, RfFullCheck *check,
                      GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(previewer, cancellable, callback, data);
    g_task_set_task_data(task, rf_preview_request_copy(request), rf_preview_request_free);
    g_object_set_data_full(G_OBJECT(task), "check", rf_ref(check), rf_unref);
    g_task_run_in_thread(task, inspect_in_thread);
}

RfReport *rf_inspect_finish(RfPreviewer *previewer, GAsyncResult *result, GError **error)
{
    g_return_val_if_fail(g_task_is_valid(result, previewer), NULL);
    return g_task_propagate_pointer(G_TASK(result), error);
}
