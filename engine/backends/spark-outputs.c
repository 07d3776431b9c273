/* Spark's rows go through the local writers, so an output has the bytes of a local run and lands as one does.
 */
#include "backends/spark-job.h"
#include "backends/spark-lines.h"
#include "flow/paths.h"

enum {
    MOST_ROWS_IN_ONE_PART = 200000
};

char *rf_spark_ordered(const char *columns, const char *view, const char *order, guint64 n_rows)
{
    if (n_rows > MOST_ROWS_IN_ONE_PART)
        return g_strdup_printf("SELECT %s FROM %s ORDER BY %s", columns, view, order);
    return g_strdup_printf("SELECT %s FROM (SELECT /*+ REPARTITION(1) */ * FROM %s) SORT BY %s", columns,
                           view, order);
}

/* Without a watermark, the table would be given its rows again. */
static gboolean check_increments(const RfLinks *links, guint index, GError **error)
{
    const RfLinkedStep *linked = &links->steps[index];
    if (linked->output_file || g_strcmp0(rf_step_get_text(linked->step, "if_exists"), "append") != 0)
        return TRUE;
    g_autofree guint8 *lineage = rf_links_lineage(links, index);
    for (guint i = 0; i < links->n_steps; i++)
        if (lineage[i] && rf_step_reads_increments(links->steps[i].step))
            return rf_fail(error, RF_ERROR_UNTRANSLATABLE,
                           "It appends what %s has gained since the last run, but Spark reads every row",
                           links->steps[i].described);
    return TRUE;
}

static RfOperator *bind_sink(const RfLinkedStep *linked, RfSchema *schema, GError **error)
{
    RfBinding binding = {linked->environment, linked->step, 1, &schema, linked->input_ids};
    return rf_binding_bind(&binding, error);
}

gboolean rf_spark_check_output(const RfSparkJob *job, guint index, GError **error)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    const RfSqlRelation *rows = rf_sql_script_relation(job->script, linked->inputs[0]);
    if (linked->tap)
        return rf_spark_check_draw(job, index, rows, error);
    g_autoptr(RfOperator) op = rows && linked->output_file ? bind_sink(linked, rows->schema, error) : NULL;
    return (op || !rows || !linked->output_file) && check_increments(job->links, index, error) &&
           (!rf_path_is_uri(linked->output_file) || rf_spark_check_parts(linked, error));
}

static gboolean write_here(RfSparkJob *job, guint index, const RfSqlRelation *rows, guint64 n_rows,
                           GError **error)
{
    RfPlan *plan = job->plan;
    g_auto(RfSparkParcel) parcel = rf_spark_exchange_parcel(job->exchange);
    g_autofree char *line = rf_lines_expression(rows);
    g_autofree char *query = rf_spark_ordered(line, rows->name, RF_SQL_ORDER, n_rows);
    g_autoptr(GPtrArray) parts =
        n_rows ? rf_spark_exchange_fetch(job->exchange, &parcel, query, error) : g_ptr_array_new();
    if (!parts)
        return FALSE;

    g_autoptr(GPtrArray) stage = rf_stage_new();
    g_autofree char *name = g_strconcat("Step ", job->links->steps[index].described, NULL);
    RfStageNode *reader = rf_stage_add(stage, rf_lines_reader_new(rows->schema, parts, n_rows), NULL, FALSE);
    RfStageNode *writer = rf_stage_add(stage, rf_ref(plan->steps[index].op), name, TRUE);
    rf_stage_link(reader, RF_PORT_MAIN, writer, 0);
    g_autoptr(RfExecutor) executor = rf_spark_job_run_here(job, stage, TRUE);
    rf_plan_record_outcome(plan, index, rf_node_outcome(writer->node));
    const GError *failure = rf_node_outcome(reader->node)->error;
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

static gboolean write_there(RfSparkJob *job, guint index, const RfSqlRelation *rows, guint64 n_rows,
                            GError **error)
{
    RfPlan *plan = job->plan;
    rf_unref(plan->steps[index].op);
    if (!(plan->steps[index].op = rf_spark_write_parts(job, index, rows, n_rows, error)))
        return FALSE;
    rf_plan_record_outcome(plan, index, &(RfOutcome){.ran = TRUE, .complete = TRUE, .rows_in = n_rows});
    if (plan->options->executor.progress)
        plan->options->executor.progress->rows_written += n_rows;
    return TRUE;
}

void rf_spark_write(RfSparkJob *job, guint index)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    RfSqlRelation rows = *rf_sql_script_relation(job->script, linked->inputs[0]);
    guint64 n_rows = job->steps[linked->inputs[0].step].counts[linked->inputs[0].port];
    RfBinding binding = {linked->environment, linked->step, 1, &rows.schema, linked->input_ids};
    gint64 started = g_get_monotonic_time();
    g_autoptr(GError) error = NULL;
    rf_spark_job_show(job, RF_SPARK_WRITING, index);
    if (!rf_plan_bind_step(job->plan, index, &binding))
        return;
    if ((linked->tap && !rf_spark_draw(job, index, &rows, &n_rows, &error)) ||
        !(rf_path_is_uri(linked->output_file) ? write_there : write_here)(job, index, &rows, n_rows, &error))
        rf_spark_job_fail(job, index, error);
    job->plan->record->steps[index].seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
}
