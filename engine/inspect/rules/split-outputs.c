#include "inspect/remedies.h"
#include "inspect/rule.h"

static void check_flow(RfInspection *inspection)
{
    const RfLinks *links = inspection->links;
    RfFlow *flow = rf_links_flow(links);
    if (!g_str_equal(json_node_get_string(rf_flow_get_setting(flow, "outputs")), "together"))
        return;
    g_autofree guint *n_served = g_new0(guint, links->n_steps + 1);
    guint n_outputs = 0;
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        if (!(at->linked->flags & RF_STEP_OUTPUT) || !rf_ran(at))
            continue;
        n_outputs++;
        g_autofree guint8 *lineage = rf_links_lineage(links, at->index);
        for (guint i = 0; i < links->n_steps; i++)
            n_served[i] += lineage[i];
    }
    double total = 0, shared = 0;
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        total += rf_ran(at) ? rf_ran(at)->seconds : 0;
        shared += rf_ran(at) && n_served[at->index] > 1 ? rf_ran(at)->seconds : 0;
    }
    /* In a short run, the times are mostly noise. */
    if (n_outputs < 2 || (shared > 0 && (total < RF_NOTABLE_SECONDS || 10 * shared > total)))
        return;
    g_autofree char *description =
        g_strdup_printf("The %u outputs are written all or none, but share %d%% of their work.", n_outputs,
                        shared > 0 ? (int)(100 * shared / total) : 0);
    rf_offer_setting(rf_find_in_flow(inspection, description), "Write Separately", "outputs", "separate",
                     FALSE);
}

const RfInspectionRule rf_rule_split_outputs = {
    .name = "split-outputs",
    .severity = RF_SEVERITY_INFO,
    .type = RF_PERFORMANCE,
    .when = "Outputs that are written `together` share little work.",
    .why = "If one fails, the work on the others is thrown away, though they hardly depend on each other.",
    .suggestion = "Unless they must change together, set the flow's outputs to separate, or run each on its "
                  "own schedule.",
    .measured = TRUE,
    .check_flow = check_flow,
};
