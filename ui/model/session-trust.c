/* Trust is for exactly what the user was shown, so it lapses with any edit to a script or a server, wherever
 * that came from. A command that is half typed is then never run. */

#include "jobs/trust.h"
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

GPtrArray *rf_session_untrusted(RfSession *self)
{
    RfSession *root = rf_session_root(self);
    if (!may_need_trust(root->flow))
        return g_ptr_array_new();
    GPtrArray *missing = rf_trust_missing(root->workspace, root->flow, self->outer ? self->flow : NULL);
    for (guint i = missing->len; i-- > 0;)
        if (g_hash_table_contains(root->allowed, ((RfTrustRequest *)missing->pdata[i])->hash))
            g_ptr_array_remove_index(missing, i);
    return missing;
}

gboolean rf_session_is_trusted(RfSession *self)
{
    g_autoptr(GPtrArray) missing = rf_session_untrusted(self);
    return missing->len == 0;
}

void rf_session_trust(RfSession *self, const GPtrArray *requests)
{
    RfSession *root = rf_session_root(self);
    for (guint i = 0; i < requests->len; i++)
        g_hash_table_add(root->allowed, g_strdup(((RfTrustRequest *)requests->pdata[i])->hash));
    g_autoptr(GError) error = NULL;
    if (!rf_trust_grant(root->workspace, root->flow, requests, &error))
        g_signal_emit_by_name(self, "told", error->message);
    rf_session_refresh(root);
}
