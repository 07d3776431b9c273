#include "exec/parts.h"
#include "formula/letters.h"
#include "sql/step.h"
#include "steps/columns/rewriter.h"
#include "steps/columns/splitter.h"

typedef struct {
    RfOperator parent;
    guint column;
    guint n_parts; /* the columns that take its place */
    gboolean into_rows;
    gboolean trims;
    char *separator;
    char *typed_pattern;
    RfRegex *pattern;
} Split;

static int trace(RfOperator *op, guint input, guint column)
{
    Split *self = (Split *)op;
    if (column < self->column)
        return (int)column;
    return column < self->column + self->n_parts ? -1 : (int)(column - self->n_parts + 1);
}

static gboolean must_split(const Split *self)
{
    const guint8 *needed = self->parent.needed[RF_PORT_MAIN];
    gboolean must = self->into_rows || rf_operator_shows_errors(&self->parent);
    for (guint part = 0; needed && part < self->n_parts; part++)
        must |= needed[self->column + part];
    return must;
}

static void need(RfOperator *op, guint8 **inputs)
{
    Split *self = (Split *)op;
    const guint8 *needed = op->needed[RF_PORT_MAIN];
    for (guint column = 0; needed && column < rf_schema_length(op->schemas[RF_PORT_MAIN]); column++) {
        if (trace(op, 0, column) >= 0)
            inputs[0][trace(op, 0, column)] |= needed[column];
    }
    inputs[0][self->column] |= must_split(self);
}

static RfSplitter new_splitter(const Split *self)
{
    return self->pattern ? (RfSplitter){.matcher = rf_matcher_new(self->pattern)}
                         : (RfSplitter){rf_text(self->separator)};
}

static RfColumn *new_parts(RfColumn *whole, guint length)
{
    RfColumn *parts = rf_column_new(RF_TYPE_TEXT, length);
    rf_column_borrow(parts, whole);
    return parts;
}

static inline void set_part(RfColumn *parts, guint row, RfText part)
{
    parts->texts[row] = part;
    parts->states[row] = part.length ? RF_VALID : RF_MISSING;
}

static void put_parts(const Split *self, RfBatch *result, guint column, RfColumn *parts)
{
    g_autoptr(RfColumn) sealed = rf_column_seal(parts);
    rf_batch_set(result, column, self->trims ? rf_texts_trim(sealed) : g_steal_pointer(&sealed));
}

static void add_error(const Split *self, RfRowErrors *errors, guint row, RfText cell, const GError *cause)
{
    g_autofree char *value = rf_text_quote(cell);
    rf_row_errors_add(errors, row, "Could not split %s in column “%s”: %s", value,
                      rf_schema_field(self->parent.inputs[0], self->column)->name, cause->message);
}

static void split_into_columns(const Split *self, RfColumn *whole, RfBatch *result, RfRowErrors *errors)
{
    g_autofree RfColumn **parts = g_new0(RfColumn *, self->n_parts);
    for (guint part = 0; part < self->n_parts; part++)
        parts[part] = new_parts(whole, whole->length);

    g_auto(RfSplitter) splitter = new_splitter(self);
    for (guint row = 0; row < whole->length; row++) {
        g_autoptr(GError) cause = NULL;
        rf_splitter_start(&splitter, whole->texts[row]);
        for (guint part = 0; part < self->n_parts; part++)
            set_part(parts[part], row, rf_splitter_next(&splitter, part + 1 == self->n_parts, &cause));
        if (G_LIKELY(!cause))
            continue;
        add_error(self, errors, row, whole->texts[row], cause);
        for (guint part = 0; part < self->n_parts; part++)
            set_part(parts[part], row, RF_NO_TEXT);
    }
    for (guint part = 0; part < self->n_parts; part++)
        put_parts(self, result, self->column + part, parts[part]);
}

static gboolean push_columns(Split *self, RfTask *task, RfBatch *batch, GError **error)
{
    g_autoptr(RfBatch) result = rf_batch_new(batch->n_rows, batch->n_columns - 1 + self->n_parts);
    rf_batch_share(result, RF_ORIGIN, batch, RF_ORIGIN);
    for (guint column = 0; column < result->n_columns; column++) {
        int from = trace(&self->parent, 0, column);
        if (from >= 0)
            rf_batch_share(result, column, batch, from);
    }
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    if (must_split(self))
        split_into_columns(self, rf_batch_written(batch, self->column), result, &errors);
    if (!rf_task_settle(task, batch, &errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}

/* One cell's parts can fill many batches, so a pattern is tried on the whole of it before the first is sent.
 */
static void try_pattern(const Split *self, RfSplitter *splitter, const RfColumn *whole, RfRowErrors *errors)
{
    for (guint row = 0; row < whole->length; row++) {
        g_autoptr(GError) cause = NULL;
        for (rf_splitter_start(splitter, whole->texts[row]); !splitter->done;)
            rf_splitter_next(splitter, FALSE, &cause);
        if (cause)
            add_error(self, errors, row, whole->texts[row], cause);
    }
}

static gboolean emit_rows(Split *self, RfTask *task, RfBatch *batch, const guint32 *rows, const RfText *texts,
                          guint count, gsize longest_row, GError **error)
{
    RfColumn *parts = new_parts(rf_batch_written(batch, self->column), count);
    for (guint i = 0; i < count; i++)
        set_part(parts, i, texts[i]);
    RfBatch *result = rf_batch_take(batch, rows, count);
    put_parts(self, result, self->column, parts);
    return rf_task_emit_repeating(task, result, longest_row, error);
}

/* The column that is split is not repeated. */
static gsize measure_repeated(const Split *self, RfBatch *batch)
{
    g_autofree guint8 *repeated = g_memdup2(self->parent.needed[RF_PORT_MAIN], batch->n_columns);
    if (repeated)
        repeated[self->column] = FALSE;
    return rf_longest_row(batch, self->parent.inputs[0], repeated);
}

static gboolean push_rows(Split *self, RfTask *task, RfBatch *batch, GError **error)
{
    RfColumn *whole = rf_batch_written(batch, self->column);
    g_auto(RfSplitter) splitter = new_splitter(self);
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    if (self->pattern)
        try_pattern(self, &splitter, whole, &errors);
    if (!rf_task_settle(task, batch, &errors, NULL, error))
        return FALSE;

    gsize longest_row = measure_repeated(self, batch);
    guint most = rf_batch_rows_for(batch->n_columns);
    g_autofree guint32 *rows = g_new(guint32, most);
    g_autofree RfText *texts = g_new(RfText, most);
    guint count = 0;
    for (guint row = 0; row < batch->n_rows; row++) {
        gboolean failed = rf_row_errors_has(&errors, row);
        if (failed && self->parent.on_error == RF_ON_ERROR_REJECT)
            continue;
        rf_splitter_start(&splitter, failed ? RF_NO_TEXT : whole->texts[row]);
        do {
            if (count == most && !emit_rows(self, task, batch, rows, texts, count, longest_row, error))
                return FALSE;
            count = count == most ? 0 : count;
            rows[count] = row;
            texts[count++] = rf_splitter_next(&splitter, FALSE, NULL);
        } while (!splitter.done);
    }
    return count == 0 || emit_rows(self, task, batch, rows, texts, count, longest_row, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Split *self = (Split *)op;
    return self->into_rows ? push_rows(self, task, batch, error) : push_columns(self, task, batch, error);
}

static void clear(RfOperator *op)
{
    Split *self = (Split *)op;
    g_free(self->separator);
    g_free(self->typed_pattern);
    rf_unref(self->pattern);
}

static const RfOperatorClass split_class = {
    .size = sizeof(Split),
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .push = push,
    .clear = clear,
};

static gboolean bind_cut(Split *self, RfStep *step, GError **error)
{
    const char *separator = rf_step_get_text(step, "separator");
    const char *pattern = rf_step_get_text(step, "pattern");
    gboolean has_separator = separator && *separator;
    if (has_separator == (pattern && *pattern))
        return rf_fail(error, RF_ERROR_FLOW, "Fill in either “Split at” (separator) or “Pattern” (pattern)%s",
                       has_separator ? ", not both" : "");
    if (has_separator) {
        self->separator = g_strdup(separator);
        return TRUE;
    }
    self->typed_pattern = g_strdup(pattern);
    self->pattern = rf_regex_new(rf_text(pattern), error);
    return self->pattern || rf_step_prefix_error(step, "pattern", error);
}

static gboolean bind_columns(Split *self, RfStep *step, GError **error)
{
    const RfSchema *input = self->parent.inputs[0];
    g_autoptr(GArray) names = rf_step_get_entries(step, "into");
    self->n_parts = self->into_rows ? 1 : names->len;
    RfSchema *schema = rf_schema_new();
    rf_operator_set_schema(&self->parent, RF_PORT_MAIN, schema);

    for (guint column = 0; column < rf_schema_length(input) - 1 + self->n_parts; column++) {
        int from = trace(&self->parent, 0, column);
        RfField field = from >= 0 ? *rf_schema_field(input, from) : (RfField){.type = RF_TYPE_TEXT};
        if (from < 0)
            field.name = self->into_rows ? rf_schema_field(input, column)->name
                                         : g_array_index(names, RfEntry, column - self->column).name;
        if (!*field.name)
            return rf_fail(error, RF_ERROR_FLOW, "One of the new columns has no name");
        if (rf_schema_find_exact(schema, field.name) >= 0)
            return rf_fail(error, RF_ERROR_FLOW, "Two columns would be called “%s”", field.name);
        rf_schema_add(schema, &field);
    }
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    int column = rf_binding_column(binding, "column", error);
    if (column < 0)
        return NULL;
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &split_class);
    Split *self = (Split *)op;
    self->column = column;
    self->into_rows = rf_step_get_boolean(binding->step, "rows");
    self->trims = rf_step_get_boolean(binding->step, "trim");
    if (!bind_cut(self, binding->step, error) || !bind_columns(self, binding->step, error))
        return NULL;
    return g_steal_pointer(&op);
}

/* For Spark: an array of at most so many parts, or of all for -1. */
static const char *translate_list(const Split *self, RfSqlWriter *writer, const char *whole, int most)
{
    if (!rf_sql_find_form(writer->dialect, "split", 3))
        return rf_sql_refuse(writer, "splitting %s", self->pattern ? "by a pattern" : "into rows");
    g_autofree char *escaped = self->separator ? g_regex_escape_string(self->separator, -1) : NULL;
    /* A match of no characters cuts only between two. */
    const char *pattern =
        RF_SQL_PRINT(writer, "(?!\\z)(?:%s)(?!\\G)",
                     rf_sql_regex(writer, rf_text(escaped ? escaped : self->typed_pattern), TRUE));
    return RF_SQL_FORM(writer, "split", whole, rf_sql_text(writer, pattern), rf_sql_integer(writer, most));
}

static void translate_parts(const Split *self, RfSqlRows *rows, const char *whole)
{
    RfSqlWriter *writer = rows->writer;
    const char *separator = self->separator ? rf_sql_text(writer, self->separator) : NULL;
    if (self->into_rows) {
        rows->from =
            RF_SQL(writer, "$1" RF_SQL_LINE "$2", rows->from,
                   separator && rf_sql_find_form(writer->dialect, "parts", 2)
                       ? RF_SQL_FORM(writer, "parts", whole, separator)
                       : RF_SQL_FORM(writer, "parts of list", translate_list(self, writer, whole, -1)));
        rf_sql_rows_order_within(rows, "_place");
    } else if (!separator) {
        whole = rf_sql_let(writer, translate_list(self, writer, whole, (int)self->n_parts), "parts");
    }
    for (guint i = 0; i < self->n_parts; i++) {
        const char *part = self->into_rows ? "_part" : whole;
        if (!self->into_rows && !separator) {
            part = RF_SQL(writer, "get($1, $2)", whole, rf_sql_integer(writer, i));
        } else if (i + 1 < self->n_parts) {
            part = rf_sql_before(writer, whole, separator);
            whole = rf_sql_after(writer, whole, separator);
            whole = i + 2 < self->n_parts ? rf_sql_let(writer, whole, "rest") : whole;
        }
        part = RF_SQL(writer, "nullif($1, '')", part);
        rf_sql_rows_add(rows, rf_sql_of(RF_TYPE_TEXT, self->trims ? rf_sql_tidy(writer, "trim", part) : part),
                        NULL);
    }
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Split *self = (Split *)op;
    RfSqlRows input = rf_sql_input(sql, 0);
    RfSqlRows rows = rf_sql_rows_emptied(&input);
    for (guint column = 0; column < input.n_cells; column++) {
        if (column == self->column)
            translate_parts(self, &rows, rf_sql_written(&sql->writer, input.cells[column]));
        else
            rf_sql_rows_add(&rows, input.cells[column], NULL);
    }
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    const char *column = rf_step_get_text(step, "column");
    g_autofree char *into =
        rf_step_get_boolean(step, "rows") ? g_strdup("rows") : rf_step_list_names(step, "into");
    return column ? g_strconcat(column, into ? " into " : NULL, into, NULL) : NULL;
}

static const RfChoice separators[] = {
    {",", "Comma"}, {";", "Semicolon"},   {" ", "Space"}, {"-", "Hyphen"},
    {"/", "Slash"}, {"\n", "Line break"}, {NULL},
};

static const RfSetting settings[] = {
    {.name = "column",
     .kind = RF_SETTING_COLUMN,
     .label = "Column",
     .help = "The column to split.",
     .flags = RF_SETTING_REQUIRED},
    {.name = "separator",
     .kind = RF_SETTING_TEXT,
     .label = "Split at",
     .help = "The text that stands between the parts, such as a comma.",
     .choices = separators},
    {.name = "pattern",
     .kind = RF_SETTING_TEXT,
     .label = "Pattern",
     .help = "A regular expression to split at instead, such as [,;] for either a comma or a semicolon.",
     .flags = RF_SETTING_ADVANCED},
    {.name = "rows",
     .kind = RF_SETTING_BOOLEAN,
     .label = "Split into rows",
     .help = "Repeats the row for each part, instead of making new columns.",
     .fallback = "false"},
    {.name = "into",
     .kind = RF_SETTING_TEXTS,
     .label = "New columns",
     .help = "A name for each part. The last column takes all that is left.",
     .flags = RF_SETTING_REQUIRED | RF_SETTING_NAMES_COLUMNS,
     .when = "rows=false"},
    {.name = "trim",
     .kind = RF_SETTING_BOOLEAN,
     .label = "Trim spaces",
     .help = "Removes the spaces before and after each part.",
     .fallback = "false",
     .initial = "true"},
    {NULL},
};

const RfStepType rf_step_split = {
    .name = "split",
    .label = "Split Column",
    .help =
        "Cuts a column's text into several columns, or into a row for each part. The parts are text and take "
        "the column's place; a row whose cell is empty stays.",
    .keywords = "text to columns separate delimiter explode unnest parts list",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
