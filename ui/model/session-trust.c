/* Trust is for exactly what the user was shown, so it lapses with any edit to a script or a server, wherever
 * that came from. A command that is half typed is then never run. */

#include "jobs/trust.h"
#include "model/background.h"
#include "model/graph.h"
#include "model/session-private.h"

static gboolean may_need_trust(RfFlow *flow)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if ((rf_step_flags(step) & RF_STEP_NEEDS_TRUST) ||
            rf_graph_find_setting(rf_step_type(step), RF_SETTING_FLOW_PATH))
            return TRUE;
    }
    return FALSE;
}

struct RfTrustCheck {
    RfShared shared;
    RfWorkspace *workspace;
    RfFlow *flow, *edited; /* frozen */
    GPtrArray *allowed;
};

static void clear_check(gpointer data)
{
    RfTrustCheck *check = data;
    rf_unref(check->workspace);
    g_object_unref(check->flow);
    g_clear_object(&check->edited);
    g_ptr_array_unref(check->allowed);
}

RfTrustCheck *rf_session_trust_check(RfSession *self)
{
    RfSession *root = rf_session_root(self);
    if (!may_need_trust(root->flow))
        return NULL;
    RfTrustCheck *check = rf_shared_new(sizeof *check, clear_check);
    check->workspace = rf_ref(root->workspace);
    check->flow = rf_flow_freeze(root->flow);
    check->edited = self->outer ? rf_flow_freeze(self->flow) : NULL;
    check->allowed = g_ptr_array_copy(root->allowed, (GCopyFunc)(GCallback)g_strdup, NULL);
    return check;
}

GPtrArray *rf_trust_check_missing(const RfTrustCheck *check)
{
    if (!check)
        return g_ptr_array_new();
    GPtrArray *missing = rf_trust_missing(check->workspace, check->flow, check->edited);
    for (guint i = missing->len; i-- > 0;)
        if (g_ptr_array_find_with_equal_func(check->allowed, ((RfTrustRequest *)missing->pdata[i])->hash,
                                             g_str_equal, NULL))
            g_ptr_array_remove_index(missing, i);
    return missing;
}

gboolean rf_trust_check_passes(const RfTrustCheck *check)
{
    g_autoptr(GPtrArray) missing = rf_trust_check_missing(check);
    return missing->len == 0;
}

gboolean rf_session_is_trusted(RfSession *self)
{
    g_autoptr(RfTrustCheck) check = rf_session_trust_check(self);
    return rf_trust_check_passes(check);
}

gboolean rf_session_was_trusted(RfSession *self)
{
    return self->trusted;
}

typedef struct {
    RfWorkspace *workspace;
    RfFlow *flow;
    GPtrArray *requests;
} Grant;

static gboolean keep_grant(gpointer data, GError **error)
{
    const Grant *grant = data;
    return rf_trust_grant(grant->workspace, grant->flow, grant->requests, error);
}

static void on_kept(gpointer session, gpointer data, const GError *error)
{
    if (error)
        g_signal_emit_by_name(session, "told", error->message);
}

static void clear_grant(gpointer data)
{
    Grant *grant = data;
    rf_unref(grant->workspace);
    g_object_unref(grant->flow);
    g_ptr_array_unref(grant->requests);
}

void rf_session_trust(RfSession *self, GPtrArray *requests)
{
    static const RfErrand errand = {sizeof(Grant), keep_grant, on_kept, clear_grant};
    RfSession *root = rf_session_root(self);
    for (guint i = 0; i < requests->len; i++)
        g_ptr_array_add(root->allowed, g_strdup(((RfTrustRequest *)requests->pdata[i])->hash));
    rf_errand_start(self, &errand,
                    &(Grant){rf_ref(root->workspace), rf_flow_freeze(root->flow), g_ptr_array_ref(requests)});
    rf_session_refresh(root);
}
