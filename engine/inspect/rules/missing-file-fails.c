#include "inspect/remedies.h"
#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    if (at->linked->files && rf_step_get(at->step, "ignore_missing") &&
        !rf_step_get_boolean(at->step, "ignore_missing") &&
        g_strcmp0(rf_step_get_text(at->step, "path"), "-") != 0)
        rf_offer_setting(
            rf_find(at, NULL, "The run fails if %s is missing.", rf_step_get_text(at->step, "path")),
            "Ignore Missing File", "ignore_missing", "true", FALSE);
}

const RfInspectionRule rf_rule_missing_file_fails = {
    .name = "missing-file-fails",
    .severity = RF_SEVERITY_INFO,
    .type = RF_STRUCTURE,
    .when = "A file source has no `ignore_missing`.",
    .why = "That is right for a file that must be there, but it stops a scheduled run on a day when an "
           "optional one is not.",
    .suggestion = "If the file is optional, turn on ignore_missing.",
    .check_step = check_step,
};
