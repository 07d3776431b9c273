/* Hands Spark the rows that the local readers give, so that they are typed exactly as in a local run. */
#include "backends/spark-job.h"
#include "backends/spark-lines.h"
#include "steps/files/file-source.h"

enum {
    N_PORTS = RF_PORT_ERRORS + 1
};

gboolean rf_spark_bind_source(RfSparkJob *job, guint index, const GPtrArray *remote_files)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    if (remote_files)
        g_clear_pointer(&job->plan->steps[index].op, rf_unref);
    RfBinding binding = {linked->environment, linked->step, .remote_files = remote_files};
    return job->plan->steps[index].op || rf_plan_bind_step(job->plan, index, &binding);
}

typedef struct {
    RfSparkJob *job;
    guint index;
    const RfSparkOwnRows *own;
    RfOperator *source;
    RfOperator *writers[N_PORTS]; /* NULL where no rows are read here */
    RfSparkParcel parcels[N_PORTS];
} Handing;

static void clear_handing(Handing *self)
{
    rf_unref(self->source);
    for (guint port = 0; port < N_PORTS; port++) {
        rf_unref(self->writers[port]);
        rf_spark_parcel_clear(&self->parcels[port]);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handing, clear_handing)

static GHashTable *number_files(const RfFileSource *source)
{
    GHashTable *numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (gsize i = 0; i < source->files->len; i++)
        g_hash_table_insert(numbers, ((RfSourceFile *)source->files->pdata[i])->name,
                            GSIZE_TO_POINTER(i + 1));
    return numbers;
}

/* The lines that stand for Spark's own rows were not blank in the file. */
static void correct_remarks(const Handing *self, const RfOutcome *outcome)
{
    for (guint i = 0; outcome->remarks && i < outcome->remarks->len; i++) {
        RfRemark *remark = &g_array_index(outcome->remarks, RfRemark, i);
        if (!g_str_has_prefix(remark->one, "blank row"))
            continue;
        remark->count -= MIN(remark->count, self->own->blank_lines);
        if (!remark->count)
            g_array_remove_index(outcome->remarks, i);
        break;
    }
    if (outcome->remarks && outcome->rows_out)
        g_array_append_vals(
            outcome->remarks,
            &(RfRemark){"row read on this computer", "rows read on this computer", outcome->rows_out}, 1);
}

static gboolean read_here(Handing *self)
{
    RfPlan *plan = self->job->plan;
    const RfLinkedStep *linked = &plan->links->steps[self->index];
    g_autoptr(GPtrArray) stage = rf_stage_new();
    g_autofree char *name = g_strconcat("Step ", linked->described, NULL);
    g_autoptr(GHashTable) files = self->own ? number_files((RfFileSource *)self->source) : NULL;
    RfStageNode *source = rf_stage_add(stage, rf_ref(self->source), name, FALSE);
    for (guint port = 0; port < N_PORTS && rf_step_has_port(linked->step, port); port++) {
        self->parcels[port] = rf_spark_exchange_parcel(self->job->exchange);
        self->writers[port] = rf_lines_writer_new(self->parcels[port].here, files);
        rf_stage_link(source, port, rf_stage_add(stage, rf_ref(self->writers[port]), NULL, TRUE), 0);
    }
    g_autoptr(RfExecutor) executor = rf_spark_job_run_here(self->job, stage, FALSE);
    const RfOutcome *outcome = rf_node_outcome(source->node);
    if (self->own && self->own->blank_lines)
        correct_remarks(self, outcome);
    rf_plan_record_outcome(plan, self->index, outcome);
    for (guint i = 1; i < stage->len; i++) {
        const RfOutcome *written = rf_node_outcome(((RfStageNode *)stage->pdata[i])->node);
        if (written->error)
            rf_plan_fail_step(plan, self->index, written->error->message);
        plan->lost[self->index] |= !written->complete;
        if (!self->own || i - 1 == RF_PORT_ERRORS)
            self->job->steps[self->index].counts[i - 1] = written->rows_in;
    }
    return !plan->lost[self->index];
}

static gboolean add_port(Handing *self, guint port, GError **error)
{
    RfSparkJob *job = self->job;
    RfSchema *schema = self->source->schemas[port];
    guint n_columns = rf_schema_length(schema);
    g_autofree guint8 *mismatches = g_new0(guint8, n_columns + 1);
    g_autoptr(GString) query = g_string_new(NULL);
    if (self->writers[port]) {
        if (!rf_spark_exchange_send(job->exchange, &self->parcels[port], error))
            return FALSE;
        g_autofree char *lines = g_strdup_printf("lines%u_%u", self->index, port);
        g_autofree char *path = rf_spark_path_literal(self->parcels[port].there, FALSE);
        g_autofree char *read = rf_lines_writer_query(self->writers[port], lines, n_columns, mismatches);
        rf_spark_tell(job->session, "CREATE TEMPORARY VIEW %s USING text OPTIONS (path %s, lineSep '\\n')",
                      lines, path);
        g_string_append(query, read);
    }
    if (self->own && self->own->query && port == RF_PORT_MAIN) {
        g_string_append(g_string_append(query, query->len ? " UNION ALL " : ""), self->own->query);
        for (guint column = 0; self->own->mismatches && column < n_columns; column++)
            mismatches[column] |= self->own->mismatches[column];
    }
    g_autofree char *view = g_strdup_printf("source%u_%u", self->index, port);
    rf_spark_tell(job->session, "CREATE TEMPORARY VIEW %s AS %s", view, query->str);
    rf_spark_tell(job->session, "CACHE LAZY TABLE %s", view);
    RfSqlTexts texts = {view, schema, .may_mismatch = mismatches, .has_origin = TRUE};
    return rf_sql_script_read(job->script, (RfSource){self->index, port}, &texts, error);
}

gboolean rf_spark_add_source(RfSparkJob *job, guint index, const RfSparkOwnRows *own)
{
    RfStep *step = job->links->steps[index].step;
    g_auto(Handing) self = {job, index, own, g_steal_pointer(&job->plan->steps[index].op)};
    rf_spark_job_show(job, RF_SPARK_SENDING, index);
    if (!(rf_step_type(step)->flags & RF_STEP_NEEDS_SPARK) && !read_here(&self))
        return FALSE;
    rf_spark_job_show(job, RF_SPARK_COMPUTING, index);
    RfStepRecord *record = &job->plan->record->steps[index];
    if (rf_step_reads_increments(step) && !record->reason)
        record->reason = g_strdup("A run on Spark reads every row");
    g_autoptr(GError) error = NULL;
    for (guint port = 0; port < N_PORTS && rf_step_has_port(step, port); port++)
        if (!add_port(&self, port, &error))
            return rf_spark_job_fail(job, index, error);
    return TRUE;
}
