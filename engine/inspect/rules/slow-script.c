#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    const RfStepRecord *record = rf_is(at, "script") ? rf_ran(at) : NULL;
    if (!record || record->seconds < RF_NOTABLE_SECONDS)
        return;
    double total = 0;
    for (const RfInspected *other = at->inspection->steps; other->step; other++)
        total += rf_ran(other) ? rf_ran(other)->seconds : 0;
    if (2 * record->seconds > total)
        rf_find(at, NULL, "This script took %s for %s, out of %s for all the steps.",
                rf_seconds(at, record->seconds), rf_rows(at, record->rows_in), rf_seconds(at, total));
}

const RfInspectionRule rf_rule_slow_script = {
    .name = "slow-script",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "A script takes a second or more, and most of the run's work.",
    .why = "A script gets its rows as text, and the steps after it wait for it.",
    .suggestion = "Do the work with Riffle's own steps, give the script fewer rows and columns, or persist "
                  "it with a max_age.",
    .measured = TRUE,
    .check_step = check_step,
};
