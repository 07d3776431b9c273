#include "aggregates/records.h"
#include "algorithms/key-table.h"
#include "sql/totals.h"
#include "steps/summarize/summary.h"

/* Two groupings. The first, by the row's keys and the name, gives the cells. The second, by the row's keys
 * alone, strings a row's cells together: each is its name's number and then its name and results, packed. */
typedef struct {
    RfOperator base;
    RfSummary *summary;
    guint n_by;         /* and so the column of the names, in rows and cells */
    guint names_column; /* in the input */
    RfField value;

    RfGrouping *cells, *rows;
    RfPacking *cell_packing;

    RfKeyTable *names;
    RfSchema *schema; /* grows with the names */
    gsize name_bytes, held;
} Pivot;

/* A name is kept in the table, in the schema and in the schema's index. */
#define NAME_COPIES 3

static void need(RfOperator *base, guint8 **inputs)
{
    Pivot *self = (Pivot *)base;
    g_autofree guint8 *wanted = g_new0(guint8, self->n_by + 2);
    wanted[self->n_by + 1] = TRUE;
    rf_summary_need(self->summary, base, wanted, inputs[0]);
}

static gboolean start(RfOperator *base, GError **error)
{
    Pivot *self = (Pivot *)base;
    const RfGroupingPlan *plan = rf_summary_plan(self->summary);
    self->cells = rf_grouping_new(plan, base);
    self->names = rf_key_table_new();

    RfSchema *cells = rf_grouping_schema(self->cells);
    g_autofree guint8 *packed = g_new0(guint8, rf_schema_length(cells));
    memset(packed + self->n_by, TRUE, 1 + plan->n_aggregates);
    self->cell_packing = rf_packing_new(cells, packed, FALSE);

    g_autoptr(RfSchema) schema = rf_schema_copy(self->schema);
    RfAggregate together = {RF_CALL_STRING_AGG, RF_TYPE_TEXT,
                            rf_schema_add(schema, &(RfField){"cells", RF_TYPE_TEXT}), ""};
    self->rows =
        rf_grouping_new(&(RfGroupingPlan){schema, self->n_by, plan->parts, self->n_by, &together, 1}, base);
    return TRUE;
}

/* The number of each row's name, which is added if it is new. */
static guint32 *number_names(Pivot *self, RfBatch *rows)
{
    g_autoptr(RfColumn) keys = rf_keys_encode(rows, &(RfKeyPart){self->n_by}, 1);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    guint32 *numbers = g_new(guint32, rows->n_rows);
    rf_key_table_add(self->names, keys, hashes, numbers);
    return numbers;
}

static gboolean fail_too_wide(const Pivot *self, const char *limit, GError **error)
{
    g_autofree char *name =
        rf_text_quote(rf_text(rf_schema_field(rf_summary_schema(self->summary), self->n_by)->name));
    return rf_fail(error, RF_ERROR_LIMIT,
                   "Each value of %s would become a column, which goes past the limit of %s. Take the names "
                   "from a column with fewer different values",
                   name, limit);
}

static void add_column(Pivot *self, RfText text)
{
    g_autofree char *name =
        text.length ? g_utf8_make_valid(text.bytes, (gssize)text.length) : g_strdup("(empty)");
    rf_schema_add(self->schema, &(RfField){name, self->value.type, self->value.untyped, self->value.doubt});
}

static gboolean add_columns(Pivot *self, RfBatch *rows, GError **error)
{
    guint32 next = rf_key_table_length(self->names);
    g_autofree guint32 *numbers = number_names(self, rows);
    for (guint row = 0; row < rows->n_rows; row++) {
        if (numbers[row] != next)
            continue;
        RfText text = rf_batch_written(rows, self->n_by)->texts[row];
        self->name_bytes += text.length;
        if (self->n_by + ++next > RF_MAX_COLUMNS)
            return fail_too_wide(self, "100,000 columns", error);
        if (self->name_bytes > RF_MAX_ROW_BYTES)
            return fail_too_wide(self, "64 MB for the row of column names", error);
        add_column(self, text);
    }
    rf_account_insist(self->base.account, &self->held, NAME_COPIES * self->name_bytes);
    return TRUE;
}

static gboolean take_rows(RfOperator *base, RfTask *task, RfBatch *rows, GError **error)
{
    Pivot *self = (Pivot *)base;
    g_autoptr(RfIntake) intake = rf_intake_new(self->cells, rf_task_worker(task), rows, 0);
    rf_task_enter(task);
    if (!rf_intake_apply(intake, error))
        return FALSE;
    if (rf_intake_fresh(intake) && !add_columns(self, rf_intake_fresh(intake), error))
        return FALSE;
    rf_task_leave(task);
    return rf_intake_end(intake, error);
}

static gboolean push(RfOperator *base, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    return rf_summary_push(((Pivot *)base)->summary, base, task, batch, take_rows, error);
}

static gboolean add_to_rows(Pivot *self, RfBatch *cells, GError **error)
{
    g_autofree guint32 *numbers = number_names(self, cells);
    g_autoptr(RfColumn) packed = rf_pack(self->cell_packing, cells);
    RfColumn *numbered = rf_column_new(RF_TYPE_TEXT, cells->n_rows);
    for (guint row = 0; row < cells->n_rows; row++) {
        char *start = rf_arena_reserve(&numbered->arena, packed->texts[row].length + RF_LONGEST_VARINT);
        char *end = rf_text_put(rf_varint_put(start, numbers[row]), packed->texts[row]);
        numbered->texts[row] = rf_arena_keep(&numbered->arena, end - start);
    }
    g_autoptr(RfBatch) rows = rf_batch_new_from(cells, self->n_by + 1);
    rf_batch_set(rows, self->n_by, rf_column_seal(numbered));
    return rf_grouping_push(self->rows, NULL, rows, error);
}

static gboolean end_input(RfOperator *base, RfTask *task, guint input, GError **error)
{
    Pivot *self = (Pivot *)base;
    if (!rf_grouping_close(self->cells, error))
        return FALSE;
    for (gboolean more = TRUE; more;) {
        g_autoptr(RfBatch) cells =
            rf_grouping_next(self->cells, NULL, rf_batch_rows_for(self->cell_packing->n_columns), error);
        if (!cells || !rf_task_check(task, error))
            return FALSE;
        more = cells->n_rows > 0;
        if (more && !add_to_rows(self, cells, error))
            return FALSE;
    }
    g_clear_pointer(&self->cells, rf_grouping_free);
    g_clear_pointer(&self->names, rf_key_table_free);
    rf_operator_set_schema(base, RF_PORT_MAIN, rf_ref(self->schema));
    return rf_grouping_close(self->rows, error);
}

/* Where each of some cells belongs. */
typedef struct {
    guint32 *rows, *columns;
} Places;

static void clear_places(Places *places)
{
    g_free(places->rows);
    g_free(places->columns);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Places, clear_places)

/* The cells of `rows` as the first grouping gave them. */
static RfBatch *split_cells(const Pivot *self, RfBatch *rows, Places *places)
{
    RfColumn *strings = rf_batch_column(rows, self->n_by);
    gsize most = (gsize)rows->n_rows * (rf_schema_length(self->schema) - self->n_by);
    g_autofree const char **starts = g_new(const char *, most);
    *places = (Places){g_new0(guint32, most), g_new0(guint32, most)};
    guint count = 0;
    for (guint32 row = 0; row < rows->n_rows; row++) {
        const char *at = strings->texts[row].bytes;
        for (const char *end = at + strings->texts[row].length; at < end; count++) {
            places->rows[count] = row;
            places->columns[count] = rf_varint_get(&at);
            starts[count] = at;
            at += rf_packed_prefix(at, self->cell_packing->n_cells).length;
        }
    }
    RfBatch *cells = rf_unpack(self->cell_packing, starts, count, strings);
    g_autoptr(RfBatch) keys = rf_batch_take(rows, places->rows, count);
    for (guint i = 0; i < self->n_by; i++)
        rf_batch_share(cells, i, keys, i);
    return cells;
}

static RfBatch *lay_out(const Pivot *self, RfBatch *rows, RfColumn *values, const Places *places)
{
    guint n_names = rf_schema_length(self->schema) - self->n_by;
    g_autofree RfColumn **columns = g_new(RfColumn *, n_names);
    RfValue empty = rf_value_empty(values->type);
    for (guint i = 0; i < n_names; i++) {
        columns[i] = rf_column_new_repeated(&empty, rows->n_rows);
        rf_column_borrow(columns[i], values);
    }
    for (guint cell = 0; cell < values->length; cell++) {
        RfValue value = rf_column_get(values, cell);
        rf_column_set_view(columns[places->columns[cell]], places->rows[cell], &value);
    }
    RfBatch *result = rf_batch_new_from(rows, self->n_by + n_names);
    for (guint i = 0; i < n_names; i++)
        rf_batch_set(result, self->n_by + i, rf_column_seal(columns[i]));
    return result;
}

static gboolean emit_part(gpointer data, RfTask *task, RfBatchPart *part, GError **error)
{
    Pivot *self = data;
    g_auto(Places) places = {0};
    g_autoptr(RfBatch) cells = split_cells(self, part->rows, &places);

    g_auto(RfRowErrors) errors = {.n_rows = cells->n_rows};
    g_autoptr(RfBatch) values = rf_summary_evaluate(self->summary, cells, cells, &part->room, &errors);
    if (!values)
        return TRUE;
    /* A rejected cell stays in its row, as an empty one. */
    g_autoptr(RfBatch) settled = rf_ref(values);
    if (!rf_summary_settle_groups(self->summary, task, cells, &errors, &settled, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN,
                 lay_out(self, part->rows, rf_batch_column(values, self->n_by + 1), &places));
    return TRUE;
}

static RfProduce produce(RfOperator *base, RfTask *task, GError **error)
{
    Pivot *self = (Pivot *)base;
    guint n_columns = rf_schema_length(self->schema);
    if (n_columns == self->n_by)
        return RF_PRODUCE_DONE;
    g_autoptr(RfBatch) rows = rf_grouping_next(self->rows, task, rf_batch_rows_for(n_columns), error);
    if (!rows || !rows->n_rows)
        return rows ? RF_PRODUCE_DONE : RF_PRODUCE_FAILED;
    return rf_task_in_parts(task, rows, NULL, emit_part, self, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

static void clear(RfOperator *base)
{
    Pivot *self = (Pivot *)base;
    g_clear_pointer(&self->rows, rf_grouping_free);
    g_clear_pointer(&self->cells, rf_grouping_free);
    g_clear_pointer(&self->names, rf_key_table_free);
    if (self->held)
        rf_account_reserve(base->account, &self->held, 0);
    rf_unref(self->cell_packing);
    rf_unref(self->schema);
    rf_summary_free(self->summary);
}

static const RfOperatorClass operator_class = {
    .size = sizeof(Pivot),
    .need = need,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(GArray) by = rf_binding_columns(binding, "by", error);
    int names = by ? rf_binding_column(binding, "names", error) : -1;
    if (names < 0)
        return NULL;
    g_autoptr(RfOperator) base = rf_binding_new_operator(binding, &operator_class);
    Pivot *self = (Pivot *)base;
    self->n_by = by->len;
    self->names_column = names;
    self->schema = rf_schema_new();
    for (guint i = 0; i < by->len; i++)
        rf_schema_add(self->schema, rf_schema_field(binding->inputs[0], g_array_index(by, guint, i)));
    rf_operator_set_schema(base, RF_PORT_MAIN, rf_schema_copy(self->schema));

    g_array_append_val(by, names);
    self->summary = rf_summary_new(binding, by);
    const char *formula = rf_step_get_text(binding->step, "expr");
    if (!rf_summary_add(self->summary, formula, formula, error))
        return NULL;
    self->value = *rf_schema_field(rf_summary_schema(self->summary), by->len);
    return g_steal_pointer(&base);
}

/* Each answer is a name in hexadecimal, after a letter that says whether it is mismatched. */
static RfColumn *ask_for_names(const Pivot *self, const RfSqlRows *cells)
{
    RfSqlWriter *writer = cells->writer;
    RfSqlCell cell = cells->cells[self->n_by];
    RfSqlTotals totals = {cells, RF_SQL_GROUPED, rf_sql_key(writer, cell)};
    cell = rf_sql_total_key(&totals, cell);
    RfSqlRows names = rf_sql_totals_rows(&totals);
    const char *answer = RF_SQL(writer, "concat(if($1, 'm', 'v'), hex(coalesce($2, '')))",
                                rf_sql_is_mismatched(writer, cell), rf_sql_written(writer, cell));
    const char *const *found = rf_sql_ask(
        writer, rf_sql_select(writer, answer, names.from,
                              RF_SQL_PRINT(writer, "ORDER BY %s LIMIT %u", names.order, RF_MAX_COLUMNS + 1)));
    RfColumn *column = rf_column_new(cell.type, g_strv_length((char **)found));
    for (guint i = 0; found[i]; i++) {
        RfText text = rf_sql_unhex(writer, found[i] + 1);
        RfValue name = *found[i] == 'm' ? (RfValue){cell.type, RF_MISMATCHED, .text = text}
                                        : rf_value_read(text, cell.type, RF_READ_DECLARED, &column->arena);
        rf_column_set(column, i, &name);
    }
    return rf_column_seal(column);
}

static const char *write_is_name(RfSqlWriter *writer, RfSqlCell cell, const RfValue *name)
{
    RfSqlCell constant = rf_sql_constant(writer, name);
    if (name->state == RF_MISMATCHED)
        return RF_SQL(writer, "$1 IS NULL AND $2 = $3", cell.value, rf_sql_written(writer, cell),
                      constant.text);
    return name->state == RF_VALID ? RF_SQL(writer, "$1 = $2", cell.value, constant.value)
                                   : RF_SQL(writer, "$1 IS NULL", rf_sql_presence(writer, cell));
}

static void translate(RfOperator *base, RfSqlStep *sql)
{
    Pivot *self = (Pivot *)base;
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows cells = rf_summary_translate(self->summary, sql, NULL, 0, TRUE);
    cells.names[self->n_by] = NULL;
    cells = rf_sql_rows_stage(&cells);
    g_autoptr(RfColumn) names = writer->error ? NULL
                                : sql->list_cells
                                    ? sql->list_cells(self->names_column, sql->data, &writer->error)
                                    : ask_for_names(self, &cells);
    if (names && !writer->error && self->n_by + names->length > RF_MAX_COLUMNS)
        fail_too_wide(self, "100,000 columns", &writer->error);
    if (!names || writer->error)
        return;
    rf_sql_differ(writer, "a pivot has columns only for the values that were in the data at the export");

    RfKeyPart *parts = RF_SQL_NEW(writer, RfKeyPart, self->n_by);
    for (guint i = 0; i < self->n_by; i++)
        parts[i].column = i;
    RfSqlTotals totals = {&cells, writer->dialect->exact ? RF_SQL_GROUPED : RF_SQL_IN_PLACE,
                          rf_sql_rows_keys(&cells, parts, self->n_by)};
    RfSqlCell *results = RF_SQL_NEW(writer, RfSqlCell, self->n_by + names->length);
    for (guint i = 0; i < self->n_by; i++)
        results[i] = rf_sql_total_key(&totals, cells.cells[i]);
    for (guint i = 0; i < names->length; i++) {
        char scratch[RF_WRITTEN_MAX];
        RfValue name = rf_column_get(names, i);
        add_column(self, rf_value_written(&name, scratch));
        results[self->n_by + i] = rf_sql_total_only(
            &totals, rf_sql_map(writer, cells.cells[self->n_by + 1], "CASE WHEN $2 THEN $1 END",
                                write_is_name(writer, cells.cells[self->n_by], &name)));
    }
    RfSqlRows rows = rf_sql_totals_rows(&totals);
    for (guint i = 0; i < rf_schema_length(self->schema); i++)
        rf_sql_rows_add(&rows, results[i], NULL);
    rows.where = names->length ? NULL : "false";
    rf_sql_emit_as(sql, RF_PORT_MAIN, &rows, self->schema);
}

static char *summarize(RfStep *step)
{
    const char *names = rf_step_get_text(step, "names");
    return names && *names ? g_strdup_printf("A column for each %s", names) : NULL;
}

static const RfSetting settings[] = {
    {"by", RF_SETTING_COLUMNS, "One row for each",
     "Rows with the same values in these columns become one row.", .empty_label = "All rows together"},
    {"names", RF_SETTING_COLUMN, "One column for each",
     "Each different value of this column becomes a column. Empty cells make a column called (empty).",
     RF_SETTING_REQUIRED},
    {"expr", RF_SETTING_FORMULA, "In each cell",
     "What to work out from the rows of each cell, such as sum(amount), count(*) or first(status).",
     RF_SETTING_REQUIRED | RF_SETTING_AGGREGATES, .initial = "\"count(*)\""},
    {NULL},
};

const RfStepType rf_step_pivot = {
    .name = "pivot",
    .label = "Pivot",
    .help = "Turns the values of one column into columns, with a total in each cell. Rows and columns come "
            "in the "
            "order in which they first appear, and a cell that has no rows is empty.",
    .keywords = "pivot table crosstab cross tab rows to columns wide spread matrix",
    .category = RF_CATEGORY_SUMMARIZE,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_LATE_COLUMNS,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
