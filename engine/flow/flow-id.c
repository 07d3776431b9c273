#include "flow/flow-id.h"

#include "base/file.h"
#include "flow/fingerprint.h"
#include "flow/flow-private.h"
#include "flow/json.h"

enum {
    DIGITS = 12
};

char *rf_flow_dup_id(RfFlow *flow, const char *path)
{
    g_autofree char *own = flow ? rf_json_written(rf_json_member(flow->header, "id")) : NULL;
    if (own && *own)
        return g_steal_pointer(&own);
    g_autofree char *resolved = path ? rf_file_resolve(path) : g_strdup("");
    g_autofree char *hash = rf_hash_text(resolved);
    return g_strndup(hash, DIGITS);
}
