#include "inspect/remedies.h"
#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    if (rf_is(at, "sample") && (at->linked->flags & RF_STEP_VOLATILE))
        rf_offer_setting(rf_find(at, NULL, "This sample draws other rows in every run."), "Use a Seed",
                         "seed", NULL, FALSE);
}

const RfInspectionRule rf_rule_unseeded_sample = {
    .name = "unseeded-sample",
    .severity = RF_SEVERITY_INFO,
    .type = RF_STRUCTURE,
    .when = "A sample's `seed` is `null`.",
    .why = "The results cannot be repeated, and differ from the preview.",
    .suggestion = "Set a seed, unless each run should have a new draw.",
    .check_step = check_step,
};
