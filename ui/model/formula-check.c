#include "model/formula-check.h"

#include "flow/binding.h"
#include "formula/lexer.h"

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

static const RfFunctionInfo *find_function(RfToken word)
{
    for (guint i = 0; word.kind == RF_TOKEN_WORD && i < rf_function_count(); i++)
        if (rf_token_is(word, rf_function_info(i)->name))
            return rf_function_info(i);
    return NULL;
}

const RfFunctionInfo *rf_formula_open_call(const char *start)
{
    /* For each open bracket, the innermost function around what follows it. */
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_ptr_array_add(open, NULL);
    RfToken last = {RF_TOKEN_END};
    for (RfToken token = rf_token_read(start); token.kind != RF_TOKEN_END && token.kind != RF_TOKEN_FAULT;
         last = token, token = rf_token_read(rf_token_end(token))) {
        const RfFunctionInfo *called = rf_token_is(token, "(") ? find_function(last) : NULL;
        if (rf_token_is(token, "("))
            g_ptr_array_add(open, called ? (gpointer)called : open->pdata[open->len - 1]);
        else if (rf_token_is(token, ")") && open->len > 1)
            g_ptr_array_remove_index(open, open->len - 1);
    }
    return open->pdata[open->len - 1];
}
