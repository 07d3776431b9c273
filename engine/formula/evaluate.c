#include "formula/evaluate.h"

#include "base/cancel.h"
#include "base/error.h"
#include "formula/decimal.h"

#define MOST_ARGUMENTS_SHOWN 4
/* Roughly in bytes handled: how much a cell counts for at least, and how often the job is asked whether to go
 * on. */
#define CELL_EFFORT 256
#define UNCHECKED_EFFORT (16 << 10)
/* A constant from this size on counts once for each row, since whatever takes it may copy it to each. */
#define LONG_CONSTANT 1024

guint32 *rf_all_rows(guint count)
{
    guint32 *rows = g_new(guint32, count);
    for (guint row = 0; row < count; row++)
        rows[row] = row;
    return rows;
}

RfColumn *rf_spread(RfColumn *column, guint length)
{
    if (column->length == length)
        return rf_ref(column);
    RfValue value = rf_column_get(column, 0);
    return rf_column_new_repeated(&value, length);
}

static void report(RfFrame *frame, guint row, const char *message)
{
    rf_row_errors_add(frame->errors, frame->rows ? frame->rows[row] : row, "%s", message);
}

void rf_work_report(RfWork *work, const RfRowErrors *errors)
{
    for (guint row = 0; errors->count && row < work->n_rows; row++)
        if (rf_row_errors_has(errors, row))
            report(work->frame, row, errors->messages[row]);
}

static void describe_arguments(RfWork *work, GString *message)
{
    guint shown = 0;
    for (guint i = 0; i < work->n_arguments && shown < MOST_ARGUMENTS_SHOWN; i++) {
        const RfNode *argument = work->node->arguments[i];
        if (argument->literal)
            continue;
        char scratch[RF_WRITTEN_MAX];
        RfValue value = rf_cell(work->arguments[i], work->row);
        g_autofree char *name = rf_text_quote(rf_node_name(argument));
        g_autofree char *written = rf_text_quote(rf_value_written(&value, scratch));
        g_string_append_printf(message, "%s %s is %s", shown++ ? " and" : ", where", name,
                               rf_state_is_empty(value.state) ? "empty" : written);
    }
}

RfValue rf_work_fail(RfWork *work, const char *format, ...)
{
    g_autoptr(GString) message = g_string_new(NULL);
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    g_autofree char *source = rf_text_quote(work->node->source);
    g_string_append_printf(message, " in %s", source);
    describe_arguments(work, message);
    report(work->frame, work->row, message->str);
    return rf_value_empty(work->node->type);
}

RfValue rf_work_fail_too_long(RfWork *work)
{
    return rf_work_fail(work, "The text would be longer than %u MB", RF_MAX_ROW_BYTES >> 20);
}

RfValue rf_work_text(RfWork *work)
{
    if (work->buffer.length > RF_MAX_ROW_BYTES)
        return rf_work_fail_too_long(work);
    if (!work->buffer.length || !rf_frame_take_room(work->frame, work->buffer.length))
        return rf_value_of_text(RF_NO_TEXT);
    RfArena *arena = &work->result->arena;
    rf_text_put(rf_arena_reserve(arena, work->buffer.length),
                (RfText){work->buffer.bytes, work->buffer.length});
    return rf_value_of_text(rf_arena_keep(arena, work->buffer.length));
}

RfValue rf_work_number(RfWork *work, gboolean fits, const RfNumber *number)
{
    if (!fits)
        return rf_work_fail(work, "The result is beyond 1e308");
    return rf_value_of(RF_TYPE_NUMBER, number->coefficient, number->scale);
}

static gboolean make_whole(RfValue *value)
{
    RfNumber number = rf_number_of(value);
    if (value->text.length) {
        /* Rounded to 18 digits, a fraction may look whole. */
        const char *point = memchr(value->text.bytes, '.', value->text.length);
        for (const char *at = point; at && ++at < value->text.bytes + value->text.length;)
            if (*at != '0')
                return FALSE;
    }
    *value = rf_value_of_integer(0);
    return rf_decimal_to_integer(number, &value->value);
}

static inline RfValue compute_cell(RfWork *work, guint row)
{
    for (guint i = 0; i < work->n_arguments; i++) {
        work->cells[i] = rf_cell(work->arguments[i], row);
        if (rf_state_is_empty(work->cells[i].state) && work->parameters[i] >= 'a')
            return rf_value_empty(work->node->type);
    }
    work->row = row;
    for (guint i = 0; i < work->n_arguments; i++)
        if (work->parameters[i] == 'i' && (work->cells[i].detail || work->cells[i].text.length) &&
            !make_whole(&work->cells[i]))
            return rf_work_fail(work, "Argument %u must be a whole number of at most 18 digits", i + 1);
    work->buffer.length = 0;
    return work->node->function->cell(work, work->cells);
}

void rf_work_cell(RfWork *work, guint row)
{
    if (G_UNLIKELY(work->effort > UNCHECKED_EFFORT)) {
        if (*work->frame->room < 0 || rf_thread_is_cancelled()) {
            rf_column_set_empty(work->result, row);
            return;
        }
        work->effort = 0;
    }
    RfValue value = compute_cell(work, row);
    work->effort += CELL_EFFORT + work->cells[0].text.length + work->buffer.length;
    rf_column_set_view(work->result, row, &value);
}

/* Whether only the first argument differs from row to row. If so, the others are left in `cells`. */
static gboolean settle_constants(RfWork *work)
{
    for (guint i = 1; i < work->n_arguments; i++) {
        RfValue *cell = &work->cells[i];
        *cell = rf_cell(work->arguments[i], 0);
        if (work->arguments[i]->length > 1 || cell->state != RF_VALID ||
            (work->parameters[i] == 'i' && !make_whole(cell)))
            return FALSE;
    }
    return work->n_arguments && work->parameters[0] != 'i' && work->arguments[0]->length == work->n_rows;
}

void rf_work_cells(RfWork *work)
{
    if (!settle_constants(work)) {
        for (guint row = 0; row < work->n_rows; row++)
            rf_work_cell(work, row);
        return;
    }
    const RfColumn first = *work->arguments[0]; /* which no store below can change */
    RfValue (*compute)(RfWork *, const RfValue *) = work->node->function->cell;
    gboolean skips_empty = work->parameters[0] >= 'a';
    for (guint row = 0; row < first.length; row++) {
        if ((skips_empty && rf_state_is_empty(first.states[row])) || G_UNLIKELY(*work->frame->room < 0)) {
            rf_column_set_empty(work->result, row);
            continue;
        }
        work->cells[0] = rf_column_get(&first, row);
        work->row = row;
        work->buffer.length = 0;
        RfValue value = compute(work, work->cells);
        rf_column_set_view(work->result, row, &value);
    }
}

void rf_work_replace(RfWork *work, RfColumn *result)
{
    rf_unref(work->result);
    work->result = result;
    work->sealed = TRUE;
}

/* Takes over the reference to `first`, the first argument. */
static RfColumn *apply(const RfNode *node, RfFrame *frame, RfColumn *first)
{
    guint count = node->n_arguments;
    g_autofree RfColumn **arguments = g_new(RfColumn *, count);
    g_autofree RfValue *cells = g_new(RfValue, count);
    g_autofree char *parameters = g_new(char, count);
    for (guint i = 0; i < count; i++) {
        arguments[i] = i ? rf_evaluate(node->arguments[i], frame) : first;
        parameters[i] = rf_function_parameter(node->function, i);
    }

    RfWork work = {.node = node,
                   .option = node->function->option,
                   .frame = frame,
                   .n_rows = frame->n_rows,
                   .n_arguments = count,
                   .arguments = arguments,
                   .cells = cells,
                   .parameters = parameters};
    work.result = rf_column_new(node->type, frame->n_rows);
    (node->function->columns ? node->function->columns : rf_work_cells)(&work);

    for (guint i = 0; i < count; i++) {
        if (!work.sealed && work.result->texts && arguments[i]->texts)
            rf_column_borrow(work.result, arguments[i]);
        rf_unref(arguments[i]);
    }
    if (work.state)
        work.free_state(work.state);
    rf_buffer_clear(&work.buffer);
    return work.sealed ? work.result : rf_column_seal(work.result);
}

static RfColumn *read_constant(const RfNode *node, RfFrame *frame)
{
    RfColumn *column = rf_column_new(node->type, 1);
    RfValue value = node->kind == RF_NODE_CONSTANT ? node->value : rf_value_of(node->type, 0, 0);
    rf_column_set_view(column, 0, &value);
    if (value.text.length)
        rf_column_borrow(column, frame->tree);
    if (value.text.length >= LONG_CONSTANT)
        rf_frame_take_room(frame, value.text.length * frame->n_rows);
    return rf_column_seal(column);
}

static RfColumn *read_column(const RfNode *node, RfFrame *frame)
{
    RfBatch *batch = node->kind == RF_NODE_CALL ? frame->results : frame->batch;
    if (!frame->rows)
        return rf_ref(rf_batch_column(batch, node->index));

    gpointer key = GUINT_TO_POINTER(node->index * 2 + (node->kind == RF_NODE_CALL));
    if (!frame->taken)
        frame->taken = g_hash_table_new_full(NULL, NULL, NULL, rf_unref);
    RfColumn *column = g_hash_table_lookup(frame->taken, key);
    if (!column) {
        /* By way of a batch, so that only these rows are decoded. */
        g_autoptr(RfBatch) alone = rf_batch_new(batch->n_rows, 1);
        rf_batch_share(alone, 0, batch, node->index);
        g_autoptr(RfBatch) narrowed = rf_batch_take(alone, frame->rows, frame->n_rows);
        column = rf_ref(rf_batch_column(narrowed, 0));
        g_hash_table_insert(frame->taken, key, column);
    }
    return rf_ref(column);
}

static RfColumn *evaluate_start(const RfNode *node, RfFrame *frame)
{
    switch (node->kind) {
    case RF_NODE_FUNCTION:
        return node->function->branch(node, frame);
    case RF_NODE_COLUMN:
    case RF_NODE_CALL:
        return read_column(node, frame);
    default:
        return read_constant(node, frame);
    }
}

RfColumn *rf_evaluate(const RfNode *node, RfFrame *frame)
{
    RfValue nothing = rf_value_empty(node->type);
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    for (; node->kind == RF_NODE_FUNCTION && !node->function->branch; node = node->arguments[0])
        g_ptr_array_add(chain, (gpointer)node);
    RfColumn *column = evaluate_start(node, frame);
    for (guint i = chain->len; i-- > 0;) {
        if (*frame->room < 0 || rf_thread_is_cancelled()) {
            rf_unref(column);
            return rf_column_new_repeated(&nothing, 1);
        }
        column = apply(chain->pdata[i], frame, column);
    }
    return column;
}

RfColumn *rf_evaluate_rows(const RfNode *node, RfFrame *frame, const guint32 *rows, guint count)
{
    if (count == frame->n_rows)
        return rf_evaluate(node, frame);

    g_autofree guint32 *in_batch = frame->rows ? g_new(guint32, count) : NULL;
    for (guint i = 0; in_batch && i < count; i++)
        in_batch[i] = frame->rows[rows[i]];
    RfFrame inner = *frame;
    inner.n_rows = count;
    inner.rows = in_batch ? in_batch : rows;
    inner.taken = NULL;
    RfColumn *column = rf_evaluate(node, &inner);
    g_clear_pointer(&inner.taken, g_hash_table_unref);
    return column;
}
