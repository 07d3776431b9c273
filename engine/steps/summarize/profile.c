#include "aggregates/accumulators.h"
#include "aggregates/grouping.h"
#include "aggregates/records.h"
#include "algorithms/row-sorter.h"
#include "flow/binding.h"
#include "sql/step.h"
#include "sql/totals.h"

#define PORT_DISTRIBUTION RF_PORT_EXTRA
/* A cell takes about 80 bytes on its way in, so only this many are made ready before the turn. */
#define CELLS_AHEAD (64U << 10)

enum {
    COLUMN,
    TYPE,
    TOTAL,
    MISSING,
    MISMATCHED,
    UNIQUE,
    POPULAR,
    MINIMUM,
    MAXIMUM,
    MEAN,
    SD,
    N_FIELDS
};

static const RfField profile_fields[N_FIELDS] = {
    {"column", RF_TYPE_TEXT},    {"type", RF_TYPE_TEXT},         {"total", RF_TYPE_NUMBER},
    {"missing", RF_TYPE_NUMBER}, {"mismatched", RF_TYPE_NUMBER}, {"unique", RF_TYPE_NUMBER},
    {"popular", RF_TYPE_TEXT},   {"min", RF_TYPE_TEXT},          {"max", RF_TYPE_TEXT},
    {"mean", RF_TYPE_NUMBER},    {"sd", RF_TYPE_NUMBER},
};

/* The columns of the distribution, and of the groups that it is made from. */
enum {
    OF_COLUMN,
    VALUE,
    COUNT,
    N_COUNT_FIELDS
};

static const RfField distribution_fields[N_COUNT_FIELDS] = {
    {"column", RF_TYPE_TEXT}, {"value", RF_TYPE_TEXT}, {"count", RF_TYPE_NUMBER}};

/* From MINIMUM on. A column of other than numbers has only the first two. */
static const RfCallKind statistics[] = {RF_CALL_MIN, RF_CALL_MAX, RF_CALL_AVG, RF_CALL_STDDEV};

typedef struct {
    gint64 total, missing, mismatched, unique;
    gint64 popular_count;
    RfBuffer popular;
} Tally;

typedef struct {
    RfOperator base;
    guint n_columns;
    /* Counts every cell by its column's number and its value. The values are of all types, so the groups'
     * are read only in written form. */
    RfGrouping *counts;
    RfAccumulators *statistics; /* one group */
    Tally *tallies;
    RfRowSorter *ports[PORT_DISTRIBUTION + 1];
} Profile;

static RfSchema *schema_of(const RfField *fields, guint count)
{
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < count; i++)
        rf_schema_add(schema, &fields[i]);
    return schema;
}

static guint n_statistics(RfType type)
{
    return type == RF_TYPE_NUMBER ? G_N_ELEMENTS(statistics) : 2;
}

static gboolean start(RfOperator *base, GError **error)
{
    static const RfField cell_fields[] = {{"column", RF_TYPE_NUMBER}, {"value", RF_TYPE_TEXT}};
    static const RfKeyPart parts[] = {{OF_COLUMN}, {VALUE}};
    static const RfAggregate count = {RF_CALL_COUNT_ROWS, RF_TYPE_NUMBER, RF_NO_ARGUMENT};
    Profile *self = (Profile *)base;
    g_autoptr(RfSchema) cells = schema_of(cell_fields, 2);
    self->n_columns = rf_schema_length(base->inputs[0]);
    self->counts = rf_grouping_new(&(RfGroupingPlan){cells, 2, parts, 2, &count, 1, self->n_columns}, base);

    self->tallies = g_new0(Tally, self->n_columns);
    g_autoptr(GArray) aggregates = g_array_new(FALSE, FALSE, sizeof(RfAggregate));
    for (guint column = 0; column < self->n_columns; column++) {
        RfType type = rf_schema_field(base->inputs[0], column)->type;
        for (guint i = 0; i < n_statistics(type); i++)
            g_array_append_vals(aggregates, &(RfAggregate){statistics[i], type, column}, 1);
    }
    self->statistics = rf_accumulators_new((const RfAggregate *)aggregates->data, aggregates->len,
                                           base->account, base->n_workers, base->cancellable);
    for (guint port = 0; port <= PORT_DISTRIBUTION; port++) {
        if (port != RF_PORT_ERRORS && base->needed[port])
            self->ports[port] = rf_row_sorter_new(base, rf_packing_new(base->schemas[port], NULL, FALSE));
    }
    return TRUE;
}

static gboolean for_each_intake(GPtrArray *intakes, gboolean (*stage)(RfIntake *, GError **), GError **error)
{
    for (guint i = 0; i < intakes->len; i++) {
        if (!stage(intakes->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static RfIntake *take_in(Profile *self, RfTask *task, RfBatch *batch, guint column)
{
    /* As text, the number makes a shorter key and is packed as it is. */
    char digits[RF_WRITTEN_MAX];
    RfValue number = rf_value_of_text((RfText){digits, rf_number_write((RfNumber){column, 0}, digits)});
    g_autoptr(RfBatch) cells = rf_batch_new(batch->n_rows, 2);
    rf_batch_set(cells, OF_COLUMN, rf_column_new_repeated(&number, batch->n_rows));
    rf_batch_share(cells, VALUE, batch, column);
    return rf_intake_new(self->counts, rf_task_worker(task), cells, column);
}

static gboolean push(RfOperator *base, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Profile *self = (Profile *)base;
    g_autoptr(GPtrArray) intakes = g_ptr_array_new_with_free_func((GDestroyNotify)rf_intake_free);
    guint column = 0;
    for (; column < MIN(self->n_columns, CELLS_AHEAD / batch->n_rows); column++)
        g_ptr_array_add(intakes, take_in(self, task, batch, column));
    g_autofree guint32 *ids = g_new0(guint32, batch->n_rows);
    g_autoptr(RfAddition) addition = rf_addition_new(self->statistics, rf_task_worker(task), batch);

    rf_task_enter(task);
    if (!for_each_intake(intakes, rf_intake_apply, error) || !rf_addition_apply(addition, ids, 1, error))
        return FALSE;
    for (; column < self->n_columns; column++) {
        g_autoptr(RfIntake) intake = take_in(self, task, batch, column);
        if (!rf_intake_apply(intake, error) || !rf_intake_end(intake, error))
            return FALSE;
    }
    rf_task_leave(task);
    return for_each_intake(intakes, rf_intake_end, error) && rf_addition_end(addition, error);
}

static void tally_groups(Profile *self, RfBatch *groups)
{
    const gint64 *columns = rf_batch_column(groups, OF_COLUMN)->values;
    const gint64 *counts = rf_batch_column(groups, COUNT)->values;
    const RfColumn *values = rf_batch_written(groups, VALUE);
    for (guint row = 0; row < groups->n_rows; row++) {
        Tally *tally = &self->tallies[columns[row]];
        tally->total += counts[row];
        if (rf_state_is_empty(values->states[row])) {
            tally->missing += counts[row];
            continue;
        }
        tally->unique++;
        tally->mismatched += values->states[row] == RF_MISMATCHED ? counts[row] : 0;
        if (counts[row] > tally->popular_count) {
            tally->popular_count = counts[row];
            tally->popular.length = 0;
            rf_buffer_append_text(&tally->popular, values->texts[row]);
        }
    }
}

static void set_text(RfColumn *column, guint row, RfText text)
{
    RfValue value = text.length ? rf_value_of_text(text) : rf_value_empty(RF_TYPE_TEXT);
    rf_column_set(column, row, &value);
}

/* `first` counts the groups before these, which puts equally frequent values in order of appearance. */
static gboolean distribute(Profile *self, RfTask *task, RfBatch *groups, guint64 first, GError **error)
{
    static const RfKeyPart order[] = {{OF_COLUMN}, {COUNT, RF_KEY_DESCENDING}};
    g_autofree guint32 *rows = g_new(guint32, groups->n_rows);
    guint count = 0;
    const guint8 *states = rf_batch_written(groups, VALUE)->states;
    for (guint row = 0; row < groups->n_rows; row++) {
        rows[count] = row;
        count += !rf_state_is_empty(states[row]);
    }
    g_autoptr(RfBatch) filled = rf_batch_take(groups, rows, count);
    g_autoptr(RfColumn) keys = rf_keys_encode(filled, order, G_N_ELEMENTS(order));
    const gint64 *columns = rf_batch_column(filled, OF_COLUMN)->values;
    const RfText *written = rf_batch_written(filled, VALUE)->texts;
    RfColumn *names = rf_column_new(RF_TYPE_TEXT, count), *values = rf_column_new(RF_TYPE_TEXT, count);
    for (guint row = 0; row < count; row++) {
        set_text(names, row, rf_text(rf_schema_field(self->base.inputs[0], columns[row])->name));
        set_text(values, row, written[row]);
    }
    g_autoptr(RfBatch) batch = rf_batch_new_from(filled, N_COUNT_FIELDS);
    rf_batch_set(batch, OF_COLUMN, rf_column_seal(names));
    rf_batch_set(batch, VALUE, rf_column_seal(values));
    return rf_row_sorter_add(self->ports[PORT_DISTRIBUTION], task, batch, keys, first, error);
}

static gboolean count_values(Profile *self, RfTask *task, GError **error)
{
    if (!rf_grouping_close(self->counts, error))
        return FALSE;
    for (guint64 first = 0; rf_task_check(task, error);) {
        g_autoptr(RfBatch) groups =
            rf_grouping_next(self->counts, NULL, rf_batch_rows_for(N_COUNT_FIELDS), error);
        if (!groups || !groups->n_rows)
            return groups != NULL;
        tally_groups(self, groups);
        if (self->ports[PORT_DISTRIBUTION] && !distribute(self, task, groups, first, error))
            return FALSE;
        first += groups->n_rows;
    }
    return FALSE;
}

/* `results` has the statistics of this column from `first` on. */
static void describe_column(const Profile *self, guint row, RfBatch *results, guint first, RfColumn **to)
{
    const RfField *field = rf_schema_field(self->base.inputs[0], row);
    const Tally *tally = &self->tallies[row];
    set_text(to[COLUMN], row, rf_text(field->name));
    set_text(to[TYPE], row, rf_text(rf_type_name(field->type)));
    to[TOTAL]->values[row] = tally->total;
    to[MISSING]->values[row] = tally->missing;
    to[MISMATCHED]->values[row] = tally->mismatched;
    to[UNIQUE]->values[row] = tally->unique;
    set_text(to[POPULAR], row, rf_buffer_text(&tally->popular));
    gboolean ordered = rf_field_check_order(field, NULL);
    for (guint i = MINIMUM; i <= MAXIMUM; i++)
        set_text(to[i], row, ordered ? rf_batch_written(results, first + i - MINIMUM)->texts[0] : RF_NO_TEXT);
    for (guint i = MEAN; i <= SD; i++) {
        RfValue value = field->type == RF_TYPE_NUMBER
                            ? rf_column_get(rf_batch_column(results, first + i - MINIMUM), 0)
                            : rf_value_empty(RF_TYPE_NUMBER);
        rf_column_set(to[i], row, &value);
    }
}

static gboolean describe_columns(Profile *self, RfTask *task, GError **error)
{
    guint32 group;
    g_autoptr(RfBatch) results = rf_accumulators_close(self->statistics, 1, error)
                                     ? rf_accumulators_claim(self->statistics, 1, &group, error)
                                     : NULL;
    if (!results)
        return FALSE;
    rf_accumulators_finish(self->statistics, group, results);
    RfColumn *columns[N_FIELDS];
    for (guint i = 0; i < N_FIELDS; i++)
        columns[i] = rf_column_new(profile_fields[i].type, self->n_columns);
    for (guint row = 0, first = 0; row < self->n_columns; row++) {
        describe_column(self, row, results, first, columns);
        first += n_statistics(rf_schema_field(self->base.inputs[0], row)->type);
    }
    g_autoptr(RfBatch) batch = rf_batch_new(self->n_columns, N_FIELDS);
    for (guint i = 0; i < N_FIELDS; i++)
        rf_batch_set(batch, i, rf_column_seal(columns[i]));
    return rf_row_sorter_add(self->ports[RF_PORT_MAIN], task, batch, NULL, 0, error);
}

static gboolean end_input(RfOperator *base, RfTask *task, guint input, GError **error)
{
    Profile *self = (Profile *)base;
    if (!count_values(self, task, error))
        return FALSE;
    g_clear_pointer(&self->counts, rf_grouping_free);
    return (!self->ports[RF_PORT_MAIN] || describe_columns(self, task, error)) &&
           rf_row_sorter_close(self->ports[RF_PORT_MAIN], error) &&
           rf_row_sorter_close(self->ports[PORT_DISTRIBUTION], error);
}

static RfProduce produce(RfOperator *base, RfTask *task, GError **error)
{
    return rf_row_sorters_produce(((Profile *)base)->ports, PORT_DISTRIBUTION + 1, task, error);
}

static void clear(RfOperator *base)
{
    Profile *self = (Profile *)base;
    rf_row_sorter_free(self->ports[RF_PORT_MAIN]);
    rf_row_sorter_free(self->ports[PORT_DISTRIBUTION]);
    for (guint i = 0; i < self->n_columns; i++)
        rf_buffer_clear(&self->tallies[i].popular);
    g_free(self->tallies);
    g_clear_pointer(&self->statistics, rf_accumulators_free);
    g_clear_pointer(&self->counts, rf_grouping_free);
}

static const RfOperatorClass operator_class = {
    .size = sizeof(Profile),
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static RfOperator *bind(RfBinding *binding, GError **error)
{
    RfOperator *base = rf_binding_new_operator(binding, &operator_class);
    rf_operator_set_schema(base, RF_PORT_MAIN, schema_of(profile_fields, N_FIELDS));
    rf_operator_set_schema(base, PORT_DISTRIBUTION, schema_of(distribution_fields, N_COUNT_FIELDS));
    return base;
}

static RfSqlCell total_of(RfSqlTotals *totals, RfCallKind kind, RfSqlCell cell)
{
    return rf_sql_total(totals, &(RfCall){kind}, cell);
}

static RfSqlRows translate_column(const RfSqlRows *input, guint column, const RfField *field)
{
    RfSqlWriter *writer = input->writer;
    RfSqlTotals totals = {input, RF_SQL_GROUPED};
    RfSqlCell cell = input->cells[column];
    RfSqlCell valid = cell.may_mismatch
                          ? rf_sql_map(writer, cell, "CASE WHEN $2 IS NOT NULL THEN $1 END", cell.value)
                          : cell;
    const char *alike = rf_sql_let_over(writer, "count(*)", rf_sql_key(writer, cell), NULL, "alike");
    RfSqlCell cells[N_FIELDS] = {
        [COLUMN] = rf_sql_of(RF_TYPE_TEXT, rf_sql_text(writer, field->name)),
        [TYPE] = rf_sql_of(RF_TYPE_TEXT, rf_sql_text(writer, rf_type_name(field->type))),
        [TOTAL] = total_of(&totals, RF_CALL_COUNT_ROWS, cell),
        [UNIQUE] = total_of(&totals, RF_CALL_COUNT_DISTINCT, cell),
        [POPULAR] = rf_sql_total_first(&totals, cell, RF_SQL(writer, "-$1, $2", alike, input->order)),
    };
    const char *counted[] = {RF_SQL(writer, "$1 IS NULL", rf_sql_presence(writer, cell)),
                             rf_sql_is_mismatched(writer, cell)};
    for (guint i = MISSING; i <= MISMATCHED; i++)
        cells[i] = total_of(
            &totals, RF_CALL_COUNT,
            rf_sql_of(RF_TYPE_NUMBER, RF_SQL(writer, "CASE WHEN $1 THEN 1 END", counted[i - MISSING])));
    for (guint i = MINIMUM; i <= SD; i++)
        cells[i] = i - MINIMUM < n_statistics(field->type) && rf_field_check_order(field, NULL)
                       ? total_of(&totals, statistics[i - MINIMUM], valid)
                       : rf_sql_empty(writer, profile_fields[i].type);
    RfSqlRows row = rf_sql_totals_rows(&totals);
    for (guint i = 0; i < N_FIELDS; i++)
        rf_sql_rows_add(&row, rf_sql_blend(writer, cells[i], profile_fields[i].type), profile_fields[i].name);
    row.sorted = TRUE;
    return row;
}

static RfSqlRows translate_distribution(const RfSqlRows *input, guint column)
{
    RfSqlWriter *writer = input->writer;
    RfSqlCell cell = input->cells[column];
    RfSqlRows filled =
        rf_sql_rows_where(input, RF_SQL(writer, "$1 IS NOT NULL", rf_sql_presence(writer, cell)));
    RfSqlTotals totals = {&filled, RF_SQL_GROUPED, rf_sql_key(writer, cell)};
    RfSqlCell cells[N_COUNT_FIELDS] = {rf_sql_of(RF_TYPE_TEXT, rf_sql_text(writer, input->names[column])),
                                       rf_sql_blend(writer, rf_sql_total_key(&totals, cell), RF_TYPE_TEXT),
                                       total_of(&totals, RF_CALL_COUNT_ROWS, cell)};
    RfSqlRows values = rf_sql_totals_rows(&totals);
    for (guint i = 0; i < N_COUNT_FIELDS; i++)
        rf_sql_rows_add(&values, cells[i], distribution_fields[i].name);
    values = rf_sql_rows_sort(&values, RF_SQL(writer, "$1 DESC", cells[COUNT].value));
    return rf_sql_rows_stage(&values);
}

static void translate(RfOperator *base, RfSqlStep *sql)
{
    RfSqlRows input = rf_sql_input(sql, 0);
    if (!input.n_cells) {
        rf_sql_refuse(&sql->writer, "the profile of a table without columns");
        return;
    }
    RfSqlRows *parts = RF_SQL_NEW(&sql->writer, RfSqlRows, input.n_cells);
    for (guint port = RF_PORT_MAIN; port <= PORT_DISTRIBUTION; port += PORT_DISTRIBUTION) {
        for (guint i = 0; i < input.n_cells; i++)
            parts[i] = port == RF_PORT_MAIN ? translate_column(&input, i, rf_schema_field(base->inputs[0], i))
                                            : translate_distribution(&input, i);
        RfSqlRows rows = rf_sql_rows_unite(parts, input.n_cells);
        rf_sql_emit(sql, port, &rows);
    }
}

static char *summarize(RfStep *step)
{
    return g_strdup("A row for each column");
}

static const RfSetting settings[] = {{NULL}};

static const RfPort ports[] = {
    {"distribution", "Value counts",
     "How often each value occurs, column by column and the most frequent first. Empty cells are left out."},
    {NULL},
};

const RfStepType rf_step_profile = {
    .name = "profile",
    .label = "Profile",
    .help = "Describes each column: its type, how many cells are empty, mismatched or different, its most "
            "frequent "
            "value, its range, its mean and its standard deviation. The range and the statistics are of the "
            "valid "
            "cells; of equally frequent values, the earliest is given.",
    .keywords = "describe statistics summary quality distinct frequency histogram distribution missing",
    .category = RF_CATEGORY_SUMMARIZE,
    .n_inputs = 1,
    .settings = settings,
    .ports = ports,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
