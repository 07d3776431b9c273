/* Persisted results on Spark: Parquet in the profile's folder, a folder for each port. The workspace has a
 * note for each step that says where its last result is, and of what. */
#include "backends/spark-job.h"
#include "flow/fingerprint.h"
#include "flow/paths.h"

static char *results_folder(const RfSparkJob *job)
{
    g_autofree char *own = rf_workspace_path(job->plan->options->workspace, "spark", NULL);
    g_autofree char *folder = rf_spark_address(job->profile->folder ? job->profile->folder : own);
    return g_build_path("/", folder, "results", NULL);
}

static char *note_path(const RfSparkJob *job, guint index)
{

    g_autofree char *folder = results_folder(job);
    g_autofree char *part = g_strjoin("\n", job->links->steps[index].id, folder, NULL);
    return rf_workspace_note_path(job->plan->options->workspace, "spark",
                                  rf_flow_path(rf_links_flow(job->links)), part);
}

/* The files that Spark lists count as one for each source. */
static JsonNode *versions_of(RfSparkJob *job, guint index)
{
    g_autofree guint8 *lineage = rf_links_lineage(job->links, index);
    JsonNode *versions = rf_links_versions(job->links, lineage);
    for (guint i = 0; i < job->plan->n_steps; i++) {
        const RfLinkedStep *linked = &job->links->steps[i];
        if (!lineage[i] || !job->steps[i].version)
            continue;
        g_autofree char *path =
            rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
        g_autofree char *name = g_filename_display_name(path);
        g_autoptr(JsonNode) version = rf_json_new_text(job->steps[i].version);
        g_autoptr(JsonNode) before = versions;
        versions = rf_json_with_member(before, name, version);
    }
    return versions;
}

static char *find_staleness(RfSparkJob *job, guint index, JsonNode *note)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    g_autoptr(JsonNode) versions = versions_of(job, index);
    if (job->plan->options->full_refresh)
        return g_strdup(RF_REASON_FULL_REFRESH);
    if (linked->is_volatile && !linked->max_age)
        return g_strdup(RF_REASON_NEEDS_MAX_AGE);
    if (!rf_json_get_text(note, "address"))
        return g_strdup(RF_REASON_NOT_STORED);
    if (g_strcmp0(rf_json_get_text(note, "fingerprint"), linked->fingerprint) != 0)
        return g_strdup(RF_REASON_EDITED);
    return rf_result_staleness(linked, note, versions);
}

static char *view_of(RfSource port)
{
    return g_strdup_printf("stored%u_%u", port.step, port.port);
}

/* Caching reads every page, so damage shows while the step can still be computed instead. */
static gboolean read_port(RfSparkJob *job, RfSource port, const char *address, JsonNode *about)
{
    g_autofree char *view = view_of(port);
    g_autofree char *folder = g_strdup_printf("%s/%u", address, port.port);
    g_autofree char *literal = rf_spark_path_literal(folder, FALSE);
    rf_spark_tell(job->session,
                  "CREATE TEMPORARY VIEW %s USING parquet OPTIONS (path %s, "
                  "'parquet.page.verify-checksum.enabled' 'true')",
                  view, literal);
    rf_spark_tell(job->session, "CACHE TABLE %s", view);
    g_auto(GStrv) count = rf_spark_ask(job->session, NULL, "SELECT CAST(count(*) AS STRING) FROM %s", view);
    return count && *count && g_ascii_strtoll(*count, NULL, 10) == rf_json_get_integer(about, "rows");
}

static gboolean restore_port(RfSparkJob *job, RfSource port, JsonNode *about)
{
    g_autofree char *view = view_of(port);
    job->steps[port.step].counts[port.port] = (guint64)rf_json_get_integer(about, "rows");
    return rf_sql_script_restore(job->script, port, view, rf_json_member(about, "relation"), NULL) &&
           rf_spark_flush(job->session, NULL);
}

static gboolean restore(RfSparkJob *job, guint index, JsonNode *note)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    for (int read = FALSE; read <= TRUE; read++) {
        for (RfSource port = {index}; port.port < linked->n_ports; port.port++) {
            JsonNode *about = rf_json_element(rf_json_member(note, "ports"), port.port);
            if (rf_step_has_port(linked->step, port.port) &&
                !(read ? restore_port(job, port, about)
                       : read_port(job, port, rf_json_get_text(note, "address"), about)))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean rf_spark_restore(RfSparkJob *job, guint index)
{
    RfStepRecord *record = &job->plan->record->steps[index];
    if (!job->links->steps[index].persist || !job->plan->options->workspace)
        return FALSE;
    g_autofree char *path = note_path(job, index);
    g_autoptr(JsonNode) note = rf_workspace_read_json(path);
    gint64 started = g_get_monotonic_time();
    rf_spark_job_show(job, RF_SPARK_COMPUTING, index);
    g_free(record->reason);
    record->reason = find_staleness(job, index, note);
    if (!record->reason && !restore(job, index, note))
        record->reason = g_strdup("The stored copy is damaged, or gone");
    if (record->reason) {
        for (guint port = 0; port < job->links->steps[index].n_ports; port++)
            job->steps[index].counts[port] = RF_UNCOUNTED;
        return FALSE;
    }
    job->steps[index].restored = TRUE;
    job->steps[index].created = rf_json_get_integer(note, "created");
    record->status = RF_STATUS_CACHED;
    record->rows_out = job->steps[index].counts[RF_PORT_MAIN];
    record->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    rf_spark_job_publish_counts(job, index);
    return TRUE;
}

static JsonNode *tell_ports(RfSparkJob *job, guint index, const char *address)
{
    JsonArray *ports = json_array_new();
    for (RfSource port = {index}; port.port < job->links->steps[index].n_ports; port.port++) {
        const RfSqlRelation *rows = rf_sql_script_relation(job->script, port);
        JsonObject *about = json_object_new();
        if (rows) {
            g_autofree char *folder = g_strdup_printf("%s/%u", address, port.port);
            g_autofree char *literal = rf_sql_spark_text(folder);
            rf_spark_tell(job->session,
                          "INSERT OVERWRITE DIRECTORY USING parquet OPTIONS (path %s) SELECT * FROM %s",
                          literal, rows->name);
            rf_json_set_integer(about, "rows", (gint64)job->steps[index].counts[port.port]);
            json_object_set_member(about, "relation", rf_sql_relation_to_json(rows));
        }
        json_array_add_element(ports, rf_json_seal_object(about));
    }
    return rf_json_seal_array(ports);
}

/* It is as old as the oldest result that went into it. */
static gint64 find_age(const RfSparkJob *job, guint index)
{
    g_autofree guint8 *lineage = rf_links_lineage(job->links, index);
    gint64 created = job->links->steps[index].environment->now;
    for (guint i = 0; i < job->plan->n_steps; i++)
        if (lineage[i] && job->steps[i].restored && job->links->steps[i].is_volatile)
            created = MIN(created, job->steps[i].created);
    return created;
}

/* Only the workspace's own folder can have a path that is not plain, and that is deleted without Spark. */
static void delete_result(RfSparkJob *job, const char *address)
{
    g_autofree char *folder = results_folder(job);
    if (address && g_str_has_prefix(address, folder) && address[strlen(folder)] == '/' &&
        g_uuid_string_is_valid(address + strlen(folder) + 1))
        rf_spark_exchange_delete(job->exchange, address, NULL);
}

void rf_spark_store(RfSparkJob *job, guint index)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    const RfPlanOptions *options = job->plan->options;
    if (!options->workspace || options->lenient || (linked->is_volatile && !linked->max_age))
        return;
    g_autofree char *folder = results_folder(job);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *address = g_strjoin("/", folder, unique, NULL);
    g_autofree char *path = note_path(job, index);
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "riffle", RF_VERSION);
    rf_json_set_text(object, "fingerprint", linked->fingerprint);
    rf_json_set_text(object, "address", address);
    rf_json_set_integer(object, "created", find_age(job, index));
    json_object_set_member(object, "versions", versions_of(job, index));
    json_object_set_member(object, "ports", tell_ports(job, index, address));
    g_autoptr(JsonNode) note = rf_json_seal_object(object);
    g_autoptr(JsonNode) old = rf_workspace_read_json(path);
    g_autoptr(GError) error = NULL;
    rf_workspace_prepare(path, NULL);
    gboolean stored = rf_spark_flush(job->session, &error) && rf_workspace_write_json(path, note, &error);
    delete_result(job, stored ? rf_json_get_text(old, "address") : address);
    if (!stored)
        rf_plan_warn_not_stored(job->plan, index, error);
}
