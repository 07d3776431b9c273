#include "model/formula-check.h"

#include "flow/binding.h"

int rf_formula_check(RfFlow *flow, const RfSetting *setting, GArray *formulas, RfSchema *columns,
                     GError **error)
{
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, NULL);
    if (!environment)
        return -1;

    g_autoptr(RfSchema) known = rf_schema_copy(columns);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func((GDestroyNotify)rf_call_free);
    gboolean has_calls = (setting->flags & (RF_SETTING_AGGREGATES | RF_SETTING_WINDOW)) != 0;
    gboolean is_condition = setting->kind != RF_SETTING_FORMULAS && !has_calls;
    RfScope scope = {
        .schema = known,
        .parameters = environment->parameters,
        .now = environment->now,
        .calls = has_calls ? calls : NULL,
        .row_schema = has_calls ? columns : NULL,
        .window = (setting->flags & RF_SETTING_WINDOW) != 0,
    };

    for (guint i = 0; i < formulas->len; i++) {
        const RfEntry *entry = &g_array_index(formulas, RfEntry, i);
        g_autoptr(RfFormula) formula = is_condition ? rf_formula_new_condition(entry->value, &scope, error)
                                                    : rf_formula_new(entry->value, &scope, error);
        if (!formula)
            return (int)i;
        if (setting->kind != RF_SETTING_FORMULAS)
            continue;

        RfField field = rf_formula_field(formula);
        int existing = rf_schema_find_exact(known, entry->name);
        field.name = entry->name;
        if (existing >= 0)
            rf_schema_set_field(known, existing, &field);
        else
            rf_schema_add(known, &field);
    }
    return -1;
}
