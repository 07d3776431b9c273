#include "flow/binding.h"

#include "base/cancel.h"
#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/setting.h"

static gboolean check_required(RfStep *step, GError **error)
{
    if (rf_step_unknown_setting(step) && !rf_step_type_is_unknown(rf_step_type(step)))
        return rf_fail(error, RF_ERROR_FLOW,
                       "This version of Riffle has no setting “%s”. The step is saved as it is",
                       rf_step_unknown_setting(step));
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        if (!(setting->flags & RF_SETTING_REQUIRED) || !rf_step_setting_applies(step, setting))
            continue;
        JsonNode *value = rf_step_get(step, setting->name);
        if (rf_json_is_empty(value) && !(value && JSON_NODE_HOLDS_NULL(value))) {
            g_autofree char *name = rf_setting_describe(setting);
            return rf_fail(error, RF_ERROR_FLOW, "%s is not filled in", name);
        }
    }
    return TRUE;
}

gboolean rf_check_column_count(guint count, GError **error)
{
    return count <= RF_MAX_COLUMNS ||
           rf_fail(error, RF_ERROR_LIMIT, "The result would be past the limit of 100,000 columns");
}

RfOperator *rf_binding_bind(RfBinding *binding, GError **error)
{
    if (!check_required(binding->step, error))
        return NULL;
    if ((rf_step_flags(binding->step) & RF_STEP_NEEDS_TRUST) && !binding->environment->trusted) {
        rf_fail(error, RF_ERROR_TRUST,
                "It runs a program or contacts a server, which needs your trust in this flow");
        return NULL;
    }
    const RfStepType *type = rf_step_type(binding->step);
    /* Binding computes the constant parts of formulas. */
    GCancellable *outer = rf_thread_set_cancellable(binding->environment->cancellable);
    g_autoptr(RfOperator) self = type->bind(binding, error);
    rf_thread_set_cancellable(outer);
    if (!self)
        return NULL;

    self->on_error = rf_step_on_error(binding->step);
    RfSchema *rejected = binding->n_inputs > 0 ? binding->inputs[0] : self->schemas[RF_PORT_MAIN];
    if (rejected && self->on_error == RF_ON_ERROR_REJECT) {
        RfSchema *schema = rf_schema_copy(rejected);
        rf_schema_add(schema, &(RfField){"error", RF_TYPE_TEXT});
        rf_operator_set_schema(self, RF_PORT_ERRORS, schema);
    }
    for (guint port = 0; port < self->n_ports; port++)
        if (self->schemas[port] && !rf_check_column_count(rf_schema_length(self->schemas[port]), error))
            return NULL;
    return g_steal_pointer(&self);
}

gpointer rf_binding_new_operator(RfBinding *binding, const RfOperatorClass *class)
{
    return rf_operator_new(class, binding->inputs, binding->n_inputs,
                           rf_step_n_ports(binding->step) - RF_PORT_EXTRA);
}

RfScope rf_binding_scope(RfBinding *binding, RfSchema *schema)
{
    return (RfScope){schema, binding->environment->parameters, binding->environment->now};
}

RfFormula *rf_binding_condition(RfBinding *binding, const char *setting, GError **error)
{
    RfScope scope = rf_binding_scope(binding, binding->inputs[0]);
    return rf_formula_new_condition(rf_step_get_text(binding->step, setting), &scope, error);
}

static const RfSchema *schema_of(RfBinding *binding, const char *name)
{
    const RfSetting *setting = rf_step_type_find_setting(rf_step_type(binding->step), name);
    guint input = setting->flags & RF_SETTING_SECOND_INPUT ? 1 : 0;
    g_assert(input < binding->n_inputs);
    return binding->inputs[input];
}

int rf_binding_column(RfBinding *binding, const char *setting, GError **error)
{
    const char *name = rf_step_get_text(binding->step, setting);
    int column = rf_schema_find(schema_of(binding, setting), name ? name : "", error);
    if (column < 0)
        rf_step_prefix_error(binding->step, setting, error);
    return column;
}

/* Only * is special: question marks are common in the names of a survey's columns. */
static gboolean matches(GStrv pieces, const char *name)
{
    if (!g_str_has_prefix(name, pieces[0]))
        return FALSE;
    const char *at = name + strlen(pieces[0]);
    for (pieces++; pieces[1]; pieces++) {
        at = strstr(at, *pieces);
        if (!at)
            return FALSE;
        at += strlen(*pieces);
    }
    return g_str_has_suffix(at, *pieces);
}

static char *spell(const char *name, gboolean loosely)
{
    return loosely ? rf_loose_name(name) : g_strdup(name);
}

static gboolean add_matches(const RfSchema *schema, const char *pattern, gboolean loosely, GArray *columns)
{
    guint before = columns->len;
    g_autofree char *spelled = spell(pattern, loosely);
    g_auto(GStrv) pieces = g_strsplit(spelled, "*", -1);
    for (guint column = 0; column < rf_schema_length(schema); column++) {
        g_autofree char *name = spell(rf_schema_field(schema, column)->name, loosely);
        if (matches(pieces, name))
            g_array_append_val(columns, column);
    }
    return columns->len > before;
}

static gboolean add_columns(const RfSchema *schema, const char *name, gboolean patterns, GArray *columns,
                            GError **error)
{
    gboolean may_be_pattern = patterns && strchr(name, '*');
    int column = rf_schema_find(schema, name, may_be_pattern ? NULL : error);
    if (column >= 0)
        g_array_append_val(columns, column);
    if (column >= 0 || !may_be_pattern)
        return column >= 0;
    return add_matches(schema, name, FALSE, columns) || add_matches(schema, name, TRUE, columns) ||
           rf_fail(error, RF_ERROR_FLOW, "No column matches “%s”", name);
}

GArray *rf_binding_keys(RfBinding *binding, const char *setting, GError **error)
{
    const RfSchema *schema = schema_of(binding, setting);
    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, setting);
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(RfKeyPart));
    g_autofree guint8 *taken = g_new0(guint8, rf_schema_length(schema) + 1);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
        if (!add_columns(schema, entry->name, TRUE, columns, error)) {
            rf_step_prefix_error(binding->step, setting, error);
            return NULL;
        }
        for (guint j = 0; j < columns->len; j++) {
            RfKeyPart part = {g_array_index(columns, guint, j), entry->descending ? RF_KEY_DESCENDING : 0};
            if (!taken[part.column])
                g_array_append_val(keys, part);
            taken[part.column] = TRUE;
        }
    }
    return g_steal_pointer(&keys);
}

GArray *rf_binding_order(RfBinding *binding, const char *setting, GError **error)
{
    g_autoptr(GArray) keys = rf_binding_keys(binding, setting, error);
    const RfSchema *schema = schema_of(binding, setting);
    for (guint i = 0; keys && i < keys->len; i++)
        if (!rf_field_check_order(rf_schema_field(schema, g_array_index(keys, RfKeyPart, i).column), error))
            return NULL;
    return g_steal_pointer(&keys);
}

GArray *rf_binding_columns(RfBinding *binding, const char *setting, GError **error)
{
    g_autoptr(GArray) keys = rf_binding_keys(binding, setting, error);
    if (!keys)
        return NULL;
    GArray *columns = g_array_sized_new(FALSE, FALSE, sizeof(guint), keys->len);
    for (guint i = 0; i < keys->len; i++)
        g_array_append_val(columns, g_array_index(keys, RfKeyPart, i).column);
    return columns;
}

GArray *rf_binding_mapped_columns(RfBinding *binding, const char *setting, GError **error)
{
    const RfSchema *schema = schema_of(binding, setting);
    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, setting);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autofree guint8 *taken = g_new0(guint8, rf_schema_length(schema) + 1);
    for (guint i = 0; i < entries->len; i++) {
        const char *name = g_array_index(entries, RfEntry, i).name;
        if (!add_columns(schema, name, FALSE, columns, error) ||
            (taken[g_array_index(columns, guint, i)]++ &&
             !rf_fail(error, RF_ERROR_FLOW, "The column “%s” is named twice", name))) {
            rf_step_prefix_error(binding->step, setting, error);
            return NULL;
        }
    }
    return g_steal_pointer(&columns);
}
