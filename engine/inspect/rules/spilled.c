#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    const RfStepRecord *record = rf_ran(at);
    if (record && record->spilled_bytes)
        rf_find(at, NULL, "This step sent %s through a temporary file, and took %s.",
                rf_bytes(at, record->spilled_bytes), rf_seconds(at, record->seconds));
}

const RfInspectionRule rf_rule_spilled = {
    .name = "spilled",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "A step did not fit in memory.",
    .why = "Writing rows to a temporary file and reading them back is slower than keeping them in memory.",
    .suggestion = "Filter rows and drop columns before this step, or raise the flow's max_memory.",
    .measured = TRUE,
    .check_step = check_step,
};
