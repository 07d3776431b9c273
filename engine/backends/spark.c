#include "backends/spark-job.h"

double rf_spark_progress_share(const RfSparkProgress *progress)
{
    guint n_steps = progress->n_steps;
    return n_steps ? (double)MIN(progress->steps_done, n_steps) / n_steps : 0;
}

static const char *flow_setting(RfFlow *flow, const char *name)
{
    JsonNode *value = rf_flow_get_setting(flow, name);
    return rf_json_is_empty(value) ? NULL : json_node_get_string(value);
}

gboolean rf_backend_is_spark(RfBackend backend, RfFlow *flow)
{
    return backend == RF_BACKEND_OF_FLOW ? g_strcmp0(flow_setting(flow, "backend"), "spark") == 0
                                         : backend == RF_BACKEND_SPARK;
}

const char *rf_spark_profile_name(const RfLinks *links, guint goal, const char *instead)
{
    gboolean is_output = goal != RF_NO_STEP && (links->steps[goal].flags & RF_STEP_OUTPUT);
    const char *own = is_output ? rf_step_get_text(links->steps[goal].step, "spark_profile") : NULL;

    const char *name = own && *own ? own
                       : instead   ? instead
                                   : flow_setting(rf_links_flow(links), "spark_profile");
    return name && *name ? name : NULL;
}

static RfSparkJob *find_job(GPtrArray *jobs, RfPlan *plan, const RfSparkRequest *request, const char *name,
                            GError **error)
{
    for (guint i = 0; i < jobs->len; i++)
        if (g_strcmp0(((RfSparkJob *)jobs->pdata[i])->profile->name, name) == 0)
            return jobs->pdata[i];
    g_autoptr(RfSparkProfile) profile = rf_spark_profiles_find(request->workspace, name, error);
    if (!profile || !rf_spark_exchange_check(profile, error))
        return NULL;
    g_ptr_array_add(jobs, rf_spark_job_new(plan, request, profile));
    return jobs->pdata[jobs->len - 1];
}

static gboolean share_out_goals(GPtrArray *jobs, RfPlan *plan, const RfSparkRequest *request, GError **error)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        if (!plan->goals[i])
            continue;
        const char *name = rf_spark_profile_name(plan->links, i, request->profile);
        RfSparkJob *job = find_job(jobs, plan, request, name, error);
        if (!job)
            return FALSE;
        job->goals[i] = TRUE;
        plan->record->steps[i].spark_profile = g_strdup(name);
    }
    return TRUE;
}

void rf_spark_compute(RfPlan *plan, gpointer request)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)rf_spark_job_free);
    g_autoptr(GError) error = NULL;
    plan->record->on_spark = TRUE;
    gboolean sound = share_out_goals(jobs, plan, request, &error);
    for (guint i = 0; !error && i < jobs->len; i++)
        sound &= rf_spark_job_rehearse(jobs->pdata[i]);
    if (!error && !sound)
        rf_fail(&error, RF_ERROR_FLOW, "Nothing was sent to Spark, as not every step can run there");
    if (error || !rf_spark_check_installed(&error)) {
        plan->record->error = g_strdup(error->message);
        return;
    }
    /* Each is dropped as soon as it is done, which gives its cluster back. */
    for (; jobs->len && !rf_plan_must_stop(plan); g_ptr_array_remove_index(jobs, 0))
        rf_spark_job_run(jobs->pdata[0]);
}
