#include "inspect/remedies.h"
#include "inspect/rule.h"

/* Only a check of the full data goes on past such errors, and counts them. */
static void check_step(const RfInspected *at)
{
    const RfStepRecord *record = at->evidence->record;
    if (!record || !record->emptied || rf_step_on_error(at->step) != RF_ON_ERROR_STOP)
        return;
    RfFinding *finding =
        rf_find(at, NULL, "This step fails on %s of the full data.", rf_rows(at, record->emptied));
    finding->values = record->warning ? g_strconcat(record->warning, ".", NULL) : NULL;
    rf_offer_saving_errors(finding);
    rf_finding_show(finding, at->inspection, (RfSource){at->index, RF_PORT_MAIN}, NULL);
    finding->rows.failing = TRUE;
}

const RfInspectionRule rf_rule_row_errors = {
    .name = "row-errors",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "The editor's check of the full data meets row errors that would stop a run.",
    .why = "A run stops at the first of them, and writes no output that needs this step.",
    .suggestion = "Correct the data or the step, or set those rows aside.",
    .measured = TRUE,
    .check_step = check_step,
};
