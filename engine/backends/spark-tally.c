/* What Spark is asked about steps for the run's record: rows, row errors, and measures for inspection. */
#include "backends/spark-job.h"
#include "flow/mentions.h"
#include "steps/measures.h"
#include "table/watch.h"

typedef enum {
    ROWS,
    ROW_ERRORS,
    MEASURE,
} Subject;

/* One row of a query, with a count and a text. */
typedef struct {
    guint step;
    Subject subject;
    guint port;
    const char *measure;
    const char *column;
    char *query; /* for `n` and `message` */
    guint64 count;
    char *text;
} Question;

static void clear_question(gpointer data)
{
    g_free(((Question *)data)->query);
    g_free(((Question *)data)->text);
}

static gboolean is_any(const RfLinkedStep *linked, const char *const *types)
{
    return g_strv_contains(types, rf_step_type(linked->step)->name);
}

/* But for those that it rejects. */
static gboolean passes_every_row(const RfLinkedStep *linked)
{
    return linked->n_inputs == 1 &&
           is_any(linked, (const char *[]){"formula", "select", "rename", "convert", "clean", "fill", "sort",
                                           "window", "comment", "input", "output", NULL});
}

/* The port of a join or a lookup with keys that has its unmatched left rows; or -1. */
static int unmatched_port(const RfLinkedStep *linked)
{
    gboolean crosses = is_any(linked, (const char *[]){"join", NULL}) &&
                       g_str_equal(rf_step_get_text(linked->step, "kind"), "cross");
    return (linked->flags & RF_STEP_MATCHES) && !crosses ? RF_PORT_EXTRA : -1;
}

typedef struct {
    RfSparkJob *job;
    guint step;
    GArray *questions;
    guint first; /* of this step's */
} Asking;

static const RfSqlRelation *input_of(const Asking *self, guint input)
{
    return rf_sql_script_relation(self->job->script, self->job->links->steps[self->step].inputs[input]);
}

static const char *ask_about_mismatches(const char *name, guint input, gpointer data)
{
    Asking *self = data;
    const RfSqlRelation *rows =
        input < self->job->links->steps[self->step].n_inputs ? input_of(self, input) : NULL;
    int column = rows ? rf_schema_find(rows->schema, name, NULL) : -1;
    if (column < 0 || !rows->cells[column].may_mismatch)
        return NULL;
    Question question = {self->step, MEASURE,
                         .measure = input ? RF_MEASURE_MISMATCHED_RIGHT : RF_MEASURE_MISMATCHED,
                         .column = rf_schema_field(rows->schema, (guint)column)->name};
    for (guint i = self->first; i < self->questions->len; i++) {
        const Question *asked = &g_array_index(self->questions, Question, i);
        if (asked->column == question.column && g_str_equal(asked->measure, question.measure))
            return NULL;
    }
    g_autofree char *written = rf_sql_cell_written(&rows->cells[column]);
    g_autofree char *mismatched = rf_sql_cell_is_mismatched(&rows->cells[column]);
    question.query =
        g_strdup_printf("SELECT count(*) AS n, min_by(%s, " RF_SQL_ORDER ") AS message FROM %s WHERE %s",
                        written, rows->name, mismatched);
    g_array_append_val(self->questions, question);
    return NULL;
}

/* The keys of one side that repeat, with their rows and the first key's text. NULL unless its columns have
 * the types of the other side's. */
static char *repeated_keys(const Asking *self, const GArray *keys, guint side, const char **first_name)
{
    const RfSqlRelation *rows[] = {input_of(self, 0), input_of(self, 1)};
    g_autoptr(GString) parts = g_string_new(NULL);
    g_autoptr(GString) present = g_string_new("true");
    g_autofree char *example = NULL;
    for (guint i = 0; i < keys->len; i++) {
        const RfEntry *key = &g_array_index(keys, RfEntry, i);
        int columns[] = {rf_schema_find(rows[0]->schema, key->name, NULL),
                         rf_schema_find(rows[1]->schema, key->value, NULL)};
        if (columns[0] < 0 || columns[1] < 0 ||
            rows[0]->cells[columns[0]].type != rows[1]->cells[columns[1]].type)
            return NULL;
        const RfSqlCell *cell = &rows[side]->cells[columns[side]];
        g_autofree char *written = rf_sql_cell_written(cell);
        gboolean folds = cell->type == RF_TYPE_TEXT &&
                         rf_step_get_boolean(self->job->links->steps[self->step].step, "ignore_case");
        g_string_append_printf(parts, "%s%s(%s)", i ? ", " : "", folds ? "lower" : "", written);
        g_string_append_printf(present, " AND %s <> ''", written);
        if (!i) {
            example = g_steal_pointer(&written);
            *first_name = rf_schema_field(rows[0]->schema, (guint)columns[0])->name;
        }
    }
    return g_strdup_printf(
        "SELECT array(%s) AS keyed, count(*) AS times, min(%s) AS example FROM %s WHERE %s "
        "GROUP BY 1 HAVING count(*) > 1",
        parts->str, example, rows[side]->name, present->str);
}

static void ask_about_repeats(Asking *self)
{
    RfStep *step = self->job->links->steps[self->step].step;
    if (!g_str_equal(rf_step_type(step)->name, "join") ||
        g_strv_contains((const char *[]){"semi", "anti", "cross", NULL}, rf_step_get_text(step, "kind")))
        return;
    g_autoptr(GArray) keys = rf_step_get_entries(step, "on");
    Question question = {self->step, MEASURE, .measure = RF_MEASURE_REPEATED_KEYS};
    g_autofree char *left = keys->len ? repeated_keys(self, keys, 0, &question.column) : NULL;
    g_autofree char *right = left ? repeated_keys(self, keys, 1, &question.column) : NULL;
    if (!right)
        return;
    question.query =
        g_strdup_printf("SELECT coalesce(sum(times - 1), 0) AS n, min(example) AS message FROM (%s) "
                        "LEFT SEMI JOIN (%s) USING (keyed)",
                        left, right);
    g_array_append_val(self->questions, question);
}

static void add_questions(RfSparkJob *job, guint index, GArray *questions)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    Asking asking = {job, index, questions, questions->len};
    const char *errors = linked->n_inputs ? rf_sql_script_errors(job->script, index) : NULL;
    if (errors)
        g_array_append_vals(questions, &(Question){index, ROW_ERRORS, .query = g_strdup(errors)}, 1);
    for (guint port = 0; port < linked->n_ports; port++) {
        const RfSqlRelation *rows = rf_sql_script_relation(job->script, (RfSource){index, port});
        gboolean wanted = port == RF_PORT_MAIN
                              ? !passes_every_row(linked)
                              : job->steps[index].n_readers[port] || linked->persist ||
                                    (!job->request->draw && (int)port == unmatched_port(linked));
        if (!rows || !wanted || job->steps[index].counts[port] != RF_UNCOUNTED)
            continue;
        char *query = g_strconcat("SELECT count(*) AS n, '' AS message FROM ", rows->name, NULL);
        g_array_append_vals(questions, &(Question){index, ROWS, port, .query = query}, 1);
    }
    if (job->request->draw)
        return;
    if (!is_any(linked, (const char *[]){"select", "rename", NULL}))
        rf_step_visit_mentions(linked->step, ask_about_mismatches, &asking);
    ask_about_repeats(&asking);
}

static gboolean ask(RfSparkJob *job, GArray *questions, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (guint i = 0; i < questions->len; i++)
        g_string_append_printf(sql,
                               "%sSELECT concat_ws(' ', '%u', CAST(n AS STRING), hex(message)) FROM (%s)",
                               i ? " UNION ALL " : "", i, g_array_index(questions, Question, i).query);
    g_auto(GStrv) answers =
        questions->len ? rf_spark_ask(job->session, error, "%s", sql->str) : g_new0(char *, 1);
    if (!answers)
        return FALSE;
    for (GStrv answer = answers; *answer; answer++) {
        char *rest = NULL;
        guint64 number = g_ascii_strtoull(*answer, &rest, 10);
        if (number >= questions->len)
            continue;
        Question *question = &g_array_index(questions, Question, number);
        question->count = g_ascii_strtoull(rest, &rest, 10);
        g_free(question->text);
        question->text = rf_spark_unhex(g_strchug(rest));
    }
    for (guint i = 0; i < questions->len; i++)
        if (!g_array_index(questions, Question, i).text)
            return rf_fail(error, RF_ERROR_DATA, "Spark did not say how many rows it has");
    return TRUE;
}

static void add_measure(RfStepRecord *record, const char *name, const char *column, guint64 count,
                        const char *example)
{
    if (!count || rf_step_record_measure(record, name, column))
        return;
    if (!record->measures)
        record->measures = rf_measures_new();
    RfMeasure measure = {name, g_strdup(column), count, example ? rf_example_new(rf_text(example)) : NULL};
    g_array_append_val(record->measures, measure);
}

static void settle_errors(RfSparkJob *job, const Question *answer)
{
    RfStepRecord *record = &job->plan->record->steps[answer->step];
    RfOnError on_error = rf_step_on_error(job->links->steps[answer->step].step);
    if (on_error == RF_ON_ERROR_REJECT)
        record->rejected = answer->count;
    else if (on_error == RF_ON_ERROR_EMPTY || job->plan->options->lenient)
        record->emptied = answer->count;
    if (on_error == RF_ON_ERROR_STOP && answer->count)
        (job->plan->options->lenient ? rf_plan_warn : rf_plan_fail_step)(job->plan, answer->step,
                                                                         answer->text);
}

static guint64 count_input(const RfSparkJob *job, guint index, guint input)
{
    RfSource source = job->links->steps[index].inputs[input];
    return job->steps[source.step].counts[source.port];
}

static void record_step(RfSparkJob *job, guint index, const GArray *answers)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    RfStepRecord *record = &job->plan->record->steps[index];
    guint64 *counts = job->steps[index].counts;
    for (guint input = 0; input < linked->n_inputs; input++)
        job->plan->lost[index] |= job->plan->lost[linked->inputs[input].step];
    if (job->plan->lost[index])
        return;
    record->status = RF_STATUS_RAN;
    for (guint i = 0; i < answers->len; i++) {
        const Question *answer = &g_array_index(answers, Question, i);
        if (answer->step == index && answer->subject == ROWS)
            counts[answer->port] = answer->count;
        else if (answer->step == index && answer->subject == ROW_ERRORS)
            settle_errors(job, answer);
        else if (answer->step == index)
            add_measure(record, answer->measure, answer->column, answer->count, answer->text);
    }
    record->rows_in = 0;
    for (guint input = 0; input < linked->n_inputs; input++)
        record->rows_in += count_input(job, index, input);
    if (passes_every_row(linked))
        counts[RF_PORT_MAIN] = record->rows_in - record->rejected;
    record->rows_out = counts[RF_PORT_MAIN] == RF_UNCOUNTED ? 0 : counts[RF_PORT_MAIN];
    int unmatched = unmatched_port(linked);
    if (unmatched >= 0 && counts[unmatched] != RF_UNCOUNTED) {
        add_measure(record, RF_MEASURE_LEFT_ROWS, NULL, count_input(job, index, 0), NULL);
        add_measure(record, RF_MEASURE_RIGHT_ROWS, NULL, count_input(job, index, 1), NULL);
        add_measure(record, RF_MEASURE_MATCHED_ROWS, NULL, count_input(job, index, 0) - counts[unmatched],
                    NULL);
    }
    rf_spark_job_publish_counts(job, index);
}

/* Spark answers all the questions as one, so they share its time evenly. */
static gboolean tally(RfSparkJob *job, const guint *steps, guint count, GError **error)
{
    g_autoptr(GArray) questions = g_array_new(FALSE, FALSE, sizeof(Question));
    g_array_set_clear_func(questions, clear_question);
    rf_links_flag_descendants(job->links, job->plan->lost);
    for (guint i = 0; i < count; i++)
        if (!job->plan->lost[steps[i]])
            add_questions(job, steps[i], questions);
    gint64 started = g_get_monotonic_time();
    rf_spark_job_show(job, RF_SPARK_COMPUTING, steps[count - 1]);
    if (!ask(job, questions, error))
        return FALSE;
    double seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    for (guint i = 0; i < questions->len; i++)
        job->plan->record->steps[g_array_index(questions, Question, i).step].seconds +=
            seconds / questions->len;
    for (guint i = 0; i < count; i++)
        record_step(job, steps[i], questions);
    return TRUE;
}

/* Where Spark itself fails, only asking about one step at a time tells whose fault it is. */
void rf_spark_tally(RfSparkJob *job)
{
    const guint *steps = (const guint *)job->untallied->data;
    guint count = job->untallied->len;
    if (count == 1 || (count && !tally(job, steps, count, NULL))) {
        for (guint i = 0; i < count; i++) {
            g_autoptr(GError) error = NULL;
            if (!tally(job, &steps[i], 1, &error))
                rf_spark_job_fail(job, steps[i], error);
        }
    }
    g_array_set_size(job->untallied, 0);
}
