#include "aggregates/records.h"
#include "exec/parts.h"
#include "flow/binding.h"
#include "sql/step.h"

/* A row's values are packed, and each packed cell is then unpacked as a row of its own, so that values that
 * are only passed on are never decoded. */
typedef struct {
    RfOperator base;
    GArray *kept;
    gboolean drop_empty;
    RfColumn *names;
    RfPacking *row_packing, *value_packing;
} Unpivot;

static void need(RfOperator *base, guint8 **inputs)
{
    Unpivot *self = (Unpivot *)base;
    const guint8 *needed = base->needed[RF_PORT_MAIN];
    for (guint i = 0; needed && i < self->kept->len; i++)
        inputs[0][g_array_index(self->kept, guint, i)] |= needed[i];
    for (guint i = 0; i < self->row_packing->n_cells; i++)
        inputs[0][self->row_packing->columns[i]] = TRUE;
}

static int trace(RfOperator *base, guint input, guint column)
{
    const GArray *kept = ((Unpivot *)base)->kept;
    return column < kept->len ? (int)g_array_index(kept, guint, column) : -1;
}

static RfColumn *pack_values(const Unpivot *self, RfBatch *batch)
{
    RfType type = self->value_packing->types[0];
    g_autoptr(RfBatch) alike = rf_batch_new_from(batch, batch->n_columns);
    for (guint i = 0; i < self->row_packing->n_cells; i++) {
        guint column = self->row_packing->columns[i];
        if (self->row_packing->types[i] != type)
            rf_batch_set(alike, column, rf_column_convert(rf_batch_column(batch, column), type));
    }
    return rf_pack(self->row_packing, alike);
}

/* `packed` has the values of all the rows of `kept`, of which this takes those from `first` to `end`. */
static RfBatch *unpivot_rows(const Unpivot *self, RfBatch *kept, RfColumn *packed, guint first, guint end)
{
    guint n_names = self->names->length, count = 0;
    gsize most = (gsize)(end - first) * n_names;
    g_autofree guint32 *rows = g_new(guint32, most);
    g_autofree guint32 *names = g_new(guint32, most);
    g_autofree const char **cells = g_new(const char *, most);
    for (guint row = first; row < end; row++) {
        const char *at = packed->texts[row].bytes;
        for (guint name = 0; name < n_names; name++) {
            rows[count] = row;
            names[count] = name;
            cells[count] = rf_packed_next(&at).bytes;
            count += !self->drop_empty || !rf_state_is_empty(*cells[count] & 3);
        }
    }
    g_autoptr(RfBatch) repeated = rf_batch_take(kept, rows, count);
    g_autoptr(RfBatch) values = rf_unpack(self->value_packing, cells, count, packed);
    RfBatch *result = rf_batch_new_from(repeated, kept->n_columns + 2);
    rf_batch_set(result, kept->n_columns, rf_column_take(self->names, names, count));
    rf_batch_share(result, kept->n_columns + 1, values, 0);
    return result;
}

static gboolean push(RfOperator *base, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Unpivot *self = (Unpivot *)base;
    g_autoptr(RfBatch) kept = rf_batch_new(batch->n_rows, self->kept->len);
    for (guint i = 0; i < self->kept->len; i++)
        rf_batch_share(kept, i, batch, g_array_index(self->kept, guint, i));
    rf_batch_share(kept, RF_ORIGIN, batch, RF_ORIGIN);
    g_autoptr(RfColumn) packed = pack_values(self, batch);
    gsize longest_row = rf_longest_row(kept, base->schemas[RF_PORT_MAIN], base->needed[RF_PORT_MAIN]);
    guint step = MAX(rf_batch_rows_for(self->kept->len + 2) / self->names->length, 1);
    for (guint first = 0; first < batch->n_rows; first += step) {
        RfBatch *rows = unpivot_rows(self, kept, packed, first, MIN(first + step, batch->n_rows));
        if (!rf_task_emit_repeating(task, rows, longest_row, error))
            return FALSE;
    }
    return TRUE;
}

static void clear(RfOperator *base)
{
    Unpivot *self = (Unpivot *)base;
    g_array_unref(self->kept);
    rf_unref(self->names);
    rf_unref(self->row_packing);
    rf_unref(self->value_packing);
}

static const RfOperatorClass operator_class = {
    .size = sizeof(Unpivot),
    .filters_gain = TRUE,
    .need = need,
    .trace = trace,
    .push = push,
    .clear = clear,
};

/* Flags the columns that become rows, and completes `kept`. Whichever setting is absent means all the rest.
 */
static guint8 *choose_columns(guint n_columns, const GArray *columns, GArray *kept)
{
    guint8 *turned = g_new(guint8, n_columns + 1);
    memset(turned, !columns->len, n_columns);
    for (guint i = 0; i < columns->len; i++)
        turned[g_array_index(columns, guint, i)] = TRUE;
    for (guint i = 0; i < kept->len; i++)
        turned[g_array_index(kept, guint, i)] = FALSE;
    gboolean keeps_the_rest = !kept->len;
    for (guint i = 0; keeps_the_rest && i < n_columns; i++) {
        if (!turned[i])
            g_array_append_val(kept, i);
    }
    return turned;
}

static const char *name_setting(RfStep *step, const char *setting, const char *fallback)
{
    const char *name = rf_step_get_text(step, setting);
    return name && *name ? name : fallback;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    RfSchema *input = binding->inputs[0];
    g_autoptr(GArray) kept = rf_binding_columns(binding, "keep", error);
    g_autoptr(GArray) columns = kept ? rf_binding_columns(binding, "columns", error) : NULL;
    if (!columns)
        return NULL;
    g_autofree guint8 *turned = choose_columns(rf_schema_length(input), columns, kept);
    g_autoptr(RfOperator) base = rf_binding_new_operator(binding, &operator_class);
    Unpivot *self = (Unpivot *)base;
    self->kept = g_array_ref(kept);
    self->drop_empty = rf_step_get_boolean(binding->step, "drop_empty");
    RfPacking *packing = self->row_packing = rf_packing_new(input, turned, FALSE);
    if (!packing->n_cells) {
        rf_fail(error, RF_ERROR_FLOW, "Every column is kept, so there is none to turn into rows");
        return NULL;
    }

    RfField value = *rf_schema_field(input, packing->columns[0]);
    self->names = rf_column_new(RF_TYPE_TEXT, packing->n_cells);
    for (guint i = 0; i < packing->n_cells; i++) {
        const RfField *field = rf_schema_field(input, packing->columns[i]);
        rf_field_combine(&value, field);
        rf_column_set_text(self->names, i, rf_arena_copy(&self->names->arena, rf_text(field->name)));
    }
    rf_column_seal(self->names);
    value.name = name_setting(binding->step, "values", "value");
    g_autoptr(RfSchema) values = rf_schema_new();
    rf_schema_add(values, &value);
    self->value_packing = rf_packing_new(values, NULL, FALSE);

    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < kept->len; i++)
        rf_schema_add(schema, rf_schema_field(input, g_array_index(kept, guint, i)));
    rf_schema_add(schema, &(RfField){name_setting(binding->step, "names", "name"), RF_TYPE_TEXT});
    rf_schema_add(schema, &value);
    rf_operator_set_schema(base, RF_PORT_MAIN, schema);
    return g_steal_pointer(&base);
}

static void translate(RfOperator *base, RfSqlStep *sql)
{
    const Unpivot *self = (Unpivot *)base;
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows input = rf_sql_input(sql, 0);
    guint count = self->names->length;
    GPtrArray *places = rf_sql_list(writer);
    GPtrArray *conditions = rf_sql_list(writer);
    RfSqlCell *names = RF_SQL_NEW(writer, RfSqlCell, count);
    RfSqlCell *values = RF_SQL_NEW(writer, RfSqlCell, count);
    for (guint i = 0; i < count; i++) {
        guint column = self->row_packing->columns[i];
        rf_sql_add(places, RF_SQL_PRINT(writer, "(%u)", i + 1));
        rf_sql_add(conditions, RF_SQL_PRINT(writer, "_place = %u", i + 1));
        names[i] = rf_sql_of(RF_TYPE_TEXT, rf_sql_text(writer, input.names[column]));
        values[i] = rf_sql_blend(writer, input.cells[column], self->value_packing->types[0]);
    }

    RfSqlRows rows = rf_sql_rows_emptied(&input);
    rows.from = RF_SQL(
        writer, "$1" RF_SQL_LINE "CROSS JOIN (SELECT $2 AS _place FROM (VALUES $3) AS places) AS places",
        rows.from, rf_sql_find_form(writer->dialect, "first of values", 0)->pattern,
        rf_sql_join(writer, places, ", "));
    rf_sql_rows_order_within(&rows, "_place");
    for (guint i = 0; i < self->kept->len; i++)
        rf_sql_rows_add(&rows, input.cells[g_array_index(self->kept, guint, i)], NULL);
    rf_sql_rows_add(&rows, rf_sql_choose(writer, RF_SQL_ITEMS(conditions), names, count), NULL);
    RfSqlCell value = rf_sql_choose(writer, RF_SQL_ITEMS(conditions), values, count);
    rf_sql_rows_add(&rows, value, NULL);
    if (self->drop_empty)
        rows.where = RF_SQL(writer, "$1 IS NOT NULL", rf_sql_presence(writer, value));
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    g_autofree char *columns = rf_step_list_names(step, "columns");
    g_autofree char *kept = rf_step_list_names(step, "keep");
    if (columns)
        return g_strdup_printf("%s into rows", columns);
    return kept ? g_strdup_printf("All but %s into rows", kept) : NULL;
}

static const RfSetting settings[] = {
    {"keep", RF_SETTING_COLUMNS, "Keep as columns",
     "These are repeated on each new row. Choose only these, and columns that the data gains later become "
     "rows too.",
     .empty_label = "All the others"},
    {"columns", RF_SETTING_COLUMNS, "Turn into rows",
     "Each of these gives one new row for each row. If both lists have columns, those in neither are "
     "dropped.",
     .empty_label = "All the others"},
    {"names", RF_SETTING_TEXT, "Column for the names",
     "What to call the column that says where each value was.", RF_SETTING_NAMES_COLUMNS,
     .fallback = "\"name\""},
    {"values", RF_SETTING_TEXT, "Column for the values", "What to call the column of the values.",
     RF_SETTING_NAMES_COLUMNS, .fallback = "\"value\""},
    {"drop_empty", RF_SETTING_BOOLEAN, "Skip empty cells", "Makes no row for an empty cell.",
     .fallback = "false"},
    {NULL},
};

const RfStepType rf_step_unpivot = {
    .name = "unpivot",
    .label = "Unpivot",
    .help = "Turns columns into rows, with one column for their names and one for their values. It goes row "
            "by row, "
            "and from left to right in each. If the columns have different types, the values become text.",
    .keywords = "melt gather stack columns to rows long tidy normalize",
    .category = RF_CATEGORY_SUMMARIZE,
    .flags = RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
