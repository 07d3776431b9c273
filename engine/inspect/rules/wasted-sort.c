#include "inspect/mentions.h"
#include "inspect/remedies.h"
#include "inspect/rule.h"

static gboolean sorts_by(RfStep *step, const char *column)
{
    g_autoptr(GArray) keys = rf_step_get_entries(step, "by");
    for (guint i = 0; i < keys->len; i++)
        if (g_str_equal(g_array_index(keys, RfEntry, i).name, column))
            return TRUE;
    return FALSE;
}

/* Sorts are stable, so the earlier one decides the later one's ties, unless those tie in the earlier too. */
static gboolean overrides(const RfInspected *later, const RfInspected *earlier, const GArray *keys)
{
    gboolean all = rf_is(later, "sort") && (!rf_step_get_boolean(later->step, "dictionary") ||
                                            rf_step_get_boolean(earlier->step, "dictionary"));
    for (guint i = 0; all && i < keys->len; i++)
        all = sorts_by(later->step, g_array_index(keys, RfEntry, i).name);
    return all;
}

static gboolean leaves_keys(const RfInspected *at, const GArray *keys)
{
    for (guint i = 0; i < keys->len; i++)
        if (!rf_step_leaves_column(at->step, g_array_index(keys, RfEntry, i).name))
            return FALSE;
    return TRUE;
}

static void check_step(const RfInspected *at)
{
    g_autoptr(GArray) keys = rf_is(at, "sort") ? rf_step_get_entries(at->step, "by") : NULL;
    /* While its file is missing, not all the steps that read it are among the links. */
    if (!keys || !keys->len || at->linked->presence != RF_PRESENT)
        return;
    for (const RfInspected *next = at->reader; next && leaves_keys(next, keys); next = next->reader) {
        if (next->linked->presence == RF_DISABLED)
            return;
        if (overrides(next, at, keys)) {
            RfFinding *finding =
                rf_find(at, NULL, "The later step %s sorts the rows again by these columns.", rf_named(next));
            rf_offer_removal(finding, "Remove Sort", !(at->linked->persist && at->linked->is_volatile));
            return;
        }
    }
}

const RfInspectionRule rf_rule_wasted_sort = {
    .name = "wasted-sort",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "A later sort on the same columns makes a sort useless.",
    .why = "Sorting holds back every row, and this order makes no difference to the result.",
    .suggestion = "Remove this sort.",
    .check_step = check_step,
};
