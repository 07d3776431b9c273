#include "backends/spark-job.h"

enum {
    MOST_UNTALLIED = 16,
    /* Each question about a step computes it anew from the last cached one. */
    MOST_UNCACHED = 5,
};

RfSparkJob *rf_spark_job_new(RfPlan *plan, const RfSparkRequest *request, RfSparkProfile *profile)
{
    RfSparkJob *self = g_new(RfSparkJob, 1);
    *self = (RfSparkJob){plan,
                         plan->links,
                         request,
                         rf_ref(profile),
                         g_new0(guint8, plan->n_steps),
                         g_new0(RfSparkStep, plan->n_steps),
                         .untallied = g_array_new(FALSE, FALSE, sizeof(guint))};
    for (guint i = 0; i < plan->n_steps; i++) {
        guint n_ports = plan->links->steps[i].n_ports;
        self->steps[i] = (RfSparkStep){g_new(guint64, n_ports + 1), g_new0(guint, n_ports + 1)};
        for (guint port = 0; port <= n_ports; port++)
            self->steps[i].counts[port] = RF_UNCOUNTED;
    }
    return self;
}

void rf_spark_job_free(RfSparkJob *self)
{
    for (RfSparkStep *step = self->steps; step < self->steps + self->plan->n_steps; step++) {
        g_free(step->counts);
        g_free(step->n_readers);
        g_clear_pointer(&step->listed, g_ptr_array_unref);
        g_free(step->version);
    }
    g_clear_pointer(&self->script, rf_sql_script_free);
    rf_unref(self->exchange);
    rf_unref(self->session);
    rf_unref(self->profile);
    g_array_unref(self->untallied);
    g_free(self->steps);
    g_free(self->goals);
    g_free(self);
}

gboolean rf_spark_job_fail(RfSparkJob *self, guint index, const GError *error)
{
    RfRunRecord *record = self->plan->record;
    if (!self->session || !rf_spark_session_is_over(self->session))
        rf_plan_fail_step(self->plan, index, error->message);
    else if (!record->error && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        record->error = g_strdup(error->message);
    self->plan->lost[index] = TRUE;
    return FALSE;
}

void rf_spark_job_show(RfSparkJob *self, RfSparkPhase phase, guint index)
{
    RfStep *step = index == RF_NO_STEP ? NULL : self->links->steps[index].step;
    self->request->progress->step = step ? g_intern_string(rf_step_title(step)) : NULL;
    self->request->progress->phase = phase;
}

/* A subflow step's ports are counted at the output steps behind them. */
void rf_spark_job_publish_counts(RfSparkJob *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    guint shown = linked->parent == RF_NO_STEP ? index : linked->parent;
    const RfLinkedStep *outer = &self->links->steps[shown];
    GHashTable *all = self->plan->options->row_counters;
    _Atomic guint64 *counters =
        all && outer->parent == RF_NO_STEP ? g_hash_table_lookup(all, outer->id) : NULL;
    for (guint port = 0; counters && port < MIN(outer->n_ports, rf_step_n_ports(outer->step)); port++) {
        RfSource source = rf_links_rows_at(self->links, shown, port);
        if (source.step == index && self->steps[index].counts[source.port] != RF_UNCOUNTED)
            counters[port] = self->steps[index].counts[source.port];
    }
}

RfExecutor *rf_spark_job_run_here(RfSparkJob *self, GPtrArray *stage, gboolean writes)
{
    RfExecutorOptions options = self->plan->options->executor;
    options.progress = writes ? options.progress : NULL;
    RfExecutor *executor = rf_executor_new(&options);
    rf_stage_hand_over(stage, executor, FALSE);
    rf_executor_run(executor);
    return executor;
}

/* The steps that the goals which can still be reached need, back to the restored ones. */
static guint8 *find_wanted(RfSparkJob *self)
{
    guint n_steps = self->plan->n_steps;
    rf_links_flag_descendants(self->links, self->plan->lost);
    guint8 *wanted = g_new0(guint8, n_steps + 1);
    g_autofree guint8 *restored = g_new0(guint8, n_steps + 1);
    for (guint i = 0; i < n_steps; i++) {
        wanted[i] = self->goals[i] && !self->plan->lost[i] && self->links->steps[i].presence == RF_PRESENT;
        restored[i] = self->steps[i].restored;
    }
    rf_links_flag_ancestors(self->links, wanted, restored);
    for (guint i = 0; i < n_steps; i++)
        wanted[i] &= !restored[i];
    return wanted;
}

static gboolean is_lost(RfSparkJob *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    for (guint input = 0; input < linked->n_inputs; input++)
        self->plan->lost[index] |= self->plan->lost[linked->inputs[input].step];
    return self->plan->lost[index];
}

static gboolean is_sink(const RfLinkedStep *linked)
{
    return linked->tap || (linked->flags & RF_STEP_OUTPUT);
}

static gboolean is_source(const RfLinkedStep *linked)
{
    return !linked->n_inputs && rf_step_type(linked->step)->category == RF_CATEGORY_FILES;
}

/* A source whose columns come late is not bound twice, which could contact its server twice. */
static gboolean rehearse_source(RfSparkJob *self, guint index, GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (linked->flags & RF_STEP_NEEDS_SPARK)
        return rf_spark_check_files(self, index, error);
    if (!rf_spark_bind_source(self, index, NULL) || (linked->flags & RF_STEP_LATE_COLUMNS))
        return TRUE;
    for (guint port = RF_PORT_MAIN; port <= RF_PORT_ERRORS; port++) {
        RfSqlTexts texts = {"rehearsal", self->plan->steps[index].op->schemas[port]};
        if (rf_step_has_port(linked->step, port) &&
            !rf_sql_script_read(self->script, (RfSource){index, port}, &texts, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean rehearse_step(RfSparkJob *self, guint index, GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (is_sink(linked))
        return rf_spark_check_output(self, index, error);
    return is_source(linked) ? rehearse_source(self, index, error)
                             : rf_sql_script_add(self->script, index, error);
}

gboolean rf_spark_job_rehearse(RfSparkJob *self)
{
    g_autofree guint8 *wanted = find_wanted(self);
    g_autofree guint8 *refused = g_new0(guint8, self->plan->n_steps);
    self->script = rf_sql_script_new(self->links, NULL);
    for (guint i = 0; i < self->plan->n_steps; i++) {
        guint index = self->links->order[i];
        g_autoptr(GError) error = NULL;
        self->request->progress->n_steps += wanted[index];
        if (!wanted[index] || is_lost(self, index) || !rf_plan_check_step(self->plan, index) ||
            rehearse_step(self, index, &error))
            continue;
        rf_plan_fail_step(self->plan, index, error->message);
        refused[index] = g_error_matches(error, RF_ERROR, RF_ERROR_UNTRANSLATABLE);
        /* What follows a step that Spark lacks is still looked at, so that all such steps are named at once.
         */
        if (refused[index])
            self->plan->lost[index] = FALSE;
        else
            self->plan->record->steps[index].bind_error = g_strdup(error->message);
    }
    g_clear_pointer(&self->script, rf_sql_script_free);
    return !memchr(refused, TRUE, self->plan->n_steps);
}

static void tell(const char *statement, gpointer session)
{
    rf_spark_tell(session, "%s", statement);
}

static GStrv ask(const char *query, gpointer session, GError **error)
{
    return rf_spark_ask(session, error, "%s", query);
}

static gboolean submit(RfSparkJob *self, GError **error)
{
    RfEnvironment *environment = rf_links_environment(self->links);
    rf_spark_job_show(self, RF_SPARK_STARTING, RF_NO_STEP);
    self->session = rf_spark_session_new(self->profile, rf_flow_name(environment->flow), environment,
                                         self->request->progress, error);
    if (!self->session)
        return FALSE;
    self->exchange = rf_spark_exchange_new(self->session, self->profile, self->request->workspace);
    self->script = rf_sql_script_new(self->links, &(RfSqlSession){tell, ask, self->session});
    return rf_spark_flush(self->session, error);
}

static void list_source(RfSparkJob *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    g_autoptr(GError) error = NULL;
    rf_spark_job_show(self, RF_SPARK_COMPUTING, index);
    if (!rf_spark_list_files(self, index, &error)) {
        rf_spark_job_fail(self, index, error);
    } else if (!self->steps[index].listed->len && rf_step_get_boolean(linked->step, "ignore_missing") &&
               !self->request->draw) {
        rf_links_leave_out(self->links, index);
        rf_plan_warn_missing(self->plan, index);
    } else if (!self->steps[index].listed->len) {
        g_autofree char *path =
            rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
        g_autofree char *shown = g_filename_display_name(path);
        rf_fail(&error, RF_ERROR_FILE, "Spark finds no file with anything in it at %s", shown);
        rf_spark_job_fail(self, index, error);
    }
}

/* From the last step back, so that no result is read which a later one makes needless. */
static guint8 *settle_wanted(RfSparkJob *self)
{
    guint n_steps = self->plan->n_steps;
    guint8 *wanted = find_wanted(self);
    for (guint i = 0; i < n_steps && !rf_plan_must_stop(self->plan); i++)
        if (wanted[i] && (self->links->steps[i].flags & RF_STEP_NEEDS_SPARK))
            list_source(self, i);
    for (guint i = n_steps + 1; i-- > 0 && !rf_plan_must_stop(self->plan);) {
        guint index = i < n_steps ? self->links->order[i] : RF_NO_STEP;
        if (index == RF_NO_STEP || (wanted[index] && rf_spark_restore(self, index))) {
            g_free(wanted);
            wanted = find_wanted(self);
        }
    }
    for (guint i = 0; i < n_steps; i++)
        for (const RfSource *input = self->links->steps[i].inputs;
             wanted[i] && input < self->links->steps[i].inputs + self->links->steps[i].n_inputs; input++)
            self->steps[input->step].n_readers[input->port]++;
    return wanted;
}

/* A port's rows are counted as well as read, so even one reader is enough where they are costly to come by.
 */
static gboolean cache_ports(RfSparkJob *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    guint *uncached = &self->steps[index].n_uncached;
    for (guint input = 0; input < linked->n_inputs; input++)
        *uncached = MAX(*uncached, self->steps[linked->inputs[input].step].n_uncached + 1);
    gboolean costly = *uncached > MOST_UNCACHED || linked->persist || !(linked->flags & RF_STEP_ROW_WISE) ||
                      (linked->flags & RF_STEP_MATCHES);
    gboolean cached = FALSE;
    for (guint port = 0; port < linked->n_ports; port++) {
        const RfSqlRelation *relation = rf_sql_script_relation(self->script, (RfSource){index, port});
        if (!relation || self->steps[index].n_readers[port] < (costly ? 1 : 2))
            continue;
        rf_spark_tell(self->session, "CACHE LAZY TABLE %s", relation->name);
        cached = TRUE;
        *uncached = 0;
    }
    return cached;
}

static gboolean add_source(RfSparkJob *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (!(linked->flags & RF_STEP_NEEDS_SPARK))
        return rf_spark_bind_source(self, index, NULL) && rf_spark_add_source(self, index, NULL);
    return rf_step_type(linked->step)->flags & RF_STEP_NEEDS_SPARK ? rf_spark_read_parquet(self, index)
                                                                   : rf_spark_read_csv(self, index);
}

static void add_step(RfSparkJob *self, guint index)
{
    g_autoptr(GError) error = NULL;
    gint64 started = g_get_monotonic_time();
    gboolean source = is_source(&self->links->steps[index]);
    rf_spark_job_show(self, RF_SPARK_COMPUTING, index);
    if (source ? !add_source(self, index)
               : !rf_sql_script_add(self->script, index, &error) && !rf_spark_job_fail(self, index, error))
        return;
    gboolean cached = !source && cache_ports(self, index);
    if (!rf_spark_flush(self->session, &error) && !rf_spark_job_fail(self, index, error))
        return;
    self->plan->record->steps[index].seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    g_array_append_val(self->untallied, index);
    if (cached || self->links->steps[index].persist || self->untallied->len >= MOST_UNTALLIED)
        rf_spark_tally(self);
    if (self->links->steps[index].persist && !is_lost(self, index))
        rf_spark_store(self, index);
}

void rf_spark_job_run(RfSparkJob *self)
{
    RfPlan *plan = self->plan;
    g_autoptr(GError) error = NULL;
    g_autofree guint8 *due = find_wanted(self);
    if (!memchr(due, TRUE, plan->n_steps))
        return;
    if (!submit(self, &error)) {
        if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
            plan->record->error = g_strdup(error->message);
        return;
    }
    g_autofree guint8 *wanted = settle_wanted(self);
    for (guint i = 0; i < plan->n_steps; i++)
        self->request->progress->steps_done += due[i] && !wanted[i];
    for (int sinks = FALSE; sinks <= TRUE; sinks++) {
        for (guint i = 0; i < plan->n_steps && !rf_plan_must_stop(plan); i++) {
            guint index = self->links->order[i];
            if (!wanted[index] || is_sink(&self->links->steps[index]) != sinks)
                continue;
            if (!is_lost(self, index))
                (sinks ? rf_spark_write : add_step)(self, index);
            self->request->progress->steps_done++;
        }
        if (!rf_plan_must_stop(plan))
            rf_spark_tally(self);
    }
}
