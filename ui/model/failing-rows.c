#include "model/failing-rows.h"

#include "model/background.h"
#include "model/session-private.h"
#include "steps/registry.h"

#define MOST_ROWS 10000

typedef struct {
    RfSampleRequest request;
    RfTrustCheck *trust;
    char *step; /* its id in its own flow */
    GCancellable *cancellable;
    RfFailingRowsFound found;
    RfPreview *preview;
} Search;

static gboolean make_rejecting(RfFlow **flow, const char *step, GError **error)
{
    g_autofree char *json = rf_flow_to_json(*flow);
    g_autoptr(RfFlow) copy =
        rf_flow_parse_leniently(json, strlen(json), rf_flow_path(*flow), rf_step_types(), error);
    return copy && g_set_object(flow, copy) &&
           rf_flow_set(copy, rf_flow_find(copy, step), "on_error", rf_json_new_text("reject"), error);
}

static gboolean search(gpointer data, GError **error)
{
    Search *self = data;
    RfSampleRequest *request = &self->request;
    request->trusted = rf_trust_check_passes(self->trust);
    if (!make_rejecting(request->edited ? &request->edited : &request->flow, self->step, error))
        return FALSE;
    g_autoptr(RfSampleJob) job = rf_sample_job_new(request);
    g_autoptr(RfSample) sample = rf_sample_job_execute(job, self->cancellable, error);
    if (!sample)
        return FALSE;
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    RfPreviewRequest look = {request->flow,  request->edited,         request->step,
                             RF_PORT_ERRORS, .store = request->store, .sample = sample->id};
    self->preview = rf_previewer_request(previewer, &look, self->cancellable, error);
    return self->preview &&
           (!self->preview->error || rf_fail(error, RF_ERROR_FLOW, "%s", self->preview->error));
}

static void on_searched(gpointer owner, gpointer data, const GError *error)
{
    const Search *self = data;
    if (!g_cancellable_is_cancelled(self->cancellable))
        self->found(owner, error ? NULL : self->preview->ports[RF_PORT_ERRORS],
                    !error && self->preview->whole, error);
}

static void clear_search(gpointer data)
{
    Search *self = data;
    g_object_unref(self->request.flow);
    g_clear_object(&self->request.edited);
    rf_unref(self->request.store);
    g_free((char *)self->request.step);
    rf_unref(self->trust);
    g_free(self->step);
    g_object_unref(self->cancellable);
    rf_unref(self->preview);
}

void rf_failing_rows_find(RfSession *session, GCancellable *cancellable, RfFailingRowsFound found,
                          gpointer owner)
{
    static const RfErrand errand = {sizeof(Search), search, on_searched, clear_search};
    RfSampleRequest request = {
        .flow = rf_flow_freeze(rf_session_root(session)->flow),
        .edited = session->outer ? rf_flow_freeze(session->flow) : NULL,
        .store = rf_sample_store_new(rf_session_workspace(session), NULL),
        .step = rf_session_dup_id(session, session->step),
        .port = "errors",
        .options = {RF_SAMPLE_FIRST, .rows = MOST_ROWS},
    };
    rf_errand_start(owner, &errand,
                    &(Search){request, rf_session_trust_check(session), g_strdup(rf_step_id(session->step)),
                              g_object_ref(cancellable), found});
}
