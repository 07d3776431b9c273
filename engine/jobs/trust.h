#pragma once

#include "flow/flow.h"
#include "store/workspace.h"

/* Trust is kept in the workspace, for a flow file's path, as a hash of each thing that the user has allowed
 * the flow to run or contact. So a flow that was changed elsewhere is asked about again, if the change
 * matters. */

typedef struct {
    char *step; /* its id; "outer/inner" in a sub-flow */
    /* What it would do, in pairs: a heading that can be translated, and the flow's own text, which may have
     * many lines but never a password. */
    GStrv parts;
    char *hash;
} RfTrustRequest;

/* Of RfTrustRequest: all that the flow and its sub-flows would run or contact. It reads the sub-flows' files,
 * but for `edited`, which is as for rf_links_new(). */
GPtrArray *rf_trust_requests(RfFlow *flow, RfFlow *edited);
/* Those of them that the user has not allowed. The flow is trusted if there are none. */
GPtrArray *rf_trust_missing(const RfWorkspace *workspace, RfFlow *flow, RfFlow *edited);

/* Allows these requests, which the user has seen or made, for the flow at its present path. Nothing is kept
 * for a flow that has no path yet, so grant again after saving. */
gboolean rf_trust_grant(const RfWorkspace *workspace, RfFlow *flow, const GPtrArray *requests,
                        GError **error);
