#include "plan/persistence.h"

#include "flow/fingerprint.h"
#include "plan/plan-private.h"
#include "store/results.h"

/* A result is found by its fingerprint, so flows that do the same share it. Beside it, each persisted step
 * notes the last one that it stored: that tells "edited since" from "never built". */

static char *result_path(const RfLinks *links, guint index, const RfWorkspace *workspace)
{
    /* A transparent step has the fingerprint of the one before it, but not its ports. */
    const RfLinkedStep *linked = &links->steps[index];
    g_autofree char *key =
        g_strconcat(linked->fingerprint, linked->flags & RF_STEP_TRANSPARENT ? "-passed" : "", NULL);
    return rf_results_path(workspace, key);
}

static char *note_path(const RfLinks *links, guint index, const RfWorkspace *workspace)
{
    return rf_workspace_note_path(workspace, "results", rf_flow_path(rf_links_flow(links)),
                                  links->steps[index].id);
}

static JsonNode *versions_of(RfLinks *links, guint index)
{
    g_autofree guint8 *lineage = rf_links_lineage(links, index);
    return rf_links_versions(links, lineage);
}

static gboolean never_reused(const RfLinkedStep *linked)
{
    return linked->is_volatile && !linked->max_age;
}

static void explain_absence(const RfLinks *links, guint index, const RfWorkspace *workspace,
                            RfResultStatus *status)
{
    g_autofree char *path = note_path(links, index, workspace);
    g_autoptr(JsonNode) note = rf_workspace_read_json(path);
    const char *last = rf_json_get_text(note, "fingerprint");
    gboolean edited = last && !g_str_equal(last, links->steps[index].fingerprint);
    status->state = edited ? RF_RESULT_STALE : RF_RESULT_NOT_BUILT;
    status->reason = g_strdup(edited ? RF_REASON_EDITED
                              : last ? "Its result was deleted from the workspace"
                                     : RF_REASON_NOT_STORED);
}

char *rf_result_staleness(const RfLinkedStep *linked, JsonNode *about, JsonNode *versions)
{
    char *reason = rf_versions_difference(rf_json_member(about, "versions"), versions);
    gint64 age = linked->environment->now - rf_json_get_integer(about, "created");
    if (!reason && g_strcmp0(rf_json_get_text(about, "riffle"), RF_VERSION) != 0)
        return g_strdup("Another version of Riffle stored it");
    return !reason && linked->max_age && ABS(age) > linked->max_age ? g_strdup("It is older than its max_age")
                                                                    : reason;
}

/* Returns the stored rows if they are fresh. */
static RfStoredRows *look_up(RfLinks *links, guint index, const RfWorkspace *workspace,
                             RfResultStatus *status)
{
    const RfLinkedStep *linked = &links->steps[index];
    g_autoptr(JsonNode) versions = versions_of(links, index);
    g_autofree char *path = result_path(links, index, workspace);
    status->needs_max_age = never_reused(linked);
    if (status->needs_max_age) {
        status->reason = g_strdup(RF_REASON_NEEDS_MAX_AGE);
        return NULL;
    }
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        explain_absence(links, index, workspace, status);
        return NULL;
    }
    status->state = RF_RESULT_STALE;
    g_autoptr(RfStoredRows) rows = rf_stored_rows_open(path, NULL);
    if (!rows) {
        status->reason = g_strdup("The stored copy is damaged");
        return NULL;
    }
    JsonNode *about = rf_stored_rows_about(rows);
    status->size = rf_stored_rows_size(rows);
    status->created = rf_json_get_integer(about, "created");
    status->seconds_saved = rf_json_get_seconds(about, "seconds");
    status->reason = rf_result_staleness(linked, about, versions);
    if (status->reason)
        return NULL;
    status->state = RF_RESULT_FRESH;
    return g_steal_pointer(&rows);
}

void rf_result_status_clear(RfResultStatus *status)
{
    g_clear_pointer(&status->reason, g_free);
}

RfResultStatus rf_result_status(RfLinks *links, guint step, const RfWorkspace *workspace)
{
    RfResultStatus status = {0};
    rf_unref(look_up(links, rf_links_rows_at(links, step, RF_PORT_MAIN).step, workspace, &status));
    return status;
}

static void use_result(RfPlan *plan, guint index)
{
    RfStepRecord *record = &plan->record->steps[index];
    g_auto(RfResultStatus) status = {0};
    g_autoptr(RfStoredRows) rows = look_up(plan->links, index, plan->options->workspace, &status);
    gint64 started = g_get_monotonic_time();
    if (plan->options->full_refresh || !rows) {
        record->reason = g_strdup(plan->options->full_refresh ? RF_REASON_FULL_REFRESH : status.reason);
    } else if (!rf_stored_rows_verify(rows, plan->options->executor.cancellable, NULL)) {
        record->reason = g_strdup("The stored copy is damaged");
    } else {
        g_autofree char *path = result_path(plan->links, index, plan->options->workspace);
        rf_results_touch(path);
        record->status = RF_STATUS_CACHED;
        record->rows_out = rf_stored_rows_count(rows, RF_PORT_MAIN);
        record->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
        plan->steps[index].stored = g_steal_pointer(&rows);
        plan->done[index] = TRUE;
    }
}

/* From the last step back, so that no result is checked which a later one makes needless. */
void rf_plan_use_results(RfPlan *plan)
{
    g_autofree guint8 *wanted = g_memdup2(plan->goals, plan->n_steps);
    for (guint i = plan->n_steps; i-- > 0;) {
        guint index = plan->links->order[i];
        const RfLinkedStep *linked = &plan->links->steps[index];
        if (wanted[index] && linked->persist && !linked->problem && !linked->loses_rows)
            use_result(plan, index);
        for (guint input = 0; wanted[index] && !plan->done[index] && input < linked->n_inputs; input++)
            wanted[linked->inputs[input].step] = TRUE;
    }
}

void rf_plan_warn_not_stored(RfPlan *plan, guint index, const GError *error)
{
    g_autofree char *message = g_strconcat("Its result was not stored. ", error->message, NULL);
    rf_plan_warn(plan, index, message);
}

void rf_plan_store_result(RfPlan *plan, GPtrArray *stage, guint index)
{
    const RfLinkedStep *linked = &plan->links->steps[index];
    RfPlanned *planned = &plan->steps[index];
    if (!linked->persist || !plan->options->workspace || plan->options->lenient || never_reused(linked))
        return;
    g_autoptr(GError) error = NULL;
    g_autofree char *path = result_path(plan->links, index, plan->options->workspace);
    planned->writer = rf_rows_writer_new(path, linked->n_ports, &error);
    if (!planned->writer)
        rf_plan_warn_not_stored(plan, index, error);
    for (guint port = 0; planned->writer && port < linked->n_ports; port++) {
        if (!rf_step_has_port(linked->step, port))
            continue;
        RfOperator *storing = rf_rows_writer_operator(planned->writer, port, planned->node->op, port);
        rf_stage_link(planned->node, port, rf_stage_add(stage, storing, NULL, TRUE), 0);
    }
}

static JsonNode *describe_result(RfPlan *plan, guint index)
{
    g_autofree guint8 *lineage = rf_links_lineage(plan->links, index);
    double seconds = 0;
    gint64 created = plan->links->steps[index].environment->now;
    for (guint i = 0; i < plan->n_steps; i++) {
        /* It is as old as the oldest result that went into it. */
        JsonNode *used =
            lineage[i] && plan->steps[i].stored ? rf_stored_rows_about(plan->steps[i].stored) : NULL;
        if (used && plan->links->steps[i].is_volatile)
            created = MIN(created, rf_json_get_integer(used, "created"));
        seconds += lineage[i] ? plan->record->steps[i].seconds : 0;
    }
    JsonObject *about = json_object_new();
    rf_json_set_text(about, "riffle", RF_VERSION);
    rf_json_set_integer(about, "created", created);
    rf_json_set_seconds(about, "seconds", seconds);
    json_object_set_member(about, "versions", rf_links_versions(plan->links, lineage));
    return rf_json_seal_object(about);
}

static gboolean commit_result(RfPlan *plan, guint index, GError **error)
{
    const RfWorkspace *workspace = plan->options->workspace;
    g_autoptr(JsonNode) about = describe_result(plan, index);
    g_autoptr(JsonNode) fingerprint = rf_json_new_text(plan->links->steps[index].fingerprint);
    g_autoptr(JsonNode) note = rf_json_with_member(NULL, "fingerprint", fingerprint);
    g_autofree char *path = result_path(plan->links, index, workspace);
    g_autofree char *noted = note_path(plan->links, index, workspace);
    return rf_rows_writer_commit(plan->steps[index].writer, about, error) &&
           rf_workspace_write_json(noted, note, error) && rf_results_trim(workspace, error) &&
           (g_file_test(path, G_FILE_TEST_EXISTS) ||
            rf_fail(error, RF_ERROR_LIMIT, "It is larger than the workspace's room for results (max_size)"));
}

void rf_plan_commit_results(RfPlan *plan)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        g_autoptr(GError) error = NULL;
        if (plan->steps[i].writer && plan->steps[i].complete && !commit_result(plan, i, &error))
            rf_plan_warn_not_stored(plan, i, error);
    }
}
