#include "backends/spark-lines.h"

#include "base/file.h"
#include "formats/text-rows.h"
#include "table/number.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

enum {
    FILE_SHIFT = 40,
    ESCAPE_LENGTH = 3,
    LONGEST_COUNT = 32,
    /* What a column has needed. */
    HAS_ESCAPES = 1,
    HAS_MISMATCHES = 2,
};

typedef struct {
    RfOperator op;
    char *path;
    GHashTable *files;
    int fd;
    /* In turn. */
    guint64 n_rows;
    GByteArray *needs; /* by column */
} Writer;

static void clear_writer(RfOperator *op)
{
    Writer *self = (Writer *)op;
    if (self->fd >= 0)
        close(self->fd);
    g_clear_pointer(&self->files, g_hash_table_unref);
    g_byte_array_unref(self->needs);
    g_free(self->path);
}

static gboolean start_writer(RfOperator *op, GError **error)
{
    Writer *self = (Writer *)op;
    self->fd = open(self->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return self->fd >= 0 || rf_fail_errno(error, "write", self->path);
}

/* Puts a tab before it, and returns what it needed. */
static guint8 put_cell(RfBuffer *line, RfState state, RfText text)
{
    char *start = rf_buffer_reserve(line, (text.length + 1) * ESCAPE_LENGTH + 1);
    char *to = g_stpcpy(start, state == RF_BLANK ? "\t%b" : state == RF_MISMATCHED ? "\t%m" : "\t");
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        if (G_UNLIKELY(*at == '\t' || *at == '\n' || *at == '%'))
            to = g_stpcpy(to, *at == '\t' ? "%09" : *at == '\n' ? "%0A" : "%25");
        else
            *to++ = *at;
    }
    line->length += (gsize)(to - start);
    return ((gsize)(to - start) > text.length + 1 ? HAS_ESCAPES : 0) |
           (state == RF_MISMATCHED ? HAS_MISMATCHES : 0);
}

static void put_count(RfBuffer *line, guint64 count)
{
    line->length += rf_number_write((RfNumber){(gint64)count}, rf_buffer_reserve(line, LONGEST_COUNT));
}

static void put_place(const Writer *self, RfBuffer *line, guint64 number, const RfColumn *origins, guint row)
{
    const char *file =
        origins && origins->states[row] == RF_VALID ? rf_origin_file(origins->values[row]) : NULL;
    guint64 file_line = file ? (guint64)(origins->values[row] & RF_ORIGIN_LINE_MASK) : 0;
    if (self->files)
        number = (GPOINTER_TO_SIZE(g_hash_table_lookup(self->files, file)) - 1) << FILE_SHIFT | file_line;
    put_count(line, number);
    g_autofree char *origin = file ? rf_origin_describe(origins->values[row]) : NULL;
    put_cell(line, RF_VALID, origin ? rf_text(origin) : RF_NO_TEXT);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Writer *self = (Writer *)op;
    const RfColumn *origins = rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN) : NULL;
    g_autofree const RfColumn **cells = g_new(const RfColumn *, batch->n_columns + 1);
    for (guint column = 0; column < batch->n_columns; column++)
        cells[column] = rf_batch_written(batch, column);

    rf_task_enter(task);
    while (self->needs->len < batch->n_columns)
        g_byte_array_append(self->needs, &(guint8){0}, 1);
    g_auto(RfBuffer) lines = {0};
    for (guint row = 0; row < batch->n_rows; row++) {
        put_place(self, &lines, self->n_rows++, origins, row);
        for (guint column = 0; column < batch->n_columns; column++)
            self->needs->data[column] |=
                put_cell(&lines, cells[column]->states[row], cells[column]->texts[row]);
        rf_buffer_append(&lines, "\n", 1);
    }
    return rf_write_all(self->fd, lines.bytes, lines.length) == lines.length ||
           rf_fail_errno(error, "write", self->path);
}

RfOperator *rf_lines_writer_new(const char *path, GHashTable *files)
{
    static const RfOperatorClass class = {
        .size = sizeof(Writer), .sees_all = TRUE, .start = start_writer, .push = push, .clear = clear_writer};
    Writer *self = rf_operator_new(&class, (RfSchema *[]){NULL}, 1, 0);
    self->path = g_strdup(path);
    self->files = files ? g_hash_table_ref(files) : NULL;
    self->fd = -1;
    self->needs = g_byte_array_new();
    return &self->op;
}

static void append_decoded(GString *sql, guint field, gboolean escapes)
{
    if (!escapes)
        g_string_append_printf(sql, "nullif(f[%u], '')", field);
    else
        g_string_append_printf(sql,
                               "replace(replace(replace(replace(replace(nullif(f[%u], ''), '%%b'), '%%m'), "
                               "'%%09', '\\t'), '%%0A', '\\n'), '%%25', '%%')",
                               field);
}

char *rf_lines_writer_query(RfOperator *writer, const char *view, guint n_columns, guint8 *mismatches)
{
    const GByteArray *needs = ((Writer *)writer)->needs;
    GString *sql = g_string_new("SELECT CAST(f[0] AS BIGINT) AS " RF_SQL_ORDER ", ");
    append_decoded(sql, 1, TRUE);
    g_string_append(sql, " AS " RF_SQL_ORIGIN);
    for (guint column = 0; column < n_columns; column++) {
        guint8 need = column < needs->len ? needs->data[column] : 0;
        append_decoded(g_string_append(sql, ", "), column + 2, need & HAS_ESCAPES);
        g_string_append_printf(sql, " AS t%u, ", column);
        if ((mismatches[column] = (need & HAS_MISMATCHES) != 0))
            g_string_append_printf(sql, "startswith(f[%u], '%%m') AS m%u", column + 2, column);
        else
            g_string_append_printf(sql, "false AS m%u", column);
    }
    g_string_append_printf(sql, " FROM (SELECT split(value, '\\t') AS f FROM %s)", view);
    return g_string_free(sql, FALSE);
}

char *rf_lines_expression(const RfSqlRelation *relation)
{
    GString *sql = g_string_new("concat_ws('\\t'");
    for (guint column = 0; column < rf_schema_length(relation->schema); column++) {
        const RfSqlCell *cell = &relation->cells[column];
        g_autofree char *written = rf_sql_cell_written(cell);
        g_autofree char *mismatched = cell->may_mismatch ? rf_sql_cell_is_mismatched(cell) : NULL;
        g_string_append(sql, ", ");
        if (cell->type != RF_TYPE_TEXT && !mismatched) {
            g_string_append_printf(sql, "coalesce(%s, '')", written);
            continue;
        }
        g_string_append_printf(
            sql,
            "coalesce(concat(CASE WHEN %s THEN '%%m' WHEN %s = '' THEN '%%b' ELSE '' END, "
            "replace(replace(replace(%s, '%%', '%%25'), '\\t', '%%09'), '\\n', '%%0A')), '')",
            mismatched ? mismatched : "false", written, written);
    }
    return g_string_free(g_string_append(sql, rf_schema_length(relation->schema) ? ")" : ", '')"), FALSE);
}

struct RfLines {
    GPtrArray *files;
    guint next;
    FILE *file;
    char *line;
    gsize room;
};

RfLines *rf_lines_new(GPtrArray *files)
{
    return g_memdup2(&(RfLines){g_ptr_array_ref(files)}, sizeof(RfLines));
}

gboolean rf_lines_next(RfLines *self, RfText *line, GError **error)
{
    while (self->file || self->next < self->files->len) {
        if (!self->file)
            self->file = fopen(self->files->pdata[self->next++], "rbe");
        gssize length = self->file ? getline(&self->line, &self->room, self->file) : -1;
        if (length > 0) {
            *line = (RfText){self->line, (gsize)length - (self->line[length - 1] == '\n')};
            return TRUE;
        }
        if (!self->file || !feof(self->file))
            return rf_fail_errno(error, "read", self->files->pdata[self->next - 1]);
        (void)fclose(g_steal_pointer(&self->file));
    }
    return FALSE;
}

void rf_lines_free(RfLines *self)
{
    if (self->file)
        (void)fclose(self->file);
    g_ptr_array_unref(self->files);
    free(self->line);
    g_free(self);
}

typedef struct {
    RfOperator op;
    RfPacking *packing;
    guint64 n_due;
    /* In turn. */
    RfLines *lines;
    guint64 n_rows;
} Reader;

static void clear_reader(RfOperator *op)
{
    rf_unref(((Reader *)op)->packing);
    rf_lines_free(((Reader *)op)->lines);
}

/* It is decoded where it lies. */
static void add_cell(RfBuffer *row, char *start, const char *end)
{
    RfState state = start == end ? RF_MISSING : RF_VALID;
    char *to = start;
    for (const char *at = start; at < end; at++) {
        if (G_LIKELY(*at != '%' || end - at < 2)) {
            *to++ = *at;
        } else if (at[1] == 'b' || at[1] == 'm') {
            state = *++at == 'b' ? RF_BLANK : RF_MISMATCHED;
        } else if (end - at >= ESCAPE_LENGTH) {
            *to++ = (char)(at[1] == '2' ? '%' : at[2] == '9' ? '\t' : '\n');
            at += 2;
        }
    }
    rf_text_row_add(row, state, (RfText){start, (gsize)(to - start)});
}

static gboolean add_row(const Reader *self, RfTextRows *rows, RfText line, GError **error)
{
    char *at = (char *)line.bytes;
    const char *end = line.bytes + line.length;
    for (guint left = self->packing->n_columns; left-- > 0;) {
        char *tab = memchr(at, '\t', (gsize)(end - at));
        if (!tab != !left)
            return rf_fail(error, RF_ERROR_DATA, "A row came back from Spark damaged");
        add_cell(&rows->bytes, at, tab ? tab : end);
        at = tab ? tab + 1 : at;
    }
    return rf_text_rows_end(rows, error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    Reader *self = (Reader *)op;
    g_autoptr(RfTextRows) rows = rf_text_rows_new();
    g_autoptr(GError) failure = NULL;
    gboolean more = TRUE;
    rf_task_enter(task);
    for (RfText line = RF_NO_TEXT; more && !rf_text_rows_are_full(rows);)
        more = rf_lines_next(self->lines, &line, &failure) && add_row(self, rows, line, &failure);
    self->n_rows += rows->ends->len;
    if (!more && !failure && self->n_rows != self->n_due)
        rf_fail(&failure, RF_ERROR_DATA,
                "Spark counted %" G_GUINT64_FORMAT " rows, but %" G_GUINT64_FORMAT " came back from it",
                self->n_due, self->n_rows);
    rf_task_leave(task);
    if (failure) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return RF_PRODUCE_FAILED;
    }
    rf_task_emit(task, RF_PORT_MAIN, rf_text_rows_unpack(rows, self->packing));
    return more ? RF_PRODUCE_MORE : RF_PRODUCE_DONE;
}

RfOperator *rf_lines_reader_new(RfSchema *schema, GPtrArray *files, guint64 n_rows)
{
    static const RfOperatorClass class = {.size = sizeof(Reader), .produce = produce, .clear = clear_reader};
    Reader *self = rf_operator_new(&class, NULL, 0, 0);
    self->packing = rf_packing_new(schema, NULL, FALSE);
    self->lines = rf_lines_new(files);
    self->n_due = n_rows;
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_ref(schema));
    return &self->op;
}
