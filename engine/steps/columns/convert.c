#include "formula/convert.h"
#include "formula/date-format.h"
#include "sql/step.h"
#include "steps/columns/rewriter.h"

typedef struct {
    RfRewriter parent;
    char *format;
} Convert;

static RfColumn *rewrite(RfRewriter *self, guint index, RfColumn *cells, RfRowErrors *errors)
{
    const RfField *field =
        rf_schema_field(self->parent.schemas[RF_PORT_MAIN], g_array_index(self->columns, guint, index));
    return rf_convert(cells, field->type, ((Convert *)self)->format, field->name, errors);
}

static gboolean push(RfOperator *self, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    return rf_rewriter_emit((RfRewriter *)self, task, batch, rewrite, error);
}

static void clear(RfOperator *op)
{
    Convert *self = (Convert *)op;
    g_array_unref(self->parent.columns);
    g_free(self->format);
}

static const RfOperatorClass convert_class = {
    .size = sizeof(Convert),
    .filters_gain = TRUE,
    .need = rf_rewriter_need,
    .trace = rf_rewriter_trace,
    .push = push,
    .clear = clear,
};

static gboolean is_calendar(const RfSchema *schema, guint column)
{
    RfType type = rf_schema_field(schema, column)->type;
    return type == RF_TYPE_DATE || type == RF_TYPE_DATETIME;
}

static gboolean check_format(const Convert *self, GError **error)
{
    const RfOperator *op = &self->parent.parent;
    gboolean reads = FALSE;
    gboolean writes = FALSE;
    for (guint i = 0; i < self->parent.columns->len; i++) {
        guint column = g_array_index(self->parent.columns, guint, i);
        reads |= is_calendar(op->schemas[RF_PORT_MAIN], column);
        writes |= is_calendar(op->inputs[0], column) || rf_schema_field(op->inputs[0], column)->untyped;
    }
    if (!reads && !writes)
        return rf_fail(error, RF_ERROR_FLOW,
                       "It is only for dates, and none of these columns is or becomes one");
    return rf_date_format_check(rf_text(self->format), reads, error);
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    GArray *columns = rf_binding_mapped_columns(binding, "types", error);
    if (!columns)
        return NULL;
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &convert_class);
    Convert *self = (Convert *)op;
    self->parent.columns = columns;
    const char *format = rf_step_get_text(binding->step, "format");
    self->format = format && *format ? g_strdup(format) : NULL;

    rf_operator_set_schema(op, RF_PORT_MAIN, rf_schema_copy(binding->inputs[0]));
    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, "types");
    for (guint i = 0; i < columns->len; i++) {
        RfType type = RF_TYPE_TEXT;
        rf_type_from_name(g_array_index(entries, RfEntry, i).value, &type);
        guint column = g_array_index(columns, guint, i);
        rf_schema_set_type(op->schemas[RF_PORT_MAIN], column, type, FALSE);
        gboolean by_format = self->format && is_calendar(op->schemas[RF_PORT_MAIN], column);
        if (type != RF_TYPE_TEXT && !by_format &&
            !rf_field_check_values(rf_schema_field(binding->inputs[0], column), error))
            return NULL;
    }

    if (self->format && !check_format(self, error)) {
        rf_step_prefix_error(binding->step, "format", error);
        return NULL;
    }
    return g_steal_pointer(&op);
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Convert *self = (Convert *)op;
    RfSqlRows rows = rf_sql_input(sql, 0);
    for (guint i = 0; i < self->parent.columns->len; i++) {
        guint column = g_array_index(self->parent.columns, guint, i);
        const RfField *field = rf_schema_field(op->schemas[RF_PORT_MAIN], column);
        rows.cells[column] =
            rf_sql_conclude(&sql->writer, rf_sql_convert(&sql->writer, rows.cells[column], field->type,
                                                         self->format, rf_text(field->name)));
    }
    rf_sql_emit_settled(sql, &rows);
}

static char *summarize(RfStep *step)
{
    return rf_step_list_pairs(step, "types", " to ");
}

static const RfChoice formats[] = {
    {"%d/%m/%Y", "31/01/2024"},  {"%m/%d/%Y", "01/31/2024"}, {"%d.%m.%Y", "31.01.2024"},
    {"%d %b %Y", "31 Jan 2024"}, {"%Y%m%d", "20240131"},     {NULL},
};

static const RfSetting settings[] = {
    {.name = "types",
     .kind = RF_SETTING_TYPES,
     .label = "New types",
     .help = "Each column to convert, with the type that it becomes.",
     .flags = RF_SETTING_REQUIRED},
    {.name = "format",
     .kind = RF_SETTING_TEXT,
     .label = "Date format",
     .help = "How the text spells its dates, or how to spell dates that become text: %d/%m/%Y is 31/01/2024.",
     .empty_label = "2024-01-31",
     .choices = formats},
    {NULL},
};

const RfStepType rf_step_convert = {
    .name = "convert",
    .label = "Change Type",
    .help =
        "Turns columns into numbers, dates, text or true and false. A row fails if one of its cells does not "
        "convert.",
    .keywords = "convert cast parse data type format number date text boolean",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
