#include "flow/mentions.h"

#include "flow/json.h"
#include "formula/formula.h"

typedef struct {
    RfMentionFunc rename;
    gpointer data;
    GPtrArray *strings; /* the new ones */
    GHashTable *own;    /* the names that earlier formulas of the setting gave to new columns */
    gboolean changed;
} Rewriting;

static const char *rewrite_name(Rewriting *self, const char *name, guint input)
{
    const char *renamed = self->rename(name, input, self->data);
    self->changed |= renamed != NULL;
    return renamed ? renamed : name;
}

gboolean rf_token_is_column(RfToken token)
{
    if (token.kind != RF_TOKEN_WORD)
        return token.kind == RF_TOKEN_NAME;
    RfToken next = rf_token_read(rf_token_end(token));
    return !rf_token_is_keyword(token) && !rf_token_is(next, "(") && next.kind != RF_TOKEN_TEXT;
}

GPtrArray *rf_step_formulas(RfStep *step)
{
    GPtrArray *formulas = g_ptr_array_new();
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        gboolean single = setting->kind == RF_SETTING_FORMULA;
        if (!single && setting->kind != RF_SETTING_FORMULAS && setting->kind != RF_SETTING_ROUTES)
            continue;
        g_autoptr(GArray) entries = rf_step_get_entries(step, setting->name);
        for (guint i = 0; i < entries->len; i++) {
            const RfEntry *entry = &g_array_index(entries, RfEntry, i);
            g_ptr_array_add(formulas, (gpointer)(single ? entry->name : entry->value));
        }
    }
    return formulas;
}

static const char *rewrite_formula(Rewriting *self, const char *formula)
{
    GString *rewritten = g_string_new(NULL);
    const char *copied = formula;
    for (RfToken token = rf_token_read(formula), next;
         token.kind != RF_TOKEN_END && token.kind != RF_TOKEN_FAULT; token = next) {
        next = rf_token_read(rf_token_end(token));
        g_autofree char *name = rf_token_is_column(token) ? rf_token_contents(token) : NULL;
        const char *renamed =
            name && !g_hash_table_contains(self->own, name) ? rewrite_name(self, name, 0) : name;
        if (renamed == name)
            continue;
        g_autofree char *quoted = rf_formula_quote_column(renamed);
        g_string_append(g_string_append_len(rewritten, copied, token.source.bytes - copied), quoted);
        copied = rf_token_end(token);
    }
    char *text = g_string_free(g_string_append(rewritten, copied), FALSE);
    g_ptr_array_add(self->strings, text);
    return text;
}

static void rewrite_named_formula(Rewriting *self, const RfSetting *setting, RfEntry *entry,
                                  gboolean renaming)
{
    entry->value = rewrite_formula(self, entry->value);
    /* A total is a new column, whatever its name. */
    if (renaming && !(setting->flags & RF_SETTING_AGGREGATES))
        entry->name = rewrite_name(self, entry->name, 0);
    if (!renaming)
        g_hash_table_add(self->own, (gpointer)entry->name);
}

static void rewrite_entry(Rewriting *self, const RfSetting *setting, RfEntry *entry, gboolean renaming)
{
    switch (setting->kind) {
    case RF_SETTING_FORMULA:
        entry->name = rewrite_formula(self, entry->name);
        break;
    case RF_SETTING_FORMULAS:
        rewrite_named_formula(self, setting, entry, renaming);
        break;
    case RF_SETTING_ROUTES:
        entry->value = rewrite_formula(self, entry->value);
        break;
    case RF_SETTING_JOIN_KEYS:
        entry->value = rewrite_name(self, entry->value, 1);
        G_GNUC_FALLTHROUGH;
    case RF_SETTING_COLUMN:
    case RF_SETTING_COLUMNS:
    case RF_SETTING_SORT_KEYS:
    case RF_SETTING_NEW_NAMES:
    case RF_SETTING_TYPES:
        entry->name = rewrite_name(self, entry->name, setting->flags & RF_SETTING_SECOND_INPUT ? 1 : 0);
        break;
    default:
        break;
    }
}

static gboolean may_name_columns(const RfSetting *setting)
{
    return setting->kind >= RF_SETTING_COLUMN && setting->kind <= RF_SETTING_JOIN_KEYS &&
           !(setting->flags & RF_SETTING_OWN_COLUMNS);
}

static void rewrite(RfFlow *flow, RfStep *step, RfMentionFunc rename, gpointer data)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        if (!may_name_columns(setting))
            continue;
        g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GHashTable) own = g_hash_table_new(g_str_hash, g_str_equal);
        g_autoptr(GArray) entries = rf_step_get_entries(step, setting->name);
        Rewriting self = {rename, data, strings, own};
        RfEntry *first = (RfEntry *)entries->data;
        for (guint i = 0; i < entries->len; i++)
            rewrite_entry(&self, setting, first + i, flow != NULL);
        gboolean single = setting->kind == RF_SETTING_COLUMN || setting->kind == RF_SETTING_FORMULA;
        if (flow && self.changed)
            rf_flow_set(flow, step, setting->name,
                        single ? rf_json_new_text(first->name)
                               : rf_setting_from_entries(setting, first, entries->len),
                        NULL);
    }
}

void rf_step_visit_mentions(RfStep *step, RfMentionFunc visit, gpointer data)
{
    rewrite(NULL, step, visit, data);
}

void rf_flow_rewrite_mentions(RfFlow *flow, RfStep *step, RfMentionFunc rename, gpointer data)
{
    rf_flow_begin_edit(flow, NULL);
    rewrite(flow, step, rename, data);
    rf_flow_end_edit(flow);
}

gboolean rf_setting_names_columns(const RfSetting *setting)
{
    return setting->kind == RF_SETTING_NEW_NAMES || setting->kind == RF_SETTING_FORMULAS ||
           (setting->flags & RF_SETTING_NAMES_COLUMNS);
}

/* The same formulas, or as many names, in the same places. */
static gboolean differ_in_names(RfStep *a, RfStep *b, const RfSetting *setting)
{
    if (setting->kind == RF_SETTING_NEW_NAMES)
        return TRUE;
    if (!rf_setting_names_columns(setting))
        return FALSE;
    g_autoptr(GArray) these = rf_step_get_entries(a, setting->name);
    g_autoptr(GArray) those = rf_step_get_entries(b, setting->name);
    for (guint i = 0; these->len == those->len && i < these->len; i++)
        if (g_strcmp0(g_array_index(these, RfEntry, i).value, g_array_index(those, RfEntry, i).value) != 0)
            return FALSE;
    return these->len == those->len;
}

gboolean rf_steps_differ_in_names(RfStep *a, RfStep *b)
{
    gboolean differ = FALSE;
    for (const RfSetting *setting = rf_step_type(a)->settings; setting && setting->name; setting++) {
        if (rf_json_equal(rf_step_get(a, setting->name), rf_step_get(b, setting->name)))
            continue;
        if (!differ_in_names(a, b, setting))
            return FALSE;
        differ = TRUE;
    }
    return differ;
}
