#include "backends/spark-excerpt.h"

#include "base/error.h"
#include "formats/totals.h"

enum {
    OUTLINE_LINES = 400, /* more than a layout is judged on */
    SPARE_LINES = 2,     /* so that detection does not take the head's end for the file's */
};

gboolean rf_excerpt_open(RfExcerpt *self, GError **error)
{
    self->last_line = self->bytes = self->blank_lines = self->tail_rows = self->spare_lines = 0;
    self->full = self->unsound = self->labelled = self->in_quotes = FALSE;
    self->file = fopen(self->path, "wbe");
    return self->file || rf_fail_errno(error, "write", self->path);
}

static void leave_out(RfExcerpt *self, guint64 count)
{
    self->unsound |= self->in_quotes;
    self->tail_rows = 0;
    self->blank_lines += count;
    while (count--)
        putc_unlocked('\n', self->file);
}

/* Before the dialect is known, a head ends where the usual quotes are even. */
static void follow_head(RfExcerpt *self, RfText line)
{
    for (gsize i = 0; i < line.length; i++)
        self->in_quotes ^= line.bytes[i] == '"';
    self->spare_lines +=
        self->bytes > self->detected_bytes && self->last_line > self->skip_rows + OUTLINE_LINES;
    self->full = self->spare_lines > self->skip_footer + SPARE_LINES &&
                 (!self->in_quotes || self->spare_lines > self->skip_footer + OUTLINE_LINES);
}

/* A return alone ends a row for the reader, but not for Spark, so the two would number the lines apart. */
static void follow_row(RfExcerpt *self, RfText line)
{
    RfCsvDialect dialect = self->layout->dialect;
    gboolean in_table = self->last_line >= self->layout->start_line;
    gboolean continues = self->in_quotes;
    gboolean at_start = !continues;
    gboolean has_value = continues;
    gboolean labelled = FALSE;
    for (gsize i = 0, value = 0; i <= line.length; i++) {
        char byte = i < line.length ? line.bytes[i] : dialect.delimiter;
        gboolean space = byte == ' ' || byte == '\t';
        if (byte == dialect.delimiter) {
            labelled |= rf_is_total_label((RfText){line.bytes + value, i - value});
            value = i + 1;
        }
        has_value |= byte != dialect.delimiter && byte != dialect.quote && byte != '\r' && !space;
        self->unsound |= byte == '\r' && i + 1 < line.length && !self->in_quotes;
        /* A doubled quote closes and opens again. */
        if (byte == dialect.quote && in_table && (self->in_quotes || at_start)) {
            self->in_quotes = !self->in_quotes;
            at_start = !self->in_quotes;
        } else if (!self->in_quotes) {
            at_start = byte == dialect.delimiter || (at_start && space && dialect.trim);
        }
    }
    if (has_value)
        self->labelled = labelled || (continues && self->labelled);
    self->tail_rows += has_value && !continues;
}

void rf_excerpt_add(RfExcerpt *self, guint64 number, RfText line)
{
    if (self->full)
        return;
    if (number > self->last_line + 1)
        leave_out(self, number - self->last_line - 1);
    self->last_line = number;
    self->bytes += line.length + 1;
    (void)fwrite_unlocked(line.bytes, 1, line.length, self->file);
    if (number < self->n_lines || self->ends_in_newline)
        putc_unlocked('\n', self->file);
    if (self->layout)
        follow_row(self, line);
    else if (self->detected_bytes)
        follow_head(self, line);
}

gboolean rf_excerpt_close(RfExcerpt *self, GError **error)
{
    gboolean failed = ferror(self->file);
    return (fclose(g_steal_pointer(&self->file)) == 0 && !failed) ||
           rf_fail_errno(error, "write", self->path);
}
