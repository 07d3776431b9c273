/* What fills the gaps at the edge of a batch comes from other batches. It travels as an "edge": a batch of
 * one row, with a cell for each column that is filled, absent or empty where there is none. */
#include "exec/parts.h"
#include "flow/json.h"
#include "sql/step.h"
#include "sql/totals.h"
#include "steps/columns/backlog.h"
#include "steps/columns/rewriter.h"

typedef enum {
    WITH_VALUE,
    DOWN,
    UP,
} Direction;

typedef struct {
    RfRewriter parent;
    Direction direction;
    RfBatch *value;     /* an edge with what fills the gaps that are left; NULL without one */
    RfBatch *above;     /* down: the edge of all the rows so far; touched in turn */
    RfBacklog *backlog; /* up */
} Fill;

static guint column_at(const Fill *self, guint index)
{
    return g_array_index(self->parent.columns, guint, index);
}

/* A column with nothing but blanks and markers takes the type of the value. */
static RfColumn *read_cells(const Fill *self, RfBatch *batch, guint index)
{
    RfColumn *cells = rf_batch_column(batch, column_at(self, index));
    RfType type = rf_schema_field(self->parent.parent.schemas[RF_PORT_MAIN], column_at(self, index))->type;
    return cells->type == type ? rf_ref(cells) : rf_column_convert(cells, type);
}

static RfColumn *edge_cell(RfBatch *edge, guint index)
{
    RfColumn *cell = edge && rf_batch_has(edge, index) ? rf_batch_column(edge, index) : NULL;
    return cell && !rf_state_is_empty(cell->states[0]) ? cell : NULL;
}

/* What a batch hands on: its last values going down, its first going up. */
static RfBatch *find_edge(const Fill *self, RfBatch *batch)
{
    RfBatch *edge = rf_batch_new(1, self->parent.columns->len);
    for (guint index = 0; index < edge->n_columns; index++) {
        g_autoptr(RfColumn) cells = read_cells(self, batch, index);
        RfValue value = rf_value_empty(cells->type);
        for (guint i = 0; i < cells->length && rf_state_is_empty(value.state); i++)
            value = rf_column_get(cells, self->direction == UP ? i : cells->length - 1 - i);
        rf_batch_set(edge, index, rf_column_new_repeated(&value, 1));
    }
    return edge;
}

/* The cells of `near`, or those of `far` (may be NULL) where it has none. */
static RfBatch *join_edges(RfBatch *near, RfBatch *far)
{
    RfBatch *edge = rf_batch_new(1, near->n_columns);
    for (guint index = 0; index < edge->n_columns; index++)
        rf_batch_share(edge, index, edge_cell(near, index) || !edge_cell(far, index) ? near : far, index);
    return edge;
}

#define NO_ROW G_MAXUINT32

static RfColumn *fill_cells(RfColumn *cells, RfColumn *start, Direction direction)
{
    RfColumn *result = rf_column_new(cells->type, cells->length);
    rf_column_borrow(result, cells);
    if (start)
        rf_column_borrow(result, start);
    /* Only rows are chosen here, which needs no branch. */
    g_autofree guint32 *sources = g_new(guint32, cells->length);
    for (guint32 i = 0, last = NO_ROW; i < cells->length; i++) {
        guint32 row = direction == UP ? cells->length - 1 - i : i;
        guint32 gap = -(guint32)rf_state_is_empty(cells->states[row]);
        sources[row] = (last & gap) | (row & ~gap);
        last = direction == WITH_VALUE ? NO_ROW : sources[row];
    }
    gboolean starts = start && !rf_state_is_empty(start->states[0]);
    for (guint row = 0; row < cells->length; row++) {
        RfValue value = sources[row] != NO_ROW ? rf_column_get(cells, sources[row])
                        : starts               ? rf_column_get(start, 0)
                                               : rf_column_get(cells, row);
        rf_column_set_view(result, row, &value);
    }
    return rf_column_seal(result);
}

static gboolean emit_filled(const Fill *self, RfTask *task, RfBatch *batch, RfBatch *edge, GError **error)
{
    g_autofree guint8 *filled = g_new0(guint8, batch->n_columns);
    RfBatch *result = rf_batch_new_from(batch, batch->n_columns);
    for (guint index = 0; index < self->parent.columns->len; index++) {
        g_autoptr(RfColumn) cells = read_cells(self, batch, index);
        RfColumn *start = edge_cell(edge_cell(edge, index) ? edge : self->value, index);
        guint column = column_at(self, index);
        filled[column] = !cells->all_valid || cells != rf_batch_column(batch, column);
        if (filled[column])
            rf_batch_set(result, column, fill_cells(cells, start, self->direction));
    }
    gsize longest_row = rf_longest_row(result, self->parent.parent.schemas[RF_PORT_MAIN], filled);
    return rf_task_emit_repeating(task, result, longest_row, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Fill *self = (Fill *)op;
    if (self->direction == WITH_VALUE)
        return emit_filled(self, task, batch, NULL, error);
    g_autoptr(RfBatch) edge = find_edge(self, batch);
    if (self->direction == UP)
        return rf_backlog_add(self->backlog, task, batch, edge, error);

    rf_task_enter(task);
    g_autoptr(RfBatch) above = self->above;
    self->above = join_edges(edge, above);
    rf_task_leave(task);
    return emit_filled(self, task, batch, above, error);
}

/* Going back from the end, makes each batch's edge that of all the rows from its own on. */
static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Fill *self = (Fill *)op;
    g_autoptr(RfBatch) below = NULL;
    for (guint index = rf_backlog_n_batches(self->backlog); index-- > 0;) {
        g_autoptr(RfBatch) own = rf_backlog_get_note(self->backlog, index, error);
        if (!own)
            return FALSE;
        g_autoptr(RfBatch) further = below;
        below = join_edges(own, further);
        if (!rf_backlog_set_note(self->backlog, index, below, error) || !rf_task_check(task, error))
            return FALSE;
    }
    return rf_backlog_close(self->backlog, error);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    Fill *self = (Fill *)op;
    g_autoptr(RfBatch) batch = NULL;
    guint index;
    if (!rf_backlog_next(self->backlog, task, &batch, &index, error))
        return RF_PRODUCE_FAILED;
    if (!batch)
        return RF_PRODUCE_DONE;

    gboolean is_last = index + 1 == rf_backlog_n_batches(self->backlog);
    g_autoptr(RfBatch) below = is_last ? NULL : rf_backlog_get_note(self->backlog, index + 1, error);
    if (!below && !is_last)
        return RF_PRODUCE_FAILED;
    return emit_filled(self, task, batch, below, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

/* Forgets the columns that no later step needs. */
static gboolean start(RfOperator *op, GError **error)
{
    Fill *self = (Fill *)op;
    const guint8 *needed = op->needed[RF_PORT_MAIN];
    GArray *columns = self->parent.columns;
    g_autoptr(RfBatch) value = self->value;
    self->value = rf_batch_new(1, columns->len);
    g_autoptr(RfSchema) edge_schema = rf_schema_new();
    guint count = 0;
    for (guint index = 0; needed && index < columns->len; index++) {
        guint column = column_at(self, index);
        if (!needed[column])
            continue;
        if (value)
            rf_batch_share(self->value, count, value, index);
        rf_schema_add(edge_schema, rf_schema_field(op->schemas[RF_PORT_MAIN], column));
        g_array_index(columns, guint, count++) = column;
    }
    g_array_set_size(columns, count);

    if (self->direction == UP)
        self->backlog = rf_backlog_new(op, edge_schema);
    return TRUE;
}

static void clear(RfOperator *op)
{
    Fill *self = (Fill *)op;
    g_array_unref(self->parent.columns);
    rf_unref(self->value);
    rf_unref(self->above);
    g_clear_pointer(&self->backlog, rf_backlog_free);
}

#define FILL_CLASS \
    .size = sizeof(Fill), .need = rf_rewriter_need, .start = start, .push = push, .clear = clear

/* With a direction, dropping one row can change another. */
static const RfOperatorClass classes[] = {
    [WITH_VALUE] = {FILL_CLASS, .trace = rf_rewriter_trace},
    [DOWN] = {FILL_CLASS},
    [UP] = {FILL_CLASS, .end_input = end_input, .produce = produce},
};

static gboolean bind_value(Fill *self, JsonNode *node, GError **error)
{
    RfOperator *op = &self->parent.parent;
    RfSchema *schema = rf_schema_copy(op->inputs[0]);
    rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    g_autofree char *written = rf_json_written(node);
    RfType own_type = rf_json_is_number(node)    ? RF_TYPE_NUMBER
                      : rf_json_is_boolean(node) ? RF_TYPE_BOOLEAN
                                                 : RF_TYPE_TEXT;

    g_auto(RfArena) arena = {0};
    self->value = rf_batch_new(1, self->parent.columns->len);
    for (guint index = 0; index < self->parent.columns->len; index++) {
        const RfField *field = rf_schema_field(schema, column_at(self, index));
        RfValue value = rf_value_read(rf_text(written), field->untyped ? own_type : field->type,
                                      RF_READ_DECLARED, &arena);
        if (value.state != RF_VALID) {
            g_autofree char *quoted = rf_text_quote(rf_text(written));
            return rf_fail(error, RF_ERROR_FLOW,
                           "The value %s is not a %s, as the cells of “%s” are. To fill it in anyway, change "
                           "the column's type to text first",
                           quoted, rf_type_name(value.type), field->name);
        }
        rf_schema_set_field(schema, column_at(self, index),
                            &(RfField){.type = value.type, .doubt = field->doubt});
        rf_batch_set(self->value, index, rf_column_new_repeated(&value, 1));
    }
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    const char *way = rf_step_get_text(binding->step, "direction");
    JsonNode *value = rf_step_get(binding->step, "value");
    if (!way && rf_json_is_empty(value)) {
        rf_fail(error, RF_ERROR_FLOW, "Choose where to “Copy from” (direction), or give a “Value” (value)");
        return NULL;
    }
    GArray *columns = rf_binding_columns(binding, "columns", error);
    if (!columns)
        return NULL;

    Direction direction = !way ? WITH_VALUE : g_str_equal(way, "down") ? DOWN : UP;
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &classes[direction]);
    Fill *self = (Fill *)op;
    self->parent.columns = columns;
    self->direction = direction;
    return rf_json_is_empty(value) || bind_value(self, value, error) ? g_steal_pointer(&op) : NULL;
}

/* A filled cell and the gaps that follow it have had the same number of filled cells. */
static RfSqlCell translate_copying(const Fill *self, const RfSqlRows *rows, RfSqlCell cell)
{
    RfSqlWriter *writer = rows->writer;
    const char *order = RF_SQL(writer, self->direction == UP ? "$1 DESC" : "$1", rows->order);
    const char *run = rf_sql_let_over(writer, RF_SQL(writer, "count($1)", rf_sql_presence(writer, cell)),
                                      NULL, order, "run");
    return rf_sql_total_only(&(RfSqlTotals){rows, RF_SQL_WINDOWED, run}, cell);
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Fill *self = (Fill *)op;
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows rows = rf_sql_input(sql, 0);
    for (guint index = 0; index < self->parent.columns->len; index++) {
        guint column = column_at(self, index);
        RfSqlCell cell = rf_sql_blend(writer, rows.cells[column],
                                      rf_schema_field(op->schemas[RF_PORT_MAIN], column)->type);
        if (self->direction != WITH_VALUE)
            cell = translate_copying(self, &rows, cell);
        if (self->value) {
            RfValue value = rf_column_get(rf_batch_column(self->value, index), 0);
            cell = rf_sql_first_filled(writer, (RfSqlCell[]){cell, rf_sql_constant(writer, &value)}, 2);
        }
        rows.cells[column] = cell;
    }
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *columns = rf_step_list_names(step, "columns");
    g_autofree char *value = rf_step_dup_written(step, "value");
    const char *way = rf_step_get_text(step, "direction");
    if (!columns || (!way && !value))
        return g_steal_pointer(&columns);
    return way ? g_strdup_printf("%s %s", columns, way) : g_strdup_printf("%s with %s", columns, value);
}

static const RfChoice directions[] = {
    {"down", "Above (fill down)"},
    {"up", "Below (fill up)"},
    {NULL},
};

static const RfSetting settings[] = {
    {.name = "columns",
     .kind = RF_SETTING_COLUMNS,
     .label = "Columns",
     .help = "The columns whose empty cells are filled.",
     .flags = RF_SETTING_REQUIRED},
    {.name = "direction",
     .kind = RF_SETTING_CHOICE,
     .label = "Copy from",
     .help = "Copies the nearest cell that is not empty down, or up, into the empty ones.",
     .empty_label = "Nowhere: use the value",
     .choices = directions},
    {.name = "value",
     .kind = RF_SETTING_VALUE,
     .label = "Value",
     .help = "What to put in empty cells. It must fit the column's type, such as 0 for numbers."},
    {NULL},
};

static RfStepFlags more_flags(RfStep *step)
{
    return rf_step_get_text(step, "direction") ? 0 : RF_STEP_ROW_WISE;
}

const RfStepType rf_step_fill = {
    .name = "fill",
    .label = "Fill Empty Cells",
    .help = "Fills empty cells from the row above or below, or with a value. With both, the value goes where "
            "there is nothing to copy.",
    .keywords = "blank missing null default down up forward carry replace impute gaps",
    .category = RF_CATEGORY_COLUMNS,
    .n_inputs = 1,
    .settings = settings,
    .more_flags = more_flags,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
