#include "inspect/rule.h"
#include "steps/measures.h"

/* Unmatched rows are often meant, so this only tells of what a sample may have hidden. */
static void check_step(const RfInspected *at)
{
    guint64 n_left = rf_measured(at, RF_MEASURE_LEFT_ROWS, NULL);
    guint64 n_matched = rf_measured(at, RF_MEASURE_MATCHED_ROWS, NULL);
    if (!at->evidence->of_check || at->evidence->partial || !n_matched || n_matched >= n_left)
        return;
    RfFinding *finding = rf_find(at, NULL, "There is no match for %s of %s in the full data.",
                                 rf_keep(at, rf_format_count(n_left - n_matched)), rf_rows(at, n_left));
    int unmatched = rf_step_find_port(at->step, "left_only");
    if (unmatched >= 0)
        rf_finding_show(finding, at->inspection, (RfSource){at->index, (guint)unmatched}, NULL);
}

const RfInspectionRule rf_rule_unmatched_keys = {
    .name = "unmatched-keys",
    .severity = RF_SEVERITY_INFO,
    .type = RF_STRUCTURE,
    .when = "The editor's check of the full data meets left rows that have no match.",
    .why = "The preview's sample may have none of them.",
    .suggestion = "Look at those rows, to be sure that they are meant to have no match.",
    .measured = TRUE,
    .check_step = check_step,
};
