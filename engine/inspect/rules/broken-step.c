#include "inspect/remedies.h"
#include "inspect/rule.h"

static void report_error(const RfInspected *at, const char *error)
{
    const RfLinkedStep *linked = at->linked;
    if (linked->files && !linked->files->len && !rf_json_is_empty(rf_step_get(at->step, "path"))) {
        RfFinding *finding = rf_find(at, NULL, "%s.", error);
        rf_finding_suggest(finding,
                           "Choose the right file or, if it is sometimes absent, set ignore_missing.");
        if (rf_step_get(at->step, "ignore_missing"))
            rf_offer_setting(finding, "Ignore Missing File", "ignore_missing", "true", FALSE);
    } else if (linked->files || strstr(error, "date_order") || strstr(error, "decimal")) {
        /* A message about a file's contents, or about how to read a column, may quote cells. */
        rf_find(at, NULL, "The step cannot read its data as it is set.")->values =
            g_strconcat(error, ".", NULL);
    } else {
        rf_find(at, NULL, g_str_has_suffix(error, "?") ? "%s" : "%s.", error);
    }
}

/* Without a sample from there, nothing is known against it. */
static gboolean awaits_spark(const RfLinkedStep *linked)
{
    return (linked->flags & RF_STEP_NEEDS_SPARK) && !rf_json_is_empty(rf_step_get(linked->step, "path")) &&
           (!linked->files || linked->files->len);
}

static void check_step(const RfInspected *at)
{
    const RfLinkedStep *linked = at->linked;
    /* A sub-flow that is inspected on its own has no rows for its input steps. */
    if (linked->presence != RF_PRESENT || (rf_is(at, "input") && linked->parent == RF_NO_STEP))
        return;
    if (linked->problem) {
        rf_find(at, NULL, "%s.", linked->problem);
    } else if (linked->loses_rows) {
        RfFinding *finding = rf_find(at, NULL, RF_LOSES_ROWS_MESSAGE ".");
        rf_finding_suggest(finding, "Link an output to its errors port, or choose another on_error.");
        rf_offer_saving_errors(finding);
    } else if (rf_is(at, "script") && rf_json_is_empty(rf_step_get(at->step, "command")) &&
               rf_json_is_empty(rf_step_get(at->step, "python"))) {
        /* Without trust, a script is not even bound. */
        rf_find(at, NULL, "It has neither a command nor Python code.");
    } else if (at->evidence->error && !linked->is_subflow && !awaits_spark(linked)) {
        report_error(at, at->evidence->error);
    }
}

const RfInspectionRule rf_rule_broken_step = {
    .name = "broken-step",
    .severity = RF_SEVERITY_CRITICAL,
    .type = RF_STRUCTURE,
    .when = "A column, input or file is missing, a formula is wrong, links or sub-flows form a cycle, or "
            "rejected rows lead nowhere.",
    .why = "No output that depends on it can be built.",
    .suggestion = "Correct the step's settings or its links.",
    .check_step = check_step,
};
