#include "inspect/rule.h"

enum {
    MOST_COLUMNS = 2500
};

static gboolean is_too_wide(const RfInspected *at)
{
    return at->evidence->schema && rf_schema_length(at->evidence->schema) > MOST_COLUMNS;
}

static void check_step(const RfInspected *at)
{
    if (!is_too_wide(at) || at->linked->is_subflow)
        return;
    for (guint input = 0; input < at->linked->n_inputs; input++)
        if (is_too_wide(rf_input(at, input)))
            return;
    rf_find(at, NULL, "This step gives %s.",
            rf_counted(at, rf_schema_length(at->evidence->schema), "column", "columns"));
}

const RfInspectionRule rf_rule_too_wide = {
    .name = "too-wide",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_PERFORMANCE,
    .when = "A step gives over 2,500 columns.",
    .why =
        "Previews, sorts, joins and outputs slow down with every column, and most databases refuse so many.",
    .suggestion =
        "Keep only the columns that you need with a Select step, or turn columns into rows with Unpivot.",
    .check_step = check_step,
};
