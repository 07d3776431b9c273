/* Stand-ins for step types that this Riffle lacks, so that the editor can keep such steps. */
#include "flow/flow-private.h"

static RfOperator *refuse(RfBinding *binding, GError **error)
{
    rf_fail(error, RF_ERROR_FLOW, "This version of Riffle has no such step type. The step is saved as it is");
    return NULL;
}

const RfStepType *rf_unknown_step_type(const char *name)
{
    static GMutex lock;
    static GHashTable *types;
    static const RfSetting no_settings[] = {{NULL}};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (!types)
        types = g_hash_table_new(g_str_hash, g_str_equal);
    RfStepType *type = g_hash_table_lookup(types, name);
    if (!type) {
        char *kept = g_strdup(name);
        type = g_new(RfStepType, 1);
        *type = (RfStepType){
            .name = kept,
            .label = kept,
            .help = "A kind of step that this version of Riffle does not know.",
            .keywords = "",
            .category = RF_CATEGORY_FLOWS,
            .flags = RF_STEP_GOAL,
            .n_inputs = RF_ANY_INPUTS,
            .settings = no_settings,
            .bind = refuse,
        };
        g_hash_table_insert(types, kept, type);
    }
    return type;
}

gboolean rf_step_type_is_unknown(const RfStepType *type)
{
    return type->bind == refuse;
}
