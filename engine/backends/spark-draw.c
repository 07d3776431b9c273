/* Design samples on Spark, by the rules of jobs/sampler.c: each row has a priority, and the sample is those
 * of the lowest that fit. */
#include "backends/spark-job.h"

#define SIZED "sample_sized"
#define POOL "sample_pool"
#define SAMPLE "sample_rows"

enum {
    CLUSTERS_TIMES = 3,
    SPARE_CLUSTERS = 1000
};

typedef struct {
    RfSparkJob *job;
    RfSparkDraw *draw;
    const RfSqlRelation *rows;
    int column; /* or -1 */
    RfFormula *condition;
    guint64 n_rows;    /* that may be drawn */
    guint64 most_rows; /* that can fit, however short they are */
} Drawing;

static void clear_drawing(Drawing *self)
{
    rf_unref(self->condition);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, clear_drawing)

static gboolean narrow(Drawing *self, guint tap, GError **error)
{
    const RfSampleOptions *options = self->draw->options;
    const RfLinkedStep *sampled = &self->job->links->steps[self->job->links->steps[tap].inputs[0].step];
    RfScope scope = rf_binding_scope(&(RfBinding){sampled->environment}, self->rows->schema);
    self->column = options->column ? rf_schema_find(scope.schema, options->column, error) : -1;
    if ((options->column && self->column < 0) ||
        (options->where && !(self->condition = rf_formula_new_condition(options->where, &scope, error)))) {
        g_prefix_error(error, "It cannot be sampled so. ");
        return FALSE;
    }
    if (options->kind != RF_SAMPLE_FIRST && options->kind != RF_SAMPLE_CLUSTER)
        self->rows = rf_sql_script_draw(self->job->script, self->rows, options->seed, error);
    if (self->rows && self->condition)
        self->rows = rf_sql_script_filter(self->job->script, self->rows, self->condition, error);
    return self->rows != NULL;
}

gboolean rf_spark_check_draw(const RfSparkJob *job, guint tap, const RfSqlRelation *rows, GError **error)
{
    g_auto(Drawing) self = {(RfSparkJob *)job, job->request->draw, rows};
    return !rows || narrow(&self, tap, error);
}

/* A row's size is what it takes when it is packed, near enough. */
static gboolean measure(Drawing *self, GError **error)
{
    g_autoptr(GString) cells = g_string_new("0");
    g_autoptr(GString) odd = g_string_new(self->draw->options->kind == RF_SAMPLE_ANOMALY ? "false" : "true");
    for (guint column = 0; column < rf_schema_length(self->rows->schema); column++) {
        const RfSqlCell *cell = &self->rows->cells[column];
        g_autofree char *written = rf_sql_cell_written(cell);
        g_autofree char *empty = rf_sql_cell_is_empty(cell);
        g_autofree char *mismatched = rf_sql_cell_is_mismatched(cell);
        g_string_append_printf(cells, ", coalesce(octet_length(%s), 0)", written);
        if (self->draw->options->kind == RF_SAMPLE_ANOMALY &&
            (self->column < 0 || (guint)self->column == column))
            g_string_append_printf(odd, ", %s OR %s", empty, mismatched);
    }
    g_autofree char *key = self->column >= 0 ? rf_sql_cell_key(&self->rows->cells[self->column]) : NULL;
    rf_spark_tell(self->job->session,
                  "CREATE TEMPORARY VIEW " SIZED " AS SELECT *, %s AS _key, aggregate(array(%s), -1L, "
                  "(size, cell) -> size + cell + if(cell < 32, 1, 2)) AS _size FROM %s WHERE "
                  "array_contains(array(%s), true)",
                  key ? key : "0", cells->str, self->rows->name, odd->str);
    rf_spark_tell(self->job->session, "CACHE LAZY TABLE " SIZED);
    g_auto(GStrv) answer = rf_spark_ask(
        self->job->session, error, "SELECT concat_ws(' ', count(*), greatest(min(_size), 1)) FROM " SIZED);
    if (!answer)
        return FALSE;
    char *rest = *answer ? *answer : "";
    self->n_rows = g_ascii_strtoull(rest, &rest, 10);
    guint64 shortest = g_ascii_strtoull(rest, NULL, 10);
    self->most_rows =
        MIN(MIN(self->draw->most_rows, G_MAXINT32), self->draw->most_bytes / MAX(shortest, 1) + 1);
    return TRUE;
}

/* One row always fits, however long it is. */
static void keep_lowest(const Drawing *self, const char *view, const char *priority)
{
    rf_spark_tell(self->job->session,
                  "CREATE TEMPORARY VIEW " SAMPLE
                  " AS SELECT * FROM (SELECT *, sum(_size) OVER (ORDER BY %s ROWS "
                  "UNBOUNDED PRECEDING) AS _taken FROM (SELECT * FROM %s ORDER BY %s LIMIT %" G_GUINT64_FORMAT
                  ")) WHERE _taken <= %" G_GUINT64_FORMAT " OR _taken = _size",
                  priority, view, priority, self->most_rows, self->draw->most_bytes);
}

static const char *column_name(const Drawing *self)
{
    return rf_schema_field(self->rows->schema, (guint)self->column)->name;
}

static gboolean ask_count(const Drawing *self, const char *from, guint64 *count, GError **error)
{
    g_auto(GStrv) answer =
        rf_spark_ask(self->job->session, error, "SELECT CAST(count(*) AS STRING) FROM %s", from);
    *count = answer && *answer ? g_ascii_strtoull(*answer, NULL, 10) : 0;
    return answer != NULL;
}

/* A stratum's row number r, from 0, comes at r / its rows. */
static gboolean choose_strata(const Drawing *self, guint64 *n_strata, GError **error)
{
    if (!ask_count(self, "(SELECT DISTINCT _key FROM " SIZED ")", n_strata, error))
        return FALSE;
    rf_spark_tell(self->job->session, "CREATE TEMPORARY VIEW " POOL
                                      " AS SELECT *, (row_number() OVER (PARTITION BY _key ORDER BY _draw) "
                                      "- 1) / count(*) OVER (PARTITION BY _key) AS _share FROM " SIZED);
    gboolean all_fit = *n_strata <= self->draw->most_rows;
    keep_lowest(self, all_fit ? POOL : SIZED, all_fit ? "_share, " RF_SQL_ORDER : "_draw");
    return TRUE;
}

/* A value with more rows than there is still room for is passed over. */
static gboolean choose_clusters(const Drawing *self, GError **error)
{
    g_autofree char *hash =
        g_strdup_printf("xxhash64(%" G_GINT64_FORMAT "L, _key)", (gint64)self->draw->options->seed);
    g_auto(GStrv) clusters =
        rf_spark_ask(self->job->session, error,
                     "SELECT concat_ws(' ', drawn, n, size) FROM (SELECT %s AS drawn, count(*) AS n, "
                     "sum(_size) AS size FROM " SIZED " GROUP BY 1) WHERE n <= %" G_GUINT64_FORMAT
                     " AND (size <= %" G_GUINT64_FORMAT " OR n = 1) ORDER BY drawn LIMIT %" G_GUINT64_FORMAT,
                     hash, self->most_rows, self->draw->most_bytes,
                     MIN(self->most_rows * CLUSTERS_TIMES + SPARE_CLUSTERS, G_MAXINT32));
    if (!clusters)
        return FALSE;
    g_autoptr(GString) chosen = g_string_new(NULL);
    guint64 n_rows = 0;
    guint64 bytes = 0;
    for (GStrv cluster = clusters; *cluster; cluster++) {
        char *rest = *cluster + strcspn(*cluster, " ");
        guint64 more_rows = n_rows + g_ascii_strtoull(rest, &rest, 10);
        guint64 more_bytes = bytes + g_ascii_strtoull(rest, NULL, 10);
        if (more_rows > self->most_rows || (more_bytes > self->draw->most_bytes && more_rows > 1))
            continue;
        n_rows = more_rows;
        bytes = more_bytes;
        g_string_append_printf(chosen, " %" G_GINT64_FORMAT, g_ascii_strtoll(*cluster, NULL, 10));
    }
    if (!n_rows && self->n_rows)
        return rf_fail(error, RF_ERROR_LIMIT, RF_CLUSTERS_TOO_LARGE, column_name(self));
    rf_spark_tell(self->job->session,
                  "CREATE TEMPORARY VIEW " SAMPLE " AS SELECT * FROM " SIZED
                  " WHERE CAST(%s AS STRING) IN (SELECT explode(split('%s', ' ')))",
                  hash, chosen->str);
    return TRUE;
}

gboolean rf_spark_draw(RfSparkJob *job, guint tap, RfSqlRelation *rows, guint64 *n_rows, GError **error)
{
    RfSparkDraw *draw = job->request->draw;
    RfSampleKind kind = draw->options->kind;
    g_auto(Drawing) self = {job, draw, rows};
    guint64 n_strata = 0;
    draw->rows_seen = *n_rows;
    if (!narrow(&self, tap, error) || !measure(&self, error) ||
        (kind == RF_SAMPLE_STRATIFIED && !choose_strata(&self, &n_strata, error)) ||
        (kind == RF_SAMPLE_CLUSTER && !choose_clusters(&self, error)))
        return FALSE;
    if (kind != RF_SAMPLE_STRATIFIED && kind != RF_SAMPLE_CLUSTER)
        keep_lowest(&self, SIZED, kind == RF_SAMPLE_FIRST ? RF_SQL_ORDER : "_draw");
    rf_spark_tell(job->session, "CACHE LAZY TABLE " SAMPLE);
    if (!ask_count(&self, SAMPLE, n_rows, error))
        return FALSE;
    if (n_strata > *n_rows)
        g_ptr_array_add(draw->warnings, g_strdup_printf(RF_STRATA_LEFT_OUT, column_name(&self)));
    if (kind != RF_SAMPLE_CLUSTER && draw->most_rows < G_MAXUINT64 &&
        *n_rows < MIN(draw->most_rows, self.n_rows))
        g_ptr_array_add(draw->warnings, g_strdup_printf(RF_FEWER_ROWS_FIT, *n_rows));
    *rows = *self.rows;
    rows->name = SAMPLE;
    return TRUE;
}
