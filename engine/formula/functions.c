#include "formula/functions.h"

#include "base/error.h"
#include "formula/operators.h"

static const RfFunction *const families[] = {
    rf_logic_functions, rf_number_functions,     rf_text_functions, rf_regex_functions,
    rf_date_functions,  rf_conversion_functions, rf_call_functions,
};

/* What spreadsheets and databases call things, where the spelling gives no clue. */
static const struct {
    const char *name;
    const char *ours;
} other_names[] = {
    {"average", "avg()"},
    {"cast", "to_number(), to_text() or to_date()"},
    {"ceiling", "ceil()"},
    {"concat", "a || b"},
    {"concatenate", "a || b"},
    {"countd", "count_distinct()"},
    {"find", "position()"},
    {"ifnull", "coalesce()"},
    {"isblank", "x is null"},
    {"isnull", "x is null"},
    {"len", "length()"},
    {"log", "ln() or log10()"},
    {"mean", "avg()"},
    {"mid", "substr()"},
    {"mod", "a % b"},
    {"nvl", "coalesce()"},
    {"pow", "power()"},
    {"strftime", "format_date()"},
    {"strptime", "to_datetime()"},
    {"substitute", "replace()"},
    {"substring", "substr()"},
};

static const RfFunction *function_at(guint index)
{
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++)
        for (const RfFunction *function = families[i]; function->info.name; function++)
            if (index-- == 0)
                return function;
    return NULL;
}

guint rf_function_count(void)
{
    guint count = 0;
    while (function_at(count))
        count++;
    return count;
}

const RfFunctionInfo *rf_function_info(guint index)
{
    const RfFunction *function = function_at(index);
    g_assert(function);
    return &function->info;
}

static char *suggest(const char *name, GPtrArray *names)
{
    for (gsize i = 0; i < G_N_ELEMENTS(other_names); i++)
        if (g_str_equal(name, other_names[i].name))
            return g_strdup(other_names[i].ours);
    const char *nearest = rf_nearest_name(name, (const char *const *)names->pdata, names->len);
    return nearest ? g_strconcat(nearest, "()", NULL) : NULL;
}

const RfFunction *rf_function_find(const char *name, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++)
        for (const RfFunction *function = families[i]; function->info.name; function++) {
            if (g_str_equal(lower, function->info.name))
                return function;
            g_ptr_array_add(names, (gpointer)function->info.name);
        }

    g_autofree char *shown = rf_text_quote(rf_text(name));
    g_autofree char *suggestion = suggest(lower, names);
    if (suggestion)
        rf_fail(error, RF_ERROR_FORMULA, "There is no function %s. Did you mean %s?", shown, suggestion);
    else
        rf_fail(error, RF_ERROR_FORMULA, "There is no function %s", shown);
    return NULL;
}
