#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    if (at->linked->files && at->linked->presence == RF_ABSENT)
        rf_find(at, NULL, "%s is missing, and is left out.", rf_step_get_text(at->step, "path"));
}

const RfInspectionRule rf_rule_source_missing = {
    .name = "source-missing",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "`ignore_missing` left a source out.",
    .why = "The steps that depend on it are skipped, so outputs are incomplete or stay as they were.",
    .suggestion = "Check why the file is not there, and whether its path is still right.",
    .measured = TRUE,
    .check_step = check_step,
};
