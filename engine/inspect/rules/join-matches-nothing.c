#include "inspect/rule.h"
#include "steps/measures.h"

static void check_step(const RfInspected *at)
{
    guint64 n_left = rf_measured(at, RF_MEASURE_LEFT_ROWS, NULL);
    guint64 n_right = rf_measured(at, RF_MEASURE_RIGHT_ROWS, NULL);
    /* An anti join looks for rows without a match, and may well find that all are. */
    if (!n_left || !n_right || rf_measured(at, RF_MEASURE_MATCHED_ROWS, NULL) || at->evidence->partial ||
        g_strcmp0(rf_step_get_text(at->step, "kind"), "anti") == 0)
        return;
    RfFinding *finding = rf_find(at, NULL, "Nothing matches between %s on the left and %s on the right.",
                                 rf_rows(at, n_left), rf_rows(at, n_right));
    rf_finding_show(finding, at->inspection, at->linked->inputs[0], NULL);
}

const RfInspectionRule rf_rule_join_matches_nothing = {
    .name = "join-matches-nothing",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "Both sides of a join or lookup have rows, and none match.",
    .why = "The result has nothing from the other side, which usually means that the keys are the wrong "
           "columns or are written differently.",
    .suggestion = "Compare the key columns of both sides, and choose or clean them so that they agree.",
    .measured = TRUE,
    .check_step = check_step,
};
