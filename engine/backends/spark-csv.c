/* CSV at an address. Spark reads the plain rows. All other lines come to this computer as an excerpt of each
 * file, for the local reader, which also finds the layouts there; so no second reader has to agree with it on
 * what is odd. Wherever the two parts could not be read apart, the excerpt is the whole file. */
#include "backends/spark-excerpt.h"
#include "backends/spark-job.h"
#include "backends/spark-lines.h"
#include "backends/spark-plain-rows.h"
#include "steps/files/csv-source-private.h"

enum {
    SPARE_LINES = 1000,
    TAIL_LINES = 200,
    BYTE_ORDER_MARK_BYTES = 3,
    MORE_TIMES = 8,
};

typedef struct {
    RfExcerpt excerpt;
    guint64 bytes;
    gboolean whole;
    guint64 head, tail;  /* lines: the excerpt has those up to the one, and from the other on */
    RfCsvLayout *layout; /* as its head shows it */
    int pattern;         /* of its plain rows, once that is known; or -1 */
} File;

typedef struct {
    RfSparkJob *job;
    guint index;
    const GPtrArray *listed;
    File *files;
    GPtrArray *patterns;
    char *choices; /* the view that says which lines are in the excerpts */
    RfSparkParcel folder;
} Reading;

static void clear_reading(Reading *self)
{
    for (guint i = 0; i < self->listed->len; i++)
        rf_unref(self->files[i].layout);
    g_free(self->files);
    g_ptr_array_unref(self->patterns);
    g_free(self->choices);
    rf_spark_parcel_clear(&self->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

static RfStep *step_of(const Reading *self)
{
    return self->job->links->steps[self->index].step;
}

static const RfCsvFile *bound_file(const Reading *self, guint file)
{
    return ((const RfFileSource *)self->job->plan->steps[self->index].op)->files->pdata[file];
}

static void aim_head(File *file, guint64 detected_bytes)
{
    file->excerpt.detected_bytes = detected_bytes;
    file->whole |= file->bytes <= 2 * detected_bytes;
    file->head = 2 * detected_bytes / MAX(file->bytes / MAX(file->excerpt.n_lines, 1), 1) + SPARE_LINES +
                 file->excerpt.skip_rows + file->excerpt.skip_footer;
}

/* Spark drops line ends and a byte-order mark, so only a file's size tells whether it ends in one. A
 * compressed file is taken to lack it, which makes a short last row an error rather than a guess. */
static gboolean measure_files(Reading *self, GError **error)
{
    g_auto(GStrv) sizes =
        rf_spark_ask(self->job->session, error,
                     "SELECT concat_ws(' ', file, count(*), sum(octet_length(line) + 1L)) FROM " RF_SPARK_ROWS
                     " GROUP BY file",
                     self->index);
    for (GStrv size = sizes; size && *size; size++) {
        char *rest = NULL;
        guint64 number = g_ascii_strtoull(*size, &rest, 10);
        File *file = &self->files[MIN(number, self->listed->len - 1)];
        file->excerpt.n_lines = g_ascii_strtoull(rest, &rest, 10);
        file->bytes = g_ascii_strtoull(rest, NULL, 10);
    }
    guint64 before = 0;
    for (guint i = 0; sizes && i < self->listed->len; i++) {
        RfRemoteFile *remote = self->listed->pdata[i];
        File *file = &self->files[i];
        remote->excerpt = g_strdup_printf("%s/%u.csv", self->folder.here, i);
        file->excerpt.path = remote->excerpt;
        file->excerpt.ends_in_newline =
            remote->size == file->bytes || remote->size == file->bytes + BYTE_ORDER_MARK_BYTES;
        file->excerpt.skip_rows = (guint64)rf_step_get_integer(step_of(self), "skip_rows");
        file->excerpt.skip_footer = (guint64)rf_step_get_integer(step_of(self), "skip_footer");
        file->tail = G_MAXINT64;
        file->pattern = -1;
        aim_head(file, before < RF_DETECTED_BYTES ? RF_DETECTED_BYTES : RF_CSV_GLANCE);
        before += remote->size;
    }
    return sizes != NULL;
}

/* Tells the choices, and returns the condition that a line is in its file's excerpt. */
static char *tell_choices(Reading *self)
{
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
    for (const File *file = self->files; file < self->files + self->listed->len; file++)
        g_ptr_array_add(facts, g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %d",
                                               file->whole ? file->excerpt.n_lines : file->head, file->tail,
                                               file->pattern));
    g_autofree char *view = g_strconcat(self->choices, "_facts", NULL);
    rf_spark_tell_facts(self->job, view, facts);
    rf_spark_tell(
        self->job->session,
        "CREATE OR REPLACE TEMPORARY VIEW %s AS SELECT file, bigint(facts[0]) AS head, bigint(facts[1]) AS "
        "tail, int(facts[2]) AS pattern FROM %s",
        self->choices, view);
    GString *condition = g_string_new("CASE WHEN n <= head OR n >= tail THEN true");
    for (guint i = 0; i < self->patterns->len; i++) {
        g_autofree char *literal = rf_sql_spark_text(self->patterns->pdata[i]);
        g_string_append_printf(condition, " WHEN pattern = %u THEN line NOT RLIKE %s", i, literal);
    }
    return g_string_free(g_string_append(condition, " ELSE false END"), FALSE);
}

static guint64 take_number(RfText *line)
{
    char *rest = NULL;
    guint64 number = g_ascii_strtoull(line->bytes, &rest, 10);
    gsize length = MIN((gsize)(rest + 1 - line->bytes), line->length);
    *line = (RfText){line->bytes + length, line->length - length};
    return number;
}

static gboolean write_excerpts(Reading *self, GPtrArray *parts, GError **error)
{
    g_autoptr(RfLines) lines = rf_lines_new(parts);
    RfText line;
    gboolean more = rf_lines_next(lines, &line, error);
    guint64 next = more ? take_number(&line) : 0;
    for (guint i = 0; !*error && i < self->listed->len; i++) {
        RfExcerpt *excerpt = &self->files[i].excerpt;
        if (self->files[i].whole)
            excerpt->detected_bytes = 0;
        if (!rf_excerpt_open(excerpt, error))
            return FALSE;
        while (more && next == i) {
            guint64 number = take_number(&line);
            rf_excerpt_add(excerpt, number, line);
            more = rf_lines_next(lines, &line, error);
            next = more ? take_number(&line) : 0;
        }
        rf_excerpt_close(excerpt, *error ? NULL : error);
    }
    return !*error;
}

static gboolean fetch_excerpts(Reading *self, GError **error)
{
    g_auto(RfSparkParcel) parcel = rf_spark_exchange_parcel(self->job->exchange);
    g_autofree char *condition = tell_choices(self);
    g_autofree char *lines = g_strdup_printf("(SELECT /*+ BROADCAST(%s) */ file, n, line FROM " RF_SPARK_ROWS
                                             " JOIN %s USING (file) WHERE %s)",
                                             self->choices, self->index, self->choices, condition);
    /* In one part, since cutting them into several would have Spark match every line twice. */
    g_autofree char *query = rf_spark_ordered("concat(file, ' ', n, ' ', line)", lines, "file, n", 0);
    g_autoptr(GPtrArray) parts = rf_spark_exchange_fetch(self->job->exchange, &parcel, query, error);
    return parts && write_excerpts(self, parts, error);
}

static gboolean lengthen_short_head(Reading *self, guint index)
{
    File *file = &self->files[index];
    file->whole |= file->excerpt.last_line == file->excerpt.n_lines;
    if (file->whole || file->excerpt.full)
        return FALSE;
    file->head *= MORE_TIMES;
    return TRUE;
}

static gboolean has_empty_column(const RfCsvLayout *layout)
{
    gboolean empty = layout->empty_columns > 0;
    for (guint column = 0; column < layout->n_columns; column++)
        empty |= rf_schema_field(layout->schema, column)->untyped;
    return empty;
}

/* A column without values has detection look on to the end. Any value further down is then not plain. */
static gboolean lengthen_undecided_head(Reading *self, guint index)
{
    File *file = &self->files[index];
    const RfCsvLayout *layout = bound_file(self, index)->layout;
    if (file->whole || layout->detected_end != G_MAXUINT64)
        return FALSE;
    if (file->excerpt.detected_bytes == RF_DETECTED_BYTES)
        return file->whole = !has_empty_column(layout);
    aim_head(file, RF_DETECTED_BYTES);
    return TRUE;
}

static char *make_pattern(const Reading *self, guint file)
{
    const RfSourceFile *bound = &bound_file(self, file)->file;
    for (guint column = 0; column < rf_schema_length(bound->source->op.schemas[RF_PORT_MAIN]); column++) {
        const RfColumn *constants = rf_file_columns_constants(bound->source, column);
        if (constants && constants->states[file] == RF_MISMATCHED)
            return NULL;
    }
    gboolean is_utf8 =
        g_ascii_strncasecmp(rf_step_get_text(step_of(self), "encoding"), "utf", strlen("utf")) == 0;
    return rf_plain_rows_pattern(bound_file(self, file)->layout, is_utf8);
}

/* Adds a copy unless it is there, and returns its index. */
static guint add_once(GPtrArray *texts, const char *text)
{
    guint index = texts->len;
    if (!g_ptr_array_find_with_equal_func(texts, text, g_str_equal, &index))
        g_ptr_array_add(texts, g_strdup(text));
    return index;
}

static gboolean take_layout(Reading *self, guint index)
{
    File *file = &self->files[index];
    g_autofree char *pattern = file->whole ? NULL : make_pattern(self, index);
    if (!pattern)
        return !file->whole && (file->whole = TRUE);
    file->pattern = (int)add_once(self->patterns, pattern);
    file->excerpt.layout = file->layout = rf_ref(bound_file(self, index)->layout);
    file->head = file->excerpt.last_line;
    file->tail = file->excerpt.n_lines - MIN(file->excerpt.n_lines, file->excerpt.skip_footer + TAIL_LINES);
    return TRUE;
}

/* A totals row is told by the sums of all the rows above it. */
static gboolean widen_unsound(Reading *self, guint index)
{
    File *file = &self->files[index];
    const RfExcerpt *excerpt = &file->excerpt;
    if (file->whole || !excerpt->blank_lines)
        return FALSE;
    return file->whole = excerpt->unsound || excerpt->tail_rows <= excerpt->skip_footer ||
                         (excerpt->labelled && file->layout->seeks_totals);
}

static gboolean widen_changed(Reading *self, guint index)
{
    File *file = &self->files[index];
    if (file->whole || !file->excerpt.blank_lines)
        return FALSE;
    g_autofree char *pattern = make_pattern(self, index);
    return file->whole = g_strcmp0(pattern, self->patterns->pdata[file->pattern]) != 0;
}

/* Whether it changed what any excerpt is to have. */
static gboolean for_each_file(Reading *self, gboolean (*revise)(Reading *self, guint index))
{
    gboolean changed = FALSE;
    for (guint i = 0; i < self->listed->len; i++)
        changed |= revise(self, i);
    return changed;
}

/* Fetches and binds until neither check asks for more lines. */
static gboolean settle(Reading *self, gboolean (*before_binding)(Reading *, guint),
                       gboolean (*after_binding)(Reading *, guint))
{
    for (gboolean again = TRUE; again;) {
        g_autoptr(GError) error = NULL;
        if (!fetch_excerpts(self, &error))
            return rf_spark_job_fail(self->job, self->index, error);
        if (for_each_file(self, before_binding))
            continue;
        if (!rf_spark_bind_source(self->job, self->index, self->listed))
            return FALSE;
        again = for_each_file(self, after_binding);
    }
    return TRUE;
}

/* All of a SELECT for a file's plain rows, up to the condition on the files. */
static char *select_cells(const Reading *self, guint index, const char *constants)
{
    const RfCsvFile *file = bound_file(self, index);
    const RfSchema *schema = file->file.source->op.schemas[RF_PORT_MAIN];
    g_autofree char *values = rf_plain_rows_values(file->layout);
    GString *query = g_string_new(NULL);
    g_string_printf(query, "SELECT " RF_SPARK_PLACE, "line");
    for (guint column = 0; column < rf_schema_length(schema); column++) {
        int own = rf_source_file_column(&file->file, column);
        g_autofree char *cell =
            own < 0 ? rf_spark_constant(self->job, self->index, column)
                    : rf_plain_rows_cell(file->layout, (guint)own, rf_schema_field(schema, column)->type);
        g_string_append_printf(query, ", %s AS t%u, false AS m%u", cell, column, column);
    }
    g_string_append_printf(
        query, " FROM (SELECT /*+ BROADCAST(%s) */ *, %s AS cells FROM plain%u JOIN %s USING (file)",
        constants, values, self->index, constants);
    return g_string_free(query, FALSE);
}

/* Files that are read alike share a SELECT. NULL if there are no plain rows to read. */
static char *make_query(Reading *self, guint64 *blank_lines)
{
    g_autofree char *constants = g_strdup_printf("constants%u", self->index);
    g_autoptr(GPtrArray) selects = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < self->listed->len; i++) {
        if (!self->files[i].excerpt.blank_lines)
            continue;
        *blank_lines += self->files[i].excerpt.blank_lines;
        g_autofree char *select = select_cells(self, i, constants);
        guint alike = add_once(selects, select);
        g_ptr_array_set_size(members, (gint)selects->len);
        g_autofree char *before = members->pdata[alike];
        members->pdata[alike] = g_strdup_printf("%s%s%u", before ? before : "", before ? ", " : "", i);
    }
    if (!selects->len)
        return NULL;
    g_autofree char *condition = tell_choices(self);
    rf_spark_tell_constants(self->job, self->index, constants);
    rf_spark_tell(
        self->job->session,
        "CREATE TEMPORARY VIEW plain%u AS SELECT /*+ BROADCAST(%s) */ file, n, line FROM " RF_SPARK_ROWS
        " JOIN %s USING (file) WHERE NOT %s",
        self->index, self->choices, self->index, self->choices, condition);
    GString *query = g_string_new(NULL);
    for (guint i = 0; i < selects->len; i++)
        g_string_append_printf(query, "%s%s WHERE file IN (%s))", i ? " UNION ALL " : "",
                               (char *)selects->pdata[i], (char *)members->pdata[i]);
    return g_string_free(query, FALSE);
}

gboolean rf_spark_read_csv(RfSparkJob *job, guint index)
{
    const GPtrArray *listed = job->steps[index].listed;
    g_auto(Reading) self = {job,
                            index,
                            listed,
                            g_new0(File, listed->len),
                            g_ptr_array_new_with_free_func(g_free),
                            g_strdup_printf("choices%u", index),
                            rf_spark_exchange_parcel(job->exchange)};
    g_autoptr(GError) error = NULL;
    if (!rf_spark_open_input(job, index, "text", &error))
        return rf_spark_job_fail(job, index, error);
    g_mkdir_with_parents(self.folder.here, 0700);
    rf_spark_number_rows(job, index, "line");
    if (!measure_files(&self, &error))
        return rf_spark_job_fail(job, index, error);
    if (!settle(&self, lengthen_short_head, lengthen_undecided_head) ||
        (for_each_file(&self, take_layout) && !settle(&self, widen_unsound, widen_changed)))
        return FALSE;
    RfSparkOwnRows own = {0};
    g_autofree char *query = make_query(&self, &own.blank_lines);
    own.query = query;
    return rf_spark_add_source(job, index, &own);
}
