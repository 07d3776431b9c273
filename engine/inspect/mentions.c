#include "inspect/mentions.h"

#include "flow/mentions.h"
#include "formula/lexer.h"
#include "table/schema.h"

#define FOR_TOKENS(token, formula) \
    for (RfToken token = rf_token_read(formula); (token).kind != RF_TOKEN_END && (token).source.length; \
         (token) = rf_token_read(rf_token_end(token)))

GPtrArray *rf_formula_mentions(const char *formula)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    FOR_TOKENS (token, formula ? formula : "")
        if (rf_token_is_column(token))
            g_ptr_array_add(names, rf_token_contents(token));
    return names;
}

static gboolean formula_calls(const char *formula, const char *function)
{
    FOR_TOKENS (token, formula ? formula : "")
        if (rf_token_is(token, function) && !rf_token_is_column(token))
            return TRUE;
    return FALSE;
}

gboolean rf_step_calls(RfStep *step, const char *function)
{
    g_autoptr(GPtrArray) formulas = rf_step_formulas(step);
    for (guint i = 0; i < formulas->len; i++)
        if (formula_calls(formulas->pdata[i], function))
            return TRUE;
    return FALSE;
}

void rf_formula_append_plainly(GString *to, const char *formula)
{
    FOR_TOKENS (token, formula ? formula : "") {
        if (rf_token_is_column(token)) {
            g_autofree char *name = rf_token_contents(token);
            g_string_append_printf(to, "[%" G_GSIZE_FORMAT ":%s", strlen(name), name);
        } else {
            for (gsize at = 0; at < token.source.length; at++) {
                char byte = token.source.bytes[at];
                g_string_append_c(to, token.kind == RF_TOKEN_WORD ? g_ascii_tolower(byte) : byte);
            }
        }
        g_string_append_c(to, ' ');
    }
}

static gboolean are_alike(const char *a, const char *b)
{
    g_autofree char *first = rf_loose_name(a);
    g_autofree char *second = rf_loose_name(b);
    return g_str_equal(first, second);
}

static gboolean may_name(RfStep *step, const char *setting, const char *column, gboolean values_too)
{
    g_autoptr(GArray) entries = rf_step_get_entries(step, setting);
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        if (strchr(entry->name, '*') || are_alike(entry->name, column) ||
            (values_too && are_alike(entry->value, column)))
            return TRUE;
    }
    return FALSE;
}

gboolean rf_step_leaves_column(RfStep *step, const char *column)
{
    static const struct {
        const char *type;
        const char *changed; /* the setting that names the columns which it changes */
    } kinds[] = {
        {"filter"},           {"comment"},          {"select"},           {"sort"}, {"formula", "columns"},
        {"clean", "columns"}, {"convert", "types"}, {"rename", "columns"}};
    const char *type = rf_step_type(step)->name;
    if (strchr(column, '*'))
        return g_strv_contains((const char *const[]){"filter", "comment", "sort", NULL}, type);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(kinds[i].type, type))
            return !kinds[i].changed ||
                   !may_name(step, kinds[i].changed, column, g_str_equal(type, "rename"));
    return FALSE;
}
