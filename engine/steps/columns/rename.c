#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

static gboolean add_column(RfSchema *schema, const RfField *field, const char *new_name, GError **error)
{
    if (new_name && rf_text_trim(rf_text(new_name)).length == 0)
        return rf_fail(error, RF_ERROR_FLOW, "The new name of “%s” is empty", field->name);
    RfField renamed = *field;
    renamed.name = new_name ? new_name : field->name;
    if (rf_schema_find_exact(schema, renamed.name) >= 0)
        return rf_fail(error, RF_ERROR_FLOW, "Two columns would be called “%s”", renamed.name);
    rf_schema_add(schema, &renamed);
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(GArray) columns = rf_binding_mapped_columns(binding, "columns", error);
    if (!columns)
        return NULL;
    const RfSchema *input = binding->inputs[0];
    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, "columns");
    g_autofree const char **new_names = g_new0(const char *, rf_schema_length(input) + 1);
    for (guint i = 0; i < columns->len; i++)
        new_names[g_array_index(columns, guint, i)] = g_array_index(entries, RfEntry, i).value;

    g_autoptr(RfOperator) self = rf_binding_new_operator(binding, &rf_passing_class);
    rf_operator_set_schema(self, RF_PORT_MAIN, rf_schema_new());
    for (guint column = 0; column < rf_schema_length(input); column++) {
        if (!add_column(self->schemas[RF_PORT_MAIN], rf_schema_field(input, column), new_names[column],
                        error))
            return NULL;
    }
    return g_steal_pointer(&self);
}

static char *summarize(RfStep *step)
{
    return rf_step_list_pairs(step, "columns", " → ");
}

static const RfSetting settings[] = {
    {.name = "columns",
     .kind = RF_SETTING_NEW_NAMES,
     .label = "New names",
     .help = "Each column to rename, with its new name.",
     .flags = RF_SETTING_REQUIRED},
    {NULL},
};

const RfStepType rf_step_rename = {
    .name = "rename",
    .label = "Rename Columns",
    .help = "Gives columns new names. They all change at once, so two can swap theirs.",
    .keywords = "name header heading title alias fields",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = rf_sql_translate_passing,
};
