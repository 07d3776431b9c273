#include "flow/paths.h"
#include "flow/setting.h"
#include "inspect/mentions.h"
#include "inspect/remedies.h"
#include "inspect/rule.h"

static void add(GString *key, const char *part)
{
    g_string_append_printf(key, "%" G_GSIZE_FORMAT ":%s", part ? strlen(part) : 0, part ? part : "");
}

static void add_setting(GString *key, RfStep *step, const RfSetting *setting, RfFlow *flow)
{
    JsonNode *value = rf_step_get(step, setting->name);
    add(key, setting->name);
    if (setting->kind == RF_SETTING_FORMULA) {
        rf_formula_append_plainly(key, json_node_get_string(value));
    } else if (setting->kind == RF_SETTING_FORMULAS || setting->kind == RF_SETTING_ROUTES) {
        g_autoptr(GArray) entries = rf_step_get_entries(step, setting->name);
        for (guint i = 0; i < entries->len; i++) {
            add(key, g_array_index(entries, RfEntry, i).name);
            rf_formula_append_plainly(key, g_array_index(entries, RfEntry, i).value);
        }
    } else if (rf_setting_is_path(setting) && !strchr(json_node_get_string(value), '$')) {
        g_autofree char *path = rf_path_resolve(rf_flow_folder(flow), json_node_get_string(value));
        add(key, path);
    } else {
        g_autofree char *text = rf_json_to_line(value);
        add(key, text);
    }
}

/* Unlike a fingerprint, it goes by what the flow says, so it holds for any values of the parameters. */
static char *describe_work(const RfInspected *at)
{
    RfStep *step = at->step;
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%u %s %d %s ", at->linked->parent, rf_step_type(step)->name, rf_step_on_error(step),
                    rf_step_get_text(step, "mode"));
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++)
        if (!(setting->flags & RF_SETTING_COSMETIC) && rf_step_get(step, setting->name))
            add_setting(key, step, setting, at->linked->environment->flow);
    for (guint input = 0; input < rf_step_n_inputs(step); input++) {
        add(key, rf_step_input(step, input).step);
        add(key, rf_step_input(step, input).port);
    }
    return g_string_free(key, FALSE);
}

static gboolean does_work(const RfInspected *at)
{
    const RfLinkedStep *linked = at->linked;
    gboolean differs_each_time = (rf_is(at, "sample") && (linked->flags & RF_STEP_VOLATILE)) ||
                                 (linked->is_subflow && linked->is_volatile);
    return linked->presence == RF_PRESENT && !linked->problem && !at->evidence->error && !differs_each_time &&
           !(linked->flags & (RF_STEP_OUTPUT | RF_STEP_TRANSPARENT));
}

/* A SQL step knows its inputs by their ids. */
static gboolean can_relink(const RfInspected *at, const RfInspected *twin)
{
    RfFlow *flow = at->linked->environment->flow;
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *reader = rf_flow_step(flow, i);
        for (guint input = 0; input < rf_step_n_inputs(reader); input++) {
            RfLink link = rf_step_input(reader, input);
            if (g_strcmp0(link.step, rf_step_id(at->step)) == 0 &&
                (g_str_equal(rf_step_type(reader)->name, "sql") ||
                 rf_step_find_port(twin->step, link.port) < 0))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean reads_increments(const RfInspected *at, gconstpointer data)
{
    return rf_step_reads_increments(at->step);
}

/* The error column of rejected rows names the step, a stored volatile result may be an old one, and only an
 * incremental source's own mark says what its outputs have had. */
static gboolean gives_same_rows(const RfInspected *at, const RfInspected *twin)
{
    return !at->linked->is_subflow && !(at->linked->flags & RF_STEP_VOLATILE) &&
           rf_step_on_error(at->step) != RF_ON_ERROR_REJECT &&
           !(at->linked->is_volatile && (at->linked->persist || twin->linked->persist)) &&
           !rf_any_before(at, reads_increments, NULL);
}

static void check_flow(RfInspection *inspection)
{
    g_autoptr(GHashTable) first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        if (!does_work(at))
            continue;
        g_autofree char *work = describe_work(at);
        const RfInspected *twin = g_hash_table_lookup(first, work);
        if (!twin) {
            g_hash_table_insert(first, g_steal_pointer(&work), (gpointer)at);
            continue;
        }
        RfFinding *finding = rf_find(
            at, NULL, "This step %s as %s.",
            rf_is_source(at) ? "reads the same data" : "does the same to the same rows", rf_named(twin));
        if (can_relink(at, twin))
            rf_offer_merge(finding, rf_step_id(twin->step), gives_same_rows(at, twin));
    }
}

const RfInspectionRule rf_rule_repeated_work = {
    .name = "repeated-work",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_PERFORMANCE,
    .when = "Two steps of a flow do the same to the same input.",
    .why = "The work is done twice, and a later edit may reach only one of the two.",
    .suggestion = "Keep one, and link all that follows to it.",
    .check_flow = check_flow,
};
