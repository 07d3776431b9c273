#include "inspect/remedies.h"
#include "inspect/rule.h"

/* The time that storing its result would have saved, or 0 if it is not much smaller than its sources. */
static double seconds_saved(const RfInspected *at)
{
    const RfInspection *inspection = at->inspection;
    g_autofree guint8 *lineage = rf_links_lineage(inspection->links, at->index);
    double seconds = 0;
    guint64 n_read = 0;
    for (const RfInspected *before = inspection->steps; before->step; before++) {
        const RfStepRecord *record = lineage[before->index] ? rf_ran(before) : NULL;
        seconds += record ? record->seconds : 0;
        n_read += record && rf_is_source(before) ? record->rows_out : 0;
    }
    return 2 * rf_ran(at)->rows_out <= n_read ? seconds : 0;
}

static gboolean could_persist(const RfInspected *at)
{
    return rf_ran(at) && !at->evidence->partial && !at->linked->is_volatile && at->linked->n_inputs &&
           !(at->linked->flags & (RF_STEP_OUTPUT | RF_STEP_TRANSPARENT));
}

/* From the outputs back, since the last step that qualifies saves the most. */
static void check_flow(RfInspection *inspection)
{
    const RfLinks *links = inspection->links;
    double total = 0;
    g_autofree guint8 *covered = g_new0(guint8, links->n_steps + 1);
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        total += rf_ran(at) ? rf_ran(at)->seconds : 0;
        covered[at->index] = at->linked->persist;
    }
    const RfSubject *subject = inspection->subject;
    const RfRunRecord *before = total < 2 * RF_NOTABLE_SECONDS ? NULL : subject->run(1, subject->data);
    if (!before)
        return;
    g_autofree guint8 *unchanged = rf_flag_unchanged_since(links, before);
    rf_links_flag_ancestors(links, covered, NULL);
    for (guint i = links->n_steps; i-- > 0;) {
        const RfInspected *at = &inspection->steps[links->order[i]];
        if (covered[at->index] || !unchanged[at->index] || !could_persist(at) ||
            rf_earlier_run(at, 0) != before)
            continue;
        double seconds = seconds_saved(at);
        if (seconds < 2 * RF_NOTABLE_SECONDS)
            continue;
        RfFinding *finding = rf_find(at, NULL, "It took %s to compute the same %s as in the run before.",
                                     rf_seconds(at, seconds), rf_rows(at, rf_ran(at)->rows_out));
        rf_offer_setting(finding, "Persist", "persist", "true", TRUE);
        covered[at->index] = TRUE;
        rf_links_flag_ancestors(links, covered, NULL);
    }
}

const RfInspectionRule rf_rule_should_persist = {
    .name = "should-persist",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "Two runs in a row spent two seconds or more on the same, much smaller, result.",
    .why = "Every run repeats that work, though neither the steps nor their data have changed.",
    .suggestion = "Turn on Persist for this step. It is computed again whenever something before it changes.",
    .measured = TRUE,
    .check_flow = check_flow,
};
