/* Turns an offer into a step of the flow. */

#include "flow/json.h"
#include "flow/setting.h"
#include "jobs/renaming.h"
#include "model/graph.h"
#include "model/offers.h"

static const RfStepType *type_for(RfOfferKind kind)
{
    static const char *const names[] = {
        [RF_OFFER_KEEP] = "filter",     [RF_OFFER_REMOVE] = "filter",  [RF_OFFER_REPLACE] = "clean",
        [RF_OFFER_RENAME] = "rename",   [RF_OFFER_FILL_WITH] = "fill", [RF_OFFER_FILL_DOWN] = "fill",
        [RF_OFFER_SPLIT] = "split",     [RF_OFFER_SORT] = "sort",      [RF_OFFER_SORT_DOWN] = "sort",
        [RF_OFFER_GROUP] = "group",     [RF_OFFER_DROP] = "select",    [RF_OFFER_MERGE] = "clean",
        [RF_OFFER_CONVERT] = "convert",
    };
    return rf_graph_step_type(names[kind]);
}

static RfStep *insert(RfFlow *flow, const RfStepType *type, RfPlace place)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(RfPlace));
    for (guint i = 0; !place.to && i < rf_flow_n_steps(flow); i++) {
        RfPlace link = place;
        link.to = rf_flow_step(flow, i);
        for (guint port; link.input < rf_step_n_inputs(link.to); link.input++)
            if (rf_graph_origin(flow, link.to, link.input, &port) == place.from && port == place.port)
                g_array_append_val(links, link);
    }
    RfPlace *followers = (RfPlace *)(gpointer)links->data;
    RfStep *step = rf_graph_add(flow, type, links->len ? followers : &place, NULL);
    for (guint i = 1; i < links->len; i++)
        rf_flow_link(flow, step, RF_PORT_MAIN, followers[i].to, followers[i].input, NULL);
    /* The offer is all that the step is to do, but it sorts text as any sort that is added in the editor. */
    for (const RfSetting *setting = type->settings; setting->name; setting++)
        if (!g_str_equal(setting->name, "dictionary"))
            rf_flow_set(flow, step, setting->name, NULL, NULL);
    return step;
}

typedef struct {
    RfFlow *flow;
    RfStep *step;
    GError *error;
} Edit;

static void set(Edit *edit, const char *name, JsonNode *value)
{
    rf_flow_set(edit->flow, edit->step, name, value, edit->error ? NULL : &edit->error);
}

static void set_entries(Edit *edit, const char *name, const RfEntry *entries, guint count)
{
    const RfSetting *setting = rf_step_type_find_setting(rf_step_type(edit->step), name);
    set(edit, name, rf_setting_from_entries(setting, entries, count));
}

static void set_entry(Edit *edit, const char *name, RfEntry entry)
{
    set_entries(edit, name, &entry, 1);
}

static void set_list(Edit *edit, const char *name, const GPtrArray *list, gboolean pairs)
{
    guint count = pairs ? list->len / 2 : list->len;
    g_autofree RfEntry *entries = g_new(RfEntry, count + 1);
    for (gsize i = 0; i < count; i++)
        entries[i] =
            pairs ? (RfEntry){list->pdata[2 * i], list->pdata[2 * i + 1]} : (RfEntry){list->pdata[i]};
    set_entries(edit, name, entries, count);
}

static void rename_column(Edit *edit, const RfOffer *offer, const RfPreview *known)
{
    set_entry(edit, "columns", (RfEntry){offer->column, offer->column});
    g_autoptr(RfFlow) before = rf_flow_freeze(edit->flow);
    set_entry(edit, "columns", (RfEntry){offer->column, offer->typed});
    if (known)
        rf_follow_renaming(edit->flow, before, edit->step, known);
}

static void fill_in(Edit *edit, const RfOffer *offer, const RfPreview *known)
{
    RfEntry column = {offer->column};
    switch (offer->kind) {
    case RF_OFFER_KEEP:
    case RF_OFFER_REMOVE:
        set(edit, "where", rf_json_new_text(offer->argument));
        set(edit, "remove", offer->kind == RF_OFFER_REMOVE ? rf_json_new_boolean(TRUE) : NULL);
        break;
    case RF_OFFER_REPLACE:
        set_entry(edit, "columns", column);
        set_entry(edit, "replace", (RfEntry){offer->argument, offer->typed});
        break;
    case RF_OFFER_MERGE:
        set_entry(edit, "columns", column);
        set_list(edit, "replace", offer->list, TRUE);
        break;
    case RF_OFFER_RENAME:
        rename_column(edit, offer, known);
        break;
    case RF_OFFER_FILL_WITH:
    case RF_OFFER_FILL_DOWN:
        set_entry(edit, "columns", column);
        set(edit, offer->typed ? "value" : "direction",
            rf_json_new_text(offer->typed ? offer->typed : "down"));
        break;
    case RF_OFFER_SPLIT:
        set(edit, "column", rf_json_new_text(offer->column));
        set(edit, "separator", rf_json_new_text(offer->typed ? offer->typed : offer->argument));
        set_list(edit, "into", offer->list, FALSE);
        break;
    case RF_OFFER_SORT:
    case RF_OFFER_SORT_DOWN:
        set_entry(edit, "by", (RfEntry){offer->column, NULL, offer->kind == RF_OFFER_SORT_DOWN});
        break;
    case RF_OFFER_GROUP:
        set_entry(edit, "by", column);
        set_entry(edit, "columns",
                  (RfEntry){g_str_equal(offer->column, "rows") ? "count" : "rows", "count(*)"});
        break;
    case RF_OFFER_DROP:
        set_entry(edit, "drop", column);
        break;
    case RF_OFFER_CONVERT: {
        g_autoptr(JsonNode) type = rf_json_new_text(offer->argument);
        set(edit, "types", rf_json_with_member(rf_step_get(edit->step, "types"), offer->column, type));
        break;
    }
    }
}

static gboolean declares_types(const RfPlace *place)
{
    const RfStepType *type = rf_step_type(place->from);
    /* A query's columns are not those of the file. */
    return !type->n_inputs && place->port == RF_PORT_MAIN && rf_step_type_find_setting(type, "types") &&
           !(rf_step_type_find_setting(type, "query") && rf_step_get_text(place->from, "query"));
}

RfStep *rf_offer_take(const RfOffer *offer, RfFlow *flow, RfPlace place, const RfPreview *known,
                      GError **error)
{
    rf_flow_begin_edit(flow, NULL);
    gboolean in_source = offer->kind == RF_OFFER_CONVERT && declares_types(&place);
    Edit edit = {flow, in_source ? place.from : insert(flow, type_for(offer->kind), place)};
    fill_in(&edit, offer, known);
    if (edit.error && !in_source)
        rf_flow_remove_step(flow, edit.step);
    rf_flow_end_edit(flow);
    if (!edit.error)
        return edit.step;
    g_propagate_error(error, edit.error);
    return NULL;
}
